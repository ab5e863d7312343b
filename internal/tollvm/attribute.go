package tollvm

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// addAttributes gives f what the controls and decorations of fn and its parameters say.
func (t *translator) addAttributes(f *ir.Func, fn *function, params []uint32) {
	if f.Attrs != nil {
		f.Attrs = t.withAttributes(f, fn, params)
		return
	}
	key := t.attributesKey(f, fn, params)
	f.Attrs = t.attributeLists[string(key)]
	if f.Attrs == nil {
		f.Attrs = t.withAttributes(f, fn, params)
		t.attributeLists[string(key)] = f.Attrs
	}
}

// attributesKey packs all that withAttributes reads, so that the many functions that are alike share one list.
// The key lasts until the next call.
func (t *translator) attributesKey(f *ir.Func, fn *function, params []uint32) []byte {
	key := t.key[:0]
	add := func(words ...uint32) {
		for _, word := range words {
			key = binary.AppendUvarint(key, uint64(word))
		}
	}
	addDecorations := func(place int, id uint32, typ *ir.Type) {
		e := t.entry(spvbin.ID(id))
		for d := range t.decorations(e) {
			if d.kind != spvbin.DecorationLinkageAttributes {
				add(uint32(place), t.definition(e).Operands[0], uint32(typ.ID), uint32(d.kind), uint32(len(d.words)))
				add(d.words...)
			}
		}
	}
	key = strconv.AppendBool(key, t.hidesLibraryCall(fn, f))
	add(uint32(f.CallConv()), fn.def.Operands[2], uint32(len(params)))
	addDecorations(0, uint32(fn.id()), f.Result())
	for i, id := range params {
		addDecorations(1+i, id, f.Params[i].Type)
	}
	t.key = key
	return key
}

// hidesLibraryCall reports whether calls to a function might be taken for those to the C library.
func (t *translator) hidesLibraryCall(fn *function, f *ir.Func) bool {
	return fn.blocks > 0 && !fn.isEntry && t.entry(fn.id()).Calls > 0 && isLibraryName(f.Name())
}

// withAttributes returns a new list with f's attributes and those.
func (t *translator) withAttributes(f *ir.Func, fn *function, params []uint32) *ir.AttrList {
	e, list := t.entry(fn.id()), f.Attrs.Clone(0)
	attrs := append(t.controlAttributes(spvbin.FunctionControl(fn.def.Operands[2])), list.Fn...)
	if t.hidesLibraryCall(fn, f) {
		attrs = append(attrs, ir.Attr{Kind: ir.AttrNoBuiltin})
	}
	if e.HasLinks() {
		attrs = append(attrs, t.vectorComputeAttributes(e)...)
		if t.has(e, spvbin.DecorationReferencedIndirectlyINTEL) {
			attrs = append(attrs, stringAttribute("referenced-indirectly", ""))
		}
		list.Ret = t.valueAttributes(list.Ret, e, f.Result(), false)
	}
	list.Fn = ir.NewAttrSet(attrs...)
	if list.Fn.Has(ir.AttrNoInline) && list.Fn.Has(ir.AttrAlwaysInline) {
		list.Fn = list.Fn.Without(ir.AttrAlwaysInline)
	}
	for i, id := range params {
		param := t.entry(spvbin.ID(id))
		if param.HasLinks() {
			if len(list.Params) < len(params) {
				list = list.Clone(len(params))
			}
			list.Params[i] = t.valueAttributes(list.Params[i], param, t.parameterType(f, i, param), true)
			if f.CallConv() == ir.SPIRKernel { // LLVM lets no kernel return in memory
				list.Params[i] = list.Params[i].Without(ir.AttrSRet)
			}
		}
	}
	return list
}

// parameterType prefers the parameter's own type, which has a pointee where the function's type may not.
func (t *translator) parameterType(f *ir.Func, i int, param entry) *ir.Type {
	typ := t.typ(t.definition(param).Operands[0])
	if ir.Same(typ, f.Params[i].Type) {
		return typ
	}
	return f.Params[i].Type
}

