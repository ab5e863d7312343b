package ir

import (
	"math"
	"math/big"
	"slices"
	"sync/atomic"
)

// FieldClass says what a field of a debug node holds, and where.
type FieldClass uint8

// The classes. Those up to WideClass have a slot in Ops, and those from SizeClass on have one in Ints.
const (
	RefClass    FieldClass = iota // any metadata, or nil
	StringClass                   // an MDString, or nil for the empty string
	SourceClass                   // an MDString, which may be empty, or nil if absent
	BoundClass                    // nil, a variable, an expression or an MDValue of an i64; see Module.SetBound
	ListClass                     // all of Ops from the slot on

	SizeClass // a number of bits, unless Ops has a variable or an expression that computes it
	WideClass // an integer of any width; see Metadata.Big

	UintClass
	IntClass // sign-extended to 64 bits
	BoolClass
	FlagsClass        // DIFlag*
	SPFlagsClass      // DISPFlag*
	TagClass          // DW_TAG_*
	EncodingClass     // DW_ATE_*
	LanguageClass     // DW_LANG_*; 0 if absent
	LanguageNameClass // DW_LNAME_*; 0 if absent
	DialectClass      // DW_LLVM_LANG_DIALECT_*; 0 if absent
	CallConvClass     // DW_CC_*
	MacroClass        // DW_MACINFO_*
	EnumKindClass     // DW_APPLE_ENUM_KIND_*
	EmissionClass     // NoDebug, FullDebug, LineTablesOnly, DebugDirectivesOnly
	NameTableClass    // Default, GNU, None, Apple
	ChecksumClass     // absent, CSK_MD5, CSK_SHA1, CSK_SHA256
	FixedPointClass   // Binary, Decimal, Rational
	NumFieldClasses
)

// InOps reports whether a field of this class has a slot in Ops.
func (c FieldClass) InOps() bool { return c <= WideClass }

// InInts reports whether a field of this class has a slot in Ints.
func (c FieldClass) InInts() bool { return c >= SizeClass }

// FieldUse says when text spells a field out.
type FieldUse uint8

// The uses.
const (
	Optional FieldUse = iota // written only when it is not the default
	Shown                    // always written, but may be left out
	Required                 // always written, and may not be left out
)

// Absent is the default of a number whose absence differs from zero, such as dwarfAddressSpace.
const Absent = math.MaxUint64

// FieldSpec describes one field of one kind of debug node.
type FieldSpec struct {
	Field   Field
	Class   FieldClass
	Use     FieldUse
	Bits    uint8 // the width of a number
	Op, Int uint8 // the slots in Ops and Ints, if the class has them
	Since   uint8 // the first release that has the field; 0 for 14 or earlier
	Default uint64
}

type nodeSchema struct {
	fields   []FieldSpec
	index    [NumFields]uint8 // 1 + the place in fields
	numOps   int
	defaults []uint64
}

// placed is set on first use. Unlike a [sync.Once], it costs the accessors no call.
var placed atomic.Pointer[[NumMDKinds]nodeSchema]

func schemas() *[NumMDKinds]nodeSchema {
	all := placed.Load()
	if all == nil {
		return placeFields()
	}
	return all
}

func placeFields() *[NumMDKinds]nodeSchema {
	all := new([NumMDKinds]nodeSchema)
	for kind, fields := range debugFields {
		s := &all[kind]
		s.fields = slices.Clone(fields)
		for i := range s.fields {
			spec := &s.fields[i]
			s.index[spec.Field] = uint8(i + 1)
			spec.Op, spec.Int = uint8(s.numOps), uint8(len(s.defaults))
			if spec.Class.InOps() && spec.Class != ListClass {
				s.numOps++
			}
			if spec.Class.InInts() {
				s.defaults = append(s.defaults, spec.Default)
			}
			switch {
			case spec.Bits != 0:
			case spec.Class == SizeClass:
				spec.Bits = 64
			case spec.Class >= TagClass:
				spec.Bits = 16
			default:
				spec.Bits = 32
			}
		}
	}
	placed.Store(all)
	return all
}

// Schema lists the fields of a kind of debug node in text order. The caller must not change it.
func (k MDKind) Schema() []FieldSpec { return schemas()[k].fields }

// Spec describes one field of a kind, or returns nil if the kind lacks it.
func (k MDKind) Spec(field Field) *FieldSpec {
	s := &schemas()[k]
	at := s.index[field]
	if at > 0 {
		return &s.fields[at-1]
	}
	return nil
}

// NewDebugNode returns a debug node with each field at its default.
func (m *Module) NewDebugNode(kind MDKind) *Metadata {
	md := m.NewMetadata(kind)
	m.Reset(md, kind)
	return md
}

// Reset makes md a node of this kind with each field at its default. A reader
// uses it to fill in a node that was referred to before it was read.
func (m *Module) Reset(md *Metadata, kind MDKind) {
	s := &schemas()[kind]
	md.Kind, md.Ops, md.Ints = kind, m.NodeList(s.numOps), m.slabs.numbers.take(len(s.defaults))
	copy(md.Ints, s.defaults)
}

