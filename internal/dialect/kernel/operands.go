package kernel

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/spvbin"
)

// Numbers describes a scalar, a vector or a cooperative matrix of numbers. Any other type has no bits.
type Numbers struct {
	Float  bool
	Brain  bool // the floats are bfloat16
	Bits   int
	Lanes  int // of a vector
	Matrix bool

	pointer bool // to such numbers
	class   spvbin.StorageClass
}

// A numberRule says which numbers an instruction takes or gives.
type numberRule struct {
	float       bool
	brain       bool // bfloat16 will do
	least, most int
	words       string
}

var (
	floats = numberRule{true, false, 32, 32, "floating-point 32-bit"}
	shorts = numberRule{false, false, 16, 16, "integer 16-bit"}
	halves = numberRule{true, true, 16, 32, "floating-point 16-bit or 32-bit"}
)

func (r *numberRule) takes(n Numbers) bool {
	return !n.pointer && n.Float == r.float && (r.brain || !n.Brain) && n.Bits >= r.least && n.Bits <= r.most
}

func unaryRules(op spvbin.Op) (result, input *numberRule) {
	switch op {
	case spvbin.OpConvertFToBF16INTEL:
		return &shorts, &floats
	case spvbin.OpConvertBF16ToFINTEL:
		return &floats, &shorts
	case spvbin.OpRoundFToTF32INTEL:
		return &floats, &floats
	case spvbin.OpFSigmoidINTEL:
		return &halves, &halves
	default:
		return nil, nil
	}
}

// HasUnaryRule reports whether [CheckUnary] knows the instruction.
func HasUnaryRule(op spvbin.Op) bool {
	rule, _ := unaryRules(op)
	return rule != nil
}

// CheckUnary checks the types of a vendor's instruction that has one operand. It returns nil if they fit.
func CheckUnary(pos diag.Pos, op spvbin.Op, result, input Numbers) *diag.Error {
	switch gives, takes := unaryRules(op); {
	case !gives.takes(result):
		return Misuse(pos, op, "Result value must be a scalar or vector of "+gives.words+" type")
	case !takes.takes(input):
		return Misuse(pos, op, "Input value must be a scalar or vector of "+takes.words+" type")
	case result.Lanes != input.Lanes || result.Matrix != input.Matrix:
		return Misuse(pos, op, "Input type must have the same number of components as result type")
	case gives == takes && result != input:
		return Misuse(pos, op, "Input type must be the same as result type")
	}
	return nil
}

// Misuse returns the refusal of an instruction that breaks its extension's rules.
// It is laid out as llvm-spirv's, since scripts match that.
func Misuse(pos diag.Pos, op spvbin.Op, problem string) *diag.Error {
	name := op.Info().Name
	if aliases := op.Info().Aliases; len(aliases) > 0 {
		name = aliases[0] // the name that compilers know
	}
	return misuse(pos, name, problem)
}

func misuse(pos diag.Pos, name, problem string) *diag.Error {
	return diag.Errorf(pos, diag.Invalid, "InvalidInstruction: Can't translate llvm instruction:\n%s\n%s", name, problem).
		Hint("give it the operands that its extension's specification asks for")
}

// CheckModule applies [CheckUnary] to a module's instructions, and checks its block prefetches. Its error has no place.
func CheckModule(m *spvbin.Module) error {
	needed := false
	for in := range m.Insts() {
		needed = needed || HasUnaryRule(in.Op) || in.Op == spvbin.OpSubgroupBlockPrefetchINTEL
	}
	if !needed {
		return nil
	}
	numbers := map[uint32]Numbers{} // of each type, and of each value
	for in := range m.Insts() {
		switch words, info := in.Operands, in.Op.Info(); {
		case info == nil || len(words) < 2:
		case in.Op == spvbin.OpTypeInt:
			numbers[words[0]] = Numbers{Bits: int(words[1])}
		case in.Op == spvbin.OpTypeFloat:
			numbers[words[0]] = Numbers{Float: true, Brain: FormatOf(in.Op, words[1:]) == BF16, Bits: int(words[1])}
		case in.Op == spvbin.OpTypeVector && len(words) > 2:
			n := numbers[words[1]]
			n.Lanes = int(words[2])
			numbers[words[0]] = n
		case in.Op == spvbin.OpTypeCooperativeMatrixKHR || in.Op == spvbin.OpTypeJointMatrixINTEL:
			n := numbers[words[1]]
			n.Matrix = true
			numbers[words[0]] = n
		case in.Op == spvbin.OpTypePointer && len(words) > 2:
			n := numbers[words[2]]
			n.pointer, n.class = true, spvbin.StorageClass(words[1])
			numbers[words[0]] = n
		case in.Op == spvbin.OpTypeUntypedPointerKHR:
			numbers[words[0]] = Numbers{Bits: 8, pointer: true, class: spvbin.StorageClass(words[1])}
		case in.Op == spvbin.OpSubgroupBlockPrefetchINTEL:
			if problem := prefetchProblem(numbers[words[0]], numbers[words[1]]); problem != "" {
				return misuse(0, in.Op.String(), problem)
			}
		case info.HasType():
			if numbers[words[1]] = numbers[words[0]]; HasUnaryRule(in.Op) && len(words) > 2 {
				if err := CheckUnary(0, in.Op, numbers[words[0]], numbers[words[2]]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func prefetchProblem(pointer, size Numbers) string {
	switch {
	case !pointer.pointer || pointer.class != spvbin.StorageClassCrossWorkgroup:
		return "Ptr must be in CrossWorkgroup storage class"
	case pointer.Float || pointer.Bits == 0 || pointer.Lanes != 0:
		return "Ptr must point to a scalar integer type"
	case size != Numbers{Bits: 32}:
		return "NumBytes must be a 32-bit integer scalar"
	}
	return ""
}
