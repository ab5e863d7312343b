package lower

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/target"
)

// What this pass cannot move is left for the emitter to refuse.
var allocaSpaces = Pass{
	Name: "alloca-spaces", Doc: "move allocas of other address spaces to the private one",
	enabled: func(env *target.Env) bool { return !env.Shader }, when: needsAllocaSpace, function: moveAllocas,
}

// moveAllocas changes the address space of each alloca whose address is only offset and accessed.
func moveAllocas(c *Context, f *ir.Func) bool {
	source := make([]*ir.Value, f.NumValues()) // by ID: the alloca that the value points into
	for in := range f.Insts() {
		if in.Op == ir.Alloca && in.Type.Space != ir.PrivateSpace {
			source[in.ID] = in
		} else if (in.Op == ir.GetElementPtr || in.Op == ir.BitCast) && in.Type.IsPointer() && in.Args[0].IsInst() {
			source[in.ID] = source[in.Args[0].ID]
		}
	}
	pinned := make([]bool, f.NumValues())
	for in := range f.Insts() {
		for i, arg := range in.Args {
			if arg.IsInst() && source[arg.ID] != nil && source[in.ID] == nil && !takesAnySpace(in, i) {
				pinned[source[arg.ID].ID] = true
			}
		}
	}
	moves := func(v *ir.Value) bool { return v.IsInst() && source[v.ID] != nil && !pinned[source[v.ID].ID] }
	changed := false
	for in := range f.Insts() {
		switch {
		case moves(in):
			in.Type, changed = c.PointerTo(in.Type.Elem, ir.PrivateSpace), true
		case !slices.ContainsFunc(in.Args, moves):
		case in.Op == ir.AddrSpaceCast && in.Type.Space == ir.PrivateSpace:
			in.Op = ir.BitCast
		case in.Op == ir.Call:
			c.retypeCall(in)
		}
	}
	return changed
}

// takesAnySpace reports whether the instruction means the same with a private pointer as operand i.
func takesAnySpace(in *ir.Value, i int) bool {
	switch in.Op {
	case ir.Load, ir.AtomicRMW, ir.CmpXchg:
		return i == 0
	case ir.Store:
		return i == 1
	case ir.AddrSpaceCast:
		return in.Type.Space == ir.PrivateSpace || in.Type.Space == ir.GenericSpace
	case ir.Call:
		return isBlockIntrinsic(in.Intrinsic()) || in.Intrinsic() == "llvm.lifetime.start" || in.Intrinsic() == "llvm.lifetime.end"
	default:
		return false
	}
}
