package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

// helper is a function that a pass adds to hold a long expansion once. It is internal, so that modules link.
// Its name must not start with "spirv.": the Khronos reader would drop the body, and then refuse the module.
type helper struct {
	name   string
	result *ir.Type
	body   func(b builder, params []*ir.Value) *ir.Value
}

// callHelper calls the helper, which it defines on first use.
func (b builder) callHelper(h helper, args ...*ir.Value) *ir.Value {
	f := b.c.helpers[h.name]
	if f == nil {
		params := make([]*ir.Type, len(args))
		for i, arg := range args {
			params[i] = arg.Type.Plain()
		}
		f = b.NewFunc(h.name, b.FuncType(h.result, params, false), 0)
		f.Linkage, f.Pos = ir.Internal, b.Pos
		added := ir.ByID(&b.c.helpersOf, b.Func.ID)
		*added = append(*added, f)
		b.c.helpers[h.name] = f
		inner := builder{ir.NewBuilder(f), b.c}
		inner.Pos = b.Pos
		inner.Start(f.NewBlock("entry"))
		result := h.body(inner, f.Params)
		if h.result.IsVoid() {
			inner.Ret()
		} else {
			inner.Ret(result)
		}
	}
	return b.Call(f, args...)
}

// placeHelpers moves each helper to just after the function that first called it, where llvm-spirv has it.
func (c *Context) placeHelpers() {
	if c.helpersOf == nil {
		return
	}
	waiting, order := make([]bool, c.NumConstants()), make([]*ir.Func, 0, len(c.Funcs))
	for _, f := range c.Funcs {
		waiting[f.ID] = true
	}
	var place func(*ir.Func)
	place = func(f *ir.Func) {
		if waiting[f.ID] {
			waiting[f.ID], order = false, append(order, f)
			for _, added := range *ir.ByID(&c.helpersOf, f.ID) {
				place(added)
			}
		}
	}
	for _, f := range c.Funcs {
		place(f)
	}
	c.Funcs, c.helpersOf = order, nil
}
