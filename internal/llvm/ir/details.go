package ir

// details is the part of a [Value] that most instructions do without. Keeping it apart makes them small, and every
// walk over a module quicker. It belongs to one value, and is made when something is first stored in it.
type details struct {
	name    string
	bits    uint64
	meta    *Attachment
	payload payload

	rmw              RMWOp
	order, failOrder Ordering
	scope            SyncScope
	conventionHigh   uint8 // the upper byte of the calling convention, which no usual one has
}

// payload is what only some sorts of value have.
type payload interface{ isPayload() }

func (*Block) isPayload()    {}
func (*Global) isPayload()   {}
func (*Func) isPayload()     {}
func (*Metadata) isPayload() {}
func (*Asm) isPayload()      {}
func (*InRange) isPayload()  {}
func (bundles) isPayload()   {}
func (rawBytes) isPayload()  {}

// noDetails is read in place of those that a value lacks. Nothing writes to it.
var noDetails details

// rare returns v's details, to be read.
func (v *Value) rare() *details {
	if v.details == nil {
		return &noDetails
	}
	return v.details
}

// edit returns v's details, to be changed.
func (v *Value) edit() *details {
	if v.details == nil {
		v.details = new(details)
	}
	return v.details
}

// detail is [Value.edit] for where many values get details: it takes them from the module's slab.
func (m *Module) detail(v *Value) *details {
	if v.details == nil {
		v.details = m.slabs.details.one()
	}
	return v.details
}

// Name returns v's name, which is empty if it is numbered. A local name need not be unique, since writers make it so.
func (v *Value) Name() string { return v.rare().name }

// SetName names a local value. For a global, see [Module.Rename].
func (v *Value) SetName(name string) {
	if name != v.Name() {
		v.edit().name = name
	}
}

// Bits returns the low 64 bits of a number, or the index of a parameter.
func (v *Value) Bits() uint64 { return v.rare().bits }

// SetBits sets what Bits returns, of a value that is not interned.
func (v *Value) SetBits(bits uint64) {
	if bits != v.Bits() {
		v.edit().bits = bits
	}
}

// Meta returns all the attachments of a global, and those of an instruction other than its !dbg.
func (v *Value) Meta() *Attachment { return v.rare().meta }

// SetMeta replaces v's attachments.
func (v *Value) SetMeta(list *Attachment) {
	if list != v.Meta() {
		v.edit().meta = list
	}
}

// CallConv returns the calling convention of a function or a call.
func (v *Value) CallConv() CallConv {
	return CallConv(v.rare().conventionHigh)<<8 | CallConv(v.conventionLow)
}

// SetCallConv gives a function or a call its calling convention.
func (v *Value) SetCallConv(convention CallConv) {
	v.conventionLow = uint8(convention)
	if convention != v.CallConv() {
		v.edit().conventionHigh = uint8(convention >> 8)
	}
}

// RMW returns the operation of an atomicrmw.
func (v *Value) RMW() RMWOp { return v.rare().rmw }

// SetRMW gives an atomicrmw its operation.
func (v *Value) SetRMW(op RMWOp) {
	if op != v.RMW() {
		v.edit().rmw = op
	}
}

// Order returns the ordering of an access or a fence.
func (v *Value) Order() Ordering { return v.rare().order }

// SetOrder gives an access or a fence its ordering.
func (v *Value) SetOrder(order Ordering) {
	if order != v.Order() {
		v.edit().order = order
	}
}

// FailOrder returns the ordering of a cmpxchg that fails.
func (v *Value) FailOrder() Ordering { return v.rare().failOrder }

// SetFailOrder gives a cmpxchg the ordering that it has if it fails.
func (v *Value) SetFailOrder(order Ordering) {
	if order != v.FailOrder() {
		v.edit().failOrder = order
	}
}

// Scope returns the threads that an atomic access or a fence synchronises with.
func (v *Value) Scope() SyncScope { return v.rare().scope }

// SetScope gives an atomic access or a fence its scope.
func (v *Value) SetScope(scope SyncScope) {
	if scope != v.Scope() {
		v.edit().scope = scope
	}
}
