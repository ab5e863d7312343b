package pointee

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// types answers questions about a module's types, and remembers the answers.
type types struct {
	m       *ir.Module
	facts   []typeFacts // by type ID
	scratch []*ir.Type
}

type typeFacts struct {
	open     bool // it holds a pointer with no hint, outside identified structs
	carrier  bool // it is a pointer, or an array or vector of carriers
	involved bool // it holds a pointer anywhere, or is an identified struct, which may
	handle   bool // it is the struct behind an image or the like, or a carrier that leads to one
	filled   term // an open type with i8 for each missing hint
	pointers [ir.GenericSpace + 1]term
}

func (ts *types) of(t *ir.Type) *typeFacts {
	if int(t.ID) >= len(ts.facts) {
		ts.learnNewTypes()
	}
	return &ts.facts[t.ID]
}

// learnNewTypes needs no recursion, because a literal type is newer than its parts.
func (ts *types) learnNewTypes() {
	news := ts.m.Types()[len(ts.facts):]
	ts.facts = slices.Grow(ts.facts, len(news))
	for _, t := range news {
		var facts typeFacts
		switch {
		case t.Identified:
			facts.involved, facts.handle = true, isHandleStruct(t)
		case t.IsPointer() && t.Elem == nil:
			facts.open, facts.carrier, facts.involved = true, true, true
		case t.IsPointer() || t.IsVector() || t.Kind == ir.ArrayKind:
			elem := &ts.facts[t.Elem.ID]
			facts.open, facts.carrier, facts.handle = elem.open, elem.carrier || t.IsPointer(), elem.handle
			facts.involved = elem.involved || t.IsPointer()
		default:
			facts.open = t.Elem != nil && ts.isOpen(t.Elem) || slices.ContainsFunc(t.Fields, ts.isOpen)
			facts.involved = t.Elem != nil && ts.isInvolved(t.Elem) || slices.ContainsFunc(t.Fields, ts.isInvolved)
		}
		ts.facts = append(ts.facts, facts)
	}
}

func isHandleStruct(t *ir.Type) bool {
	return t.Opaque && (strings.HasPrefix(t.Name, "opencl.") || strings.HasPrefix(t.Name, "spirv."))
}

func (ts *types) isOpen(t *ir.Type) bool { return ts.of(t).open }

func (ts *types) isInvolved(t *ir.Type) bool { return ts.of(t).involved }

func (ts *types) typeOf(t term) *ir.Type { return ts.m.Types()[^t] }

// fill returns t with i8 for each missing hint.
func (ts *types) fill(t *ir.Type) *ir.Type {
	facts := ts.of(t)
	if !facts.open {
		return t
	} else if facts.filled != noTerm {
		return ts.typeOf(facts.filled)
	}
	var filled *ir.Type
	if t.IsPointer() && t.Elem == nil {
		filled = ts.withPointee(t, ts.m.I8)
	} else {
		filled = ts.m.MapParts(t, ts.fill)
	}
	ts.of(t).filled = exact(filled)
	return filled
}

func (ts *types) fillStructs() {
	for _, t := range ts.m.Structs {
		if slices.ContainsFunc(t.Fields, ts.isOpen) {
			fields := make([]*ir.Type, len(t.Fields))
			for i, field := range t.Fields {
				fields[i] = ts.fill(field)
			}
			t.SetBody(t.Packed, fields)
		}
	}
}

// withPointee returns the pointer, or vector of pointers, that is t with another pointee.
func (ts *types) withPointee(t, pointee *ir.Type) *ir.Type {
	switch {
	case t.IsVector():
		return ts.m.Like(t, ts.withPointee(t.Elem, pointee))
	case t.Elem == pointee:
		return t
	case t.Space > ir.GenericSpace:
		return ts.m.PointerTo(pointee, t.Space)
	}
	cached := &ts.of(pointee).pointers[t.Space]
	if *cached == noTerm {
		*cached = exact(ts.m.PointerTo(pointee, t.Space))
	}
	return ts.typeOf(*cached)
}

// signatureOf returns the type of a function that takes exactly these values.
func (ts *types) signatureOf(result *ir.Type, args []*ir.Value, variadic bool) *ir.Type {
	ts.scratch = ts.scratch[:0]
	for _, arg := range args {
		ts.scratch = append(ts.scratch, arg.Type)
	}
	return ts.m.FuncType(result, ts.scratch, variadic)
}

// fits reports whether t has every hint that pattern has.
func fits(t, pattern *ir.Type) bool {
	for ; t != pattern && ir.Same(t, pattern); t, pattern = t.Elem, pattern.Elem {
		if pattern == pattern.Plain() {
			return true
		}
		if len(pattern.Fields) > 0 || t.Elem == nil {
			return false
		}
	}
	return t == pattern
}
