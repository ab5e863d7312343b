package shader

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/cfg"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const (
	constructorsName = "llvm.global_ctors"
	guardAcquire     = "__cxa_guard_acquire"
	guardRelease     = "__cxa_guard_release"
)

// Prepare checks the stages, settles the SPIR-V version, and drops hints and uncalled functions.
func (l *Legalizer) Prepare() {
	l.configure()
	entries := slices.ContainsFunc(l.Funcs, IsEntry)
	for _, f := range l.Funcs {
		if stage, ok := f.Attrs.OfFunc().Lookup(StageAttribute); ok && stage != "compute" {
			l.Within(f, func(*ir.Func) {
				l.Refuse("only compute shaders can be translated", "the %s stage has no translation", stage)
			})
		}
		// Nothing links to a finished shader, nor to what clang hides in a library.
		hidden := !strings.Contains(l.Triple, "-library") && entries || f.Visibility == ir.Hidden || f.Linkage == ir.LinkOnceODR
		if hidden && !f.IsDeclaration() && !IsEntry(f) {
			f.Linkage, f.Visibility = ir.Internal, ir.DefaultVisibility
		}
	}
	// clang has each entry point call the constructors.
	l.RemoveGlobals(func(g *ir.Global) bool {
		return g.Linkage == ir.Appending && ir.IntrinsicOf(g.Name) != "" && (entries || g.Name != constructorsName)
	})
	l.dropUnused(false)
	guarded := l.LookupFunc(guardAcquire) != nil
	l.EachFunc(func(f *ir.Func) {
		cfg.RemoveUnreachable(f)
		l.expand(f, dropHint)
		if guarded {
			l.expand(f, plainGuard)
		}
	})
}

// configure keeps to the SPIR-V version that the triple's Vulkan takes.
func (l *Legalizer) configure() {
	for _, row := range [...]struct {
		vulkan string
		most   spvbin.Version
	}{{"vulkan1.0", spvbin.Version10}, {"vulkan1.1", spvbin.Version13}, {"vulkan1.2", spvbin.Version15}} {
		if strings.Contains(l.Triple, row.vulkan) {
			l.Env.MaxVersion = max(min(l.Env.MaxVersion, row.most), l.Env.MinVersion)
		}
	}
	if l.Env.MaxVersion < spvbin.Version13 { // there is no buffer without it
		l.Env.Extensions = append(slices.Clip(l.Env.Extensions), spvbin.ExtKHRStorageBufferStorageClass)
	}
}

func dropHint(b builder, in *ir.Value) *ir.Value {
	switch in.Intrinsic() {
	case ir.LifetimeStart, ir.LifetimeEnd, "llvm.invariant.end", "llvm.experimental.noalias.scope.decl", "llvm.assume", "llvm.fake.use":
		return nil
	case "llvm.invariant.start":
		return b.Poison(in.Type)
	case "llvm.structured.alloca":
		if stated := in.Attrs.OfResult().Get(ir.AttrElementType); stated != nil {
			return b.Alloca(stated.Type, b.Layout().Align(stated.Type))
		}
	}
	return in
}

// plainGuard makes a flag of the guard that lets a function's static variable be set once. Each thread has its own.
func plainGuard(b builder, in *ir.Value) *ir.Value {
	callee := in.Callee()
	if callee == nil || !callee.IsDeclaration() || len(in.CallArgs()) != 1 || in.Args[1].Type.Plain() != b.Pointer(PrivateSpace) {
		return in
	}
	switch guard := in.Args[1]; {
	case callee.Name == guardAcquire && in.Type.IsInt(32):
		return b.Select(b.Compare(ir.EQ, b.Load(b.I64, guard, 0), b.Zero(b.I64)), b.Int32(1), b.Int32(0))
	case callee.Name == guardRelease && in.Type.IsVoid():
		return b.Store(b.Int(b.I64, 1), guard, 0)
	}
	return in
}

// dropUnused removes the functions, and if asked the variables, that no entry point or export reaches.
func (l *Legalizer) dropUnused(variables bool) {
	used := make([]bool, l.NumConstants())
	var work []*ir.Value
	use := func(v *ir.Value) {
		if v != nil && v.IsConstant() && !used[v.ID] {
			used[v.ID], work = true, append(work, v)
		}
	}
	for g := range l.Globals() {
		f := g.Func()
		if f == nil && (!variables || g.Op != ir.GlobalVar) || f != nil && (IsEntry(f) || !f.IsDeclaration() && !f.Linkage.IsLocal()) {
			use(&g.Value)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.Args {
			use(arg)
		}
		if f := v.Func(); f != nil {
			for in := range f.Insts() {
				for _, arg := range in.Args {
					use(arg)
				}
			}
		} else if g := v.Global(); g != nil {
			use(g.Init)
		}
	}
	l.RemoveGlobals(func(g *ir.Global) bool { return !used[g.ID] })
	for md := range l.Nodes() {
		if v := md.Value; v != nil && v.IsConstant() && int(v.ID) < len(used) && !used[v.ID] && v.Type.IsPointer() {
			md.Value = l.Poison(v.Type)
		}
	}
}

// isPure reports whether an instruction does nothing but give its value.
func isPure(in *ir.Value) bool {
	switch in.Op {
	case ir.Call:
		name := string(in.Intrinsic())
		return name == string(StructuredGEP) || strings.HasPrefix(name, resourcePrefix+"get") || isBinding(in) ||
			name == resourcePrefix+"nonuniformindex" || strings.HasPrefix(name, "llvm.spv.thread.id") || isAddressOp(opOf(in))
	case ir.Load:
		return !in.Flags.Has(ir.Volatile) && in.Order == ir.NotAtomic
	case ir.Store, ir.Fence, ir.CmpXchg, ir.AtomicRMW:
		return false
	default:
		return !in.Op.IsTerminator()
	}
}

// sweep removes the pure instructions that nothing needs. Given a test, it keeps those that it selects.
func (l *Legalizer) sweep(f *ir.Func, keep func(*ir.Value) bool) {
	needed := make([]bool, f.NumValues())
	var work []*ir.Value
	for in := range f.Insts() {
		if !isPure(in) || keep != nil && keep(in) {
			needed[in.ID], work = true, append(work, in)
		}
	}
	for len(work) > 0 {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range in.Args {
			if arg.IsInst() && !needed[arg.ID] {
				needed[arg.ID], work = true, append(work, arg)
			}
		}
	}
	var gone ir.Replacements // only debug records can still name these
	for _, b := range f.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in *ir.Value) bool {
			if !needed[in.ID] && !in.Type.IsVoid() {
				gone.Set(in, l.Poison(in.Type))
			}
			return !needed[in.ID]
		})
	}
	f.Replace(&gone)
}
