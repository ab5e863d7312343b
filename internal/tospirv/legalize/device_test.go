package legalize_test

import (
	"testing"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// This file plays the device: it puts plain LLVM in place of the SPIR-V instructions in a lowered module.

var openCLIntrinsics = map[spvbin.CLOp]ir.Intrinsic{
	spvbin.CLFabs: "llvm.fabs", spvbin.CLFmax: "llvm.maxnum", spvbin.CLFmin: "llvm.minnum",
	spvbin.CLMad:  "llvm.fmuladd",
	spvbin.CLSqrt: "llvm.sqrt", spvbin.CLCopysign: "llvm.copysign", spvbin.CLFloor: "llvm.floor",
	spvbin.CLCeil:  "llvm.ceil",
	spvbin.CLTrunc: "llvm.trunc", spvbin.CLRound: "llvm.round", spvbin.CLRint: "llvm.rint", spvbin.CLSin: "llvm.sin",
	spvbin.CLCos:     "llvm.cos",
	spvbin.CLSAddSat: "llvm.sadd.sat", spvbin.CLUAddSat: "llvm.uadd.sat", spvbin.CLSSubSat: "llvm.ssub.sat",
	spvbin.CLUSubSat: "llvm.usub.sat",
	spvbin.CLSAbs:    "llvm.abs", spvbin.CLClz: "llvm.ctlz", spvbin.CLCtz: "llvm.cttz",
}

var atomicOperations = map[spvbin.Op]ir.RMWOp{
	spvbin.OpAtomicExchange: ir.RMWXchg, spvbin.OpAtomicIAdd: ir.RMWAdd, spvbin.OpAtomicISub: ir.RMWSub,
	spvbin.OpAtomicAnd: ir.RMWAnd, spvbin.OpAtomicOr: ir.RMWOr, spvbin.OpAtomicXor: ir.RMWXor,
	spvbin.OpAtomicSMax: ir.RMWMax, spvbin.OpAtomicSMin: ir.RMWMin, spvbin.OpAtomicUMax: ir.RMWUMax,
	spvbin.OpAtomicUMin: ir.RMWUMin,
}

func playDevice(t *testing.T, m *ir.Module) {
	for _, f := range m.Funcs {
		f.SetCallConv(ir.CCall)
		f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
			in.SetCallConv(ir.CCall)
			var result *ir.Value
			op, ok := spvop.Resolve(in.Callee())
			switch {
			case in.Op == ir.Shl || in.Op == ir.LShr || in.Op == ir.AShr:
				return spoilLongShift(b, in)
			case !ok:
				return in
			case op.Opcode == spvbin.OpExtInst:
				result = playOpenCL(b, spvbin.CLOp(op.ExtInst), in.CallArgs())
			default:
				result = playCore(b, op.Opcode, in.Type, in.CallArgs())
			}
			if result == nil {
				t.Fatalf("@%s has an instruction that the test does not know", f.Name())
			}
			return result
		})
	}
	m.RemoveGlobals(func(g *ir.Global) bool { _, ok := spvop.Resolve(g.Func()); return ok })
}

// spoilLongShift gives a shift by the width or more a result that no processor would, so that relying on one shows.
func spoilLongShift(b *ir.Builder, in *ir.Value) *ir.Value {
	_, constant := in.Args[1].SplatUint()
	if constant && in.Args[1].Bits() < uint64(in.Type.Scalar().Bits) {
		return in
	}
	inRange := b.Compare(ir.ULT, in.Args[1], b.Int(in.Type, int64(in.Type.Scalar().Bits)))
	return b.Select(inRange, b.Binary(in.Op, in.Args[0], in.Args[1]), b.Number(in.Type, 0x5a5a5a5a5a5a5a5a))
}

func overloaded(b *ir.Builder, name ir.Intrinsic, args ...*ir.Value) *ir.Value {
	return b.CallIntrinsic(name, args[0].Type, []*ir.Type{args[0].Type}, args...)
}

