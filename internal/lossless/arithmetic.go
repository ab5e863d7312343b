package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// An edit of arithmetic changes numbers, but not which memory the code can reach or how it uses a pointer.
// So it costs only the claims about numbers and about the path taken, and only where its results flow.

const numberFlags = ir.NUW | ir.NSW | ir.Exact | ir.Disjoint | ir.NonNeg | ir.SameSign | ir.NoNaNs | ir.NoInfs

// numberAttributes rest on values, or on the path that they choose.
var numberAttributes = []ir.AttrKind{
	ir.AttrRange, ir.AttrNoFPClass, ir.AttrReturned, ir.AttrNoReturn, ir.AttrSpeculatable, ir.AttrInitializes,
	ir.AttrNoCreateUndefOrPoison, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrNonNull,
}

var numberAttachments = []string{
	"range", "nofpclass", "nonnull", "align", "dereferenceable", "dereferenceable_or_null", "callees", "invariant.load",
}

// isArithmetic reports whether an instruction only computes a number from numbers, and no operands make that undefined.
func isArithmetic(in *ir.Value) bool {
	switch in.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FSub, ir.FMul, ir.FNeg, ir.ZExt, ir.SExt, ir.Trunc:
		return true
	}
	return false
}

// mayBeArithmetic is for a dropped entry, whose op is lost unless the note has it.
func (e *entry) mayBeArithmetic() bool {
	if e.has&hasOp != 0 {
		return isArithmetic(e.Value)
	}
	return e.has&isLabel == 0 && e.result != none && e.Attrs == nil && e.Order() == ir.NotAtomic
}

// editedArithmetic returns the instructions that an edit has brought in, if it has changed nothing but arithmetic.
func (s *stitcher) editedArithmetic() (edited map[*ir.Value]bool, only bool) {
	edited = map[*ir.Value]bool{}
	for _, g := range s.defs {
		fn := g.body
		switch {
		case g.failed || g.edited || fn != nil && fn.useless:
			return nil, false
		case fn == nil || fn.intact:
			continue
		}
		kept := map[*ir.Value]bool{}
		for _, e := range fn.entries {
			if e.dropped && !e.mayBeArithmetic() {
				return nil, false
			}
			kept[e.Value] = !e.dropped
		}
		found := len(edited)
		for in := range fn.f.Insts() {
			if kept[in] {
				continue
			}
			if !isArithmetic(in) {
				return nil, false
			}
			edited[in] = true
		}
		if len(edited) == found {
			return nil, false // it only removed something, so nothing marks where that was used
		}
	}
	return edited, len(edited) > 0 && !s.initializersChanged
}

// flow finds the instructions of one function whose operands an edit may have changed.
type flow struct {
	users   map[*ir.Value][]*ir.Value
	blockOf map[*ir.Value]*ir.Block
	reached map[*ir.Value]bool
	work    []*ir.Value

	readers []*ir.Value        // the loads and calls, until the first write of something changed reaches them all
	entered map[*ir.Block]bool // those that follow a changed branch
}

// downstream returns what edited instructions reach: their users, all that reads memory once one of those
// writes it, and all that follows a branch on one. A function with no edit of its own is reached as a whole.
func downstream(f *ir.Func, edited map[*ir.Value]bool, isCalled bool) map[*ir.Value]bool {
	w := flow{
		users: map[*ir.Value][]*ir.Value{}, blockOf: map[*ir.Value]*ir.Block{},
		reached: map[*ir.Value]bool{}, entered: map[*ir.Block]bool{},
	}
	whole := isCalled || !f.HasInst(func(in *ir.Value) bool { return edited[in] })
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			w.blockOf[in] = b
			for _, arg := range in.Args {
				w.users[arg] = append(w.users[arg], in)
			}
			if in.Op == ir.Load || writesMemory(in) {
				w.readers = append(w.readers, in)
			}
			if whole || edited[in] {
				w.reach(in)
			}
		}
	}
	for len(w.work) > 0 {
		in := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		w.follow(in)
	}
	return w.reached
}

func (w *flow) reach(values ...*ir.Value) {
	for _, v := range values {
		if !w.reached[v] {
			w.reached[v] = true
			w.work = append(w.work, v)
		}
	}
}

