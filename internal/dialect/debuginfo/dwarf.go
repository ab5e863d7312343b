package debuginfo

import "github.com/llspv/llspv/spvbin"

// The DWARF tags.
const (
	tagArray               = 0x01
	tagClass               = 0x02
	tagEnumeration         = 0x04
	tagImportedDeclaration = 0x08
	tagMember              = 0x0d
	tagPointer             = 0x0f
	tagReference           = 0x10
	tagStructure           = 0x13
	tagTypedef             = 0x16
	tagUnion               = 0x17
	tagInheritance         = 0x1c
	tagPointerToMember     = 0x1f
	tagConst               = 0x26
	tagVariable            = 0x34
	tagVolatile            = 0x35
	tagRestrict            = 0x37
	tagImportedModule      = 0x3a
	tagUnspecified         = 0x3b
	tagRValueReference     = 0x42
	tagTemplateAlias       = 0x43
	tagAtomic              = 0x47
	tagTemplateTemplate    = 0x4106
	tagParameterPack       = 0x4107
)

// LLVM's DIFlags and DISPFlags.
const (
	llvmPrivate  = 1
	llvmPublic   = 3
	llvmAccess   = 3
	llvmVirtual  = 1 << 5
	llvmVector   = 1 << 11
	llvmStatic   = 1 << 12
	llvmBitField = 1 << 19

	spLocalToUnit = 1 << 2
	spDefinition  = 1 << 3
	spOptimized   = 1 << 4
	spMain        = 1 << 8
)

// SPIR-V's flags.
const (
	flagLocal      = uint64(spvbin.DebugInfoFlagsFlagIsLocal)
	flagDefinition = uint64(spvbin.DebugInfoFlagsFlagIsDefinition)
	flagForward    = uint64(spvbin.DebugInfoFlagsFlagFwdDecl)
	flagLValue     = uint64(spvbin.DebugInfoFlagsFlagLValueReference)
	flagRValue     = uint64(spvbin.DebugInfoFlagsFlagRValueReference)
	flagOptimized  = uint64(spvbin.DebugInfoFlagsFlagIsOptimized)
	flagBitField   = 1 << 18 // only in NonSemantic.Shader.DebugInfo.200
)

// pair is a number in LLVM and in SPIR-V.
type pair struct{ llvm, spirv uint64 }

// pairs serve both directions; the first row that matches wins.
type pairs []pair

func (p pairs) toSPIRV(n uint64) (uint64, bool) {
	for _, row := range p {
		if row.llvm == n {
			return row.spirv, true
		}
	}
	return 0, false
}

func (p pairs) toLLVM(n uint64) (uint64, bool) {
	for _, row := range p {
		if row.spirv == n {
			return row.llvm, true
		}
	}
	return 0, false
}

func (p pairs) maskToSPIRV(mask uint64) (out uint64) {
	for _, row := range p {
		if mask&row.llvm != 0 {
			out |= row.spirv
		}
	}
	return out
}

func (p pairs) maskToLLVM(mask uint64) (out uint64) {
	for _, row := range p {
		if mask&row.spirv != 0 {
			out |= row.llvm
		}
	}
	return out
}

var flagBits = pairs{
	{llvmPrivate, uint64(spvbin.DebugInfoFlagsFlagIsPrivate)},
	{2, uint64(spvbin.DebugInfoFlagsFlagIsProtected)},
	{1 << 2, flagForward},
	{1 << 6, uint64(spvbin.DebugInfoFlagsFlagArtificial)},
	{1 << 7, uint64(spvbin.DebugInfoFlagsFlagExplicit)},
	{1 << 8, uint64(spvbin.DebugInfoFlagsFlagPrototyped)},
	{1 << 10, uint64(spvbin.DebugInfoFlagsFlagObjectPointer)},
	{llvmStatic, uint64(spvbin.DebugInfoFlagsFlagStaticMember)},
	{1 << 13, flagLValue},
	{1 << 14, flagRValue},
	{llvmBitField, flagBitField},
	{1 << 22, uint64(spvbin.DebugInfoFlagsFlagTypePassByValue)},
	{1 << 23, uint64(spvbin.DebugInfoFlagsFlagTypePassByReference)},
	{1 << 24, uint64(spvbin.DebugInfoFlagsFlagIsEnumClass)},
}

