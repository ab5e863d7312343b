package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// noundef stays on a value that cannot be undef or poison, or that can only where the original's was.
//
// Where SPIR-V says that behaviour is undefined, it makes the claim itself. So nothing here counts the flags that stay,
// a conversion out of range, or an index past a vector. What the host gives a kernel is defined.

// lanes is a set of a vector's lanes. Any other value has all or none.
type lanes uint64

const allLanes = ^lanes(0)

func hasFewLanes(t *ir.Type) bool { return t.IsVector() && t.Lanes() <= 32 }

func allIf(condition bool) lanes {
	if condition {
		return allLanes
	}
	return 0
}

// mayNewlyBeUndefined reports whether an instruction may get an undefined operand where the original's got none.
func (w *flow) mayNewlyBeUndefined(user *node, operand *ir.Value) bool {
	return w.isUndefined(operand) && (user.rerouted() || w.node(operand).spoiled)
}

func (w *flow) isUndefined(v *ir.Value) bool { return v.Op != ir.Label && w.undefined(v) != 0 }

// undefined returns the lanes of a value that may be undef or poison.
func (w *flow) undefined(v *ir.Value) (found lanes) {
	switch {
	case v.IsLocal():
		found = w.node(v).undefined
	case v.Op == ir.ConstAggregate && hasFewLanes(v.Type):
		for i, lane := range v.Args {
			found |= w.undefined(lane) & (1 << i)
		}
	case v.Op == ir.ConstAggregate:
		found = allIf(slices.ContainsFunc(v.Args, (*ir.Value).IsUndefined) || v.Type.IsAggregate())
	default:
		found = allIf(v.IsUndefined() || v.IsConstExpr() && !v.Type.IsPointer())
	}
	if hasFewLanes(v.Type) {
		return found & (1<<v.Type.Lanes() - 1)
	}
	return allIf(found != 0)
}

// findUndefined sets undefined and spoiled in each node, and what its routine passes on. All three only grow.
func (w *flow) findUndefined() {
	for _, r := range w.routines {
		for i, param := range r.params {
			promised := r.Attrs.OfParam(i).Has(ir.AttrNoUndef) && w.everywhere&path == 0
			param.undefined = allIf(!promised && !r.isOnlyLaunched())
			param.spoiled = param.changed && param.undefined != 0
		}
		w.findPromised(r)
		w.work = append(w.work, r.insts...)
	}
	slices.Reverse(w.work)
	for len(w.work) > 0 {
		n := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		found := w.undefinedResult(n)
		spoiled := found != 0 && w.isSpoiled(n)
		if spoiled || !n.promised {
			w.taint(n, found, spoiled)
		}
		w.passUndefined(n)
	}
}

// findPromised marks the instructions whose result was defined in the original, as a noundef in their block shows.
func (w *flow) findPromised(r *routine) {
	needed := map[*ir.Value]bool{} // by what is sure to run after the instruction at hand
	for _, n := range slices.Backward(r.insts) {
		n.promised = needed[n.Value] && !n.rerouted()
		if n.Op.IsTerminator() || n.rerouted() || n.Op.IsCall() && !w.alwaysReturns(n.Value) {
			n.promised, needed = false, map[*ir.Value]bool{}
		}
		for i, arg := range n.Args {
			asks := i > 0 && n.Attrs.OfParam(i-1).Has(ir.AttrNoUndef) && !n.rerouted()
			if asks || n.promised && isStrict(n.Value) {
				needed[arg] = true
			}
		}
	}
}

// isStrict reports whether a result is defined only if all its operands are.
func isStrict(in *ir.Value) bool {
	switch in.Op {
	case ir.Add, ir.Sub, ir.Xor, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FNeg, ir.ZExt, ir.SExt:
		return true
	}
	return in.Intrinsic() == "llvm.fmuladd"
}

// lanewise lists the intrinsics that an optimiser applies to vectors of which it needs only some lanes.
var lanewise = []ir.Intrinsic{"llvm.fabs", "llvm.fma", "llvm.fmuladd", "llvm.maxnum", "llvm.minnum"}

