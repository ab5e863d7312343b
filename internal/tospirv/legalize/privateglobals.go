package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
)

var PrivateGlobals = Pass{
	name:    "private-globals",
	doc:     "move global variables out of the private address space, or copy them into the functions that read them",
	enabled: func(env *target.Env) bool { return !env.Logical && !env.VectorCompute },
	when:    &castToPrivate,
	module:  lowerPrivateGlobals,
}

var castToPrivate = trigger{
	ops: []ir.Op{ir.AddrSpaceCast},
	wants: func(_ *Context, in *ir.Value) bool {
		from := in.Args[0].Type.Scalar().Space
		return in.Type.Scalar().Space == ir.PrivateSpace && (from == ir.GlobalSpace || from == ir.LocalSpace)
	},
}

// maxCopiedBytes is the size above which a constant is moved rather than copied, if both would do.
const maxCopiedBytes = 64

func lowerPrivateGlobals(c *Context) {
	if !c.placePrivateGlobals() || slices.ContainsFunc(c.Funcs, c.firesIn(&castToPrivate)) {
		c.flattenPrivateSpace()
	}
}

// placePrivateGlobals reports whether it could move or copy them all.
func (c *Context) placePrivateGlobals() bool {
	var all, byID []*object
	for _, g := range c.Vars {
		_, isBuiltin := builtin.VariableOf(g)
		if g.Type.Space == ir.PrivateSpace && !isCompilerData(g) && !isBuiltin {
			all = append(all, &object{Value: &g.Value})
			*ir.ByID(&byID, g.ID) = all[len(all)-1]
		}
	}
	if all == nil {
		return true
	}
	ir.ByID(&byID, int32(c.NumConstants()))
	c.pinInitializers(byID)
	c.EachFunc(func(f *ir.Func) { followObjects(f, nil, byID) })
	if slices.ContainsFunc(c.Funcs, makesPrivatePointers) {
		for _, o := range all {
			o.pinned = o.pinned || slices.ContainsFunc(o.adaptive, func(in *ir.Value) bool {
				return in.Op == ir.PtrToInt
			})
		}
	}
	placed := true
	copied, inUser := make([]bool, c.NumConstants()), map[*ir.Func][]*ir.Global{}
	for _, g := range groupsOf(all) {
		space := c.homeOf(g)
		switch {
		case space == ir.PrivateSpace:
			for _, o := range g {
				copied[o.ID] = true
				for _, f := range o.users {
					inUser[f] = append(inUser[f], o.Global())
				}
			}
		case g.fits(space) && !c.Env.NoLegalize:
			c.relocate(g, space)
		default:
			placed = false
		}
	}
	c.EachFunc(func(f *ir.Func) { c.copyGlobals(f, inUser[f]) })
	isCopied := func(v *ir.Value) bool { return v.Op == ir.GlobalVar && copied[v.ID] }
	c.replaceConstants(func(v *ir.Value) *ir.Value { return pick(isCopied(v), c.Poison(v.Type), v) })
	c.RemoveGlobals(func(g *ir.Global) bool { return isCopied(&g.Value) })
	return placed
}

// makesPrivatePointers reports whether an address that became a number may come back as a private pointer in f.
func makesPrivatePointers(f *ir.Func) bool {
	return f.HasInst(func(in *ir.Value) bool {
		return in.Op == ir.IntToPtr && in.Type.Scalar().Space == ir.PrivateSpace
	})
}

// homeOf returns the best address space for some variables. The private one means a copy in each function that uses them.
func (c *Context) homeOf(g group) ir.AddrSpace {
	// One that other modules see goes to global memory, so that all of them agree.
	if g.has(func(o *object) bool { return !o.Global().Constant || !o.Global().Linkage.IsLocal() }) {
		return ir.GlobalSpace
	}
	space := pick(g.fits(ir.ConstantSpace), ir.ConstantSpace, ir.GlobalSpace)
	pinned := !g.fits(space)
	needsOneAddress := func(o *object) bool {
		return o.outlives || o.Global().ExternallyInitialized ||
			pinned && len(o.users) > 1 && o.Global().UnnamedAddr == 0
	}
	isBetterMoved := func(o *object) bool { return o.printed || c.Layout().Size(o.Elem) > maxCopiedBytes }
	if g.has(needsOneAddress) || !pinned && !c.Env.NoLegalize && g.has(isBetterMoved) {
		return space
	}
	return ir.PrivateSpace
}

// pinInitializers keeps in place the variables that a constant points to.
func (c *Context) pinInitializers(byID []*object) {
	seen := make([]bool, c.NumConstants())
	var visit func(*ir.Value)
	visit = func(v *ir.Value) {
		if v == nil || !v.IsConstant() || seen[v.ID] {
			return
		}
		seen[v.ID] = true
		if byID[v.ID] != nil {
			byID[v.ID].pin(true)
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

func (c *Context) copyGlobals(f *ir.Func, globals []*ir.Global) {
	if len(globals) == 0 {
		return
	}
	entry, b, copies := f.Blocks[0], ir.NewBuilder(f), map[*ir.Value]*ir.Value{}
	own := entry.Insts
	b.Block, b.Pos, entry.Insts = entry, f.Pos, nil
	for _, g := range slices.Backward(globals) {
		align := pick(g.Align != 0, g.Align, max(c.Layout().Align(g.Elem), ir.AlignOf(16))) // LLVM may count on that much
		copies[&g.Value] = b.Alloca(g.Elem, align)
		b.Store(g.Init, copies[&g.Value], align)
	}
	entry.Insts = append(entry.Insts, own...)
	for in := range f.Insts() {
		c.MapOperands(in, func(v *ir.Value) *ir.Value {
			return pick(v.Op == ir.GlobalVar && copies[v] != nil, copies[v], v)
		})
	}
	unfoldConstants(c, f) // those of the initializers
	c.Rewrote(f)
}
