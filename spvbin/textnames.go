package spvbin

import "strings"

// textSpelling is an enumerant that llvm-spirv spells in a way that the grammar does not list.
type textSpelling struct {
	kind  Kind
	value uint32
	name  string

	// An earlier draft of a decoration, whose name a later one took. A number follows it, and a name the later one.
	draft bool
}

var textSpellings = [...]textSpelling{
	{kind: KindCapability, value: 5943, name: "IOPipeINTEL"},
	{kind: KindCapability, value: 6115, name: "Bfloat16ConversionINTEL"},
	{kind: KindDecoration, value: 5625, name: "FuncParamIOKind"},
	{kind: KindDecoration, value: 6147, name: "HostAccessINTEL", draft: true},
	{kind: KindDecoration, value: 6148, name: "InitModeINTEL", draft: true},
	{kind: KindDecoration, value: 6247, name: "DecorationConditionalINTEL"},
}

// textName returns what llvm-spirv calls an instruction or an enumerant. It
// keeps to the names of the FPGA and dot-product extensions as first published.
func (i *Info) textName() string {
	if len(i.Aliases) > 0 && (strings.HasSuffix(i.Name, "ALTERA") || strings.Contains(i.Name, "Dot")) {
		return i.Aliases[0]
	}
	return i.Name
}

// TextName returns the name that llvm-spirv prints for an enumerant, or "" if it is unknown.
func (k Kind) TextName(value uint32) string {
	for _, s := range textSpellings {
		if s.kind == k && s.value == value {
			return s.name
		}
	}
	info := k.Enumerant(value)
	if info != nil {
		return info.textName()
	}
	return ""
}

// textValue is the reverse of TextName. It takes the grammar's names too.
func (k Kind) textValue(name string, numberFollows bool) (uint32, bool) {
	for _, s := range textSpellings {
		if s.kind == k && s.name == name && (!s.draft || numberFollows) {
			return s.value, true
		}
	}
	info := k.Lookup(name)
	if info != nil {
		return info.Value, true
	}
	return 0, false
}

// textPrefix returns what llvm-spirv puts before the names of the set's instructions.
func (s Set) textPrefix() string {
	if s == SetAuxData {
		return "NonSemanticAuxData"
	}
	return ""
}

func (s Set) textName(number uint32) string {
	info := s.Inst(number)
	if info != nil {
		return s.textPrefix() + info.Name
	}
	return ""
}

// importedSets maps the result of each OpExtInstImport to its set.
type importedSets map[uint32]Set

// note records the instruction if it imports a set.
func (sets importedSets) note(op Op, operands []uint32) {
	if op == OpExtInstImport && len(operands) > 1 {
		name, _ := String(operands[1:])
		sets[operands[0]] = LookupSet(name)
	}
}

// extInstNumber is the operand of OpExtInst that holds the instruction's number; the set comes just before.
const extInstNumber = 3

func isExtInst(op Op) bool { return op == OpExtInst || op == OpExtInstWithForwardRefsKHR }
