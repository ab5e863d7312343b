package pass

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Pass is one rewrite of a module. It leaves IR that verifies, prints and reads back.
type Pass interface {
	// Describe returns the pass's name, and one line for the help.
	Describe() (name, doc string)
	// Enabled reports whether a translation with these settings runs the pass.
	Enabled(env *target.Env) bool
	// Run rewrites the driver's module, and calls [Driver.Rewrote] for each function that it changes.
	Run(d *Driver)
}

// Func is a pass that always runs, and leaves it to the driver to find what it changed.
type Func struct {
	Name    string
	Doc     string
	Rewrite func(*Driver)
}

// Describe returns the pass's name and what it does.
func (p *Func) Describe() (name, doc string) { return p.Name, p.Doc }

// Enabled reports true.
func (p *Func) Enabled(*target.Env) bool { return true }

// Run rewrites the driver's module.
func (p *Func) Run(d *Driver) {
	before := map[*ir.Func]uint64{}
	for _, f := range d.Funcs {
		if d.Env.Rewrote != nil {
			before[f] = fingerprint(f)
		}
	}
	p.Rewrite(d)
	d.forget(nil)
	for _, f := range d.Funcs {
		if d.Env.Rewrote != nil && !f.IsDeclaration() && fingerprint(f) != before[f] {
			d.Rewrote(f)
		}
	}
}

// fingerprint changes when an instruction comes, goes or gets other operands, and not for the hints of pointers.
func fingerprint(f *ir.Func) uint64 {
	const prime = 1099511628211
	sum := uint64(0)
	for in := range f.Insts() {
		sum = (sum ^ uint64(in.ID)<<32 ^ uint64(in.Flags)) * prime
		for _, arg := range in.Args {
			sum = (sum ^ uint64(arg.ID)<<8 ^ uint64(arg.Op)) * prime
		}
	}
	return sum
}

// Run runs the driver's passes, in order.
func (d *Driver) Run() {
	for _, p := range d.Passes {
		d.pass, _ = p.Describe()
		diag.Check(d.Env.Stage(d.pass, func() error {
			p.Run(d)
			return d.ctx.Err()
		}))
		if d.Env.VerifyEach {
			d.verify()
		}
	}
}

func (d *Driver) verify() {
	err := ir.Verify(d.Module)
	if err != nil {
		diag.Bail(diag.Errorf(0, diag.Internal, "the pass %s left IR that is not valid: %v", d.pass, err).
			Hint("this is a bug in llspv; please report it with the input"))
	}
}

// Rewrote records that the current pass changed f.
func (d *Driver) Rewrote(f *ir.Func) {
	d.forget(f)
	d.Report(f, d.pass)
}

// Report tells the caller of the translation, if it asked, that f has had a rewrite.
func (d *Driver) Report(f *ir.Func, rewrite string) {
	if d.Env.Rewrote != nil {
		d.Env.Rewrote(f.Name(), rewrite)
	}
}

func (d *Driver) forget(f *ir.Func) {
	if d.Cache != nil {
		d.Cache.Forget(f)
	}
}

// Cache is what passes keep from one to the next.
type Cache interface {
	// Forget drops what is known of a function that has changed, or of every function if f is nil.
	Forget(f *ir.Func)
}
