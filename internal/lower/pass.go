package lower

import (
	"context"
	"slices"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/target"
)

// Pass is one rewrite. It has one of module, function and inst, which fail by [diag.Bail].
type Pass struct {
	Name string
	Doc  string // one line, for --help

	enabled func(*target.Env) bool // nil means always
	when    needs                  // what a function or instruction must need to be offered; zero offers every defined function

	module   func(*Context)                     // calls Context.rewrote for each function that it changes
	function func(*Context, *ir.Func) bool      // reports whether it changed the function
	inst     func(builder, *ir.Value) *ir.Value // as for ir.Func.Expand
}

// Context is the state of one run of passes over a module.
type Context struct {
	*ir.Module

	env    *target.Env
	ctx    context.Context
	pass   *Pass
	pos    diag.Pos // of what is being rewritten, for errors that have no place
	report Report

	budget    int // how many more values the passes may make
	helpers   map[string]*ir.Func
	helpersOf [][]*ir.Func // by the ID of the function that first called them

	scanner
	typeFacts

	afterPass func() // tests check the module here
}

// growthFactor is how many values each one in the input may become, on top of limit.Expansion.
const growthFactor = 64

func newContext(ctx context.Context, m *ir.Module, env *target.Env) *Context {
	c := &Context{Module: m, env: env, ctx: ctx, budget: limit.Expansion, typeFacts: newTypeFacts(env)}
	for _, f := range m.Funcs {
		c.budget += growthFactor * f.NumValues()
	}
	return c
}

func (c *Context) run(passes []*Pass) (err error) {
	defer diag.Catch(&err)
	for _, c.pass = range passes {
		if c.pass.enabled == nil || c.pass.enabled(c.env) {
			diag.Check(c.env.Stage(c.pass.Name, c.runPass))
		}
		if c.afterPass != nil {
			c.afterPass()
		}
	}
	c.placeHelpers()
	return nil
}

func (c *Context) runPass() error {
	if c.pass.module != nil {
		c.pass.module(c)
	} else {
		c.forEachNeeding(c.pass.when, c.runOn)
	}
	return c.ctx.Err()
}

// forEachNeeding visits the functions that need something in when or, if that is zero, all that are defined.
func (c *Context) forEachNeeding(when needs, visit func(*ir.Func)) {
	for i := 0; i < len(c.Funcs); i++ { // the pass may add helpers
		if f := c.Funcs[i]; when == 0 && len(f.Blocks) > 0 || when != 0 && c.needsOfFunc(f)&when != 0 {
			c.within(f, visit)
		}
	}
}

// within gives the errors of visit the function's name and a place.
func (c *Context) within(f *ir.Func, visit func(*ir.Func)) {
	diag.Poll(c.ctx)
	c.pos = f.Pos
	defer diag.Within(f.Name, &c.pos)
	visit(f)
}

func (c *Context) runOn(f *ir.Func) {
	switch p := c.pass; {
	case p.inst != nil:
		c.expandNeeding(f, p.when, p.inst)
		c.rewrote(f)
	case p.function(c, f):
		c.rewrote(f)
	}
}

// rewrote records that the current pass changed f.
func (c *Context) rewrote(f *ir.Func) {
	c.forget(f)
	c.note(f, c.pass.Name)
}

func (c *Context) note(f *ir.Func, rewrite string) {
	if c.report != nil && !slices.Contains(c.report[f.Name], rewrite) {
		c.report[f.Name] = append(c.report[f.Name], rewrite)
	}
}

// expand is [ir.Func.Expand] with this package's builder, places for errors and a limit on growth.
func (c *Context) expand(f *ir.Func, rewrite func(builder, *ir.Value) *ir.Value) {
	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		before := f.NumValues()
		c.pos = in.Pos
		result := rewrite(builder{b, c}, in)
		if made := f.NumValues() - before; made > 0 {
			c.spend(made)
		}
		return result
	})
}

// expandNeeding offers only the instructions that need something in when.
func (c *Context) expandNeeding(f *ir.Func, when needs, rewrite func(builder, *ir.Value) *ir.Value) {
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		if c.needsOf(in)&when == 0 {
			return in
		}
		return rewrite(b, in)
	})
}

func (c *Context) spend(values int) {
	diag.Poll(c.ctx)
	if c.budget -= values; c.budget < 0 {
		diag.Bail(limit.Exceeded(c.pos, "the number of instructions that legalization adds", uint64(limit.Expansion-c.budget), limit.Expansion))
	}
}

// refuse gives up on what is being rewritten.
func (c *Context) refuse(hint, format string, args ...any) {
	diag.Bail(diag.Errorf(c.pos, diag.Unsupported, format, args...).Hint("%s", hint))
}

// warn records that the output does not keep something of what is being rewritten.
func (b builder) warn(hint, format string, args ...any) {
	b.c.env.Warn(diag.Errorf(b.Pos, diag.Lossy, format, args...).In(b.Func.Name).Hint("%s", hint))
}