func (t *translator) controlAttributes(control spvbin.FunctionControl) []ir.Attr {
	attrs := append(make([]ir.Attr, 0, 3), ir.Attr{Kind: ir.AttrNoUnwind})
	if control&spvbin.FunctionControlOptNoneEXT != 0 {
		attrs = append(attrs, ir.Attr{Kind: ir.AttrOptNone})
	}
	switch {
	case control&(spvbin.FunctionControlDontInline|spvbin.FunctionControlOptNoneEXT) != 0:
		attrs = append(attrs, ir.Attr{Kind: ir.AttrNoInline})
	case control&spvbin.FunctionControlInline != 0:
		attrs = append(attrs, ir.Attr{Kind: ir.AttrAlwaysInline})
	}
	// LLVM's backend and llvm-spirv up to 15 mark as Const what reads memory, and linking hides who wrote a function.
	if control&(spvbin.FunctionControlPure|spvbin.FunctionControlConst) != 0 {
		attrs = append(attrs, ir.Attr{Kind: ir.AttrMemory, Int: uint64(ir.Everywhere(ir.ReadAccess))})
	}
	return attrs
}

func stringAttribute(key, value string) ir.Attr {
	return ir.Attr{Kind: ir.AttrString, Key: key, Val: value}
}

// valueAttributes adds to set what the decorations of a parameter, or those of a function, say of that parameter or its result.
func (t *translator) valueAttributes(set ir.AttrSet, e entry, typ *ir.Type, isParam bool) ir.AttrSet {
	var attrs []ir.Attr
	for d := range t.decorations(e) {
		switch {
		case d.kind == spvbin.DecorationFuncParamAttr:
			a, ok := t.parameterAttribute(spvbin.FunctionParameterAttribute(d.words[0]), typ, isParam)
			if ok {
				attrs = append(attrs, a)
			}
		case d.kind == spvbin.DecorationSingleElementVectorINTEL, isParam && vectorComputeAttribute(d.kind) != "":
			attrs = append(attrs, vectorComputeValue(d))
		}
	}
	if isParam && typ.IsPointer() {
		align := t.alignmentOf(e)
		if align != 0 {
			attrs = append(attrs, ir.Attr{Kind: ir.AttrAlign, Int: align.Bytes()})
		}
	}
	set = ir.NewAttrSet(append(attrs, set...)...)
	if set.Has(ir.AttrReadNone) && set.Has(ir.AttrReadOnly) {
		return set.Without(ir.AttrReadOnly)
	}
	return set
}

// parameterAttribute reports false for one that LLVM lacks, or does not allow on the type.
func (t *bodyReader) parameterAttribute(attribute spvbin.FunctionParameterAttribute, typ *ir.Type,
	isParam bool) (ir.Attr, bool) {
	isPointerParam := isParam && typ.IsPointer()
	switch attribute {
	case spvbin.FunctionParameterAttributeZext:
		return ir.Attr{Kind: ir.AttrZeroExt}, typ.IsInteger()
	case spvbin.FunctionParameterAttributeSext:
		return ir.Attr{Kind: ir.AttrSignExt}, typ.IsInteger()
	case spvbin.FunctionParameterAttributeByVal:
		if isPointerParam && t.m.Layout().Size(t.pointee(typ)) > math.MaxUint32 {
			t.unsupported("an argument of 4 GiB or more")
		}
		return ir.Attr{Kind: ir.AttrByVal, Type: t.pointee(typ)}, isPointerParam
	case spvbin.FunctionParameterAttributeSret:
		return ir.Attr{Kind: ir.AttrSRet, Type: typ.Elem}, isPointerParam && typ.Elem != nil
	case spvbin.FunctionParameterAttributeNoAlias:
		return ir.Attr{Kind: ir.AttrNoAlias}, typ.IsPointer()
	case spvbin.FunctionParameterAttributeNoCapture:
		return ir.Attr{Kind: ir.AttrCaptures}, isPointerParam
	case spvbin.FunctionParameterAttributeNoWrite:
		return ir.Attr{Kind: ir.AttrReadOnly}, isPointerParam
	case spvbin.FunctionParameterAttributeNoReadWrite:
		return ir.Attr{Kind: ir.AttrReadNone}, isPointerParam
	default:
		return ir.Attr{}, false
	}
}

// hasAttribute reports whether a parameter has a FuncParamAttr decoration.
func (t *translator) hasAttribute(e entry, attribute spvbin.FunctionParameterAttribute) bool {
	for d := range t.decorations(e) {
		if d.kind == spvbin.DecorationFuncParamAttr && d.words[0] == uint32(attribute) {
			return true
		}
	}
	return false
}
