package release

import "github.com/llspv/llspv/internal/llvm/ir"

// attrMapper passes each set of a list through change, once for a list that many calls share.
type attrMapper struct {
	// change returns the set itself if it has nothing to do.
	change func(set ir.AttrSet) ir.AttrSet

	done       map[*ir.AttrList]*ir.AttrList
	inherited  map[*ir.AttrList]*ir.AttrList // what another mapper has done; it is only read
	last, made *ir.AttrList
}

func (a *attrMapper) apply(list *ir.AttrList) *ir.AttrList {
	if list == nil {
		return nil
	}
	if list != a.last {
		a.last, a.made = list, a.inherited[list]
		if a.made == nil {
			a.made = a.done[list]
		}
		if a.made == nil {
			if a.done == nil {
				a.done = map[*ir.AttrList]*ir.AttrList{}
			}
			a.made = a.mapSets(list)
			a.done[list] = a.made
		}
	}
	return a.made
}

func (a *attrMapper) mapSets(list *ir.AttrList) *ir.AttrList {
	made := list
	own := func() *ir.AttrList {
		if made == list {
			made = list.Clone(0)
		}
		return made
	}
	set := a.change(list.Fn)
	if !sameSlice(set, list.Fn) {
		own().Fn = set
	}
	set = a.change(list.Ret)
	if !sameSlice(set, list.Ret) {
		own().Ret = set
	}
	for i, old := range list.Params {
		set := a.change(old)
		if !sameSlice(set, old) {
			own().Params[i] = set
		}
	}
	return made
}

func sameSlice(a, b ir.AttrSet) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

func (c *converter) fitAttrs(set ir.AttrSet) ir.AttrSet {
	fitted := set
	for i := range set {
		a := &set[i]
		if a.Kind == ir.AttrString {
			fitted = c.fitFramePointer(fitted, a)
			continue
		}
		instead, changed := c.fitAttr(a)
		if changed {
			fitted = fitted.Without(a.Kind).With(instead...)
		}
	}
	if c.target >= ir.AttrDenormalFPEnv.Since() && !c.surveying {
		return withDenormalFPEnv(fitted)
	}
	return fitted
}

// fitAttr returns what stands for an attribute in the target, if that is not the attribute itself.
func (c *converter) fitAttr(a *ir.Attr) (instead []ir.Attr, changed bool) {
	switch a.Kind {
	case ir.AttrMemory:
		return c.fitMemory(ir.Memory(a.Int))
	case ir.AttrCaptures:
		if a.Int == 0 {
			return []ir.Attr{{Kind: ir.AttrNoCapture}}, c.target < a.Kind.Since()
		}
	case ir.AttrUWTable:
		return []ir.Attr{{Kind: a.Kind, Int: ir.AsyncUnwindTable}}, a.Int != ir.AsyncUnwindTable && c.lacks(15)
	case ir.AttrDeadOnReturn:
		if a.Int != 0 {
			return nil, c.lacks(23)
		}
	case ir.AttrNoFPClass:
		c.floatClasses = true
	case ir.AttrDenormalFPEnv:
		return denormalStrings(a.Int), c.target < a.Kind.Since()
	case ir.AttrPresplitCoroutine, ir.AttrFnRetThunkExtern, ir.AttrHybridPatchable:
		c.require(a.Kind.Since(), "attribute %s", a.Kind)
	}
	return nil, c.lacks(a.Kind.Since())
}

// fitFramePointer replaces a policy that an older verifier rejects with the nearest that keeps more.
func (c *converter) fitFramePointer(set ir.AttrSet, a *ir.Attr) ir.AttrSet {
	switch {
	case a.Key != "frame-pointer":
		return set
	case a.Val == "reserved" && c.lacks(19), a.Val == "non-leaf-no-reserve" && c.lacks(22):
		return set.With(ir.Attr{Kind: ir.AttrString, Key: a.Key, Val: "non-leaf"})
	}
	return set
}

// fitAttrsOf fits the attributes of a function or a call, which has this result and these parameters or arguments.
func (c *converter) fitAttrsOf(v *ir.Value, result *ir.Type, params []*ir.Value) {
	const structClassesSince = 20
	v.Attrs = c.attrs.apply(v.Attrs)
	if !c.floatClasses {
		return
	}
	fit := func(set ir.AttrSet, t *ir.Type) bool {
		return t.Kind != ir.StructKind || !set.Has(ir.AttrNoFPClass) || !c.lacks(structClassesSince)
	}
	if !fit(v.Attrs.OfResult(), result) {
		v.Attrs = v.Attrs.Clone(0)
		v.Attrs.Ret = v.Attrs.Ret.Without(ir.AttrNoFPClass)
	}
	for i, param := range params {
		if !fit(v.Attrs.OfParam(i), param.Type) {
			v.Attrs = v.Attrs.Clone(0)
			v.Attrs.Params[i] = v.Attrs.Params[i].Without(ir.AttrNoFPClass)
		}
	}
}
