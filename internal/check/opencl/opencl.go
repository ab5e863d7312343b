// Package opencl says which declarations are builtins of OpenCL C, and of what sort.
//
// It is written from the OpenCL C specification and shares no table with the
// translators, so that a mistake of theirs is not made twice. Only a declaration is a
// builtin, and only if both its symbol and its type are those of one.
package opencl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// Family is a sort of builtin.
type Family uint8

// The families.
const (
	Arithmetic Family = iota + 1 // its arguments, and the work-item, give its result
	Relation                     // likewise, and that is 0 or 1 or, in a vector, 0 or -1
	Reduction                    // any and all, of the top bits
	Conversion                   // convert_*
	Effect                       // it touches memory or other work-items
	Collective                   // an effect of a whole group; some have several names
)

// Builtin is one overload of a builtin.
type Builtin struct {
	Family Family
	Name   string // the newer one, where there are two
	Params []Type

	SignMatters bool // the overloads for signed and unsigned integers do other things
}

// Lookup returns the builtin that f declares.
func Lookup(f *ir.Func) (Builtin, bool) {
	name, params, ok := demangle(f.Name())
	if !ok || !f.IsDeclaration() || f.Elem.Variadic || !slices.EqualFunc(params, f.Elem.Fields, Type.describes) {
		return Builtin{}, false
	}
	builtin, ok := fromSPIRV(name, params)
	if ok {
		name = builtin
	}
	name = currentName(name)
	b := Builtin{Name: name, Params: params}
	switch {
	case ParseConversion(name).Valid:
		b.Family, b.SignMatters = Conversion, true
		return b, fitsConversion(ParseConversion(name), f)
	case isVectorAccess(name):
		b.Family = Effect
		return b, len(params) >= 2 && isPointerToNumber(params[len(params)-1])
	case strings.HasPrefix(name, "sub_group_"), strings.HasPrefix(name, "work_group_"):
		b.Family = Collective
		b.SignMatters = strings.HasSuffix(name, "_min") || strings.HasSuffix(name, "_max")
		return b, !slices.ContainsFunc(params, func(t Type) bool { return t.Kind == Pointer })
	}
	for _, row := range table {
		if slices.Contains(strings.Fields(row.names), name) && fits(row.signature, params, f) {
			b.Family, b.SignMatters = row.family, row.signMatters
			return b, true
		}
	}
	return Builtin{}, false
}

// IsReserved reports whether a symbol has the sort of name that could give a declaration a meaning.
func IsReserved(symbol string) bool {
	_, mangled := BaseName(symbol)
	return mangled || symbol == "printf" || strings.HasPrefix(symbol, "__") || strings.HasPrefix(symbol, "llvm.")
}

func currentName(name string) string {
	rest, old := strings.CutPrefix(name, "atom_")
	if old {
		return "atomic_" + rest
	}
	if name == "work_group_barrier" {
		return "barrier"
	}
	return name
}

// describes reports whether a parameter of a symbol can have this type in IR.
func (t Type) describes(actual *ir.Type) bool {
	lane := actual.Scalar()
	sameSize := lane.Bits == t.Bits && actual.Lanes() == max(t.Lanes, 1) && !actual.Scalable
	switch t.Kind {
	case Integer:
		return lane.IsInteger() && sameSize
	case Float:
		return lane.IsFloat() && lane.Kind != ir.BFloatKind && sameSize
	case Pointer:
		return actual.IsPointer()
	}
	return t.Kind == Named
}

func isPointerToNumber(t Type) bool {
	return t.Kind == Pointer && (t.Elem.Kind == Integer || t.Elem.Kind == Float)
}

