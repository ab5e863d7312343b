package validate

import (
	"math/bits"

	"github.com/llspv/llspv/spvbin"
)

// exclusive lists the decorations that one id cannot have together.
var exclusive = [...][2]spvbin.Decoration{
	{spvbin.DecorationRestrict, spvbin.DecorationAliased},
	{spvbin.DecorationRestrictPointer, spvbin.DecorationAliasedPointer},
	{spvbin.DecorationFPFastMathMode, spvbin.DecorationNoContraction},
	{spvbin.DecorationAlignment, spvbin.DecorationAlignmentId},
	{spvbin.DecorationMaxByteOffset, spvbin.DecorationMaxByteOffsetId},
}

// decoration returns what is wrong with an OpDecorate or OpDecorateId, or "".
func (c *checker) decoration(in spvbin.Inst) string {
	id, d, operands := in.Operands[0], spvbin.Decoration(in.Operands[1]), in.Operands[2:]
	target := c.Definition(id)
	allowed := placeFor(d)
	switch {
	case d == spvbin.DecorationBuiltIn && target.Op == spvbin.OpSpecConstantComposite: // the work-group size
	case allowed == nowhere || d == spvbin.DecorationOffset && !c.isShader():
		return "is only for the members of a struct"
	case allowed != anywhere && allowed&c.placeOf(target) == 0:
		return "is only for " + allowed.String()
	}
	if !c.record(id, d, operands) {
		return "is given twice"
	}
	for _, pair := range exclusive {
		for i := range pair {
			if pair[i] == d && c.has(id, pair[1-i]) {
				return "cannot stand beside " + pair[1-i].String()
			}
		}
	}
	return c.particular(d, target, operands)
}

// kindBit returns the bit of a frequent decoration, which spares it the map, or 0.
func kindBit(d spvbin.Decoration) uint64 {
	switch {
	case d <= spvbin.DecorationMaxByteOffsetId:
		return 1 << d
	case d == spvbin.DecorationNoSignedWrap:
		return 1 << 62
	case d == spvbin.DecorationNoUnsignedWrap:
		return 1 << 63
	}
	return 0
}

func (c *checker) has(id uint32, d spvbin.Decoration) bool {
	return c.kinds[c.Of(id).LinkKey()]&kindBit(d) != 0 ||
		kindBit(d) == 0 && c.seen[topic{spvbin.OpDecorate, id, uint32(d), 0}]
}

// record notes a decoration, and reports whether it is new or may be repeated.
func (c *checker) record(id uint32, d spvbin.Decoration, operands []uint32) bool {
	switch d {
	case spvbin.DecorationUserSemantic, spvbin.DecorationArgumentAttributeINTEL:
		return true
	case spvbin.DecorationFuncParamAttr:
		attribute := spvbin.FunctionParameterAttribute(operands[0])
		if attribute == spvbin.FunctionParameterAttributeSext { // the two exclude each other
			attribute = spvbin.FunctionParameterAttributeZext
		}
		return c.claim(topic{spvbin.OpDecorate, id, uint32(d), uint32(attribute)})
	case spvbin.DecorationCacheControlLoadINTEL, spvbin.DecorationCacheControlStoreINTEL, // for each level
		spvbin.DecorationFunctionRoundingModeINTEL, spvbin.DecorationFunctionDenormModeINTEL, // for each width
		spvbin.DecorationFunctionFloatingPointModeINTEL:
		return c.claim(topic{spvbin.OpDecorate, id, uint32(d), operands[0]})
	}
	bit := kindBit(d)
	if bit == 0 {
		return c.claim(topic{spvbin.OpDecorate, id, uint32(d), 0})
	}
	kinds := &c.kinds[c.Of(id).LinkKey()]
	isNew := *kinds&bit == 0
	*kinds |= bit
	return isNew
}

// particular checks the rules of one decoration, which is in a place that it may have.
func (c *checker) particular(d spvbin.Decoration, target spvbin.Inst, operands []uint32) string {
	switch d {
	case spvbin.DecorationAlignment:
		return unless(bits.OnesCount32(operands[0]) == 1, "needs a power of two")
	case spvbin.DecorationAlignmentId:
		n, ok := c.integer(operands[0])
		return unless(ok && bits.OnesCount32(n) == 1, "needs an integer constant that is a power of two")
	case spvbin.DecorationMaxByteOffsetId:
		_, ok := c.integer(operands[0])
		return unless(ok, "needs an integer constant")
	case spvbin.DecorationUniformId:
		n, ok := c.word(operands[0])
		scope := spvbin.Scope(n)
		return unless(ok && (scope == spvbin.ScopeWorkgroup || scope == spvbin.ScopeSubgroup),
			"needs a group's scope, as an i32")
	case spvbin.DecorationConditionalINTEL:
		return "needs a specialization constant, which metadata cannot name"
	case spvbin.DecorationAliasScopeINTEL, spvbin.DecorationNoAliasINTEL:
		return unless(c.Definition(operands[0]).Op == spvbin.OpAliasScopeListDeclINTEL, "needs a list of scopes")
	case spvbin.DecorationNoSignedWrap, spvbin.DecorationNoUnsignedWrap:
		return unless(mayWrap(target.Op), "is only for integer sums, differences, products, negations and left shifts")
	case spvbin.DecorationSaturatedConversion:
		return unless(convertsToInteger(target.Op), "is only for a conversion to an integer")
	case spvbin.DecorationSaturatedToLargestFloat8NormalConversionEXT:
		return unless(c.convertsToFloat8(target), "is only for a conversion to a float of 8 bits")
	case spvbin.DecorationFPRoundingMode:
		return c.rounding(target, spvbin.FPRoundingMode(operands[0]))
	case spvbin.DecorationFPFastMathMode:
		return c.fastMath(target, spvbin.FPFastMathMode(operands[0]))
	case spvbin.DecorationLinkageAttributes:
		return c.linkage(target, spvbin.LinkageType(operands[len(operands)-1]))
	case spvbin.DecorationNonWritable, spvbin.DecorationNonReadable:
		return c.access(d, target)
	default:
		return ""
	}
}

