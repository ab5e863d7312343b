package lossless

import (
	"iter"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// The notes' claims were true of the original. One stays true wherever the edited code computes what the original
// did, so a flow starts at each edit and follows it through operands, branches, memory and calls to all that may not.

// node is a value or an instruction of the rebuilt module, with what an edit may have done to it.
type node struct {
	*ir.Value

	home  *routine // nil unless it is a parameter or an instruction
	users []*node
	next  []*node // the instructions that may run after it

	edited  bool  // the notes do not describe it
	fed     bool  // an operand, or the result that its callee gives, may differ
	changed bool  // its result or its effect may differ
	before  state // what may differ when it starts
	after   state // and when it ends

	undefined lanes // those of its result that may be undef or poison
	spoiled   bool  // they may be so where the original's were not
	promised  bool  // the original's were not, since it said noundef of them
}

// rerouted reports whether an instruction may run where the original did not.
func (n *node) rerouted() bool { return n.edited || n.before&path != 0 }

// routine is a defined function.
type routine struct {
	*ir.Func

	params, insts []*node
	calls         []*node // those that name it

	frame        state  // the regions of its allocas, and of arguments that lie in memory
	access       access // of all its instructions and callees
	synchronizes bool   // it may see what another work-item wrote in any part of it
	holdsEdit    bool   // it or a callee was edited, so any call of it may end differently
	reshaped     bool   // an edit may have removed one of its accesses or paths

	group           *group
	undefinedResult lanes
	spoiledResult   bool
}

// group is the routines that calls join, and what they may leave in memory for each other.
type group struct {
	readers   []*node
	undefined state // the regions into which they may store an undefined value
	spoiled   state // and those that may be undefined where the original's were not
}

// flow holds a module's nodes.
type flow struct {
	nodes    map[*ir.Value]*node
	routines []*routine
	byFunc   map[*ir.Func]*routine
	imports  map[*ir.Func]bool // the declarations that are no builtins
	indirect []*node           // the calls that may reach any routine, until an edit has fed them
	allocas  map[*ir.Value]state
	regions  state // those that exist

	everywhere state // what may differ at the start of each routine
	written    state // by the instructions that changed
	work       []*node
}

func newFlow(m *ir.Module, imports map[*ir.Func]bool) *flow {
	w := &flow{
		nodes: map[*ir.Value]*node{}, byFunc: map[*ir.Func]*routine{}, imports: imports, allocas: map[*ir.Value]state{},
	}
	for _, f := range m.Funcs {
		if !f.IsDeclaration() {
			w.addRoutine(f)
		}
	}
	w.regions = memory &^ variables
	for g := range m.Globals() {
		if g.Op == ir.GlobalVar && !g.Constant && g.Type.Space != ir.LocalSpace {
			w.regions = memory
		}
		if g.Init != nil {
			w.link(w.node(&g.Value), g.Init)
		}
	}
	for _, r := range w.routines {
		w.linkRoutine(r)
	}
	w.summarize()
	for _, r := range w.routines {
		w.gather(r)
	}
	return w
}

func (w *flow) node(v *ir.Value) *node {
	n := w.nodes[v]
	if n != nil {
		return n
	}
	n = &node{Value: v}
	w.nodes[v] = n
	if v.IsConstant() && !v.IsGlobal() {
		for _, part := range v.Args {
			w.link(n, part)
		}
	}
	return n
}

func (w *flow) link(user *node, operand *ir.Value) {
	used := w.node(operand)
	used.users = append(used.users, user)
}

func (w *flow) addRoutine(f *ir.Func) {
	r := &routine{Func: f}
	local := func(v *ir.Value) *node {
		n := w.node(v)
		n.home = r
		return n
	}
	for _, param := range f.Params {
		r.params = append(r.params, local(param))
	}
	isByValue := func(param *ir.Value) bool { return f.Attrs.OfParam(int(param.Bits())).Has(ir.AttrByVal) }
	if f.Elem.Variadic || slices.ContainsFunc(f.Params, isByValue) {
		r.frame = private
	}
	for in := range f.Insts() {
		r.insts = append(r.insts, local(in))
		if in.Op == ir.Alloca {
			w.allocas[in] = allocaRegion(len(w.allocas))
			r.frame |= w.allocas[in]
		}
	}
	w.routines = append(w.routines, r)
	w.byFunc[f] = r
}

func (w *flow) linkRoutine(r *routine) {
	for i, n := range r.insts {
		for _, arg := range n.Args {
			if arg.Op == ir.Label {
				n.next = w.appendStart(n, arg.Block())
			} else {
				w.link(n, arg)
			}
		}
		if !n.Op.IsTerminator() {
			n.next = r.insts[i+1 : i+2]
		}
		callee := w.byFunc[n.Callee()]
		if callee != nil {
			callee.calls = append(callee.calls, n)
		}
		if isIndirect(n.Value) {
			w.indirect = append(w.indirect, n)
		}
	}
}

func (w *flow) appendStart(n *node, block *ir.Block) []*node {
	if n.Op == ir.Phi {
		return nil
	}
	return append(n.next, w.node(block.Insts[0]))
}

// isIndirect reports whether a call may run a function that it does not name as its callee.
func isIndirect(in *ir.Value) bool {
	isFunction := func(arg *ir.Value) bool { return arg.StripCasts().Op == ir.Function }
	return in.Op.IsCall() && (in.Callee() == nil || slices.ContainsFunc(in.CallArgs(), isFunction))
}

// isBuiltin reports whether a call is of a function that no module defines.
func (w *flow) isBuiltin(call *ir.Value) bool {
	return !isIndirect(call) && call.Callee().IsDeclaration() && !w.imports[call.Callee()]
}

// alwaysReturns reports whether what follows a call runs whatever the call's arguments are.
func (w *flow) alwaysReturns(call *ir.Value) bool {
	if isIndirect(call) {
		return false
	}
	attrs := call.Callee().Attrs.OfFunc()
	return attrs.Has(ir.AttrWillReturn) || w.isBuiltin(call) && !attrs.Has(ir.AttrNoReturn)
}

// edit starts a flow at an instruction that the notes do not describe, or at a global whose symbol has changed.
func (w *flow) edit(n *node) {
	n.edited = true
	w.work = append(w.work, n)
	w.holdEdit(n.home)
}

// holdEdit marks a routine and all that lead to it.
func (w *flow) holdEdit(edited *routine) {
	for work := []*routine{edited}; len(work) > 0; {
		r := work[len(work)-1]
		work = work[:len(work)-1]
		if r == nil || r.holdsEdit {
			continue
		}
		r.holdsEdit = true
		for _, call := range r.calls {
			work = append(work, call.home)
		}
		for _, call := range w.indirect {
			w.feed(call)
			work = append(work, call.home)
		}
		w.indirect = nil
	}
}

func (w *flow) feed(n *node) {
	if !n.fed {
		n.fed = true
		w.work = append(w.work, n)
	}
}

// enter adds to what may differ when an instruction starts.
func (w *flow) enter(n *node, s state) {
	if s&^n.before != 0 {
		n.before |= s
		w.work = append(w.work, n)
	}
}

// leave adds to what may differ when an instruction ends.
func (w *flow) leave(n *node, s state) {
	if s&^n.after == 0 {
		return
	}
	n.after |= s
	for _, next := range n.next {
		w.enter(next, s)
	}
	if n.home.synchronizes {
		w.enter(n.home.insts[0], s&shared)
	}
}

func (w *flow) enterAll(s state) {
	if s&^w.everywhere == 0 {
		return
	}
	w.everywhere |= s
	for _, r := range w.routines {
		w.enter(r.insts[0], s)
	}
}

// spread runs the flow to its end. Each fact only grows, so a node is visited at most once for each bit of a state.
func (w *flow) spread() {
	for len(w.work) > 0 {
		n := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		if n.IsInst() {
			w.visit(n)
		} else {
			w.change(n)
		}
	}
}

func (w *flow) change(n *node) {
	if n.changed {
		return
	}
	n.changed = true
	for _, user := range n.users {
		w.feed(user)
	}
}

func (w *flow) visit(n *node) {
	touches := w.accessOf(n.Value)
	if n.fed || n.rerouted() || n.before&touches.reads != 0 {
		w.change(n)
	}
	after := n.before
	if n.changed {
		after |= touches.writes | w.pathAfter(n)
		w.written |= touches.writes
	}
	w.leave(n, after)
	w.enterAll(after & variables & w.regions) // they outlive the call, and the kernel
	switch {
	case n.Op.IsCall():
		w.visitCall(n)
	case n.Op == ir.Ret && n.home.holdsEdit:
		w.visitReturn(n)
	}
}

// pathAfter returns what differs after a changed instruction because of the way that it takes.
func (w *flow) pathAfter(n *node) state {
	switch {
	case n.Op.IsTerminator() && n.edited:
		return path | memory // nothing tells which stores it now passes by
	case n.Op.IsTerminator() && len(n.next) > 1, n.Op.IsCall() && !w.alwaysReturns(n.Value):
		return path
	}
	return 0
}

func (w *flow) visitCall(call *node) {
	if call.changed && isIndirect(call.Value) {
		w.enterAll(path | memory)
	}
	callee := w.byFunc[call.Callee()]
	if callee == nil {
		return
	}
	entering := call.before
	if call.edited {
		entering |= path
	}
	w.enter(callee.insts[0], entering)
	for i, arg := range call.CallArgs() {
		if i < len(callee.params) && (call.rerouted() || w.node(arg).changed) {
			w.feed(callee.params[i])
		}
	}
}

// visitReturn tells a routine's callers what its edits did. What one caller brought in is that call's own affair.
func (w *flow) visitReturn(ret *node) {
	after := ret.after
	if ret.home.Attrs.OfFunc().Has(ir.AttrWillReturn) {
		after &^= path // the original went on after the call too
	}
	for _, call := range ret.home.calls {
		w.leave(call, after)
		if ret.changed {
			w.feed(call)
		}
	}
}

// insts yields the nodes of all instructions.
func (w *flow) insts() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for _, r := range w.routines {
			for _, n := range r.insts {
				if !yield(n) {
					return
				}
			}
		}
	}
}
