package builtin

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// lowering is one call that is being lowered.
type lowering struct {
	*ir.Builder
	*plan

	lowerer *lowerer
	call    *ir.Value
	args    []*ir.Value // without an sret
	scratch []*ir.Value
}

// byOperands lowers a row that has no code.
func (c *lowering) byOperands() *ir.Value { return c.finish(c.op, c.operands()...) }

// operands returns the row's operands. They last until the next call.
func (c *lowering) operands() []*ir.Value {
	list := c.scratch[:0]
	if c.row.operands == nil {
		for i := range c.args {
			list = append(list, c.argument(i))
		}
	}
	for _, o := range c.row.operands {
		switch o.source {
		case fromArgument:
			list = append(list, c.argument(o.arg))
		case fromLiteral, fromFixedScope:
			list = append(list, c.Int32(int(o.value)))
		case fromSemantics:
			list = append(list, c.semantics(o))
		}
	}
	c.scratch = list
	return list
}

// argument returns an argument as SPIR-V wants it.
func (c *lowering) argument(i int) *ir.Value {
	v := c.args[i]
	if i >= len(c.sig.params) {
		return v
	}
	switch s := &c.sig.params[i]; {
	case s.form == splatForm:
		return c.splat(v, c.Like(c.generic, v.Type))
	case s.form == truthForm && v.Op == ir.ConstInt:
		return c.Bool(!v.IsZero())
	case s.form == truthForm:
		return c.Compare(ir.NE, v, c.Zero(v.Type))
	case s.form == scopeForm:
		return c.lowerer.helpers.translate(c.Builder, &scopeToSPIRV, v)
	case s.form == handleForm && v.Type.IsInteger():
		return c.samplerOf(v)
	}
	return v
}

func (c *lowering) splat(v *ir.Value, t *ir.Type) *ir.Value {
	if v.Type == t {
		return v
	}
	return c.Shuffle(c.Insert(c.Undef(t), v, 0), c.Undef(t), make([]int, t.Lanes()))
}

// finish emits the instruction that gives the builtin's result.
func (c *lowering) finish(op spvop.Op, operands ...*ir.Value) *ir.Value {
	form := c.sig.result.form
	if form == truthForm || form == maskForm {
		return c.widenBool(c.emitMain(op, c.Like(c.result, c.I1), operands...))
	}
	return c.emitMain(op, c.result, operands...)
}

// widenBool returns a bool as the builtin's result: 1, or -1 in a vector.
func (c *lowering) widenBool(v *ir.Value) *ir.Value {
	set := int64(1)
	if c.result.IsVector() {
		set = -1
	}
	return c.Select(v, c.Int(c.result, set), c.Zero(c.result))
}

// emitMain is emit for the instruction that takes over the call's flags and metadata.
func (c *lowering) emitMain(op spvop.Op, result *ir.Type, operands ...*ir.Value) *ir.Value {
	if op == spvop.CL(spvbin.CLFma) && c.lowerer.env.Allows(spvbin.ExtKHRFma) {
		op = spvop.Core(spvbin.OpFmaKHR)
	}
	if op == spvop.CL(spvbin.CLPrintf) {
		operands = c.promoted(operands)
	}
	v := c.emit(op, result, operands...)
	if ir.Same(result, c.call.Type) {
		v.Flags = c.call.Flags&ir.FastMath | c.excludedClasses()
		v.SetMeta(c.call.Meta())
		ulps, ok := c.call.Attrs.OfFunc().Lookup(kernel.MaxError)
		if ok {
			c.Attach(v, c.AttachKind(kernel.MaxError), c.Tuple(c.MDString(ulps)))
		}
	}
	return v
}

// excludedClasses returns the fast-math flags that nofpclass on the result and on every number passed amounts to.
func (c *lowering) excludedClasses() ir.Flags {
	const nans, infinities = 0x3, 0x204
	excluded := func(set ir.AttrSet) uint64 {
		a := set.Get(ir.AttrNoFPClass)
		if a != nil {
			return a.Int
		}
		return 0
	}
	declared := c.call.Callee().Attrs
	classes := excluded(c.call.Attrs.OfResult()) | excluded(declared.OfResult())
	for i, v := range c.call.CallArgs() {
		if v.Type.Scalar().IsFloat() {
			classes &= excluded(c.call.Attrs.OfParam(i)) | excluded(declared.OfParam(i))
		}
	}
	var flags ir.Flags
	if classes&nans == nans {
		flags |= ir.NoNaNs
	}
	if classes&infinities == infinities {
		flags |= ir.NoInfs
	}
	return flags
}

// emit is Emit with the hints that the declaration gives its arguments.
func (c *lowering) emit(op spvop.Op, result *ir.Type, operands ...*ir.Value) *ir.Value {
	params := spvop.AppendTypes(make([]*ir.Type, 0, 8), operands)
	for i, v := range operands {
		if v.Type.IsPointer() {
			params[i] = c.typeOfArgument(v, i)
		}
	}
	return spvop.EmitTyped(c.Builder, op, result, params, operands)
}

// typeOfArgument returns the declared type of v, if it is an argument. One value, such as null, can
// be several arguments; the search starts where that is likeliest.
func (c *lowering) typeOfArgument(v *ir.Value, near int) *ir.Type {
	_, isHandle := OpaqueOf(c.Module, v.Type)
	if isHandle || v.Op == ir.Function {
		return v.Type
	}
	for step := range c.params {
		i := (near + step) % len(c.params)
		if c.args[i] == v && c.params[i].Elem != nil {
			return c.params[i]
		}
	}
	return v.Type
}

// refuse ends the translation at the call.
func (c *lowering) refuse(hint, format string, args ...any) {
	diag.Bail(diag.New(c.Pos, diagnostic.NoSPIRVForm, format, args...).Hint("%s", hint))
}
