package opencl

import (
	"strconv"
	"strings"
)

// Kind is the family of a parameter's type.
type Kind uint8

// The kinds.
const (
	Void Kind = iota
	Integer
	Float
	Pointer
	Named // a class or an enumeration, such as ocl_sampler or memory_order
)

// Type is the type of a parameter, without its qualifiers.
type Type struct {
	Kind     Kind
	Bits     int // of a number, or of each lane
	Lanes    int // 0 for a scalar
	Unsigned bool
	Name     string // of a named type
	Elem     *Type  // what a pointer points to
}

// IsUnsigned reports whether t is an unsigned integer, or is made of or points to one.
func (t Type) IsUnsigned() bool {
	if t.Elem != nil {
		return t.Elem.IsUnsigned()
	}
	return t.Unsigned
}

// scalars are the Itanium codes of OpenCL C's scalar types.
var scalars = [...]struct {
	code string
	Type
}{
	{"v", Type{Kind: Void}},
	{"b", Type{Kind: Integer, Bits: 1, Unsigned: true}},
	{"c", Type{Kind: Integer, Bits: 8}},
	{"a", Type{Kind: Integer, Bits: 8}},
	{"h", Type{Kind: Integer, Bits: 8, Unsigned: true}},
	{"s", Type{Kind: Integer, Bits: 16}},
	{"t", Type{Kind: Integer, Bits: 16, Unsigned: true}},
	{"i", Type{Kind: Integer, Bits: 32}},
	{"j", Type{Kind: Integer, Bits: 32, Unsigned: true}},
	{"l", Type{Kind: Integer, Bits: 64}},
	{"m", Type{Kind: Integer, Bits: 64, Unsigned: true}},
	{"Dh", Type{Kind: Float, Bits: 16}},
	{"f", Type{Kind: Float, Bits: 32}},
	{"d", Type{Kind: Float, Bits: 64}},
}

// BaseName returns the name in the symbol of a function that is in no namespace or class.
func BaseName(symbol string) (string, bool) {
	r := reader{rest: symbol}
	if !r.skip("_Z") {
		return "", false
	}
	name := r.name()
	return name, !r.failed
}

// demangle reads a symbol. It fails on the parts of C++ that no builtin uses.
func demangle(symbol string) (name string, params []Type, ok bool) {
	r := reader{rest: symbol}
	if !r.skip("_Z") {
		return "", nil, false
	}
	name = r.name()
	for r.rest != "" && r.rest[0] != '.' { // LLVM adds a suffix to tell overloads with one symbol apart
		params = append(params, r.typ())
	}
	if len(params) == 1 && params[0].Kind == Void {
		params = nil
	}
	return name, params, !r.failed
}

// longestSymbol bounds the nesting of types, and the numbers in a symbol.
const longestSymbol = 512

type reader struct {
	rest   string
	seen   []Type // what substitutions stand for
	failed bool
}

func (r *reader) fail() Type {
	r.rest, r.failed = "", true
	return Type{}
}

func (r *reader) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *reader) number() int {
	digits := len(r.rest) - len(strings.TrimLeft(r.rest, "0123456789"))
	n, err := strconv.Atoi(r.rest[:digits])
	if err != nil || n == 0 || n > longestSymbol {
		r.fail()
		return 0
	}
	r.rest = r.rest[digits:]
	return n
}

func (r *reader) name() string {
	n := r.number()
	if n > len(r.rest) {
		return r.fail().Name
	}
	name := r.rest[:n]
	r.rest = r.rest[n:]
	return name
}

func (r *reader) remember(t Type) Type {
	r.seen = append(r.seen, t)
	return t
}

func (r *reader) typ() Type {
	if len(r.rest) > longestSymbol {
		return r.fail()
	}
	for _, scalar := range scalars {
		if r.skip(scalar.code) {
			return scalar.Type
		}
	}
	switch {
	case r.skip("Dv"):
		return r.vector()
	case r.skip("P"):
		return r.pointer()
	case r.skip("U7_Atomic"):
		return r.remember(r.typ())
	case r.skip("S"):
		return r.substitution()
	}
	return r.remember(Type{Kind: Named, Name: r.name()})
}

func (r *reader) vector() Type {
	lanes := r.number()
	if !r.skip("_") {
		return r.fail()
	}
	t := r.typ()
	t.Lanes = lanes
	return r.remember(t)
}

// pointer counts an address space and the qualifiers beside it as one substitution, as OpenCL compilers do.
func (r *reader) pointer() Type {
	before := len(r.rest)
	if strings.HasPrefix(r.rest, "U3AS") || strings.HasPrefix(r.rest, "U4AS") {
		r.skip("U")
		r.name()
	}
	r.rest = strings.TrimLeft(r.rest, "rVK")
	qualified := len(r.rest) < before
	elem := r.typ()
	if qualified {
		r.remember(elem)
	}
	return r.remember(Type{Kind: Pointer, Elem: &elem})
}

func (r *reader) substitution() Type {
	digits, rest, found := strings.Cut(r.rest, "_")
	at, err := uint64(0), error(nil)
	if digits != "" {
		at, err = strconv.ParseUint(digits, 36, 16)
		at++
	}
	if !found || err != nil || at >= uint64(len(r.seen)) {
		return r.fail()
	}
	r.rest = rest
	return r.seen[at]
}
