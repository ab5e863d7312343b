package builtin

import (
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/spvbin"
	"strings"
)

// Env is the language of the calls that a Raiser writes.
type Env uint8

// The languages.
const (
	CL12 Env = iota
	CL20
	SPVIR
)

// Style says how a Raiser spells calls and types.
type Style struct {
	Env     Env
	Typed   bool
	Globals bool
}

// Raiser writes SPIR-V instructions as calls.
type Raiser struct{ m *ir.Module }

// NewRaiser returns a Raiser for m.
func NewRaiser(m *ir.Module, _ Style) *Raiser { return &Raiser{m} }

// Type spells an opaque type.
func (r *Raiser) Type(o Opaque) *ir.Type { return o.Target(r.m) }

// Call adds the call.
func (r *Raiser) Call(b *ir.Builder, op Op, _ *ir.Type, _ []*ir.Value) (*ir.Value, error) {
	return nil, diag.Errorf(b.Pos, diag.Unsupported, "%s is not translated yet", op)
}

// Finish completes the module.
func (r *Raiser) Finish() error { return nil }

// Lower is not written yet, and leaves builtins as ordinary calls.
func Lower(*ir.Module, *target.Env) error { return nil }

// Hint is not written yet.
func Hint(*ir.Module) {}

// Spell is not written yet.
func Spell(*ir.Module) error {
	return diag.Errorf(0, diag.Unsupported, "builtins cannot be spelled yet")
}

// VariableName returns the name of a built-in variable's global.
func VariableName(v spvbin.BuiltIn) string {
	return "__spirv_BuiltIn" + spvbin.KindBuiltIn.Format(uint32(v))
}

// VariableOf returns the built-in variable that g declares.
func VariableOf(g *ir.Global) (spvbin.BuiltIn, bool) {
	name, ok := strings.CutPrefix(g.Name, "__spirv_BuiltIn")
	if info := spvbin.KindBuiltIn.Lookup(name); ok && info != nil && g.Op == ir.GlobalVar && g.Init == nil {
		return spvbin.BuiltIn(info.Value), true
	}
	return 0, false
}

// Variable declares a built-in variable.
func Variable(m *ir.Module, v spvbin.BuiltIn, t *ir.Type) *ir.Global {
	if g := m.Lookup(VariableName(v)); g != nil {
		return g
	}
	g := m.NewGlobal(ir.GlobalVar, VariableName(v), t, ir.InputSpace)
	g.Constant = true
	return g
}

// Semantics returns the memory semantics of an atomic operation on an address space.
func Semantics(order ir.Ordering, space ir.AddrSpace) spvbin.MemorySemantics {
	var semantics spvbin.MemorySemantics
	if order >= ir.OrderAcquire {
		semantics = spvbin.MemorySemanticsAcquire << (order - ir.OrderAcquire)
	}
	if space == ir.LocalSpace || space == ir.GenericSpace {
		semantics |= spvbin.MemorySemanticsWorkgroupMemory
	}
	if space == ir.GlobalSpace || space >= ir.GenericSpace && space <= ir.HostSpace {
		semantics |= spvbin.MemorySemanticsCrossWorkgroupMemory
	}
	return semantics
}
