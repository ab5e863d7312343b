package options

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/roundtrip"
	"github.com/llspv/llspv/spvbin"
)

// TextFlags choose the form of the IR that is written.
func TextFlags() []Flag {
	return []Flag{{
		Name: "S", Usage: "write LLVM IR as text, not bitcode",
		Set: Toggle(func(s *Settings, on bool) { s.Reverse.Text = on }),
	}}
}

// TranslationFlags have no meaning in a round trip.
func TranslationFlags() []Flag {
	return []Flag{
		{
			Name: "spirv-text", Usage: "write SPIR-V in llvm-spirv's text form",
			Set: Toggle(func(s *Settings, on bool) { s.SPIRVText = on }),
		},
		{
			Name: "spirv-tools-dis", Usage: "write SPIR-V in the syntax of spirv-dis",
			Set: Toggle(func(s *Settings, on bool) { s.Disassemble = on }),
		},
		{
			Name: "spec-const", Value: `"ID:TYPE:VALUE ..."`,
			Usage: "with -r, set specialization constants; TYPE is i1, i8, i16, i32, i64, f16, f32 or f64",
			Set:   Text(func(s *Settings, value string) { s.SpecConstants += " " + value }),
		},
		{
			Name:  "spec-const-defaults",
			Usage: "with -r, give a shader's other specialization constants their defaults",
			Set:   Toggle(func(s *Settings, on bool) { s.Reverse.SpecDefaults = on }),
		},
		choice("handles", "pointers|target-types",
			"with -r, the form of images and samplers; the default is what llvm-spirv gives in the chosen release",
			func(s *Settings, index uint8) { s.Reverse.HandlePointers, s.choseHandles = index == 0, true }),
		{
			Name: "verify", Usage: "check the round trip, and write nothing if it is different",
			Set: Toggle(func(s *Settings, on bool) { s.Verify = on }),
		},
	}
}

// BudgetFlags bound the work of a check.
func BudgetFlags() []Flag {
	return []Flag{{
		Name: "budget", Value: "N",
		Usage: "let runs and proofs take N times the work, up to " + strconv.Itoa(roundtrip.MaxBudget),
		Set: func(s *Settings, value string) (err error) {
			s.Budget, err = strconv.Atoi(value)
			if err != nil || s.Budget < 1 || s.Budget > roundtrip.MaxBudget {
				return fmt.Errorf("choose a number from 1 to %d", roundtrip.MaxBudget)
			}
			return nil
		},
	}}
}

// TargetFlags say what the output may use. The passes of opt heed them too.
func TargetFlags() []Flag {
	return []Flag{
		{
			Name: "llvm-version", Value: "N", Env: "LLSPV_LLVM_VERSION",
			Usage: "write for this LLVM release, 14 to 23: IR, or SPIR-V for its llvm-spirv",
			Set: func(s *Settings, value string) (err error) {
				s.Reverse.LLVMVersion, err = ParseRelease(value)
				return err
			},
		},
		{
			Name: "mtriple", Value: "TRIPLE", Usage: "override the module's target triple",
			Set: Text(func(s *Settings, value string) { s.Forward.Triple, s.Reverse.Triple = value, value }),
		},
		{
			Name: "spirv-ext", Value: "+EXT,-EXT",
			Usage: "allow or forbid extensions, in order; all stands for every one",
			Set:   setExtensions,
		},
		choice("spirv-max-version", "1.0|1.1|1.2|1.3|1.4|1.5|1.6",
			"the latest SPIR-V version to write or accept", func(s *Settings, minor uint8) {
				s.Forward.MaxVersion = spvbin.Version10 + spvbin.Version(minor)<<8
				s.Reverse.MaxVersion = s.Forward.MaxVersion
			}),
		{
			Name: "no-legalize", Env: "LLSPV_NO_LEGALIZE",
			Usage: "refuse what would need an extension, or an emulation that llvm-spirv lacks",
			Set:   Toggle(func(s *Settings, on bool) { s.Forward.NoLegalize = on }),
		},
	}
}

