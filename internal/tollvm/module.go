package tollvm

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

func (t *spirvReader) declares(capability spvbin.Capability) bool {
	return slices.Contains(t.capabilities, capability)
}

// setTarget sets the triple and the data layout that clang has for the addressing model.
func (t *translator) setTarget() {
	t.at = t.memoryModel
	model := spvbin.AddressingModel(t.at.Operands[0])
	switch model {
	case spvbin.AddressingModelPhysical32:
		t.m.Triple, t.m.DataLayout = "spir-unknown-unknown", target.Layout(32)
	case spvbin.AddressingModelPhysical64, spvbin.AddressingModelLogical:
		t.m.Triple, t.m.DataLayout = "spir64-unknown-unknown", target.Layout(64)
	default:
		t.unsupported("the addressing model %s", model)
	}
	const firstWithGlobalsSpace = 19
	if t.release >= firstWithGlobalsSpace {
		t.m.DataLayout += "-G1"
	}
	if t.isForAMD() {
		t.m.Triple, t.m.DataLayout = target.AMDTriple, target.AMDLayout(t.release)
	}
	t.m.Triple = cmp.Or(t.opts.Triple, t.m.Triple)
}

// sizeType returns the integer type that is as wide as a pointer.
func (t *bodyReader) sizeType() *ir.Type { return t.m.IntType(t.m.Layout().PointerBits(0)) }

// describeModule adds the named metadata that consumers of SPIR read.
func (t *translator) describeModule() {
	t.m.AddNamed("spirv.MemoryModel", t.numbers(t.memoryModel.Operands[:2]...))
	if !t.contractionOff {
		t.m.AddNamed("opencl.enable.FP_CONTRACT")
	}
	t.describeSource()
	var extensions, features []string
	if t.declares(spvbin.CapabilityFloat64) {
		features = append(features, "cl_doubles")
	}
	if t.declares(spvbin.CapabilityImageBasic) {
		features = append(features, "cl_images")
	}
	for _, t.at = range t.extensions {
		name, _ := t.text(t.at.Operands)
		if name == "cl_doubles" || name == "cl_images" {
			features = append(features, name)
		} else if t.at.Op == spvbin.OpSourceExtension {
			extensions = append(extensions, name)
		}
	}
	t.m.AddNamed("opencl.used.extensions", t.texts(sortedSet(extensions)...))
	t.m.AddNamed("opencl.used.optional.core.features", t.texts(sortedSet(features)...))
	half := func(bits uint32) *ir.Metadata { return t.m.MDValue(t.m.Number(t.m.I16, uint64(bits))) }
	t.m.AddNamed("spirv.Generator", t.m.Tuple(half(t.spv.Generator>>16), half(t.spv.Generator)))
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// describeSource takes a module that names no source for OpenCL C 1.2, as llvm-spirv does.
func (t *translator) describeSource() {
	const openCL12, year2021 = 102000, 202100
	language, version := spvbin.SourceLanguageOpenCLC, uint32(openCL12)
	words := t.source.Operands
	if words != nil {
		language, version = spvbin.SourceLanguage(words[0]), words[1]
	}
	t.m.AddNamed("spirv.Source", t.numbers(uint32(language), version))
	major, minor := version/100000, version/1000%100
	if language == spvbin.SourceLanguageCPPForOpenCL {
		cxx := t.numbers(major, minor)
		major, minor = 2, 0
		if version >= year2021 { // 2021 builds on OpenCL C 3.0, and 1.0 on 2.0
			cxx, major = t.numbers(version/100, 0), 3
		}
		t.m.AddNamed("opencl.cxx.version", cxx)
	}
	spir := t.numbers(2, 0)
	if major < 2 {
		spir = t.numbers(1, 2)
	}
	t.m.AddNamed("opencl.spir.version", spir)
	if language == spvbin.SourceLanguageOpenCLC || language == spvbin.SourceLanguageCPPForOpenCL {
		t.m.AddNamed("opencl.ocl.version", t.numbers(major, minor))
	}
}
