package pointee

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/llvm/ir"
)

func (p *pass) constrainModule() {
	if p.rules == llvmRules {
		p.hintStructors("llvm.global_ctors")
		p.hintStructors("llvm.global_dtors")
	}
	p.fillStructs()
	for g := range p.m.Globals() {
		p.declare(g)
	}
	if p.rules == spirvRules {
		for g := range p.m.Globals() {
			p.constrainLinked(g)
		}
	}
	for g := range p.m.Globals() {
		switch terms := p.constants[g.ID]; {
		case g.Init == nil || g.Op == ir.IFunc:
		case g.Op == ir.Alias:
			p.use(g.Init, terms.typ)
		case p.of(g.Elem).carrier:
			p.use(g.Init, terms.elem)
		}
	}
	for _, f := range p.m.Funcs {
		p.constrainFunc(f)
	}
}

// constrainLinked asks for i8 wherever a linked variable, or a linked function's result, has no hint. A linker needs
// import and export to agree on those, and each module's uses would choose differently. It can cast arguments itself.
// This comes before all uses, and so yields only to handles.
func (p *pass) constrainLinked(g *ir.Global) {
	f, whole := g.Func(), p.constants[g.ID].elem
	switch {
	case g.Linkage.IsLocal() || whole.isExact():
	case f == nil:
		p.preferBytes(whole)
	case p.callees[f.ID] == byCallee && !f.CallConv().IsKernel() && f.Intrinsic == "":
		p.preferBytes(p.part(whole, 0))
	}
}

// preferBytes asks that the unknown in a term be i8, unless it is code, or in a vector, which SPIR-V cannot cast.
func (p *pass) preferBytes(t term) {
	for !t.isExact() {
		shape := p.shape(t)
		switch {
		case shape == nil:
			p.equal(t, exact(p.m.I8))
			return
		case shape.IsVector(), shape.IsPointer() && shape.Space == ir.CodeSpace:
			return
		}
		t = p.part(t, 0)
	}
}

// hintStructors gives a list of constructors or destructors the function type that LLVM's verifier demands.
func (p *pass) hintStructors(name string) {
	g := p.m.Lookup(name)
	if g == nil || g.Elem.Kind != ir.ArrayKind {
		return
	}
	entry := g.Elem.Elem
	if entry.Kind != ir.StructKind || len(entry.Fields) < 2 || !entry.Fields[1].IsPointer() {
		return
	}
	fields := slices.Clone(entry.Fields)
	fields[1] = p.withPointee(fields[1], p.m.FuncType(p.m.Void, nil, false))
	if entry.Identified {
		entry.SetBody(entry.Packed, fields)
	} else {
		g.Elem = p.m.Array(p.m.Struct(entry.Packed, fields...), g.Elem.Len)
	}
}

func (p *pass) declare(g *ir.Global) {
	var elem term
	switch {
	case g.Op == ir.Function:
		elem = p.declareFunc(g.Func())
	case g.Elem.Kind == ir.FuncKind:
		elem = p.freshSignature(g.Elem)
	case strings.HasPrefix(g.Name(), "llvm."): // the linker joins such lists, so their types are fixed
		elem = exact(p.fill(g.Elem))
	default:
		elem = p.hinted(g.Elem, g.Type.Elem)
	}
	p.constants[g.ID] = valueTerms{typ: p.pointing(g.Type, elem), elem: elem}
}

// hinted returns a term for t that takes the hints it lacks from other, which may be nil.
func (p *pass) hinted(t, other *ir.Type) term {
	if other == nil || other == t || !p.isOpen(t) || !ir.Same(t, other) {
		return p.fresh(t)
	}
	if fits(other, t) {
		return p.fresh(other)
	}
	own := p.fresh(t)
	p.equal(own, p.fresh(other))
	return own
}

func (p *pass) constrainFunc(f *ir.Func) {
	signature := p.constants[f.ID].elem
	p.locals = grow.Zeroed(p.locals, f.NumValues())
	for i, param := range f.Params {
		p.record(param, valueTerms{typ: p.part(signature, 1+i)})
	}
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			accesses := in.Op >= ir.Alloca && in.Op <= ir.GetElementPtr
			if !accesses && !p.involves(in) {
				continue
			}
			if in.Op == ir.Ret && len(in.Args) > 0 {
				p.use(in.Args[0], p.part(signature, 0))
			}
			p.constrain(in)
		}
	}
}

// involves reports whether an instruction may need a type or a cast.
func (p *pass) involves(in *ir.Value) bool {
	args := in.Args
	if in.Op == ir.Call && args[0].Op == ir.Function && args[0].Elem == in.Elem {
		args = args[1:]
	}
	for _, arg := range args {
		if p.isInvolved(arg.Type) || arg.IsConstExpr() ||
			arg.Op == ir.ConstAggregate && slices.ContainsFunc(arg.Args, mayChange) {
			return true
		}
	}
	return p.isInvolved(in.Type)
}

// record keeps a local value's terms, and types it now if they hold no unknown.
func (p *pass) record(v *ir.Value, terms valueTerms) {
	p.locals[v.ID] = terms
	if terms.typ.isExact() && terms.elem <= noTerm {
		p.settle(v, terms)
	} else {
		p.pending = grow.Append(p.pending, pendingValue{v, terms})
	}
}

