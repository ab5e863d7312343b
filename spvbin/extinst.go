package spvbin

import "slices"

// Set is an extended instruction set. The zero Set is none, or an unknown one.
type Set uint8

// The sets.
const (
	SetOpenCL Set = iota + 1
	SetGLSL
	SetLegacyDebug
	SetOpenCLDebug
	SetShaderDebug100
	SetShaderDebug200
	SetDebugPrintf
	SetAuxData
)

// The instruction numbers of the sets.
type (
	// CLOp is an instruction of OpenCL.std.
	CLOp uint32
	// GLSLOp is an instruction of GLSL.std.450.
	GLSLOp uint32
	// DebugOp is an instruction of OpenCL.DebugInfo.100 or of a NonSemantic.Shader.DebugInfo set.
	DebugOp uint32
	// AuxDataOp is an instruction of NonSemantic.AuxData.
	AuxDataOp uint32
)

type setInfo struct {
	name  string
	insts *table
}

var sets = [...]setInfo{
	SetOpenCL:         {"OpenCL.std", &openCLStd},
	SetGLSL:           {"GLSL.std.450", &glslStd},
	SetLegacyDebug:    {"SPIRV.debug", &openCLDebug}, // the first name of the next
	SetOpenCLDebug:    {"OpenCL.DebugInfo.100", &openCLDebug},
	SetShaderDebug100: {"NonSemantic.Shader.DebugInfo.100", &shaderDebug100},
	SetShaderDebug200: {"NonSemantic.Shader.DebugInfo.200", &shaderDebug200},
	SetDebugPrintf:    {"NonSemantic.DebugPrintf", &debugPrintf},
	SetAuxData:        {"NonSemantic.AuxData", &auxData},
}

func (s Set) info() *setInfo {
	if int(s) >= len(sets) {
		s = 0
	}
	return &sets[s]
}

// String returns the name by which a module imports the set.
func (s Set) String() string { return s.info().name }

// LookupSet returns the set that a module imports by this name, or 0.
func LookupSet(name string) Set {
	return Set(max(0, slices.IndexFunc(sets[:], func(s setInfo) bool { return s.name == name })))
}

// Inst returns the instruction with this number, or nil. Its operands are those after the number.
func (s Set) Inst(number uint32) *Info { return s.info().insts.withValue(number) }

// Lookup returns the instruction with this name, or nil.
func (s Set) Lookup(name string) *Info { return s.info().insts.named(name) }
