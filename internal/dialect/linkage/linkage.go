// Package linkage is the one table between LLVM's linkages and SPIR-V's, and decides which
// definitions a module keeps to itself.
package linkage

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Form is how SPIR-V holds a global's linkage.
type Form uint8

// The forms.
const (
	None Form = iota // no LinkageAttributes: only this module sees it
	Export
	Import
	LinkOnceODR // needs SPV_KHR_linkonce_odr
)

var forms = [...]struct {
	spirv spvbin.LinkageType
	llvm  ir.Linkage
}{
	None:        {llvm: ir.Internal},
	Export:      {spvbin.LinkageTypeExport, ir.External},
	Import:      {spvbin.LinkageTypeImport, ir.External},
	LinkOnceODR: {spvbin.LinkageTypeLinkOnceODR, ir.LinkOnceODR},
}

// rows gives the form of a definition, without and with SPV_KHR_linkonce_odr.
var rows = [ir.NumLinkages]struct{ core, extended Form }{
	ir.External:            {Export, Export},
	ir.Internal:            {None, None},
	ir.Private:             {None, None},
	ir.AvailableExternally: {None, None}, // SettleCopies leaves none
	ir.LinkOnceODR:         {Export, LinkOnceODR},
	ir.WeakODR:             {Export, LinkOnceODR},
	ir.LinkOnce:            {Export, Export},
	ir.WeakAny:             {Export, Export},
	ir.Common:              {Export, Export},
	ir.Appending:           {Export, Export},
	ir.ExternWeak:          {Import, Import},
}

// Of returns the form that g takes, and whether its meaning survives in that form.
func Of(g *ir.Global, linkOnceODR bool) (form Form, kept bool) {
	switch {
	case g.IsDeclaration():
		form = Import
	case linkOnceODR:
		form = rows[g.Linkage].extended
	default:
		form = rows[g.Linkage].core
	}
	return form, form.LLVM() == g.Linkage || g.Linkage == ir.Private || IsList(g)
}

// IsMergeable reports whether a linkage differs from an export only where another module defines the same name.
func IsMergeable(l ir.Linkage) bool {
	return l == ir.LinkOnce || l == ir.LinkOnceODR || l == ir.WeakAny || l == ir.WeakODR
}

// IsList reports whether g is one of LLVM's own lists, whose name gives it back its linkage and its section.
func IsList(g *ir.Global) bool {
	switch g.Name() {
	case "llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors":
		return g.Linkage == ir.Appending
	}
	return false
}

// FromType returns the form that a LinkageAttributes decoration gives.
func FromType(t spvbin.LinkageType) (Form, bool) {
	for form := Export; int(form) < len(forms); form++ {
		if forms[form].spirv == t {
			return form, true
		}
	}
	return None, false
}

// Type returns the operand of LinkageAttributes for a form other than None.
func (f Form) Type() spvbin.LinkageType { return forms[f].spirv }

// LLVM returns the linkage that the form comes back as.
func (f Form) LLVM() ir.Linkage { return forms[f].llvm }

// IsCallableKernel reports whether another module may call f, though it is a kernel. OpenCL C allows that, and
// its kernels have metadata on their arguments. From LLVM 21 on such a call names a function with the kernel's body.
func IsCallableKernel(f *ir.Func) bool {
	const firstWithoutKernelCalls = 21
	m := f.Module
	if f.CallConv() != ir.SPIRKernel || f.Linkage != ir.External || m.Release >= firstWithoutKernelCalls {
		return false
	}
	isOpenCL := m.AttachedNamed(&f.Value, "kernel_arg_base_type") != nil && len(m.NamedOps("opencl.ocl.version")) > 0
	return isOpenCL && m.Lookup("__clang_ocl_kern_imp_"+f.Name()) == nil
}
