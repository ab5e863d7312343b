package legalize

import (
	"context"
	"slices"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var selects = Pass{
	Name: "selects", Doc: "rewrite selects of opaque objects and, below SPIR-V 1.4, of whole vectors and aggregates",
	when: needsSelect, inst: lowerSelect,
}

// HandleSelects follows [Run] and pointee inference, which alone tells that an opaque pointer is an image or a sampler.
func HandleSelects(ctx context.Context, m *ir.Module, env *target.Env) error {
	isHandle := func(t *ir.Type) bool { return t.IsPointer() && t.Elem != nil && t.Elem.Opaque }
	if !slices.ContainsFunc(m.Types(), isHandle) {
		return nil
	}
	return newContext(ctx, m, env).run([]*Pass{&selects})
}

// selectsDirectly reports whether OpSelect takes these operands.
func (c *Context) selectsDirectly(in *ir.Value) bool {
	switch t := in.Type; {
	case t.IsAggregate() || t.IsVector() && !in.Args[0].Type.IsVector():
		return c.allowsVersion(spvbin.Version14)
	default:
		_, isHandle := builtin.OpaqueOf(c.Module, t)
		return !isHandle && t.Kind != ir.TargetKind
	}
}

func lowerSelect(b builder, in *ir.Value) *ir.Value {
	if in.Type.IsVector() {
		in.Args[0] = b.splat(in.Type, in.Args[0])
		return in
	}
	// A select on poison is harmless, but a branch on it is not.
	cond := b.c.defined(in.Args[0])
	return b.branch(cond, func() *ir.Value { return in.Args[1] }, func() *ir.Value { return in.Args[2] })
}
