package linkage

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// SettleCopies decides on the definitions of which other modules may have an equal copy: linkonce_odr and
// available_externally. Core SPIR-V cannot merge those, so one becomes internal wherever no program can tell
// the copies apart. If merges is set, a linker will merge linkonce_odr definitions, and they stay.
// Function bodies must hold no constant expressions.
func SettleCopies(m *ir.Module, merges bool) {
	var copies []*ir.Global
	for g := range m.Globals() {
		isCopy := g.Linkage == ir.AvailableExternally || g.Linkage == ir.LinkOnceODR && !merges
		if isCopy && !g.CallConv().IsKernel() {
			copies = append(copies, g)
		}
	}
	if len(copies) == 0 {
		return
	}
	uses := findUses(m)
	exportsAll, exportsFuncs := isLibrary(m, uses), isSYCLImage(m)
	for _, g := range copies {
		switch {
		case g.Linkage == ir.LinkOnceODR && (exportsAll || exportsFuncs && g.Op == ir.Function):
		case isInterchangeable(g, uses[g.ID]), g.Linkage == ir.AvailableExternally && g.Op == ir.Function:
			g.Linkage, g.Comdat = ir.Internal, nil
			g.Visibility, g.DLL, g.DSOLocal = ir.DefaultVisibility, 0, true
		case g.Linkage == ir.AvailableExternally:
			g.Linkage, g.Init = ir.External, nil
		}
	}
}

// use is the most that a module does with a global.
type use uint8

const (
	unused    use = iota
	contents      // it only calls it, or reads from it
	addressed     // its address may be compared or passed on, or it may be written
)

func isInterchangeable(g *ir.Global, how use) bool {
	if g.Op == ir.GlobalVar && (!g.Constant || g.ExternallyInitialized) {
		return false
	}
	return how != addressed || g.UnnamedAddr != 0
}

// isLibrary reports whether the module's inline functions are there for other modules. A front end writes one only
// where it is used, and a library marks all its functions so, to let a linker drop those that nothing needs.
func isLibrary(m *ir.Module, uses []use) bool {
	hasKernel := slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return f.CallConv().IsKernel() })
	if hasKernel {
		return false
	}
	for g := range m.Globals() {
		if g.Linkage == ir.LinkOnceODR && uses[g.ID] == unused {
			return true
		}
	}
	return false
}

// isSYCLImage reports whether Intel's SYCL compiler made the module. Its tools have joined the translation units
// already, and have told the runtime which functions the image exports. They list no inline constant.
func isSYCLImage(m *ir.Module) bool {
	return slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool {
		_, marked := f.Attrs.OfFunc().Lookup("sycl-module-id")
		return marked
	})
}

// useFinder fills in a use for each constant ID.
type useFinder struct {
	uses    []use
	origins []*ir.Value // by the ID of a value of the function at hand: the global that it points into, if known
}

func findUses(m *ir.Module) []use {
	finder := useFinder{uses: make([]use, m.NumConstants())}
	for _, g := range m.Vars {
		if g.Init != nil && g.Section == "llvm.metadata" {
			finder.note(g.Init, contents)
		} else if g.Init != nil {
			finder.note(g.Init, addressed)
		}
	}
	for _, f := range m.Funcs {
		finder.origins = make([]*ir.Value, f.NumValues())
		for in := range f.Insts() {
			finder.instruction(in)
		}
		for _, b := range f.Blocks {
			for _, phi := range b.Phis() { // again, for the values that come later
				finder.instruction(phi)
			}
		}
	}
	return finder.uses
}

// instruction relies on blocks following their dominators, so that only a phi names a later value.
func (u *useFinder) instruction(in *ir.Value) {
	for i, arg := range in.Args {
		if arg.IsLocal() {
			arg = u.origins[arg.ID]
		}
		switch {
		case arg == nil || !arg.IsConstant():
		case i == 0 && arg.IsGlobal() && derivesPointer(in):
			u.origins[in.ID] = arg
			u.note(arg, contents)
		case usesContents(in, i):
			u.note(arg, contents)
		default:
			u.note(arg, addressed)
		}
	}
}

func derivesPointer(in *ir.Value) bool {
	return in.Op == ir.GetElementPtr || in.Op == ir.BitCast || in.Op == ir.AddrSpaceCast
}

func usesContents(in *ir.Value, operand int) bool {
	const copiedFrom = 2
	if in.Op == ir.Call && in.Intrinsic() == "llvm.memcpy" {
		return operand == copiedFrom
	}
	return operand == 0 && (in.Op == ir.Load || in.Op == ir.Call)
}

func (u *useFinder) note(c *ir.Value, how use) {
	if u.uses[c.ID] >= how {
		return
	}
	u.uses[c.ID] = how
	for _, part := range c.Args {
		u.note(part, how)
	}
}
