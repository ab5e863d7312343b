package logical

import (
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/spvbin"
)

const (
	constructorsName = "llvm.global_ctors"
	guardAcquire     = "__cxa_guard_acquire"
	guardRelease     = "__cxa_guard_release"
)

// Prepare checks the stages, and drops hints and uncalled functions.
func (l *Legalizer) Prepare() {
	entries := len(vulkan.Entries(l.Module)) > 0
	isLibrary := vulkan.IsLibrary(l.Module)
	for _, f := range l.Funcs {
		// Nothing links to a finished shader, nor to what clang hides in a library.
		hidden := !isLibrary || f.Visibility == ir.Hidden || f.Linkage == ir.LinkOnceODR
		if hidden && !f.IsDeclaration() && !vulkan.IsEntry(f) {
			f.Linkage, f.Visibility = ir.Internal, ir.DefaultVisibility
		}
	}
	// clang has each entry point call the constructors.
	l.RemoveGlobals(func(g *ir.Global) bool {
		return g.Linkage == ir.Appending && ir.IntrinsicOf(g.Name()) != "" && (entries || g.Name() != constructorsName)
	})
	l.dropUnusedFuncs()
	guarded := l.LookupFunc(guardAcquire) != nil
	l.EachFunc(func(f *ir.Func) {
		ssa.RemoveUnreachable(f)
		l.expand(f, dropHint)
		if guarded {
			l.expand(f, plainGuard)
		}
	})
}

func dropHint(b builder, in *ir.Value) *ir.Value {
	// Calls hide an access to what has no size from LLVM's optimiser, which has run by now.
	op := opOf(in)
	switch {
	case op == spvbin.OpLoad && len(in.CallArgs()) == 1:
		return b.Load(in.Type, in.Args[1], 0)
	case op == spvbin.OpStore && len(in.CallArgs()) == 2:
		return b.Store(in.Args[2], in.Args[1], 0)
	}
	switch in.Intrinsic() {
	case ir.LifetimeStart, ir.LifetimeEnd, "llvm.invariant.end", "llvm.experimental.noalias.scope.decl", "llvm.assume",
		"llvm.fake.use", "llvm.var.annotation":
		return nil
	case "llvm.ptr.annotation":
		return in.Args[1]
	case "llvm.invariant.start":
		return b.Poison(in.Type)
	case "llvm.structured.alloca":
		stated := in.Attrs.OfResult().Get(ir.AttrElementType)
		if stated != nil {
			return b.Alloca(stated.Type, b.Layout().Align(stated.Type))
		}
	}
	return in
}

// plainGuard makes a flag of the guard that lets a function's static variable be set once. Each thread has its own.
func plainGuard(b builder, in *ir.Value) *ir.Value {
	callee := in.Callee()
	if callee == nil || !callee.IsDeclaration() || len(in.CallArgs()) != 1 ||
		in.Args[1].Type.Plain() != b.Pointer(vulkan.PrivateSpace) {
		return in
	}
	switch guard := in.Args[1]; {
	case callee.Name() == guardAcquire && in.Type.IsInt(32):
		return b.Select(b.Compare(ir.EQ, b.Load(b.I64, guard, 0), b.Zero(b.I64)), b.Int32(1), b.Int32(0))
	case callee.Name() == guardRelease && in.Type.IsVoid():
		return b.Store(b.Int(b.I64, 1), guard, 0)
	}
	return in
}
