// Package legalize rewrites an LLVM module until all of it has a direct form in
// SPIR-V, keeping its meaning. docs/legalization.md lists the rewrites.
//
// After [Run], i1 is only a truth value, and integers and vectors have sizes
// that SPIR-V or an enabled extension has. Atomics and most intrinsics are
// calls that package builtin resolves. Function bodies hold no constant
// expressions, blocks follow their dominators, a phi names each predecessor
// once, and allocas are in the entry block. What no pass can rewrite is left for the
// emitter to refuse.
//
// One scan of a function tells which passes it needs; the others never see it.
package legalize

import (
	"context"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// kernelPasses is in an order where no pass makes work for an earlier one.
var kernelPasses = []*Pass{
	&amdgpuInput,
	&aliases,
	&builtins,
	&refusals,
	&noLegalize,
	&loopAllocas,
	&printfStrings,
	&functionPointers,
	&functionCasts,
	&variadics,
	&constructors,
	&initializerCycles,
	&traps,
	&blockOrder,
	&constantExpressions,
	&promotion,
	&builtinVariables,
	&constantMemory,
	&freezes,
	&byteTypes,
	&longArrays,
	&privateGlobals,
	&allocaSpaces,
	&kernelArguments,
	&intrinsics,
	&atomics,
	&oddStructuredGEPs,
	&accesses,
	&variableLayout,
	&memoryLayout,
	&bitcasts,
	&vectorAddresses,
	&vectors,
	&conversions,
	&wideOperations,
	&integers,
	&bools,
	&pointerComparisons,
	&selects,
	&trivialOperations,
	&longSwitches,
	&allocas,
	&inlineCopies,
}

// emulatesForKernels reports whether the emulations that need physical addresses are on.
func emulatesForKernels(env *target.Env) bool { return !env.Shader && !env.NoLegalize }

func passesFor(env *target.Env) []*Pass {
	if env.Shader {
		return shaderPipeline()
	}
	return kernelPasses
}

// Run prepares a verified module for the emitter.
func Run(ctx context.Context, m *ir.Module, env *target.Env) error {
	return newContext(ctx, m, env).run(append(slices.Clip(passesFor(env)), &phiEdges))
}

// Report gives the names of the passes that rewrote each function, in order.
// It is keyed by the function's name.
type Report map[string][]string

type reportKey struct{}

// WithReport returns a context under which the passes fill in the report. It
// reaches them through forward.Translate, whose options are public.
func WithReport(ctx context.Context) (context.Context, Report) {
	report := Report{}
	return context.WithValue(ctx, reportKey{}, report), report
}

// Regularize is [Run] but for the last step, which leaves phis that LLVM
// rejects. The module can be written as IR.
func Regularize(ctx context.Context, m *ir.Module, env *target.Env) error {
	return newContext(ctx, m, env).run(passesFor(env))
}

// Passes returns the passes that [RunNamed] knows.
func Passes() []*Pass {
	var all []*Pass
	for _, p := range slices.Concat(kernelPasses, shaderPipeline(), standalonePasses) {
		if !slices.Contains(all, p) {
			all = append(all, p)
		}
	}
	return all
}

// RunNamed runs the passes with these names, in the order given.
func RunNamed(ctx context.Context, m *ir.Module, env *target.Env, names []string) error {
	all, chosen := Passes(), []*Pass(nil)
	for _, name := range names {
		at := slices.IndexFunc(all, func(p *Pass) bool { return p.Name == name })
		if at < 0 {
			return diag.Errorf(0, diag.BadOption, "there is no pass named %q", name).Hint("llspv opt --help lists the passes")
		}
		always := *all[at]
		always.enabled = nil
		chosen = append(chosen, &always)
	}
	return newContext(ctx, m, env).run(chosen)
}