// termsOf returns the terms of a value. They never depend on another local value's, so it may come before its operands.
func (p *pass) termsOf(v *ir.Value) valueTerms {
	switch {
	case v.IsLocal():
		if p.locals[v.ID].typ == noTerm {
			p.record(v, p.define(v))
		}
		return p.locals[v.ID]
	case len(v.Args) == 0 && !v.IsGlobal():
		return valueTerms{typ: p.fresh(v.Type)} // each use of a null may have its own type
	case p.constants[v.ID].typ == noTerm:
		p.constants[v.ID] = p.define(v)
		p.constrain(v)
	}
	return p.constants[v.ID]
}

func (p *pass) termOf(v *ir.Value) term { return p.termsOf(v).typ }

func (p *pass) define(v *ir.Value) valueTerms {
	switch v.Op {
	case ir.Alloca:
		elem := p.hinted(v.Elem, v.Type.Elem)
		return valueTerms{p.pointing(v.Type, elem), elem}
	case ir.GetElementPtr:
		elem := p.fresh(v.Elem)
		return valueTerms{p.pointing(v.Type, p.indexed(elem, innerIndices(v))), elem}
	case ir.Call, ir.Invoke, ir.CallBr:
		return valueTerms{typ: p.callResult(v)}
	case ir.BlockAddress:
		return valueTerms{typ: exact(p.withPointee(v.Type, p.m.I8))}
	default:
		return valueTerms{typ: p.fresh(v.Type)}
	}
}

// use asks that an operand have the type of a term.
func (p *pass) use(v *ir.Value, want term) {
	if p.of(v.Type).carrier {
		p.equal(p.termOf(v), want)
	}
}

// access asks that pointer point to the type of value.
func (p *pass) access(pointer, value *ir.Value) {
	facts := p.of(value.Type)
	if facts.carrier || facts.open {
		p.equal(p.pointee(p.termOf(pointer)), p.termOf(value))
	} else {
		p.equal(p.pointee(p.termOf(pointer)), exact(value.Type))
	}
}

// adoptPointee gives a loaded pointer the term of what its address points to, if
// that is a pointer like it. A fresh term would only be unified with that one,
// and such loads are much of unoptimised code.
func (p *pass) adoptPointee(load *ir.Value) bool {
	t := load.Type
	if !t.IsPointer() || t.Elem != nil {
		return false
	}
	slot := p.find(p.pointee(p.termOf(load.Args[0])))
	if p.shape(slot) != load.Type || p.locals[load.ID].typ != noTerm { // a phi, or dead code, may have used it already
		return false
	}
	if !slot.isExact() {
		pointee := p.find(p.part(slot, 0))
		if pointee.isExact() && !p.of(p.typeOf(pointee)).carrier { // maxDepth bounds the others
			slot = p.pointing(load.Type, pointee)
		}
	}
	p.record(load, valueTerms{typ: slot})
	return true
}

// constrain lists what an instruction or a constant asks of its operands.
func (p *pass) constrain(v *ir.Value) {
	args := v.Args
	switch v.Op {
	case ir.Load:
		if !p.adoptPointee(v) {
			p.access(args[0], v)
		}
	case ir.Store:
		p.access(args[1], args[0])
	case ir.AtomicRMW:
		p.access(args[0], v)
		p.use(args[1], p.termOf(v))
	case ir.CmpXchg:
		compared := exact(p.typeOf(p.termOf(v)).Fields[0])
		p.equal(p.pointee(p.termOf(args[0])), compared)
	case ir.GetElementPtr:
		p.equal(p.pointee(p.termOf(args[0])), p.termsOf(v).elem)
	case ir.ICmp:
		if p.of(args[0].Type).carrier {
			p.use(args[1], p.termOf(args[0]))
		}
	case ir.Call, ir.Invoke, ir.CallBr:
		p.constrainCall(v)
	default:
		facts := p.of(v.Type)
		if facts.carrier || facts.open || v.Op == ir.InsertValue {
			p.constrainFlow(v, p.termOf(v))
		}
	}
}

// constrainFlow covers the operations that pass pointers on without using them.
func (p *pass) constrainFlow(v *ir.Value, result term) {
	switch args := v.Args; v.Op {
	case ir.Phi:
		for i := 0; i < len(args); i += 2 {
			p.use(args[i], result)
		}
	case ir.Select:
		p.use(args[1], result)
		p.use(args[2], result)
	case ir.Freeze, ir.DSOLocalEquivalent, ir.NoCFI, ir.PtrAuth:
		p.use(args[0], result)
	case ir.AddrSpaceCast:
		p.equal(p.pointee(p.termOf(args[0])), p.pointee(result))
	case ir.BitCast:
		if args[0].Type.Scalar().IsPointer() {
			p.shareHandle(p.pointee(p.termOf(args[0])), p.pointee(result))
		}
	case ir.ExtractElement, ir.ExtractValue:
		p.equal(p.indexed(p.termOf(args[0]), args[1:]), result)
	case ir.InsertElement, ir.InsertValue:
		p.use(args[0], result)
		p.use(args[1], p.indexed(result, args[2:]))
	case ir.ShuffleVector:
		p.equal(p.pointee(p.termOf(args[0])), p.pointee(result))
		p.equal(p.pointee(p.termOf(args[1])), p.pointee(result))
	case ir.ConstAggregate:
		if v.Type.Kind != ir.StructKind {
			for _, member := range args {
				p.use(member, p.part(result, 0))
			}
		}
	}
}
