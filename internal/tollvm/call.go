package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// operands returns first, then the values that ids name.
func (t *bodyReader) operands(first *ir.Value, ids []uint32) []*ir.Value {
	args := t.m.Operands(1 + len(ids))
	args[0] = first
	for i, id := range ids {
		args[1+i] = t.value(id)
	}
	return args
}

// callWith adds a call whose callee is args[0].
func (t *bodyReader) callWith(signature *ir.Type, convention ir.CallConv, args []*ir.Value) *ir.Value {
	call := t.b.Inst(ir.Call, signature.Elem)
	call.Args, call.Elem = args, signature
	call.SetCallConv(convention)
	return call
}

func (t *bodyReader) call(typ *ir.Type, words []uint32) *ir.Value {
	if t.defined(words[0]).value == nil {
		e := t.namedEmulation(t.functionAt(words[0]))
		if e != nil {
			return t.callEmulated(e, typ, t.operands(nil, words[1:])[1:])
		}
	}
	f := t.callee(words[0])
	return t.callWith(f.Elem, f.CallConv(), t.operands(&f.Value, words[1:]))
}

func (t *bodyReader) indirectCall(typ *ir.Type, in spvbin.Inst) *ir.Value {
	t.need(in.Operands, 3)
	args := t.operands(t.value(in.Operands[2]), in.Operands[3:])
	signature := args[0].Type.Elem
	if signature == nil || signature.Kind != ir.FuncKind {
		signature = t.m.FuncType(typ, typesOf(args[1:]), false)
	}
	call := t.callWith(signature, ir.SPIRFunc, args)
	for d := range t.decorations(t.entry(spvbin.ID(in.Operands[1]))) {
		if d.kind != spvbin.DecorationArgumentAttributeINTEL {
			continue
		}
		t.need(d.words, 2)
		i := d.words[0]
		if uint64(i) >= uint64(len(args)-1) {
			t.invalid("has an attribute for argument %d, which it lacks", i)
		}
		a, ok := t.parameterAttribute(spvbin.FunctionParameterAttribute(d.words[1]), args[1+i].Type, true)
		if ok {
			if call.Attrs == nil {
				call.Attrs = call.Attrs.Clone(len(args) - 1)
			}
			call.Attrs.Params[i] = call.Attrs.Params[i].With(a)
		}
	}
	return call
}

func typesOf(values []*ir.Value) []*ir.Type {
	types := make([]*ir.Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}

// intrinsic adds a call to the overload of an intrinsic for some types.
func (t *bodyReader) intrinsic(name ir.Intrinsic, result *ir.Type, overloads []*ir.Type, args ...*ir.Value) *ir.Value {
	signature := t.m.FuncType(result, typesOf(args), false)
	if !t.typed {
		signature = signature.Plain()
		for i, typ := range overloads {
			overloads[i] = typ.Plain()
		}
	}
	call := t.b.Call(t.m.DeclareIntrinsic(name, signature, overloads...), args...)
	call.Type = result
	return call
}

// overloaded translates an instruction that is an intrinsic on its own type.
func (t *bodyReader) overloaded(name ir.Intrinsic, typ *ir.Type, ids []uint32) *ir.Value {
	return t.intrinsic(name, typ, []*ir.Type{typ}, t.operands(nil, ids)[1:]...)
}
