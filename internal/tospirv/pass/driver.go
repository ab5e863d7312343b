// Package pass runs passes over a module. Its [Driver] walks the functions, gives each error its place,
// notices the end of the context, and bounds how much a module may grow. Its methods fail by [diag.Bail].
package pass

import (
	"context"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/structurize"
)

// GrowthFactor is how many values each one in the input may become, on top of limit.Expansion.
const GrowthFactor = 64

// Driver is the state of one run of passes over a module.
type Driver struct {
	*ir.Module

	Env    *target.Env
	Passes []Pass   // to run, in order
	Pos    diag.Pos // of what is being rewritten
	Cache  Cache    // nil until a pass leaves one

	// Constructs holds the selections and loops of each function that has been structurized, for the emitter.
	Constructs map[*ir.Func][]structurize.Construct

	ctx      context.Context
	pass     string // the name of the one that is running
	function string // the name of the one that is being rewritten
	budget   int    // how many more values the passes may make
}

// NewDriver returns a driver for m.
func NewDriver(ctx context.Context, m *ir.Module, env *target.Env, passes []Pass) *Driver {
	d := &Driver{Module: m, Env: env, Passes: passes, ctx: ctx, budget: limit.Expansion}
	d.Constructs = map[*ir.Func][]structurize.Construct{}
	for _, f := range m.Funcs {
		d.budget += GrowthFactor * f.NumValues()
	}
	return d
}

// Poll fails if the context has ended.
func (d *Driver) Poll() { diag.Poll(d.ctx) }

// EachFunc visits each definition, also those that visit adds.
func (d *Driver) EachFunc(visit func(*ir.Func)) {
	for i := 0; i < len(d.Funcs); i++ {
		f := d.Funcs[i]
		if !f.IsDeclaration() {
			d.Within(f, visit)
		}
	}
}

// Within gives the errors and warnings of visit the function's name and a place.
func (d *Driver) Within(f *ir.Func, visit func(*ir.Func)) {
	d.Poll()
	outer := d.function
	d.Pos, d.function = f.Pos, f.Name()
	defer diag.Within(f.Name(), &d.Pos)
	visit(f)
	d.function = outer
}

// At makes v the place of what follows, if it has one.
func (d *Driver) At(v *ir.Value) {
	if v.Pos != 0 {
		d.Pos = v.Pos
	}
}

// Expand is [ir.Func.Expand] with places for errors, and it spends what rewrite makes.
func (d *Driver) Expand(f *ir.Func, rewrite func(*ir.Builder, *ir.Value) *ir.Value) {
	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		before := f.NumValues()
		d.At(in)
		result := rewrite(b, in)
		made := f.NumValues() - before
		if made > 0 {
			d.Spend(made)
		}
		return result
	})
}

// Spend counts values against the limit on growth. An expansion that may be vast calls it before it starts.
func (d *Driver) Spend(values int) {
	d.Poll()
	d.budget -= int(min(uint(values), 1<<30))
	if d.budget < 0 {
		diag.Bail(limit.Exceeded(d.Pos, "the number of instructions that legalization adds",
			uint64(limit.Expansion-d.budget), limit.Expansion))
	}
}

// Refuse gives up on what is being rewritten.
func (d *Driver) Refuse(hint, format string, args ...any) {
	d.RefuseAs(diagnostic.NoSPIRVForm, hint, format, args...)
}

// RefuseAs is Refuse for a problem that has a code of its own.
func (d *Driver) RefuseAs(code diagnostic.Code, hint, format string, args ...any) {
	diag.Bail(diag.New(d.Pos, code, format, args...).Hint("%s", hint))
}

// Warn records that the output does not keep something of what is being rewritten.
func (d *Driver) Warn(hint, format string, args ...any) {
	d.Env.Warn(diag.Errorf(d.Pos, diag.Lossy, format, args...).In(d.function).Hint("%s", hint))
}
