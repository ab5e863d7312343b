package text

import (
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// enumerant is a named number in a debug node.
type enumerant struct {
	name  string
	value uint32
	since uint8
}

// enumeration is a family of names with a common prefix.
type enumeration struct {
	prefix string
	names  []enumerant
}

func (e *enumeration) lookup(word string) (uint64, bool) {
	name, ok := strings.CutPrefix(word, e.prefix)
	if ok {
		for i := range e.names {
			if e.names[i].name == name {
				return uint64(e.names[i].value), true
			}
		}
	}
	return 0, false
}

// nameOf returns the name, less the prefix, by which target knows a value, or "".
func (e *enumeration) nameOf(value uint64, target ir.Release) string {
	for i := range e.names {
		n := &e.names[i]
		if uint64(n.value) == value && ir.Release(n.since) <= target {
			return n.name
		}
	}
	return ""
}

// unwritten marks a name that old releases wrote and that is only read.
const unwritten = 255

var enumerations = [ir.NumFieldClasses]enumeration{
	ir.TagClass:          {"DW_TAG_", tagNames[:]},
	ir.EncodingClass:     {"DW_ATE_", encodingNames[:]},
	ir.LanguageClass:     {"DW_LANG_", languageNames[:]},
	ir.LanguageNameClass: {"DW_LNAME_", languageNameNames[:]},
	ir.CallConvClass:     {"DW_CC_", dwarfCallNames[:]},
	ir.DialectClass:      {"DW_LLVM_LANG_DIALECT_", []enumerant{{"simt", 1, 0}, {"tile", 2, 0}}},
	ir.EnumKindClass:     {"DW_APPLE_ENUM_KIND_", []enumerant{{"Closed", 0, 0}, {"Open", 1, 0}}},
	ir.ChecksumClass:     {"CSK_", []enumerant{{"MD5", 1, 0}, {"SHA1", 2, 0}, {"SHA256", 3, 0}}},
	ir.FixedPointClass:   {"", []enumerant{{"Binary", 0, 0}, {"Decimal", 1, 0}, {"Rational", 2, 0}}},
	ir.NameTableClass:    {"", []enumerant{{"Default", 0, 0}, {"GNU", 1, 0}, {"None", 2, 0}, {"Apple", 3, 0}}},
	ir.EmissionClass: {"", []enumerant{
		{"NoDebug", 0, 0}, {"FullDebug", 1, 0}, {"LineTablesOnly", 2, 0}, {"DebugDirectivesOnly", 3, 0},
	}},
	ir.MacroClass: {"DW_MACINFO_", []enumerant{
		{"define", 1, 0}, {"undef", 2, 0}, {"start_file", 3, 0}, {"end_file", 4, 0}, {"vendor_ext", 0xff, 0},
	}},
	// Flags are listed in the order they are written, and one of several bits comes before its parts.
	ir.FlagsClass: {"DIFlag", []enumerant{
		{"Zero", 0, unwritten}, {"Public", 3, 0}, {"Private", 1, 0}, {"Protected", 2, 0},
		{"VirtualInheritance", 3 << 16, 0}, {"SingleInheritance", 1 << 16, 0}, {"MultipleInheritance", 2 << 16, 0},
		{"IndirectVirtualBase", 1<<2 | 1<<5, 0}, {"FwdDecl", 1 << 2, 0}, {"AppleBlock", 1 << 3, 0},
		{"ReservedBit4", 1 << 4, 0}, {"Virtual", 1 << 5, 0}, {"Artificial", 1 << 6, 0}, {"Explicit", 1 << 7, 0},
		{"Prototyped", 1 << 8, 0}, {"ObjcClassComplete", 1 << 9, 0}, {"ObjectPointer", 1 << 10, 0},
		{"Vector", 1 << 11, 0}, {"StaticMember", 1 << 12, 0}, {"LValueReference", 1 << 13, 0},
		{"RValueReference", 1 << 14, 0}, {"ExportSymbols", 1 << 15, 0}, {"IntroducedVirtual", 1 << 18, 0},
		{"BitField", 1 << 19, 0}, {"NoReturn", 1 << 20, 0}, {"TypePassByValue", 1 << 22, 0},
		{"TypePassByReference", 1 << 23, 0}, {"EnumClass", 1 << 24, 0}, {"Thunk", 1 << 25, 0},
		{"NonTrivial", 1 << 26, 0}, {"BigEndian", 1 << 27, 0}, {"LittleEndian", 1 << 28, 0},
		{"AllCallsDescribed", 1 << 29, 0}, {"NameIsSimplified", 1 << 30, 22},
		{"BlockByrefStruct", 0, unwritten}, {"Reserved", 0, unwritten}, {"ArgumentNotModified", 0, unwritten},
	}},
	ir.SPFlagsClass: {"DISPFlag", []enumerant{
		{"Zero", 0, unwritten}, {"Virtual", 1, 0}, {"PureVirtual", 2, 0}, {"LocalToUnit", spLocalToUnit, 0},
		{"Definition", spDefinition, 0}, {"Optimized", spOptimized, 0}, {"Pure", 1 << 5, 0}, {"Elemental", 1 << 6, 0},
		{"Recursive", 1 << 7, 0}, {"MainSubprogram", 1 << 8, 0}, {"Deleted", 1 << 9, 0}, {"ObjCDirect", 1 << 11, 0},
	}},
}

var (
	operations   = enumeration{"DW_OP_", operationNames[:]}
	virtualities = enumeration{"DW_VIRTUALITY_", []enumerant{{"none", 0, 0}, {"virtual", 1, 0}, {"pure_virtual", 2, 0}}}
)

// The parts of spFlags that were once fields of their own.
const (
	spVirtuality  = 3
	spLocalToUnit = 1 << 2
	spDefinition  = 1 << 3
	spOptimized   = 1 << 4
)

const (
	opConsts  = 0x11
	opConvert = 0x1001
)
