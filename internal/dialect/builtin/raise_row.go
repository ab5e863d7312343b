package builtin

import (
	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// candidate is a row with its signature read.
type candidate struct {
	*row
	signature
}

func (r *Raiser) candidatesOf(op spvop.Op) []candidate {
	list, known := r.candidates[op]
	if !known {
		list = readSignatures(rowsOf(op))
		r.candidates[op] = list
	}
	return list
}

func readSignatures(rows []*row) []candidate {
	list := make([]candidate, len(rows))
	for i, r := range rows {
		list[i] = candidate{r, parseSignature(r.sig)}
	}
	return list
}

// argumentOf returns the argument that operand i is, or none.
func (c *candidate) argumentOf(i int) int {
	switch {
	case c.operands == nil && i < len(c.params):
		return i
	case i < len(c.operands) && c.operands[i].source == fromArgument:
		return c.operands[i].arg
	}
	return none
}

// matches reports whether the instruction is the row, and binds the row's generic type.
func (x *raising) matches(c *candidate) bool {
	count := len(c.operands)
	if c.operands == nil {
		count = len(c.params)
	}
	if len(x.operands) != count && (!c.variadic || len(x.operands) < count) {
		return false
	}
	x.generic = nil
	x.bind(&c.result, x.result)
	for i, v := range x.operands[:count] {
		at := c.argumentOf(i)
		if at != none {
			x.bind(&c.params[at], v.Type)
		} else if !v.Type.IsInt(32) || !x.covers(c.operands[i], v) {
			return false
		}
	}
	if !x.bindsClass(c.row) || !x.fitsOperand(&c.result, x.result) {
		return false
	}
	for i, v := range x.operands[:count] {
		at := c.argumentOf(i)
		if at != none && !x.fitsOperand(&c.params[at], v.Type) {
			return false
		}
	}
	return true
}

func (x *raising) bindsClass(r *row) bool {
	x.unsigned = r.on&integers == unsigned || r.traits&spelledUnsigned != 0
	return r.on == 0 || r.on.has(x.generic, integers)
}

// fitsOperand is fits for a type that SPIR-V gave, where nothing is taken for an image or a number by mistake.
func (x *raising) fitsOperand(s *shape, t *ir.Type) bool {
	_, isHandle := OpaqueOf(x.m, t)
	switch {
	case !isHandle && !s.pointer && s.standsForHandle(t):
		return true
	case isHandle != (!s.pointer && (s.form == imageForm || s.form == handleForm)):
		return false
	case s.form == truthForm:
		return t.IsInt(1)
	case s.form == maskForm:
		return t == x.Like(x.generic, x.I1)
	}
	return x.fits(s, t)
}

// byOperands raises a row that has no code.
func (x *raising) byOperands() *ir.Value {
	if !x.matches(x.tried) {
		return nil
	}
	return x.callRow(x.tried, x.result, x.arguments())
}

// arguments inverts the operands of a row that matches.
func (x *raising) arguments() []*ir.Value {
	c := x.tried
	args := make([]*ir.Value, len(c.params), max(len(c.params), len(x.operands)))
	for i, v := range x.operands {
		at := c.argumentOf(i)
		switch {
		case at != none:
			args[at] = x.argument(&c.params[at], v)
		case c.operands == nil:
			args = append(args, v)
		}
	}
	for i, o := range c.operands {
		if o.source == fromSemantics {
			x.splitSemantics(o, x.operands[i], args)
		}
	}
	return args
}

// argument returns an operand as OpenCL C wants it.
func (x *raising) argument(s *shape, v *ir.Value) *ir.Value {
	switch {
	case s.pointer && s.generic && v.Type.Space != ir.GenericSpace:
		cast := x.Inst(ir.AddrSpaceCast, x.PointerTo(v.Type.Elem, ir.GenericSpace), v)
		x.name(cast, v, ".as")
		return cast
	case s.pointer:
	case s.form == truthForm:
		return resize(x.Builder, v, x.I32)
	case s.form == sizeForm:
		return resize(x.Builder, v, sizeType(x.m))
	case s.form == scopeForm:
		return x.translate(&scopeToOpenCL, &scopeToSPIRV, v)
	}
	return v
}

// resize widens an unsigned integer or narrows it, and folds a constant.
func resize(b *ir.Builder, v *ir.Value, t *ir.Type) *ir.Value {
	n, ok := v.Uint()
	if ok {
		return b.Number(t, n)
	}
	return b.Resize(ir.ZExt, v, t)
}

// callNamed calls the overload of a builtin that takes these arguments. It returns nil if there is none.
func (x *raising) callNamed(name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	list, known := x.raiser.named[name]
	if !known {
		list = readSignatures(rowsNamed(name))
		x.raiser.named[name] = list
	}
	for i := range list {
		c := &list[i]
		if x.takes(c, result, args) {
			return x.callRow(c, result, args)
		}
	}
	return nil
}

func (x *raising) takes(c *candidate, result *ir.Type, args []*ir.Value) bool {
	if len(args) != len(c.params) {
		return false
	}
	x.generic = nil
	x.bind(&c.result, result)
	for i, v := range args {
		x.bind(&c.params[i], v.Type)
	}
	if !x.bindsClass(c.row) || !x.fitsOperand(&c.result, result) {
		return false
	}
	for i, v := range args {
		if !x.fitsOperand(&c.params[i], v.Type) {
			return false
		}
	}
	return true
}

// callRow calls a row whose generic type is bound. It returns nil if the module defines a function of that name.
func (x *raising) callRow(c *candidate, result *ir.Type, args []*ir.Value) *ir.Value {
	declared := result
	if c.result.form == truthForm || c.result.form == maskForm {
		declared = x.typeOf(&c.result)
	}
	params := spvop.AppendTypes(x.raiser.params[:0], args[:len(c.params)])
	x.raiser.params = params
	for i := range params {
		s := &c.params[i]
		if s.pointer {
			pointee := x.pointee(s, x.raiser.Type)
			if pointee != nil {
				params[i] = x.PointerTo(pointee, params[i].Space)
			} else if s.form == fixedForm {
				params[i] = x.PointerTo(x.I8, params[i].Space)
			}
		}
	}
	key := calleeKey{row: c.row, signature: x.FuncType(declared, params, c.variadic)}
	f, known := x.raiser.callees[key]
	if !known {
		f = x.declareRow(c, key.signature)
		x.raiser.callees[key] = f
	}
	if f == nil {
		return nil
	}
	v := x.call(f, declared, args)
	if declared.IsVector() && declared != result {
		v = x.Resize(ir.SExt, v, x.Like(result, x.I8)) // as the __spirv_* function gives it, which readers match
	}
	return x.Cast(ir.Trunc, v, result)
}

func (x *raising) declareRow(c *candidate, signature *ir.Type) *ir.Func {
	f := x.raiser.declare(x.symbolOf(c, signature.Fields), signature, x.raiser.effectOf(c.op, signature))
	if f == nil {
		return nil
	}
	if c.traits&plainCall != 0 {
		f.SetCallConv(0)
	}
	extend(f, func(i int) bool {
		if i == none {
			return x.isUnsigned(&c.result)
		}
		return x.isUnsigned(&c.params[i])
	})
	return f
}

func (x *raising) symbolOf(c *candidate, params []*ir.Type) string {
	if c.traits&unmangled != 0 {
		return c.name
	}
	mangled := make([]mangle.Type, len(params))
	for i, t := range params {
		mangled[i] = x.mangled(&c.params[i], t)
	}
	return mangle.Name(c.name, mangled)
}
