package emit

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// kernelPreamble translates the named metadata that describes a module of kernels, and returns its models.
func (e *emitter) kernelPreamble() (spvbin.AddressingModel, spvbin.MemoryModel) {
	e.NeedCapability(spvbin.CapabilityAddresses)
	e.NeedCapability(spvbin.CapabilityKernel)
	e.SetID(spvbin.SetOpenCL)
	for _, name := range e.namedStrings("opencl.used.extensions", "spirv.SourceExtension") {
		e.PutText(&e.Source, spvbin.OpSourceExtension, nil, name)
		if name == "cl_khr_fp16" {
			e.NeedCapability(spvbin.CapabilityFloat16)
		}
	}
	// A feature is only named: its capability comes with the first instruction that needs it.
	for _, feature := range e.namedStrings("opencl.used.optional.core.features") {
		if feature == "cl_doubles" || feature == "cl_images" {
			e.PutText(&e.Source, spvbin.OpSourceExtension, nil, feature)
		}
	}
	language, version := e.sourceLanguage()
	e.Put(&e.Source, spvbin.OpSource, word(language), version)
	e.declaredNeeds()
	addressing := spvbin.AddressingModelPhysical64
	if e.env.PointerBits == 32 {
		addressing = spvbin.AddressingModelPhysical32
	}
	_, memory, ok := e.namedPair("spirv.MemoryModel")
	if ok {
		info := spvbin.KindMemoryModel.Enumerant(memory)
		if info != nil {
			e.checkSort(spvbin.KindMemoryModel, info)
		}
		return addressing, spvbin.MemoryModel(memory)
	}
	return addressing, spvbin.MemoryModelOpenCL
}

// declaredNeeds adds the capabilities and extensions that the module's metadata asks for.
func (e *emitter) declaredNeeds() {
	for _, name := range e.namedStrings("spirv.Extension") {
		ext, ok := spvbin.LookupExtension(name)
		if !ok {
			e.refuse("remove it from !spirv.Extension", "%s is not a known SPIR-V extension", name)
		}
		e.NeedExtension(ext, "!spirv.Extension")
	}
	for _, node := range e.m.NamedOps("spirv.Capability") {
		for _, op := range node.Operands() {
			c := spvbin.Capability(e.literal(op))
			if build.CapabilityInfo(c) != nil {
				e.checkSort(spvbin.KindCapability, build.CapabilityInfo(c))
				e.NeedCapability(c)
			} else {
				e.refuse("remove it from !spirv.Capability", "%d is not a known SPIR-V capability", word(c))
			}
		}
	}
}

func (e *emitter) sourceLanguage() (spvbin.SourceLanguage, word) {
	major, minor, ok := e.namedPair("opencl.cxx.version")
	if ok {
		if major == 1 {
			return spvbin.SourceLanguageCPPForOpenCL, 100000 + 1000*minor
		}
		return spvbin.SourceLanguageCPPForOpenCL, 100*major + minor
	}
	language, version, ok := e.namedPair("spirv.Source")
	if ok &&
		spvbin.KindSourceLanguage.Enumerant(language) != nil {
		return spvbin.SourceLanguage(language), version
	}
	major, minor, ok = e.namedPair("opencl.ocl.version")
	if ok {
		if major == 2 && minor == 1 { // only OpenCL C++ has this version
			return spvbin.SourceLanguageOpenCLCPP, 201000
		}
		return spvbin.SourceLanguageOpenCLC, 1000 * (100*major + minor)
	}
	return spvbin.SourceLanguageUnknown, 0
}

// namedPair returns the two integers that start named metadata.
func (e *emitter) namedPair(name string) (first, second word, ok bool) {
	nodes := e.m.NamedOps(name)
	if len(nodes) == 0 {
		return 0, 0, false
	}
	a, okA := nodes[0].At(0).Uint()
	b, okB := nodes[0].At(1).Uint()
	return word(a), word(b), okA && okB
}

// namedStrings returns, sorted and once each, the strings in the nodes of named metadata.
func (e *emitter) namedStrings(names ...string) []string {
	var found []string
	for _, name := range names {
		for _, node := range e.m.NamedOps(name) {
			for _, op := range node.Operands() {
				if op.Text() != "" {
					found = append(found, op.Text())
				}
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// literal returns metadata that must be an integer that fits a word, signed or not.
func (e *valueWriter) literal(md *ir.Metadata) word {
	n, ok := md.Uint()
	if !ok {
		e.malformed("an integer")
	}
	if n > math.MaxUint32 && int64(n) != int64(int32(n)) {
		e.malformed("an integer of 32 bits")
	}
	return word(n)
}
