package index

import (
	"iter"
	"math"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/spvbin"
)

// Link applies one decoration or execution mode to one id, directly or through a group.
type Link struct {
	At     uint32 // where the instruction that states it is
	Member int32  // the member of a struct that it is for, or Whole, or Mode
	next   uint32 // index in Index.links; the last of an id leads to its first
}

// The values of Link.Member that are no member of a struct.
const (
	Whole = -1 // a decoration of the id as a whole
	Mode  = -2 // an execution mode
)

func member(number uint32) int32 { return int32(min(number, math.MaxInt32)) }

// HasLinks reports whether the id has a decoration or an execution mode.
func (e *Entry) HasLinks() bool { return e.links != 0 }

// NumLinks bounds what [Entry.LinkKey] returns.
func (x *Index) NumLinks() int { return len(x.links) + 1 }

// LinkKey returns a small number that no other id with links has, or 0 for an id that has none.
func (e *Entry) LinkKey() uint32 { return e.links }

// Links yields the decorations and execution modes of an id, in the module's order.
func (x *Index) Links(e *Entry) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for place := e.links; place != 0; {
			place = x.links[place-1].next + 1
			if !yield(x.links[place-1]) || place == e.links {
				return
			}
		}
	}
}

// Inst returns the instruction that states what a link applies.
func (x *Index) Inst(l Link) spvbin.Inst {
	in, _ := x.Module.InstAt(int(l.At))
	return in
}

func (b *builder) link(target, at uint32, member int32) {
	e := b.entry(target)
	added := uint32(len(b.links))
	first := added
	if e.links != 0 {
		last := &b.links[e.links-1]
		first, last.next = last.next, added
	}
	b.links = grow.Append(b.links, Link{At: at, Member: member, next: first})
	e.links = added + 1
}

func (b *builder) linkGroup(group, target uint32, member int32) {
	if b.Definition(group).Op != spvbin.OpDecorationGroup {
		b.invalid("needs a group that is defined before it, and %%%d is none", group)
	}
	if target == group {
		b.invalid("applies a group to itself")
	}
	most := limit.Expansion + 16*uint64(len(b.Module.Words))
	for l := range b.Links(b.Of(group)) {
		b.grouped++
		if b.grouped > most {
			pos := diag.At(b.current().Offset())
			diag.Bail(limit.Exceeded(pos, "the number of decorations that groups apply", b.grouped, most))
		}
		if l.Member == Whole {
			b.link(target, l.At, member)
		}
	}
}
