package emit

import (
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// isUntyped reports whether a pointer is written without its pointee, as
// SPV_KHR_untyped_pointers allows. Pointers to arrays, vectors and handles stay
// typed, as llvm-spirv has them. So do those that findTypedPointees marks.
func (e *valueWriter) isUntyped(pointer *ir.Type) bool {
	if !e.untypedPointers {
		return false
	}
	pointee := pointer.Scalar().Elem
	switch pointee.Kind {
	case ir.ArrayKind, ir.VectorKind, ir.FuncKind:
		return false
	default:
		return *ir.ByID(&e.marks, pointee.ID)&markTyped == 0 && e.opaqueOp(pointee) == spvbin.OpNop
	}
}

// findTypedPointees marks the types that no untyped pointer can stand for: what is passed by value or returned
// in memory, since only the pointer gives its size; what an instruction must know; what a vector's lanes point to;
// and what a global with debug information holds, since that must name an OpVariable.
func (e *emitter) findTypedPointees() {
	keepPointee := func(t *ir.Type) { *ir.ByID(&e.marks, t.ID) |= markTyped }
	keep := func(pointer *ir.Type) {
		pointer = pointer.Scalar()
		if pointer.IsPointer() && pointer.Elem != nil {
			keepPointee(pointer.Elem)
		}
	}
	keepPassed := func(attrs *ir.AttrList, params []*ir.Type) {
		for i, t := range params {
			set := attrs.OfParam(i)
			if set.Has(ir.AttrByVal) || set.Has(ir.AttrSRet) {
				keep(t)
			}
		}
	}
	for _, t := range e.m.Types() {
		if t.IsVector() {
			keep(t)
		}
	}
	for _, g := range e.m.Vars {
		if g.Attached(ir.AttachDbg) != nil {
			keep(g.Type)
		}
	}
	for _, f := range e.m.Funcs {
		if !f.IsDeclaration() || e.isImported(f) {
			keepPassed(f.Attrs, f.Elem.Fields)
		}
		for in := range f.Insts() {
			op, isBuiltin := spvop.Resolve(in.Callee())
			switch {
			case isBuiltin && needsPointee(op):
				for _, arg := range in.CallArgs() {
					keep(arg.Type)
				}
			case isBuiltin && op.Opcode == spvbin.OpMaskedGatherINTEL:
				keepPointee(in.Type.Scalar())
			case isBuiltin && op.Opcode == spvbin.OpMaskedScatterINTEL && len(in.CallArgs()) > 0:
				keepPointee(in.CallArgs()[0].Type.Scalar())
			case in.Op == ir.Call && in.Callee() == nil:
				keepPassed(in.Attrs, in.Elem.Fields)
			case in.Op == ir.GetElementPtr && in.Type.IsVector():
				keep(in.Args[0].Type)
			}
		}
	}
}

// needsPointee reports whether an instruction counts in its pointer's elements, or takes no untyped pointer.
func needsPointee(op spvop.Op) bool {
	switch op.Opcode {
	case spvbin.OpPtrDiff, spvbin.OpCopyMemory, spvbin.OpGenericPtrMemSemantics, spvbin.OpAtomicFlagTestAndSet,
		spvbin.OpAtomicFlagClear,
		spvbin.OpReadPipe, spvbin.OpWritePipe, spvbin.OpReservedReadPipe, spvbin.OpReservedWritePipe:
		return true
	default:
		return op == spvop.CL(spvbin.CLVloadn) || op == spvop.CL(spvbin.CLVstoren)
	}
}

// typedID returns the id of a pointer, which it first casts to a typed one if need be.
func (e *functionWriter) typedID(pointer *ir.Value) word {
	if !e.isUntyped(pointer.Type) {
		return e.id(pointer)
	}
	typeID := e.internType(spvbin.OpTypePointer, word(e.storageClass(pointer.Type.Space)), e.typeID(pointer.Type.Elem))
	id := e.NewID()
	e.Put(&e.Code, spvbin.OpBitcast, typeID, id, e.id(pointer))
	return id
}

// untypedPointerType returns the id of the untyped pointer to a storage class.
func (e *valueWriter) untypedPointerType(class spvbin.StorageClass) word {
	return e.internType(spvbin.OpTypeUntypedPointerKHR, word(class))
}

// chainType returns the type that the access chain for a getelementptr has. It
// differs from the instruction's own when an untyped base leads to a typed result.
func (e *valueWriter) chainType(gep *ir.Value) word {
	if !e.isUntyped(gep.Args[0].Type) || e.isUntyped(gep.Type) {
		return e.typeID(gep.Type)
	}
	return e.untypedPointerType(e.storageClass(gep.Type.Space))
}

// baseType returns the id of the type that an untyped access chain steps over, which may not be a pointer.
func (e *valueWriter) baseType(t *ir.Type) word {
	if t.IsPointer() {
		t = e.m.Array(t, 1)
	}
	return e.typeID(t)
}
