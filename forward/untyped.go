package forward

import (
	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// isUntyped reports whether a pointer, or each in a vector of them, is written
// without its pointee, as SPV_KHR_untyped_pointers allows. Pointers to arrays,
// vectors and handles stay typed, as llvm-spirv has them. So do those to what
// is passed by value or returned in memory, since only the pointer gives its size.
func (e *emitter) isUntyped(pointer *ir.Type) bool {
	if !e.untypedPointers {
		return false
	}
	switch pointee := pointer.Scalar().Elem; pointee.Kind {
	case ir.ArrayKind, ir.VectorKind, ir.FuncKind:
		return false
	default:
		return *ir.ByID(&e.marks, pointee.ID)&markPassed == 0 && e.opaqueOp(pointee) == spvbin.OpNop
	}
}

// markPassedTypes finds the types of byval and sret parameters, and those that an instruction must know.
func (e *emitter) markPassedTypes() {
	mark := func(attrs *ir.AttrList, params []*ir.Type) {
		for i, t := range params {
			if set := attrs.OfParam(i); t.IsPointer() && (set.Has(ir.AttrByVal) || set.Has(ir.AttrSRet)) {
				*ir.ByID(&e.marks, t.Elem.ID) |= markPassed
			}
		}
	}
	for _, f := range e.m.Funcs {
		if !f.IsDeclaration() || e.isImported(f) {
			mark(f.Attrs, f.Elem.Fields)
		}
		for in := range f.Insts() {
			if op, ok := builtin.Resolve(in.Callee()); ok && needsPointee(op) {
				for _, arg := range in.CallArgs() {
					if arg.Type.IsPointer() {
						*ir.ByID(&e.marks, arg.Type.Elem.ID) |= markPassed
					}
				}
			} else if in.Op == ir.Call && in.Callee() == nil {
				mark(in.Attrs, in.Elem.Fields)
			}
		}
	}
}

// needsPointee reports whether an instruction counts in its pointer's elements, or takes no untyped pointer.
func needsPointee(op builtin.Op) bool {
	switch op.Opcode {
	case spvbin.OpPtrDiff, spvbin.OpCopyMemory, spvbin.OpGenericPtrMemSemantics, spvbin.OpAtomicFlagTestAndSet, spvbin.OpAtomicFlagClear,
		spvbin.OpReadPipe, spvbin.OpWritePipe, spvbin.OpReservedReadPipe, spvbin.OpReservedWritePipe:
		return true
	default:
		return op == builtin.CL(spvbin.CLVloadn) || op == builtin.CL(spvbin.CLVstoren)
	}
}

// typedID returns the id of a pointer, which it first casts to a typed one if need be.
func (e *emitter) typedID(pointer *ir.Value) word {
	if !e.isUntyped(pointer.Type) {
		return e.id(pointer)
	}
	typeID := e.internType(spvbin.OpTypePointer, word(e.storageClass(pointer.Type.Space)), e.typeID(pointer.Type.Elem))
	id := e.newID()
	e.put(&e.code, spvbin.OpBitcast, typeID, id, e.id(pointer))
	return id
}

// untypedPointerType returns the id of the untyped pointer to a storage class.
func (e *emitter) untypedPointerType(class spvbin.StorageClass) word {
	return e.internType(spvbin.OpTypeUntypedPointerKHR, word(class))
}

// chainType returns the type that the access chain for a getelementptr has. It
// differs from the instruction's own when an untyped base leads to a typed result.
func (e *emitter) chainType(gep *ir.Value) word {
	if !e.isUntyped(gep.Args[0].Type) || e.isUntyped(gep.Type) {
		return e.typeID(gep.Type)
	}
	pointer := e.untypedPointerType(e.storageClass(gep.Type.Scalar().Space))
	if gep.Type.IsVector() {
		return e.internType(spvbin.OpTypeVector, pointer, word(gep.Type.Len))
	}
	return pointer
}
