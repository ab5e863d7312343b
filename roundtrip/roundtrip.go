// Package roundtrip shows what a trip through SPIR-V changed in an LLVM module.
//
// [Check] takes one module and [Compare] takes two. Each returns a [Report], with a
// [Verdict] on the module and on each function, and a [Finding] for each change that
// is not known to be safe. Modules are compared by structure, and are equivalent only
// by the rules in docs/reference/rules.md, none of which asks the translator. The
// functions keep no state, and are safe to call from many goroutines.
package roundtrip

import (
	"cmp"
	"context"
	"slices"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/check/compare"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

// Options are the settings of a comparison. The zero value works.
type Options struct {
	// Name and OtherName are what errors call the original and the other module.
	Name, OtherName string

	// Forward and Reverse are the settings of the translations; Compare uses only Reverse, for SPIR-V.
	// Unless Reverse names a release of LLVM, that of the original is used. Pointers are typed if the
	// original's are and the release allows it. Their Name and Text are ignored, and so are Reverse's
	// OpaquePointers, HandlePointers and DriverLLVMVersion.
	Forward forward.Options
	Reverse reverse.Options

	// Translator, if not nil, takes the place of llspv's own translations in Check. It is given the
	// original as bitcode for that release, and returns the SPIR-V and the IR that it made from that.
	Translator func(ctx context.Context, bitcode []byte) (spirv, regenerated []byte, err error)

	// Listings fills the report's texts even if nothing was found.
	Listings bool

	// Programs adds to each counterexample two modules that lli runs to different output.
	Programs bool

	// Budget multiplies the work that runs and proofs may take for each function; 0 means 1.
	// Work is counted in steps, so a verdict is the same on every machine.
	Budget int

	// Progress, if not nil, is told how many of the functions that need runs and proofs have had them.
	// The calls come from other goroutines, one at a time.
	Progress func(done, total int)
}

// MaxBudget is the greatest Options.Budget that makes a difference.
const MaxBudget = 100

// Compare compares two modules, each LLVM IR or SPIR-V. Rules have a direction: they
// say that other may stand in for original. It fails with an [*Error], or with the context's error.
func Compare(ctx context.Context, original, other []byte, opts Options) (_ *Report, err error) {
	defer diag.Source{Name: opts.Name}.Guard(&err)
	a, warningsA := load(ctx, original, opts.Name, opts.Reverse)
	b, warningsB := load(ctx, other, opts.OtherName, reverseLike(a, opts.Reverse))
	report := opts.compare(ctx, a, b)
	report.Warnings = append(warningsA, warningsB...)
	return report, nil
}

// Check translates an LLVM module to SPIR-V and back, and compares the result with it.
// It fails with an [*Error], with the context's error, or with that of Options.Translator.
func Check(ctx context.Context, input []byte, opts Options) (_ *Report, err error) {
	defer diag.Source{Name: opts.Name}.Guard(&err)
	original := read(ctx, input, opts.Name)
	original.Triple = cmp.Or(opts.Forward.Triple, original.Triple)
	opts.Forward.Name, opts.Reverse = opts.Name, reverseLike(original, opts.Reverse)
	opts.Reverse.Triple = cmp.Or(opts.Reverse.Triple, opts.Forward.Triple)
	translate := translateThereAndBack
	if opts.Translator != nil {
		translate = audit
	}
	trip := translate(ctx, input, &opts)
	report := opts.compare(ctx, original, read(ctx, trip.regenerated, opts.Name+" (regenerated)"))
	report.SPIRV, report.Regenerated, report.Warnings = trip.spirv, trip.regenerated, trip.warnings
	for i, f := range report.Functions {
		if f.Verdict > Equivalent {
			report.Functions[i].Passes = trip.passes[f.Name]
		}
	}
	if opts.Translator == nil && report.Verdict == Different {
		opts.findCulprits(ctx, input, original, trip.order, report)
	}
	return report, nil
}

func (opts *Options) compare(ctx context.Context, a, b *ir.Module) *Report {
	return publish(compare.Modules(ctx, a, b, compare.Options{
		Listings: opts.Listings, Programs: opts.Programs, Progress: opts.Progress,
		Effort: opts.effort(),
	}))
}

func (opts *Options) effort() float64 { return float64(min(max(opts.Budget, 1), MaxBudget)) }

// trip is what a round trip made.
type trip struct {
	spirv, regenerated []byte
	warnings           []*Error
	passes             map[string][]string // that rewrote each function, in order
	order              []string            // the passes that rewrote any
}

func translateThereAndBack(ctx context.Context, input []byte, opts *Options) trip {
	passes := map[string][]string{}
	var order []string
	opts.Forward.Rewrote = func(function, pass string) {
		if !slices.Contains(order, pass) {
			order = append(order, pass)
		}
		if !slices.Contains(passes[function], pass) {
			passes[function] = append(passes[function], pass)
		}
	}
	there, err := forward.Translate(ctx, input, opts.Forward)
	diag.Check(err)
	spirv := there.Module.Binary()
	opts.Reverse.Name = opts.Name + " (as SPIR-V)"
	back, err := reverse.Translate(ctx, spirv, opts.Reverse)
	diag.Check(err)
	return trip{spirv, back.IR, append(there.Warnings, back.Warnings...), passes, order}
}

func audit(ctx context.Context, input []byte, opts *Options) trip {
	bitcode, err := irfile.Write(ctx, read(ctx, input, opts.Name),
		irfile.Output{Release: ir.Release(opts.Reverse.LLVMVersion)})
	diag.Check(diag.Source{Name: opts.Name, Data: input, Text: irfile.IsText(input)}.Locate(err))
	spirv, regenerated, err := opts.Translator(ctx, bitcode)
	diag.Check(err)
	return trip{spirv: spirv, regenerated: regenerated}
}

// reverseLike returns settings that give IR for the release of a module, with its sort of pointers.
func reverseLike(m *ir.Module, opts reverse.Options) reverse.Options {
	opts.Text, opts.OpaquePointers, opts.HandlePointers = false, !m.Typed, false
	opts.DriverLLVMVersion = 0
	if opts.LLVMVersion == 0 {
		opts.LLVMVersion = int(irfile.ReleaseFor(m))
	}
	return opts
}

// load reads IR, or SPIR-V as the IR that it translates to.
func load(ctx context.Context, data []byte, name string, opts reverse.Options) (*ir.Module, []*Error) {
	if !spvbin.IsBinary(data) && !spvbin.IsText(data) {
		return read(ctx, data, name), nil
	}
	opts.Name = name
	result, err := reverse.Translate(ctx, data, opts)
	diag.Check(err)
	return read(ctx, result.IR, name), result.Warnings
}

func read(ctx context.Context, data []byte, name string) *ir.Module {
	m, err := irfile.Read(ctx, data)
	diag.Check(diag.Source{Name: name, Data: data, Text: irfile.IsText(data)}.Locate(err))
	return m
}
