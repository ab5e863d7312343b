package legalize

import (
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// hintExpansions has the intrinsics that only speak to an optimiser, a profiler or a debugger.
var hintExpansions = []expansion{
	{"assume", assume},
	{"expect expect.with.probability", expect},
	{"launder.invariant.group strip.invariant.group", func(_ builder, k call) *ir.Value { return k.args[0] }},
	{"ssa.copy preserve.static.offset", func(_ builder, k call) *ir.Value { return k.args[0] }},
	{"threadlocal.address", func(_ builder, k call) *ir.Value { return k.args[0] }},
	{"donothing sideeffect fake.use invariant.start invariant.end prefetch pseudoprobe debugtrap", nothing},
	{"codeview.annotation pcmarker reloc.none is.constant", nothing},
	// True, or rounding to nearest.
	{"allow.runtime.check allow.ubsan.check", func(b builder, k call) *ir.Value { return b.Int(k.result, 1) }},
	// True, or rounding to nearest.
	{"experimental.widenable.condition get.rounding", func(b builder, k call) *ir.Value { return b.Int(k.result, 1) }},
	// True, or rounding to nearest.
	{"flt.rounds", func(b builder, k call) *ir.Value { return b.Int(k.result, 1) }},
	{"objectsize", func(b builder, k call) *ir.Value { return b.Int(k.result, pick[int64](k.args[1].IsZero(), -1, 0)) }},
	{"experimental.convergence.entry experimental.convergence.anchor experimental.convergence.loop", nothing},
	{"instrprof.cover instrprof.increment instrprof.increment.step instrprof.timestamp instrprof.callsite", nothing},
	{"instrprof.value.profile instrprof.mcdc.parameters instrprof.mcdc.tvbitmap.update", nothing},
	{"instrprof.mcdc.condbitmap.update stacksave stackrestore", nothing},
}

// isLeftToEmitter reports whether a hint that would be dropped means something with these settings.
func (c *Context) isLeftToEmitter(name string) bool {
	if name == "stacksave" || name == "stackrestore" { // without the extension, an alloca that they would free is refused
		return c.Env.NoLegalize || c.Env.Allows(spvbin.ExtINTELVariableLengthArray) || c.Env.Passes("llvm."+name)
	}
	return c.Env.Structured && strings.HasPrefix(name, "experimental.convergence.") // a shader's structure depends on them
}

// withoutConvergenceToken drops a call's convergencectrl bundle, whose token is gone.
func (c *Context) withoutConvergenceToken(in *ir.Value) *ir.Value {
	bundles := in.Bundles()
	if len(bundles) == 1 && bundles[0].Tag == "convergencectrl" && !c.Env.Structured {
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
