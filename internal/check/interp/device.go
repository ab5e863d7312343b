package interp

import (
	"slices"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// device is what a run chose where the language leaves it open, and what it asked of the world outside.
//
// The other module runs first. Where the original then makes the same choice of the same operands, it gets the
// same answer, as it would on one device. Any other choice of its own is tried both ways, or taken for undef.
type device struct {
	decided map[uint64]bool // by the hash of a name and operands
	opened  int             // how many choices the peer had not made

	events   []event
	atomics  []semantics.Lane // the addresses of its atomic accesses to shared objects
	declared map[*ir.Func]bool
}

// event is a barrier, or a call of another module's function.
type event struct {
	effect     *semantics.Effect
	isOptional bool                    // a call that changes nothing
	memory     map[cell]semantics.Lane // for a barrier, what had been written to the memory that it orders
}

// rival is another work-item, which atomically adds one to a byte before some atomic access, or after them all.
type rival struct {
	at     semantics.Lane // its Bits are nil if there is no rival, or it has acted
	before int
}

// mostEvents and mostAtomics bound what a run remembers.
const (
	mostEvents  = 64
	mostAtomics = 8
)

func hashOf(name string, args []*term.Term) uint64 {
	h := term.HashText(name)
	for _, arg := range args {
		h = arg.Value.Hash(h)
	}
	return h
}

func (d *device) decide(question uint64, answer bool) {
	if d.decided == nil {
		d.decided = map[uint64]bool{}
	}
	d.decided[question] = answer
}

func (d *device) noteCall(callee *ir.Func) {
	if d.declared == nil {
		d.declared = map[*ir.Func]bool{}
	}
	d.declared[callee] = true
}

// Frozen takes the bits that are there. For a generous run any value is possible.
func (r *run) Frozen(x semantics.Lane) semantics.Lane {
	if r.Generous {
		return r.Undefined(x.Bits.Width)
	}
	return r.Defined(x.Bits)
}

// Choice says no unless the setting says yes.
func (r *run) Choice(name string, args ...*term.Term) *term.Term {
	question := hashOf(name, args)
	answer, known := r.decided[question]
	if !known && r.peer != nil {
		answer, known = r.peer.decided[question]
		if !known {
			answer = r.choices>>r.opened&1 == 1
			r.opened++
		}
		if !known && name == semantics.FlipsZero { // the next zero may go the other way
			return r.Bool(answer)
		}
	}
	r.decide(question, answer)
	return r.Bool(answer)
}

// Rounded gives the exact result, which every leeway allows.
func (r *run) Rounded(name, leeway string, exact *term.Term, args []*term.Term) semantics.Lane {
	switch {
	case r.peer == nil:
		r.decide(hashOf(name, args), true)
	case leeway != "" && !r.peer.decided[hashOf(name, args)]:
		return r.Undefined(exact.Width)
	}
	return r.Defined(exact)
}

// Unknown answers only what a work-item asks of its place.
func (r *run) Unknown(name string, width int, args ...*term.Term) *term.Term {
	var dimension uint64
	if len(args) > 0 {
		dimension = args[0].Max
	}
	r.readsPlace = r.readsPlace || r.at.Op == ir.Load
	answer, known := r.input.workItem(name, dimension)
	if !known {
		semantics.Stuck("%s has no definition to run", r.at.Describe())
	}
	return r.Uint(width, answer)
}

// Perform does what an effect does to a work-item that is alone, and records those that others would see.
func (r *run) Perform(e *semantics.Effect) semantics.Value {
	switch e.Sort {
	case semantics.Trap:
		r.end(trapped, "traps")
	case semantics.Progress:
		return nil
	case semantics.Opaque:
		semantics.Stuck("%s has no definition to run", e.Source.Describe())
	case semantics.External:
		return r.callOut(e)
	case semantics.Barrier:
		r.record(e, func(o *object) bool { return !o.exclusive && fences(e, o.space) })
	case semantics.Atomic, semantics.Volatile:
		return r.access(e)
	}
	return e.Alone()
}

// access performs an atomic or a volatile one. A device has bits where LLVM has poison, and a volatile load gives those.
func (r *run) access(e *semantics.Effect) semantics.Value {
	if e.Order != ir.NotAtomic {
		r.noteAtomic(e)
	}
	value := slices.Clone(e.Alone())
	if e.Sort == semantics.Volatile && !r.Generous {
		for i := range value {
			value[i].Poison, value[i].Undef = r.False, r.False
		}
	}
	return value
}

func fences(e *semantics.Effect, space ir.AddrSpace) bool {
	return space == ir.LocalSpace && e.Fences&semantics.LocalFence != 0 ||
		space == ir.GlobalSpace && e.Fences&semantics.GlobalFence != 0
}

func (r *run) record(e *semantics.Effect, shows func(*object) bool) {
	if len(r.events) < mostEvents {
		memory := r.written(shows)
		r.events = append(r.events, event{effect: e, memory: memory})
		r.spend(len(memory))
	}
}

// callOut stands in for a function of another module. It changes no memory, and its arguments give its result.
func (r *run) callOut(e *semantics.Effect) semantics.Value {
	if len(r.events) < mostEvents {
		attrs, site := e.Callee.Attrs.OfFunc(), e.Source.Attrs.OfFunc()
		writes := attrs.Memory().Anywhere()&site.Memory().Anywhere()&ir.WriteAccess != 0
		r.events = append(r.events, event{effect: e, isOptional: !writes})
	}
	h := term.HashText(r.side.Key(&e.Callee.Global))
	for _, x := range e.Args {
		if x.Object == nil {
			h = x.Bits.Value.Hash(h)
		}
	}
	return r.Make(e.Result, func(i, width int) semantics.Lane {
		if r.input.Answers == 0 {
			return r.Defined(r.Zero(width))
		}
		return r.Defined(r.Uint(width, term.Mix(term.Mix(h, r.input.Answers), uint64(i))))
	})
}

func (r *run) noteAtomic(e *semantics.Effect) {
	if len(e.Args) == 0 || len(r.atomics) > mostAtomics {
		return
	}
	o, _ := r.locate(e.Args[0])
	if !o.visible {
		return
	}
	if len(r.atomics) == r.rival.before {
		r.letRivalIn()
	}
	r.atomics = append(r.atomics, e.Args[0])
}

func (r *run) letRivalIn() {
	p := r.rival.at
	r.rival.at.Bits = nil
	if p.Bits == nil {
		return
	}
	o, _ := r.locate(p)
	if o == nil {
		semantics.Stuck("it does not use the memory of the other's atomic access")
	}
	bytes := r.Read(p, 1)
	bytes[0].Bits = r.Plus(bytes[0].Bits, 1)
	r.Write(r.True, p, bytes)
}
