package release

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// callEdit rewrites one call, with the contract of [ir.Func.Expand].
type callEdit func(b *ir.Builder, call *ir.Value) *ir.Value

// callEdits collects an edit for the calls to each of some functions, and makes them in one sweep.
type callEdits struct {
	m      *ir.Module
	edits  []pendingEdit // by the callee's ID
	remove bool
}

type pendingEdit struct {
	edit      callEdit
	signature *ir.Type // the callee's before any change; a call of another type is left for the verifier
	remove    bool     // the callee is unused afterwards
}

// change lets prepare change f and return the edit for its calls. It reports whether there is one.
func (e *callEdits) change(f *ir.Func, prepare func(*ir.Func) callEdit) bool {
	signature := f.Elem
	edit := prepare(f)
	if edit == nil {
		return false
	}
	if e.edits == nil {
		e.edits = make([]pendingEdit, e.m.NumConstants())
	}
	e.edits[f.ID] = pendingEdit{edit: edit, signature: signature}
	return true
}

// replace takes an edit that leaves no call to f, which is then removed.
func (e *callEdits) replace(f *ir.Func, edit callEdit) {
	e.change(f, func(*ir.Func) callEdit { return edit })
	e.edits[f.ID].remove, e.remove = true, true
}

func (e *callEdits) of(in *ir.Value) callEdit {
	if !in.Op.IsCall() || len(in.Args) == 0 || in.Args[0].Op != ir.Function || int(in.Args[0].ID) >= len(e.edits) {
		return nil
	}
	pending := e.edits[in.Args[0].ID]
	if pending.edit == nil || !ir.Same(in.Elem, pending.signature) || len(in.Args) <= len(in.Elem.Fields) {
		return nil
	}
	return pending.edit
}

func (e *callEdits) apply() {
	if e.edits == nil {
		return
	}
	for _, f := range e.m.FuncsWith(func(in *ir.Value) bool { return e.of(in) != nil }) {
		f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
			edit := e.of(in)
			if edit != nil {
				return edit(b, in)
			}
			return in
		})
	}
	if e.remove {
		e.m.RemoveGlobals(func(g *ir.Global) bool { return int(g.ID) < len(e.edits) && e.edits[g.ID].remove })
	}
}

// setParams changes the parameters of an intrinsic. Its attributes go; LLVM knows them by the name.
func setParams(f *ir.Func, params []*ir.Type) {
	f.Elem, f.Attrs, f.Params = f.Module.FuncType(f.Result(), params, false), nil, nil
	if f.Type.Elem != nil {
		f.Type = f.Module.PointerTo(f.Elem, f.Type.Space)
	}
	for i, t := range params {
		f.Params = append(f.Params, f.NewValue(ir.Param, t))
		f.Params[i].SetBits(uint64(i))
	}
}

func insertParam(f *ir.Func, at int, t *ir.Type) {
	setParams(f, slices.Insert(slices.Clone(f.Elem.Fields), at, t))
}

func removeParam(f *ir.Func, at int) {
	setParams(f, slices.Delete(slices.Clone(f.Elem.Fields), at, at+1))
}

// insertArg follows insertParam in one call.
func insertArg(call *ir.Value, at int, arg *ir.Value) {
	call.Args, call.Elem = slices.Insert(slices.Clip(call.Args), 1+at, arg), call.Args[0].Elem
	if call.Attrs != nil && at < len(call.Attrs.Params) {
		call.Attrs = call.Attrs.Clone(0)
		call.Attrs.Params = slices.Insert(call.Attrs.Params, at, nil)
	}
}

// removeArg follows removeParam in one call, and returns the argument.
func removeArg(call *ir.Value, at int) *ir.Value {
	arg := call.Args[1+at]
	call.Args, call.Elem = slices.Delete(call.Args, 1+at, 2+at), call.Args[0].Elem
	if call.Attrs != nil && at < len(call.Attrs.Params) {
		call.Attrs = call.Attrs.Clone(0)
		call.Attrs.Params = slices.Delete(call.Attrs.Params, at, at+1)
	}
	return arg
}

func addParamAttr(call *ir.Value, at int, attr ir.Attr) {
	call.Attrs = call.Attrs.Clone(at + 1)
	call.Attrs.Params[at] = call.Attrs.Params[at].With(attr)
}

// appendConstants adds parameters to f, for which every call passes these constants.
func appendConstants(f *ir.Func, constants ...*ir.Value) callEdit {
	first := len(f.Params)
	for i, c := range constants {
		insertParam(f, first+i, c.Type)
	}
	return func(_ *ir.Builder, call *ir.Value) *ir.Value {
		for i, c := range constants {
			insertArg(call, first+i, c)
		}
		return call
	}
}

// alignmentToAttrs removes f's alignment parameter. Calls give it as an attribute of the pointers instead.
func alignmentToAttrs(f *ir.Func, at int, pointers ...int) callEdit {
	removeParam(f, at)
	return func(_ *ir.Builder, call *ir.Value) *ir.Value {
		bytes, ok := removeArg(call, at).Uint()
		if ok && bytes != 0 {
			for _, pointer := range pointers {
				addParamAttr(call, pointer, ir.Attr{Kind: ir.AttrAlign, Int: bytes})
			}
		}
		return call
	}
}

// rename is a new name for an intrinsic.
type rename struct {
	f    *ir.Func
	name string
}

// renameAll renames intrinsics and merges those that become one. As in LLVM's
// own upgrade, they move to the end of the module.
func renameAll(m *ir.Module, renames []rename) {
	if len(renames) == 0 {
		return
	}
	became := make([]*ir.Value, m.NumConstants())
	for _, r := range renames {
		m.Rename(&r.f.Global, "")
		became[r.f.ID] = &r.f.Value
	}
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *ir.Func) bool { return became[f.ID] != nil })
	merged := false
	for _, r := range renames {
		twin := m.LookupFunc(r.name)
		if twin != nil && ir.Same(twin.Elem, r.f.Elem) {
			became[r.f.ID], merged = &twin.Value, true
		} else {
			m.Rename(&r.f.Global, r.name)
			m.Funcs = append(m.Funcs, r.f)
		}
	}
	if merged {
		m.ReplaceConstants(func(c *ir.Value) *ir.Value {
			if c.Op == ir.Function && became[c.ID] != nil {
				return became[c.ID]
			}
			return c
		})
	}
}
