package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// VariableName returns the name of a built-in variable's global.
func VariableName(v spvbin.BuiltIn) string {
	if isSubgroupMask(v) {
		return spvop.FriendlyPrefix + spvop.VariablePrefix + strings.TrimSuffix(spvbin.KindBuiltIn.Format(uint32(v)), "KHR")
	}
	return spvop.FriendlyPrefix + spvop.VariablePrefix + spvbin.KindBuiltIn.Format(uint32(v))
}

func isSubgroupMask(v spvbin.BuiltIn) bool {
	return v >= spvbin.BuiltInSubgroupEqMask && v <= spvbin.BuiltInSubgroupLtMask
}

// VariableOf returns the built-in variable that g declares.
func VariableOf(g *ir.Global) (spvbin.BuiltIn, bool) {
	name, ok := strings.CutPrefix(g.Name(), spvop.FriendlyPrefix+spvop.VariablePrefix)
	if !ok || g.Op != ir.GlobalVar || g.Init != nil {
		return 0, false
	}
	name, _, _ = strings.Cut(name, ".")
	info := spvbin.KindBuiltIn.Lookup(name)
	if info != nil {
		return spvbin.BuiltIn(info.Value), true
	}
	return 0, false
}

// Variable declares a built-in variable, which holds a t unless the module has it already.
func Variable(m *ir.Module, v spvbin.BuiltIn, t *ir.Type) *ir.Global {
	name := VariableName(v)
	for ; m.Lookup(name) != nil; name += ".input" {
		g := m.Lookup(name)
		if g.Op == ir.GlobalVar && g.Init == nil && g.Type.Space == ir.InputSpace {
			return g
		}
	}
	g := m.NewGlobal(ir.GlobalVar, name, t, ir.InputSpace)
	g.Constant = true
	return g
}

// workItem is a function of OpenCL C that reads a built-in variable.
type workItem struct {
	name     string
	variable spvbin.BuiltIn
	sig      string
	beyond   uint64 // the result for a dimension past the third
}

const perDimension = "size(uint)"

var workItems = [...]workItem{
	{"get_global_id", spvbin.BuiltInGlobalInvocationId, perDimension, 0},
	{"get_local_id", spvbin.BuiltInLocalInvocationId, perDimension, 0},
	{"get_group_id", spvbin.BuiltInWorkgroupId, perDimension, 0},
	{"get_global_offset", spvbin.BuiltInGlobalOffset, perDimension, 0},
	{"get_global_size", spvbin.BuiltInGlobalSize, perDimension, 1},
	{"get_local_size", spvbin.BuiltInWorkgroupSize, perDimension, 1},
	{"get_enqueued_local_size", spvbin.BuiltInEnqueuedWorkgroupSize, perDimension, 1},
	{"get_num_groups", spvbin.BuiltInNumWorkgroups, perDimension, 1},
	{"get_work_dim", spvbin.BuiltInWorkDim, "uint()", 0},
	{"get_global_linear_id", spvbin.BuiltInGlobalLinearId, "size()", 0},
	{"get_local_linear_id", spvbin.BuiltInLocalInvocationIndex, "size()", 0},
	{"get_sub_group_size", spvbin.BuiltInSubgroupSize, "uint()", 0},
	{"get_max_sub_group_size", spvbin.BuiltInSubgroupMaxSize, "uint()", 0},
	{"get_num_sub_groups", spvbin.BuiltInNumSubgroups, "uint()", 0},
	{"get_enqueued_num_sub_groups", spvbin.BuiltInNumEnqueuedSubgroups, "uint()", 0},
	{"get_sub_group_id", spvbin.BuiltInSubgroupId, "uint()", 0},
	{"get_sub_group_local_id", spvbin.BuiltInSubgroupLocalInvocationId, "uint()", 0},
	{"get_sub_group_eq_mask", spvbin.BuiltInSubgroupEqMask, "uint4()", 0},
	{"get_sub_group_ge_mask", spvbin.BuiltInSubgroupGeMask, "uint4()", 0},
	{"get_sub_group_gt_mask", spvbin.BuiltInSubgroupGtMask, "uint4()", 0},
	{"get_sub_group_le_mask", spvbin.BuiltInSubgroupLeMask, "uint4()", 0},
	{"get_sub_group_lt_mask", spvbin.BuiltInSubgroupLtMask, "uint4()", 0},
}

