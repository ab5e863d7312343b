package builtin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// friendly calls the instruction's __spirv_* function.
func (x *raising) friendly() *ir.Value {
	args, result := slices.Clone(x.operands), x.result
	if !x.raiser.style.Shader { // a kernel's library takes and gives bytes for a vector of bools
		if x.op.Opcode == spvbin.OpAny || x.op.Opcode == spvbin.OpAll {
			args[0] = x.Resize(ir.SExt, args[0], x.Like(args[0].Type, x.I8))
		}
		if givesBool(x.op.Opcode) && result.IsVector() {
			result = x.Like(result, x.I8)
		}
	}
	if x.op.Opcode == spvbin.OpCooperativeMatrixLoadKHR || x.op.Opcode == spvbin.OpCooperativeMatrixStoreKHR {
		v := args[0]
		if v.Op == ir.BitCast && v.Args[0].Type.IsPointer() &&
			isWrapperOf(v.Args[0].Type.Elem, v.Type.Elem) {
			args[0] = v.Args[0] // forward casts a pointer to a class such as SYCL's half
		}
	}
	params, variadic := spvop.AppendTypes(make([]*ir.Type, 0, 8), args), x.isVariadic()
	for i, t := range params {
		if isUnhinted(t) {
			params[i] = x.PointerTo(cmp.Or(spvop.Demanded(x.m, x.op, x.result, params, i), reached(args[i])), t.Space)
		}
	}
	if variadic {
		params = params[:1]
	}
	key := calleeKey{op: x.op, variant: x.postfix(), signature: x.FuncType(result, params, variadic)}
	if result.Kind == ir.StructKind && !x.raiser.style.Shader { // only a library of builtins needs C's way
		return x.callReturning(x.friendlySymbol(key.variant, key.signature), ir.SPIRFunc, args)
	}
	f, a := x.raiser.callees[key], x.additions()
	a.callsFriendly = true
	if f == nil {
		f = x.declareFriendly(key)
		x.raiser.callees[key], x.raiser.ops[f] = f, x.op
		a.declared = append(a.declared, f)
	}
	return x.Cast(ir.Trunc, x.call(f, result, args), x.result)
}

func isWrapperOf(wrapper, t *ir.Type) bool {
	return wrapper != nil && wrapper.Kind == ir.StructKind && len(wrapper.Fields) == 1 && wrapper.Fields[0] == t
}

// reached returns what an untyped pointer into a variable or an aggregate points to, or nil.
func reached(pointer *ir.Value) *ir.Type {
	source := pointer.StripCasts()
	switch source.Op {
	case ir.Alloca, ir.GlobalVar:
		return source.Elem
	case ir.GetElementPtr:
		return source.Elem.Indexed(source.Args[min(2, len(source.Args)):])
	default:
		return nil
	}
}

// declareFriendly names the result too, if the name is taken without it.
func (x *raising) declareFriendly(key calleeKey) *ir.Func {
	postfix, effect := strings.TrimSuffix(key.variant, unsignedTexel), x.raiser.effectOf(x.op, key.signature)
	f := x.raiser.declare(x.friendlySymbol(postfix, key.signature), key.signature, effect)
	if f != nil {
		return f
	}
	return x.raiser.declareAnyway(x.friendlySymbol(cmp.Or(postfix, x.resultPostfix(false)), key.signature),
		key.signature, effect)
}

func (x *raising) friendlySymbol(postfix string, signature *ir.Type) string {
	if x.op.Opcode == spvbin.OpConstantComposite {
		return spvop.FriendlyPrefix + spvop.FriendlyName(x.op) + x.resultPostfix(false)
	}
	mangled := make([]mangle.Type, len(signature.Fields), len(signature.Fields)+1)
	unsigneds, constants := x.driverQualifiers()
	for i, t := range signature.Fields {
		mangled[i] = mangledType(x.m, t, unsigneds>>i&1 != 0)
		mangled[i].Const = constants>>i&1 != 0 && t.IsPointer()
	}
	x.mangleBlockAndRange(mangled)
	if signature.Variadic {
		mangled = append(mangled, mangle.Type{Kind: mangle.Ellipsis})
	}
	return mangle.Name(spvop.FriendlyPrefix+spvop.FriendlyName(x.op)+postfix+modifiers(x.op), mangled)
}

// unsignedTexel tells apart two declarations of OpImageWrite that have one type. It is no part of their names.
const unsignedTexel = " unsigned"

