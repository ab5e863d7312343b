package release

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// overloadCandidates lists the types that an intrinsic's name may spell: the result, the parameters, and last a result's members.
func overloadCandidates(signature *ir.Type) []*ir.Type {
	candidates := append([]*ir.Type{signature.Elem}, signature.Fields...)
	if signature.Elem.Kind == ir.StructKind {
		candidates = append(candidates, signature.Elem.Fields...)
	}
	return candidates
}

// lateOverload describes an intrinsic whose pointers were in address space 0
// until its name began to spell them. Places index overloadCandidates.
type lateOverload struct {
	since         ir.Release
	before, after []int
}

func lateOverloads(i ir.Intrinsic) lateOverload {
	switch i {
	case "llvm.var.annotation":
		return lateOverload{16, nil, []int{1, 2}}
	case "llvm.ptr.annotation", "llvm.annotation":
		return lateOverload{16, []int{0}, []int{0, 2}}
	case "llvm.stacksave":
		return lateOverload{18, nil, []int{0}}
	case "llvm.stackrestore":
		return lateOverload{18, nil, []int{1}}
	case "llvm.va_start", "llvm.va_end", "llvm.va_copy":
		return lateOverload{19, nil, []int{1}}
	case "llvm.thread.pointer":
		return lateOverload{21, nil, []int{0}}
	}
	return lateOverload{}
}

// follows reports whether a place has the type of a result that was always overloaded.
func (l lateOverload) follows(place int) bool { return place == 1 && len(l.before) > 0 }

// nameSince returns the first release in which an intrinsic's name spells as many types as f's does.
func nameSince(f *ir.Func) ir.Release {
	late := lateOverloads(f.Intrinsic)
	places, _ := matchSuffix(f.Name()[len(f.Intrinsic):], f.Elem)
	if len(places) > len(late.before) {
		return max(late.since, First)
	}
	return First
}

// overload is an intrinsic and, if its name depends on the release, the places of the types that it spells.
type overload struct {
	f        *ir.Func
	places   []int
	known    bool
	reshaped bool
}

// findOverloads must run while the types still are those that the names spell.
func (c *converter) findOverloads() []overload {
	var found []overload
	for _, f := range c.m.Funcs {
		if f.Intrinsic == "" {
			continue
		}
		o := overload{f: f, reshaped: len(c.reshaped) > 0 && c.reshaped[0] == f}
		if o.reshaped {
			c.reshaped = c.reshaped[1:]
		}
		o.places, o.known = c.overloadPlaces(f)
		found = append(found, o)
	}
	return found
}

func (c *converter) overloadPlaces(f *ir.Func) (places []int, known bool) {
	late := lateOverloads(f.Intrinsic)
	switch {
	case late.since > c.target:
		places = late.before
	case late.since != 0:
		places = late.after
	case f.Intrinsic.IsLifetime():
		places = []int{len(f.Params)}
	case f.Intrinsic == "llvm.memcpy" || f.Intrinsic == "llvm.memmove":
		places = []int{1, 2, 3}
	case f.Intrinsic == "llvm.memset":
		places = []int{1, 3}
	case f.Intrinsic == "llvm.prefetch":
		places = []int{1}
	case f.Intrinsic == "llvm.invariant.start" || f.Intrinsic == "llvm.invariant.end": // an earlier pointer is not spelled
		places = []int{len(f.Params)}
	default:
		return matchSuffix(f.Name()[len(f.Intrinsic):], f.Elem)
	}
	return places, len(places) == 0 || slices.Max(places) <= len(f.Params)
}

// matchSuffix finds which types of a signature a name spells, which it does in their order.
func matchSuffix(suffix string, signature *ir.Type) (places []int, ok bool) {
	candidates, members := overloadCandidates(signature), 1+len(signature.Fields)
	try := func(from, to int) {
		for place := from; place < to && suffix != ""; place++ {
			rest, ok := cutSpelling(suffix, candidates[place])
			if ok {
				places, suffix = append(places, place), rest
			}
		}
	}
	try(0, 1)
	try(members, len(candidates))
	try(1, members)
	return places, suffix == ""
}

// cutSpelling removes t's spelling from the start of suffix. A pointer's may have any pointee or none.
func cutSpelling(suffix string, t *ir.Type) (string, bool) {
	_, parts := t.Extent()
	if parts < uint64(len(suffix)) {
		rest, ok := strings.CutPrefix(suffix, ir.Intrinsic("").Overloaded(t))
		if ok && (rest == "" || rest[0] == '.') {
			return rest, true
		}
	}
	if !t.Scalar().IsPointer() {
		return "", false
	}
	rest, ok := strings.CutPrefix(suffix, ir.Intrinsic("").Overloaded(t.Plain()))
	if !ok || rest != "" && rest[0] >= '0' && rest[0] <= '9' {
		return "", false
	}
	end := strings.IndexByte(rest, '.')
	if end >= 0 {
		return rest[end:], true
	}
	return "", true
}

func (c *converter) renameIntrinsics(overloads []overload) {
	var renames []rename
	for _, o := range overloads {
		name := o.f.Name()
		if o.known {
			candidates, types := overloadCandidates(o.f.Elem), make([]*ir.Type, len(o.places))
			for i, place := range o.places {
				types[i] = candidates[place]
				if !c.m.Typed {
					types[i] = types[i].Plain()
				}
			}
			name = o.f.Intrinsic.Overloaded(types...)
		}
		name = c.nameInTarget(name)
		if name != o.f.Name() || o.reshaped {
			renames = append(renames, rename{o.f, name})
		}
	}
	renameAll(c.m, renames)
}

func (c *converter) nameInTarget(name string) string {
	for _, row := range renamedIntrinsics {
		rest, ok := strings.CutPrefix(name[len("llvm."):], row.now)
		if ok && c.target < row.since {
			return "llvm." + row.old + rest
		}
	}
	return name
}
