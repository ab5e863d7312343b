package builtin

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// SPIR-V-friendly IR calls an instruction __spirv_Name, with postfixes for what the
// operands do not show: _R and the result's type, _sat, a rounding mode, _ToGlobal or _2D.

var roundingWords = [...]string{"", "_rte", "_rtz", "_rtp", "_rtn"}

// cutModifiers takes saturation and rounding off the end of a name.
func cutModifiers(name string, op *spvop.Op) string {
	name, op.Saturated = strings.CutSuffix(name, "_sat")
	for rounding, word := range roundingWords[1:] {
		rest, ok := strings.CutSuffix(name, word)
		if ok {
			name, op.Rounding = rest, spvop.Rounding(rounding+1)
		}
	}
	name, saturated := strings.CutSuffix(name, "_sat")
	op.Saturated = op.Saturated || saturated
	return name
}

func modifiers(op spvop.Op) string {
	if op.Saturated {
		return "_sat" + roundingWords[op.Rounding]
	}
	return roundingWords[op.Rounding]
}

// parseFriendly returns the instruction that a name after "__spirv_" stands for, and its postfix.
func parseFriendly(name string) (op spvop.Op, postfix string, ok bool) {
	for _, set := range [...]spvbin.Set{spvbin.SetOpenCL, spvbin.SetGLSL} {
		rest, found := strings.CutPrefix(name, spvop.SetPrefix(set))
		if found {
			rest, postfix, _ = strings.Cut(rest, "_R")
			info := set.Lookup(strings.TrimSuffix(rest, "_"))
			if info == nil {
				info = set.Lookup(cutModifiers(rest, &op))
			}
			// Only a root can be told how to round.
			if info == nil || op != (spvop.Op{}) && (op.Saturated || info.Name != "sqrt") {
				return spvop.Op{}, "", false
			}
			op.Opcode, op.Set, op.ExtInst = spvbin.OpExtInst, set, info.Value
			return op, postfix, true
		}
	}
	name, postfix, _ = strings.Cut(cutModifiers(name, &op), "_")
	op.Opcode, ok = spvbin.LookupOp(name)
	if op.Opcode == spvbin.OpConstantComposite { // a cooperative matrix, which LLVM has no constant for
		op.Opcode = spvbin.OpCompositeConstruct
	}
	return op, postfix, ok && isCallable(op.Opcode)
}

// isCallable reports whether a call can stand for the instruction.
func isCallable(opcode spvbin.Op) bool {
	switch opcode {
	case spvbin.OpSpecConstant, spvbin.OpSpecConstantComposite, spvbin.OpConstantSampler, spvbin.OpConstantPipeStorage:
		return true
	case spvbin.OpVariable, spvbin.OpUntypedVariableKHR:
		return false
	default:
		return IsExecutable(opcode) &&
			(opcode < spvbin.OpPhi || opcode > spvbin.OpUnreachable || opcode == spvbin.OpKill)
	}
}

// IsExecutable reports whether the instruction may be in a block. It leaves out those that name a function or a set.
func IsExecutable(opcode spvbin.Op) bool {
	name := opcode.Info().Name
	for _, prefix := range [...]string{"Type", "Constant", "SpecConstant", "Decorat", "MemberDecorate", "GroupDecorate",
		"GroupMemberDecorate", "Function"} {
		if strings.HasPrefix(name, prefix) {
			return false
		}
	}
	return opcode > spvbin.OpCapability && opcode != spvbin.OpModuleProcessed && opcode != spvbin.OpExecutionModeId
}

func (l *lowerer) planFriendly(p *plan, name string) *plan {
	variable, isVariable := strings.CutPrefix(name, spvop.VariablePrefix)
	if isVariable {
		info := spvbin.KindBuiltIn.Lookup(variable)
		if info != nil && p.planVariable(spvbin.BuiltIn(info.Value)) {
			return p
		}
		return nil
	}
	var ok bool
	p.op, p.postfix, ok = parseFriendly(name)
	if !ok {
		return nil
	}
	l.hintByRule(p)
	switch { // later versions have dropped these
	case p.op.Opcode == spvbin.OpLessOrGreater:
		p.op.Opcode = spvbin.OpFOrdNotEqual
	case p.op.Opcode == spvbin.OpAtomicCompareExchangeWeak && l.env.MaxVersion >= spvbin.Version14:
		p.op.Opcode = spvbin.OpAtomicCompareExchange
	}
	p.lower = (*lowering).friendly
	return p
}