func (md *Metadata) spec(field Field) *FieldSpec {
	if md == nil {
		return nil
	}
	return md.Kind.Spec(field)
}

// Ref returns the metadata in a field, or nil. Like every accessor here, it is
// safe on nil and on a kind that lacks the field.
func (md *Metadata) Ref(field Field) *Metadata {
	s := md.spec(field)
	if s != nil && s.Class.InOps() && s.Class != ListClass {
		return md.Ops[s.Op]
	}
	return nil
}

// SetRef stores metadata in a field.
func (md *Metadata) SetRef(field Field, to *Metadata) {
	s := md.spec(field)
	if s == nil || !s.Class.InOps() || s.Class == ListClass {
		return
	}
	if md.Kind == DILocation { // see NewLocation
		md.Ops = slices.Clone(md.Ops)
	}
	md.Ops[s.Op] = to
}

// TextOf returns the string in a field, or "".
func (md *Metadata) TextOf(field Field) string { return md.Ref(field).Text() }

// SetText stores a string in a field.
func (m *Module) SetText(md *Metadata, field Field, text string) {
	s := md.spec(field)
	if s != nil && s.Class == StringClass && text == "" {
		md.SetRef(field, nil)
	} else {
		md.SetRef(field, m.MDString(text))
	}
}

// Int returns the number in a field, or 0. A negative one is sign-extended, and a bool is 0 or 1.
func (md *Metadata) Int(field Field) uint64 {
	s := md.spec(field)
	if s != nil && s.Class.InInts() {
		return md.IntAt(s)
	}
	n, _ := md.Bound(field)
	return uint64(n)
}

// IntAt returns the number in a field that is in Ints.
func (md *Metadata) IntAt(s *FieldSpec) uint64 {
	if int(s.Int) >= len(md.Ints) { // see NewLocation
		return 0
	}
	return md.Ints[s.Int]
}

// SetInt stores a number in a field that is not a bound.
func (md *Metadata) SetInt(field Field, n uint64) {
	s := md.spec(field)
	if s == nil || !s.Class.InInts() {
		return
	}
	if md.Kind == DILocation {
		ByID(&md.Ints, numLocationInts-1)
	}
	md.Ints[s.Int] = n
}

// Bound returns the value of a field that holds an integer constant as metadata, as a subrange's count may.
func (md *Metadata) Bound(field Field) (int64, bool) {
	ref := md.Ref(field)
	if ref != nil && ref.Value() != nil && ref.Value().Op == ConstInt {
		return ref.Value().Signed(), true
	}
	return 0, false
}

// SetBound stores a constant in a field of BoundClass. A DIGenericSubrange holds it as an expression.
func (m *Module) SetBound(md *Metadata, field Field, n int64) {
	if md == nil || md.Kind != DIGenericSubrange {
		md.SetRef(field, m.MDValue(m.Int(m.I64, n)))
		return
	}
	const opConsts = 0x11
	expr := m.NewMetadata(DIExpression)
	expr.Ints = []uint64{opConsts, uint64(n)}
	md.SetRef(field, expr)
}

// Big returns the exact value of a field of WideClass. Ints has its low 64
// bits, which are signed unless the node says isUnsigned. Only when they are
// not the whole value does Ops have an MDString, with the value in decimal.
func (md *Metadata) Big(field Field) *big.Int {
	n, ok := new(big.Int).SetString(md.TextOf(field), 10)
	if ok {
		return n
	}
	if md.Int(FieldIsUnsigned) != 0 {
		return new(big.Int).SetUint64(md.Int(field))
	}
	return big.NewInt(int64(md.Int(field)))
}

// SetBig stores an integer in a field of WideClass. Set isUnsigned first.
func (m *Module) SetBig(md *Metadata, field Field, n *big.Int) {
	md.SetRef(field, nil)
	md.SetInt(field, new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	if md.Big(field).Cmp(n) != 0 {
		md.SetRef(field, m.MDString(n.String()))
	}
}

// ExpressionOperands returns how many numbers follow an operation in a DIExpression.
func ExpressionOperands(op uint64) int {
	const constu, consts, plusUconst, breg0, breg31, regx, bregx, derefSize = 0x10, 0x11, 0x23, 0x70, 0x8f, 0x90,
		0x92, 0x94
	const fragment, convert, tagOffset, entryValue, arg, extractSigned, extractUnsigned = 0x1000, 0x1001, 0x1002,
		0x1003, 0x1005, 0x1006, 0x1007
	switch op {
	case bregx, fragment, convert, extractSigned, extractUnsigned:
		return 2
	case constu, consts, plusUconst, regx, derefSize, tagOffset, entryValue, arg:
		return 1
	}
	if op >= breg0 && op <= breg31 {
		return 1
	}
	return 0
}