// fits reports whether a declaration has a signature of the table.
func fits(signature string, params []Type, f *ir.Func) bool {
	result, letters, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	letters, more := strings.CutSuffix(letters, "*")
	if len(params) < len(letters) || len(params) > len(letters) && !more {
		return false
	}
	var bound [128]*ir.Type // what each letter stands for
	lanes := 0
	bind := func(letter byte, t *ir.Type) bool {
		if bound[letter] == nil {
			bound[letter] = t.Scalar()
		}
		if lanes == 0 && letter < 'a' {
			lanes = t.Lanes()
		}
		return fitsLetter(letter, t, bound[letter], lanes)
	}
	for i := range letters {
		if !fitsSymbol(letters[i], params[i]) {
			return false
		}
	}
	if !bind(result[0], f.Result()) {
		return false
	}
	for i := range letters {
		if !bind(letters[i], f.Elem.Fields[i]) {
			return false
		}
	}
	return true
}

// fitsSymbol checks what only the symbol says of a parameter.
func fitsSymbol(letter byte, t Type) bool {
	switch letter {
	case 'p':
		return isPointerToNumber(t)
	case 'h':
		return t.Kind == Named && strings.HasPrefix(t.Name, "ocl_image")
	case 'e':
		return t.Kind == Integer || t.Kind == Named && strings.HasPrefix(t.Name, "memory_")
	}
	return letter == 'x' || t.Kind == Integer || t.Kind == Float
}

// fitsLetter checks a type in IR, given the lane that its letter first had, and the lanes of the first capital.
func fitsLetter(letter byte, t, bound *ir.Type, lanes int) bool {
	lane := t.Scalar()
	sameLanes := !t.IsVector() || t.Lanes() == lanes
	switch letter {
	case 'F':
		return lane.IsFloat() && lane == bound && sameLanes
	case 'I', 'J':
		return lane.IsInteger() && lane == bound && sameLanes
	case 'N':
		return (lane.IsInteger() || lane.IsFloat()) && lane == bound && sameLanes
	case 'f':
		return lane.IsFloat() && lane == bound
	case 'n':
		return (lane.IsInteger() || lane.IsFloat()) && lane == bound
	case 'i', 'e':
		return lane.IsInteger()
	case 'v':
		return t.IsVoid()
	}
	return true
}

func isVectorAccess(name string) bool {
	for _, prefix := range [...]string{"vloada_half", "vstorea_half", "vload_half", "vstore_half", "vload", "vstore"} {
		rest, ok := strings.CutPrefix(name, prefix)
		if ok {
			rest = strings.TrimLeft(rest, "123468")
			return slices.Contains([]string{"", "_rte", "_rtz", "_rtp", "_rtn"}, rest)
		}
	}
	return false
}

// ConversionName is what the name of a convert_ builtin says.
type ConversionName struct {
	Valid     bool
	To        Type
	Saturates bool
	Rounding  string // rte, rtz, rtp or rtn; the default is filled in
}

// IsCast reports whether the conversion neither saturates nor rounds in another way than LLVM's casts.
func (c ConversionName) IsCast() bool { return !c.Saturates && c.Rounding == defaultRounding(c.To) }

func defaultRounding(to Type) string {
	if to.Kind == Float {
		return "rte"
	}
	return "rtz"
}

// ParseConversion reads a name such as convert_uchar4_sat_rte.
func ParseConversion(name string) ConversionName {
	rest, ok := strings.CutPrefix(name, "convert_")
	result, modes, _ := strings.Cut(rest, "_")
	scalar := strings.TrimRight(result, "123468")
	names := []string{"", "", "char", "", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float",
		"double"}
	at := slices.Index(names, scalar) // in scalars
	if !ok || at <= 0 {
		return ConversionName{}
	}
	c := ConversionName{To: scalars[at].Type}
	c.To.Lanes, _ = strconv.Atoi(result[len(scalar):])
	modes, c.Saturates = strings.CutPrefix(modes, "sat")
	c.Rounding = cmp.Or(strings.TrimPrefix(modes, "_"), defaultRounding(c.To))
	c.Valid = slices.Contains([]string{"rte", "rtz", "rtp", "rtn"}, c.Rounding)
	return c
}

func fitsConversion(c ConversionName, f *ir.Func) bool {
	if len(f.Params) != 1 || !c.To.describes(f.Result()) {
		return false
	}
	from := f.Params[0].Type
	return from.Lanes() == f.Result().Lanes() && (from.Scalar().IsInteger() || from.Scalar().IsFloat())
}
