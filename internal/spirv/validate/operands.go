package validate

import (
	"context"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/internal/spirv/smallfloat"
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
	aliases := op.Info().Aliases
	if len(aliases) > 0 {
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

// Operands applies [CheckUnary] to a module's instructions, and checks its block prefetches.
// Those errors have no place.
func Operands(ctx context.Context, m *spvbin.Module) error {
	var checked []spvbin.Inst
	for in := range m.Insts() {
		if HasUnaryRule(in.Op) || in.Op == spvbin.OpSubgroupBlockPrefetchINTEL {
			checked = append(checked, in)
		}
	}
	if checked == nil {
		return nil
	}
	x, err := index.New(ctx, m)
	if err != nil {
		return err
	}
	numbersIn := func(value uint32) Numbers { return numbersOf(x, x.TypeOf(x.Definition(value))) }
	for _, in := range checked {
		var err *diag.Error
		if HasUnaryRule(in.Op) {
			err = CheckUnary(0, in.Op, numbersIn(in.Operands[1]), numbersIn(in.Operands[2]))
		} else {
			err = checkPrefetch(numbersIn(in.Operands[0]), numbersIn(in.Operands[1]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// numbersOf describes a type, from the outside in.
func numbersOf(x *index.Index, t spvbin.Inst) Numbers {
	var n Numbers
	switch t.Op {
	case spvbin.OpTypeUntypedPointerKHR:
		return Numbers{Bits: 8, pointer: true, class: spvbin.StorageClass(t.Operands[1])}
	case spvbin.OpTypePointer:
		n.pointer, n.class = true, spvbin.StorageClass(t.Operands[1])
		t = x.Definition(t.Operands[2])
	}
	switch t.Op {
	case spvbin.OpTypeVector:
		n.Lanes = int(t.Operands[2])
		t = x.Definition(t.Operands[1])
	case spvbin.OpTypeCooperativeMatrixKHR, spvbin.OpTypeJointMatrixINTEL:
		n.Matrix = true
		t = x.Definition(t.Operands[1])
	}
	if t.Op == spvbin.OpTypeInt || t.Op == spvbin.OpTypeFloat {
		n.Bits = int(t.Operands[1])
		n.Float = t.Op == spvbin.OpTypeFloat
		n.Brain = n.Float && smallfloat.FormatOf(t.Op, t.Operands[1:]) == smallfloat.BF16
	}
	return n
}

func checkPrefetch(pointer, size Numbers) *diag.Error {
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
