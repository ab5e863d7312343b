package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// object is a variable, an alloca or an argument that a pass wants in another
// address space, with what the uses of its address allow.
type object struct {
	*ir.Value

	joined   *object     // leads to the first of its group
	users    []*ir.Func  // the functions that name it
	derived  []*ir.Value // the instructions whose results point into it
	adaptive []*ir.Value // the uses that work in other address spaces, once adapted
	printed  bool        // printf reads it, and wants constant memory
	pinned   bool        // a use needs the address space that it has
	outlives bool        // a pointer into it may outlive the function that made it
}

// group is objects that have to share an address space, since pointers into them are merged or compared.
type group []*object

func (o *object) first() *object {
	for o.joined != nil {
		if o.joined.joined != nil {
			o.joined = o.joined.joined
		}
		o = o.joined
	}
	return o
}

func groupsOf(objects []*object) []group {
	var groups []group
	place := map[*object]int{}
	for _, o := range objects {
		at, found := place[o.first()]
		if !found {
			at, place[o.first()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], o)
	}
	return groups
}

func (g group) has(property func(*object) bool) bool { return slices.ContainsFunc(g, property) }

// followObjects notes how f uses some of its own values, and the variables that byGlobalID has. Its blocks must be in order.
func followObjects(f *ir.Func, locals, byGlobalID []*object) {
	origins := make([]*object, f.NumValues())
	for _, o := range locals {
		origins[o.ID] = o
	}
	origin := func(v *ir.Value) *object {
		switch {
		case v.IsLocal():
			return origins[v.ID]
		case v.Op == ir.GlobalVar && int(v.ID) < len(byGlobalID):
			return byGlobalID[v.ID]
		}
		return nil
	}
	for in := range f.Insts() {
		if in.Type.IsPointer() && (in.Op == ir.GetElementPtr || in.Op == ir.BitCast || in.Op == ir.Phi ||
			in.Op == ir.Select) {
			at := slices.IndexFunc(in.Args, func(arg *ir.Value) bool { return origin(arg) != nil })
			if at >= 0 {
				o := origin(in.Args[at])
				origins[in.ID], o.derived = o, append(o.derived, in)
			}
		}
	}
	isForeign := func(v *ir.Value) bool {
		return v.Type.Scalar().IsPointer() && origin(v) == nil && !isNullOrUndefined(v)
	}
	for in := range f.Insts() {
		var met *object // the first that this instruction uses
		for i, arg := range in.Args {
			o := origin(arg)
			if o == nil {
				continue
			}
			if len(o.users) == 0 || o.users[len(o.users)-1] != f {
				o.users = append(o.users, f)
			}
			switch {
			case !combinesPointers(in.Op):
				o.noteUse(f, in, i)
			case met == nil && (isForeign(in) || slices.ContainsFunc(in.Args, isForeign)):
				met = o
				o.pin(in.Op != ir.ICmp && !f.CallConv().IsKernel())
			case met == nil:
				met, o.adaptive = o, append(o.adaptive, in)
			case o.first() != met.first():
				o.first().joined = met.first()
			}
		}
	}
}

func combinesPointers(op ir.Op) bool {
	return op == ir.GetElementPtr || op == ir.BitCast || op == ir.Phi || op == ir.Select || op == ir.ICmp
}

func isNullOrUndefined(v *ir.Value) bool { return v.Op == ir.ConstZero || v.IsUndefined() }

func (o *object) pin(outlives bool) { o.pinned, o.outlives = true, o.outlives || outlives }

