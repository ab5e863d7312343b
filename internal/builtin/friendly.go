package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/builtin/mangle"
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// SPIR-V-friendly IR calls an instruction __spirv_Name, with postfixes for what the
// operands do not show: _R and the result's type, _sat, a rounding mode, _ToGlobal or _2D.

var roundingWords = [...]string{"", "_rte", "_rtz", "_rtp", "_rtn"}

// cutModifiers takes saturation and rounding off the end of a name.
func cutModifiers(name string, op *Op) string {
	name, op.Saturated = strings.CutSuffix(name, "_sat")
	for rounding, word := range roundingWords[1:] {
		if rest, ok := strings.CutSuffix(name, word); ok {
			name, op.Rounding = rest, Rounding(rounding+1)
		}
	}
	name, saturated := strings.CutSuffix(name, "_sat")
	op.Saturated = op.Saturated || saturated
	return name
}

func (op Op) modifiers() string {
	if op.Saturated {
		return "_sat" + roundingWords[op.Rounding]
	}
	return roundingWords[op.Rounding]
}

// parseFriendly returns the instruction that a name after "__spirv_" stands for, and its postfix.
func parseFriendly(name string) (op Op, postfix string, ok bool) {
	for _, set := range [...]spvbin.Set{spvbin.SetOpenCL, spvbin.SetGLSL} {
		if rest, found := strings.CutPrefix(name, setPrefix(set)); found {
			rest, postfix, _ = strings.Cut(rest, "_R")
			info := set.Lookup(rest)
			if info == nil {
				return Op{}, "", false
			}
			return Op{Opcode: spvbin.OpExtInst, Set: set, ExtInst: info.Value}, postfix, true
		}
	}
	name, postfix, _ = strings.Cut(cutModifiers(name, &op), "_")
	op.Opcode, ok = spvbin.LookupOp(name)
	isKnown := postfix == "" || postfix[0] == 'R' || strings.HasPrefix(postfix, "To") || len(postfix) == 2 && postfix[1] == 'D'
	return op, postfix, ok && isKnown && isCallable(op.Opcode)
}

// isCallable reports whether a call can stand for the instruction.
func isCallable(opcode spvbin.Op) bool {
	switch opcode {
	case spvbin.OpSpecConstant, spvbin.OpSpecConstantComposite, spvbin.OpConstantSampler, spvbin.OpConstantPipeStorage:
		return true
	case spvbin.OpVariable, spvbin.OpUntypedVariableKHR:
		return false
	default:
		return IsExecutable(opcode) && (opcode < spvbin.OpPhi || opcode > spvbin.OpUnreachable)
	}
}

// IsExecutable reports whether the instruction may be in a block. It leaves out those that name a function or a set.
func IsExecutable(opcode spvbin.Op) bool {
	name := opcode.Info().Name
	for _, prefix := range [...]string{"Type", "Constant", "SpecConstant", "Decorat", "MemberDecorate", "GroupDecorate", "GroupMemberDecorate", "Function"} {
		if strings.HasPrefix(name, prefix) {
			return false
		}
	}
	return opcode > spvbin.OpCapability && opcode != spvbin.OpModuleProcessed && opcode != spvbin.OpExecutionModeId
}

func (l *lowerer) planFriendly(p *plan, name string) *plan {
	if variable, ok := strings.CutPrefix(name, variablePrefix); ok {
		if info := spvbin.KindBuiltIn.Lookup(variable); info != nil && p.planVariable(spvbin.BuiltIn(info.Value)) {
			return p
		}
		return nil
	}
	var ok bool
	if p.op, p.postfix, ok = parseFriendly(name); !ok {
		return nil
	}
	if o, ok := friendlyResult(l.m, p); ok && isUnhinted(p.result) {
		p.result = l.m.PointerTo(o.pointee(l.m, true), p.result.Space)
	}
	p.lower = (*lowering).friendly
	return p
}

// friendlyResult returns the handle that an instruction gives, for a declaration that only says "ptr".
func friendlyResult(m *ir.Module, p *plan) (Opaque, bool) {
	switch p.op.Opcode {
	case spvbin.OpSampledImage:
		return Opaque{Opcode: spvbin.OpTypeSampledImage, Types: p.params[:min(1, len(p.params))]}, len(p.params) > 0 && isImage(m, p.params[0])
	case spvbin.OpVmeImageINTEL:
		return Opaque{Opcode: spvbin.OpTypeVmeImageINTEL, Types: p.params[:min(1, len(p.params))]}, len(p.params) > 0 && isImage(m, p.params[0])
	case spvbin.OpConstantSampler:
		return Opaque{Opcode: spvbin.OpTypeSampler}, true
	default:
	}
	if !p.result.IsPointer() {
		return Opaque{}, false
	}
	for _, r := range rowsOf(p.op) {
		if result := parseSignature(r.sig).result; result.form == handleForm {
			return result.handle.opaque(), true
		}
	}
	return Opaque{}, false
}

