package compare

// rule is a change that is known to be safe in the direction from the original to the other module.
type rule uint8

const (
	ruleRenaming rule = iota
	ruleOrdering
	ruleDeadCode
	ruleUnusedDeclaration
	rulePointerCast
	ruleAddress
	ruleBool
	ruleWidth
	ruleLanes
	ruleCommuted
	ruleUndefined
	ruleFreeze
	rulePinned
	ruleFlags
	ruleAlignment
	ruleAtomicOrder
	ruleBuiltinName
	ruleIntrinsic
	ruleFMulAdd
	ruleConversion
	ruleMemset
	ruleMarker
	ruleClaim
	ruleConstraint
	ruleHint
	ruleDebugInfo
	ruleDescription
	ruleLocalLinkage
	ruleConvention
	ruleWrapper
	ruleTarget
	ruleProof
	ruleInlined
	numRules
)

// rules is what docs/reference/rules.md lists.
var rules = [numRules]struct{ name, summary, reason string }{
	ruleRenaming: {"renaming", "a value, block, type or local symbol has another name",
		"No other module can see such a name."},
	ruleOrdering: {"ordering", "blocks, globals, phi edges, switch cases or pure instructions are in another order",
		"Only data flow, control flow and the order of effects give a program its meaning."},
	ruleDeadCode: {"dead-code", "code or a local symbol that nothing uses went",
		"It had no effect. An unused load or division that came is a finding, since it may trap."},
	ruleUnusedDeclaration: {"unused-declaration", "a declaration that nothing uses came or went",
		"A linker never has to resolve it."},
	rulePointerCast: {"pointer-cast", "a pointer bitcast or a getelementptr of offset zero came or went",
		"It gives the address that it was given."},
	ruleAddress: {"address", "an address is computed or compared through other types",
		"The byte offsets and strides are the same under each module's data layout."},
	ruleBool: {"bool", "a conversion to or from i1 is a select or a comparison, or i1 arithmetic is logic",
		"Both forms have the same truth table."},
	ruleWidth: {"width", "a switch or a test for equality looks at the same bits of a value in an integer of another width",
		"The other bits are zero in the value and in each constant."},
	ruleLanes: {"lanes", "a scalar is repeated in each lane, or a lane is read from where it was put",
		"Every lane holds the same value as before."},
	ruleCommuted: {"commuted", "the operands of a commutative operation are swapped",
		"The result does not depend on their order."},
	ruleUndefined: {"undefined", "poison became any value, undef became a constant, or unreachable became a return",
		"The original allowed any outcome there. The way back is a finding."},
	ruleFreeze: {"freeze", "a freeze went whose operand is never poison",
		"It did nothing. Where only the other module's operand is never poison, one value stands for it at each use."},
	rulePinned: {"pinned", "the freezes went, and a load that fed one became volatile",
		"It reads the same memory once, and what a device has there is bits, never poison."},
	ruleFlags: {"weaker-flags", "a flag such as nsw, exact, inbounds, tail or a fast-math flag went",
		"Such a flag only gives the optimiser leave. Gaining one is a finding."},
	ruleAlignment: {"alignment", "an access claims less alignment, or a variable gets more",
		"Every address still has the alignment that is claimed for it. The way back is a finding."},
	ruleAtomicOrder: {"stronger-ordering",
		"an atomic operation has a stronger ordering or a wider scope, or a barrier orders more memory",
		"It allows only executions that the original allowed."},
	ruleBuiltinName: {"builtin-name",
		"a builtin is called by another of its names, or by another overload for the same bits",
		"OpenCL C defines both alike. Signedness counts wherever it changes the result."},
	ruleIntrinsic: {"intrinsic", "a function is spelled as an intrinsic, an OpenCL builtin or an instruction, such as llvm.maxnum and fmax, or isless and fcmp olt",
		"Both have the same special cases, and the second is no less accurate than LLVM or OpenCL says of the first."},
	ruleFMulAdd: {"fmuladd", "llvm.fmuladd is mad, fma, or a multiply and an add",
		"llvm.fmuladd leaves it to the target whether the product is rounded, and so does mad. All of its uses must get one value."},
	ruleConversion: {"conversion", "a convert_ builtin with the default rounding is the cast instruction",
		"Both round alike, and neither promises a value for a number out of range."},
	ruleMemset: {"memset", "llvm.memset is a store of that byte, or a copy from a constant or a scratch variable that holds it",
		"It writes the same bytes."},
	ruleMarker: {"marker", "a lifetime marker, an assumption, an expectation or an unused token went",
		"It computed nothing. One that limits a claim, such as a lifetime's start or llvm.sideeffect, may go only with that claim."},
	ruleClaim: {"dropped-claim", "an attribute or metadata that makes a promise went or got weaker, such as noalias, memory or !tbaa",
		"A program that keeps the promise runs alike without it. Gaining one is a finding."},
	ruleConstraint: {"gained-constraint", "an attribute that restrains the optimiser came, such as convergent",
		"It only rules transformations out. Losing one is a finding."},
	ruleHint: {"hint", "a hint came or went, such as dso_local, a comdat, noinline, a tuning attribute or !prof",
		"It affects how code is made, not what the code computes."},
	ruleDebugInfo: {"debug-info", "debug information, which is a hint, was lost or changed",
		"It describes the source and has no effect."},
	ruleDescription: {"description", "metadata that describes the module or a kernel's arguments came, went or changed",
		"Only tools and queries read it. Required sizes, execution modes and decorations are not in this class."},
	ruleLocalLinkage: {"local-linkage",
		"a local symbol, an inline function or constant, or a shader's helper or shared memory, has another local linkage",
		"No other module can see it either way, or each that uses it has an equal copy whose address does not matter."},
	ruleConvention: {"calling-convention", "a function has spir_func in place of the C or fast convention",
		"SPIR-V has one convention for functions, and the calls still agree with their callee."},
	ruleWrapper: {"kernel-wrapper", "a kernel only passes its arguments to a new function that has its old body",
		"The same code runs on the same arguments."},
	ruleTarget: {"target", "the triple or the data layout is spelled another way",
		"Both are SPIR targets with the same pointers, and each type in use is compared under its own layout."},
	ruleProof: {"proof", "code was rewritten, and proved to stand in for the original",
		"The prover has shown it for every input."},
	ruleInlined: {"proved-in-callers", "a local function or constant changed, and all that use it were proved",
		"Nothing else can reach it, and those proofs looked into it."},
}

// RuleNames returns the name of each rule.
func RuleNames() []string {
	var names []string
	for _, r := range rules {
		names = append(names, r.name)
	}
	return names
}

// ruleCounts says how often each rule was needed.
type ruleCounts [numRules]int32

func (r *ruleCounts) add(other *ruleCounts) {
	for i, n := range other {
		r[i] += n
	}
}

func (r *ruleCounts) names() []string {
	var names []string
	for i, n := range r {
		if n > 0 {
			names = append(names, rules[i].name)
		}
	}
	return names
}

func (r *ruleCounts) uses() []RuleUse {
	uses := []RuleUse{}
	for i, n := range r {
		if n > 0 {
			uses = append(uses, RuleUse{rules[i].name, rules[i].summary, int(n)})
		}
	}
	return uses
}
