package compare

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// Each use of undef may take another value, so a proof that takes it for one value holds only while it has one use.

// undefSpread finds the values that a module's own code may make undef. What comes from outside is taken not to be.
type undefSpread struct {
	m     *ir.Module
	found map[*ir.Value]bool
	next  map[*ir.Value][]*ir.Value // what is undef if the key is; a function stands for its result
	work  []*ir.Value

	layout *ir.Layout
	filled map[*ir.Value]bool // the allocas that the entry block has written whole, by the instruction at hand
}

func findUndef(m *ir.Module, layout *ir.Layout) map[*ir.Value]bool {
	u := &undefSpread{m: m, found: map[*ir.Value]bool{}, next: map[*ir.Value][]*ir.Value{}}
	u.layout, u.filled = layout, map[*ir.Value]bool{}
	for _, f := range m.Funcs {
		memory := &ir.Value{} // all that the function stores
		restarts := slices.ContainsFunc(f.Blocks[min(1, len(f.Blocks)):], startsLifetime)
		for i, b := range f.Blocks {
			for _, in := range b.Insts {
				u.link(f, in, memory)
				if i == 0 && !restarts {
					u.noteFill(in)
				}
			}
		}
	}
	for i := 0; i < len(u.work); i++ {
		for _, v := range u.next[u.work[i]] {
			u.mark(v)
		}
	}
	return u.found
}

func startsLifetime(b *ir.Block) bool {
	return slices.ContainsFunc(b.Insts, func(in *ir.Value) bool { return in.Intrinsic() == ir.LifetimeStart })
}

func (u *undefSpread) noteFill(in *ir.Value) {
	var slot *ir.Value
	var size uint64
	switch {
	case in.Op == ir.Store && !in.Args[0].Type.IsAggregate(): // padding would stay undef
		slot, size = in.Args[1].StripCasts(), u.layout.StoreSize(in.Args[0].Type)
	case in.Intrinsic() == "llvm.memset" && in.Args[2].Op == ir.ConstInt:
		slot = in.Args[1].StripCasts()
		size, _ = in.Args[3].Uint()
	case in.Intrinsic() == ir.LifetimeStart:
		delete(u.filled, in.Args[len(in.Args)-1].StripCasts())
	}
	if slot == nil || slot.Op != ir.Alloca {
		return
	}
	count, _ := slot.Args[0].Uint()
	if count == 1 && size >= u.layout.Size(slot.Elem) {
		u.filled[slot] = true
	}
}

// isUnwritten reports whether a pointer is into an alloca that may have a byte which nothing has written.
func (u *undefSpread) isUnwritten(pointer *ir.Value) bool {
	base := pointer.StripCasts()
	for steps := 0; base.Op == ir.GetElementPtr && steps < largestRegion; steps++ {
		base = base.Args[0].StripCasts()
	}
	return base.Op == ir.Alloca && !u.filled[base]
}

func (u *undefSpread) mark(v *ir.Value) {
	if !u.found[v] {
		u.found[v] = true
		u.work = append(u.work, v)
	}
}

func (u *undefSpread) flows(from, to *ir.Value) {
	switch {
	case from.IsLocal() || from.Op == ir.Function:
		u.next[from] = append(u.next[from], to)
	case holdsUndef(from):
		u.mark(to)
	}
}

func holdsUndef(c *ir.Value) bool {
	return c.Op == ir.Undef || c.Op == ir.ConstAggregate && slices.ContainsFunc(c.Args, holdsUndef)
}

func (u *undefSpread) link(f *ir.Func, in, memory *ir.Value) {
	switch {
	case in.Op == ir.Freeze:
	case in.Op == ir.Load:
		u.linkLoad(in, memory)
	case in.Op == ir.Store:
		u.flows(in.Args[0], memory)
	case in.Intrinsic() == "llvm.memcpy" || in.Intrinsic() == "llvm.memmove":
		if u.isUnwritten(in.Args[2]) {
			u.mark(memory)
		}
	case in.Op == ir.Call:
		u.linkCall(in)
	case in.Op == ir.Ret && len(in.Args) > 0:
		u.flows(in.Args[0], &f.Value)
	default:
		for _, arg := range in.Args {
			u.flows(arg, in)
		}
	}
}

func (u *undefSpread) linkLoad(load, memory *ir.Value) {
	if u.m.AttachedNamed(load, "noundef") != nil {
		return
	}
	u.next[memory] = append(u.next[memory], load)
	if u.isUnwritten(load.Args[0]) {
		u.mark(load)
	}
}

func (u *undefSpread) linkCall(call *ir.Value) {
	callee, givesUndef := call.Callee(), !saysNoUndef(call, onResult)
	isDefined := callee != nil && !callee.IsDeclaration()
	if isDefined && givesUndef {
		u.flows(&callee.Value, call)
	}
	for i, arg := range call.CallArgs() {
		switch {
		case saysNoUndef(call, i):
		case isDefined && i < len(callee.Params):
			u.flows(arg, callee.Params[i])
		case givesUndef:
			u.flows(arg, call)
		}
	}
}

// repeatsUndef reports whether the other's region uses a leaf several times that may be undef in the original's.
func (m *matcher) repeatsUndef(original, other *region) bool {
	uses := map[*ir.Value]int{other.Root: 1} // along all paths from the root, up to 2
	for _, in := range slices.Backward(other.Insts) {
		for _, arg := range in.Args {
			uses[arg] = min(uses[arg]+uses[in], 2)
		}
	}
	byNumber := map[uint64]int{}
	for v, number := range other.Leaves {
		byNumber[number] += uses[v]
	}
	for v, number := range original.Leaves {
		if byNumber[number] > 1 && m.a.mayBeUndef()[v] {
			return true
		}
	}
	return false
}