// givesBool reports whether the result is a bool, or a vector of them, whatever the declaration says.
func givesBool(opcode spvbin.Op) bool {
	return opcode >= spvbin.OpAny && opcode <= spvbin.OpFUnordGreaterThanEqual && opcode != spvbin.OpSelect
}

// takesBool reports whether operand i is a bool, or a vector of them, whatever the declaration says.
func takesBool(opcode spvbin.Op, i int) bool {
	return i == 0 && (opcode == spvbin.OpAny || opcode == spvbin.OpAll || opcode == spvbin.OpSelect) ||
		opcode >= spvbin.OpLogicalEqual && opcode <= spvbin.OpLogicalNot
}

func (c *lowering) friendly() *ir.Value {
	op, operands := c.op, append(c.scratch[:0], c.args...)
	for i, v := range operands {
		if takesBool(op.Opcode, i) && v.Type.Scalar().IsInteger() && v.Type.Scalar().Bits > 1 {
			operands[i] = c.Compare(ir.NE, v, c.Zero(v.Type))
		} else if byval := c.call.Callee().Attrs.OfParam(len(c.call.CallArgs()) - len(c.args) + i).Get(ir.AttrByVal); byval != nil && byval.Type.IsInteger() {
			operands[i] = c.Load(byval.Type, v, c.Layout().Align(byval.Type)) // how C++ passes a wide integer
		}
	}
	switch op.Opcode {
	case spvbin.OpGenericCastToPtr:
		operands = operands[:min(1, len(operands))] // SYCL passes the storage class here too
	case spvbin.OpImageRead, spvbin.OpImageSampleExplicitLod, spvbin.OpImageWrite:
		operands = c.withFriendlySign(operands)
	case spvbin.OpBuildNDRange:
		for i, v := range operands {
			if dimensions, err := strconv.Atoi(strings.TrimSuffix(c.postfix, "D")); err == nil && v.Type.IsPointer() {
				operands[i] = c.loadSizes(v, dimensions)
			}
		}
	default:
	}
	if c.scratch = operands; givesBool(op.Opcode) && c.result.Scalar().IsInteger() && c.result.Scalar().Bits > 1 {
		return c.widenBool(c.emitMain(op, c.Like(c.result, c.I1), operands...))
	}
	return c.emitMain(op, c.result, operands...)
}

// friendly calls the instruction's __spirv_* function.
func (x *raising) friendly() *ir.Value {
	args, result := slices.Clone(x.operands), x.result
	if x.op.Opcode == spvbin.OpAny || x.op.Opcode == spvbin.OpAll {
		args[0] = x.Resize(ir.SExt, args[0], x.Like(args[0].Type, x.I8))
	}
	if givesBool(x.op.Opcode) && result.IsVector() {
		result = x.Like(result, x.I8)
	}
	var returned *ir.Value
	if x.op.Opcode == spvbin.OpBuildNDRange {
		x.passSizes(args)
	}
	if result.Kind == ir.StructKind {
		returned = x.temporary(result, "")
		args, result = slices.Insert(args, 0, returned), x.Void
	}
	params, variadic := appendTypes(make([]*ir.Type, 0, 8), args), x.op == CL(spvbin.CLPrintf)
	if variadic {
		params = params[:1]
	}
	key := calleeKey{op: x.op, variant: x.postfix(), signature: x.FuncType(result, params, variadic)}
	f := x.raiser.callees[key]
	if f == nil {
		f = x.declareFriendly(key, returned)
		x.raiser.callees[key], x.raiser.ops[f] = f, x.op
	}
	v := x.call(f, result, args)
	if returned != nil {
		return x.Load(x.result, returned, returned.Align)
	}
	return x.Cast(ir.Trunc, v, x.result)
}

func (x *raising) declareFriendly(key calleeKey, returned *ir.Value) *ir.Func {
	params := key.signature.Fields
	if returned != nil {
		params = params[1:]
	}
	mangled := make([]mangle.Type, len(params), len(params)+1)
	unsigned, constant := x.qualifiers()
	for i, t := range params {
		mangled[i] = mangledType(x.m, t, unsigned>>i&1 != 0)
		mangled[i].Const = constant>>i&1 != 0 && t.IsPointer()
	}
	if key.signature.Variadic {
		mangled = append(mangled, mangle.Type{Kind: mangle.Ellipsis})
	}
	name, effect := friendlyPrefix+friendlyName(x.op), effectOf(x.op, key.signature)
	postfix := strings.TrimSuffix(key.variant, unsignedTexel)
	f := x.raiser.declare(mangle.Name(name+postfix+x.op.modifiers(), mangled), key.signature, effect)
	if f == nil {
		if postfix == "" {
			postfix = x.resultPostfix(false)
		}
		f = x.raiser.declareAnyway(mangle.Name(name+postfix+x.op.modifiers(), mangled), key.signature, effect)
	}
	if returned != nil {
		f.Attrs = withSRet(f.Attrs, returned.Elem)
	}
	return f
}