func playOpenCL(b *ir.Builder, inst spvbin.CLOp, args []*ir.Value) *ir.Value {
	t := args[0].Type
	switch inst {
	case spvbin.CLSAbs, spvbin.CLClz, spvbin.CLCtz:
		return overloaded(b, openCLIntrinsics[inst], args[0], b.Bool(false))
	case spvbin.CLUMulHi:
		return upperHalf(b, ir.ZExt, args)
	case spvbin.CLSMulHi:
		return upperHalf(b, ir.SExt, args)
	case spvbin.CLLdexp:
		return b.CallIntrinsic("llvm.ldexp", t, []*ir.Type{t, args[1].Type}, args...)
	case spvbin.CLFrexp:
		exponent := b.Like(t, b.I32)
		both := b.CallIntrinsic("llvm.frexp", b.Struct(false, t, exponent), []*ir.Type{t, exponent}, args[0])
		b.Store(b.Extract(both, 1), args[1], ir.AlignOf(4))
		return b.Extract(both, 0)
	default:
		name, ok := openCLIntrinsics[inst]
		if ok {
			return overloaded(b, name, args...)
		}
		return nil
	}
}

func upperHalf(b *ir.Builder, extend ir.Op, args []*ir.Value) *ir.Value {
	t := args[0].Type
	double := b.Like(t, b.IntType(2*t.Scalar().Bits))
	exact := b.Binary(ir.Mul, b.Cast(extend, args[0], double), b.Cast(extend, args[1], double))
	return b.Cast(ir.Trunc, b.Binary(ir.LShr, exact, b.Int(double, int64(t.Scalar().Bits))), t)
}

func playCore(b *ir.Builder, opcode spvbin.Op, t *ir.Type, args []*ir.Value) *ir.Value {
	pair := func(x, y *ir.Value) *ir.Value { return b.Insert(b.Insert(b.Poison(t), x, 0), y, 1) }
	switch opcode {
	case spvbin.OpBitCount:
		return overloaded(b, "llvm.ctpop", args...)
	case spvbin.OpIsNan, spvbin.OpIsInf, spvbin.OpIsNormal:
		classes := map[spvbin.Op]int{spvbin.OpIsNan: 3, spvbin.OpIsInf: 516, spvbin.OpIsNormal: 264}[opcode]
		return b.CallIntrinsic("llvm.is.fpclass", t, []*ir.Type{args[0].Type}, args[0], b.Int32(classes))
	case spvbin.OpVectorExtractDynamic:
		return b.Inst(ir.ExtractElement, t, args...)
	case spvbin.OpCompositeConstruct:
		return pair(args[0], args[1])
	case spvbin.OpUMulExtended:
		return pair(b.Binary(ir.Mul, args[0], args[1]), upperHalf(b, ir.ZExt, args))
	case spvbin.OpSMulExtended:
		return pair(b.Binary(ir.Mul, args[0], args[1]), upperHalf(b, ir.SExt, args))
	case spvbin.OpConvertFToS:
		return b.CallIntrinsic("llvm.fptosi.sat", t, []*ir.Type{t, args[0].Type}, args...)
	case spvbin.OpConvertFToU:
		return b.CallIntrinsic("llvm.fptoui.sat", t, []*ir.Type{t, args[0].Type}, args...)
	case spvbin.OpAtomicLoad:
		return b.Load(t, args[0], ir.AlignOf(4))
	case spvbin.OpAtomicStore:
		return b.Store(args[3], args[0], ir.AlignOf(4))
	case spvbin.OpAtomicCompareExchange:
		old := b.Load(t, args[0], ir.AlignOf(4))
		b.Store(b.Select(b.Compare(ir.EQ, old, args[5]), args[4], old), args[0], ir.AlignOf(4))
		return old
	default:
		operation, ok := atomicOperations[opcode]
		if !ok {
			return nil
		}
		in := b.Inst(ir.AtomicRMW, t, args[0], args[3])
		in.SetRMW(operation)
		in.SetOrder(ir.OrderSeqCst)
		in.Align = b.Layout().Align(t)
		return in
	}
}
