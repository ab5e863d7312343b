package diag

import "github.com/llspv/llspv/diagnostic"

// Explanation is what the manual says of a code.
type Explanation struct {
	Code    diagnostic.Code
	Kind    Kind // of each diagnostic that has the code
	Meaning string
	WayOut  string
}

// Codes explains every code. docs/reference/errors.md is made from it, by go test ./internal/base/diag -update.
var Codes = [...]Explanation{
	{
		diagnostic.EmptyInput, Invalid,
		"The input has no content.",
		"Check the step that should have written it.",
	},
	{
		diagnostic.NotIR, Invalid,
		"The input is some other kind of file than LLVM IR.",
		"Follow the hint, which says how to get IR from such a file.",
	},
	{
		diagnostic.NotSPIRV, Invalid,
		"The input is some other kind of file than SPIR-V.",
		"Give SPIR-V as a binary, or as the text that `-spirv-text` writes.",
	},
	{
		diagnostic.IRSyntax, Invalid,
		"The text does not follow the syntax of LLVM IR.",
		"Mend the line that the error names.",
	},
	{
		diagnostic.DamagedBitcode, Invalid,
		"The bitcode is cut short or corrupt.",
		"Make the file again, and copy it as binary data.",
	},
	{
		diagnostic.UnknownBitcode, Unsupported,
		"The bitcode has a record that llspv does not know.",
		"Write it with a release of LLVM that llspv reads.",
	},
	{
		diagnostic.SeveralModules, Unsupported,
		"The bitcode holds more than one module.",
		"Split it with `llvm-modextract`.",
	},
	{
		diagnostic.InvalidIR, Invalid,
		"The IR, or its metadata for SPIR-V, breaks a rule.",
		"Mend what wrote it; LLVM's verifier may say more.",
	},
	{
		diagnostic.InvalidSPIRV, Invalid,
		"The SPIR-V is damaged or breaks a rule.",
		"Mend what wrote it; `spirv-val` may say more.",
	},
	{
		diagnostic.InvalidOperands, Invalid,
		"A SPIR-V instruction, or a call that stands for one, has the wrong operands.",
		"Give it those that its specification asks for.",
	},
	{
		diagnostic.UnknownTriple, Unsupported,
		"The module is for a target that llspv does not translate.",
		"Compile for a spir, spirv or amdgcn target, or pass `--mtriple`.",
	},
	{
		diagnostic.TripleVersion, BadOption,
		"The triple names a later SPIR-V version than is allowed.",
		"Raise `--spirv-max-version`, or change the triple.",
	},
	{
		diagnostic.ExtensionOff, NeedsExtension,
		"The module uses something that only an extension has.",
		"Pass `--spirv-ext=+NAME`, if the driver has the extension.",
	},
	{
		diagnostic.LaterVersion, NeedsVersion,
		"The module uses something that only a later SPIR-V version has.",
		"Raise `--spirv-max-version`, if the driver takes that version.",
	},
	{
		diagnostic.LLVMRelease, NeedsVersion,
		"The chosen release of LLVM cannot hold something in the module.",
		"Choose another with `--llvm-version`.",
	},
	{
		diagnostic.DisabledVersion, NeedsVersion,
		"The SPIR-V is of a later version than is allowed.",
		"Raise `--spirv-max-version`.",
	},
	{
		diagnostic.DisabledExtension, NeedsExtension,
		"The SPIR-V declares an extension that is forbidden.",
		"Pass `--spirv-ext=+NAME`.",
	},
	{
		diagnostic.UnknownVersion, Unsupported,
		"The SPIR-V is of a version that llspv does not know.",
		"Have the producer write SPIR-V 1.6 or earlier.",
	},
	{
		diagnostic.UnknownExtension, Unsupported,
		"The SPIR-V declares an extension that llspv does not know.",
		"Have the producer leave it out.",
	},
	{
		diagnostic.UnknownOpcode, Unsupported,
		"The SPIR-V has an instruction that is unknown, or not for its sort of module.",
		"Have the producer leave it out.",
	},
	{
		diagnostic.IntegerWidth, NeedsExtension,
		"An integer has a width that SPIR-V lacks, and is not rewritten.",
		"Drop `--no-legalize`, or allow SPV_INTEL_arbitrary_precision_integers.",
	},
	{
		diagnostic.VectorLength, NeedsExtension,
		"A vector has a length that SPIR-V lacks, and is not rewritten.",
		"Drop `--no-legalize`, or allow SPV_EXT_long_vector.",
	},
	{
		diagnostic.AtomicOperation, Unsupported,
		"An `atomicrmw` has an operation that SPIR-V lacks, and is not rewritten.",
		"Drop `--no-legalize`.",
	},
	{
		diagnostic.DynamicAlloca, NeedsExtension,
		"The code takes an amount of stack that is known only at run time.",
		"Use a constant size, or allow SPV_INTEL_variable_length_array.",
	},
	{
		diagnostic.LoopAlloca, Unsupported,
		"The address of an `alloca` in a loop may outlive its turn.",
		"Allocate before the loop, or add `llvm.lifetime.end`.",
	},
	{
		diagnostic.UnknownIntrinsic, Unsupported,
		"An intrinsic has no translation.",
		"Avoid it or, if the driver knows it, pass `--spirv-allow-unknown-intrinsics`.",
	},
	{
		diagnostic.UnsupportedInstruction, Unsupported,
		"An instruction has no SPIR-V form, as those for exceptions have none.",
		"Follow the hint; for exceptions, compile with `-fno-exceptions`.",
	},
	{
		diagnostic.VariadicFunction, Unsupported,
		"A function has variable arguments, and is not rewritten.",
		"Pass them in a struct or an array.",
	},
	{
		diagnostic.FunctionPointer, Unsupported,
		"A pointer to a function may cross to or from another module.",
		"Link the modules first, or allow SPV_INTEL_function_pointers.",
	},
	{
		diagnostic.PrintfFormat, Unsupported,
		"OpenCL's `printf` cannot take this format.",
		"Pass a string literal that has no `*`.",
	},
	{
		diagnostic.PrintfAddressSpace, NeedsExtension,
		"The format of a `printf` is outside constant memory.",
		"Move it there, or allow SPV_EXT_relaxed_printf_string_address_space.",
	},
	{
		diagnostic.RoundingMode, Unsupported,
		"SPIR-V cannot do this operation in this rounding mode.",
		"Round to nearest.",
	},
	{
		diagnostic.AddressSpaceCast, Unsupported,
		"SPIR-V has no cast between these two address spaces.",
		"Cast only between the generic one and the private, global or local one.",
	},
	{
		diagnostic.VariableAddressSpace, Unsupported,
		"A global variable is in the private or generic address space.",
		"Put it in address space 1, 2 or 3.",
	},
	{
		diagnostic.LongInitializer, NeedsExtension,
		"An initializer has more elements than one instruction can list.",
		"Split the array, or allow SPV_INTEL_long_composites.",
	},
	{
		diagnostic.TokenType, NeedsExtension,
		"The module uses LLVM's `token` type.",
		"Allow SPV_INTEL_token_type.",
	},
	{
		diagnostic.NoSPIRVForm, Unsupported,
		"Something else in the IR has no form in a kernel, or in a shader for Vulkan.",
		"Follow the hint, which names what to write in its place.",
	},
	{
		diagnostic.NoLLVMForm, Unsupported,
		"Something in the SPIR-V has no form in LLVM IR.",
		"Have the producer leave it out.",
	},
	{
		diagnostic.NotSupported, Unsupported,
		"The input is valid, and llspv cannot do with it what was asked.",
		"Follow the hint.",
	},
	{
		diagnostic.LongInstruction, TooLarge,
		"An instruction would have more than 65,535 words.",
		"Split the struct, constant or call.",
	},
	{
		diagnostic.PastLimit, TooLarge,
		"The input is past one of llspv's limits, or of SPIR-V's.",
		"Split or simplify the module.",
	},
	{
		diagnostic.WrongOption, BadOption,
		"An option is wrong, or does not fit the others or the input.",
		"See `llspv --help`.",
	},
	{
		diagnostic.FileAccess, BadOption,
		"The command cannot read or write a file.",
		"Check its name, its folder and its permissions.",
	},
	{
		diagnostic.TranslatorFailed, Unsupported,
		"The other translator that a round trip was given has failed.",
		"Read its message, which the error quotes.",
	},
	{
		diagnostic.RoundTrip, Unsupported,
		"With `--verify`, the module came back different, or a function could not be proved.",
		"`llspv roundtrip` shows the finding. Please report a difference as a bug.",
	},
	{
		diagnostic.Bug, Internal,
		"This is a bug in llspv.",
		"Report it, with the input and the trace.",
	},
	{
		diagnostic.StaleNotes, Lossy,
		"The lossless notes, or some of them, no longer fit the SPIR-V and are ignored.",
		"Translate the original again with `--lossless`.",
	},
	{
		diagnostic.DebugInfoDropped, Lossy,
		"The output lacks some of the debug information.",
		"Choose another `--spirv-debug-info-version`, or pass `--lossless`.",
	},
	{
		diagnostic.NotKept, Lossy,
		"The output does not keep something else of the input.",
		"Follow the hint, if you need what was left out.",
	},
}

// generalCodes has, for each kind, the code of a problem that has no more precise one.
var generalCodes = [...]diagnostic.Code{
	Invalid:        diagnostic.InvalidIR,
	Unsupported:    diagnostic.NotSupported,
	NeedsExtension: diagnostic.ExtensionOff,
	NeedsVersion:   diagnostic.LLVMRelease,
	TooLarge:       diagnostic.PastLimit,
	BadOption:      diagnostic.WrongOption,
	Lossy:          diagnostic.NotKept,
	Internal:       diagnostic.Bug,
}

func kindOf(code diagnostic.Code) Kind {
	for i := range Codes {
		if Codes[i].Code == code {
			return Codes[i].Kind
		}
	}
	panic("the table of codes lacks " + code)
}
