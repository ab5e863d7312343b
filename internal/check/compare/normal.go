package compare

import (
	"math/bits"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// operation returns the normal form of an instruction or constant expression that is no call, phi or terminator.
func (g *graph) operation(in *ir.Value, args []*node) *node {
	form := g.boolForm(in, args)
	if form != nil {
		return form
	}
	switch in.Op {
	case ir.BitCast:
		if args[0].shape == g.shapeOf(in.Type) {
			g.rules[rulePointerCast]++
			return args[0]
		}
	case ir.GetElementPtr:
		return g.addressForm(in, args)
	case ir.PtrToAddr: // it gives the same bits; compareModifiers looks at the way back
		n := g.direct(pure, 0, args...)
		n.op = ir.PtrToInt
		return n
	case ir.ICmp:
		return g.direct(pure, uint64(in.Pred), g.comparedPointers(args)...)
	case ir.FCmp:
		return g.direct(pure, uint64(in.Pred), args...)
	case ir.Select:
		if args[0].op == opSplat {
			g.rules[ruleLanes]++
			args[0] = args[0].args[0]
		}
		n := g.extremeForm(args)
		if n != nil {
			return n
		}
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector:
		return g.laneForm(in, args)
	case ir.UDiv, ir.URem, ir.SDiv, ir.SRem:
		divisor := args[1]
		if g.current != nil && (!divisor.isNumber() || divisor.key == 0 || divisor.signed() == -1) {
			return optional(g.direct(anchor, 0, args...))
		}
	case ir.Load:
		n := g.direct(anchor, 0, args...)
		n.optional = in.Order() == ir.NotAtomic && !in.Flags.Has(ir.Volatile)
		s := n.shape
		if s.lanes == 1 { // it reads the same bytes as a load of its one lane
			n.shape = s.lane
			return g.splat(s, n)
		}
		return n
	case ir.Freeze: // two of one value may differ
		return optional(g.direct(anchor, 0, args...))
	case ir.AtomicRMW:
		return g.direct(anchor, uint64(in.RMW()), args...)
	case ir.Store:
		n := g.storeAsFill(in, args)
		if n != nil {
			return n
		}
		return g.direct(anchor, 0, args...)
	case ir.Fence, ir.CmpXchg, ir.VAArg, ir.LandingPad, ir.CatchPad, ir.CleanupPad:
		return g.direct(anchor, 0, args...)
	}
	return g.direct(pure, 0, args...)
}

// extremeForm spells a select of the greater or the lesser of two integers as max or min, or returns nil.
func (g *graph) extremeForm(args []*node) *node {
	test := args[0]
	if test.op != ir.ICmp || test.flags != 0 || ir.Pred(test.key) <= ir.NE || args[1].shape.lane.kind != ir.IntKind ||
		test.args[0] != args[1] || test.args[1] != args[2] {
		return nil
	}
	if g.standsIn && (args[1].op == ir.Undef || args[2].op == ir.Undef) { // its two uses may differ
		return nil
	}
	name, pred := "min", ir.Pred(test.key)
	if pred == ir.UGT || pred == ir.UGE || pred == ir.SGT || pred == ir.SGE {
		name = "max"
	}
	g.rules[ruleIntrinsic]++
	return g.add(node{op: ir.Call, shape: args[1].shape,
		key: g.builtinKey(name, []bool{!pred.IsSigned(), !pred.IsSigned()})}, args[1:]...)
}

func optional(n *node) *node {
	n.optional = true
	return n
}

// addressForm spells a getelementptr as byte offsets and strides. Only forward steps
// are summed, so that inbounds says the same of both spellings.
func (g *graph) addressForm(in *ir.Value, args []*node) *node {
	const offsetStep, strideStep = 0, 1
	var steps []uint64
	var offset uint64
	flush := func() {
		if offset != 0 {
			steps, offset = append(steps, offsetStep, offset), 0
		}
	}
	kept, t := args[:1], in.Elem
	for i, index := range args[1:] {
		if i > 0 && t.Kind == ir.StructKind {
			offset, t = offset+g.layout.Offset(t, index.key), t.Fields[index.key]
			continue
		}
		if i > 0 {
			t = t.Elem
		}
		stride := g.layout.Size(t)
		switch {
		case g.shapeOf(t).scalable || t.Kind == ir.TargetKind: // its size is not a number
			flush()
			steps, kept = append(steps, strideStep, stride, g.shapeOf(t).id), append(kept, index)
		case !index.isNumber() || index.mayWrap(stride):
			flush()
			steps, kept = append(steps, strideStep, stride), append(kept, index)
		case index.signed() < 0:
			flush()
			offset = index.times(stride)
			flush()
		default:
			offset += index.times(stride)
		}
	}
	flush()
	if len(steps) == 0 && args[0].shape == g.shapeOf(in.Type) {
		g.rules[rulePointerCast]++
		return args[0]
	}
	return g.direct(pure, g.sequence(steps), kept...)
}

// mayWrap reports whether a sum of such offsets could overflow, which inbounds makes poison.
func (n *node) mayWrap(stride uint64) bool {
	return bits.Len64(uint64(max(n.signed(), ^n.signed())))+bits.Len64(stride) > 48
}

func (n *node) times(stride uint64) uint64 { return uint64(n.signed()) * stride }

// comparedPointers returns the pointers behind two whole addresses, or else args.
func (g *graph) comparedPointers(args []*node) []*node {
	var pointer *shape
	for _, arg := range args {
		switch {
		case arg.op == ir.PtrToInt && arg.shape.bits == g.layout.PointerBits(arg.src.Args[0].Type.Scalar().Space):
			if pointer != nil && pointer != arg.args[0].shape {
				return args
			}
			pointer = arg.args[0].shape
		case !arg.is(0):
			return args
		}
	}
	if pointer == nil {
		return args
	}
	g.rules[ruleAddress]++
	for i, arg := range args {
		if arg.is(0) {
			args[i] = g.add(node{op: ir.ConstZero, role: constant, shape: pointer})
		} else {
			args[i] = arg.args[0]
		}
	}
	return args
}

// opSplat is the op of a node that has its one operand in every lane.
const opSplat = ir.NumOps

func (g *graph) splat(s *shape, lane *node) *node {
	g.rules[ruleLanes]++
	if lane.isNumber() {
		return g.number(s, lane.key)
	}
	return g.add(node{op: opSplat, shape: s}, lane)
}

// laneForm holds a constant lane in the key, as 1 + its number, whatever the type of the index.
func (g *graph) laneForm(in *ir.Value, args []*node) *node {
	if in.Op == ir.ShuffleVector {
		return g.shuffleForm(in, args)
	}
	last := len(args) - 1
	lanes, index := uint64(args[0].shape.lanes), args[last]
	if !index.isNumber() || index.key >= lanes {
		return g.direct(pure, 0, args...)
	}
	if in.Op == ir.ExtractElement {
		lane := args[0].lane(index.key)
		if lane != nil {
			g.rules[ruleLanes]++
			return lane
		}
	} else if index.key == lanes-1 && args[0].repeats(args[1], lanes-1) {
		return g.splat(args[0].shape, args[1])
	}
	return g.direct(pure, 1+index.key, args[:last]...)
}

// longestBuild bounds the search through a chain of insertions.
const longestBuild = 16

// lane returns the value that a vector was given in a lane, or nil.
func (n *node) lane(i uint64) *node {
	for range longestBuild {
		switch {
		case n.op == opSplat:
			return n.args[0]
		case n.op != ir.InsertElement || n.key == 0:
			return nil
		case n.key == 1+i:
			return n.args[1]
		}
		n = n.args[0]
	}
	return nil
}

// repeats reports whether a vector has a value in each of its first lanes.
func (n *node) repeats(value *node, lanes uint64) bool {
	for i := range lanes {
		if n.lane(i) != value {
			return false
		}
	}
	return true
}

func (g *graph) shuffleForm(in *ir.Value, args []*node) *node {
	s, mask := g.shapeOf(in.Type), in.Args[2]
	lane := args[0].lane(0)
	if lane != nil && mask.IsZero() && s.lanes > 0 {
		return g.splat(s, lane)
	}
	picks := make([]uint64, max(s.lanes, 1))
	for i := range picks {
		pick := g.m.Member(mask, uint64(i))
		if !pick.IsUndefined() {
			picks[i] = 1 + pick.Bits()
		}
	}
	return g.direct(pure, g.sequence(picks), args[:2]...)
}
