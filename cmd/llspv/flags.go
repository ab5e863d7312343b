package main

import (
	"strings"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

// modeFlags choose what a translation reads and writes.
func modeFlags() []option {
	return []option{
		{name: "r", usage: "translate SPIR-V to LLVM IR", set: toggle(func(s *settings, on bool) { s.toLLVM = on })},
		{name: "s", usage: "write the legalized IR that would be translated", set: toggle(func(s *settings, on bool) { s.regularize = on })},
		{name: "to-text", usage: "convert SPIR-V to llvm-spirv's text form", set: toggle(func(s *settings, on bool) { s.toText = on })},
		{name: "to-binary", usage: "convert SPIR-V to a binary", set: toggle(func(s *settings, on bool) { s.toBinary = on })},
		{name: "spirv-text", usage: "write SPIR-V in llvm-spirv's text form", set: toggle(func(s *settings, on bool) { s.spirvText = on })},
		{name: "spirv-tools-dis", usage: "write SPIR-V in the syntax of spirv-dis", set: toggle(func(s *settings, on bool) { s.disassemble = on })},
		{
			name: "spec-const-info", usage: "list the specialization constants of a SPIR-V module",
			set: toggle(func(s *settings, on bool) { s.listSpecConstants = on }),
		},
		{
			name: "spirv-print-report", usage: "list the version, capabilities and extensions of a SPIR-V module",
			set: toggle(func(s *settings, on bool) { s.report = on }),
		},
		{
			name: "spec-const", value: `"ID:TYPE:VALUE ..."`, usage: "with -r, set specialization constants; TYPE is i1, i8, i16, i32, i64, f16, f32 or f64",
			set: text(func(s *settings, value string) { s.specConstants += " " + value }),
		},
		{
			name: "spec-const-defaults", usage: "with -r, give a shader's other specialization constants their defaults",
			set: toggle(func(s *settings, on bool) { s.reverse.SpecDefaults = on }),
		},
	}
}

// outputFlags serve the commands that turn each input into one file.
func outputFlags() []option {
	return []option{
		{name: "o", value: "FILE", usage: "write to FILE; - is standard output", set: text(func(s *settings, value string) { s.output = value })},
		{
			name: "output-dir", value: "DIR", usage: "take many inputs, in parallel, and write to DIR",
			set: text(func(s *settings, value string) { s.outputDir = value }),
		},
		{name: "S", usage: "write LLVM IR as text, not bitcode", set: toggle(func(s *settings, on bool) { s.reverse.Text = on })},
		{name: "time-passes", usage: "print how long each stage took", set: toggle(func(s *settings, on bool) { s.timePasses = on })},
		{
			name: "print-after", value: "PASS,...", usage: "print the IR after these passes, to standard error",
			set: text(func(s *settings, value string) { s.printAfter = append(s.printAfter, passNames(value)...) }),
		},
		{name: "verify-each", usage: "verify the IR after each pass", set: toggle(func(s *settings, on bool) { s.forward.VerifyEach = on })},
	}
}

// targetFlags say what the output may use. The passes of opt heed them too.
func targetFlags() []option {
	return []option{
		{
			name: "llvm-version", value: "N", env: "LLSPV_LLVM_VERSION",
			usage: "write for this LLVM release, 14 to 23: IR, or SPIR-V for its llvm-spirv",
			set: func(s *settings, value string) (err error) {
				s.reverse.LLVMVersion, err = parseRelease(value)
				return err
			},
		},
		{
			name: "mtriple", value: "TRIPLE", usage: "override the module's target triple",
			set: text(func(s *settings, value string) { s.forward.Triple, s.reverse.Triple = value, value }),
		},
		{name: "spirv-ext", value: "+EXT,-EXT", usage: "allow or forbid extensions, in order; all stands for every one", set: setExtensions},
		choice("spirv-max-version", "1.0|1.1|1.2|1.3|1.4|1.5|1.6", "the latest SPIR-V version to write or accept", func(s *settings, minor uint8) {
			s.forward.MaxVersion = spvbin.Version10 + spvbin.Version(minor)<<8
			s.reverse.MaxVersion = s.forward.MaxVersion
		}),
		{
			name: "no-legalize", env: "LLSPV_NO_LEGALIZE", usage: "refuse what would need an extension, or an emulation that llvm-spirv lacks",
			set: toggle(func(s *settings, on bool) { s.forward.NoLegalize = on }),
		},
	}
}

// forwardFlags shape the SPIR-V.
func forwardFlags() []option {
	return []option{
		{name: "lossless", usage: "add notes from which -r rebuilds the same IR", set: toggle(func(s *settings, on bool) { s.forward.Lossless = on })},
		choice("spirv-fp-contract", "on|off|fast", "let drivers fuse floating-point operations where the IR allows it (the default), never, or always",
			func(s *settings, index uint8) { s.forward.FPContract = forward.FPContract(index) }),
		choice("spirv-ext-inst", "OpenCL.std|none", "the instruction set that intrinsics may use",
			func(s *settings, index uint8) { s.forward.NoExtInsts = index == 1 }),
		{
			name: "spirv-replace-fmuladd-with-ocl-mad", usage: "translate llvm.fmuladd as mad (the default); =false gives a multiply and an add",
			set: toggle(func(s *settings, on bool) { s.forward.KeepFMulAdd = !on }),
		},
		{
			name: "spirv-allow-unknown-intrinsics", value: "PREFIX,...", optional: true,
			usage: "call unknown intrinsics, or those with one of these prefixes, as imported functions",
			set: text(func(s *settings, value string) {
				s.forward.AllowIntrinsics = append(s.forward.AllowIntrinsics, strings.Split(value, ",")...)
			}),
		},
		{name: "spirv-mem2reg", usage: "promote allocas to values first", set: toggle(func(s *settings, on bool) { s.forward.Mem2Reg = on })},
		choice("spirv-debug-info-version", "ocl-100|legacy|nonsemantic-shader-100|nonsemantic-shader-200", "the instruction set for debug information",
			func(s *settings, index uint8) { s.forward.DebugInfo = forward.DebugInfo(index) }),
		{
			name: "spirv-allow-extra-diexpressions", usage: "allow DWARF operations that the debug instruction set does not list",
			set: toggle(func(s *settings, on bool) { s.forward.ExtraDIExpressions = on }),
		},
	}
}

// reverseFlags shape the IR that comes from SPIR-V.
func reverseFlags() []option {
	return []option{
		choice("spirv-target-env", "CL1.2|CL2.0|SPV-IR", "with -r, call the builtins of OpenCL C 1.2 (the default) or 2.0, or __spirv_* functions",
			func(s *settings, index uint8) { s.reverse.Env = reverse.Env(index) }),
		choice("spirv-builtin-format", "function|global", "with -r and SPV-IR, the form of built-in variables",
			func(s *settings, index uint8) { s.reverse.BuiltinGlobals = index == 1 }),
		{
			name: "spirv-gen-kernel-arg-name-md", usage: "with -r, add !kernel_arg_name to kernels",
			set: toggle(func(s *settings, on bool) { s.reverse.KernelArgNames = on }),
		},
		{
			name: "opaque-pointers", usage: "with -r, write opaque pointers for LLVM 15",
			set: toggle(func(s *settings, on bool) { s.reverse.OpaquePointers = on }),
		},
		{name: "emit-opaque-pointers", usage: "the same as --opaque-pointers", set: toggle(func(s *settings, on bool) { s.reverse.OpaquePointers = on })},
	}
}

// twoWayFlags keep something through a round trip, and so are given to both halves of it.
func twoWayFlags() []option {
	return []option{
		{
			name: "spirv-preserve-auxdata", usage: "keep the attributes and metadata of functions and variables",
			set: toggle(func(s *settings, on bool) { s.forward.AuxData, s.reverse.AuxData = on, on }),
		},
		{
			name: "preserve-ocl-kernel-arg-type-metadata-through-string", usage: "keep !kernel_arg_type and !kernel_arg_type_qual in strings",
			set: toggle(func(s *settings, on bool) { s.forward.KernelArgTypeStrings, s.reverse.KernelArgTypeStrings = on, on }),
		},
		{
			name: "spirv-emit-function-ptr-addr-space", usage: "put function pointers in CodeSectionINTEL, which is address space 9",
			set: toggle(func(s *settings, on bool) { s.forward.FunctionPointerSpace, s.reverse.FunctionPointerSpace = on, on }),
		},
	}
}

// peerOnlyFlags steer the inner workings of llvm-spirv.
func peerOnlyFlags() []option {
	var table []option
	for _, name := range [...]string{
		"spirv-debug", "spirv-erase-cl-md", "spirv-expand-step", "spirv-lower-const-expr",
		"spirv-use-llvm-backend-target", "spirv-verify-regularize-passes",
	} {
		table = append(table, option{name: name, usage: "no effect; taken for llvm-spirv's sake", set: toggle(func(*settings, bool) {})})
	}
	return table
}
