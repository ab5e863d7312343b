package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Core SPIR-V cannot fix an undefined value, so this pass keeps one from arising. It follows what feeds a freeze,
// also through calls, and gives each step a result for every input. What comes from out of sight goes through
// volatile memory, which makes it some bits.
var Freezes = Pass{
	name:   "freeze",
	doc:    "remove freeze, and the sources of undefined values that it guards against",
	when:   &anyFreeze,
	module: removeFreezes,
}

var anyFreeze = trigger{ops: []ir.Op{ir.Freeze}}

const poisonFlags = ir.NUW | ir.NSW | ir.Exact | ir.Disjoint | ir.NonNeg | ir.SameSign | ir.NoNaNs | ir.NoInfs

// maxClearedBytes bounds the allocas that are set to zero because a frozen load may read them unwritten.
const maxClearedBytes = 256

// settler is the state of the pass.
type settler struct {
	*Context

	refs  *references        // found when a parameter first needs them
	feeds map[*ir.Value]bool // the instructions and parameters that feed a freeze, and the allocas that such loads read
	funcs map[*ir.Func]bool  // those that hold any of them, or a freeze
	work  []feeder
}

// feeder is a value that feeds a freeze, with its function.
type feeder struct {
	f     *ir.Func
	value *ir.Value
}

func removeFreezes(c *Context) {
	s := &settler{Context: c, feeds: map[*ir.Value]bool{}, funcs: map[*ir.Func]bool{}}
	c.forEachWanted(&anyFreeze, func(f *ir.Func) {
		s.funcs[f] = true
		for in := range f.Insts() {
			if in.Op == ir.Freeze && !s.isKept(in) {
				s.settle(f, &in.Args[0])
			}
		}
	})
	for ; len(s.work) > 0; s.work = s.work[1:] {
		s.settleSources(s.work[0].f, s.work[0].value)
	}
	for _, f := range c.Funcs {
		if s.funcs[f] {
			c.Within(f, s.rewrite)
		}
	}
}

func (s *settler) isKept(freeze *ir.Value) bool {
	return s.Env.Allows(spvbin.ExtKHRPoisonFreeze) && !s.isOdd(freeze.Type)
}

// settle notes that an operand of one of f's instructions feeds a freeze.
func (s *settler) settle(f *ir.Func, operand **ir.Value) {
	v := *operand
	s.funcs[f] = true
	if v.IsConstant() {
		*operand = s.defined(v)
	} else if v.IsLocal() && !s.feeds[v] {
		s.feeds[v] = true
		s.work = append(s.work, feeder{f, v})
	}
}

func (s *settler) settleSources(f *ir.Func, v *ir.Value) {
	callee := v.Callee()
	switch {
	case v.Op == ir.Param && !f.Attrs.OfParam(int(v.Bits())).Has(ir.AttrNoUndef):
		if s.refs == nil {
			s.refs = s.findReferences()
		}
		for _, site := range s.refs.calls[f.ID] {
			if ir.Same(site.call.Elem, f.Elem) {
				s.settle(site.caller, &site.call.CallArgs()[v.Bits()])
			}
		}
	case v.Op == ir.Load && s.mayLoadUndefined(v):
		s.feeds[baseOf(v.Args[0])] = true
	case isArithmetic(v.Op) || callee != nil && isInstruction(callee):
		v.Flags &^= poisonFlags
		if !s.Env.Logical { // a shader's pointer is no number, and cannot leave its variable
			v.Flags &^= ir.InBounds | ir.NUSW
		}
		for i := range v.Args {
			s.settle(f, &v.Args[i])
		}
	case callee != nil && !returnsDefined(v) && !s.feeds[&callee.Value]:
		s.feeds[&callee.Value] = true
		for in := range callee.Insts() {
			if in.Op == ir.Ret && len(in.Args) > 0 {
				s.settle(callee, &in.Args[0])
			}
		}
	}
}

// baseOf returns the alloca that a pointer is a fixed number of steps from, or nil.
func baseOf(pointer *ir.Value) *ir.Value {
	for range maxLookBack {
		if pointer.Op == ir.Alloca {
			return pointer
		}
		if pointer.Op != ir.GetElementPtr && pointer.Op != ir.BitCast && pointer.Op != ir.AddrSpaceCast {
			break
		}
		pointer = pointer.Args[0]
	}
	return nil
}

func returnsDefined(call *ir.Value) bool {
	callee := call.Callee()
	return call.Attrs.OfResult().Has(ir.AttrNoUndef) || callee != nil && callee.Attrs.OfResult().Has(ir.AttrNoUndef)
}

func (s *settler) rewrite(f *ir.Func) {
	s.expand(f, func(b builder, in *ir.Value) *ir.Value {
		switch {
		case in.Op == ir.Freeze && s.isKept(in):
			return b.core(spvbin.OpFreezeKHR, in.Type, in.Args[0])
		case in.Op == ir.Freeze:
			return in.Args[0]
		case s.feeds[in]:
			return b.alwaysDefined(in)
		}
		return in
	})
	for i, param := range f.Params {
		isUnknown := s.feeds[param] && !f.Attrs.OfParam(i).Has(ir.AttrNoUndef) && s.refs.hasUnknownCallers(f)
		if !isUnknown || f.CallConv().IsKernel() || !s.canPin(param.Type) { // a host passes bits
			continue
		}
		var replaced ir.Replacements
		s.atStart(f, func(b builder) { replaced.Set(param, b.pinned(replaceParam(f, param))) })
		f.Replace(&replaced)
	}
	s.Rewrote(f)
}