func (w *flow) follow(in *ir.Value) {
	w.reach(w.users[in]...)
	if writesMemory(in) {
		w.reach(w.readers...)
		w.readers = nil
	}
	if !in.Op.IsTerminator() {
		return
	}
	for next := range w.blockOf[in].Succs() {
		if !w.entered[next] {
			w.entered[next] = true
			w.reach(next.Insts...)
		}
	}
}

func writesMemory(in *ir.Value) bool {
	if in.Op.IsCall() {
		return in.Callee() == nil || in.Callee().Attrs.OfFunc().Memory() != 0
	}
	return in.Op == ir.Store || in.Op == ir.AtomicRMW || in.Op == ir.CmpXchg
}

// dropNumberClaims is dropClaims for an edit of arithmetic alone.
func (s *stitcher) dropNumberClaims(edited map[*ir.Value]bool) {
	affected := s.affected()
	isEdited := func(in *ir.Value) bool { return edited[in] }
	fed := s.fedByEdits(affected, isEdited)
	for _, g := range s.defs {
		fn := g.body
		if fn == nil || !affected[g.Global] {
			continue
		}
		g.Attrs = without(numberAttributes, g.Attrs, s.twinOf(g).Attrs)
		reached := downstream(fn.f, edited, fed[fn.f])
		s.dropClaimsOfBody(fn, func(e *entry) bool {
			if reached[e.Value] {
				s.dropNumberClaimsOf(e, s.plainOf(fn, e))
			}
			return reached[e.Value]
		})
	}
}

// fedByEdits returns the edited functions that can get changed numbers as arguments or through memory too:
// all of them if there are several, and else one that the module calls.
func (s *stitcher) fedByEdits(affected map[*ir.Global]bool, isEdited func(*ir.Value) bool) map[*ir.Func]bool {
	edits := slices.DeleteFunc(slices.Clone(s.m.Funcs), func(f *ir.Func) bool { return !f.HasInst(isEdited) })
	fed := map[*ir.Func]bool{}
	for _, f := range edits {
		fed[f] = len(edits) > 1
	}
	for _, f := range s.m.Funcs {
		for in := range f.Insts() {
			if affected[&f.Global] && in.Callee() != nil {
				fed[in.Callee()] = true
			}
		}
	}
	return fed
}

func (s *stitcher) dropNumberClaimsOf(e *entry, plain *ir.Value) {
	e.Flags &^= (numberFlags | ir.InBounds | ir.NUSW) &^ plain.Flags &^ evidentFlags(e.Value, plain)
	if e.Attrs != nil {
		claimed := e.Attrs
		e.Attrs = without(numberAttributes, claimed, nil)
		for i, arg := range e.CallArgs() {
			if i < len(claimed.Params) && arg.StripCasts().Op == ir.Alloca {
				e.Attrs.Params[i] = claimed.Params[i] // no number moves a variable
			}
		}
	}
	s.detach(e, numberAttachments)
	s.dropPoisonArgument(e)
}

// evidentFlags returns those that hold of an instruction whatever numbers reach it.
func evidentFlags(in, plain *ir.Value) ir.Flags {
	switch {
	case in.Op == ir.GetElementPtr && staysUnsigned(in, plain):
		return ir.NUW | ir.NUSW
	case (in.Op == ir.ZExt || in.Op == ir.UIToFP) && clearHighBits(in.Args[0]) > 0:
		return ir.NonNeg
	case in.Op == ir.Trunc && clearHighBits(in.Args[0]) >= uint64(in.Args[0].Type.Scalar().Bits-in.Type.Scalar().Bits):
		return ir.NUW
	}
	return 0
}

// clearHighBits returns how many of a value's highest bits a shift by a constant has made zero.
func clearHighBits(v *ir.Value) uint64 {
	if v.Op != ir.LShr {
		return 0
	}
	bits, isConstant := v.Args[1].SplatUint()
	if !isConstant {
		return 0
	}
	return bits
}

// staysUnsigned reports whether an address's flags follow from what the SPIR-V says: it is in bounds, and no index is negative.
func staysUnsigned(address, plain *ir.Value) bool {
	mayBeNegative := func(index *ir.Value) bool {
		return index.Op != ir.ZExt && (index.Op != ir.ConstInt || index.Signed() < 0)
	}
	return plain.Flags.Has(ir.InBounds) && !slices.ContainsFunc(address.Args[1:], mayBeNegative)
}
