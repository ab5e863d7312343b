package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// isConversion reports whether the builtin for an opcode takes in its rounding mode and saturation.
func isConversion(op spvbin.Op) bool {
	return op >= spvbin.OpConvertFToU && op <= spvbin.OpFConvert || op == spvbin.OpSatConvertSToU ||
		op == spvbin.OpSatConvertUToS
}

// convert translates a conversion between numbers. Only a builtin can round another way or saturate.
func (t *bodyReader) convert(typ *ir.Type, in spvbin.Inst) *ir.Value {
	op := t.builtinOp(in)
	if op.Rounding != 0 || op.Saturated {
		if t.folding() {
			t.unsupported("a constant conversion that rounds or saturates")
		}
		return t.raise(in, typ)
	}
	x := t.value(in.Operands[2])
	if t.opts.Builtins != builtin.SPVIR && !t.flavor.isLogical() && !t.verbatim && !t.folding() &&
		isOpenCLVector(typ) && isOpenCLVector(x.Type) {
		return t.raise(in, typ) // OpenCL C has no casts of vectors, so its consumers expect convert_T
	}
	switch in.Op {
	case spvbin.OpConvertFToU:
		return t.b.Inst(ir.FPToUI, typ, x)
	case spvbin.OpConvertFToS:
		return t.b.Inst(ir.FPToSI, typ, x)
	case spvbin.OpConvertSToF:
		return t.b.Inst(ir.SIToFP, typ, x)
	case spvbin.OpConvertUToF:
		return t.b.Inst(ir.UIToFP, typ, x)
	case spvbin.OpUConvert:
		return t.b.Resize(ir.ZExt, x, typ)
	case spvbin.OpSConvert:
		return t.b.Resize(ir.SExt, x, typ)
	default:
		return t.resizeFloat(x, typ)
	}
}

func isOpenCLVector(typ *ir.Type) bool {
	return typ.IsVector() && slices.Contains([]uint64{2, 3, 4, 8, 16}, typ.Len) && typ.Elem.IsDataElement() &&
		typ.Elem.Kind != ir.BFloatKind
}

func (t *bodyReader) resizeFloat(x *ir.Value, typ *ir.Type) *ir.Value {
	from, to := x.Type.Scalar().Bits, typ.Scalar().Bits
	switch {
	case from < to || x.Type == typ:
		return t.b.Cast(ir.FPExt, x, typ)
	case from == to: // half and bfloat, of which neither holds the other
		x = t.b.Inst(ir.FPExt, t.m.Like(typ, t.m.Float), x)
	}
	return t.b.Inst(ir.FPTrunc, typ, x)
}

// quantize rounds to what a half holds, and flushes what is too small for a normal one.
func (t *bodyReader) quantize(x *ir.Value) *ir.Value {
	if x.Type.Scalar() != t.m.Float {
		t.invalid("needs 32-bit floating-point numbers, not %s", x.Type)
	}
	const exponentBits, signBit = 0x7c00, 0x8000
	t.expand(x.Type.Len)
	b, halves, shorts := t.b, t.m.Like(x.Type, t.m.Half), t.m.Like(x.Type, t.m.I16)
	bits := b.Inst(ir.BitCast, shorts, b.Inst(ir.FPTrunc, halves, x))
	tiny := b.Compare(ir.EQ, b.Binary(ir.And, bits, b.Int(shorts, exponentBits)), b.Zero(shorts))
	flushed := b.Select(tiny, b.Binary(ir.And, bits, b.Int(shorts, signBit)), bits)
	return b.Inst(ir.FPExt, x.Type, b.Inst(ir.BitCast, halves, flushed))
}

// bitcast also goes between pointers and numbers, which LLVM's does not.
func (t *bodyReader) bitcast(x *ir.Value, typ *ir.Type) *ir.Value {
	b := t.b
	from, to := x.Type.Scalar(), typ.Scalar()
	switch {
	case from.IsPointer() && to.IsPointer():
		return t.castPointer(x, typ)
	case from.IsPointer():
		return b.Cast(ir.BitCast, b.Inst(ir.PtrToInt, b.Like(x.Type, t.sizeType()), x), typ)
	case to.IsPointer():
		return b.Inst(ir.IntToPtr, typ, b.Cast(ir.BitCast, x, b.Like(typ, t.sizeType())))
	case from.Kind == ir.TargetKind && from == to:
		return x
	}
	return b.Inst(ir.BitCast, typ, x)
}

func (t *bodyReader) castPointer(x *ir.Value, typ *ir.Type) *ir.Value {
	if x.Type.Scalar().Space != typ.Scalar().Space {
		return t.b.Inst(ir.AddrSpaceCast, typ, x)
	}
	return t.b.Inst(ir.BitCast, typ, x)
}
