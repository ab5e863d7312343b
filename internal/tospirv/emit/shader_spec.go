package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// specKey is a scalar specialization constant. Code, types and modes that name the same one share its id.
type specKey struct {
	specID  uint32
	initial *ir.Value
}

func (e *shaderWriter) specID(key specKey) word {
	id := e.specIDs[key]
	if id != 0 {
		return id
	}
	t := key.initial.Type
	typeID, id := e.typeID(t), e.NewID()
	switch {
	case !t.IsInt(1):
		e.Define(&e.Globals, spvbin.OpSpecConstant, typeID, id, appendLiteral(nil, key.initial))
	case key.initial.IsZero():
		e.Put(&e.Globals, spvbin.OpSpecConstantFalse, typeID, id)
	default:
		e.Put(&e.Globals, spvbin.OpSpecConstantTrue, typeID, id)
	}
	e.needToCompute(t)
	e.Decorate(id, spvbin.DecorationSpecId, key.specID)
	e.specIDs[key] = id
	return id
}

func isNumber(v *ir.Value) bool { return v != nil && (v.Op == ir.ConstInt || v.Op == ir.ConstFloat) }

// specCall returns the id that a call to __spirv_SpecConstant stands for.
func (e *shaderWriter) specCall(in *ir.Value, op spvop.Op) word {
	args := in.CallArgs()
	if len(args) != 2 || args[0].Op != ir.ConstInt || !isNumber(args[1]) ||
		args[1].Type != in.Type && !in.Type.IsInt(1) {
		e.misused(in, op, "needs a constant id and a constant default value")
	}
	initial := args[1]
	if in.Type.IsInt(1) {
		initial = e.m.Bool(!initial.IsZero())
	}
	return e.specID(specKey{uint32(args[0].Bits()), initial})
}

// keepSpecConstants declares those that the source had and no code uses any more, so that the host still finds them.
func (e *shaderWriter) keepSpecConstants() {
	written := map[uint32]bool{}
	for key := range e.specIDs {
		written[key.specID] = true
	}
	for _, node := range e.m.NamedOps(vulkan.SpecConstantsName) {
		specID := e.literal(node.At(0))
		if node.At(1) == nil || !isNumber(node.At(1).Value()) {
			e.malformed("a default value")
		}
		if !written[specID] {
			e.specID(specKey{specID, node.At(1).Value()})
		}
	}
}

func (e *shaderWriter) exprID(x *vulkan.Expr) word {
	t := e.m.IntType(x.Width)
	e.needToCompute(t)
	switch x.Op {
	case spvbin.OpConstant:
		return e.id(e.m.Number(t, x.Bits))
	case spvbin.OpSpecConstant:
		return e.specID(specKey{x.ID, e.m.Number(t, x.Bits)})
	case spvbin.OpUConvert:
		e.NeedVersion(spvbin.Version14, "OpUConvert of a specialization constant")
	}
	operands := append([]word{word(x.Op)}, e.exprIDs(x.Args)...)
	return e.Intern(&e.Globals, spvbin.OpSpecConstantOp, e.typeID(t), operands...)
}

func (e *shaderWriter) exprIDs(list []*vulkan.Expr) []word {
	ids := make([]word, len(list))
	for i, x := range list {
		ids[i] = e.exprID(x)
	}
	return ids
}

// lengthID returns the id of the expression in a text, which is an array's length.
func (e *shaderWriter) lengthID(text string) word {
	list, ok := vulkan.ParseExprs(text)
	if !ok || len(list) != 1 {
		e.malformed("an expression")
	}
	return e.checkedLength(list[0])
}

func (e *shaderWriter) checkedLength(x *vulkan.Expr) word {
	if x.Width == 1 || !x.IsOpen() && x.Bits == 0 {
		e.refuse("give it an integer above zero", "an array cannot have the length %s", x)
	}
	return e.exprID(x)
}

// hoistOperands makes specialization constants of the operands that the code computes from such, where SPIR-V may
// need a constant: a stream, an image's options, a cluster's size, or a matrix's layout.
func (e *shaderWriter) hoistOperands(in *ir.Value, op spvop.Op) {
	args := in.CallArgs()
	switch code := op.Opcode; {
	case code == spvbin.OpEmitStreamVertex, code == spvbin.OpEndStreamPrimitive:
	case code == spvbin.OpCooperativeMatrixLoadKHR, code == spvbin.OpCooperativeMatrixStoreKHR:
	case movesTexels(code), spvop.IsConvergent(code):
		args = args[min(2, len(args)):]
	default:
		return
	}
	for _, arg := range args {
		if builtin.IsSpecialized(arg) {
			e.hoist(arg)
		}
	}
}

// hoist gives v, from here on, the id of a constant with the same value.
func (e *shaderWriter) hoist(v *ir.Value) {
	if !v.IsInst() {
		return
	}
	called, isCall := spvop.Resolve(v.Callee())
	if isCall {
		if called.Opcode == spvbin.OpSpecConstant {
			e.locals[v.ID] = e.specCall(v, called)
		}
		return
	}
	lanes := e.insertedLanes(v)
	if lanes != nil { // Mesa cannot insert into an undefined constant
		for _, lane := range lanes {
			e.hoist(lane)
		}
		e.locals[v.ID] = e.Intern(&e.Globals, spvbin.OpSpecConstantComposite, e.typeID(v.Type),
			e.appendIDs(nil, lanes)...)
		return
	}
	for _, arg := range v.Args {
		e.hoist(arg)
	}
	op, operands := e.operation(v, nil)
	operands = slices.Insert(operands, 0, word(op))
	e.locals[v.ID] = e.Intern(&e.Globals, spvbin.OpSpecConstantOp, e.typeID(v.Type), operands...)
}

// insertedLanes returns the lanes of a vector that insertelement builds from a constant, or nil. Undefined
// ones are zero.
func (e *shaderWriter) insertedLanes(v *ir.Value) (lanes []*ir.Value) {
	if v.Op == ir.InsertElement {
		lanes = e.insertedLanes(v.Args[0])
		if lanes != nil {
			lanes[v.Args[2].Bits()] = v.Args[1]
		}
		return lanes
	}
	for i := uint64(0); v.IsConstant() && i < v.Type.Len; i++ {
		lane := e.m.Member(v, i)
		if lane.IsUndefined() {
			lane = e.m.Zero(lane.Type)
		}
		lanes = append(lanes, lane)
	}
	return lanes
}
