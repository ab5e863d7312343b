package logical

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// inputs lists the intrinsics that read a built-in variable. Those with an operand read one of three lanes.
var inputs = [...]struct {
	name     string
	variable spvbin.BuiltIn
}{
	{"thread.id", spvbin.BuiltInGlobalInvocationId},
	{"group.id", spvbin.BuiltInWorkgroupId},
	{"thread.id.in.group", spvbin.BuiltInLocalInvocationId},
	{"num.workgroups", spvbin.BuiltInNumWorkgroups},
	{"flattened.thread.id.in.group", spvbin.BuiltInLocalInvocationIndex},
	{"subgroup.size", spvbin.BuiltInSubgroupSize},
	{"subgroup.max.size", spvbin.BuiltInSubgroupSize},
	{"wave.get.lane.count", spvbin.BuiltInSubgroupSize},
	{"num.subgroups", spvbin.BuiltInNumSubgroups},
	{"subgroup.id", spvbin.BuiltInSubgroupId},
	{"subgroup.local.invocation.id", spvbin.BuiltInSubgroupLocalInvocationId},
}

// readVariables finds the built-in variables, also those that SPIR-V-friendly IR
// declares by name, and leaves one of each, since an entry point may use no more.
func (l *Legalizer) readVariables() {
	l.builtIns = map[spvbin.BuiltIn]*ir.Global{}
	repeats := map[*ir.Value]*ir.Value{}
	for _, g := range l.Vars {
		_, decorated := vulkan.Decoration(l.Module, &g.Value, spvbin.DecorationBuiltIn)
		if !decorated {
			variable, ok := builtin.VariableOf(g)
			if ok {
				vulkan.Decorate(l.Module, &g.Value, spvbin.DecorationBuiltIn, uint32(variable))
				g.Type = l.Pointer(ir.InputSpace)
			}
		}
		n, ok := vulkan.Decoration(l.Module, &g.Value, spvbin.DecorationBuiltIn)
		switch {
		case !ok || g.Type.Space != ir.InputSpace:
		case l.builtIns[spvbin.BuiltIn(n)] == nil:
			l.builtIns[spvbin.BuiltIn(n)] = g
		case !l.device.IsKnown(): // else each entry point has its own
			repeats[&g.Value] = &l.builtIns[spvbin.BuiltIn(n)].Value
		}
	}
	if len(repeats) > 0 {
		l.ReplaceConstants(func(c *ir.Value) *ir.Value { return cmp.Or(repeats[c], c) })
	}
}

// input translates the intrinsics that tell a thread where it is.
func (b builder) input(c call) *ir.Value {
	if c.name == "workgroup.size" && c.fits("Iw") {
		return b.groupSize(c)
	}
	for _, row := range inputs {
		if row.name != c.name {
			continue
		}
		t, signature := b.I32, "I"
		if row.variable <= spvbin.BuiltInGlobalInvocationId {
			t, signature = b.Vector(t, 3), "Iw"
		}
		if !c.result.IsInteger() || !c.fits(signature) {
			return nil
		}
		v := b.Load(t, &b.l.builtIn(row.variable, t).Value, 0)
		if t.IsVector() {
			v = b.Inst(ir.ExtractElement, b.I32, v, c.args[0])
		}
		return b.Resize(ir.ZExt, v, c.result)
	}
	return nil
}

// builtIn returns the global for a built-in variable.
func (l *Legalizer) builtIn(variable spvbin.BuiltIn, t *ir.Type) *ir.Global {
	if l.builtIns[variable] == nil {
		g := l.NewGlobal(ir.GlobalVar, spvbin.KindBuiltIn.Format(uint32(variable)), t, ir.InputSpace)
		g.Constant, l.builtIns[variable] = true, g
		vulkan.Decorate(l.Module, &g.Value, spvbin.DecorationBuiltIn, uint32(variable))
	}
	return l.builtIns[variable]
}

func (b builder) groupSize(c call) *ir.Value {
	var size []*vulkan.Expr
	for _, entry := range vulkan.Entries(b.Module) {
		switch {
		case vulkan.IsEntry(b.Func) && entry.Func != b.Func:
		case size == nil:
			size = entry.GroupSize
		case vulkan.FormatExprs(size) != vulkan.FormatExprs(entry.GroupSize):
			size = []*vulkan.Expr{}
		}
	}
	if len(size) == 0 || slices.ContainsFunc(size, (*vulkan.Expr).IsOpen) {
		b.l.Refuse("pass the size from the entry point",
			"the work-group size is a constant in Vulkan, and this function has no single entry point to take it from")
	}
	var lanes []*ir.Value
	for _, x := range size {
		lanes = append(lanes, b.Number(c.result, x.Bits))
	}
	return b.Inst(ir.ExtractElement, c.result, b.Aggregate(b.Vector(c.result, len(lanes)), lanes), c.args[0])
}
