package bitcode

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// placedAttrs is an attribute group: a set, and the slot that it is for.
type placedAttrs struct {
	slot uint64
	set  ir.AttrSet
}

func (r *reader) readAttrGroup() {
	r.expect(attrGroup)
	id, slot := r.next(), r.next()
	var attrs []ir.Attr
	for r.more() {
		attrs = append(attrs, r.readAttr())
	}
	if r.groups == nil {
		r.groups = map[uint64]placedAttrs{}
	}
	r.groups[id] = placedAttrs{slot, slices.Clip(ir.NewAttrSet(attrs...).Upgraded(slot == functionSlot))}
}

func (r *reader) readAttr() ir.Attr {
	held := r.next()
	switch held {
	case attrKey:
		return ir.Attr{Kind: ir.AttrString, Key: r.terminatedText()}
	case attrKeyValue:
		return ir.Attr{Kind: ir.AttrString, Key: r.terminatedText(), Val: r.terminatedText()}
	}
	a := ir.Attr{Kind: enum(&r.cursor, r.next(), ir.NumAttrKinds-1, "attribute")}
	form := a.Kind.Form()
	switch {
	case a.Kind.String() == "":
		r.unknown("attribute (%d)", a.Kind)
	case held == attrFlag && (form == ir.FlagForm || a.Kind == ir.AttrDeadOnReturn):
	case held == attrInt && a.Kind == ir.AttrDeadOnReturn:
		n := r.next()
		if n != wholeObject {
			a.Int = n
		}
	case held == attrFlag && a.Kind == ir.AttrUWTable:
		a.Int = ir.AsyncUnwindTable
	case (held == attrFlag || held == attrNoType) && form == ir.TypeForm:
		r.typelessAttrs = true
	case held == attrInt && a.Kind == ir.AttrMemory:
		a.Int = uint64(r.memory(r.next()))
	case held == attrInt && form == ir.IntForm:
		a.Int = r.next()
	case held == attrType && form == ir.TypeForm:
		a.Type = r.typ()
	case held == attrRange && form == ir.RangeForm:
		a.Ranges = []ir.Range{r.interval(r.intWidth(r.next()))}
	case held == attrRangeList && form == ir.RangeListForm:
		for n, width := r.next(), r.intWidth(r.next()); n > 0 && r.taken <= len(r.ops); n-- {
			a.Ranges = append(a.Ranges, r.interval(width))
		}
	default:
		r.unknown("form (%d) of the attribute %s", held, a.Kind)
	}
	return a
}

// memory decodes a memory attribute. Places that its release did not tell apart were part of "other".
func (r *reader) memory(n uint64) ir.Memory {
	const latest = 2
	version := r.upTo(n>>memoryVersionShift, latest, "version of the memory attribute")
	effects := ir.Memory(r.upTo(n&(1<<memoryVersionShift-1), uint64(ir.Everywhere(ir.ReadWriteAccess)),
		"kind of memory"))
	if version == 0 {
		effects = effects.With(ir.OtherMem, effects.At(ir.ErrnoMem))
	}
	if version == 0 || version == 1 && r.m.Release < ir.TargetMemSince && effects>>(2*ir.TargetMem0) == 0 {
		other := effects.At(ir.OtherMem)
		effects = effects.With(ir.TargetMem0, other).With(ir.TargetMem1, other)
	}
	return effects
}

func (r *reader) readAttrList() {
	r.expect(attrList)
	list := &ir.AttrList{}
	for _, id := range r.rest() {
		group, ok := r.groups[id]
		if !ok {
			r.undefined("attribute group", id)
		}
		place := &list.Fn
		switch {
		case group.slot == 0:
			place = &list.Ret
		case group.slot != functionSlot:
			have := uint64(len(list.Params))
			if group.slot > have {
				r.spend(group.slot-have, "parameters")
				list.Params = append(list.Params, make([]ir.AttrSet, group.slot-have)...)
			}
			place = &list.Params[group.slot-1]
		}
		if *place != nil {
			r.fail("an attribute list has two groups for one place")
		}
		*place = group.set
	}
	r.attrLists = append(r.attrLists, list)
}

// fitAttrs mends what old releases left in the attributes of a function or a call.
func (r *reader) fitAttrs(list *ir.AttrList, result *ir.Type, args []*ir.Value) *ir.AttrList {
	if len(list.OfResult()) > 0 && result.IsVoid() { // optimisers left noundef behind when they took a result away
		list = &ir.AttrList{Fn: list.Fn, Params: list.Params}
	}
	if r.typelessAttrs && list != nil {
		return r.typeAttrs(list, args)
	}
	return list
}

// typeAttrs gives byval, sret and inalloca the type that old releases took from the pointer.
func (r *reader) typeAttrs(list *ir.AttrList, args []*ir.Value) *ir.AttrList {
	typed := list
	for i, set := range list.Params[:min(len(list.Params), len(args))] {
		r.spend(uint64(len(set)), "attributes")
		for _, a := range set {
			if a.Type == nil && a.Kind.Form() == ir.TypeForm {
				if typed == list {
					r.spend(uint64(len(list.Params)), "parameters")
					typed = list.Clone(0)
				}
				typed.Params[i] = typed.Params[i].With(ir.Attr{Kind: a.Kind, Type: r.pointee(args[i].Type)})
			}
		}
	}
	return typed
}
