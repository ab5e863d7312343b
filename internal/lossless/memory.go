package lossless

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// state is a set of things that may differ from the original at a point of a run: the path, and regions of memory.
type state uint64

const (
	path      state = 1 << iota // the original may not have come here
	buffers                     // what the host gives to a kernel
	variables                   // the module's own, but for those in local memory
	localMemory
	handles // what only builtins reach: images, pipes and the like
	firstAlloca

	memory  = ^path
	shared  = buffers | variables | localMemory | handles
	private = memory &^ shared
)

// allocaRegion returns the region of a module's nth alloca. There are fewer regions than allocas, so some share one.
func allocaRegion(n int) state {
	const regions = 48
	return firstAlloca << (n % regions)
}

// access is the regions that some code may read and write.
type access struct{ reads, writes state }

func (a *access) add(how ir.Access, regions state) {
	if how&ir.ReadAccess != 0 {
		a.reads |= regions
	}
	if how&ir.WriteAccess != 0 {
		a.writes |= regions
	}
}

// mostSteps bounds the search for a pointer's bases.
const mostSteps = 32

// basesOf returns the values from which a pointer may be derived. If the search ends early, some are steps on the way.
func basesOf(pointer *ir.Value) (bases []*ir.Value) {
	seen := []*ir.Value{pointer}
	for i := 0; i < len(seen); i++ {
		from := sourcesOf(seen[i])
		if from == nil || len(seen)+len(from) > mostSteps {
			bases = append(bases, seen[i])
			continue
		}
		for _, source := range from {
			if source.Op != ir.Label && !slices.Contains(seen, source) {
				seen = append(seen, source)
			}
		}
	}
	return bases
}

// sourcesOf returns the operands of an instruction that only passes a pointer on; a phi's come with their labels.
func sourcesOf(v *ir.Value) []*ir.Value {
	switch v.Op {
	case ir.GetElementPtr, ir.BitCast, ir.AddrSpaceCast:
		return v.Args[:1]
	case ir.Select:
		return v.Args[1:]
	case ir.Phi:
		return v.Args
	}
	return nil
}

// regionOf returns the regions into which a pointer may point.
func (w *flow) regionOf(pointer *ir.Value) (regions state) {
	for _, base := range basesOf(pointer) {
		regions |= w.regionOfBase(base)
	}
	return regions & w.regions
}

func (w *flow) regionOfBase(base *ir.Value) state {
	space := base.Type.Scalar().Space
	switch {
	case base.Op == ir.Alloca:
		return w.allocas[base]
	case space == ir.ConstantSpace, base.Op == ir.GlobalVar && base.Global().Constant:
		return 0
	case space == ir.LocalSpace:
		return localMemory
	case base.Op == ir.GlobalVar:
		return variables
	case space == ir.GlobalSpace && w.isFromHost(base):
		return buffers
	case space == ir.PrivateSpace:
		return private | variables
	case space == ir.GlobalSpace:
		return buffers | variables
	}
	return memory
}

// isFromHost reports whether v is a parameter that only the host can set.
func (w *flow) isFromHost(v *ir.Value) bool {
	return v.Op == ir.Param && w.node(v).home.isOnlyLaunched()
}

func (r *routine) isOnlyLaunched() bool { return r.CallConv().IsKernel() && r.calls == nil }

// useOf returns what an instruction may do to the memory that operand i points to.
func useOf(in *ir.Value, i int) ir.Access {
	switch {
	case !in.Args[i].Type.Scalar().IsPointer():
		return ir.NoAccess
	case in.Op == ir.Load:
		return ir.ReadAccess
	case in.Op == ir.Store && i == 1:
		return ir.WriteAccess
	case i == 0 && (in.Op == ir.AtomicRMW || in.Op == ir.CmpXchg || in.Op == ir.VAArg):
		return ir.ReadWriteAccess
	case i == 0 || !in.Op.IsCall() || in.Intrinsic().IsLifetime():
		return ir.NoAccess
	case in.Callee() == nil || !in.Callee().IsDeclaration():
		return ir.ReadWriteAccess
	}
	attrs := in.Callee().Attrs
	return attrs.OfFunc().Memory().At(ir.ArgMem) & permitted(attrs.OfParam(i-1))
}

// permitted returns what a parameter's attributes let its function do through it.
func permitted(param ir.AttrSet) ir.Access {
	switch {
	case param.Has(ir.AttrReadNone):
		return ir.NoAccess
	case param.Has(ir.AttrReadOnly):
		return ir.ReadAccess
	case param.Has(ir.AttrWriteOnly):
		return ir.WriteAccess
	}
	return ir.ReadWriteAccess
}

// accessOf returns what an instruction may touch.
func (w *flow) accessOf(in *ir.Value) (a access) {
	if isIndirect(in) {
		return access{memory, memory}
	}
	callee := in.Callee()
	if w.byFunc[callee] != nil {
		return w.byFunc[callee].access
	}
	for i, arg := range in.Args {
		how := useOf(in, i)
		if how != ir.NoAccess {
			a.add(how, w.regionOf(arg))
		}
	}
	if callee == nil {
		return a
	}
	elsewhere := callee.Attrs.OfFunc().Memory().With(ir.ArgMem, ir.NoAccess).Anywhere()
	if w.imports[callee] {
		a.add(elsewhere, memory)
	} else {
		a.add(elsewhere, handles)
	}
	return a
}

// mayAcquire reports whether an instruction can make visible what another work-item wrote at an unrelated place of
// the code. A barrier cannot, since all come to the same one.
func (w *flow) mayAcquire(in *ir.Value) bool {
	if !in.Op.IsCall() {
		return in.Order() != ir.NotAtomic || in.Flags.Has(ir.Volatile)
	}
	if isIndirect(in) || w.imports[in.Callee()] {
		return true
	}
	name := strings.ToLower(in.Callee().Name())
	return w.isBuiltin(in) && (strings.Contains(name, "atom") || strings.Contains(name, "pipe"))
}

// summarize finds what each routine does with its callees.
func (w *flow) summarize() {
	for _, r := range w.routines {
		for _, n := range r.insts {
			a := w.accessOf(n.Value)
			r.access = access{r.access.reads | a.reads, r.access.writes | a.writes}
			r.synchronizes = r.synchronizes || w.mayAcquire(n.Value)
		}
	}
	for work := slices.Clone(w.routines); len(work) > 0; {
		r := work[len(work)-1]
		work = work[:len(work)-1]
		for _, call := range r.calls {
			caller := call.home
			joined := access{caller.access.reads | r.access.reads, caller.access.writes | r.access.writes}
			if joined != caller.access || r.synchronizes && !caller.synchronizes {
				caller.access = joined
				caller.synchronizes = caller.synchronizes || r.synchronizes
				work = append(work, caller)
			}
		}
	}
}

// gather makes a group of a routine, unless it has one, and of all that calls join to it.
func (w *flow) gather(first *routine) {
	g := &group{}
	for work := []*routine{first}; len(work) > 0; {
		r := work[len(work)-1]
		work = work[:len(work)-1]
		if r == nil || r.group != nil {
			continue
		}
		r.group = g
		for _, call := range r.calls {
			work = append(work, call.home)
		}
		for _, n := range r.insts {
			if n.Callee() != nil {
				work = append(work, w.byFunc[n.Callee()])
			}
			if w.accessOf(n.Value).reads != 0 {
				g.readers = append(g.readers, n)
			}
		}
	}
}
