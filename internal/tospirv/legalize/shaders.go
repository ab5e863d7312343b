package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv/logical"
)

// shaderPipeline returns the list for Vulkan. Memory comes before the passes for
// kernels, so that they see only whole accesses, and again after, for those that they add.
func shaderPipeline() []*Pass {
	first := []*Pass{
		&aliases, &builtins, &refusals, &loopAllocas, &constructors, &shaderPreparation, &traps, &shaderInlining, &blockOrder, &allocas,
		&shaderHandles, &shaderResources, &shaderIntrinsics, &shaderMemory,
	}
	shared := slices.DeleteFunc(slices.Clone(kernelPasses), func(p *Pass) bool {
		return slices.Contains([]*Pass{&amdgpuInput, &aliases, &builtins, &refusals, &loopAllocas, &constructors, &traps, &oddStructuredGEPs, &memoryLayout}, p)
	})
	return slices.Concat(first, shared, []*Pass{&shaderInstructions, &shaderMemory})
}

var (
	shaderPreparation = Pass{
		Name: "shader-prepare", Doc: "drop a shader's hints and uncalled functions",
		module: func(c *Context) { c.legalize((*logical.Legalizer).Prepare) },
	}
	shaderInlining = Pass{
		Name: "shader-inline", Doc: "inline the calls that pass pointers or resources",
		module: func(c *Context) { c.legalize((*logical.Legalizer).Inline) },
	}
	shaderHandles = Pass{
		Name: "shader-handles", Doc: "take pointers and resources out of allocas, structs and internal globals",
		module: func(c *Context) { c.legalize((*logical.Legalizer).Handles) },
	}
	shaderResources = Pass{
		Name: "shader-resources", Doc: "make a global, with its set and binding, of each resource that is used",
		module: func(c *Context) { c.legalize((*logical.Legalizer).Resources) },
	}
	shaderIntrinsics = Pass{
		Name: "shader-intrinsics", Doc: "turn the llvm.spv intrinsics into instructions",
		module: func(c *Context) { c.legalize((*logical.Legalizer).Intrinsics) },
	}
	shaderMemory = Pass{
		Name: "shader-memory", Doc: "turn offsets, copies and choices of pointers into typed access chains",
		module: func(c *Context) { c.legalize((*logical.Legalizer).Memory) },
	}
	shaderInstructions = Pass{
		Name: "shader-instructions", Doc: "replace OpenCL's math and memory semantics by Vulkan's",
		module: func(c *Context) { c.legalize((*logical.Legalizer).Instructions) },
	}
)

// legalize runs a pass of package shader. A function that it changes gains values or loses instructions.
func (c *Context) legalize(pass func(*logical.Legalizer)) {
	size := func(f *ir.Func) (counts [2]int) {
		for _, b := range f.Blocks {
			counts[0] += len(b.Insts)
		}
		return [2]int{counts[0], f.NumValues()}
	}
	before := make(map[*ir.Func][2]int, len(c.Funcs))
	for _, f := range c.Funcs {
		before[f] = size(f)
	}
	pass(logical.NewLegalizer(c.Driver))
	for _, f := range c.Funcs {
		if c.forget(f); !f.IsDeclaration() && size(f) != before[f] {
			c.rewrote(f)
		}
	}
}
