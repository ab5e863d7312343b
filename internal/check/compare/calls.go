package compare

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// call returns the normal form of a call. One to a builtin has the builtin in its key, and no callee operand.
func (g *graph) call(in *ir.Value) *node {
	callee := in.Callee()
	if callee == nil || !ir.Same(callee.Elem, in.Elem) {
		return g.direct(anchor, g.callKey(in), g.operands(in.Args)...)
	}
	m := g.meaningOf(callee)
	switch {
	case m.family == record:
		g.records++
		return nil
	case m.family == ordinary, len(in.Bundles()) > 0 && m.family != hint:
		return g.direct(anchor, g.callKey(in), g.operands(in.Args)...)
	}
	n := g.builtinCall(m, callee, g.operands(in.Args[1:]))
	hidden := (n.src != in || !n.whole) && m.family != relation && m.family != reduction
	if hidden && g.standsIn && narrowsValue(in) {
		return g.direct(anchor, g.callKey(in), g.operands(in.Args)...)
	}
	return n
}

// narrowsValue reports whether a call could make poison of a value that it only passes on.
func narrowsValue(call *ir.Value) bool {
	return call.Flags.Has(ir.FastMath) || call.Meta() != nil || claimsOfValues(call, 1)
}

func (g *graph) builtinCall(m *meaning, callee *ir.Func, args []*node) *node {
	switch m.family {
	case arithmetic:
		return g.arithmeticCall(m, callee.Intrinsic, args)
	case relation, reduction:
		return g.truthCall(m, args)
	case conversion:
		return g.conversionCall(m, args)
	case computed:
		return g.direct(pure, m.key, args...)
	case passThrough:
		g.rules[ruleMarker]++
		return args[0]
	case hint:
		return g.hintCall(m, args)
	default:
		return g.effectCall(m, callee, args)
	}
}

// callKey stands for a call's function type and bundles.
func (g *graph) callKey(in *ir.Value) uint64 {
	parts := []uint64{uint64(len(in.Elem.Fields)), bit(in.Elem.Variadic)}
	for _, bundle := range in.Bundles() {
		parts = append(parts, g.word(bundle.Tag), uint64(bundle.Len))
	}
	return g.sequence(parts)
}

// mayBePoison stands, among a node's flags, for an intrinsic's argument that makes some results poison.
const mayBePoison = ir.NonNeg

func (g *graph) arithmeticCall(m *meaning, intrinsic ir.Intrinsic, args []*node) *node {
	key, s := m.key, g.shapeOf(g.in.Type)
	var claim ir.Flags
	switch {
	case intrinsic == "llvm.abs", intrinsic == "llvm.ctlz", intrinsic == "llvm.cttz":
		if !args[1].is(0) {
			claim = mayBePoison
		}
		args = args[:1]
	case intrinsic == "llvm.fshl" && args[0] == args[1]:
		key, args = g.builtinKey("rotate", nil), args[1:]
	case m.images != "" && listed(" get_image_width get_image_height get_image_depth ", m.name) &&
		!strings.Contains(m.images, "image1d"):
		return g.imageSize(m, args)
	// undefined where fmax and fmin take NaN or infinity
	case (m.name == "max" || m.name == "min") && s.lane.kind != ir.IntKind:
		key, claim = g.builtinKey("f"+m.name, nil), ir.NoNaNs|ir.NoInfs
	case m.name == "abs" && m.unsigned[0] && args[0].shape == s:
		g.rules[ruleBuiltinName]++
		return args[0]
	}
	if s.lanes > 0 && m.name != "select" && m.images == "" { // a scalar there would have another meaning
		for i, arg := range args {
			if arg.shape.lanes == 0 {
				args[i] = g.splat(g.like(s, arg.shape), arg)
			}
		}
	}
	n := g.direct(pure, key, args...)
	n.flags |= claim
	return n
}

// imageSize spells one size of an image as a lane of get_image_dim.
func (g *graph) imageSize(m *meaning, args []*node) *node {
	s, lanes := g.shapeOf(g.in.Type), 2
	if strings.Contains(m.images, "image3d") {
		lanes = 4
	}
	g.rules[ruleBuiltinName]++
	sizes := g.add(node{op: ir.Call, shape: g.vector(s, lanes), key: g.builtinKey("get_image_dim"+m.images, nil)},
		args...)
	lane := slices.Index([]string{"get_image_width", "get_image_height", "get_image_depth"}, m.name)
	return g.add(node{op: ir.ExtractElement, shape: s, key: uint64(1 + lane)}, sizes)
}