const dimensions = 3

func workItemOf(v spvbin.BuiltIn) *workItem {
	at := slices.IndexFunc(workItems[:], func(w workItem) bool { return w.variable == v })
	if at >= 0 {
		return &workItems[at]
	}
	return nil
}

func (p *plan) planWorkItem(name string) bool {
	at := slices.IndexFunc(workItems[:], func(w workItem) bool { return w.name == name })
	if at < 0 {
		return false
	}
	sig := parseSignature(workItems[at].sig)
	return len(p.params) == len(sig.params) && p.fits(&sig.result, p.result) && p.planVariable(workItems[at].variable)
}

// planVariable plans a function that gives a variable, or with an argument one of its three lanes.
func (p *plan) planVariable(v spvbin.BuiltIn) bool {
	p.variable, p.lower = v, (*lowering).readVariable
	if p.sret != nil || p.result.Scalar().Bits == 0 {
		return false
	}
	return len(p.params) == 0 || len(p.params) == 1 && p.params[0].IsInteger() && p.result.IsInteger()
}

func (c *lowering) readVariable() *ir.Value {
	t := c.result
	if len(c.args) > 0 {
		t = c.Vector(t, dimensions)
	}
	if c.declared == nil {
		c.declared = Variable(c.Module, c.variable, t)
	}
	g := c.declared
	if g.Elem != t && (g.Elem.Lanes() != t.Lanes() || !g.Elem.Scalar().IsInteger() || !t.Scalar().IsInteger()) {
		c.refuse("give it one type", "the built-in variable %s is read as both %s and %s", g.Name(), g.Elem, t)
	}
	if len(c.args) == 0 {
		return c.Resize(ir.ZExt, loadVariable(c.Builder, g), t)
	}
	beyond := c.Zero(c.result)
	w := workItemOf(c.variable)
	if w != nil {
		beyond = c.Number(c.result, w.beyond)
	}
	index := c.args[0]
	n, known := index.Uint()
	if !known {
		lanes, inRange := loadVariable(c.Builder, g), c.Compare(ir.ULT, index, c.Number(index.Type, dimensions))
		lane := laneAt(c.Builder, lanes, c.Select(inRange, index, c.Zero(index.Type)))
		return c.Select(inRange, c.Resize(ir.ZExt, lane, c.result), beyond)
	}
	inRange := n < dimensions
	if !inRange {
		n = 0
	}
	lane := c.Resize(ir.ZExt, c.Extract(loadVariable(c.Builder, g), int(n)), c.result)
	if inRange && c.lowerer.env.API == target.Vulkan {
		return lane
	}
	return c.Select(c.Bool(inRange), lane, beyond) // as llvm-spirv writes it; reverse knows a call by this guard
}

func loadVariable(b *ir.Builder, g *ir.Global) *ir.Value {
	return b.Load(g.Elem, &g.Value, b.Layout().Align(g.Elem))
}

// variablesOf returns the built-in variables that match.
func variablesOf(m *ir.Module, match func(*ir.Global) bool) variables {
	vs := variables{m: m, clear: map[*ir.Value]bool{}}
	for _, g := range m.Vars {
		_, ok := VariableOf(g)
		if ok && laneOf(g.Elem).Bits > 0 && !wasMoved(g) && match(g) {
			vs.globals = append(vs.globals, g)
		}
	}
	return vs
}

// lowerVariables moves built-in variables that are declared in another address
// space, or as arrays, to vectors in the Input storage class. SPIR-V cannot cast a pointer out of that.
func lowerVariables(m *ir.Module) {
	vs := variablesOf(m, func(g *ir.Global) bool {
		return g.Type.Space != ir.InputSpace || g.Elem.IsAggregate() || isCast(m, g)
	})
	vs.move(ir.InputSpace)
}

// movedSuffix ends the name of a built-in variable whose reads have gone to another.
const movedSuffix = ".old"

// InputFor returns the variable in the Input storage class that holds the value of g, if g is
// a built-in variable that [Lower] had to leave because it is used for more than reading lanes.
func InputFor(m *ir.Module, g *ir.Global) *ir.Global {
	v, isBuiltin := VariableOf(g)
	if !isBuiltin || !wasMoved(g) {
		return nil
	}
	return Variable(m, v, vectorOf(m, g.Elem))
}

func wasMoved(g *ir.Global) bool {
	return strings.HasSuffix(g.Name(), movedSuffix)
}

