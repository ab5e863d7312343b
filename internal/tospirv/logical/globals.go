package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// isConstantHandle reports whether v is a handle that any function can make again.
func isConstantHandle(v *ir.Value) bool {
	return isBinding(v) && !slices.ContainsFunc(v.CallArgs(), func(arg *ir.Value) bool {
		return !arg.IsConstant() && !isConstantHandle(arg)
	})
}

func sameHandle(x, y *ir.Value) bool {
	return x == y || isBinding(x) && x.Callee() == y.Callee() &&
		slices.EqualFunc(x.CallArgs(), y.CallArgs(), sameHandle)
}

func (b builder) remake(handle *ir.Value) *ir.Value {
	if handle.IsConstant() {
		return handle
	}
	args := slices.Clone(handle.CallArgs())
	for i, arg := range args {
		args[i] = b.remake(arg)
	}
	return b.Call(handle.Callee(), args...)
}

// storedHandles returns the one handle that each slot of a global is given. It has nil for a slot that is given others.
func (l *Legalizer) storedHandles() map[slot]*ir.Value {
	stored, escapes := map[slot]*ir.Value{}, map[*ir.Value]bool{}
	l.EachFunc(func(f *ir.Func) {
		t := l.newTracer()
		t.escaping(f, escapes)
		for in := range f.Insts() {
			pointer, _ := movesReference(in)
			if pointer == nil || in.Op != ir.Store || in.Args[0].IsUndefined() {
				continue
			}
			spot := t.fixedSpot(pointer)
			if spot == nil || spot.root.Op != ir.GlobalVar {
				continue
			}
			key, value := slot{spot.root, spot.bytes}, in.Args[0]
			old, seen := stored[key]
			if !isConstantHandle(value) || seen && (old == nil || !sameHandle(old, value)) {
				value = nil
			}
			stored[key], escapes[spot.root] = value, escapes[spot.root] || len(spot.terms) > 0
		}
	})
	for key := range stored {
		if escapes[key.root] {
			stored[key] = nil
		}
	}
	return stored
}

// forwardGlobals makes a handle again wherever it is loaded from a global that only ever holds that one.
func (l *Legalizer) forwardGlobals() (changed bool) {
	if !slices.ContainsFunc(l.Vars, l.holdsHandles) {
		return false
	}
	stored := l.storedHandles()
	l.EachFunc(func(f *ir.Func) {
		t := l.newTracer()
		l.expand(f, func(b builder, in *ir.Value) *ir.Value {
			if in.Op != ir.Load || !vulkan.IsHandle(in.Type) {
				return in
			}
			spot := t.fixedSpot(in.Args[0])
			if spot == nil || len(spot.terms) > 0 {
				return in
			}
			handle := stored[slot{spot.root, spot.bytes}]
			if handle == nil || handle.Type != in.Type {
				return in
			}
			changed = true
			return b.remake(handle)
		})
	})
	return changed
}

func (l *Legalizer) holdsHandles(g *ir.Global) bool {
	return g.Type.Space != vulkan.HandleSpace && g.Linkage != ir.Appending && l.holdsReference(g.Elem)
}

// usersOfGlobals returns, for each global that holds references, the one function that
// uses it or else nil, and whether a reference may still be read from it.
func (l *Legalizer) usersOfGlobals() (users map[*ir.Value]*ir.Func, read map[*ir.Value]bool) {
	users, read = map[*ir.Value]*ir.Func{}, map[*ir.Value]bool{}
	l.EachFunc(func(f *ir.Func) {
		t := l.newTracer()
		t.escaping(f, read)
		for in := range f.Insts() {
			for _, arg := range in.Args {
				if !arg.Type.IsPointer() {
					continue
				}
				spot := t.fixedSpot(arg)
				if spot != nil && spot.root.Op == ir.GlobalVar {
					user, seen := users[spot.root]
					users[spot.root] = f
					if seen && user != f {
						users[spot.root] = nil
					}
					read[spot.root] = read[spot.root] || in.Op == ir.Load && vulkan.IsReference(in.Type)
				}
			}
		}
	})
	return users, read
}

// localizeGlobals makes an alloca of each global that references are still read from, and that only one entry
// point uses.
func (l *Legalizer) localizeGlobals() (changed bool) {
	if !slices.ContainsFunc(l.Vars, l.holdsHandles) {
		return false
	}
	users, read := l.usersOfGlobals()
	for _, g := range l.Vars {
		f := users[&g.Value]
		if f == nil || !read[&g.Value] || !vulkan.IsEntry(f) || g.Init == nil ||
			g.Type.Space != vulkan.FunctionSpace && g.Type.Space != vulkan.PrivateSpace {
			continue
		}
		local := newAlloca(f, g.Elem)
		local.SetName(g.Name())
		changed = true
		t := l.newTracer()
		l.expand(f, func(b builder, in *ir.Value) *ir.Value {
			for i, arg := range in.Args {
				if arg.IsConstant() && arg.Type.IsPointer() && t.placeOf(arg).root == &g.Value {
					if in.Op == ir.Phi {
						l.Refuse(tracingHint, "a choice among variables that hold resources has no logical form")
					}
					in.Args[i] = b.Cast(ir.AddrSpaceCast, b.shifted(local, t.placeOf(arg).bytes), arg.Type.Plain())
				}
			}
			return in
		})
		f.Blocks[0].Insts = slices.Insert(f.Blocks[0].Insts, 0, local, f.NewValue(ir.Store, l.Void, g.Init, local))
	}
	return changed
}

// dropHandleStores removes the stores of references to globals that none is read from, and the constructors
// that did nothing else.
func (l *Legalizer) dropHandleStores() {
	_, read := l.usersOfGlobals()
	l.EachFunc(func(f *ir.Func) {
		t, changed := l.newTracer(), f.HasInst(isBinding)
		l.expand(f, func(_ builder, in *ir.Value) *ir.Value {
			pointer, _ := movesReference(in)
			if pointer != nil && in.Op == ir.Store {
				spot := t.fixedSpot(pointer)
				if spot != nil && spot.root.Op == ir.GlobalVar && !read[spot.root] {
					changed = true
					return nil
				}
			}
			return in
		})
		if changed {
			l.sweep(f, nil)
		}
	})
	list := l.Lookup(constructorsName)
	if list == nil || list.Init == nil {
		return
	}
	acts := map[*ir.Func]bool{}
	for _, f := range l.calleesFirst() {
		acts[f] = f.HasInst(func(in *ir.Value) bool {
			callee := in.Callee()
			if callee != nil && !callee.IsDeclaration() {
				return acts[callee]
			}
			return !isPure(in) && !in.Op.IsTerminator() && in.Type.Kind != ir.TokenKind && !in.Intrinsic().IsDebug()
		})
	}
	for _, record := range list.Init.Args {
		if len(record.Args) > 1 && acts[record.Args[1].Func()] {
			l.Within(record.Args[1].Func(), func(*ir.Func) {
				l.Refuse("give static variables constant initial values", "a library cannot run this constructor")
			})
		}
	}
	l.RemoveGlobals(func(g *ir.Global) bool { return g == list })
}
