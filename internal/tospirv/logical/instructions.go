package logical

import (
	"math"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/spvbin"
)

// mathFunctions gives the instruction of GLSL.std.450 for each of OpenCL.std that has one.
var mathFunctions = [...]struct {
	cl   spvbin.CLOp
	glsl spvbin.GLSLOp
}{
	{spvbin.CLFabs, spvbin.GLSLFAbs}, {spvbin.CLFmax, spvbin.GLSLNMax}, {spvbin.CLFmin, spvbin.GLSLNMin},
	{spvbin.CLFma, spvbin.GLSLFma}, {spvbin.CLMad, spvbin.GLSLFma},
	{spvbin.CLSqrt, spvbin.GLSLSqrt}, {spvbin.CLRsqrt, spvbin.GLSLInverseSqrt}, {spvbin.CLLdexp, spvbin.GLSLLdexp},
	{spvbin.CLFloor, spvbin.GLSLFloor}, {spvbin.CLCeil, spvbin.GLSLCeil}, {spvbin.CLTrunc, spvbin.GLSLTrunc},
	{spvbin.CLRint, spvbin.GLSLRoundEven},
	{spvbin.CLSin, spvbin.GLSLSin}, {spvbin.CLCos, spvbin.GLSLCos}, {spvbin.CLTan, spvbin.GLSLTan},
	{spvbin.CLAsin, spvbin.GLSLAsin}, {spvbin.CLAcos, spvbin.GLSLAcos}, {spvbin.CLAtan, spvbin.GLSLAtan},
	{spvbin.CLAtan2, spvbin.GLSLAtan2},
	{spvbin.CLSinh, spvbin.GLSLSinh}, {spvbin.CLCosh, spvbin.GLSLCosh}, {spvbin.CLTanh, spvbin.GLSLTanh},
	{spvbin.CLExp, spvbin.GLSLExp}, {spvbin.CLExp2, spvbin.GLSLExp2}, {spvbin.CLLog, spvbin.GLSLLog},
	{spvbin.CLLog2, spvbin.GLSLLog2},
}

// Instructions replaces what lowering makes for kernels, and shaders lack: OpenCL.std, signed remainders,
// the comparisons for order, and the scopes and semantics of OpenCL's memory model.
func (l *Legalizer) Instructions() {
	convergent := &ir.AttrList{Fn: ir.NewAttrSet(ir.Attr{Kind: ir.AttrConvergent})}
	l.EachFunc(func(f *ir.Func) {
		l.expand(f, func(b builder, in *ir.Value) *ir.Value {
			op, _ := spvop.Resolve(in.Callee())
			if spvop.IsConvergent(op.Opcode) {
				in.Attrs = convergent
				l.checkExecutionScope(in, op.Opcode)
			}
			if vulkan.JoinsThreads(op.Opcode) || interpolates(in) {
				in.Attrs = convergent
			}
			switch {
			case op.Rounding != 0 || op.Saturated:
				l.Refuse("use a plain conversion",
					"a conversion that saturates or states its rounding has no form in Vulkan")
			case in.Op == ir.FCmp && (in.Pred == ir.FORD || in.Pred == ir.FUNO):
				unordered := b.Binary(ir.Or, b.op(spvbin.OpIsNan, in.Type, in.Args[0]),
					b.op(spvbin.OpIsNan, in.Type, in.Args[1]))
				if in.Pred == ir.FORD {
					return b.by(ir.Xor, unordered, -1)
				}
				return unordered
			case in.Op == ir.SRem: // Vulkan leaves OpSRem of a negative number undefined
				return b.Binary(ir.Sub, in.Args[0],
					b.Binary(ir.Mul, b.Binary(ir.SDiv, in.Args[0], in.Args[1]), in.Args[1]))
			case spvop.IsAtomic(op.Opcode) || op.Opcode == spvbin.OpControlBarrier ||
				op.Opcode == spvbin.OpMemoryBarrier:
				return b.synchronization(in, op.Opcode)
			case op.Set == spvbin.SetOpenCL && in.Type.Scalar().IsFloat() && len(in.CallArgs()) > 0:
				result := b.math(spvbin.CLOp(op.ExtInst), in.Type, in.CallArgs())
				if result != nil {
					return result
				}
				fallthrough
			case op.Set == spvbin.SetOpenCL:
				l.Refuse("use a function that HLSL has", "%s has no form in Vulkan", strings.ToLower(op.Info().Name))
			}
			return in
		})
		l.endAtTerminators(f)
	})
}

// endAtTerminators makes an unreachable follow each instruction that ends the invocation.
func (l *Legalizer) endAtTerminators(f *ir.Func) {
	terminates := func(in *ir.Value) bool { return vulkan.Terminates(opOf(in)) }
	if !f.HasInst(terminates) {
		return
	}
	l.expand(f, func(b builder, in *ir.Value) *ir.Value {
		if !terminates(in) {
			return in
		}
		b.Append(f.Clone(in))
		b.Inst(ir.Unreachable, b.Void)
		b.Start(f.NewBlock("ended"))
		return nil
	})
	ssa.RemoveUnreachable(f)
}

// math returns nil for a function that it does not know.
func (b builder) math(function spvbin.CLOp, t *ir.Type, args []*ir.Value) *ir.Value {
	for _, row := range mathFunctions {
		if row.cl == function {
			return b.glsl(row.glsl, t, args...)
		}
	}
	x, y := args[0], args[len(args)-1]
	scale := func(x *ir.Value, by float64) *ir.Value { return b.Binary(ir.FMul, x, b.float(t, by)) }
	switch function {
	case spvbin.CLExp10:
		return b.glsl(spvbin.GLSLExp2, t, scale(x, math.Ln10/math.Ln2))
	case spvbin.CLLog10:
		return scale(b.glsl(spvbin.GLSLLog2, t, x), math.Ln2/math.Ln10)
	case spvbin.CLSinpi:
		return b.glsl(spvbin.GLSLSin, t, scale(x, math.Pi))
	case spvbin.CLCospi:
		return b.glsl(spvbin.GLSLCos, t, scale(x, math.Pi))
	case spvbin.CLRound: // GLSL's may take a half either way
		whole := b.glsl(spvbin.GLSLTrunc, t, x)
		half := b.Compare(ir.FOGE, b.glsl(spvbin.GLSLFAbs, t, b.Binary(ir.FSub, x, whole)), b.float(t, 0.5))
		return b.Select(half, b.Binary(ir.FAdd, whole, b.glsl(spvbin.GLSLFSign, t, x)), whole)
	case spvbin.CLPown:
		return b.power(x, b.Inst(ir.SIToFP, t, y))
	case spvbin.CLPow:
		return b.power(x, y)
	default:
		return nil
	}
}

// power defines what GLSL's Pow does not: a negative base with a whole exponent, and the exponent zero.
func (b builder) power(x, y *ir.Value) *ir.Value {
	t := x.Type
	result := b.glsl(spvbin.GLSLPow, t, b.glsl(spvbin.GLSLFAbs, t, x), y)
	odd := b.Compare(ir.FOEQ, b.glsl(spvbin.GLSLFract, t, b.Binary(ir.FMul, y, b.float(t, 0.5))), b.float(t, 0.5))
	result = b.Select(b.Binary(ir.And, odd, b.Compare(ir.FOLT, x, b.Zero(t))), b.Inst(ir.FNeg, t, result), result)
	return b.Select(b.Compare(ir.FOEQ, y, b.Zero(t)), b.float(t, 1), result)
}
