package diagnostic

// Code names one problem. The names are stable, though a later release may give a problem a more precise one.
// docs/reference/errors.md has the meaning of each, and the way out.
type Code string

// Input that cannot be read.
const (
	EmptyInput      Code = "empty-input"
	NotIR           Code = "not-ir"
	NotSPIRV        Code = "not-spirv"
	IRSyntax        Code = "ir-syntax"
	DamagedBitcode  Code = "damaged-bitcode"
	UnknownBitcode  Code = "unknown-bitcode"
	SeveralModules  Code = "several-modules"
	InvalidIR       Code = "invalid-ir"
	InvalidSPIRV    Code = "invalid-spirv"
	InvalidOperands Code = "invalid-operands"
)

// Targets, versions and extensions.
const (
	UnknownTriple     Code = "unknown-triple"
	TripleVersion     Code = "triple-version"
	ExtensionOff      Code = "needs-extension"
	LaterVersion      Code = "needs-version"
	LLVMRelease       Code = "llvm-release"
	DisabledVersion   Code = "disabled-version"
	DisabledExtension Code = "disabled-extension"
	UnknownVersion    Code = "unknown-version"
	UnknownExtension  Code = "unknown-extension"
	UnknownOpcode     Code = "unknown-opcode"
)

// Code that cannot be translated.
const (
	IntegerWidth           Code = "integer-width"
	VectorLength           Code = "vector-length"
	AtomicOperation        Code = "atomic-operation"
	DynamicAlloca          Code = "dynamic-alloca"
	LoopAlloca             Code = "loop-alloca"
	UnknownIntrinsic       Code = "unknown-intrinsic"
	UnsupportedInstruction Code = "unsupported-instruction"
	VariadicFunction       Code = "variadic-function"
	FunctionPointer        Code = "function-pointer"
	PrintfFormat           Code = "printf-format"
	PrintfAddressSpace     Code = "printf-address-space"
	RoundingMode           Code = "rounding-mode"
	AddressSpaceCast       Code = "address-space-cast"
	VariableAddressSpace   Code = "variable-address-space"
	LongInitializer        Code = "long-initializer"
	TokenType              Code = "token-type"
	NoSPIRVForm            Code = "no-spirv-form"
	NoLLVMForm             Code = "no-llvm-form"
	NotSupported           Code = "unsupported"
)

// Limits, options and files.
const (
	LongInstruction  Code = "long-instruction"
	PastLimit        Code = "past-limit"
	WrongOption      Code = "bad-option"
	FileAccess       Code = "file-access"
	TranslatorFailed Code = "translator-failed"
	RoundTrip        Code = "round-trip"
	Bug              Code = "internal-error"
)

// Warnings.
const (
	StaleNotes       Code = "stale-notes"
	DebugInfoDropped Code = "debug-info-dropped"
	NotKept          Code = "not-kept"
)
