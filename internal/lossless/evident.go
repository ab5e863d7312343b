package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// A claim that an edit reaches still stays if the code shows it to be true, whatever values come.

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

// staysUnsigned reports whether an address's flags follow from the SPIR-V: it is in bounds, and no index is negative.
func staysUnsigned(address, plain *ir.Value) bool {
	mayBeNegative := func(index *ir.Value) bool {
		return index.Op != ir.ZExt && (index.Op != ir.ConstInt || index.Signed() < 0)
	}
	return plain.Flags.Has(ir.InBounds) && !slices.ContainsFunc(address.Args[1:], mayBeNegative)
}

// isEvidentTail reports whether a call cannot reach the frame of its caller.
func (w *flow) isEvidentTail(call *node) bool {
	a := w.accessOf(call.Value)
	return (a.reads|a.writes)&call.home.frame == 0
}

// aliasesAll reports whether a !tbaa tag is that of char, below which clang puts every other type.
func aliasesAll(tag *ir.Metadata) bool {
	return tag.At(0) == tag.At(1) && tag.At(0).At(0).Text() == "omnipotent char"
}

// tagging holds the !tbaa tags under which some accesses reach each region. It leaves out char.
type tagging struct {
	first [64]*ir.Metadata // by region
	mixed state            // the regions that have others too
}

func (t *tagging) add(tag *ir.Metadata, regions state) {
	for i, first := range t.first {
		if first == nil && regions>>i&1 != 0 {
			t.first[i] = tag
		}
	}
	t.mixed |= t.against(tag, regions)
}

// against returns those of the regions that have another tag.
func (t *tagging) against(tag *ir.Metadata, regions state) state {
	others := t.mixed
	for i, first := range t.first {
		if first != nil && first != tag {
			others |= 1 << i
		}
	}
	return others & regions
}

// taggedAccesses is the tags of all that may run in one launch with a routine.
type taggedAccesses struct{ reads, writes tagging }

func (c claims) taggedAccessesOf(r *routine) *taggedAccesses {
	t := &taggedAccesses{}
	if !r.isOnlyLaunched() {
		t.writes.mixed = memory // a caller has tags of its own
	}
	for _, n := range r.insts {
		a := c.accessOf(n.Value)
		tag := c.m.AttachedNamed(n.Value, "tbaa")
		switch {
		case n.Op.IsCall() && !c.isBuiltin(n.Value), c.m.AttachedNamed(n.Value, "tbaa.struct") != nil:
			t.reads.mixed |= a.reads
			t.writes.mixed |= a.writes
		case tag != nil && !aliasesAll(tag):
			t.reads.add(tag, a.reads)
			t.writes.add(tag, a.writes)
		}
	}
	return t
}

// admit reports whether a tag holds wherever in its regions an access goes: nothing of another type depends on it.
func (t *taggedAccesses) admit(tag *ir.Metadata, a access) bool {
	return aliasesAll(tag) || t.writes.against(tag, a.reads|a.writes)|t.reads.against(tag, a.writes) == 0
}
