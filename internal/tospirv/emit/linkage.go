package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

func (e *valueWriter) linkageOf(g *ir.Global) (linkage.Form, bool) {
	return linkage.Of(g, e.env.Allows(spvbin.ExtKHRLinkonceOdr))
}

// link gives a global its LinkageAttributes.
func (e *valueWriter) link(id word, g *ir.Global) {
	if g.Section != "" && !e.env.Lossless && !linkage.IsList(g) {
		e.env.Warn(lossy(g.Pos, "SPIR-V has no sections, so %q was left out", g.Section).
			Hint("--lossless keeps it for the way back"))
	}
	form, _ := e.linkageOf(g)
	if form == linkage.None {
		return
	}
	e.checkPublicName(g)
	e.scratch = append(spvbin.AppendString(e.scratch[:0], g.Name()), word(form.Type()))
	e.Decorate(id, spvbin.DecorationLinkageAttributes, e.scratch...)
}

// checkPublicName refuses a name by which nothing could find a linked global or a kernel.
func (e *valueWriter) checkPublicName(g *ir.Global) {
	e.CheckLimit(build.MostCharacters, len(g.Name()))
	switch {
	case g.Name() == "" && (g.IsDeclaration() || g.Func() != nil && isKernel(g.Func())):
		e.refuse("give it a name", "a kernel or an import has only a number, and SPIR-V finds those by name")
	case strings.ContainsRune(g.Name(), 0):
		e.refuse("rename it", "the name %q holds a zero byte, which a SPIR-V string cannot", g.Name())
	}
}

// warnOfLinkage gives the module one warning for all the linkages that it could not keep. A module with kernels
// is a program that a driver loads whole, so there it says nothing of definitions that a linker would have merged.
func (e *emitter) warnOfLinkage() {
	isProgram := len(e.entries) > 0
	var changes []string
	var first *ir.Global
	var seen [ir.NumLinkages]bool
	hint := "--lossless keeps it for the way back"
	for g := range e.m.Globals() {
		form, kept := e.linkageOf(g)
		if kept || seen[g.Linkage] || e.isCompilerData(g) || g.Func() != nil && isKernel(g.Func()) ||
			e.symbols[g.ID].unused {
			continue
		}
		if isProgram && linkage.IsMergeable(g.Linkage) {
			continue
		}
		seen[g.Linkage] = true
		if first == nil {
			first = g
		}
		changes = append(changes, fmt.Sprintf("%s (first on @%s) became %s", g.Linkage, g.Name(), form.LLVM()))
		_, would := linkage.Of(g, true)
		if would {
			hint = "--spirv-ext=+SPV_KHR_linkonce_odr keeps linkonce_odr, and --lossless keeps any linkage for the way back"
		}
	}
	if first != nil {
		e.env.Warn(lossy(first.Pos, "linkage that SPIR-V cannot hold: %s", strings.Join(changes, "; ")).
			Hint("%s", hint))
	}
}

// findUnusedImports marks the declarations that nothing calls, which a linker would fail to resolve.
func (e *emitter) findUnusedImports() {
	if e.env.Lossless || e.env.Allows(spvbin.ExtINTELFunctionPointers) {
		return
	}
	unused := 0
	for _, f := range e.m.Funcs {
		if f.IsDeclaration() && e.isImported(f) {
			e.symbols[f.ID].unused = true
			unused++
		}
	}
	if unused == 0 {
		return
	}
	isUnused := func(arg *ir.Value) bool {
		arg = arg.StripCasts()
		return arg.Op == ir.Function && e.symbols[arg.ID].unused
	}
	namesImport := func(in *ir.Value) bool { return in.Op == ir.Call && slices.ContainsFunc(in.Args, isUnused) }
	for _, calls := range e.m.InstsWith(namesImport) {
		for _, call := range calls {
			for _, arg := range call.Args {
				if isUnused(arg) {
					e.symbols[arg.StripCasts().ID].unused = false
				}
			}
		}
	}
}

// isImported reports whether a declaration becomes a SPIR-V function, and not an instruction or nothing.
func (e *valueWriter) isImported(f *ir.Func) bool {
	if e.symbols[f.ID].unused {
		return false
	}
	if e.callWriterOf(f) != nil {
		return false
	}
	if f.Intrinsic != "" {
		return e.env.Passes(f.Name())
	}
	_, ok := spvop.Resolve(f)
	if ok {
		return false
	}
	return !f.Elem.Variadic // a call to one is refused, and an unused one means nothing
}