func withSRet(list *ir.AttrList, t *ir.Type) *ir.AttrList {
	list = list.Clone(1)
	list.Params[0] = list.Params[0].With(ir.Attr{Kind: ir.AttrSRet, Type: t})
	return list
}

// unsignedTexel tells apart two declarations of OpImageWrite that have one type. It is no part of their names.
const unsignedTexel = " unsigned"

// postfix returns what the name says beyond the instruction and its modifiers.
func (x *raising) postfix() string {
	switch inst, isCL := x.op.cl(); {
	case !isCL:
	case inst == spvbin.CLVloadn, inst == spvbin.CLVloadHalf, inst == spvbin.CLVloadHalfn, inst == spvbin.CLVloadaHalfn,
		inst == spvbin.CLNan && x.result.Scalar().Kind == ir.BFloatKind:
		return x.resultPostfix(false)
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
	case spvbin.OpConvertFToU, spvbin.OpUConvert, spvbin.OpSatConvertSToU, spvbin.OpUDot, spvbin.OpUDotAccSat, spvbin.OpReadClockKHR:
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
	case spvbin.OpImageQuerySize, spvbin.OpImageQuerySizeLod, spvbin.OpSubgroupBlockReadINTEL, spvbin.OpSubgroupImageBlockReadINTEL,
		spvbin.OpSubgroupImageMediaBlockReadINTEL, spvbin.OpSDot, spvbin.OpSUDot, spvbin.OpSDotAccSat, spvbin.OpSUDotAccSat,
		spvbin.OpCooperativeMatrixLoadKHR, spvbin.OpCooperativeMatrixLoadCheckedINTEL, spvbin.OpCooperativeMatrixLoadOffsetINTEL,
		spvbin.OpJointMatrixLoadINTEL, spvbin.OpTaskSequenceCreateINTEL, spvbin.OpConvertHandleToImageINTEL, spvbin.OpConvertHandleToSampledImageINTEL:
		return true
	default:
		return opcode >= spvbin.OpConvertFToU && opcode <= spvbin.OpBitcast || strings.HasSuffix(opcode.String(), "FToFINTEL")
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
	switch x.op.Opcode {
	case spvbin.OpImageWrite:
		if x.imageOperands()&spvbin.ImageOperandsZeroExtend != 0 {
			return 1 << 2, 0
		}
		return 0, 0
	case spvbin.OpConvertUToF, spvbin.OpUConvert, spvbin.OpSatConvertUToS:
		return 1, 0
	case spvbin.OpBitFieldUExtract:
		return 7, 0
	case spvbin.OpGroupBroadcast:
		return 1 << 2, 0
	default:
	}
	candidates := x.raiser.candidatesOf(x.op)
	for i := range candidates {
		c := &candidates[i]
		if !x.matches(c) {
			continue
		}
		x.unsigned = c.on&integers == unsigned
		for i := range x.operands {
			if at := c.argumentOf(i); at != none {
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

// Spell turns the instruction calls of a lowered module into __spirv_* calls, so that it can be written as IR.
func Spell(m *ir.Module) error {
	r := NewRaiser(m, Style{Env: SPVIR, Typed: m.Typed, Globals: true})
	isInstruction := func(in *ir.Value) bool { _, ok := Resolve(in.Callee()); return ok }
	var err error
	for _, f := range slices.Clip(m.Funcs) {
		if !containsInst(f, isInstruction) {
			continue
		}
		f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
			op, ok := Resolve(in.Callee())
			if !ok || err != nil {
				return in
			}
			if !takes(op.Info(), len(in.CallArgs())) {
				err = misuse(in, op).In(f.Name)
				return in
			}
			var v *ir.Value
			v, err = r.Call(b, op, in.Type, in.CallArgs())
			return v
		})
	}
	if err != nil {
		return err
	}
	m.RemoveGlobals(func(g *ir.Global) bool { _, ok := Resolve(g.Func()); return ok })
	return r.Finish()
}

func misuse(call *ir.Value, op Op) *diag.Error {
	return diag.Errorf(call.Pos, diag.Invalid, "%s cannot have %d operands", op, len(call.CallArgs())).
		Hint("call it with the operands that the SPIR-V specification gives it")
}
