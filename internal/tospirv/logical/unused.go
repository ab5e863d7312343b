package logical

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// dropUnusedFuncs removes the functions that no entry point, export or variable reaches.
func (l *Legalizer) dropUnusedFuncs() { l.dropUnused(false) }

// dropUnusedGlobals removes the functions and the variables that no entry point or export reaches.
func (l *Legalizer) dropUnusedGlobals() { l.dropUnused(true) }

func (l *Legalizer) dropUnused(variables bool) {
	used := l.NewReach(eachUseOrInterface)
	for g := range l.Globals() {
		f := g.Func()
		if f == nil && (!variables || g.Op != ir.GlobalVar) ||
			f != nil && (vulkan.IsEntry(f) || !f.IsDeclaration() && !f.Linkage.IsLocal()) {
			used.Add(&g.Value)
		}
	}
	l.RemoveGlobals(func(g *ir.Global) bool { return !used.Has(&g.Value) })
	for md := range l.Nodes() {
		v := md.Value()
		if v != nil && v.IsConstant() && !used.Has(v) && v.Type.IsPointer() {
			md.SetValue(l.Poison(v.Type))
		}
	}
}

func eachUseOrInterface(f *ir.Func, note func(*ir.Value)) {
	for _, listed := range vulkan.InterfaceOf(f) {
		note(&listed.Value)
	}
	f.EachUse(note)
}

// isPure reports whether an instruction does nothing but give its value.
func isPure(in *ir.Value) bool {
	switch in.Op {
	case ir.Call:
		name := string(in.Intrinsic())
		return name == string(vulkan.StructuredGEP) || strings.HasPrefix(name, resourcePrefix+"get") || isBinding(in) ||
			name == resourcePrefix+"nonuniformindex" || strings.HasPrefix(name, "llvm.spv.thread.id") ||
			isAddressOp(opOf(in)) || opOf(in) == spvbin.OpUMulExtended || opOf(in) == spvbin.OpBitcast
	case ir.Load:
		return !in.Flags.Has(ir.Volatile) && in.Order() == ir.NotAtomic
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
