package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// specialization is what is known of the constants that the host may still change. They are open.
// Code computes each from calls to __spirv_SpecConstant. Types and attributes hold it as an expression.
type specialization struct {
	open  map[uint32]bool // by id, once asked
	exprs map[exprKey]*vulkan.Expr

	prologue *ir.Block            // what goes first in the current function
	computed map[uint32]*ir.Value // by id: the values in it
}

// exprKey is a scalar constant, or a lane of a vector.
type exprKey struct {
	id   uint32
	lane int
}

// whole is the lane of a scalar.
const whole = -1

// isOpen reports whether an id is a constant that depends on one that the caller has not set.
func (t *shaderReader) isOpen(id uint32) bool {
	open, known := t.open[id]
	if known {
		return open
	}
	e := t.defined(id)
	switch t.definition(e).Op {
	case spvbin.OpSpecConstant, spvbin.OpSpecConstantTrue, spvbin.OpSpecConstantFalse:
		_, given := t.specValue(e)
		open = t.has(e, spvbin.DecorationSpecId) && !given && !t.opts.SpecDefaults
	case spvbin.OpSpecConstantComposite, spvbin.OpSpecConstantCompositeReplicateEXT, spvbin.OpSpecConstantOp:
		def, use := t.enter(e)
		open = countsComponents(def) || slices.ContainsFunc(t.constantOperands(def), t.isOpen)
		t.leave(e, use)
	default:
		return false
	}
	t.open[id] = open
	return open
}

// countsComponents reports whether a constant is the length of a cooperative matrix, which only a driver knows.
func countsComponents(def spvbin.Inst) bool {
	return def.Op == spvbin.OpSpecConstantOp && def.Operands[2] == uint32(spvbin.OpCooperativeMatrixLengthKHR)
}

// constantOperands returns the ids that a composite constant or an OpSpecConstantOp is made of.
func (t *shaderReader) constantOperands(def spvbin.Inst) []uint32 {
	if def.Op != spvbin.OpSpecConstantOp {
		return def.Operands[2:]
	}
	in := t.operationIn(def)
	switch in.Op {
	case spvbin.OpCompositeExtract:
		return in.Operands[2:3]
	case spvbin.OpCompositeInsert, spvbin.OpVectorShuffle:
		return in.Operands[2:4]
	default:
		return in.Operands[2:]
	}
}

// isComputed reports whether an id is a constant of the module that the IR has no constant for.
func (t *shaderReader) isComputed(id uint32) bool {
	def := t.lookup(id)
	switch def.Op {
	case spvbin.OpConstantComposite, spvbin.OpSpecConstantComposite,
		spvbin.OpConstantCompositeReplicateEXT, spvbin.OpSpecConstantCompositeReplicateEXT:
		return t.isOpen(id) || vulkan.HoldsSizeless(t.typ(def.Operands[0]))
	default:
		return t.isOpen(id)
	}
}

func (t *shaderReader) checkConstant(id uint32) {
	if t.isOpen(id) {
		diag.Bail(t.problem(diag.Unsupported, "%s needs a number, and %%%d depends on a specialization constant",
			t.at.Op, id).
			Hint("set it with --spec-const, or take the defaults with --spec-const-defaults"))
	}
}

// defaultOf returns the value that a scalar specialization constant has unless the host sets it.
func (t *shaderReader) defaultOf(id uint32) *ir.Value {
	e := t.defined(id)
	def := t.definition(e)
	if def.Op != spvbin.OpSpecConstant && def.Op != spvbin.OpSpecConstantTrue && def.Op != spvbin.OpSpecConstantFalse {
		t.invalid("needs a scalar specialization constant")
	}
	return t.newConstant(e, def)
}

func (t *shaderReader) ownValue(id uint32) *ir.Value {
	if t.computed[id] != nil || !t.isComputed(id) {
		return t.computed[id]
	}
	e, block, arguments := t.defined(id), t.b.Block, t.arguments
	t.b.Block, t.arguments = t.prologue, nil // the instruction that asks may be gathering its own
	var v *ir.Value
	def := t.definition(e)
	switch def.Op {
	case spvbin.OpSpecConstant, spvbin.OpSpecConstantTrue, spvbin.OpSpecConstantFalse:
		words, _ := t.decorated(e, spvbin.DecorationSpecId)
		initial := t.defaultOf(id)
		v = t.callBuiltin(spvop.Core(spvbin.OpSpecConstant), initial.Type,
			[]*ir.Value{t.m.Int32(int(words[0])), initial})
		v.SetName(t.nameOf(e))
	default:
		_, use := t.enter(e)
		v = t.compute(def)
		t.checkType(v, t.typ(def.Operands[0]))
		t.leave(e, use)
	}
	t.b.Block, t.arguments, t.computed[id] = block, arguments, v
	return v
}