var (
	subprogramBits = pairs{{spLocalToUnit, flagLocal}, {spDefinition, flagDefinition}, {spOptimized, flagOptimized}}
	referenceTags  = pairs{{tagPointer, 0}, {tagReference, flagLValue}, {tagRValueReference, flagRValue}}
	qualifierTags  = pairs{{tagConst, 0}, {tagVolatile, 1}, {tagRestrict, 2}, {tagAtomic, 3}}
	compositeTags  = pairs{{tagClass, 0}, {tagStructure, 1}, {tagUnion, 2}}
	importTags     = pairs{{tagImportedModule, 0}, {tagImportedDeclaration, 1}}
)

const encodingComplex = 8 // only in NonSemantic.Shader.DebugInfo.200

// encodings are address, boolean, float, signed, signed char, unsigned, unsigned char, complex and UTF.
var encodings = pairs{{1, 1}, {2, 2}, {4, 3}, {5, 4}, {6, 5}, {7, 6}, {8, 7}, {3, encodingComplex}, {0x10, 6}}

// noClass is the storage class of a pointer type that names no address space.
const noClass = 1<<32 - 1

var addressSpaces = pairs{
	{0, uint64(spvbin.StorageClassFunction)}, {1, uint64(spvbin.StorageClassCrossWorkgroup)},
	{2, uint64(spvbin.StorageClassUniformConstant)}, {3, uint64(spvbin.StorageClassWorkgroup)},
	{4, uint64(spvbin.StorageClassGeneric)}, {5, uint64(spvbin.StorageClassCrossWorkgroup)},
	{6, uint64(spvbin.StorageClassCrossWorkgroup)},
}

// The DW_LANG codes that have a name here.
const (
	languageOpenCL = 0x15
	languageCPP14  = 0x21
	languageCPP17  = 0x2a
)

// The values of SPIR-V's SourceLanguage.
const (
	sourceOpenCLC = uint64(spvbin.SourceLanguageOpenCLC)
	sourceCPP     = uint64(spvbin.SourceLanguageCPPForOpenCL)
)

// languages has the dialects of C and of C++.
var languages = pairs{
	{languageOpenCL, sourceOpenCLC}, {0x01, sourceOpenCLC}, {0x02, sourceOpenCLC}, {0x0c, sourceOpenCLC},
	{0x1d, sourceOpenCLC}, {0x2c, sourceOpenCLC},
	{languageCPP17, sourceCPP}, {0x04, sourceCPP}, {0x19, sourceCPP}, {0x1a, sourceCPP}, {languageCPP14, sourceCPP},
	{0x2b, sourceCPP},
	{0x30, sourceCPP}, {0x38, sourceCPP}, {0x39, sourceCPP}, {languageCPP14, uint64(spvbin.SourceLanguageOpenCLCPP)},
}

// languages200 are what NonSemantic.Shader.DebugInfo.200 adds: Python, Julia, Rust, D, and each Fortran, C and C++.
var languages200 = pairs{
	{0x14, 200}, {0x1f, 201}, {0x1c, 202}, {0x13, 203},
	{0x07, 204}, {0x08, 205}, {0x0e, 206}, {0x22, 207}, {0x23, 208}, {0x2d, 209},
	{0x02, 210}, {0x0c, 211}, {0x1d, 212}, {0x2c, 213},
	{0x04, 214}, {0x19, 215}, {0x1a, 216}, {languageCPP14, 217}, {languageCPP17, 218}, {0x2b, 219},
}

// olderLanguages gives, for each DW_LANG code that LLVM 16 added, the nearest that earlier releases have.
var olderLanguages = [...][2]uint64{{languageCPP17, languageCPP14}, {0x2b, languageCPP14}, {0x2c, 0x1d}, {0x2d, 0x23}}

// languageNames gives a DW_LANG code for the DW_LNAME codes of C, C++, Fortran, OpenCL C, C++ for OpenCL and SYCL.
var languageNames = [...]uint8{0x03: 0x02, 0x04: 0x04, 0x09: 0x08, 0x14: languageOpenCL, 0x24: 0x38, 0x25: 0x39}

func isFortran(language uint64) bool {
	code, _ := languages200.toSPIRV(language)
	return code >= 204 && code <= 209
}

// checksums are in the order of both LLVM's kinds, less one, and SPIR-V's.
var checksums = [...]struct {
	prefix string // of the text that carries one in OpenCL.DebugInfo.100
	digits int
}{{"//__CSK_MD5:", 32}, {"//__CSK_SHA1:", 40}, {"//__CSK_SHA256:", 64}}

// producerPrefix starts the OpModuleProcessed that names the compiler.
const producerPrefix = "Debug info producer: "