func (w *flow) taint(n *node, undefined lanes, spoiled bool) {
	if undefined&^n.undefined != 0 || spoiled && !n.spoiled {
		n.undefined |= undefined
		n.spoiled = n.spoiled || spoiled
		w.work = append(w.work, n.users...)
	}
}

// passUndefined follows an instruction's undefined operands to a callee, to callers, or into memory.
func (w *flow) passUndefined(n *node) {
	callee := w.byFunc[n.Callee()]
	switch {
	case callee != nil:
		for i, arg := range n.CallArgs() {
			if i < len(callee.params) && !expectsDefined(n.Value, i+1) && w.mayNewlyBeUndefined(n, arg) {
				w.taint(callee.params[i], w.undefined(arg), true)
			}
		}
	case n.Op == ir.Ret && len(n.Args) > 0:
		w.returnUndefined(n)
	default:
		w.storeUndefined(n)
	}
}

func (w *flow) returnUndefined(ret *node) {
	r, found := ret.home, w.undefined(ret.Args[0])
	spoiled := w.mayNewlyBeUndefined(ret, ret.Args[0])
	if !spoiled && r.Attrs.OfResult().Has(ir.AttrNoUndef) {
		return
	}
	if found&^r.undefinedResult != 0 || spoiled && !r.spoiledResult {
		r.undefinedResult |= found
		r.spoiledResult = r.spoiledResult || spoiled
		w.work = append(w.work, r.calls...)
	}
}

func (w *flow) storeUndefined(n *node) {
	touches := w.accessOf(n.Value)
	touches.writes &^= handles // a device keeps only bits there
	if touches.writes == 0 {
		return
	}
	copies := n.Op.IsCall() && (!w.isBuiltin(n.Value) || touches.reads&^fromHost != 0)
	undefined := regionsIf(copies || w.takesUndefined(n), touches.writes)
	bringsSpoiled := slices.ContainsFunc(n.Args, w.isSpoiledValue) || n.changed && w.readsSpoiled(n)
	spoiled := regionsIf(w.isMoved(n) || bringsSpoiled, touches.writes)
	g := n.home.group
	if undefined&^g.undefined|spoiled&^g.spoiled != 0 {
		g.undefined |= undefined
		g.spoiled |= spoiled
		w.work = append(w.work, g.readers...)
	}
}

func regionsIf(condition bool, regions state) state {
	if condition {
		return regions
	}
	return 0
}

// fromHost is the regions that are defined when a kernel starts.
const fromHost = buffers | handles

func (w *flow) isSpoiledValue(v *ir.Value) bool { return w.node(v).spoiled }

// isSpoiled reports whether the result, if it is undefined, may be so where the original's was not.
func (w *flow) isSpoiled(n *node) bool {
	switch {
	case !n.changed:
		return false
	case n.rerouted() || slices.ContainsFunc(n.Args, w.isSpoiledValue):
		return true
	}
	switch n.Op {
	case ir.Load, ir.VAArg, ir.AtomicRMW, ir.CmpXchg:
		return w.isMoved(n) || w.readsSpoiled(n)
	case ir.InsertElement, ir.ExtractElement:
		return w.node(n.Args[len(n.Args)-1]).changed
	case ir.Select:
		return w.node(n.Args[0]).changed
	case ir.Shl, ir.LShr, ir.AShr:
		return w.node(n.Args[1]).changed
	case ir.And, ir.Or, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.ICmp, ir.FCmp:
		return w.unmasks(n.Args[0], n.Args[1]) || w.unmasks(n.Args[1], n.Args[0])
	}
	if !n.Op.IsCall() {
		return false
	}
	callee := w.byFunc[n.Callee()]
	if callee != nil {
		return callee.spoiledResult
	}
	return !w.isBuiltin(n.Value) || w.readsSpoiled(n) || n.fed && hasPointer(n.CallArgs())
}

// unmasks reports whether one operand may have hidden the other's undefined bits, as a zero does in a product.
func (w *flow) unmasks(mask, other *ir.Value) bool {
	return w.node(mask).changed && w.isUndefined(other)
}

func (w *flow) readsSpoiled(n *node) bool {
	return w.accessOf(n.Value).reads&(n.home.group.spoiled|variables) != 0
}

