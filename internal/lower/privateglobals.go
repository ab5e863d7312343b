package lower

import (
	"slices"

	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/spvbin"
)

// What this pass can neither move nor copy is left for the emitter to refuse.
var privateGlobals = Pass{
	Name: "private-globals", Doc: "move global variables out of the private address space, or copy them into the functions that read them",
	enabled: func(env *target.Env) bool { return !env.Shader && !env.Allows(spvbin.ExtINTELVectorCompute) }, module: lowerPrivateGlobals,
}

// maxCopiedBytes is the size above which a constant is moved rather than copied, if both would do.
const maxCopiedBytes = 64

// privateGlobal is what the uses of a variable in address space 0 allow.
type privateGlobal struct {
	*ir.Global

	users    []*ir.Func
	derived  []*ir.Value // the instructions whose results point into it
	calls    []*ir.Value // those that name it and take any address space
	printed  bool        // printf reads it, and wants constant memory
	pinned   bool        // a use needs a pointer in address space 0
	outlives bool        // a pointer may outlive the function that made it
	generic  bool        // a use needs memory that the generic address space covers
}

func lowerPrivateGlobals(c *Context) {
	var all []*privateGlobal
	var byID []*privateGlobal
	for _, g := range c.Vars {
		if _, isBuiltin := builtin.VariableOf(g); g.Type.Space == ir.PrivateSpace && !isCompilerData(g) && !isBuiltin {
			all = append(all, &privateGlobal{Global: g})
			*ir.ByID(&byID, g.ID) = all[len(all)-1]
		}
	}
	if all == nil {
		return
	}
	ir.ByID(&byID, int32(c.NumConstants()))
	c.pinInitializers(byID)
	c.EachFunc(func(f *ir.Func) { followPrivateGlobals(f, byID) })
	copied, inUser := make([]bool, c.NumConstants()), map[*ir.Func][]*ir.Global{}
	for _, p := range all {
		switch movable := !p.pinned && !c.env.NoLegalize; {
		case p.mayCopy() && (!movable || !p.printed && c.Layout().Size(p.Elem) <= maxCopiedBytes):
			copied[p.ID] = true
			for _, f := range p.users {
				inUser[f] = append(inUser[f], p.Global)
			}
		case movable:
			c.moveGlobal(p)
		}
	}
	c.EachFunc(func(f *ir.Func) { c.copyGlobals(f, inUser[f]) })
	isCopied := func(v *ir.Value) bool { return v.Op == ir.GlobalVar && copied[v.ID] }
	c.replaceConstants(func(v *ir.Value) *ir.Value { return pick(isCopied(v), c.Poison(v.Type), v) })
	c.RemoveGlobals(func(g *ir.Global) bool { return isCopied(&g.Value) })
}

func (p *privateGlobal) mayCopy() bool {
	oneAddress := !p.pinned || len(p.users) <= 1 || p.UnnamedAddr != 0
	return p.Constant && p.Linkage.IsLocal() && !p.ExternallyInitialized && !p.outlives && oneAddress
}

// pinInitializers keeps in place the variables that a constant points to.
func (c *Context) pinInitializers(byID []*privateGlobal) {
	seen := make([]bool, c.NumConstants())
	var visit func(*ir.Value)
	visit = func(v *ir.Value) {
		if v == nil || !v.IsConstant() || seen[v.ID] {
			return
		}
		if seen[v.ID] = true; byID[v.ID] != nil {
			byID[v.ID].pinned, byID[v.ID].outlives = true, true
		}
		for _, arg := range v.Args {
			visit(arg)
		}
	}
	for _, g := range c.Vars {
		visit(g.Init)
	}
	for _, f := range c.Funcs {
		for in := range f.Insts() {
			for _, arg := range in.Args {
				if arg.IsConstant() && len(arg.Args) > 0 {
					visit(arg)
				}
			}
		}
	}
}

func followPrivateGlobals(f *ir.Func, byID []*privateGlobal) {
	origins := make([]*privateGlobal, f.NumValues())
	origin := func(v *ir.Value) *privateGlobal {
		switch {
		case v.IsLocal():
			return origins[v.ID]
		case v.Op == ir.GlobalVar:
			return byID[v.ID]
		}
		return nil
	}
	for in := range f.Insts() {
		if in.Type.IsPointer() && (in.Op == ir.GetElementPtr || in.Op == ir.BitCast || in.Op == ir.Phi || in.Op == ir.Select) {
			if at := slices.IndexFunc(in.Args, func(arg *ir.Value) bool { return origin(arg) != nil }); at >= 0 {
				p := origin(in.Args[at])
				origins[in.ID], p.derived = p, append(p.derived, in)
			}
		}
	}
	for in := range f.Insts() {
		for i, arg := range in.Args {
			if p := origin(arg); p != nil {
				if len(p.users) == 0 || p.users[len(p.users)-1] != f {
					p.users = append(p.users, f)
				}
				p.noteUse(f, in, i, origin)
			}
		}
	}
}

