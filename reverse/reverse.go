// Package reverse translates SPIR-V to LLVM IR, as text or bitcode, for any of
// LLVM 14 to 23.
//
// The input may come from any producer and is not trusted: what is damaged or
// has no translation gives an [*Error]. The IR claims nothing that the SPIR-V
// does not. Calls are safe from many goroutines.
package reverse

import (
	"cmp"
	"context"
	"time"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/validate"
	"github.com/llspv/llspv/internal/tollvm"
	"github.com/llspv/llspv/spvbin"
)

// Error is an error or a warning. Packages forward, reverse, roundtrip and spvbin share it, and
// [diagnostic.Error] declares it. Its fields are:
//
//	Kind, Code                  the sort of problem, and which one it is
//	Warning                     whether there is a result all the same
//	File, Line, Column, Offset  the place in the input
//	Function                    the function that holds the place
//	Cause, Hint                 what is wrong, and the way out
//	Facts                       parts of the cause, as data
type Error = diagnostic.Error

// Env says how the IR spells the instructions that LLVM lacks.
type Env uint8

// The environments, as in llvm-spirv's --spirv-target-env.
const (
	OpenCL12      Env = iota // calls to the builtins of OpenCL C 1.2
	OpenCL20                 // calls to the builtins of OpenCL C 2.0
	SPIRVFriendly            // calls to __spirv_* functions
)

// Options are the settings of a translation. The zero value gives bitcode that
// LLVM 17 and every later release reads, with OpenCL C 1.2 builtins.
type Options struct {
	// Name is what errors call the input.
	Name string

	// LLVMVersion is the release of LLVM to write for, 14 to 23.
	LLVMVersion int
	// Text selects textual IR in place of bitcode.
	Text bool
	// OpaquePointers selects opaque pointers for LLVM 15. Later releases always have them.
	OpaquePointers bool
	// Triple replaces the triple that follows from the module's addressing model.
	Triple string

	// Env selects the builtins that the IR calls.
	Env Env
	// DriverLLVMVersion, unless zero, gives __spirv_* functions the names that the llvm-spirv of that release of LLVM
	// gives them, which a driver's library has. Otherwise they are mangled as the builtins of OpenCL C are.
	DriverLLVMVersion int
	// HandlePointers makes images, samplers and other handles pointers in place of target types, unless Env is
	// SPIRVFriendly. Builtins for a CPU or a GPU take those. [DriverWantsHandlePointers] says what llvm-spirv does.
	HandlePointers bool
	// BuiltinGlobals leaves built-in variables as globals, where Env is SPIRVFriendly. Otherwise reads become calls.
	BuiltinGlobals bool
	// FunctionPointerSpace puts the functions that pointers name in address space 9, as SPV_INTEL_function_pointers has them.
	FunctionPointerSpace bool

	// SpecValues gives the bits of specialization constants by SpecId.
	// The others get their defaults in a kernel, and in a shader stay open for the host to set.
	SpecValues map[uint32]uint64
	// SpecDefaults gives those others their defaults in a shader too.
	SpecDefaults bool

	// KernelArgNames adds !kernel_arg_name to kernels.
	KernelArgNames bool
	// KernelArgTypeStrings takes !kernel_arg_type and !kernel_arg_type_qual from the strings that a producer left for them.
	KernelArgTypeStrings bool
	// AuxData restores the attributes and metadata that NonSemantic.AuxData instructions hold.
	AuxData bool

	// MaxVersion, unless zero, refuses a module of a later version.
	MaxVersion spvbin.Version
	// DisabledExtensions refuses a module that declares one of them.
	DisabledExtensions []spvbin.Extension

	// Trace, unless nil, is told how long each stage took.
	Trace func(stage string, took time.Duration)
}

// DriverWantsHandlePointers reports whether the llvm-spirv of a release of LLVM gives handles as pointers.
func DriverWantsHandlePointers(llvmVersion int) bool {
	return target.PeerHasHandlePointers(ir.Release(llvmVersion))
}

// Result is a finished translation.
type Result struct {
	IR       []byte   // text or bitcode
	Warnings []*Error // what the IR does not keep
}

// Translate turns a SPIR-V module, binary or in llvm-spirv's text form, into LLVM IR.
// It fails with an [*Error], or with the context's error.
func Translate(ctx context.Context, input []byte, opts Options) (_ *Result, err error) {
	source := diag.Source{Name: opts.Name, Data: input}
	defer source.Guard(&err)
	diag.Check(opts.check())
	trace := target.Trace(opts.Trace)
	var spv *spvbin.Module
	diag.Check(trace.Stage("decode", func() (err error) {
		spv, err = decode(input, spvbin.View)
		return err
	}))
	diag.Check(validate.Accept(spv, opts.MaxVersion, opts.DisabledExtensions))
	var translated tollvm.Result
	diag.Check(trace.Stage("reverse", func() (err error) {
		translated, err = tollvm.Run(ctx, spv, opts.config())
		return err
	}))
	result := &Result{Warnings: source.LocateWarnings(translated.Warnings)}
	diag.Check(trace.Stage("write", func() (err error) {
		result.IR, err = irfile.Write(ctx, translated.Module,
			irfile.Output{Release: translated.Release, Text: opts.Text})
		return err
	}))
	return result, nil
}

var builtinNames = [...]builtin.Env{OpenCL12: builtin.CL12, OpenCL20: builtin.CL20, SPIRVFriendly: builtin.SPVIR}

func (o *Options) config() *tollvm.Config {
	return &tollvm.Config{
		Release:              ir.Release(o.LLVMVersion),
		OpaquePointers:       o.OpaquePointers,
		Triple:               o.Triple,
		Builtins:             builtinNames[o.Env],
		DriverRelease:        ir.Release(o.DriverLLVMVersion),
		HandlePointers:       o.HandlePointers,
		BuiltinGlobals:       o.BuiltinGlobals,
		FunctionPointerSpace: o.FunctionPointerSpace,
		SpecValues:           o.SpecValues,
		SpecDefaults:         o.SpecDefaults,
		KernelArgNames:       o.KernelArgNames,
		KernelArgTypeStrings: o.KernelArgTypeStrings,
		AuxData:              o.AuxData,
	}
}

func (o *Options) check() error {
	if o.release() < release.First || o.release() > release.Last {
		return diag.Errorf(0, diag.BadOption, "IR cannot be written for LLVM %d", o.LLVMVersion).
			Hint("choose a release from %d to %d", release.First, release.Last)
	}
	if o.DriverLLVMVersion < 0 || o.DriverLLVMVersion > int(release.Last) {
		return diag.Errorf(0, diag.BadOption, "LLVM %d is not a known release", o.DriverLLVMVersion).
			Hint("choose a release up to %d", release.Last)
	}
	if o.Env > SPIRVFriendly {
		return diag.Errorf(0, diag.BadOption, "there is no environment %d", o.Env).
			Hint("choose OpenCL12, OpenCL20 or SPIRVFriendly")
	}
	return nil
}

func (o *Options) release() ir.Release {
	return cmp.Or(ir.Release(o.LLVMVersion), irfile.DefaultRelease)
}
