package kernel

import (
	"github.com/llspv/llspv/diagnostic"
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
	floats = numberRule{true, false, 32, 32, "32-bit floats"}
	shorts = numberRule{false, false, 16, 16, "16-bit integers"}
	halves = numberRule{true, true, 16, 32, "floats of 16 or 32 bits"}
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
	gives, takes := unaryRules(op)
	switch {
	case !gives.takes(result):
		return WrongOperand(pos, op, "result", gives.words)
	case !takes.takes(input):
		return WrongOperand(pos, op, "input", takes.words)
	case result.Lanes != input.Lanes || result.Matrix != input.Matrix:
		return WrongOperand(pos, op, "input", "of the result's length")
	case gives == takes && result != input:
		return WrongOperand(pos, op, "input", "of the result's type")
	}
	return nil
}

// Misuse returns the refusal of an instruction that breaks its extension's rules.
func Misuse(pos diag.Pos, op spvbin.Op, problem string) *diag.Error {
	name := op.Info().Name
	if aliases := op.Info().Aliases; len(aliases) > 0 {
		name = aliases[0] // the name that compilers know
	}
	return diag.New(pos, diagnostic.InvalidOperands, "Op%s: %s", name, problem).
		With(diag.Facts{Subject: name}).
		Hint("give it the operands that its extension's specification asks for")
}

// WrongOperand is [Misuse] for an instruction of which one part is not what it must be.
func WrongOperand(pos diag.Pos, op spvbin.Op, part, mustBe string) *diag.Error {
	err := Misuse(pos, op, "its "+part+" must be "+mustBe)
	err.Facts.Part, err.Facts.Needs = part, mustBe
	return err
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
			if err := checkPrefetch(numbers[words[0]], numbers[words[1]]); err != nil {
				return err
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

func checkPrefetch(pointer, size Numbers) error {
	const op = spvbin.OpSubgroupBlockPrefetchINTEL
	switch {
	case !pointer.pointer || pointer.class != spvbin.StorageClassCrossWorkgroup:
		return WrongOperand(0, op, "pointer", "in CrossWorkgroup")
	case pointer.Float || pointer.Bits == 0 || pointer.Lanes != 0:
		return WrongOperand(0, op, "pointee", "an integer")
	case size != Numbers{Bits: 32}:
		return WrongOperand(0, op, "size", "a 32-bit integer")
	}
	return nil
}
