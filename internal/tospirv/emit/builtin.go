package emit

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// builtinCall writes the one instruction that a call stands for.
func (e *functionWriter) builtinCall(in *ir.Value, op spvop.Op) {
	switch op.Opcode {
	case spvbin.OpSpecConstant, spvbin.OpSpecConstantComposite:
		e.copy(in, e.specConstant(in))
		return
	case spvbin.OpCooperativeMatrixLengthKHR:
		args := in.CallArgs()
		if len(args) == 1 {
			builtin.Check(e.m, e.env, op, in)
			e.result(in, op.Opcode, e.typeID(args[0].Type))
			return
		}
	}
	if e.untypedCopy(in, op) {
		return
	}
	op, operands := e.adapt(in, op, e.builtinOperands(in, op))
	info := op.Opcode.Info()
	if slices.Contains(info.Capabilities, spvbin.CapabilitySubgroupAvcMotionEstimationINTEL) {
		for _, capability := range info.Capabilities { // here the grammar's list means all of them
			e.NeedCapability(capability)
		}
	}
	e.needForTypes(in, op)
	e.needVersionForOperands(in, op.Opcode)
	switch {
	case op.Opcode == spvbin.OpConstantSampler || op.Opcode == spvbin.OpConstantPipeStorage:
		e.copy(in, e.Intern(&e.Globals, op.Opcode, e.typeID(in.Type), operands...))
	case info.HasType():
		e.decorateBuiltin(e.result(in, op.Opcode, operands...), in, op)
	case info.HasResult() || !in.Type.IsVoid():
		e.misused(in, op, "does not give a value of this type")
	default:
		e.Put(&e.Code, op.Opcode, operands...)
	}
}

// needVersionForOperands records the version that first allowed an instruction such operands.
func (e *functionWriter) needVersionForOperands(in *ir.Value, code spvbin.Op) {
	args := in.CallArgs()
	switch code {
	case spvbin.OpGroupNonUniformBroadcast, spvbin.OpGroupNonUniformQuadBroadcast:
		if !args[2].IsConstant() && !e.isSpecConstant(args[2]) {
			e.NeedVersion(spvbin.Version15, code.String()+" from an invocation that is not a constant")
		}
	case spvbin.OpBitcast:
		from := args[0].Type
		if from.IsPointer() && in.Type.IsVector() || from.IsVector() && in.Type.IsPointer() {
			e.NeedVersion(spvbin.Version15, code.String()+" between a pointer and a vector")
		}
	case spvbin.OpSelect:
		if in.Type.IsAggregate() || args[0].Type.Lanes() != in.Type.Lanes() {
			e.NeedVersion(spvbin.Version14, code.String()+" of a whole composite")
		}
	}
}

// untypedCopy writes a prefetch or an asynchronous copy through untyped pointers, which must be told the size of an element.
func (e *functionWriter) untypedCopy(in *ir.Value, op spvop.Op) bool {
	args := in.CallArgs()
	sizeOf := func(pointer *ir.Value, t *ir.Type) word {
		return e.id(e.m.Number(t, e.m.Layout().Size(pointer.Type.Elem)))
	}
	isUntyped := func(v *ir.Value) bool { return v.Type.IsPointer() && e.isUntyped(v.Type) }
	switch {
	case op == spvop.CL(spvbin.CLPrefetch) && len(args) == 2 && isUntyped(args[0]) && args[1].Type.IsInteger():
		count, bytes := args[1], e.id(args[1])
		if args[0].Type.Elem != e.m.I8 {
			bytes = e.NewID()
			e.Put(&e.Code, spvbin.OpIMul, e.typeID(count.Type), bytes, e.id(count), sizeOf(args[0], count.Type))
		}
		e.Put(&e.Code, spvbin.OpUntypedPrefetchKHR, e.argument(in, 0), bytes)
	case op.Opcode == spvbin.OpGroupAsyncCopy && len(args) == 6 && isUntyped(args[1]):
		const sizeAt = 3
		e.result(in, spvbin.OpUntypedGroupAsyncCopyKHR,
			slices.Insert(e.builtinOperands(in, op), sizeAt, sizeOf(args[1], e.m.I32))...)
	default:
		return false
	}
	return true
}

func (e *functionWriter) decorateBuiltin(id word, in *ir.Value, op spvop.Op) {
	if op.Saturated {
		e.Decorate(id, spvbin.DecorationSaturatedConversion)
	}
	mode, ok := op.Rounding.Mode()
	if ok {
		e.Decorate(id, spvbin.DecorationFPRoundingMode, word(mode))
	}
	// Fast math on an extended instruction takes version 1.6, which is too high a price for a module in plain OpenCL C.
	if op.Set == spvbin.SetOpenCL && in.Flags.Has(ir.FastMath) &&
		(e.env.MinVersion >= spvbin.Version16 || in.Callee() != nil && spvop.IsCalledByName(in.Callee())) &&
		e.UseVersion(spvbin.Version16) {
		e.fastMath(id, in.Flags)
	}
}

func (e *functionWriter) builtinOperands(in *ir.Value, op spvop.Op) []word {
	r := operandReader{functionWriter: e, call: in, op: op, rest: in.CallArgs(), words: e.args[:0]}
	info := op.Opcode.Info()
	if op.Opcode == spvbin.OpExtInst {
		info = op.Set.Inst(op.ExtInst)
		e.Need(info, "extended instruction")
		r.words = append(r.words, e.SetID(op.Set), op.ExtInst)
	}
	e.checkSortOfModule(op, info)
	e.checkOperandCount(op.Opcode, len(r.rest))
	r.read(info.Operands)
	if len(r.rest) > 0 {
		e.misused(in, op, "has too many operands")
	}
	builtin.Check(e.m, e.env, op, in)
	e.args = r.words
	return r.words
}

// checkSortOfModule refuses a kernel's instruction in a shader, and a shader's in a kernel.
func (e *functionWriter) checkSortOfModule(op spvop.Op, info *spvbin.Info) {
	suits := func(c spvbin.Capability) bool {
		if e.env.API == target.Vulkan {
			return !build.Implies(c, spvbin.CapabilityKernel) && !build.Implies(c, spvbin.CapabilityAddresses) &&
				c != spvbin.CapabilityGroups
		}
		return !build.Implies(c, spvbin.CapabilityShader)
	}
	if len(info.Capabilities) > 0 && !slices.ContainsFunc(info.Capabilities, suits) {
		e.refuse("use another instruction, or another target triple",
			"%s needs the capability %s, which a module for this target cannot have", op, info.Capabilities[0])
	}
}

func (e *functionWriter) misused(in *ir.Value, op spvop.Op, problem string) {
	diag.Bail(diag.New(e.Pos, diagnostic.InvalidOperands, "%s %s, called as %s", op, problem, in.Elem).
		Hint("call it with the operands that the SPIR-V specification gives it"))
}
