package builtin

import (
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// additions is what a Raiser has made in one function, and can only settle once the function is whole.
type additions struct {
	f        *ir.Func
	allocas  []*ir.Value
	returns  []structReturn
	carries  []*ir.Value // the results of carry
	names    []naming
	declared []*ir.Func // the __spirv_* functions that f is the first to call

	callsFriendly bool
}

// naming is the name that a value should get: its source's, if it has one, and a suffix.
type naming struct {
	value, source *ir.Value
	suffix        string
}

func (x *raising) additions() *additions {
	r := x.raiser
	n := len(r.added)
	if n == 0 || r.added[n-1].f != x.Func {
		r.added = append(r.added, additions{f: x.Func})
	}
	return &r.added[len(r.added)-1]
}

func (x *raising) name(value, source *ir.Value, suffix string) {
	a := x.additions()
	a.names = append(a.names, naming{value, source, suffix})
}

// temporary returns a new variable of the function.
func (x *raising) temporary(t *ir.Type) *ir.Value {
	v := x.Func.NewValue(ir.Alloca, x.PointerTo(t, ir.PrivateSpace), x.Int32(1))
	v.Elem, v.Align, v.Pos = t, preferredAlign(x.m, t), x.Pos
	a := x.additions()
	a.allocas = append(a.allocas, v)
	return v
}

// preferredAlign is how LLVM aligns a variable by default.
func preferredAlign(m *ir.Module, t *ir.Type) ir.Align {
	if t.Kind == ir.StructKind {
		return max(m.Layout().Align(t), ir.AlignOf(8))
	}
	return m.Layout().Align(t)
}

// Finish completes the module, once every function has its body. It turns reads of built-in variables into calls.
func (r *Raiser) Finish() (err error) {
	defer diag.Catch(&err)
	for i := range r.added {
		r.settleStructs(&r.added[i])
		a := &r.added[i]
		if len(a.allocas) > 0 {
			a.f.Blocks[0].Insts = slices.Concat(a.allocas, a.f.Blocks[0].Insts)
		}
		r.added[i].giveNames()
	}
	r.placeDeclarations()
	r.dropNeedless()
	if !r.spelling {
		r.raiseVariables()
	}
	return nil
}

// giveNames numbers the new names as LLVM would, so that the module's own stay as they are.
func (a *additions) giveNames() {
	if len(a.names) == 0 {
		return
	}
	taken, count := map[string]bool{}, 0
	for _, param := range a.f.Params {
		taken[param.Name()] = true
	}
	for in := range a.f.Insts() {
		taken[in.Name()] = true
	}
	for _, n := range a.names {
		base := n.suffix
		if n.source != nil {
			base = n.source.Name() + base
		}
		for n.value.SetName(base); taken[n.value.Name()]; n.value.SetName(base + strconv.Itoa(count)) {
			count++
		}
		taken[n.value.Name()] = true
	}
}

// placeDeclarations puts each __spirv_* function after its first caller, where llvm-spirv has it.
func (r *Raiser) placeDeclarations() {
	if !slices.ContainsFunc(r.added, func(a additions) bool { return len(a.declared) > 0 }) {
		return
	}
	after, moved := map[*ir.Func][]*ir.Func{}, make([]bool, r.m.NumConstants())
	for _, a := range r.added {
		for _, f := range a.declared {
			if !moved[f.ID] {
				after[a.f], moved[f.ID] = append(after[a.f], f), true
			}
		}
	}
	ordered := make([]*ir.Func, 0, len(r.m.Funcs))
	for _, f := range r.m.Funcs {
		if !moved[f.ID] {
			ordered = append(append(ordered, f), after[f]...)
		}
	}
	r.m.Funcs = ordered
}

// operandsOf returns the operands of v, if it is the __spirv_* call for an instruction.
// Finish drops the call if nothing then uses it.
func (x *raising) operandsOf(v *ir.Value, opcode spvbin.Op) []*ir.Value {
	f := v.Callee()
	if f == nil || x.raiser.ops[f] != spvop.Core(opcode) {
		return nil
	}
	if !slices.Contains(x.raiser.lookedInto, f) {
		x.raiser.lookedInto = append(x.raiser.lookedInto, f)
	}
	return v.CallArgs()
}

// dropNeedless removes the unused calls to what operandsOf looked into, and then the unused declarations.
func (r *Raiser) dropNeedless() {
	if len(r.lookedInto) == 0 {
		return
	}
	unused := slices.Clone(r.lookedInto)
	isNeedless := func(in *ir.Value) bool { return in.Op == ir.Call && slices.Contains(r.lookedInto, in.Callee()) }
	for _, a := range r.added {
		if !a.callsFriendly {
			continue
		}
		for _, call := range dropUnused(a.f, isNeedless) {
			unused = slices.DeleteFunc(unused, func(f *ir.Func) bool { return f == call.Callee() })
		}
	}
	r.m.RemoveGlobals(func(g *ir.Global) bool { return slices.Contains(unused, g.Func()) })
}

// dropUnused removes the instructions that match and that only such instructions use. It returns the others that match.
func dropUnused(f *ir.Func, match func(*ir.Value) bool) []*ir.Value {
	used := make([]bool, f.NumValues())
	var work, records []*ir.Value
	note := func(v *ir.Value) *ir.Value {
		if v.IsInst() && !used[v.ID] {
			used[v.ID] = true
			if match(v) {
				work = append(work, v)
			}
		}
		return v
	}
	for in := range f.Insts() {
		callee := in.Callee()
		if callee != nil && callee.Intrinsic.IsDebug() {
			records = append(records, in)
		} else if !match(in) {
			f.Module.MapOperands(in, note)
		}
	}
	for i := 0; i < len(work); i++ {
		f.Module.MapOperands(work[i], note)
	}
	for _, b := range f.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in *ir.Value) bool { return !used[in.ID] && match(in) })
	}
	for _, record := range records {
		f.Module.MapOperands(record, func(v *ir.Value) *ir.Value {
			if v.IsInst() && !used[v.ID] && match(v) {
				return f.Module.Undef(v.Type)
			}
			return v
		})
	}
	return work
}
