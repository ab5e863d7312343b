// Package tollvm translates a SPIR-V module to LLVM IR.
//
// It indexes the module, and translates types and constants on first use. Package builtin spells as calls
// the instructions that LLVM lacks. [ir.Verify] checks the result, so nothing here checks that types agree.
// The IR claims nothing that the SPIR-V does not.
package tollvm

import (
	"cmp"
	"context"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Config is the settings of a translation. The options of package reverse explain them.
type Config struct {
	Release        ir.Release // zero if the caller chose none
	OpaquePointers bool
	Triple         string

	Builtins             builtin.Env
	DriverRelease        ir.Release
	HandlePointers       bool
	BuiltinGlobals       bool
	FunctionPointerSpace bool

	SpecValues map[uint32]uint64
	// SpecDefaults gives a shader's other specialization constants their defaults, as a kernel's always get.
	SpecDefaults bool

	KernelArgNames       bool
	KernelArgTypeStrings bool
	AuxData              bool
}

func (c *Config) release() ir.Release { return cmp.Or(c.Release, irfile.DefaultRelease) }

// Result is a translated module.
type Result struct {
	Module   *ir.Module
	Release  ir.Release // to write it for; zero means the one that the module names
	Warnings diag.Warnings
}

// Run translates spv, or rebuilds the IR from its lossless notes if they still hold.
func Run(ctx context.Context, spv *spvbin.Module, config *Config) (result Result, err error) {
	defer diag.Catch(&err)
	result.Release = config.Release
	result.Module = restore(ctx, spv, config, &result.Warnings)
	if result.Module != nil {
		return result, nil
	}
	t := newTranslator(ctx, spv, config)
	err = t.translate()
	return Result{t.m, t.release, append(result.Warnings, t.warnings...)}, err
}
