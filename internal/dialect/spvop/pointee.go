package spvop

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Demanded returns what SPIR-V requires pointer operand i to point to, or nil if it leaves that open.
func Demanded(m *ir.Module, op Op, result *ir.Type, params []*ir.Type, i int) *ir.Type {
	inst, ok := op.OpenCL()
	if ok {
		return demandedByOpenCL(m, inst, result, params)
	}
	if i > 0 {
		return nil
	}
	switch op.Opcode {
	case spvbin.OpAtomicFlagTestAndSet, spvbin.OpAtomicFlagClear:
		return m.I32
	case spvbin.OpAtomicStore:
		return params[len(params)-1]
	case spvbin.OpStore:
		return params[min(1, len(params)-1)]
	case spvbin.OpSubgroupBlockWriteINTEL:
		return params[len(params)-1].Scalar()
	case spvbin.OpSubgroupBlockReadINTEL:
		return result.Scalar()
	case spvbin.OpSubgroupBlockPrefetchINTEL:
		return m.I8
	default:
		if op.Opcode == spvbin.OpLoad || IsAtomic(op.Opcode) {
			return result
		}
		return nil
	}
}

func demandedByOpenCL(m *ir.Module, inst spvbin.CLOp, result *ir.Type, params []*ir.Type) *ir.Type {
	switch inst {
	case spvbin.CLFract, spvbin.CLModf, spvbin.CLSincos:
		return result
	case spvbin.CLFrexp, spvbin.CLLgammaR, spvbin.CLRemquo:
		return m.Like(result, m.I32)
	case spvbin.CLVloadn:
		return result.Scalar()
	case spvbin.CLVstoren:
		return params[0].Scalar()
	case spvbin.CLPrintf:
		return m.I8
	default:
		if inst >= spvbin.CLVloadHalf && inst <= spvbin.CLVstoreaHalfnR {
			return m.Half
		}
		return nil
	}
}

func IsAtomic(opcode spvbin.Op) bool {
	switch opcode {
	case spvbin.OpAtomicFlagTestAndSet, spvbin.OpAtomicFlagClear,
		spvbin.OpAtomicFAddEXT, spvbin.OpAtomicFMinEXT, spvbin.OpAtomicFMaxEXT:
		return true
	default:
		return opcode >= spvbin.OpAtomicLoad && opcode <= spvbin.OpAtomicXor
	}
}