// move gives the variables' reads to new ones in an address space. A variable that has other uses too stays.
func (vs variables) move(space ir.AddrSpace) {
	if len(vs.globals) == 0 {
		return
	}
	m, moved := vs.m, make([]*ir.Global, len(vs.globals))
	for i, g := range vs.globals {
		name := g.Name()
		m.Rename(g, name+movedSuffix)
		moved[i] = m.NewGlobal(ir.GlobalVar, name, vectorOf(m, g.Elem), space)
		moved[i].Constant, moved[i].Pos, moved[i].Align = true, g.Pos, g.Align
		moved[i].SetMeta(g.Meta())
	}
	vs.rewriteReads(func(b *ir.Builder, g *ir.Global, index *ir.Value) *ir.Value {
		v := laneAt(b, loadVariable(b, moved[slices.Index(vs.globals, g)]), index)
		if space == ir.InputSpace && index != nil && lanesOf(g.Elem) == dimensions {
			return b.Select(b.Bool(true), v, b.Zero(v.Type)) // the guard of a call, so that reverse reads only this lane
		}
		return v
	})
}

func laneAt(b *ir.Builder, v, index *ir.Value) *ir.Value {
	if index == nil || !v.Type.IsVector() {
		return v
	}
	return b.Inst(ir.ExtractElement, v.Type.Elem, v, index)
}

// isCast reports whether the code casts a variable's address to another address space.
func isCast(m *ir.Module, g *ir.Global) bool {
	vs := variables{m: m, globals: []*ir.Global{g}}
	isCastOfIt := func(v *ir.Value) bool {
		if !v.Type.IsPointer() || v.Type.Space == g.Type.Space {
			return false
		}
		_, ok := vs.partOf(v)
		return ok
	}
	return slices.ContainsFunc(m.FuncsWith(vs.mayMention), func(f *ir.Func) bool {
		return f.HasInst(func(in *ir.Value) bool { return slices.ContainsFunc(in.Args, isCastOfIt) })
	})
}

// raiseVariables turns reads of built-in variables into calls or, as SYCL declares
// them, into reads of constants in the global address space. A variable whose address is needed stays.
func (r *Raiser) raiseVariables() {
	vs := variablesOf(r.m, func(g *ir.Global) bool { return g.Type.Space != ir.OutputSpace })
	if r.style.Env == SPVIR && r.style.Globals || len(vs.globals) == 0 {
		vs.move(ir.GlobalSpace)
		r.renameMasks()
		return
	}
	getters := make([]*ir.Func, len(vs.globals))
	vs.rewriteReads(func(b *ir.Builder, g *ir.Global, index *ir.Value) *ir.Value {
		at := slices.Index(vs.globals, g)
		if getters[at] == nil {
			getters[at] = r.getterOf(g)
		}
		switch {
		case len(getters[at].Params) == 0:
			return laneAt(b, b.Call(getters[at]), index)
		case index != nil:
			return b.Call(getters[at], resize(b, index, b.I32))
		}
		lanes := b.Poison(vectorOf(r.m, g.Elem))
		for i := range dimensions {
			lanes = b.Insert(lanes, b.Call(getters[at], b.Int32(i)), i)
		}
		return lanes
	})
}

// getterOf declares the function that reads a variable: by lane if it has three.
func (r *Raiser) getterOf(g *ir.Global) *ir.Func {
	m := r.m
	v, _ := VariableOf(g)
	result, count := laneOf(g.Elem), lanesOf(g.Elem)
	var params []*ir.Type
	var index []mangle.Type
	if count == dimensions {
		params, index = []*ir.Type{m.I32}, []mangle.Type{{Kind: mangle.UInt}}
	} else if count > 1 {
		result = m.Vector(result, count)
	}
	w := workItemOf(v)
	if w != nil && r.style.Env != SPVIR && result.Scalar().IsInteger() {
		sig, b := parseSignature(w.sig), (binding{m: m})
		if len(sig.params) == len(params) && b.fits(&sig.result, result) {
			f := r.declare(mangle.Name(w.name, index), m.FuncType(result, params, false), pure)
			if f != nil {
				return f
			}
		}
	}
	if index != nil {
		index[0].Kind = mangle.Int
	}
	return r.declareAnyway(mangle.Name(r.variableName(v), index), m.FuncType(result, params, false), pure)
}
