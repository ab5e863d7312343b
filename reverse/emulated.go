package reverse

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Translators write some intrinsics as functions, under names that no source language
// can give, such as spirv.llvm_bswap_i32. Calls to those become the intrinsic again.

// emulation is how the function for an intrinsic looks.
type emulation struct {
	intrinsic ir.Intrinsic
	params    int
	uses      []spvbin.Op // what its body cannot do without
}

var (
	shifts     = []spvbin.Op{spvbin.OpShiftLeftLogical, spvbin.OpShiftRightLogical, spvbin.OpBitwiseOr}
	emulations = [...]emulation{
		{"llvm.bswap", 1, shifts},
		{"llvm.fshl", 3, shifts},
		{"llvm.fshr", 3, shifts},
		{"llvm.umul.with.overflow", 2, []spvbin.Op{spvbin.OpIMul, spvbin.OpCompositeInsert}},
		{"llvm.memset", 4, []spvbin.Op{spvbin.OpStore, spvbin.OpBranchConditional}},
	}
)

// namedEmulation returns what a function's name claims that it is, or nil.
func (t *translator) namedEmulation(fn *function) *emulation {
	e := t.entry(fn.id())
	if fn.isEntry || fn.blocks == 0 || e.calls == 0 || t.verbatim {
		return nil
	}
	name, ok := strings.CutPrefix(t.symbolOf(e).name, "spirv.llvm_")
	if !ok {
		return nil
	}
	intrinsic := ir.IntrinsicOf("llvm." + strings.ReplaceAll(name, "_", "."))
	if at := slices.IndexFunc(emulations[:], func(e emulation) bool { return e.intrinsic == intrinsic }); at >= 0 {
		return &emulations[at]
	}
	return nil
}

// emulatedIntrinsic returns the intrinsic whose name, type and kind of body a function has, or "".
func (t *translator) emulatedIntrinsic(fn *function) ir.Intrinsic {
	e := t.namedEmulation(fn)
	if e == nil {
		return ""
	}
	if t.expect(fn.def.Operands[3], spvbin.OpTypeFunction); !e.hasType(t.typ(fn.def.Operands[3]), t.symbolOf(t.entry(fn.id())).name) {
		return ""
	}
	missing := slices.Clone(e.uses)
	for in := t.next(fn.def); in.At < fn.end; in = t.next(in) {
		if !slices.Contains(e.uses, in.Op) && !isPlainStep(in.Op) && (in.Op != spvbin.OpExtInst || t.isSemantic(in)) {
			return ""
		}
		missing = slices.DeleteFunc(missing, func(op spvbin.Op) bool { return op == in.Op })
	}
	if len(missing) > 0 {
		return ""
	}
	return e.intrinsic
}

// hasType reports whether a function has the type of the overload that its name ends in.
func (e *emulation) hasType(signature *ir.Type, name string) bool {
	result, params := signature.Elem, signature.Fields
	switch {
	case len(params) != e.params:
		return false
	case e.intrinsic == "llvm.memset":
		return result.IsVoid() && params[0].IsPointer() && params[1].IsInt(8) && params[2].IsInteger() && params[3].IsInt(1)
	case e.intrinsic == "llvm.umul.with.overflow" && len(result.Fields) == 2:
		result = result.Fields[0]
	}
	return result.Scalar().IsInteger() && strings.HasSuffix(name, result.Scalar().String()) &&
		!slices.ContainsFunc(params, func(t *ir.Type) bool { return t != result })
}

// isPlainStep reports whether an instruction only computes or branches, and so neither calls nor touches memory.
func isPlainStep(op spvbin.Op) bool {
	switch op {
	case spvbin.OpFunctionParameter, spvbin.OpUndef, spvbin.OpUntypedPtrAccessChainKHR, spvbin.OpUntypedInBoundsPtrAccessChainKHR:
		return true
	default:
		return isDebugOnly(op) || op >= spvbin.OpAccessChain && op <= spvbin.OpCopyObject ||
			op >= spvbin.OpConvertFToU && op <= spvbin.OpNot || op >= spvbin.OpPhi && op <= spvbin.OpUnreachable
	}
}

// callEmulated calls the intrinsic in place of a function that emulatedIntrinsic has kept from being declared.
func (t *translator) callEmulated(e *emulation, typ *ir.Type, args []*ir.Value) *ir.Value {
	switch {
	case e.intrinsic == "llvm.memset" && len(args) == e.params:
		args[0] = t.bytePointer(args[0])
		return t.intrinsic(e.intrinsic, typ, []*ir.Type{args[0].Type, args[2].Type}, args...)
	case typ.Kind == ir.StructKind && len(typ.Fields) == 2:
		pair := t.intrinsic(e.intrinsic, t.m.Struct(false, typ.Fields...), []*ir.Type{typ.Fields[0]}, args...)
		return t.assemble(typ, []*ir.Value{t.b.Extract(pair, 0), t.b.Extract(pair, 1)})
	}
	return t.intrinsic(e.intrinsic, typ, []*ir.Type{typ}, args...)
}
