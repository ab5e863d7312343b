package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

// pointerMapper replaces pointer types wherever a module names them.
type pointerMapper struct {
	*Context

	change  func(pointer *ir.Type) *ir.Type // returns nil to keep the pointer and look into its hint
	done    []*ir.Type                      // by the ID of a type that the module had at the start
	structs []*ir.Type                      // met, with bodies still to map; a chain of them may be too long to recurse
}

// mapPointers leaves the names of intrinsics as they are.
func (c *Context) mapPointers(change func(pointer *ir.Type) *ir.Type) {
	m := &pointerMapper{Context: c, change: change, done: make([]*ir.Type, len(c.Types()))}
	for g := range c.Globals() {
		m.mapValue(&g.Value)
	}
	for _, f := range c.Funcs {
		c.Within(f, func(f *ir.Func) {
			for _, param := range f.Params {
				m.mapValue(param)
			}
			for in := range f.Insts() {
				m.mapValue(in)
			}
		})
	}
	c.replaceConstants(m.mapConstant)
	m.mapBodies()
}

func (m *pointerMapper) mapType(t *ir.Type) *ir.Type {
	switch {
	case t == nil || int(t.ID) >= len(m.done):
		return t
	case m.done[t.ID] != nil:
		return m.done[t.ID]
	case t.IsPointer():
		m.done[t.ID] = m.change(t)
	case t.Identified && !t.Opaque:
		m.structs = append(m.structs, t)
	}
	if m.done[t.ID] == nil {
		m.done[t.ID] = m.MapParts(t, m.mapType)
	}
	return m.done[t.ID]
}

func (m *pointerMapper) mapBodies() {
	for len(m.structs) > 0 {
		t := m.structs[0]
		m.structs = m.structs[1:]
		t.SetBody(t.Packed, mapped(t.Fields, m.mapType))
	}
}

func (m *pointerMapper) mapValue(v *ir.Value) {
	m.At(v)
	v.Type, v.Elem = m.mapType(v.Type), m.mapType(v.Elem)
	v.Attrs = mapAttrTypes(v.Attrs, m.mapType)
	m.mapBodies()
}

func (m *pointerMapper) mapConstant(v *ir.Value) *ir.Value {
	if v.IsGlobal() {
		return v
	}
	t := m.mapType(v.Type)
	switch {
	case v.Op == ir.InlineAsm: // it is not interned
		m.mapValue(v)
		return v
	case v.Op == ir.AddrSpaceCast && v.Args[0].Type == t:
		return v.Args[0]
	case len(v.Args) > 0:
		return m.WithParts(v, t, m.mapType(v.Elem), v.Args)
	case t == v.Type:
		return v
	case v.Op == ir.ConstZero:
		return m.Zero(t)
	default:
		return m.Undef(t)
	}
}

// mapAttrTypes passes the types in byval, sret and the like through change. It returns a new list if any differs.
func mapAttrTypes(list *ir.AttrList, change func(*ir.Type) *ir.Type) *ir.AttrList {
	if list == nil {
		return nil
	}
	result := list
	for i, set := range list.Params {
		for _, attr := range set {
			old := attr.Type
			if old != nil && change(old) != old {
				attr.Type = change(old)
				if result == list {
					result = list.Clone(0)
				}
				result.Params[i] = result.Params[i].With(attr)
			}
		}
	}
	return result
}
