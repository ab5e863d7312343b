package legalize

import (
	"context"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv/pass"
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
	*pass.Driver

	pass   *Pass
	report Report // nil if nobody asked for one

	helpers   map[string]*ir.Func
	helpersOf [][]*ir.Func // by the ID of the function that first called them

	definedPhis map[*ir.Value]bool // see defineOperands

	fromAMDGPU      bool   // the module was one for amdgcn
	moduleSignature string // see signature
	evaluatedSteps  uint64 // spent on constructors

	scanner
	typeFacts

	afterPass func() // tests check the module here
}

func newContext(ctx context.Context, m *ir.Module, env *target.Env) *Context {
	report, _ := ctx.Value(reportKey{}).(Report)
	return &Context{
		Driver: pass.NewDriver(ctx, m, env), report: report, typeFacts: newTypeFacts(env),
		helpers: map[string]*ir.Func{}, definedPhis: map[*ir.Value]bool{},
	}
}

func (c *Context) run(passes []*Pass) (err error) {
	defer diag.Catch(&err)
	for _, c.pass = range passes {
		if c.pass.enabled == nil || c.pass.enabled(c.Env) {
			diag.Check(c.Env.Stage(c.pass.Name, c.runPass))
		}
		if c.afterPass != nil {
			c.afterPass()
		}
	}
	c.placeHelpers()
	return nil
}

func (c *Context) runPass() error {
	switch p := c.pass; {
	case p.module != nil:
		p.module(c)
	case p.when == 0:
		c.EachFunc(c.runOn)
	default:
		c.forEachNeeding(p.when, c.runOn)
	}
	c.Poll()
	return nil
}

// forEachNeeding visits the functions that need something in when. A declaration may, for its signature.
func (c *Context) forEachNeeding(when needs, visit func(*ir.Func)) {
	for i := 0; i < len(c.Funcs); i++ { // the pass may add helpers
		if f := c.Funcs[i]; c.needsOfFunc(f)&when != 0 {
			c.Within(f, visit)
		}
	}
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

// expand is [pass.Driver.Expand] with this package's builder.
func (c *Context) expand(f *ir.Func, rewrite func(builder, *ir.Value) *ir.Value) {
	c.Expand(f, func(b *ir.Builder, in *ir.Value) *ir.Value { return rewrite(builder{b, c}, in) })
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

// replaceConstants is [ir.Module.ReplaceConstants], after which every function is scanned anew.
func (c *Context) replaceConstants(change func(*ir.Value) *ir.Value) {
	c.ReplaceConstants(change)
	clear(c.funcNeeds)
}
