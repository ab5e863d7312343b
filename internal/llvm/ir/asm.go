package ir

import (
	"iter"
	"strings"
)

// Asm is the text and the flags of inline assembly.
type Asm struct {
	Text, Constraints                           string
	SideEffect, AlignStack, IntelSyntax, Unwind bool
}

// NewAsm returns inline assembly of a function type. The result is not interned.
func (m *Module) NewAsm(signature *Type, asm Asm) *Value {
	v := m.newConstant(InlineAsm, m.addressType(signature, 0))
	v.Elem, v.payload = signature, &asm
	return v
}

// Constraint is one entry of inline assembly's constraints, such as "=r" or "~{memory}".
type Constraint string

// Entries yields the constraints in order.
func (a *Asm) Entries() iter.Seq[Constraint] {
	return func(yield func(Constraint) bool) {
		for entry := range strings.SplitSeq(a.Constraints, ",") {
			if a.Constraints == "" || !yield(Constraint(entry)) {
				return
			}
		}
	}
}

func (c Constraint) starts(mark string) bool { return strings.HasPrefix(string(c), mark) }

// IsIndirect reports whether the operand is the address of the value. The call gives it an elementtype.
func (c Constraint) IsIndirect() bool { return c.starts("*") || c.starts("=*") }

// IsLabel reports whether c stands for a target of a callbr, as from LLVM 15.
func (c Constraint) IsLabel() bool { return c.starts("!") }

// IsArgument reports whether a call passes an argument for c.
func (c Constraint) IsArgument() bool {
	return c.IsIndirect() || !c.starts("=") && !c.starts("~") && !c.IsLabel()
}