// truthCall splits a builtin into its truth value, and the number that stands for it.
func (g *graph) truthCall(m *meaning, args []*node) *node {
	s := g.shapeOf(g.in.Type)
	if !s.isSmallInt() || m.family == reduction && !args[0].shape.isSmallInt() {
		return g.direct(pure, m.key, args...)
	}
	if m.family == reduction {
		x := args[0]
		negative, operands := g.like(x.shape, g.integer(1)), []*node{x, g.number(x.shape, 0)}
		args[0] = g.foldChoice(ir.ICmp, ir.SLT, 0, negative, operands)
		if args[0] == nil {
			args[0] = g.add(node{op: ir.ICmp, shape: negative, key: uint64(ir.SLT)}, operands...)
		}
	}
	truth, set := g.direct(pure, m.key, args...), uint64(1)
	truth.shape = g.like(s, g.integer(1))
	if s.lanes > 0 {
		set = ^uint64(0)
	}
	for _, row := range comparisons {
		if row.name == m.name && len(args) == 2 {
			g.rules[ruleIntrinsic]++
			truth.op, truth.key, truth.flags = ir.FCmp, uint64(row.pred), truth.flags&ir.FastMath
		}
	}
	return g.choose(s, truth, set, 0, 0)
}

func (g *graph) conversionCall(m *meaning, args []*node) *node {
	name, from, to := opencl.ParseConversion(m.name), args[0].shape, g.shapeOf(g.in.Type)
	op := castFor(from, to, m.unsigned[0], name.To.Unsigned)
	if !name.IsCast() || len(args) != 1 || from.lanes != to.lanes || op == ir.Placeholder {
		return g.direct(pure, m.key, args...)
	}
	g.rules[ruleConversion]++
	if op == ir.BitCast {
		return args[0]
	}
	if from.isSmallInt() {
		n := g.foldChoice(op, 0, 0, to, args)
		if n != nil {
			return n
		}
	}
	n := g.direct(pure, 0, args...)
	n.op, n.flags = op, n.flags&ir.FastMath
	return n
}

// castFor returns the instruction that converts numbers: BitCast if there is nothing to do, and Placeholder if none
// does.
func castFor(from, to *shape, fromUnsigned, toUnsigned bool) ir.Op {
	isFloat := func(s *shape) bool { return s.lane.kind >= ir.HalfKind && s.lane.kind <= ir.DoubleKind }
	pick := func(first bool, a, b ir.Op) ir.Op {
		if first {
			return a
		}
		return b
	}
	switch {
	case from == to:
		return ir.BitCast
	case from.isSmallInt() && to.isSmallInt():
		return pick(to.bits < from.bits, ir.Trunc, pick(fromUnsigned, ir.ZExt, ir.SExt))
	case from.isSmallInt() && isFloat(to):
		return pick(fromUnsigned, ir.UIToFP, ir.SIToFP)
	case isFloat(from) && to.isSmallInt():
		return pick(toUnsigned, ir.FPToUI, ir.FPToSI)
	case isFloat(from) && isFloat(to) && from.bits != to.bits:
		return pick(to.bits < from.bits, ir.FPTrunc, ir.FPExt)
	}
	return ir.Placeholder
}

func (g *graph) hintCall(m *meaning, args []*node) *node {
	key := m.key
	if g.in.Intrinsic().IsLifetime() {
		// LLVM takes a marker to be about the whole object, and from release 22 gives no size.
		args = args[len(args)-1:]
	} else if len(g.in.Bundles()) > 0 {
		key = g.sequence([]uint64{key, g.callKey(g.in)})
	}
	n := optional(g.direct(anchor, key, args...))
	n.marker = true
	return n
}

func (g *graph) effectCall(m *meaning, callee *ir.Func, args []*node) *node {
	const workGroupScope = 1
	switch {
	case m.name == "barrier" && len(args) == 2 && args[1].is(workGroupScope):
		args = args[:1]
	case m.name == "llvm.memset" && len(args) == 4 && args[2].isNumber() && args[3].is(0):
		return g.fill(args[0], args[1], args[2].key)
	case m.name == "llvm.memcpy" && len(args) == 4 && args[2].isNumber() && args[3].is(0):
		n := g.copyAsFill(args[0], args[1], args[2].key)
		if n != nil {
			return n
		}
	}
	n := g.direct(anchor, m.key, args...)
	attrs := callee.Attrs.OfFunc()
	n.optional = callee.Intrinsic != "" && attrs.Memory() == 0 && attrs.Has(ir.AttrWillReturn) &&
		!attrs.Has(ir.AttrConvergent)
	return n
}
