// Package mangle writes and reads the Itanium names of overloaded functions.
//
// It follows OpenCL compilers in counting an address space and the qualifiers
// beside it as one substitution; general demanglers count two.
package mangle

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the family of a type.
type Kind uint8

// The kinds. Each unsigned integer follows its signed twin.
const (
	Other Kind = iota // read, but not understood
	Void
	Bool
	Char
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	Half
	BFloat
	Float
	Double
	Ellipsis
	Vector
	Pointer
	Atomic
	Named
	Block // of OpenCL C, with no parameters and no result
)

var codes = [...]string{
	Void: "v", Bool: "b", Char: "c", UChar: "h", Short: "s", UShort: "t", Int: "i", UInt: "j", Long: "l", ULong: "m",
	Half: "Dh", BFloat: "DF16b", Float: "f", Double: "d", Ellipsis: "z",
}

// Type is the type of a parameter.
type Type struct {
	Kind            Kind
	Const, Volatile bool   // of what a pointer points to
	Space           uint32 // likewise
	Lanes           int    // of a vector
	Name            string // of a named type, without its namespaces
	Elem            *Type  // of a vector, pointer or atomic
}

// IsUnsigned reports whether t is an unsigned integer, or is made of or points to one.
func (t *Type) IsUnsigned() bool {
	for t.Elem != nil {
		t = t.Elem
	}
	return t.Kind == UChar || t.Kind == UShort || t.Kind == UInt || t.Kind == ULong
}

// Name returns the symbol of a function.
func Name(name string, params []Type) string {
	var w writer
	w.out = appendName(append(make([]byte, 0, 64), "_Z"...), name)
	if len(params) == 0 {
		w.out = append(w.out, 'v')
	}
	for i := range params {
		w.write(&params[i])
	}
	return string(w.out)
}

// String spells t on its own, with no substitutions.
func (t *Type) String() string {
	if t.Elem == nil {
		return t.prefix()
	}
	return t.prefix() + t.qualifiers() + t.Elem.String()
}

// prefix spells t up to its qualifiers and element.
func (t *Type) prefix() string {
	switch t.Kind {
	case Vector:
		return "Dv" + strconv.Itoa(t.Lanes) + "_"
	case Pointer:
		return "P"
	case Atomic:
		return "U7_Atomic"
	case Block:
		return "U13block_pointer"
	case Named:
		return string(appendName(nil, t.Name))
	default:
		return codes[t.Kind]
	}
}

func (t *Type) qualifiers() string {
	var s []byte
	if t.Space != 0 {
		s = appendName(append(s, 'U'), "AS"+strconv.FormatUint(uint64(t.Space), 10))
	}
	if t.Volatile {
		s = append(s, 'V')
	}
	if t.Const {
		s = append(s, 'K')
	}
	return string(s)
}

func appendName(s []byte, name string) []byte {
	return append(strconv.AppendInt(s, int64(len(name)), 10), name...)
}

type writer struct {
	out  []byte
	seen []string // the spellings that a substitution can stand for
}

func (w *writer) write(t *Type) {
	if t.Kind < Vector {
		w.out = append(w.out, codes[t.Kind]...)
		return
	}
	if t.Kind == Block {
		const function = "FvvE"
		w.component(t.prefix()+function, t.prefix(), func() { w.component(function, function, func() {}) })
		return
	}
	w.component(t.String(), t.prefix(), func() {
		qualifiers := t.qualifiers()
		if qualifiers != "" {
			w.component(qualifiers+t.Elem.String(), qualifiers, func() { w.write(t.Elem) })
		} else if t.Elem != nil {
			w.write(t.Elem)
		}
	})
}

// component writes a substitution if spelling has been seen, and otherwise prefix and the rest.
func (w *writer) component(spelling, prefix string, rest func()) {
	at := slices.Index(w.seen, spelling)
	switch {
	case at == 0:
		w.out = append(w.out, "S_"...)
	case at > 0:
		w.out = append(w.out, "S"+strings.ToUpper(strconv.FormatInt(int64(at-1), 36))+"_"...)
	default:
		w.out = append(w.out, prefix...)
		rest()
		w.seen = append(w.seen, spelling)
	}
}