// hintByRule gives the pointers of a declaration that only says "ptr" the handles that the instruction takes and gives.
func (l *lowerer) hintByRule(p *plan) {
	list, _ := ruleOf(p.op)
	for i, w := range list[:min(len(list), 1+len(p.params))] {
		t := &p.result
		if i > 0 {
			t = &p.params[i-1]
		}
		_, isHandle := OpaqueOf(l.m, *t)
		if isHandle || !(*t).IsPointer() || w.handle() == 0 || l.env.API == target.Vulkan {
			continue
		}
		o := (Opaque{Opcode: w.handle()})
		switch {
		case o.Opcode == spvbin.OpTypeSampledImage && i == 0 && len(p.params) > 0 && isImage(l.m, p.params[0]):
			o.Types = p.params[:1]
			*t = l.m.PointerTo(o.pointee(l.m, true), (*t).Space)
		case o.handle() == nil: // the type has operands, which the rule does not give
		case w&pointsTo == 0:
			*t = l.m.PointerTo(o.pointee(l.m, true), (*t).Space)
		case (*t).Elem == nil:
			*t = l.m.PointerTo(l.handleType(o), (*t).Space)
		}
	}
	_, isHandle := OpaqueOf(l.m, p.result)
	if !isHandle && p.result.IsPointer() {
		o, ok := handleGiven(l.m, p)
		if ok {
			p.result = l.m.PointerTo(o.pointee(l.m, true), p.result.Space)
		}
	}
}

// handleGiven returns the result of an instruction for motion estimation, which has no rule.
func handleGiven(m *ir.Module, p *plan) (Opaque, bool) {
	if p.op.Opcode == spvbin.OpVmeImageINTEL && len(p.params) > 0 && isImage(m, p.params[0]) {
		return Opaque{Opcode: spvbin.OpTypeVmeImageINTEL, Types: p.params[:1]}, true
	}
	for _, r := range rowsOf(p.op) {
		result := parseSignature(r.sig).result
		if result.form == handleForm {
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

// passedByAddress returns the type of a byval argument, or nil.
func (c *lowering) passedByAddress(i int) *ir.Type {
	if c.sret != nil {
		i++
	}
	byval := c.call.Callee().Attrs.OfParam(i).Get(ir.AttrByVal)
	if byval != nil {
		return byval.Type
	}
	return nil
}

func (c *lowering) friendly() *ir.Value {
	op, operands := c.op, append(c.scratch[:0], c.args...)
	for i, v := range operands {
		if takesBool(op.Opcode, i) && v.Type.Scalar().IsInteger() && v.Type.Scalar().Bits > 1 {
			operands[i] = c.Compare(ir.NE, v, c.Zero(v.Type))
		} else if v.Type.IsPointer() && v.StripCasts().Op == ir.Function && spvop.TakesFunction(op.Opcode) {
			operands[i] = v.StripCasts()
		} else {
			t := c.passedByAddress(i)
			if t != nil && t.IsInteger() {
				operands[i] = c.Load(t, v, 0) // how C++ passes a wide integer
			}
		}
	}
	t := c.result
	if t.Kind == ir.StructKind && len(t.Fields) == 1 && len(operands) > 1 && c.passedByAddress(1) == t &&
		op.Opcode >= spvbin.OpGroupNonUniformBroadcast && op.Opcode <= spvbin.OpGroupNonUniformShuffleDown {
		wrapper := c.Load(t, operands[1], c.Layout().Align(t)) // such as SYCL's class for half
		operands[1] = c.Extract(wrapper, 0)
		return c.Insert(wrapper, c.emit(op, t.Fields[0], operands...), 0)
	}
	switch op.Opcode {
	case spvbin.OpExtInst:
		if op == spvop.CL(spvbin.CLLdexp) && len(operands) == 2 && operands[1].Type == c.I32 { // as in OpenCL C
			operands[1] = c.splat(operands[1], c.Like(c.result, c.I32))
		}
	case spvbin.OpGenericCastToPtr:
		operands = operands[:min(1, len(operands))] // SYCL passes the storage class here too
	case spvbin.OpImageRead, spvbin.OpImageSampleExplicitLod, spvbin.OpImageWrite:
		operands = c.withFriendlySign(operands)
	case spvbin.OpBuildNDRange:
		for i, v := range operands {
			dimensions, err := strconv.Atoi(strings.TrimSuffix(c.postfix, "D"))
			if err == nil && v.Type.IsPointer() {
				operands[i] = c.loadSizes(v, dimensions)
			}
		}
	}
	result := c.result
	if givesBool(op.Opcode) && result.Scalar().IsInteger() {
		result = c.Like(result, c.I1)
	}
	c.scratch = operands
	c.checkEarly(op, result, operands)
	v := c.emitMain(op, result, operands...)
	if v.Flags.Has(ir.FastMath) {
		v.Args[0] = &spvop.Declaration(c.Module, v.Callee().Native|spvop.ByName).Value
	}
	if result != c.result {
		return c.widenBool(v)
	}
	return v
}
