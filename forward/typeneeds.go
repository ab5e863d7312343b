package forward

import (
	"slices"

	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/spvbin"
)

// floatAtomics gives the capabilities for 16, 32 and 64 bits.
var floatAtomics = [...]struct {
	op      spvbin.Op
	byWidth [3]spvbin.Capability
}{
	{spvbin.OpAtomicFAddEXT, [...]spvbin.Capability{
		spvbin.CapabilityAtomicFloat16AddEXT, spvbin.CapabilityAtomicFloat32AddEXT, spvbin.CapabilityAtomicFloat64AddEXT}},
	{spvbin.OpAtomicFMinEXT, floatMinMax},
	{spvbin.OpAtomicFMaxEXT, floatMinMax},
}

var floatMinMax = [...]spvbin.Capability{
	spvbin.CapabilityAtomicFloat16MinMaxEXT, spvbin.CapabilityAtomicFloat32MinMaxEXT, spvbin.CapabilityAtomicFloat64MinMaxEXT,
}

// needForTypes records the needs that the grammar cannot state, because they depend on an operand.
func (e *emitter) needForTypes(in *ir.Value, op builtin.Op) {
	args := in.CallArgs()
	switch code := op.Opcode; {
	case code >= spvbin.OpAtomicLoad && code <= spvbin.OpAtomicXor:
		if t := args[len(args)-1].Type; in.Type.IsInt(64) || code == spvbin.OpAtomicStore && t.IsInt(64) {
			e.needCapability(spvbin.CapabilityInt64Atomics)
		}
	case code == spvbin.OpAtomicFAddEXT || code == spvbin.OpAtomicFMinEXT || code == spvbin.OpAtomicFMaxEXT:
		e.needFloatAtomic(in, op)
	case code >= spvbin.OpSDot && code <= spvbin.OpSUDotAccSat:
		e.needCapability(dotInputCapability(args[0].Type))
	case code == spvbin.OpDot && in.Type.Kind == ir.BFloatKind:
		e.needCapability(spvbin.CapabilityBFloat16DotProductKHR)
	case code >= spvbin.OpGroupNonUniformIAdd && code <= spvbin.OpGroupNonUniformLogicalXor:
		if spvbin.GroupOperation(args[1].Bits) == spvbin.GroupOperationClusteredReduce {
			e.needCapability(spvbin.CapabilityGroupNonUniformClustered)
		} else {
			e.needCapability(spvbin.CapabilityGroupNonUniformArithmetic)
		}
	case code == spvbin.OpImageRead || code == spvbin.OpImageWrite || code == spvbin.OpImageSampleExplicitLod:
		e.needMipmap(code, args)
	case op.Set == spvbin.SetOpenCL && spvbin.CLOp(op.ExtInst) == spvbin.CLPrintf:
		e.needPrintfFormat(args[0])
	}
}

func (e *emitter) needFloatAtomic(in *ir.Value, op builtin.Op) {
	width := slices.Index([]ir.TypeKind{ir.HalfKind, ir.FloatKind, ir.DoubleKind}, in.Type.Kind)
	if width < 0 {
		e.refuseInstruction(in, "use half, float or double", "on "+in.Type.String()+" has no SPIR-V form")
	}
	for _, row := range floatAtomics {
		if row.op == op.Opcode {
			e.needCapabilityFor(row.byWidth[width], "", op.Opcode.String())
		}
	}
}

func dotInputCapability(t *ir.Type) spvbin.Capability {
	switch {
	case !t.IsVector():
		return spvbin.CapabilityDotProductInput4x8BitPacked
	case t.Len == 4 && t.Elem.IsInt(8):
		return spvbin.CapabilityDotProductInput4x8Bit
	}
	return spvbin.CapabilityDotProductInputAll
}

// needMipmap declares ImageMipmap for a kernel that picks a level other than the first.
func (e *emitter) needMipmap(op spvbin.Op, args []*ir.Value) {
	mask := 2
	if op == spvbin.OpImageWrite {
		mask = 3
	}
	if e.env.Shader || len(args) < mask+2 {
		return
	}
	operands := spvbin.ImageOperands(args[mask].Bits)
	if operands&spvbin.ImageOperandsGrad != 0 || operands&spvbin.ImageOperandsLod != 0 && !args[mask+1].IsZero() {
		e.needCapability(spvbin.CapabilityImageMipmap)
	}
}

func (e *emitter) needPrintfFormat(format *ir.Value) {
	const ext = spvbin.ExtEXTRelaxedPrintfStringAddressSpace
	if format.Type.Space == ir.ConstantSpace {
		return
	}
	if !e.env.Allows(ext) {
		err := target.NeedsExtension(e.pos, "a call to printf", ext)
		err.Cause += ". " + ext.String() + " extension should be allowed to translate this module, because this LLVM module contains " +
			"the printf function with format string, whose address space is not equal to 2 (constant)."
		diag.Bail(err)
	}
	e.needExtension(ext, "")
}