// noteUse takes operand i of an instruction that does not combine pointers.
func (o *object) noteUse(f *ir.Func, in *ir.Value, i int) {
	switch in.Op {
	case ir.Load, ir.Store, ir.AtomicRMW, ir.CmpXchg:
		if i != pick(in.Op == ir.Store, 1, 0) {
			o.pin(!f.CallConv().IsKernel())
		}
	case ir.PtrToInt, ir.AddrSpaceCast:
		o.adaptive, o.outlives = append(o.adaptive, in), o.outlives || !f.CallConv().IsKernel()
	case ir.Call:
		op, isBuiltin := spvop.Resolve(in.Callee())
		prints := op == spvop.CL(spvbin.CLPrintf)
		if prints || op == spvop.CL(spvbin.CLVloadn) || isBlockIntrinsic(in.Intrinsic()) ||
			in.Intrinsic().IsLifetime() {
			o.adaptive, o.printed = append(o.adaptive, in), o.printed || prints
		} else {
			o.pin(!isBuiltin && mayKeep(in, i) && !f.CallConv().IsKernel())
		}
	default:
		o.pin(!f.CallConv().IsKernel())
	}
}

// mayKeep reports whether a callee may still have the pointer in operand i after it returns.
func mayKeep(call *ir.Value, i int) bool {
	forgets := func(list *ir.AttrList) bool {
		return list.OfParam(i-1).NoCapture() || list.OfParam(i-1).Has(ir.AttrByVal)
	}
	return i == 0 || !forgets(call.Attrs) && (call.Callee() == nil || !forgets(call.Callee().Attrs))
}

func isBlockIntrinsic(i ir.Intrinsic) bool {
	return i == "llvm.memcpy" || i == "llvm.memcpy.inline" || i == "llvm.memmove" || i == "llvm.memset" ||
		i == "llvm.memset.inline"
}

// fits reports whether every use would work with the group in this address space.
func (g group) fits(space ir.AddrSpace) bool {
	fails := func(in *ir.Value) bool {
		if in.Op == ir.AddrSpaceCast && in.Type.Space != ir.GenericSpace {
			return in.Type.Space != space
		}
		return space == ir.ConstantSpace && (in.Op == ir.AddrSpaceCast || in.Op == ir.PtrToInt) // either may end as a generic pointer
	}
	return !g.has(func(o *object) bool {
		return o.pinned || o.printed && space == ir.PrivateSpace || slices.ContainsFunc(o.adaptive, fails)
	})
}

// relocate puts a group in an address space that it fits.
func (c *Context) relocate(g group, space ir.AddrSpace) {
	for _, o := range g {
		for _, v := range append(o.derived, o.Value) {
			v.Type = c.PointerTo(v.Type.Elem, space)
		}
	}
	for _, o := range g {
		for _, in := range o.adaptive {
			c.adapt(in, space)
		}
		for _, f := range o.users {
			c.Rewrote(f)
		}
	}
}

func (c *Context) adapt(in *ir.Value, space ir.AddrSpace) {
	switch {
	case in.Op == ir.Call:
		c.retypeCall(in)
	case in.Op == ir.AddrSpaceCast && in.Type.Space == space:
		in.Op = ir.BitCast
	default:
		for i, arg := range in.Args {
			if arg.Type.IsPointer() && isNullOrUndefined(arg) {
				in.Args[i] = c.Zero(c.PointerTo(arg.Type.Elem, space))
			}
		}
	}
}

// retypeCall gives a call to a builtin or an intrinsic on memory the address spaces that its arguments now have.
func (c *Context) retypeCall(in *ir.Value) {
	params := slices.Clone(in.Elem.Fields)
	for i, t := range params {
		if t.IsPointer() {
			params[i] = c.PointerTo(t.Elem, in.CallArgs()[i].Type.Space)
		}
	}
	in.Elem = c.FuncType(in.Type, params, in.Elem.Variadic)
	if in.Intrinsic() != "" {
		overloads := params[len(params)-1:] // of a lifetime marker
		if isBlockIntrinsic(in.Intrinsic()) {
			overloads = pick(params[1].IsPointer(), params[:3], []*ir.Type{params[0], params[2]})
		}
		in.Args[0] = &c.DeclareIntrinsic(in.Intrinsic(), in.Elem, overloads...).Value
	}
}