// alwaysDefined returns in, or a value that is equal to it wherever it is defined, and is defined everywhere.
func (b builder) alwaysDefined(in *ir.Value) *ir.Value {
	switch in.Op {
	case ir.Shl, ir.LShr, ir.AShr:
		if mayShiftTooFar(in) {
			in.Args[1] = b.below(in.Args[1], uint64(widthOf(in)))
		}
	case ir.FPToSI, ir.FPToUI:
		name := pick[ir.Intrinsic](in.Op == ir.FPToSI, "llvm.fptosi.sat", "llvm.fptoui.sat")
		return b.CallIntrinsic(name, in.Type, []*ir.Type{in.Type, in.Args[0].Type}, in.Args[0])
	case ir.ExtractElement, ir.InsertElement:
		last := len(in.Args) - 1
		in.Args[last] = b.below(in.Args[last], in.Args[0].Type.Len)
	case ir.Load:
		if b.c.mayLoadUndefined(in) {
			in.Flags |= ir.Volatile // the memory is read once, whatever is known of it
		}
	case ir.Alloca:
		if isStaticAlloca(in) && b.Layout().Size(in.Elem) <= maxClearedBytes && isPlainData(in.Elem) {
			cleared := b.Append(b.Func.Clone(in))
			b.Store(b.Zero(in.Elem), cleared, in.Align)
			return cleared
		}
	case ir.Call:
		return b.definedCall(in)
	}
	return in
}

// below returns an unsigned x if it is below the bound, and otherwise some number that is.
func (b builder) below(x *ir.Value, bound uint64) *ir.Value {
	value, isConstant := x.SplatUint()
	switch {
	case isConstant && value < bound, widthOf(x) < 64 && bound >= 1<<widthOf(x):
		return x
	case isConstant:
		return b.Zero(x.Type)
	case bound&(bound-1) == 0:
		return b.and(x, b.Number(x.Type, bound-1))
	}
	return b.choose(b.cmp(ir.ULT, x, b.Number(x.Type, bound)), x, b.Zero(x.Type))
}

func mayShiftTooFar(in *ir.Value) bool {
	bound := in.Args[1]
	if bound.Op == ir.And { // as every shift of OpenCL C has
		bound = bound.Args[1]
	}
	most, isConstant := bound.SplatUint()
	return !isConstant || most >= uint64(widthOf(in))
}

// mayLoadUndefined reports whether a load may read memory that was never written, or was given an undefined value.
func (c *Context) mayLoadUndefined(load *ir.Value) bool {
	switch space := load.Args[0].Type.Space; {
	case load.Order() != ir.NotAtomic, space == ir.InputSpace, space == ir.ConstantSpace, !isPlainData(load.Type):
		return false
	}
	return c.AttachedNamed(load, "noundef") == nil
}

// isPlainData reports whether t holds no handle, which cannot be kept in any memory.
func isPlainData(t *ir.Type) bool {
	return t.Kind != ir.TargetKind && t.Kind != ir.TokenKind
}

func (b builder) definedCall(in *ir.Value) *ir.Value {
	callee := in.Callee()
	switch {
	case in.Intrinsic() == "llvm.ctlz", in.Intrinsic() == "llvm.cttz", in.Intrinsic() == "llvm.abs":
		in.Args[2] = b.Bool(false) // whether one input gives poison
		return in
	case in.Intrinsic() == "llvm.ushl.sat", in.Intrinsic() == "llvm.sshl.sat":
		in.Args[2] = b.below(in.Args[2], uint64(widthOf(in)))
		return in
	case returnsDefined(in), !b.c.canPin(in.Type), callee != nil && (isInstruction(callee) || hasFinalBody(callee)):
		return in
	}
	return b.pinned(b.Append(b.Func.Clone(in)))
}

// canPin reports whether a variable may hold a t.
func (c *Context) canPin(t *ir.Type) bool {
	return isPlainData(t) && (!c.Env.Logical || !holdsPointer(t))
}

// pinned passes a value through volatile memory.
func (b builder) pinned(v *ir.Value) *ir.Value {
	align := b.Layout().Align(v.Type)
	slot := b.Alloca(v.Type, align)
	b.Store(v, slot, align).Flags |= ir.Volatile
	fixed := b.Load(v.Type, slot, align)
	fixed.Flags |= ir.Volatile
	return fixed
}

// isArithmetic reports whether op computes its result from its operands alone.
func isArithmetic(op ir.Op) bool {
	switch op {
	case ir.FNeg, ir.ICmp, ir.FCmp, ir.Phi, ir.Select, ir.GetElementPtr,
		ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.ExtractValue, ir.InsertValue:
		return true
	default:
		return op.IsBinary() || op.IsCast()
	}
}

// defined returns a constant with zero in place of undef and poison.
func (c *Context) defined(v *ir.Value) *ir.Value {
	mayBeUndefined := func(part *ir.Value) bool { return part.IsUndefined() || part.Op == ir.ConstAggregate }
	switch {
	case v.IsUndefined() && v.Type.Kind != ir.TargetKind:
		return c.Zero(v.Type)
	case v.Op == ir.ConstAggregate && slices.ContainsFunc(v.Args, mayBeUndefined):
		c.Spend(len(v.Args)) // its parts may be shared, and so be far more than the input spells
		return c.Aggregate(v.Type, mapped(v.Args, c.defined))
	}
	return v
}
