package tospirv

import (
	"slices"

	"github.com/llspv/llspv/internal/tospirv/legalize"
	"github.com/llspv/llspv/internal/tospirv/logical"
	"github.com/llspv/llspv/internal/tospirv/pass"
)

// kernelPasses is the pipeline for OpenCL. No pass makes work for an earlier one.
var kernelPasses = []pass.Pass{
	// What the module is, and what cannot be translated.
	&legalize.AMDGPUInput,
	&legalize.AMDFlavor,
	&legalize.CompilerData,
	&legalize.Aliases,
	&legalize.Builtins,
	&legalize.UnusedFunctions, // before the refusals, which dead code does not deserve
	&legalize.Refusals,
	&legalize.NoLegalize,
	&legalize.LoopAllocas, // before any pass that adds allocas

	// Calls. Each of these may add some that a later one must see.
	&legalize.PrintfStrings,
	&legalize.GenericGlobals, // while their casts may still be constant expressions
	&legalize.FunctionPointers,
	&legalize.FunctionCasts,
	&legalize.Variadics,
	&legalize.Constructors,
	&legalize.InitializerCycles,
	&legalize.Traps,

	// From here on, blocks follow their dominators and function bodies hold no constant expressions.
	&legalize.BlockOrder,
	&legalize.ConstantExpressions,
	&legalize.Promotion,

	// Where memory is.
	&legalize.BuiltinVariables,
	&legalize.ConstantMemory,
	&legalize.Freezes,
	&legalize.ByteTypes,
	&legalize.LongArrays,
	&legalize.PrivateGlobals,
	&legalize.AllocaSpaces,
	&legalize.KernelArguments,

	// Operations. Their expansions may use any type.
	&legalize.Intrinsics,
	&legalize.Atomics,

	// Types that SPIR-V lacks: first in memory, then vectors, then their lanes.
	&legalize.OddStructuredGEPs,
	&legalize.Accesses,
	&legalize.VariableLayout,
	&legalize.MemoryLayout,
	&legalize.Bitcasts,
	&legalize.VectorAddresses,
	&legalize.Vectors,
	&legalize.Conversions,
	&legalize.WideOperations,
	&legalize.Integers,
	&legalize.Bools,

	// Single instructions, which all the passes above may have added.
	&legalize.PointerComparisons,
	&legalize.Selects,
	&legalize.TrivialOperations,
	&legalize.LongSwitches,
	&legalize.Allocas,
	&legalize.InlineCopies,

	&legalize.Pointees,
}

// shaderPasses is the pipeline for Vulkan. Memory comes before the passes on
// types, so that they see only whole accesses, and again after, for those that they add.
var shaderPasses = []pass.Pass{
	&legalize.Aliases,
	&legalize.Builtins,
	&legalize.Refusals,
	&legalize.LoopAllocas,
	&legalize.Constructors,

	// Logical addressing.
	&logical.Preparation,
	&logical.Addresses,
	&legalize.Traps, // it passes a pointer, so it comes before inlining
	&logical.Arguments,
	&logical.Inlining,
	&legalize.BlockOrder,
	&legalize.Allocas,
	&logical.Handles,
	&logical.Resources,
	&logical.Intrinsics,
	&logical.Memory,

	// As for kernels.
	&legalize.NoLegalize,
	&legalize.BlockOrder,
	&legalize.ConstantExpressions,
	&legalize.Promotion,
	&legalize.Freezes,
	&legalize.ByteTypes,
	&legalize.Intrinsics,
	&legalize.Atomics,
	&legalize.Accesses,
	&legalize.VariableLayout,
	&legalize.Bitcasts,
	&legalize.VectorAddresses,
	&legalize.Vectors,
	&legalize.Conversions,
	&legalize.WideOperations,
	&legalize.Integers,
	&legalize.Bools,
	&legalize.PointerComparisons,
	&legalize.Selects,
	&legalize.TrivialOperations,
	&legalize.LongSwitches,
	&legalize.Allocas,
	&legalize.InlineCopies,

	&logical.Instructions,
	&logical.Memory,
	&logical.Widths,
	&logical.Stages,
	&legalize.Structurize,
}

// standalonePasses are in neither pipeline, and run only by name.
var standalonePasses = []pass.Pass{&legalize.UnifyExits, &legalize.GenericArithmetic}

// Passes returns every pass, once.
func Passes() []pass.Pass {
	var all []pass.Pass
	for _, p := range slices.Concat(kernelPasses, shaderPasses, standalonePasses) {
		if !slices.Contains(all, p) {
			all = append(all, p)
		}
	}
	return all
}
