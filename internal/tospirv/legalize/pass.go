package legalize

import (
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv/pass"
)

// Pass is a [pass.Pass] of this package. It has one of module, function and inst.
type Pass struct {
	name string
	doc  string // one line, for --help

	enabled func(*target.Env) bool // nil means always
	when    *trigger               // what the pass wants to see; nil means every defined function

	module   func(*Context)                     // calls Rewrote for each function that it changes
	function func(*Context, *ir.Func) bool      // reports whether it changed the function
	inst     func(builder, *ir.Value) *ir.Value // as for ir.Func.Expand
}

// Describe returns the pass's name and what it does.
func (p *Pass) Describe() (name, doc string) { return p.name, p.doc }

// Enabled reports whether a translation with these settings runs the pass.
func (p *Pass) Enabled(env *target.Env) bool { return p.enabled == nil || p.enabled(env) }

// Run rewrites the driver's module.
func (p *Pass) Run(d *pass.Driver) {
	c := contextOf(d)
	rewrite := func(f *ir.Func) {
		if p.inst != nil {
			c.expandWanted(f, p.when, p.inst)
		}
		if p.inst != nil || p.function(c, f) {
			c.Rewrote(f)
		}
	}
	switch {
	case p.module != nil:
		p.module(c)
	case p.when == nil:
		c.EachFunc(rewrite)
	default:
		c.forEachWanted(p.when, rewrite)
	}
	c.placeHelpers()
}

// Context is what this package's passes share while they run over one module.
type Context struct {
	*pass.Driver

	scanner
	typeFacts

	helpers   map[string]*ir.Func // by name
	helpersOf [][]*ir.Func        // those of the current pass, by the ID of the function that first called them

	definedPhis   map[*ir.Value]bool    // see defineOperands
	widenedSpaces map[ir.AddrSpace]bool // where an atomic access takes the word around its value

	moduleSignature string // see signature
	evaluatedSteps  uint64 // spent on constructors
}

// contextOf returns the context that an earlier pass left with the driver, or starts one.
func contextOf(d *pass.Driver) *Context {
	c, isStarted := d.Cache.(*Context)
	if isStarted {
		return c
	}
	c = &Context{
		Driver: d, typeFacts: newTypeFacts(d.Env),
		helpers: map[string]*ir.Func{}, definedPhis: map[*ir.Value]bool{}, widenedSpaces: map[ir.AddrSpace]bool{},
	}
	for _, p := range d.Passes {
		own, isOwn := p.(*Pass)
		if isOwn && own.when != nil && !own.when.onlyTraits() {
			c.watch(own.when)
		}
	}
	d.Cache = c
	return c
}

// forEachWanted visits the functions in which a trigger fires.
func (c *Context) forEachWanted(t *trigger, visit func(*ir.Func)) {
	fires := c.firesIn(t)
	for i := 0; i < len(c.Funcs); i++ { // the pass may add helpers
		if fires(c.Funcs[i]) {
			c.Within(c.Funcs[i], visit)
		}
	}
}

// expand is [pass.Driver.Expand] with this package's builder.
func (c *Context) expand(f *ir.Func, rewrite func(builder, *ir.Value) *ir.Value) {
	c.Expand(f, func(b *ir.Builder, in *ir.Value) *ir.Value { return rewrite(builder{b, c}, in) })
}

// expandWanted offers only the instructions that a trigger wants.
func (c *Context) expandWanted(f *ir.Func, t *trigger, rewrite func(builder, *ir.Value) *ir.Value) {
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		if !c.firesOn(t, in) {
			return in
		}
		return rewrite(b, in)
	})
}

// replaceConstants is [ir.Module.ReplaceConstants], after which every function is walked anew.
func (c *Context) replaceConstants(change func(*ir.Value) *ir.Value) {
	c.ReplaceConstants(change)
	c.Forget(nil)
}

// forKernels enables a pass that needs physical addresses.
func forKernels(env *target.Env) bool { return !env.Logical }

// emulatesForKernels enables such a pass unless the user asks only for what llvm-spirv emulates.
func emulatesForKernels(env *target.Env) bool { return !env.Logical && !env.NoLegalize }
