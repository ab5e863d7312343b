package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/smallfloat"
	"github.com/llspv/llspv/internal/spirv/validate"
	"github.com/llspv/llspv/spvbin"
)

// LLVM has no floats of 8 or 4 bits. They travel in integers, perhaps several
// to one, and have a type of their own only around the instruction that converts them.

// smallFloats has the hook of the extensions for floats of 8 and 4 bits.
func smallFloats() extension { return extension{declaration: smallConversionWriter} }

func smallConversionWriter(f *ir.Func) callWriter {
	_, ok := smallConversion(f)
	if !ok {
		return nil
	}
	return (*functionWriter).convertSmall
}

func smallConversion(f *ir.Func) (smallfloat.Conversion, bool) {
	name, _ := mangle.Base(f.Name())
	return smallfloat.ConversionNamed(name)
}

// convertSmall translates a call to a function such as __builtin_spirv_ConvertE4M3ToFP16EXT.
func (e *functionWriter) convertSmall(in *ir.Value) {
	c, _ := smallConversion(in.Callee())
	args, op := in.CallArgs(), c.Op()
	seeds := len(args) - 1
	if c.Stochastic && seeds != 1 && seeds != 2 || !c.Stochastic && seeds != 0 {
		diag.Bail(validate.Misuse(e.Pos, op, c.Name()+" has the wrong number of arguments"))
	}
	lanes := e.lanesIn(args[0].Type, c.From)
	if lanes == 0 || lanes != e.lanesIn(in.Type, c.To) {
		err := validate.Misuse(e.Pos, op, c.Name()+" cannot turn "+args[0].Type.String()+" into "+in.Type.String())
		diag.Bail(err.Hint("give both sides as many numbers of their formats; the type i4 needs --spirv-ext=+SPV_INTEL_int4"))
	}
	operands := e.appendIDs(nil, args)
	from := e.formatType(args[0].Type, c.From, lanes)
	if from != e.typeID(args[0].Type) {
		id := e.NewID()
		e.Define(&e.Code, spvbin.OpBitcast, from, id, operands[:1])
		operands[0] = id
	}
	to := e.formatType(in.Type, c.To, lanes)
	if to == e.typeID(in.Type) {
		e.result(in, op, operands...)
		return
	}
	id := e.NewID()
	e.Define(&e.Code, op, to, id, operands)
	if c.Saturates() {
		e.Decorate(id, spvbin.DecorationSaturatedToLargestFloat8NormalConversionEXT)
	}
	e.result(in, spvbin.OpBitcast, id)
}

// wholeMatrix is the number of lanes that a cooperative matrix counts as.
const wholeMatrix = -1

// lanesIn returns how many numbers of a format a type holds, or 0 if it cannot hold them.
func (e *functionWriter) lanesIn(t *ir.Type, format smallfloat.Format) int {
	scalar, lanes := t.Scalar(), max(1, int(t.Len))
	matrix, ok := e.matrixOf(t)
	if ok {
		scalar, lanes = matrix.Types[0], wholeMatrix
	}
	switch {
	case format == smallfloat.FP16 && scalar.Kind == ir.HalfKind,
		format == smallfloat.BF16 && scalar.Kind == ir.BFloatKind:
		return lanes
	case format < smallfloat.Int4 || !scalar.IsInteger() || scalar.Bits%format.Bits() != 0:
		return 0
	case lanes == wholeMatrix && scalar.Bits != format.Bits():
		return 0
	}
	return lanes * (scalar.Bits / format.Bits())
}

// formatType returns the SPIR-V type of the numbers that a value of type t holds.
func (e *functionWriter) formatType(t *ir.Type, format smallfloat.Format, lanes int) word {
	if format < smallfloat.Int4 || format == smallfloat.Int4 && lanes == wholeMatrix {
		return e.typeID(t)
	}
	var scalar word
	if format == smallfloat.Int4 {
		scalar = e.typeID(e.m.IntType(format.Bits()))
	} else {
		e.NeedEnum(spvbin.KindFPEncoding, word(format.Encoding()))
		scalar = e.internType(spvbin.OpTypeFloat, word(format.Bits()), word(format.Encoding()))
	}
	switch {
	case lanes == wholeMatrix:
		matrix, _ := e.matrixOf(t)
		return e.smallMatrix(matrix, scalar, format)
	case lanes == 1 && !t.IsVector():
		return scalar
	case lanes == 8 || lanes == 16:
		e.NeedCapability(spvbin.CapabilityVector16)
	case !slices.Contains([]int{2, 3, 4, int(t.Len)}, lanes):
		e.typeID(e.m.Vector(e.m.I8, lanes)) // takes the extension for such a length
	}
	return e.internType(spvbin.OpTypeVector, scalar, word(lanes))
}

func (e *functionWriter) smallMatrix(matrix builtin.Opaque, component word, format smallfloat.Format) word {
	if format.Bits() == 8 {
		e.NeedCapability(spvbin.CapabilityFloat8CooperativeMatrixEXT)
	} else {
		e.NeedCapability(spvbin.CapabilityFloat4E2M1CooperativeMatrixINTEL)
	}
	operands := []word{component}
	for _, n := range matrix.Ints {
		operands = append(operands, e.id(e.m.Int32(int(n))))
	}
	return e.internType(matrix.Opcode, operands...)
}
