package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var AMDFlavor = Pass{
	name:   "amd-flavor",
	doc:    "mark the variables of a module for amdgcnspirv as AMD's runtime expects",
	module: adaptToAMDRuntime,
}

func adaptToAMDRuntime(c *Context) {
	if !target.IsAMDTriple(c.Triple) {
		return
	}
	c.AddNamed(fromAMDGPU)
	for _, g := range c.Vars {
		if g.Section == target.EmbeddedSection(g.Name()) {
			g.Section = "" // the name implies it
		}
		if g.IsDeclaration() && g.Type.Space == ir.LocalSpace && isUnsized(g.Elem) {
			g.Elem, g.Type = c.Array(g.Elem.Elem, target.AMDUnsizedLength), g.Type.Plain()
		}
		if g.ExternallyInitialized && c.Env.Allows(spvbin.ExtINTELGlobalVariableHostAccess) {
			c.markHostAccess(g)
		}
	}
	c.mapAMDGPUIntrinsics()
}

// markHostAccess adds the decoration that the runtime reads back as externally_initialized.
func (c *Context) markHostAccess(g *ir.Global) {
	kind := c.AttachKind("spirv.Decorations")
	var decorations []*ir.Metadata
	own := g.Attached(kind)
	if own != nil {
		decorations = own.Operands()
	}
	isHostAccess := func(decoration *ir.Metadata) bool {
		number, _ := decoration.At(0).Uint()
		return number == uint64(spvbin.DecorationHostAccessINTEL)
	}
	if slices.ContainsFunc(decorations, isHostAccess) {
		return
	}
	access := c.Tuple(
		c.MDValue(c.Int32(int(spvbin.DecorationHostAccessINTEL))),
		c.MDValue(c.Int32(int(spvbin.HostAccessQualifierReadWriteINTEL))),
		c.MDString(g.Name()),
	)
	c.Detach(&g.Value, kind)
	c.Attach(&g.Value, kind, c.Tuple(append(slices.Clip(decorations), access)...))
}

// mapAMDGPUIntrinsics serves a driver that is not AMD's. Clang's own command line lets the intrinsics stay calls.
func (c *Context) mapAMDGPUIntrinsics() {
	isOwn := func(f *ir.Func) bool { return strings.HasPrefix(f.Name(), "llvm.amdgcn.") }
	stays := func(f *ir.Func) bool { return isOwn(f) && c.Env.Passes(f.Name()) }
	if c.Env.NoLegalize || !slices.ContainsFunc(c.Funcs, isOwn) || slices.ContainsFunc(c.Funcs, stays) {
		return
	}
	fields := launchFields(c.Module)
	c.EachFunc(func(f *ir.Func) { c.mapAMDGPUBody(f, fields) })
	c.RemoveGlobals(func(g *ir.Global) bool { return g.Func() != nil && isOwn(g.Func()) })
}