func (p *privateGlobal) noteUse(f *ir.Func, in *ir.Value, at int, origin func(*ir.Value) *privateGlobal) {
	escapes := true
	switch in.Op {
	case ir.GetElementPtr, ir.BitCast, ir.Phi, ir.Select, ir.ICmp:
		foreign := func(v *ir.Value) bool { return v.Type.Scalar().IsPointer() && origin(v) != p }
		if !foreign(in) && !slices.ContainsFunc(in.Args, foreign) {
			return
		}
		escapes = in.Op != ir.ICmp
	case ir.Load:
		return
	case ir.Store, ir.AtomicRMW, ir.CmpXchg:
		if at == pick(in.Op == ir.Store, 1, 0) {
			return
		}
	case ir.PtrToInt, ir.AddrSpaceCast:
		if in.Op == ir.PtrToInt || in.Type.Space == ir.GenericSpace {
			p.generic, p.outlives = true, p.outlives || !isKernel(f)
			return
		}
	case ir.Call:
		op, isBuiltin := builtin.Resolve(in.Callee())
		p.printed = p.printed || op == builtin.CL(spvbin.CLPrintf)
		if op == builtin.CL(spvbin.CLPrintf) || op == builtin.CL(spvbin.CLVloadn) || isBlockIntrinsic(in.Intrinsic()) {
			p.calls = append(p.calls, in)
			return
		}
		keeps := in.Callee() == nil || at == 0 || !in.Attrs.OfParam(at-1).NoCapture() && !in.Callee().Attrs.OfParam(at-1).NoCapture()
		escapes = keeps && !isBuiltin
	default:
	}
	p.pinned, p.outlives = true, p.outlives || escapes && !isKernel(f)
}

func isBlockIntrinsic(i ir.Intrinsic) bool {
	return i == "llvm.memcpy" || i == "llvm.memcpy.inline" || i == "llvm.memmove" || i == "llvm.memset" || i == "llvm.memset.inline"
}

// moveGlobal puts a variable that other modules see in global memory, so that all of them agree.
func (c *Context) moveGlobal(p *privateGlobal) {
	space := pick(p.Constant && p.Linkage.IsLocal() && !p.generic, ir.ConstantSpace, ir.GlobalSpace)
	for _, v := range append(p.derived, &p.Value) {
		v.Type = c.PointerTo(v.Type.Elem, space)
	}
	for _, in := range p.calls {
		c.retypeCall(in)
	}
	for _, f := range p.users {
		c.rewrote(f)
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
	if in.Elem = c.FuncType(in.Type, params, in.Elem.Variadic); in.Intrinsic() != "" {
		overloads := params[len(params)-1:] // of a lifetime marker
		if isBlockIntrinsic(in.Intrinsic()) {
			overloads = pick(params[1].IsPointer(), params[:3], []*ir.Type{params[0], params[2]})
		}
		in.Args[0] = &c.DeclareIntrinsic(in.Intrinsic(), in.Elem, overloads...).Value
	}
}

func (c *Context) copyGlobals(f *ir.Func, globals []*ir.Global) {
	if len(globals) == 0 {
		return
	}
	entry, b, copies := f.Blocks[0], ir.NewBuilder(f), map[*ir.Value]*ir.Value{}
	own := entry.Insts
	b.Block, b.Pos, entry.Insts = entry, f.Pos, nil
	for _, g := range slices.Backward(globals) {
		align := pick(g.Align != 0, g.Align, c.Layout().Align(g.Elem))
		copies[&g.Value] = b.Alloca(g.Elem, align)
		b.Store(g.Init, copies[&g.Value], align)
	}
	entry.Insts = append(entry.Insts, own...)
	for in := range f.Insts() {
		c.MapOperands(in, func(v *ir.Value) *ir.Value { return pick(v.Op == ir.GlobalVar && copies[v] != nil, copies[v], v) })
	}
	c.rewrote(f)
}
