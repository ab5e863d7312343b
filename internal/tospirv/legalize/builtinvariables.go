package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// The builtins pass has turned the plain reads of a built-in variable into loads from the Input storage class.
// No pointer can be cast out of that, so any other read gets a private copy.
var BuiltinVariables = Pass{
	name:    "builtin-variables",
	doc:     "copy a built-in variable whose address is used for more than reading lanes",
	enabled: forKernels,
	module:  copyBuiltinVariables,
}

func copyBuiltinVariables(c *Context) {
	inputs := map[*ir.Global]*ir.Global{}
	for _, g := range c.Vars {
		input := builtin.InputFor(c.Module, g)
		if input != nil {
			inputs[g] = input
		}
	}
	if len(inputs) == 0 {
		return
	}
	c.EachFunc(func(f *ir.Func) { c.copyInputs(f, inputs) })
	refs := c.findReferences()
	for _, g := range c.Vars {
		if inputs[g] != nil && refs.asValue[g.ID] {
			c.At(&g.Value)
			c.Refuse(loadHint, "a constant holds the address of the built-in variable @%s", inputs[g].Name())
		}
	}
	c.replaceConstants(func(v *ir.Value) *ir.Value {
		return pick(v.Op == ir.GlobalVar && inputs[v.Global()] != nil, c.Undef(v.Type), v)
	})
	c.RemoveGlobals(func(g *ir.Global) bool { return inputs[g] != nil })
}

const loadHint = "load the variable, and pass its value"

func (c *Context) copyInputs(f *ir.Func, inputs map[*ir.Global]*ir.Global) {
	var used []*ir.Global
	for in := range f.Insts() {
		for _, arg := range in.Args {
			if arg.Op == ir.GlobalVar && inputs[arg.Global()] != nil && !slices.Contains(used, arg.Global()) {
				used = append(used, arg.Global())
			}
		}
	}
	if used == nil {
		return
	}
	// A stand-in has the variable's own type, so that relocate finds the uses as they were written.
	standIns := mapped(used, func(g *ir.Global) *object { return &object{Value: f.NewValue(ir.BitCast, g.Type)} })
	for in := range f.Insts() {
		for i, arg := range in.Args {
			at := slices.Index(used, arg.Global())
			if arg.Op == ir.GlobalVar && at >= 0 {
				in.Args[i] = standIns[at].Value
			}
		}
	}
	followObjects(f, standIns, nil)
	uses := usesIn(f)
	for i, o := range standIns {
		if !(group{o}).fits(ir.PrivateSpace) || !onlyReads(f, uses, o.Value) {
			c.Refuse(loadHint, "the address of the built-in variable @%s is written to, or may outlive this function",
				inputs[used[i]].Name())
		}
	}
	c.relocate(standIns, ir.PrivateSpace)
	var replaced ir.Replacements
	c.atStart(f, func(b builder) {
		for i, g := range used {
			input := inputs[g]
			align := max(g.Align, c.Layout().Align(input.Elem))
			slot := b.Alloca(input.Elem, align)
			b.Store(b.Load(input.Elem, &input.Value, c.Layout().Align(input.Elem)), slot, align)
			replaced.Set(standIns[i].Value, slot)
		}
	})
	f.Replace(&replaced)
}

// onlyReads reports whether a copy that lasts as long as f serves every use of a pointer.
func onlyReads(f *ir.Func, uses useLists, pointer *ir.Value) bool {
	for u := range uses.ofAddress(pointer) {
		writes := u.in.Op == ir.Store && u.operand == 1
		outlives := !f.CallConv().IsKernel() && (u.in.Op == ir.Ret || u.keepsAddress())
		if writes || outlives {
			return false
		}
	}
	return true
}