func mayWrap(op spvbin.Op) bool {
	switch op {
	case spvbin.OpIAdd, spvbin.OpISub, spvbin.OpIMul, spvbin.OpShiftLeftLogical, spvbin.OpSNegate, spvbin.OpExtInst:
		return true
	default:
		return false
	}
}

func convertsToInteger(op spvbin.Op) bool {
	return op == spvbin.OpConvertFToU || op == spvbin.OpConvertFToS || op == spvbin.OpUConvert ||
		op == spvbin.OpSConvert
}

func (c *checker) convertsToFloat8(target spvbin.Inst) bool {
	t := c.TypeOf(target)
	for t.Op == spvbin.OpTypeVector || t.Op == spvbin.OpTypeCooperativeMatrixKHR {
		t = c.Definition(t.Operands[1])
	}
	return t.Op == spvbin.OpTypeFloat && t.Operands[1] <= 8 && target.Op != spvbin.OpBitcast
}

func (c *checker) rounding(target spvbin.Inst, mode spvbin.FPRoundingMode) string {
	if c.isShader() {
		isKnown := mode == spvbin.FPRoundingModeRTE || mode == spvbin.FPRoundingModeRTZ
		stores := c.declares(spvbin.CapabilityStorageBuffer16BitAccess)
		return unless(target.Op == spvbin.OpFConvert && isKnown && stores,
			"is only for a conversion to a half that a buffer stores, with RTE or RTZ")
	}
	const problem = "is only for a conversion to or from a float"
	switch target.Op {
	case spvbin.OpConvertFToU, spvbin.OpConvertFToS, spvbin.OpConvertSToF, spvbin.OpConvertUToF, spvbin.OpFConvert:
		return ""
	case spvbin.OpFDiv:
		return unless(c.declares(spvbin.CapabilityRoundedDivideSqrtINTEL), problem)
	case spvbin.OpExtInst:
		isRoot := spvbin.CLOp(target.Operands[3]) == spvbin.CLSqrt
		return unless(isRoot && c.declares(spvbin.CapabilityRoundedDivideSqrtINTEL), problem)
	default:
		return problem
	}
}

func (c *checker) fastMath(target spvbin.Inst, mode spvbin.FPFastMathMode) string {
	problem := fastMathProblem(mode)
	if problem != "" {
		return problem
	}
	if mode&spvbin.FPFastMathModeFast != 0 && c.hasFastMathDefault {
		return "cannot be Fast where an entry point has FPFastMathDefault"
	}
	switch op := target.Op; {
	case op == spvbin.OpFAdd, op == spvbin.OpFSub, op == spvbin.OpFMul, op == spvbin.OpFDiv, op == spvbin.OpFRem,
		op == spvbin.OpFMod:
		return ""
	case c.declares(spvbin.CapabilityFloatControls2):
		return unless(target.At > c.firstBody && c.placeOf(target)&(value|parameter) == value,
			"is only for an instruction")
	case op == spvbin.OpFNegate, op == spvbin.OpExtInst, op == spvbin.OpOrdered, op == spvbin.OpUnordered,
		op >= spvbin.OpFOrdEqual && op <= spvbin.OpFUnordGreaterThanEqual:
		return unless(c.Module.Version >= spvbin.Version16, "needs SPIR-V 1.6 on "+op.String())
	}
	return "is only for arithmetic on floats, and comparisons of them"
}

func fastMathProblem(mode spvbin.FPFastMathMode) string {
	const lesser = spvbin.FPFastMathModeAllowContract | spvbin.FPFastMathModeAllowReassoc
	transforms := mode&spvbin.FPFastMathModeAllowTransform != 0
	return unless(!transforms || mode&lesser == lesser, "needs AllowContract and AllowReassoc beside AllowTransform")
}

func (c *checker) linkage(target spvbin.Inst, kind spvbin.LinkageType) string {
	imports := kind == spvbin.LinkageTypeImport
	switch target.Op {
	case spvbin.OpVariable:
		return unless(!imports || len(target.Operands) == 3, "cannot import a variable that has an initializer")
	case spvbin.OpUntypedVariableKHR:
		return unless(!imports || len(target.Operands) <= 4, "cannot import a variable that has an initializer")
	}
	if c.entries[target.Operands[1]] {
		return "is not for an entry point"
	}
	return unless(imports != c.hasBody(target), "must import a declaration, and export a definition")
}

func (c *checker) hasBody(in spvbin.Inst) bool {
	for in.Op != spvbin.OpLabel && in.Op != spvbin.OpFunctionEnd {
		in, _ = c.Module.InstAt(in.At + 1 + len(in.Operands))
	}
	return in.Op == spvbin.OpLabel
}

// access checks NonWritable and NonReadable.
func (c *checker) access(d spvbin.Decoration, target spvbin.Inst) string {
	found := c.placeOf(target)
	if d == spvbin.DecorationNonWritable && found&localVariable != 0 && target.Op == spvbin.OpVariable &&
		c.Module.Version >= spvbin.Version14 {
		return ""
	}
	return unless(found&resource != 0, "is only for a shader's buffers and storage images")
}
