package legalize

import (
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// hintExpansion knows the intrinsics that only speak to an optimiser, a profiler or a debugger.
func (c *Context) hintExpansion(name string) func(builder, call) *ir.Value {
	switch name {
	case "assume":
		return assume
	case "expect", "expect.with.probability":
		return expect
	case "launder.invariant.group", "strip.invariant.group", "ssa.copy", "preserve.static.offset", "threadlocal.address":
		return func(_ builder, k call) *ir.Value { return k.args[0] }
	case "donothing", "sideeffect", "fake.use", "invariant.start", "invariant.end", "prefetch", "pseudoprobe", "debugtrap",
		"codeview.annotation", "pcmarker", "reloc.none", "is.constant":
		return nothing
	case "allow.runtime.check", "allow.ubsan.check", "experimental.widenable.condition", "get.rounding", "flt.rounds":
		return func(b builder, k call) *ir.Value { return b.Int(k.result, 1) } // true, or rounding to nearest
	case "objectsize":
		return func(b builder, k call) *ir.Value { return b.Int(k.result, pick[int64](k.args[1].IsZero(), -1, 0)) }
	case "experimental.convergence.entry", "experimental.convergence.anchor", "experimental.convergence.loop":
		return pick(c.Env.Shader, nil, nothing) // a shader's structure depends on them
	case "stacksave", "stackrestore": // without the extension, an alloca that they would free is refused
		return pick(c.Env.NoLegalize || c.Env.Allows(spvbin.ExtINTELVariableLengthArray) || c.Env.Passes("llvm."+name), nil, nothing)
	}
	if strings.HasPrefix(name, "instrprof.") {
		return nothing
	}
	return nil
}

// withoutConvergenceToken drops a call's convergencectrl bundle, whose token is gone.
func (c *Context) withoutConvergenceToken(in *ir.Value) *ir.Value {
	if bundles := in.Bundles(); len(bundles) == 1 && bundles[0].Tag == "convergencectrl" && !c.Env.Shader {
		in.Args = in.Args[:len(in.Args)-bundles[0].Len]
		in.SetBundles(nil)
	}
	return in
}

func nothing(b builder, k call) *ir.Value {
	if k.result.IsVoid() {
		return nil
	}
	return b.Zero(k.result)
}

func assume(b builder, k call) *ir.Value {
	if !b.c.Env.Allows(spvbin.ExtKHRExpectAssume) {
		return nil
	}
	return b.core(spvbin.OpAssumeTrueKHR, b.Void, k.args[0])
}

func expect(b builder, k call) *ir.Value {
	if !b.c.Env.Allows(spvbin.ExtKHRExpectAssume) || k.name != "expect" || b.c.isOdd(k.result) {
		return k.args[0]
	}
	return b.core(spvbin.OpExpectKHR, k.result, k.args...)
}
