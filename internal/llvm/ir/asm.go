package ir

import (
	"iter"
	"slices"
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
	v.Elem = signature
	m.detail(v).payload = &asm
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

// AsmTarget is the processor that module-level assembly is for, from an offset in Module.Asm on.
type AsmTarget struct {
	From          int
	Features, CPU string
}

// Properties returns the name and the value, which may be empty, of each of t's properties.
func (t *AsmTarget) Properties() [2]struct{ Name, Value string } {
	return [2]struct{ Name, Value string }{{"target_features", t.Features}, {"target_cpu", t.CPU}}
}

// Set stores a property, and reports whether there is one of that name.
func (t *AsmTarget) Set(name, value string) bool {
	switch name {
	case "target_features":
		t.Features = value
	case "target_cpu":
		t.CPU = value
	default:
		return false
	}
	return true
}

// StartAsmPart notes the target of the assembly that a reader is about to add.
func (m *Module) StartAsmPart(target AsmTarget) {
	var last AsmTarget
	n := len(m.AsmTargets)
	if n > 0 {
		last = m.AsmTargets[n-1]
	}
	target.From = len(m.Asm)
	if target.Properties() != last.Properties() {
		m.AsmTargets = append(m.AsmTargets, target)
	}
}

// AsmParts yields each run of the module's assembly that has one target.
func (m *Module) AsmParts() iter.Seq2[AsmTarget, string] {
	return func(yield func(AsmTarget, string) bool) {
		var last AsmTarget
		for _, next := range append(slices.Clip(m.AsmTargets), AsmTarget{From: len(m.Asm)}) {
			if next.From > last.From && !yield(last, m.Asm[last.From:next.From]) {
				return
			}
			last = next
		}
	}
}