// compute adds the instructions for a composite constant or an OpSpecConstantOp.
func (t *shaderReader) compute(def spvbin.Inst) *ir.Value {
	switch def.Op {
	case spvbin.OpSpecConstantOp:
	case spvbin.OpConstantCompositeReplicateEXT, spvbin.OpSpecConstantCompositeReplicateEXT:
		return t.operation(spvbin.Inst{Op: spvbin.OpCompositeConstructReplicateEXT, Operands: def.Operands, At: def.At})
	default:
		return t.operation(spvbin.Inst{Op: spvbin.OpCompositeConstruct, Operands: def.Operands, At: def.At})
	}
	in := t.operationIn(def)
	divides := in.Op == spvbin.OpUDiv || in.Op == spvbin.OpSDiv || in.Op >= spvbin.OpUMod && in.Op <= spvbin.OpSMod
	if divides && t.isOpen(in.Operands[3]) {
		// The shader may use the quotient only if the divisor is not zero, and this runs in any case.
		id := in.Operands[3]
		t.value(in.Operands[2])
		divisor := t.value(id)
		isZero := t.b.Compare(ir.EQ, divisor, t.m.Zero(divisor.Type))
		t.computed[id] = t.b.Select(isZero, t.m.Int(divisor.Type, 1), divisor)
		defer func() { t.computed[id] = divisor }()
	}
	return t.operation(in)
}

// exprOf returns an integer or a bool constant, or one lane of it, as an expression.
func (t *shaderReader) exprOf(id uint32, lane int) *vulkan.Expr {
	key := exprKey{id, lane}
	if t.exprs[key] == nil {
		x := t.newExpr(id, lane)
		text := x.String()
		t.expand(uint64(len(text)) / 16)
		if len(text) > vulkan.LongestExpr {
			t.check(limit.Exceeded(0, "the length of a specialization's expression", uint64(len(text)),
				vulkan.LongestExpr))
		}
		_, ok := vulkan.ParseExprs(text)
		if !ok {
			t.invalid("needs an integer constant, and %%%d is none", id)
		}
		t.exprs[key] = x
	}
	return t.exprs[key]
}

func (t *shaderReader) newExpr(id uint32, lane int) *vulkan.Expr {
	if !t.isOpen(id) {
		c := t.constant(id)
		if lane != whole {
			c = t.m.Member(c, uint64(lane))
		}
		if c == nil || !c.Type.IsInteger() || c.IsConstExpr() {
			t.invalid("needs an integer constant, and %%%d is none", id)
		}
		return &vulkan.Expr{Op: spvbin.OpConstant, Width: c.Type.Bits, Bits: c.Bits()}
	}
	e := t.defined(id)
	def, use := t.enter(e)
	defer t.leave(e, use)
	typ := t.part(def.Operands[0])
	if !typ.Scalar().IsInteger() || typ.IsVector() != (lane != whole) || lane >= typ.Lanes() {
		t.unsupported("a size that a specialization constant of type %s gives", typ)
	}
	switch def.Op {
	case spvbin.OpSpecConstantOp:
		return t.operationExpr(t.operationIn(def), typ.Scalar().Bits, lane)
	case spvbin.OpSpecConstantComposite, spvbin.OpSpecConstantCompositeReplicateEXT:
		members := def.Operands[2:]
		return t.exprOf(members[min(max(lane, 0), len(members)-1)], whole)
	default:
		words, _ := t.decorated(e, spvbin.DecorationSpecId)
		return &vulkan.Expr{Op: spvbin.OpSpecConstant, Width: typ.Bits, ID: words[0], Bits: t.defaultOf(id).Bits()}
	}
}

func (t *shaderReader) operationExpr(in spvbin.Inst, width, lane int) *vulkan.Expr {
	words := in.Operands[2:]
	if in.Op == spvbin.OpCompositeExtract && len(words) == 2 && t.typeOf(words[0]).IsVector() {
		return t.exprOf(words[0], int(min(words[1], limit.Expansion)))
	}
	if len(words) != vulkan.Arity(in.Op) {
		t.unsupported("a size that %s of a specialization constant gives", in.Op)
	}
	x := &vulkan.Expr{Op: in.Op, Width: width}
	for _, operand := range words {
		own := lane
		if !t.typeOf(operand).IsVector() {
			own = whole
		}
		x.Args = append(x.Args, t.exprOf(operand, own))
	}
	return x
}