func (w *flow) undefinedResult(n *node) (found lanes) {
	switch n.Op {
	case ir.Freeze, ir.Alloca:
		return 0
	case ir.VAArg, ir.AtomicRMW, ir.CmpXchg:
		return allLanes
	case ir.Load:
		return allIf(w.readsUndefined(n))
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector:
		return w.undefinedLanes(n.Value)
	case ir.Shl, ir.LShr, ir.AShr:
		found = allIf(!isBelow(n.Args[1], n.Type.Scalar().Bits))
	}
	if n.Op.IsCall() && !slices.Contains(lanewise, n.Intrinsic()) {
		return w.undefinedByCall(n)
	}
	for _, arg := range n.Args {
		if arg.Op != ir.Label {
			found |= w.undefined(arg)
		}
	}
	if n.Op == ir.BitCast {
		return allIf(found != 0)
	}
	return found
}

func (w *flow) readsUndefined(n *node) bool {
	isPartlyUndefined := func(base *ir.Value) bool {
		return base.Op == ir.GlobalVar && base.Global().Init != nil && w.isUndefined(base.Global().Init)
	}
	if n.Op == ir.Load && slices.ContainsFunc(basesOf(n.Args[0]), isPartlyUndefined) {
		return true
	}
	return w.accessOf(n.Value).reads&(^fromHost|n.home.group.undefined) != 0
}

// isBelow reports whether v is a constant below a bound, or is masked by one.
func isBelow(v *ir.Value, bound int) bool {
	if v.Op == ir.And {
		v = v.Args[1]
	}
	most, isConstant := v.SplatUint()
	return isConstant && most < uint64(bound)
}

func (w *flow) undefinedByCall(call *node) lanes {
	callee := w.byFunc[call.Callee()]
	if callee != nil {
		return callee.undefinedResult
	}
	makesPoison := hasPoisonArgument(call.Value) && !call.changed // a changed one loses that argument
	return allIf(!w.isBuiltin(call.Value) || w.readsUndefined(call) || makesPoison || w.takesUndefined(call))
}

// takesUndefined reports whether an operand may be undefined, and has no noundef.
func (w *flow) takesUndefined(n *node) bool {
	for i, arg := range n.Args {
		isAccessed := n.Op.IsCall() && !isPlace(n.Value) && isPlace(arg) // which an undefined one does not allow
		if !expectsDefined(n.Value, i) && !isAccessed && w.isUndefined(arg) {
			return true
		}
	}
	return false
}

func isPlace(v *ir.Value) bool { return v.Type.IsPointer() || v.Type.Kind == ir.TargetKind }

// undefinedLanes is undefinedResult for the instructions that move lanes.
func (w *flow) undefinedLanes(in *ir.Value) lanes {
	vector := in.Args[0]
	if !hasFewLanes(vector.Type) {
		return allLanes
	}
	if in.Op == ir.ShuffleVector {
		return w.undefinedShuffle(in)
	}
	at, isConstant := in.Args[len(in.Args)-1].Uint()
	switch {
	case !isConstant:
		return allIf(slices.ContainsFunc(in.Args, w.isUndefined))
	case at >= uint64(vector.Type.Lanes()):
		return allLanes
	}
	lane := lanes(1) << at
	if in.Op == ir.ExtractElement {
		return allIf(w.undefined(vector)&lane != 0)
	}
	return w.undefined(vector)&^lane | w.undefined(in.Args[1])&lane
}

func (w *flow) undefinedShuffle(in *ir.Value) (found lanes) {
	both := w.undefined(in.Args[0]) | w.undefined(in.Args[1])<<in.Args[0].Type.Lanes()
	mask := in.Args[2]
	switch {
	case mask.IsZero():
		return allIf(both&1 != 0)
	case mask.Op != ir.ConstAggregate || !hasFewLanes(in.Type):
		return allLanes
	}
	for i, pick := range mask.Args {
		from, isConstant := pick.Uint()
		if !isConstant || both>>from&1 != 0 {
			found |= 1 << i
		}
	}
	return found
}

// hasPoisonArgument reports whether a call's second argument can make one input give poison.
func hasPoisonArgument(in *ir.Value) bool {
	switch in.Intrinsic() {
	case "llvm.abs", "llvm.ctlz", "llvm.cttz":
		return len(in.Args) > 2
	}
	return false
}
