package spvbin

import (
	"strconv"
	"strings"
)

// Text returns the module in llvm-spirv's text form, which [Decode] reads: a
// line for each instruction, with its length in words, its name and its
// operands. What the grammar does not know is written as numbers.
func (m *Module) Text() []byte {
	w := textWriter{out: make([]byte, 0, 7*len(m.Words)+64), sets: importedSets{}, gaps: 2}
	w.numbers([]uint32{Magic, uint32(m.Version), m.Generator, uint32(m.Bound), 0})
	w.out = append(w.out, '\n')
	for in := range m.Insts() {
		w.blankLinesBefore(in.Op)
		w.instruction(in)
		w.out = append(w.out, '\n')
		if blankLineAfter(in.Op) && 1+len(in.Operands) < MaxInstWords {
			w.out = append(w.out, '\n')
		}
	}
	w.leaveGaps(0)
	return w.out
}

type textWriter struct {
	out  []byte
	sets importedSets
	in   Inst
	gaps int // blank lines still to come: one before the global extended instructions, and one after
}

func (w *textWriter) blankLinesBefore(op Op) {
	switch {
	case op == OpLabel || op == OpFunctionEnd:
		w.out = append(w.out, '\n')
	case op == OpFunction:
		w.leaveGaps(0)
	case isExtInst(op):
		w.leaveGaps(1)
	}
}

// blankLineAfter holds for the end of a function, and for what SPV_INTEL_long_composites may continue but does not.
func blankLineAfter(op Op) bool {
	return op == OpFunctionEnd || op == OpTypeStruct || op == OpConstantComposite || op == OpSpecConstantComposite ||
		op == OpCompositeConstruct
}

func (w *textWriter) leaveGaps(left int) {
	for ; w.gaps > left; w.gaps-- {
		w.out = append(w.out, '\n')
	}
}

func (w *textWriter) instruction(in Inst) {
	w.in = in
	w.sets.note(in.Op, in.Operands)
	w.numbers([]uint32{uint32(1 + len(in.Operands))})
	info := in.Op.Info()
	if info == nil {
		w.numbers([]uint32{uint32(in.Op)})
		w.numbers(in.Operands)
		return
	}
	w.name(info.textName(), nil)
	written := 0
	info.Walk(in.Operands, 1, func(kind Kind, words []uint32) {
		w.operand(kind, words, written)
		written += len(words)
	})
	w.numbers(in.Operands[written:])
}

// architectureOpcode is the operand of OpSpecConstantArchitectureINTEL that is an opcode.
const architectureOpcode = 4

func (w *textWriter) operand(kind Kind, words []uint32, index int) {
	switch op := w.in.Op; {
	case kind == KindLiteralString:
		w.quoted(words)
	case kind == KindCapability && op != OpSpecConstantCapabilitiesINTEL, kind == KindDecoration,
		kind == KindLinkageType,
		kind == KindHostAccessQualifier, kind == KindInitializationModeQualifier:
		w.name(kind.TextName(words[0]), words)
	case isExtInst(op) && index == extInstNumber:
		w.name(w.sets[w.in.Operands[index-1]].textName(words[0]), words)
	case op == OpSpecConstantArchitectureINTEL && index == architectureOpcode && words[0] <= 0xffff &&
		Op(words[0]).Info() != nil:
		w.name(Op(words[0]).Info().Name, words)
	default:
		w.numbers(words)
	}
}

func (w *textWriter) numbers(words []uint32) {
	for _, word := range words {
		w.out = append(strconv.AppendUint(w.out, uint64(word), 10), ' ')
	}
}

// name writes a name or, if it is empty, the words that it stands for.
func (w *textWriter) name(name string, words []uint32) {
	if name == "" {
		w.numbers(words)
		return
	}
	w.out = append(append(w.out, name...), ' ')
}

func (w *textWriter) quoted(words []uint32) {
	text, _ := String(words)
	if strings.HasSuffix(text, `\`) { // the form escapes only quotes, so it has no spelling for this
		w.numbers(words)
		return
	}
	w.out = append(w.out, '"')
	w.out = append(w.out, strings.ReplaceAll(text, `"`, `\"`)...)
	w.out = append(w.out, '"', ' ')
}
