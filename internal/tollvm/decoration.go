package tollvm

import (
	"cmp"
	"iter"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// decoration is a decoration or an execution mode, with all the operands that the grammar demands.
type decoration struct {
	kind   spvbin.Decoration
	words  []uint32
	member int32
	byID   bool // its operands are ids
}

// checkAnnotation checks the operands of a decoration or an execution mode, and notes the rare ones.
func (t *spirvReader) checkAnnotation(in spvbin.Inst) {
	words := in.Operands
	switch in.Op {
	case spvbin.OpDecorate, spvbin.OpDecorateId, spvbin.OpDecorateString:
		t.checkParameters(spvbin.KindDecoration, words[1:])
		if spvbin.Decoration(words[1]) == spvbin.DecorationConditionalINTEL {
			diag.Bail(t.problem(diag.Unsupported, "the module holds function variants for several devices").
				Hint("choose a device with --fnvar-spec-enable and the other --fnvar flags"))
		}
		t.noteDecoration(spvbin.Decoration(words[1]), words[2:])
	case spvbin.OpMemberDecorate, spvbin.OpMemberDecorateString:
		t.checkParameters(spvbin.KindDecoration, words[2:])
		t.noteDecoration(spvbin.Decoration(words[2]), words[3:])
	case spvbin.OpExecutionMode, spvbin.OpExecutionModeId:
		t.checkParameters(spvbin.KindExecutionMode, words[1:])
		t.noteMode(spvbin.ExecutionMode(words[1]))
	}
}

// checkParameters checks the operands after the enumerant in words[0]. One that is unknown ends up in metadata.
func (t *spirvReader) checkParameters(kind spvbin.Kind, words []uint32) {
	info := kind.Enumerant(words[0])
	if info == nil {
		return
	}
	for i, operand := range info.Operands {
		if operand.Count == spvbin.One {
			t.need(words[1:], i+1)
		}
	}
}

func (t *spirvReader) linksOf(e entry) iter.Seq[index.Link] { return t.index.Links(e.Entry) }

func (t *spirvReader) decode(l index.Link) decoration {
	in := t.index.Inst(l)
	words := in.Operands[1:]
	if in.Op == spvbin.OpMemberDecorate || in.Op == spvbin.OpMemberDecorateString {
		words = words[1:]
	}
	return decoration{
		kind: spvbin.Decoration(words[0]), words: words[1:], member: l.Member,
		byID: in.Op == spvbin.OpDecorateId || in.Op == spvbin.OpExecutionModeId,
	}
}

// decorations yields those of an id as a whole, in the module's order.
func (t *spirvReader) decorations(e entry) iter.Seq[decoration] {
	return func(yield func(decoration) bool) {
		for l := range t.linksOf(e) {
			if l.Member == index.Whole && !yield(t.decode(l)) {
				return
			}
		}
	}
}

// memberDecorations yields those of the members of a struct.
func (t *spirvReader) memberDecorations(id uint32) iter.Seq[decoration] {
	return func(yield func(decoration) bool) {
		for l := range t.linksOf(t.entry(spvbin.ID(id))) {
			if l.Member >= 0 && !yield(t.decode(l)) {
				return
			}
		}
	}
}

// decorated returns the operands of an id's first decoration of a kind.
func (t *spirvReader) decorated(e entry, kind spvbin.Decoration) ([]uint32, bool) {
	for d := range t.decorations(e) {
		if d.kind == kind {
			return d.words, true
		}
	}
	return nil, false
}

func (t *spirvReader) has(e entry, kind spvbin.Decoration) bool {
	_, ok := t.decorated(e, kind)
	return ok
}

// number returns the operand of a decoration that has a literal form and an id form, or 0.
func (t *constantReader) number(e entry, literal, byID spvbin.Decoration) uint64 {
	for d := range t.decorations(e) {
		switch d.kind {
		case literal:
			return uint64(d.words[0])
		case byID:
			return t.integer(d.words[0])
		}
	}
	return 0
}

func (t *constantReader) alignmentOf(e entry) ir.Align {
	return ir.AlignOf(t.number(e, spvbin.DecorationAlignment, spvbin.DecorationAlignmentId))
}

// decorate applies the decorations of a result to its instruction, and returns
// the value that stands for the result.
func (t *translator) decorate(e entry, in *ir.Value) *ir.Value {
	var kept []decoration
	for d := range t.decorations(e) {
		switch d.kind {
		case spvbin.DecorationNoSignedWrap:
			in.Flags |= wrapFlag(in, ir.NSW)
		case spvbin.DecorationNoUnsignedWrap:
			in.Flags |= wrapFlag(in, ir.NUW)
		case spvbin.DecorationFPFastMathMode:
			in.Flags |= fastMathFlags(in, spvbin.FPFastMathMode(d.words[0]))
		case spvbin.DecorationFPMaxErrorDecorationINTEL:
			t.limitError(in, d.words[0])
		case spvbin.DecorationAliasScopeINTEL:
			t.m.Attach(in, ir.AttachAliasScope, t.aliasNode(d.words[0], spvbin.OpAliasScopeListDeclINTEL))
		case spvbin.DecorationNoAliasINTEL:
			t.m.Attach(in, ir.AttachNoAlias, t.aliasNode(d.words[0], spvbin.OpAliasScopeListDeclINTEL))
		case spvbin.DecorationBlockMatchTextureQCOM, spvbin.DecorationBlockMatchSamplerQCOM,
			spvbin.DecorationWeightTextureQCOM: // a resource is loaded anew for each use, without them
			t.unsupported("the decoration %s", d.kind)
		case spvbin.DecorationFPRoundingMode:
			if in.Op != ir.Call && !isConversion(t.at.Op) { // it rounds to nearest, and may not approximate
				kept = append(kept, d)
			}
		default:
			if !isExpressed(d.kind) {
				kept = append(kept, d)
			}
		}
	}
	if kept != nil {
		t.attach(in, "spirv.Decorations", t.decorationList(kept))
	}
	return t.annotate(e, in)
}

// isExpressed reports whether the IR says in its own terms what a decoration says, or loses nothing without it.
func isExpressed(kind spvbin.Decoration) bool {
	switch kind {
	case spvbin.DecorationAlignment, spvbin.DecorationAlignmentId, spvbin.DecorationMaxByteOffset,
		spvbin.DecorationMaxByteOffsetId,
		spvbin.DecorationLinkageAttributes, spvbin.DecorationBuiltIn, spvbin.DecorationConstant,
		spvbin.DecorationFuncParamAttr,
		spvbin.DecorationSaturatedConversion, spvbin.DecorationSaturatedToLargestFloat8NormalConversionEXT,
		spvbin.DecorationRelaxedPrecision, spvbin.DecorationNoContraction, spvbin.DecorationUniform,
		spvbin.DecorationUniformId,
		spvbin.DecorationAliased, spvbin.DecorationUserSemantic, spvbin.DecorationArgumentAttributeINTEL:
		return true
	default:
		return isAnnotation(kind) || vectorComputeAttribute(kind) != ""
	}
}

// keptDecorations returns those of a variable or parameter that go in metadata:
// all in SPIR-V friendly IR, and otherwise those that would be lost.
func (t *constantReader) keptDecorations(e entry, expressed ...spvbin.Decoration) []decoration {
	var kept []decoration
	for d := range t.decorations(e) {
		if t.opts.Builtins == builtin.SPVIR || !isExpressed(d.kind) && !slices.Contains(expressed, d.kind) {
			kept = append(kept, d)
		}
	}
	if kept != nil && t.definition(e).Op == spvbin.OpFunctionParameter { // FPGA compilers read them as one list
		return slices.Collect(t.decorations(e))
	}
	return kept
}

// decorationList returns decorations as SPIR-V friendly IR holds them, in order of kind.
func (t *constantReader) decorationList(list []decoration) *ir.Metadata {
	slices.SortStableFunc(list, func(a, b decoration) int { return cmp.Compare(a.kind, b.kind) })
	nodes := make([]*ir.Metadata, len(list))
	for i, d := range list {
		nodes[i] = t.m.Tuple(t.enumerantMetadata(spvbin.KindDecoration, d)...)
	}
	return t.m.Tuple(nodes...)
}

// enumerantMetadata returns the number of a decoration or execution mode, then its operands.
func (t *constantReader) enumerantMetadata(kind spvbin.Kind, d decoration) []*ir.Metadata {
	ops := []*ir.Metadata{t.m.MDInt32(int(d.kind))}
	var operands []spvbin.Operand
	info := kind.Enumerant(uint32(d.kind))
	if info != nil {
		operands = info.Operands
	}
	for i, words := 0, d.words; len(words) > 0; i++ {
		switch {
		case i < len(operands) && operands[i].Kind == spvbin.KindLiteralString:
			var text string
			text, words = t.text(words)
			ops = append(ops, t.m.MDString(text))
		case d.byID:
			ops, words = append(ops, t.m.MDValue(t.constant(words[0]))), words[1:]
		default:
			ops, words = append(ops, t.m.MDInt32(int(words[0]))), words[1:]
		}
	}
	return ops
}

func (t *constantReader) attach(v *ir.Value, name string, node *ir.Metadata) {
	t.m.Attach(v, t.m.AttachKind(name), node)
}

// numbers returns the node !{i32 words...}.
func (t *constantReader) numbers(words ...uint32) *ir.Metadata {
	ops := make([]*ir.Metadata, len(words))
	for i, word := range words {
		ops[i] = t.m.MDInt32(int(word))
	}
	return t.m.Tuple(ops...)
}

// texts returns the node !{!"texts"...}.
func (t *constantReader) texts(texts ...string) *ir.Metadata {
	ops := make([]*ir.Metadata, len(texts))
	for i, text := range texts {
		ops[i] = t.m.MDString(text)
	}
	return t.m.Tuple(ops...)
}