// postfix returns what the name says beyond the instruction and its modifiers.
func (x *raising) postfix() string {
	inst, isCL := x.op.OpenCL()
	switch {
	case !isCL:
	case inst == spvbin.CLVloadn, inst == spvbin.CLVloadHalf, inst == spvbin.CLVloadHalfn, inst == spvbin.CLVloadaHalfn,
		inst == spvbin.CLNan && x.result.Scalar().Kind == ir.BFloatKind:
		return x.resultPostfix(false)
	}
	if x.raiser.spelling && isIntegerDot(x.op) && x.result == x.I32 {
		return ""
	}
	switch opcode := x.op.Opcode; opcode {
	case spvbin.OpImageRead, spvbin.OpImageSampleExplicitLod:
		return x.resultPostfix(x.imageOperands()&spvbin.ImageOperandsZeroExtend != 0)
	case spvbin.OpImageWrite:
		if x.imageOperands()&spvbin.ImageOperandsZeroExtend != 0 {
			return unsignedTexel
		}
	case spvbin.OpGenericCastToPtrExplicit:
		return "_To" + spaceWord(x.result.Space)
	case spvbin.OpBuildNDRange:
		return "_" + strconv.FormatUint(max(1, x.operands[0].Type.NumMembers()), 10) + "D"
	case spvbin.OpConvertFToU, spvbin.OpUConvert, spvbin.OpSatConvertSToU, spvbin.OpUDot, spvbin.OpUDotAccSat,
		spvbin.OpReadClockKHR:
		return x.resultPostfix(true)
	default:
		if namesResult(opcode) {
			return x.resultPostfix(false)
		}
	}
	return ""
}

// namesResult reports whether the operands leave the type of the result open.
func namesResult(opcode spvbin.Op) bool {
	switch opcode {
	case spvbin.OpImageQuerySize, spvbin.OpImageQuerySizeLod, spvbin.OpSubgroupBlockReadINTEL,
		spvbin.OpSubgroupImageBlockReadINTEL,
		spvbin.OpSubgroupImageMediaBlockReadINTEL, spvbin.OpSDot, spvbin.OpSUDot, spvbin.OpSDotAccSat,
		spvbin.OpSUDotAccSat,
		spvbin.OpCooperativeMatrixLoadKHR, spvbin.OpCooperativeMatrixLoadCheckedINTEL,
		spvbin.OpCooperativeMatrixLoadOffsetINTEL,
		spvbin.OpJointMatrixLoadINTEL, spvbin.OpTaskSequenceCreateINTEL, spvbin.OpConvertHandleToImageINTEL,
		spvbin.OpConvertHandleToSampledImageINTEL:
		return true
	default:
		return opcode >= spvbin.OpConvertFToU && opcode <= spvbin.OpBitcast ||
			strings.HasSuffix(opcode.String(), "FToFINTEL")
	}
}

func spaceWord(space ir.AddrSpace) string {
	switch space {
	case ir.PrivateSpace:
		return "Private"
	case ir.LocalSpace:
		return "Local"
	default:
		return "Global"
	}
}

func (x *raising) resultPostfix(unsigned bool) string {
	switch t := x.result; {
	case t.Scalar().Kind == ir.BFloatKind:
		return "_RDF16b" + lanesWord(t)
	case t.Scalar().Bits > 0 || t.IsVoid():
		return "_R" + typeName(t, unsigned)
	default:
		mangled := mangledType(x.m, t, unsigned)
		return "_R" + mangled.String()
	}
}

// qualifiers returns two masks of the operands: those that are unsigned, and the pointers to const.
// They are as in the OpenCL C builtin, if there is one.
func (x *raising) qualifiers() (unsigneds, constants uint64) {
	const first, second, third, fourth, all = 1, 2, 4, 8, 15
	switch x.op.Opcode {
	case spvbin.OpImageWrite:
		if x.imageOperands()&spvbin.ImageOperandsZeroExtend != 0 {
			return third, 0
		}
		return 0, 0
	case spvbin.OpConvertUToF, spvbin.OpUConvert, spvbin.OpSatConvertUToS,
		spvbin.OpConvertHandleToImageINTEL, spvbin.OpConvertHandleToSamplerINTEL,
		spvbin.OpConvertHandleToSampledImageINTEL:
		return first, 0
	case spvbin.OpEnqueueMarker:
		return second, 0
	case spvbin.OpGroupBroadcast:
		return third, 0
	case spvbin.OpGroupNonUniformRotateKHR:
		return third | fourth, 0
	case spvbin.OpBitFieldUExtract:
		return all, 0
	case spvbin.OpSubgroupBlockPrefetchINTEL:
		return all, first
	case spvbin.OpConvertBF16ToFINTEL, spvbin.OpSubgroupImageMediaBlockWriteINTEL, spvbin.OpSDot, spvbin.OpSDotAccSat:
		return 0, 0
	case spvbin.OpUDot, spvbin.OpUDotAccSat:
		return x.ifFriendly(all), 0
	case spvbin.OpSUDot, spvbin.OpSUDotAccSat:
		return x.ifFriendly(second), 0
	}
	candidates := x.raiser.candidatesOf(x.op)
	for i := range candidates {
		c := &candidates[i]
		if !x.matches(c) {
			continue
		}
		x.unsigned = c.on&integers == unsigned
		for i := range x.operands {
			at := c.argumentOf(i)
			if at != none {
				if x.isUnsigned(&c.params[at]) {
					unsigneds |= 1 << i
				}
				if c.params[at].constant {
					constants |= 1 << i
				}
			}
		}
		break
	}
	return unsigneds, constants
}

// ifFriendly returns a mask of unsigned operands that llvm-spirv gives only to SPIR-V-friendly IR.
func (x *raising) ifFriendly(mask uint64) uint64 {
	if x.raiser.style.Env != SPVIR {
		return 0
	}
	return mask
}
