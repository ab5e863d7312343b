package emit

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var conversions = [ir.NumOps]spvbin.Op{
	ir.Trunc:     spvbin.OpUConvert,
	ir.ZExt:      spvbin.OpUConvert,
	ir.SExt:      spvbin.OpSConvert,
	ir.FPToUI:    spvbin.OpConvertFToU,
	ir.FPToSI:    spvbin.OpConvertFToS,
	ir.UIToFP:    spvbin.OpConvertUToF,
	ir.SIToFP:    spvbin.OpConvertSToF,
	ir.FPTrunc:   spvbin.OpFConvert,
	ir.FPExt:     spvbin.OpFConvert,
	ir.PtrToInt:  spvbin.OpConvertPtrToU,
	ir.PtrToAddr: spvbin.OpConvertPtrToU,
	ir.IntToPtr:  spvbin.OpConvertUToPtr,
	ir.BitCast:   spvbin.OpBitcast,
}

// isNoOp reports whether both sides of a cast have one SPIR-V type, which no conversion allows.
func (e *valueWriter) isNoOp(cast *ir.Value) bool {
	return (cast.Op == ir.BitCast || cast.Op == ir.AddrSpaceCast) && e.typeID(cast.Args[0].Type) == e.typeID(cast.Type)
}

func (e *valueWriter) conversion(v *ir.Value) spvbin.Op {
	from, to := v.Args[0].Type.Scalar(), v.Type.Scalar()
	switch {
	case from.IsInt(1) || to.IsInt(1):
		return e.unlessMissing(v, spvbin.OpNop)
	case e.opaqueOp(from) != spvbin.OpNop || e.opaqueOp(to) != spvbin.OpNop:
		e.refuseInstruction(v, "keep the handle in its own type",
			"of an image, sampler or other handle has no SPIR-V form")
	case v.Op == ir.AddrSpaceCast:
		return e.spaceConversion(from, to)
	}
	return conversions[v.Op]
}

func (e *valueWriter) spaceConversion(fromType, toType *ir.Type) spvbin.Op {
	from, to := e.storageClass(fromType.Space), e.storageClass(toType.Space)
	unified := func(class spvbin.StorageClass) bool {
		return class == spvbin.StorageClassDeviceOnlyINTEL || class == spvbin.StorageClassHostOnlyINTEL
	}
	switch {
	case from == to, fromType.Elem.Kind == ir.FuncKind && toType.Elem.Kind == ir.FuncKind && e.env.FunctionPointerSpace:
		return spvbin.OpBitcast
	case from == spvbin.StorageClassUniformConstant || to == spvbin.StorageClassUniformConstant:
	case to == spvbin.StorageClassGeneric:
		return spvbin.OpPtrCastToGeneric
	case from == spvbin.StorageClassGeneric:
		return spvbin.OpGenericCastToPtr
	case unified(from) && to == spvbin.StorageClassCrossWorkgroup:
		return spvbin.OpPtrCastToCrossWorkgroupINTEL
	case from == spvbin.StorageClassCrossWorkgroup && unified(to):
		return spvbin.OpCrossWorkgroupCastToPtrINTEL
	}
	diag.Bail(diag.New(e.Pos, diagnostic.AddressSpaceCast, "SPIR-V cannot cast a pointer from %s to %s", from, to).
		With(diag.Facts{Subject: from.String(), Part: to.String()}).
		Hint("cast only between the generic address space and the private, global or local one"))
	return 0
}
