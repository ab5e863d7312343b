package ir

import (
	"fmt"
	"strings"
)

var primitiveNames = [...]string{
	VoidKind: "void", LabelKind: "label", MetadataKind: "metadata", TokenKind: "token",
	X86MMXKind: "x86_mmx", X86AMXKind: "x86_amx", HalfKind: "half", BFloatKind: "bfloat", FloatKind: "float",
	DoubleKind: "double", X86FP80Kind: "x86_fp80", FP128Kind: "fp128", PPCFP128Kind: "ppc_fp128",
}

// Keyword spells a kind before IntKind, which has only one type.
func (k TypeKind) Keyword() string { return primitiveNames[k] }

// longestTypeString bounds a message: shared literal types can spell out to exponential length.
const longestTypeString = 400

// String spells the type for a message, as LLVM does but with no quoting and cut short if very long.
func (t *Type) String() string {
	var s strings.Builder
	t.spell(&s)
	if s.Len() > longestTypeString {
		return s.String()[:longestTypeString] + "..."
	}
	return s.String()
}

func (t *Type) spell(s *strings.Builder) {
	if s.Len() > longestTypeString {
		return
	}
	switch t.Kind {
	case IntKind:
		fmt.Fprintf(s, "i%d", t.Bits)
	case ByteKind:
		fmt.Fprintf(s, "b%d", t.Bits)
	case PointerKind:
		s.WriteString("ptr")
		if t.Space != 0 {
			fmt.Fprintf(s, " addrspace(%d)", t.Space)
		}
	case VectorKind:
		s.WriteString("<")
		if t.Scalable {
			s.WriteString("vscale x ")
		}
		spellList(s, fmt.Sprint(t.Len, " x "), []*Type{t.Elem}, ">")
	case ArrayKind:
		spellList(s, fmt.Sprint("[", t.Len, " x "), []*Type{t.Elem}, "]")
	case StructKind:
		switch {
		case t.Identified:
			s.WriteString("%" + t.Name)
		case t.Packed:
			spellList(s, "<{ ", t.Fields, " }>")
		default:
			spellList(s, "{ ", t.Fields, " }")
		}
	case FuncKind:
		t.Elem.spell(s)
		spellList(s, " (", t.Fields, "")
		if t.Variadic {
			s.WriteString(" ...")
		}
		s.WriteString(")")
	case TargetKind:
		fmt.Fprintf(s, "target(%q", t.Name)
		if len(t.Fields) > 0 {
			spellList(s, ", ", t.Fields, "")
		}
		for _, n := range t.Ints {
			fmt.Fprintf(s, ", %d", n)
		}
		s.WriteString(")")
	default:
		s.WriteString(primitiveNames[t.Kind])
	}
}

func spellList(s *strings.Builder, before string, types []*Type, after string) {
	s.WriteString(before)
	for i, t := range types {
		if i > 0 {
			s.WriteString(", ")
		}
		t.spell(s)
	}
	s.WriteString(after)
}
