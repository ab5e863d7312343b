package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
)

var CompilerData = Pass{
	name:   "compiler-data",
	doc:    "give the lists of used symbols, and what clang embeds, types and casts that SPIR-V has",
	module: lowerCompilerData,
}

func lowerCompilerData(c *Context) {
	for _, g := range slices.Clone(c.Vars) {
		switch {
		case g.Init == nil:
		case g.Name() == "llvm.used" || g.Name() == "llvm.compiler.used":
			c.makeListGeneric(g)
		case target.EmbeddedSection(g.Name()) != "" && isUnsized(g.Elem):
			g.Elem, g.Type = c.Array(g.Elem.Elem, 1), g.Type.Plain()
			g.Init = c.Zero(g.Elem)
		}
	}
}

func isUnsized(t *ir.Type) bool { return t.Kind == ir.ArrayKind && t.Len == 0 }

// makeListGeneric retypes a list of used symbols if it casts between two address spaces that SPIR-V keeps apart.
// No generic pointer leads to constant memory, so such a variable leaves the list, and stays in the module.
func (c *Context) makeListGeneric(list *ir.Global) {
	if !slices.ContainsFunc(list.Init.Args, isForbiddenCast) {
		return
	}
	generic := c.Pointer(ir.GenericSpace)
	var entries []*ir.Value
	for _, entry := range list.Init.Args {
		symbol := entry.StripCasts()
		switch symbol.Type.Space {
		case ir.ConstantSpace:
		case ir.GenericSpace:
			entries = append(entries, symbol)
		default:
			entries = append(entries, c.Expr(ir.Value{Op: ir.AddrSpaceCast, Type: generic, Args: []*ir.Value{symbol}}))
		}
	}
	if entries == nil {
		c.RemoveGlobals(func(g *ir.Global) bool { return g == list })
		return
	}
	list.Elem, list.Type = c.Array(generic, uint64(len(entries))), list.Type.Plain()
	list.Init = c.Aggregate(list.Elem, entries)
}

func isForbiddenCast(entry *ir.Value) bool {
	from, to := entry.StripCasts().Type.Space, entry.Type.Space
	return from != to && (to != ir.GenericSpace || from == ir.ConstantSpace)
}