// ForwardFlags shape the SPIR-V.
func ForwardFlags() []Flag {
	return []Flag{
		{
			Name: "lossless", Usage: "add notes from which -r rebuilds the same IR",
			Set: Toggle(func(s *Settings, on bool) { s.Forward.Lossless = on }),
		},
		choice("spirv-fp-contract", "on|off|fast",
			"let drivers fuse floating-point operations where the IR allows it (the default), never, or always",
			func(s *Settings, index uint8) { s.Forward.FPContract = forward.FPContract(index) }),
		choice("spirv-ext-inst", "OpenCL.std|none", "the instruction set that intrinsics may use",
			func(s *Settings, index uint8) { s.Forward.NoExtInsts = index == 1 }),
		{
			Name:  "spirv-replace-fmuladd-with-ocl-mad",
			Usage: "translate llvm.fmuladd as mad (the default); =false gives a multiply and an add",
			Set:   Toggle(func(s *Settings, on bool) { s.Forward.KeepFMulAdd = !on }),
		},
		{
			Name: "spirv-allow-unknown-intrinsics", Value: "PREFIX,...", Optional: true,
			Usage: "call unknown intrinsics, or those with one of these prefixes, as imported functions",
			Set: Text(func(s *Settings, value string) {
				s.Forward.AllowIntrinsics = append(s.Forward.AllowIntrinsics, strings.Split(value, ",")...)
			}),
		},
		{
			Name: "spirv-mem2reg", Usage: "promote allocas to values first",
			Set: Toggle(func(s *Settings, on bool) { s.Forward.Mem2Reg = on }),
		},
		choice("spirv-debug-info-version", "ocl-100|legacy|nonsemantic-shader-100|nonsemantic-shader-200",
			"the instruction set for debug information",
			func(s *Settings, index uint8) { s.Forward.DebugInfo = forward.DebugInfo(index) }),
		{
			Name:  "spirv-allow-extra-diexpressions",
			Usage: "allow DWARF operations that the debug instruction set does not list",
			Set:   Toggle(func(s *Settings, on bool) { s.Forward.ExtraDIExpressions = on }),
		},
	}
}

// ReverseFlags shape the IR that comes from SPIR-V.
func ReverseFlags() []Flag {
	return []Flag{
		choice("spirv-target-env", "CL1.2|CL2.0|SPV-IR",
			"with -r, call the builtins of OpenCL C 1.2 (the default) or 2.0, or __spirv_* functions",
			func(s *Settings, index uint8) { s.Reverse.Env = reverse.Env(index) }),
		choice("spirv-builtin-format", "function|global", "with -r and SPV-IR, the form of built-in variables",
			func(s *Settings, index uint8) { s.Reverse.BuiltinGlobals = index == 1 }),
		{
			Name: "spirv-gen-kernel-arg-name-md", Usage: "with -r, add !kernel_arg_name to kernels",
			Set: Toggle(func(s *Settings, on bool) { s.Reverse.KernelArgNames = on }),
		},
		{
			Name: "opaque-pointers", Usage: "with -r, write opaque pointers for LLVM 15",
			Set: Toggle(func(s *Settings, on bool) { s.Reverse.OpaquePointers = on }),
		},
		{
			Name: "emit-opaque-pointers", Usage: "the same as --opaque-pointers",
			Set: Toggle(func(s *Settings, on bool) { s.Reverse.OpaquePointers = on }),
		},
	}
}

// TwoWayFlags keep something through a round trip, and so are given to both halves of it.
func TwoWayFlags() []Flag {
	return []Flag{
		{
			Name: "spirv-preserve-auxdata", Usage: "keep the attributes and metadata of functions and variables",
			Set: Toggle(func(s *Settings, on bool) { s.Forward.AuxData, s.Reverse.AuxData = on, on }),
		},
		{
			Name:  "preserve-ocl-kernel-arg-type-metadata-through-string",
			Usage: "keep !kernel_arg_type and !kernel_arg_type_qual in strings",
			Set: Toggle(func(s *Settings, on bool) {
				s.Forward.KernelArgTypeStrings, s.Reverse.KernelArgTypeStrings = on, on
			}),
		},
		{
			Name:  "spirv-emit-function-ptr-addr-space",
			Usage: "put function pointers in CodeSectionINTEL, which is address space 9",
			Set: Toggle(func(s *Settings, on bool) {
				s.Forward.FunctionPointerSpace, s.Reverse.FunctionPointerSpace = on, on
			}),
		},
	}
}

// PeerOnlyFlags steer the inner workings of llvm-spirv.
func PeerOnlyFlags() []Flag {
	var table []Flag
	for _, name := range [...]string{
		"spirv-debug", "spirv-erase-cl-md", "spirv-expand-step", "spirv-lower-const-expr",
		"spirv-use-llvm-backend-target", "spirv-verify-regularize-passes",
	} {
		table = append(table, Flag{Name: name,
			Usage: "no effect; taken for llvm-spirv's sake", Set: Toggle(func(*Settings, bool) {})})
	}
	return table
}
