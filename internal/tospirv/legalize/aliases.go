package legalize

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

var Aliases = Pass{
	name:   "aliases",
	doc:    "replace each alias by what it names",
	module: resolveAliases,
}

func resolveAliases(c *Context) {
	if len(c.Aliases) == 0 {
		return
	}
	isAlias := func(g *ir.Global) bool { return g.Op == ir.Alias }
	resolved := make([]*ir.Value, c.NumConstants())
	var resolve func(*ir.Value) *ir.Value
	resolve = func(v *ir.Value) *ir.Value {
		switch done := resolved[v.ID]; {
		case v.Op != ir.Alias && len(v.Args) == 0:
			return v
		case done == nil:
		case done.Op == ir.Alias:
			diag.Bail(diag.Errorf(done.Pos, diag.Invalid, "alias @%s names itself", done.Name()).
				Hint("make it name a function or variable"))
		default:
			return done
		}
		if v.Op == ir.Alias {
			resolved[v.ID] = v
			resolved[v.ID] = resolve(v.Global().Init)
		} else {
			resolved[v.ID] = c.WithParts(v, v.Type, v.Elem, mapped(v.Args, resolve))
		}
		return resolved[v.ID]
	}
	old := append([]*ir.Global(nil), c.Aliases...)
	for _, g := range old {
		resolve(&g.Value)
	}
	c.replaceConstants(func(v *ir.Value) *ir.Value { return pick(v.Op == ir.Alias, *ir.ByID(&resolved, v.ID), v) })
	c.RemoveGlobals(isAlias)
	for _, g := range old {
		if !g.Linkage.IsLocal() {
			c.exportAlias(g, resolved[g.ID].StripCasts().Func())
		}
	}
}

// exportAlias keeps the name of an alias for other modules, as a function that calls the one it named.
func (c *Context) exportAlias(alias *ir.Global, callee *ir.Func) {
	if callee == nil || callee.Elem.Variadic {
		c.Env.Warn(diag.Errorf(alias.Pos, diag.Lossy, "SPIR-V has no aliases, so other modules will not find @%s",
			alias.Name()).
			Hint("have them use the name that it stands for"))
		return
	}
	f := c.NewFunc(alias.Name(), callee.Elem, callee.Type.Space)
	f.Linkage = alias.Linkage
	f.SetCallConv(callee.CallConv())
	f.Attrs, f.Pos = callee.Attrs, alias.Pos
	for kind, node := range callee.Attachments() {
		if kind != ir.AttachDbg {
			c.Attach(&f.Value, kind, node)
		}
	}
	b := ir.NewBuilder(f)
	b.Pos = alias.Pos
	b.Start(f.NewBlock("entry"))
	call := b.Call(callee, f.Params...)
	if callee.Attrs != nil {
		call.Attrs = &ir.AttrList{Ret: callee.Attrs.Ret, Params: callee.Attrs.Params}
	}
	if call.Type.IsVoid() {
		b.Ret()
	} else {
		b.Ret(call)
	}
}
