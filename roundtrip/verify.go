package roundtrip

import (
	"context"
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/check/compare"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Verify translates a module to SPIR-V, as [forward.Translate] does with opts.Forward, and checks the round trip.
// If that is different it returns no result, but the report and an [*Error] that says where. What stays unproven
// is a warning in the result. With lossless notes, the instructions are checked as well as the notes.
func Verify(ctx context.Context, input []byte, opts Options) (*forward.Result, *Report, error) {
	opts.Translator = nil
	report, err := Check(ctx, input, opts)
	if err != nil {
		return nil, nil, err
	}
	module, err := spvbin.Decode(report.SPIRV)
	if err != nil {
		return nil, nil, err
	}
	result := &forward.Result{Module: module, Warnings: slices.Clip(report.Warnings)}
	if opts.Forward.Lossless && report.Verdict != Different {
		opts.Forward.Lossless = false
		plain, err := Check(ctx, input, opts)
		if err != nil {
			return nil, nil, err
		}
		// The notes keep what SPIR-V cannot hold, so only what a run shows counts against them.
		if slices.ContainsFunc(plain.Functions, func(f Function) bool { return f.Counterexample != nil }) {
			report = plain
		}
	}
	switch report.Verdict {
	case Different:
		return nil, report, report.problem(opts.Name)
	case Unproven:
		result.Warnings = append(result.Warnings, report.problem(opts.Name))
	}
	return result, report, nil
}

// problem tells of the first of the worst findings.
func (r *Report) problem(file string) *Error {
	f := r.Findings[slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Verdict == r.Verdict })]
	e := &Error{
		Kind: diagnostic.Unsupported, Code: diagnostic.RoundTrip, File: file, Offset: -1, Function: f.Function,
		Cause: "the round trip is " + r.Verdict.String() + ": " + f.Message,
		Hint:  "llspv roundtrip shows all that changed",
	}
	if r.Verdict == Unproven {
		e.Kind, e.Warning = diagnostic.Lossy, true
	}
	return e
}

// lastStep is the Culprit for all that follows the passes.
const lastStep = "translation"

// findCulprits compares the original with the IR after each pass in turn, until each difference has shown.
func (opts Options) findCulprits(ctx context.Context, input []byte, original *ir.Module, passes []string,
	report *Report) {
	opts.Forward.Rewrote = nil
	settings := compare.Options{Effort: opts.effort(), Skip: map[string]bool{}}
	suspects := map[string]*Function{} // those that are known to have been right so far
	for i, f := range report.Functions {
		settings.Skip[f.Name] = f.Verdict != Different
		if f.Verdict == Different {
			suspects[f.Name] = &report.Functions[i]
		}
	}
	unclear := map[string]bool{} // the IR after the last pass could be neither proved nor run
	for _, pass := range passes {
		if len(suspects) == 0 {
			return
		}
		after, err := forward.Regularize(ctx, input, forward.RegularizeOptions{Options: opts.Forward, StopAfter: pass})
		var m *ir.Module
		if err == nil {
			m, err = irfile.Read(ctx, after.IR)
		}
		diag.Poll(ctx)
		if err != nil { // it names only a part of a pass
			continue
		}
		sofar := publish(compare.Modules(ctx, original, m, settings))
		for _, f := range sofar.Functions {
			switch final := suspects[f.Name]; {
			case final == nil:
			case f.Counterexample != nil || final.Counterexample == nil && sofar.repeats(report, f.Name):
				if !unclear[f.Name] {
					final.Culprit = pass
				}
				delete(suspects, f.Name)
			default:
				unclear[f.Name] = final.Counterexample != nil && f.Verdict > Equivalent && f.CannotRun != ""
			}
		}
	}
	for name, f := range suspects {
		if !unclear[name] {
			f.Culprit = lastStep
		}
	}
}

// repeats reports whether r has one of the differences that another report has in a function.
func (r *Report) repeats(other *Report, function string) bool {
	return slices.ContainsFunc(other.Findings, func(f Finding) bool {
		return f.Function == function && f.Verdict == Different &&
			slices.ContainsFunc(r.Findings, func(g Finding) bool {
				return g.Function == function && g.Message == f.Message
			})
	})
}
