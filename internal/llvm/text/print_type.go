package text

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// typeNames remembers how types are spelled, and collects the structs that the text mentions.
type typeNames struct {
	byID            []typeName
	named, numbered []*ir.Type
}

type typeName struct {
	spelling string
	number   int32 // of a struct with no name
	found    bool
}

func (w *printer) typ(t *ir.Type) {
	if w.types.byID == nil {
		w.types.byID = make([]typeName, len(w.m.Types()))
	}
	known := &w.types.byID[t.ID]
	if known.spelling != "" {
		w.str(known.spelling)
		w.checkSize()
		return
	}
	start := len(w.out)
	w.findStructs(t)
	w.spellType(t, start)
	known.spelling = string(w.out[start:])
}

// findStructs notes the identified structs that t reaches, in the order that LLVM finds them.
func (w *printer) findStructs(t *ir.Type) {
	var stack []*ir.Type
	add := func(t *ir.Type) {
		known := &w.types.byID[t.ID]
		if !known.found {
			known.found, stack = true, append(stack, t)
		}
	}
	for add(t); len(stack) > 0; {
		t, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if t.Identified && t.Name != "" {
			w.types.named = append(w.types.named, t)
		} else if t.Identified {
			w.types.byID[t.ID].number = int32(len(w.types.numbered))
			w.types.numbered = append(w.types.numbered, t)
		}
		for _, field := range slices.Backward(t.Fields) {
			add(field)
		}
		if t.Elem != nil && (w.m.Typed || !t.IsPointer()) {
			add(t.Elem)
		}
	}
}

// spellType writes t as a part of the type that starts at an offset in the output.
func (w *printer) spellType(t *ir.Type, start int) {
	length := uint64(len(w.out) - start)
	if length > limit.Expansion {
		diag.Bail(limit.Exceeded(0, "the length of one type's text", length, limit.Expansion))
	}
	switch t.Kind {
	case ir.IntKind, ir.ByteKind:
		w.char("ib"[t.Kind-ir.IntKind])
		w.int(int64(t.Bits))
	case ir.PointerKind:
		typed := w.m.Typed && t.Elem != nil
		w.strIf(!typed, "ptr")
		if typed {
			w.spellType(t.Elem, start)
		}
		if t.Space != 0 {
			w.numberIn(" addrspace(", uint64(t.Space))
		}
		w.strIf(typed, "*")
	case ir.VectorKind, ir.ArrayKind:
		w.char("<["[t.Kind-ir.VectorKind])
		w.strIf(t.Scalable, "vscale x ")
		w.uint(t.Len)
		w.str(" x ")
		w.spellType(t.Elem, start)
		w.char(">]"[t.Kind-ir.VectorKind])
	case ir.StructKind:
		if t.Identified {
			w.structName(t)
		} else {
			w.structBody(t, func(i int) { w.spellType(t.Fields[i], start) })
		}
	case ir.FuncKind:
		w.spellType(t.Elem, start)
		w.char(' ')
		w.parameterList(t, func(i int) { w.spellType(t.Fields[i], start) })
	case ir.TargetKind:
		w.str("target(")
		w.quoted(t.Name)
		for _, param := range t.Fields {
			w.str(", ")
			w.spellType(param, start)
		}
		for _, n := range t.Ints {
			w.str(", ")
			w.uint(uint64(n))
		}
		w.char(')')
	default:
		w.str(t.Kind.Keyword())
	}
}

func (w *printer) parameterList(signature *ir.Type, param func(i int)) {
	w.char('(')
	for i := range signature.Fields {
		w.comma(i)
		param(i)
	}
	if signature.Variadic {
		w.comma(len(signature.Fields))
		w.str("...")
	}
	w.char(')')
}

func (w *printer) structName(t *ir.Type) {
	w.char('%')
	if t.Name == "" {
		w.int(int64(w.types.byID[t.ID].number))
	} else {
		w.name(t.Name)
	}
}

// structBody writes the braces of a struct type or constant, and each member between them.
func (w *printer) structBody(t *ir.Type, member func(i int)) {
	w.strIf(t.Packed, "<")
	w.char('{')
	for i := range t.Fields {
		w.strIf(i > 0, ",")
		w.char(' ')
		member(i)
	}
	w.strIf(len(t.Fields) > 0, " ")
	w.char('}')
	w.strIf(t.Packed, ">")
}

func (w *printer) structs() {
	for i, t := range slices.Concat(w.types.numbered, w.types.named) {
		w.strIf(i == 0, "\n")
		w.structName(t)
		w.str(" = type ")
		if t.Opaque {
			w.str("opaque")
		} else {
			w.structBody(t, func(i int) { w.typ(t.Fields[i]) })
		}
		w.char('\n')
	}
}
