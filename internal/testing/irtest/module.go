// Package irtest holds what tests of LLVM IR share: checks, and a generator of
// random, valid modules, which use the language widely and are not meant to be run.
package irtest

import (
	"strconv"

	"pgregory.net/rapid"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// Module returns a generator of modules with opaque pointers, which LLVM 22 accepts.
func Module() *rapid.Generator[*ir.Module] {
	return rapid.Custom(func(t *rapid.T) *ir.Module {
		g := &generator{Module: ir.NewModule(), t: t}
		g.Triple, g.DataLayout, g.SourceName = "spir64-unknown-unknown", "e-G1", "generated"+g.name()
		for range g.upTo(3) {
			g.addVariable()
		}
		for range 1 + g.upTo(2) {
			g.addFunction()
		}
		for _, f := range g.Funcs {
			if g.upTo(3) < 3 {
				g.define(f)
			}
		}
		if g.maybe() {
			g.AddNamed("notes", g.node(2))
		}
		return g.Module
	})
}

type generator struct {
	*ir.Module

	t     *rapid.T
	names int
}

func (g *generator) upTo(most int) int { return rapid.IntRange(0, most).Draw(g.t, "n") }
func (g *generator) maybe() bool       { return rapid.Bool().Draw(g.t, "maybe") }

// pick chooses evenly; rapid's own choices favour the first few.
func pick[T any](g *generator, from ...T) T {
	const spread = 0x9e3779b97f4a7c15
	return from[(rapid.Uint64().Draw(g.t, "choice")*spread>>32)%uint64(len(from))]
}

// name returns no name, or a new one that may need quotes and escapes.
func (g *generator) name() string {
	stem := pick(g, "", "", "v", "a.b-c$", "9lives", "two words", `q"\`, "größe", "tab\t\xff")
	if stem == "" {
		return ""
	}
	g.names++
	return stem + strconv.Itoa(g.names)
}

func (g *generator) align() ir.Align { return ir.AlignOf(1 << g.upTo(6)) }

func (g *generator) addVariable() {
	t := g.anyType(2)
	var init *ir.Value
	if g.upTo(3) < 3 {
		init = g.constant(t)
	}
	v := g.NewGlobal(ir.GlobalVar, g.name(), t, g.space())
	v.Init, v.Constant, v.Align, v.Section = init, g.maybe(), g.align(), g.name()
	if init == nil {
		return
	}
	g.link(v)
	if v.Linkage == ir.External && g.maybe() {
		g.NewGlobal(ir.Alias, g.name(), t, v.Type.Space).Init = &v.Value
	}
}

// link gives a definition its linkage.
func (g *generator) link(global *ir.Global) {
	global.Linkage = pick(g, ir.External, ir.External, ir.Internal, ir.Private, ir.LinkOnceODR, ir.WeakAny,
		ir.AvailableExternally)
	global.DSOLocal = global.Linkage.IsLocal() || g.maybe()
	global.UnnamedAddr = pick(g, 0, ir.GloballyUnnamed, ir.LocallyUnnamed)
}

func (g *generator) addFunction() {
	result, params := g.Void, make([]*ir.Type, g.upTo(4))
	if g.maybe() {
		result = g.anyType(1)
	}
	attrs := &ir.AttrList{Fn: g.functionAttrs(), Params: make([]ir.AttrSet, len(params))}
	for i := range params {
		params[i] = g.anyType(1)
		attrs.Params[i] = g.parameterAttrs(params[i])
	}
	f := g.NewFunc(g.name(), g.FuncType(result, params, false), 0)
	f.SetCallConv(pick(g, ir.CCall, ir.SPIRFunc, ir.FastCall))
	f.Attrs = attrs
}

func (g *generator) someOf(attrs ...ir.Attr) ir.AttrSet {
	var set ir.AttrSet
	for _, a := range attrs {
		if g.upTo(2) == 2 {
			set = set.With(a)
		}
	}
	return set
}

func (g *generator) functionAttrs() ir.AttrSet {
	memory := ir.Everywhere(pick(g, ir.NoAccess, ir.ReadAccess)).
		With(ir.ArgMem, pick(g, ir.NoAccess, ir.ReadWriteAccess))
	return g.someOf(
		ir.Attr{Kind: ir.AttrNoUnwind}, ir.Attr{Kind: ir.AttrConvergent},
		ir.Attr{Kind: ir.AttrMemory, Int: uint64(memory)},
		ir.Attr{Kind: ir.AttrString, Key: "key", Val: g.name()},
	)
}

func (g *generator) parameterAttrs(t *ir.Type) ir.AttrSet {
	switch {
	case t.IsInteger():
		return g.someOf(ir.Attr{Kind: ir.AttrNoUndef}, ir.Attr{Kind: pick(g, ir.AttrSignExt, ir.AttrZeroExt)})
	case t.IsPointer():
		return g.someOf(
			ir.Attr{Kind: ir.AttrNoAlias}, ir.Attr{Kind: ir.AttrCaptures},
			ir.Attr{Kind: ir.AttrAlign, Int: g.align().Bytes()},
			ir.Attr{Kind: ir.AttrByVal, Type: g.anyType(1)},
			ir.Attr{Kind: ir.AttrDereferenceable, Int: uint64(1 + g.upTo(999))},
		)
	}
	return nil
}

// node returns a tuple that equals no other, since LLVM would merge two that did.
func (g *generator) node(depth int) *ir.Metadata {
	g.names++
	node := g.Tuple(g.MDInt32(g.names))
	node.Distinct = g.maybe()
	for range g.upTo(3) {
		kind := g.upTo(3)
		switch {
		case kind == 0:
			node.Ops = append(node.Ops, g.MDString(g.name()))
		case kind == 1:
			node.Ops = append(node.Ops, g.MDValue(g.constant(g.scalarType())))
		case kind == 2 && depth > 0:
			node.Ops = append(node.Ops, g.node(depth-1))
		case node.Distinct:
			node.Ops = append(node.Ops, node)
		default:
			node.Ops = append(node.Ops, nil)
		}
	}
	return node
}
