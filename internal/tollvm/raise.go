package tollvm

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// nonSemanticSet stands for an unknown set whose instructions may be dropped. Any other unknown set is zero.
const nonSemanticSet spvbin.Set = 0xff

func (t *spirvReader) importedSet(words []uint32) spvbin.Set {
	name, _ := t.text(words)
	set := spvbin.LookupSet(name)
	if set == 0 && strings.HasPrefix(name, "NonSemantic.") {
		return nonSemanticSet
	}
	return set
}

// setOf returns the set of an OpExtInst.
func (t *spirvReader) setOf(in spvbin.Inst) spvbin.Set {
	t.expect(in.Operands[2], spvbin.OpExtInstImport)
	return t.entry(spvbin.ID(in.Operands[2])).set
}

// isSemantic reports whether an OpExtInst bears on what the program does.
func (t *bodyReader) isSemantic(in spvbin.Inst) bool {
	set := t.setOf(in)
	return set == 0 || set == spvbin.SetOpenCL || set == spvbin.SetGLSL ||
		set == spvbin.SetDebugPrintf && t.flavor.isLogical()
}

func (t *bodyReader) extInst(typ *ir.Type, in spvbin.Inst) *ir.Value {
	set, number := t.setOf(in), in.Operands[3]
	info := set.Inst(number)
	if info == nil {
		name, _ := t.text(t.lookup(in.Operands[2]).Operands[1:])
		t.unsupported("instruction %d of the set %q", number, name)
	}
	op := spvop.CL(spvbin.CLOp(number))
	if set == spvbin.SetGLSL {
		op = spvop.GLSL450(spvbin.GLSLOp(number))
	}
	return t.callBuiltin(op, typ, t.builtinArguments(info, in.Operands[4:]))
}

// raise turns an instruction that LLVM has no counterpart of into a call to a builtin.
func (t *bodyReader) raise(in spvbin.Inst, result *ir.Type) *ir.Value {
	if !builtin.IsExecutable(in.Op) || t.folding() {
		t.invalid("cannot stand here")
	}
	return t.callBuiltin(t.builtinOp(in), result, t.builtinArguments(in.Op.Info(), t.withLiteralMask(in)))
}

// builtinOp returns an instruction's operation, with what its decorations add.
func (t *bodyReader) builtinOp(in spvbin.Inst) spvop.Op {
	op := spvop.Core(in.Op)
	if !isConversion(in.Op) {
		return op
	}
	e := t.entry(spvbin.ID(in.Operands[1]))
	op.Rounding = t.roundingOf(e)
	op.Saturated = t.has(e, spvbin.DecorationSaturatedConversion) ||
		t.has(e, spvbin.DecorationSaturatedToLargestFloat8NormalConversionEXT)
	return op
}

// builtinArguments decodes operands by the grammar. Literals and enumerants become i32 constants.
func (t *bodyReader) builtinArguments(info *spvbin.Info, words []uint32) []*ir.Value {
	args := t.arguments[:0]
	rest, ok := info.Walk(words, 1, func(kind spvbin.Kind, operand []uint32) {
		switch {
		case kind == spvbin.KindIDResultType || kind == spvbin.KindIDResult:
		case kind == spvbin.KindLiteralString:
			t.unsupported("%s", t.at.Op)
		case kind.Category() != spvbin.CategoryID:
			args = append(args, t.m.Int32(int(operand[0])))
		case t.at.Op == spvbin.OpCooperativeMatrixLengthKHR && t.isCooperative(operand[0]):
			args = append(args, t.m.Zero(t.typ(operand[0])))
		case len(args) == 0 && (t.at.Op == spvbin.OpUntypedAccessChainKHR ||
			t.at.Op == spvbin.OpUntypedInBoundsAccessChainKHR) &&
			t.isCooperative(operand[0]): // the name gives the base's type
		default:
			args = append(args, t.valueOf(operand[0]))
		}
	})
	if !ok || len(rest) > 0 {
		t.invalid("has the wrong operands for %s", info.Name)
	}
	t.arguments = args
	return args
}

// valueOf is value for an operand that the verifier may never see.
func (t *bodyReader) valueOf(id uint32) *ir.Value {
	v := t.value(id)
	t.valueType(v.Type)
	return v
}

func (t *bodyReader) callBuiltin(op spvop.Op, result *ir.Type, args []*ir.Value) *ir.Value {
	v, err := t.raiser.Call(t.b, op, result, args)
	t.check(err)
	return v
}

// defines reports whether the module has a body for f, which may not be translated yet.
func (t *translator) defines(f *ir.Func) bool {
	return slices.ContainsFunc(t.translated, func(fn *function) bool { return fn.Func == f && fn.blocks > 0 })
}
