package compare

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

func isSPIR(triple string) bool   { return triple == "" || strings.HasPrefix(triple, "spir") }
func isShader(triple string) bool { return strings.Contains(triple, "vulkan") }

// lastLogicalSpace is the last of a shader's address spaces that clang knows.
const lastLogicalSpace = pushConstantSpace

const (
	inputSpace        ir.AddrSpace = 7
	outputSpace       ir.AddrSpace = 8
	pushConstantSpace ir.AddrSpace = 13
)

// isWholeShader reports whether the triple names a stage, so that nothing is linked to the module.
func isWholeShader(triple string) bool {
	last := triple[strings.LastIndex(triple, "-")+1:]
	return isShader(triple) && !isShader(last) && last != "library"
}

// isVarying reports whether v points to a shader's input or output. Each thread has its own, and none has an address.
func (s *side) isVarying(v *ir.Value) bool {
	return isShader(s.m.Triple) && v.Type.IsPointer() && (v.Type.Space == inputSpace || v.Type.Space == outputSpace)
}

// accessesVarying reports whether in loads or stores a shader's input or output.
func (s *side) accessesVarying(in *ir.Value) bool {
	return in.Op == ir.Load && s.isVarying(in.Args[0]) || in.Op == ir.Store && s.isVarying(in.Args[1])
}

// spirAlignments ends the data layout of each SPIR target.
const spirAlignments = "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

// dataLayoutOf returns the layout under which a module runs.
func dataLayoutOf(m *ir.Module) string {
	arch, _, _ := strings.Cut(m.Triple, "-")
	switch {
	case m.DataLayout != "" || !isSPIR(m.Triple) || isShader(m.Triple):
		return m.DataLayout
	case arch == "spir" || strings.HasPrefix(arch, "spirv32"):
		return "e-p:32:32" + spirAlignments
	}
	return "e" + spirAlignments
}

// compareTargets runs last, when the address spaces in use are known.
func (c *comparison) compareTargets(p place) {
	a, b := c.a.m, c.b.m
	was, is := c.a.layout, c.b.layout
	resized := func(space ir.AddrSpace) bool {
		logical := isShader(a.Triple) && space <= lastLogicalSpace // no variable there needs an index of over 32 bits
		return was.PointerBits(space) != is.PointerBits(space) ||
			was.IndexBits(space) != is.IndexBits(space) && !logical
	}
	switch {
	case a.Triple == b.Triple && a.DataLayout == b.DataLayout:
	case was.BigEndian != is.BigEndian, resized(0), !c.retargeted() && slices.ContainsFunc(c.a.spaces, resized):
		p.differ(Target, "the data layout went from %q to %q", c.a.dataLayout, c.b.dataLayout)
	case c.retargeted():
		p.doubt(Target, "the triple went from %q to %q, and no rule covers that", a.Triple, b.Triple)
	default:
		p.use(ruleTarget)
	}
	if a.Asm != b.Asm || !slices.Equal(a.AsmTargets, b.AsmTargets) {
		p.differ(Target, "the module-level assembly changed")
	}
}

// retargeted reports whether the modules are for targets that number address spaces, or lay out memory, in other ways.
func (c *comparison) retargeted() bool {
	a, b := c.a.m.Triple, c.b.m.Triple
	return a != b && (!isSPIR(a) || !isSPIR(b) || isShader(a) != isShader(b))
}

// unwinds reports whether an exception could pass through the other module's code. None can on a SPIR target.
func (c *comparison) unwinds() bool { return !strings.HasPrefix(c.b.m.Triple, "spir") }

func (c *comparison) compareConventions(p place, a, b ir.CallConv) {
	toSPIR := (a == ir.CCall || a == ir.FastCall) && b == ir.SPIRFunc
	switch {
	case a == b:
	case toSPIR && c.callsAgree():
		p.use(ruleConvention)
	case toSPIR:
		p.doubt(Signature, "the calling convention became spir_func, and some call may not have its callee's")
	case a.IsKernel() && b.IsKernel():
		p.doubt(Signature, "the kernel is for another target")
	default:
		p.differ(Signature, "the calling convention went from cc%d to cc%d", a, b)
	}
}

// callsAgree reports whether each call in a module is sure to have its callee's convention.
func callsAgree(m *ir.Module) bool {
	indirect, mixed := false, false
	for _, f := range m.Funcs {
		mixed = mixed || f.Intrinsic == "" && f.CallConv() != ir.SPIRFunc && !f.CallConv().IsKernel()
		for in := range f.Insts() {
			callee := in.Callee()
			switch {
			case callee != nil && callee.CallConv() != in.CallConv():
				return false
			case callee == nil && in.Op.IsCall() && in.Args[0].Op != ir.InlineAsm:
				indirect, mixed = true, mixed || in.CallConv() != ir.SPIRFunc
			}
		}
	}
	return !indirect || !mixed
}
