package tollvm

import (
	"strings"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// isForAMD reports whether the module has the flavor of AMD's runtime. It comes back as clang writes it for that.
func (t *spirvReader) isForAMD() bool {
	addressing := spvbin.AddressingModel(t.memoryModel.Operands[0])
	return target.IsAMDGenerator(t.spv.Generator) && addressing == spvbin.AddressingModelPhysical64
}

// amdIntrinsicName undoes the spelling that LLVM's backend has for AMDGPU's intrinsics.
func amdIntrinsicName(name string) string {
	rest, isIntrinsic := strings.CutPrefix(name, "spirv.llvm_amdgcn_")
	if !isIntrinsic {
		return name
	}
	return "llvm.amdgcn." + strings.ReplaceAll(rest, "_", ".")
}

// restoreAMDVariable gives a variable what the flavor says by its name and by a decoration.
func (t *translator) restoreAMDVariable(e entry, g *ir.Global) {
	section := target.EmbeddedSection(g.Name())
	if section != "" && g.Linkage.IsLocal() {
		g.Linkage, g.Section = ir.Private, section
	}
	if t.has(e, spvbin.DecorationHostAccessINTEL) {
		g.ExternallyInitialized = true
	}
}

// placeAMDFunctions moves the functions that the translation has declared to the address space of all others.
func (t *translator) placeAMDFunctions() {
	for _, f := range t.m.Funcs {
		if f.Type.Space == target.AMDCodeSpace {
			continue
		}
		if f.Type.Elem == nil {
			f.Type = t.m.Pointer(target.AMDCodeSpace)
		} else {
			f.Type = t.m.PointerTo(f.Elem, target.AMDCodeSpace)
		}
	}
}

// emptyEmbeddedModule takes back the byte that an empty module gets, since SPIR-V has no array of length 0.
func (t *translator) emptyEmbeddedModule() {
	g := t.m.Lookup("llvm.embedded.module")
	if g == nil || g.Op != ir.GlobalVar || g.Elem != t.m.Array(t.m.I8, 1) || g.Init == nil || !g.Init.IsZero() {
		return
	}
	g.Elem = t.m.Array(t.m.I8, 0)
	g.Init = t.m.Zero(g.Elem)
	if g.Type.Elem != nil {
		g.Type = t.m.PointerTo(g.Elem, g.Type.Space)
	}
}
