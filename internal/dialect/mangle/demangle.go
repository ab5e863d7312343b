package mangle

import (
	"slices"
	"strconv"
	"strings"
)

// deepest bounds the nesting of types in one symbol.
const deepest = 64

// Signature is what a symbol says of a function's type.
type Signature struct {
	Result *Type // only a template's symbol has one
	Params []*Type
}

// Base returns the name of a function that is in no namespace or class.
func Base(symbol string) (string, bool) {
	r := reader{rest: symbol}
	if !r.skip("_Z") {
		return "", false
	}
	name := r.sourceName()
	return name, !r.failed
}

// Parse reads a function's symbol. It fails on the parts of C++ that no builtin uses.
func Parse(symbol string) (Signature, bool) {
	sig, ok := parse(reader{rest: symbol})
	if ok {
		return sig, true
	}
	return parse(reader{rest: symbol, countsPrivate: true})
}

func parse(r reader) (Signature, bool) {
	if !r.skip("_Z") {
		return Signature{}, false
	}
	var sig Signature
	if r.functionName() {
		sig.Result = r.typ()
	}
	for !r.failed && r.rest != "" && r.rest[0] != '.' {
		sig.Params = append(sig.Params, r.typ())
	}
	if r.failed {
		return Signature{}, false
	}
	if len(sig.Params) == 1 && sig.Params[0].Kind == Void {
		sig.Params = nil
	}
	return sig, true
}

type reader struct {
	rest      string
	seen      []*Type // what substitutions stand for
	arguments []*Type // of the function's template
	depth     int
	failed    bool

	countsPrivate bool // as in OpenCL C, the private address space is a qualifier, though it has no spelling
}

func (r *reader) fail() *Type {
	r.failed, r.rest = true, ""
	return &Type{}
}

func (r *reader) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *reader) atDigit() bool { return r.rest != "" && r.rest[0] >= '0' && r.rest[0] <= '9' }

func (r *reader) number() int {
	if !r.atDigit() {
		r.fail()
	}
	n := 0
	for ; r.atDigit() && n < 1<<24; r.rest = r.rest[1:] {
		n = n*10 + int(r.rest[0]-'0')
	}
	return n
}

func (r *reader) sourceName() string {
	n := r.number()
	if n == 0 || n > len(r.rest) {
		return r.fail().Name
	}
	name := r.rest[:n]
	r.rest = r.rest[n:]
	return name
}

func (r *reader) remember(t *Type) *Type {
	r.seen = append(r.seen, t)
	return t
}

// functionName reads up to the function's types, and reports whether it is a template.
func (r *reader) functionName() (template bool) {
	nested := r.skip("N")
	r.rest = strings.TrimLeft(r.rest, "LK")
	for {
		r.sourceName()
		template = strings.HasPrefix(r.rest, "I")
		if template {
			r.remember(&Type{})
			r.arguments = r.templateArguments()
		}
		if !nested || r.failed || r.skip("E") {
			return template
		}
		r.remember(&Type{})
	}
}

func (r *reader) templateArguments() (arguments []*Type) {
	r.rest = r.rest[1:]
	for !r.failed && !r.skip("E") {
		arguments = append(arguments, r.typ())
	}
	return arguments
}

func (r *reader) typ() *Type {
	r.depth++
	if r.depth > deepest || r.rest == "" {
		return r.fail()
	}
	defer func() { r.depth-- }()
	switch {
	case r.skip("P"), r.skip("R"), r.skip("O"):
		pointee := r.typ()
		if r.countsPrivate && (pointee.Kind != Other || pointee.Elem == nil) {
			r.remember(pointee)
		}
		return r.remember(pointerTo(pointee))
	case r.skip("U7_Atomic"):
		return r.remember(&Type{Kind: Atomic, Elem: r.typ()})
	case r.skip("U13block_pointerFvvE"):
		r.remember(&Type{})
		return r.remember(&Type{Kind: Block})
	case strings.IndexByte("UrVK", r.rest[0]) >= 0:
		return r.qualified()
	case r.skip("Dv"):
		lanes := r.number()
		r.skip("_")
		return r.remember(&Type{Kind: Vector, Lanes: lanes, Elem: r.typ()})
	case r.skip("T"):
		return r.remember(r.indexed(r.arguments))
	case r.skip("L"): // a literal template argument
		r.typ()
		_, r.rest, _ = strings.Cut(r.rest, "E")
		return &Type{}
	case r.skip("X"): // of expressions, only a template parameter is read
		if !r.skip("T") || r.indexed(r.arguments) == nil || !r.skip("E") {
			r.fail()
		}
		return &Type{}
	case r.atDigit(), r.rest[0] == 'N', r.rest[0] == 'S':
		return r.named()
	}
	return r.primitive()
}

// pointerTo moves the qualifiers that qualified wrapped around a type onto the pointer.
func pointerTo(t *Type) *Type {
	if t.Kind == Other && t.Elem != nil {
		pointer := *t
		pointer.Kind = Pointer
		return &pointer
	}
	return &Type{Kind: Pointer, Elem: t}
}

func (r *reader) qualified() *Type {
	t := &Type{}
	for !strings.HasPrefix(r.rest, "U7_Atomic") {
		switch {
		case r.skip("r"):
		case r.skip("V"):
			t.Volatile = true
		case r.skip("K"):
			t.Const = true
		case r.skip("U"):
			space, _ := strconv.ParseUint(strings.TrimPrefix(r.sourceName(), "AS"), 10, 24)
			t.Space = uint32(space)
		default:
			t.Elem = r.typ()
			return r.remember(t)
		}
	}
	t.Elem = r.typ()
	return r.remember(t)
}

// indexed reads the base-36 index of a substitution or template parameter.
func (r *reader) indexed(list []*Type) *Type {
	digits, rest, found := strings.Cut(r.rest, "_")
	at := uint64(0)
	if digits != "" {
		n, err := strconv.ParseUint(digits, 36, 24)
		at, found = n+1, found && err == nil
	}
	if !found || at >= uint64(len(list)) {
		return r.fail()
	}
	r.rest = rest
	return list[at]
}

func (r *reader) named() *Type {
	nested := r.skip("N")
	var t *Type
	for {
		if r.skip("St") || !r.skip("S") {
			t = r.remember(&Type{Kind: Named, Name: r.sourceName()})
		} else {
			t = r.indexed(r.seen)
		}
		if strings.HasPrefix(r.rest, "I") {
			r.templateArguments()
			r.remember(t)
		}
		if !nested || r.failed || r.skip("E") {
			return t
		}
	}
}

// synonyms are other spellings of the types in codes.
var synonyms = [...]struct {
	code string
	kind Kind
}{{"a", Char}, {"x", Long}, {"y", ULong}, {"DF16_", Half}, {"u6__bf16", BFloat}}

func (r *reader) primitive() *Type {
	kind := slices.IndexFunc(codes[Void:], r.skip)
	if kind >= 0 {
		return &Type{Kind: Void + Kind(kind)}
	}
	for _, synonym := range synonyms {
		if r.skip(synonym.code) {
			return &Type{Kind: synonym.kind}
		}
	}
	return r.fail()
}
