package emit

import (
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// isSpecConstant reports whether v is a call that stands for a specialization constant.
func (e *functionWriter) isSpecConstant(v *ir.Value) bool {
	op, ok := spvop.Resolve(v.Callee())
	return ok && (op.Opcode == spvbin.OpSpecConstant || op.Opcode == spvbin.OpSpecConstantComposite)
}

// specConstant returns the module-level constant that such a call stands for.
func (e *functionWriter) specConstant(in *ir.Value) word {
	if id, ok := e.specConstants[in]; ok {
		return id
	}
	var id word
	op, _ := spvop.Resolve(in.Callee())
	if op.Opcode == spvbin.OpSpecConstant {
		id = e.scalarSpecConstant(in, op)
	} else {
		id = e.compositeSpecConstant(in, op)
	}
	if e.specConstants == nil {
		e.specConstants = map[*ir.Value]word{}
	}
	e.specConstants[in] = id
	return id
}

// scalarSpecConstant takes the SpecId and the default value.
func (e *functionWriter) scalarSpecConstant(in *ir.Value, op spvop.Op) word {
	args := in.CallArgs()
	if len(args) != 2 || args[0].Op != ir.ConstInt || args[1].Op != ir.ConstInt && args[1].Op != ir.ConstFloat ||
		args[1].Type != in.Type && !in.Type.IsInt(1) {
		e.misused(in, op, "needs a constant id and a constant default value")
	}
	typeID, id := e.typeID(in.Type), e.NewID()
	switch {
	case !in.Type.IsInt(1):
		e.Define(e.constantSection(in.Type), spvbin.OpSpecConstant, typeID, id, appendLiteral(nil, args[1]))
	case args[1].IsZero():
		e.Put(&e.Globals, spvbin.OpSpecConstantFalse, typeID, id)
	default:
		e.Put(&e.Globals, spvbin.OpSpecConstantTrue, typeID, id)
	}
	if e.env.API == target.OpenCL {
		e.UseVersion(spvbin.Version11) // in 1.0 only shaders can be specialized
	}
	e.Decorate(id, spvbin.DecorationSpecId, word(args[0].Bits()))
	return id
}

func (e *functionWriter) compositeSpecConstant(in *ir.Value, op spvop.Op) word {
	args := in.CallArgs()
	if uint64(len(args)) != in.Type.NumMembers() {
		e.misused(in, op, "needs one operand for each member")
	}
	members := make([]word, len(args))
	for i, arg := range args {
		switch {
		case !ir.Same(arg.Type, in.Type.Member(uint64(i))):
			e.misused(in, op, "has an operand that is not of its member's type")
		case arg.IsConstant():
			members[i] = e.id(arg)
		case e.isSpecConstant(arg):
			members[i] = e.specConstant(arg)
		default:
			e.misused(in, op, "has an operand that is not a constant")
		}
	}
	typeID, id := e.typeID(in.Type), e.NewID()
	e.defineLong(&e.Globals, spvbin.OpSpecConstantComposite, typeID, id, members)
	return id
}
