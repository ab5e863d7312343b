package peer

import "github.com/llspv/llspv/diagnostic"

// What several phrases share.
const (
	badModule      = "Invalid SPIR-V module: "
	badIR          = "InvalidModule: " + badModule
	badInstruction = "InvalidInstruction: Can't translate llvm instruction:\n"
	badOperands    = badInstruction + "{subject}\n"
	badIntrinsic   = "InvalidFunctionCall: Unexpected llvm intrinsic:\n"
	lacksExtension = "RequiresExtension: Feature requires the following SPIR-V extension:\n"
	extensionNote  = "\nNOTE: LLVM module contains {subject}, translation of which requires this extension"
	lacksPrecision = " point instructions can't be translated correctly without enabled {needs} extension!"
	tooManyWords   = "InvalidWordCount: Can't encode instruction with word count greater than 65535:\n"
)

// phrases quotes llvm-spirv. The first row that fits an error is used.
var phrases = [...]phrase{
	{code: diagnostic.EmptyInput, text: "Can't translate, file is empty"},
	{code: diagnostic.NotSPIRV, text: `Invalid SPIR-V binary: "InvalidMagicNumber: Invalid Magic Number."`},
	{code: diagnostic.InvalidSPIRV, text: "Invalid SPIR-V module"},
	{
		code: diagnostic.UnknownVersion,
		text: badModule + "unsupported SPIR-V version number 'unknown ({found})'. " +
			"Range of supported/known SPIR-V versions is 1.0 (65536) - {most version}",
	},
	{
		code: diagnostic.DisabledVersion,
		text: badModule + "incorrect SPIR-V version number {found version} - " +
			"it conflicts with maximum allowed version which is set to {most version}",
	},
	{code: diagnostic.UnknownExtension, text: badModule + "input SPIR-V module uses unknown extension '{subject}'"},
	{
		code: diagnostic.DisabledExtension,
		text: badModule + "input SPIR-V module uses extension '{subject}' " +
			"which were disabled by --spirv-ext option",
	},
	{code: diagnostic.UnknownOpcode, text: "UnimplementedOpCode: Unimplemented opcode {found}"},
	{
		code: diagnostic.UnknownTriple,
		text: "InvalidTargetTriple: Expects spir-unknown-unknown or spir64-unknown-unknown. " +
			"Actual target triple is {subject}",
	},
	{
		code: diagnostic.TripleVersion,
		text: "TripleMaxVersionIncompatible: Triple version and maximum version are incompatible.",
	},
	{
		code: diagnostic.LaterVersion,
		text: "RequiresVersion: Cannot fulfill SPIR-V version restriction:\n" +
			"SPIR-V version was restricted to at most {most version} " +
			"but a construct from the input requires SPIR-V version {found version} or above",
	},
	{
		code: diagnostic.ExtensionOff, when: facts{Needs: "SPV_INTEL_arbitrary_precision_floating_point"},
		text: badInstruction + "Floating" + lacksPrecision,
	},
	{
		code: diagnostic.ExtensionOff, when: facts{Needs: "SPV_INTEL_arbitrary_precision_fixed_point"},
		text: badInstruction + "Fixed" + lacksPrecision,
	},
	{
		code: diagnostic.ExtensionOff, when: facts{Part: "matrix"},
		text: badOperands + "Can be used with cooperative matrices only when {needs} is enabled",
	},
	{code: diagnostic.ExtensionOff, text: lacksExtension + "{needs}" + extensionNote},
	{
		code: diagnostic.VectorLength,
		text: lacksExtension + "{needs} or SPV_INTEL_vector_compute" + extensionNote +
			"\nUnsupported vector type with {found} elements",
	},
	{
		code: diagnostic.PrintfAddressSpace,
		text: lacksExtension + "{needs} extension should be allowed to translate this module, " +
			"because this LLVM module contains the printf function with format string, " +
			"whose address space is not equal to 2 (constant).",
	},
	{code: diagnostic.IntegerWidth, text: "InvalidBitWidth: Invalid bit width in input: {found}"},
	{code: diagnostic.AtomicOperation, text: badInstruction + "Atomic {subject} is not supported in SPIR-V!"},
	{
		code: diagnostic.DynamicAlloca, when: facts{Subject: "alloca"},
		text: badInstruction + "Translation of dynamic alloca requires {needs} extension.",
	},
	{
		code: diagnostic.DynamicAlloca,
		text: badIntrinsic + "Translation of {subject} intrinsic requires {needs} extension " +
			"or -spirv-allow-unknown-intrinsics option.",
	},
	{code: diagnostic.UnknownIntrinsic, text: badIntrinsic + "{subject}"},
	{code: diagnostic.UnsupportedInstruction, text: badInstruction},
	{
		code: diagnostic.VariadicFunction,
		text: "UnsupportedVarArgFunction: " +
			"Variadic functions other than 'printf' are not supported in SPIR-V.",
	},
	{
		code: diagnostic.TokenType,
		text: badIR + "LLVM module contains token type, " +
			"which doesn't have a counterpart in SPIR-V",
	},
	{
		code: diagnostic.AddressSpaceCast, when: facts{Subject: "Generic"},
		text: badIR + "Casts from generic address space to constant are illegal",
	},
	{
		code: diagnostic.AddressSpaceCast, when: facts{Subject: "UniformConstant"},
		text: badIR + "Casts from constant address space to any other are illegal",
	},
	{
		code: diagnostic.AddressSpaceCast,
		text: badIR + "Casts from private/local/global address space " +
			"are allowed only to generic",
	},
	{
		code: diagnostic.VariableAddressSpace,
		text: badInstruction + "Global variable cannot have {part} storage class. " +
			"Consider setting a proper address space.\nOriginal LLVM value:\n{subject}",
	},
	{code: diagnostic.LongInstruction, text: tooManyWords + "OpCode: {subject}"},
	{
		code: diagnostic.LongInitializer,
		text: tooManyWords + "Global variable has a constant array initializer " +
			"with a number of elements greater than OpConstantComposite can have ({most}). " +
			"Should the array be split?\nOriginal LLVM value:\n{subject}",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "result", Needs: "32-bit floats"},
		text: badOperands + "Result value must be a scalar or vector of floating-point 32-bit type",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "result", Needs: "16-bit integers"},
		text: badOperands + "Result value must be a scalar or vector of integer 16-bit type",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "input", Needs: "32-bit floats"},
		text: badOperands + "Input value must be a scalar or vector of floating-point 32-bit type",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "input", Needs: "16-bit integers"},
		text: badOperands + "Input value must be a scalar or vector of integer 16-bit type",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "input", Needs: "of the result's length"},
		text: badOperands + "Input type must have the same number of components as result type",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "scope"},
		text: badOperands + "Unsupported Scope parameter",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "use"},
		text: badOperands + "Incorrect Use parameter, should be MatrixA, MatrixB or Accumulator",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "Function"},
		text: badOperands + "First argument is expected to be a function.",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "Pipelined"},
		text: badOperands + "Pipeline must be a 32 bit integer with the value bigger or equal to -1.",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "ClusterMode"},
		text: badOperands + "ClusterMode valid values are -1, 0, 1.",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "GetCapacity"},
		text: badOperands + "GetCapacity must be an unsigned 32-bit integer.",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "AsyncCapacity"},
		text: badOperands + "AsyncCapacity must be an unsigned 32-bit integer.",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "pointer"},
		text: badInstruction + "Op{subject}\nPtr must be in CrossWorkgroup storage class",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "pointee"},
		text: badInstruction + "Op{subject}\nPtr must point to a scalar integer type",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "size"},
		text: badInstruction + "Op{subject}\nNumBytes must be a 32-bit integer scalar",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "handle"},
		text: badOperands + "Parameter value must be a 32-bit scalar in case of Physical32 addressing model " +
			"or a 64-bit scalar in case of Physical64 addressing model\n" +
			"Type size: {found}\nAddressing model: Physical{most}",
	},
	{
		code: diagnostic.InvalidOperands, when: facts{Part: "decoration"},
		text: badOperands + "SaturatedToLargestFloat8NormalConversionEXT is not valid on " +
			"OpClampConvertFToFINTEL or OpClampStochasticRoundFToFINTEL.",
	},
	{code: diagnostic.InvalidOperands, text: badOperands},
}
