package builtin

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The fields of a sampler's literal in OpenCL C.
const (
	addressingShift, addressingMask = 1, 7
	filterShift, filterMask         = 4, 3
)

// samplerOf returns the sampler that an integer stands for, as in SPIR 1.2.
func (c *lowering) samplerOf(v *ir.Value) *ir.Value {
	t := Opaque{Opcode: spvbin.OpTypeSampler}.Target(c.Module)
	if v.Op != ir.Param {
		return c.constantSampler(v, t)
	}
	v.Type, c.lowerer.samplerFuncs = t, append(c.lowerer.samplerFuncs, c.Func)
	return v
}

func (c *lowering) constantSampler(v *ir.Value, t *ir.Type) *ir.Value {
	if v.Op == ir.Load {
		g := v.Args[0].Global()
		if g != nil && g.Constant && g.Init != nil {
			v = g.Init
		}
	}
	bits, ok := v.Uint()
	if !ok {
		c.refuse("give the sampler the type sampler_t",
			"a sampler made from an integer that is not a constant has no SPIR-V form")
	}
	filter := max(bits>>filterShift&filterMask, 1) - 1
	return c.emit(spvop.Core(spvbin.OpConstantSampler), t, c.Int32(int(bits>>addressingShift&addressingMask)),
		c.Int32(int(bits&1)), c.Int32(int(filter)))
}

func (x *raising) constantSampler() *ir.Value {
	addressing, normalized, filter := x.operands[0].Bits(), x.operands[1].Bits(), x.operands[2].Bits()
	return x.callNamed(x.tried.name, x.result,
		x.Int32(int(addressing<<addressingShift|min(normalized, 1)|(filter+1)<<filterShift)))
}

// passSamplers gives their new types to the functions whose parameters samplerOf has changed, and to the calls to them.
func (l *lowerer) passSamplers() {
	var changed []*ir.Func
	for len(l.samplerFuncs) > 0 {
		for _, f := range l.samplerFuncs {
			f.Elem = l.m.FuncType(f.Result(), spvop.AppendTypes(nil, f.Params), f.Elem.Variadic)
			f.Type = l.m.PointerTo(f.Elem, f.Type.Space)
		}
		changed, l.samplerFuncs = append(changed, l.samplerFuncs...), nil
		isStale := func(in *ir.Value) bool { return in.Callee() != nil && takesNewSampler(in) }
		for _, f := range l.m.Funcs {
			if f.HasInst(isStale) {
				l.retypeCalls(f, isStale)
			}
		}
	}
	for _, f := range changed {
		for in := range f.Insts() {
			if in.Op != ir.Call && slices.ContainsFunc(in.Args,
				func(v *ir.Value) bool { return v.Op == ir.Param && isSampler(v.Type) }) {
				diag.Bail(diag.New(in.Pos, diagnostic.NoSPIRVForm,
					"a sampler is used as an integer, which SPIR-V cannot do").
					In(f.Name()).Hint("give the sampler the type sampler_t"))
			}
		}
	}
}

func isSampler(t *ir.Type) bool { return t.Kind == ir.TargetKind && t.Name == "spirv.Sampler" }

// takesNewSampler reports whether a call still has an integer where its callee now has a sampler.
func takesNewSampler(call *ir.Value) bool {
	params := call.Callee().Elem.Fields
	for i, t := range call.Elem.Fields {
		if len(params) == len(call.Elem.Fields) && t.IsInteger() && isSampler(params[i]) {
			return true
		}
	}
	return false
}

func (l *lowerer) retypeCalls(f *ir.Func, isStale func(*ir.Value) bool) {
	var pos diag.Pos
	defer diag.Within(f.Name(), &pos)
	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		if isStale(in) {
			c := lowering{Builder: b, plan: &plan{}, lowerer: l}
			in.Elem = in.Callee().Elem
			for i, t := range in.Elem.Fields {
				v := in.Args[1+i]
				if isSampler(t) && v.Type.IsInteger() {
					in.Args[1+i] = c.samplerOf(v)
				}
			}
		}
		return in
	})
}
