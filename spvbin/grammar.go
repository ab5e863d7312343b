package spvbin

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Info is what the grammar says of an instruction, an extended instruction or
// an enumerant. Infos are shared: do not change one.
type Info struct {
	Name     string // without "Op"
	Aliases  []string
	Operands []Operand // an enumerant's are the parameters that follow it

	// A module that uses it needs any one of Capabilities; for a capability,
	// they are those that it implies. It also needs Version or else any one of
	// Extensions. Version is 0 for what no version has in its core.
	Capabilities []Capability
	Extensions   []Extension
	Version      Version

	Value uint32 // the opcode, the instruction's number in its set, or the enumerant's value
}

// Operand is one operand in the grammar.
type Operand struct {
	Kind  Kind
	Count Quantifier
}

// Quantifier says how often an operand occurs.
type Quantifier uint8

// The quantifiers.
const (
	One Quantifier = iota
	Optional
	Many
)

// HasType reports whether the instruction starts with a result type, which a result follows.
func (i *Info) HasType() bool { return len(i.Operands) > 0 && i.Operands[0].Kind == KindIDResultType }

// HasResult reports whether the instruction defines an ID.
func (i *Info) HasResult() bool {
	return i.HasType() || len(i.Operands) > 0 && i.Operands[0].Kind == KindIDResult
}

// table lists infos by value and by name. Both are sorted, so nothing is built at start-up.
type table struct {
	infos  []Info
	byName []nameIndex
}

type nameIndex struct {
	name  string
	index uint16
}

func (t *table) withValue(value uint32) *Info {
	if t == nil {
		return nil
	}
	if int64(value) < int64(len(t.infos)) && t.infos[value].Value == value {
		return &t.infos[value]
	}
	at := sort.Search(len(t.infos), func(i int) bool { return t.infos[i].Value >= value })
	if at < len(t.infos) && t.infos[at].Value == value {
		return &t.infos[at]
	}
	return nil
}

func (t *table) named(name string) *Info {
	if t == nil {
		return nil
	}
	at, ok := slices.BinarySearchFunc(t.byName, name, func(n nameIndex, s string) int {
		return strings.Compare(n.name, s)
	})
	if ok {
		return &t.infos[t.byName[at].index]
	}
	return nil
}

// Op is an opcode.
type Op uint16

// Info returns what the grammar says of op, or nil if it is unknown.
func (op Op) Info() *Info {
	if int(op) >= len(opIndex) || opIndex[op] == 0 {
		return nil
	}
	return &ops.infos[opIndex[op]-1]
}

// String returns the name, such as "OpIAdd".
func (op Op) String() string {
	info := op.Info()
	if info != nil {
		return "Op" + info.Name
	}
	return "opcode " + strconv.Itoa(int(op))
}

// LookupOp returns the opcode with this name or alias, given without "Op".
func LookupOp(name string) (Op, bool) {
	info := ops.named(name)
	if info != nil {
		return Op(info.Value), true
	}
	return 0, false
}

// Kind is a kind of operand. Its numbers are not stable between releases.
type Kind uint8

// Category is the family of a Kind.
type Category uint8

// The categories.
const (
	CategoryID        Category = iota + 1
	CategoryLiteral            // a number or a string
	CategoryValueEnum          // one enumerant
	CategoryBitEnum            // a mask of enumerants
	CategoryComposite          // a pair of other kinds
)

type kindInfo struct {
	name       string
	category   Category
	enumerants *table
}

func (k Kind) info() *kindInfo {
	if int(k) >= len(kinds) {
		k = 0
	}
	return &kinds[k]
}

// String returns the grammar's name for the kind, such as "StorageClass".
func (k Kind) String() string { return k.info().name }

// Category returns the kind's family.
func (k Kind) Category() Category { return k.info().category }

// Enumerant returns the enumerant with this value, for a mask a single bit, or nil.
func (k Kind) Enumerant(value uint32) *Info { return k.info().enumerants.withValue(value) }

// Lookup returns the enumerant with this name or alias, or nil.
func (k Kind) Lookup(name string) *Info { return k.info().enumerants.named(name) }

// Enumerants yields the enumerant that a value is or, for a mask, each that it
// holds, lowest first. One that the grammar lacks is nil.
func (k Kind) Enumerants(value uint32) iter.Seq[*Info] {
	return func(yield func(*Info) bool) {
		if k.Category() != CategoryBitEnum {
			yield(k.Enumerant(value))
			return
		}
		for rest := value; rest != 0 && yield(k.Enumerant(1<<bits.TrailingZeros32(rest))); {
			rest &= rest - 1
		}
	}
}

// Format returns a value's name, a mask's names joined by "|", or the number if one is unknown.
func (k Kind) Format(value uint32) string {
	info := k.Enumerant(value)
	if info != nil {
		return info.Name
	}
	var names []string
	for info := range k.Enumerants(value) {
		if info == nil {
			return strconv.FormatUint(uint64(value), 10)
		}
		names = append(names, info.Name)
	}
	return cmp.Or(strings.Join(names, "|"), "0")
}

// Extension is a SPIR-V extension. Its numbers are not stable between releases; store its name.
type Extension uint16

// String returns the name, such as "SPV_KHR_linkonce_odr".
func (e Extension) String() string {
	if int(e) >= len(extensionNames) {
		return ""
	}
	return extensionNames[e]
}

// LookupExtension returns the extension with this name.
func LookupExtension(name string) (Extension, bool) {
	at, ok := slices.BinarySearch(extensionNames[:], name)
	if !ok || at == 0 {
		return 0, false
	}
	return Extension(at), true
}

// Extensions returns every known extension, in order of name.
func Extensions() []Extension {
	all := make([]Extension, len(extensionNames)-1)
	for i := range all {
		all[i] = Extension(i + 1)
	}
	return all
}
