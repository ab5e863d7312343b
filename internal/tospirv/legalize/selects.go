package legalize

import (
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var Selects = Pass{
	name: "selects",
	doc:  "rewrite selects of opaque objects and, below SPIR-V 1.4, of whole vectors and aggregates",
	when: &oddSelect,
	inst: lowerSelect,
}

var oddSelect = trigger{
	ops:   []ir.Op{ir.Select},
	wants: func(c *Context, in *ir.Value) bool { return !c.selectsDirectly(in) },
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
