package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// family is a sort of declared function whose name gives its meaning.
type family uint8

const (
	ordinary   family = iota // nothing is known of it
	arithmetic               // its arguments give its result
	relation                 // likewise, and that is 0 or 1 or, in a vector, 0 or -1
	reduction                // any and all, of the top bits
	conversion
	computed // a function whose arguments give its result, and that has no other name
	effect
	hint        // it only informs the optimiser
	passThrough // a hint that returns its first argument
	record      // of debug information
)

// meaning is what the checker knows of a declaration, from the OpenCL C
// specification and LLVM's language reference. It owes nothing to the translator's tables.
type meaning struct {
	family     family
	name       string
	unsigned   []bool // by parameter; nil where signedness cannot matter
	key        uint64 // of name and unsigned together
	collective bool   // some such functions have several names
	images     string // the types of its image parameters, which typed pointers do not keep
}

// Each list has a space on both sides of each name.
const (
	// sameNamedIntrinsics are the llvm.* that are the OpenCL function of the same name.
	sameNamedIntrinsics = " acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma ldexp log log10 log2 pow " +
		"rint round sin sinh sqrt tan tanh trunc "
	hintIntrinsics = " assume donothing sideeffect prefetch lifetime.start lifetime.end invariant.start invariant.end " +
		"experimental.noalias.scope.decl experimental.convergence.entry experimental.convergence.anchor " +
		"experimental.convergence.loop var.annotation fake.use pseudoprobe "
	passThroughIntrinsics = " expect expect.with.probability annotation ptr.annotation ssa.copy "
)

var renamedIntrinsics = [...]struct {
	intrinsic, name string
	unsigned        bool
}{
	{"abs", "abs", false}, {"ctlz", "clz", false}, {"ctpop", "popcount", false}, {"cttz", "ctz", false},
	{"fmuladd", "mad", false}, {"maxnum", "fmax", false}, {"minnum", "fmin", false}, {"nearbyint", "rint", false},
	{"powi", "pown", false}, {"roundeven", "rint", false}, {"sadd.sat", "add_sat", false}, {"smax", "max", false},
	{"smin", "min", false}, {"ssub.sat", "sub_sat", false}, {"uadd.sat", "add_sat", true}, {"umax", "max", true},
	{"umin", "min", true}, {"usub.sat", "sub_sat", true},
}

// comparisons are the relations that are an fcmp.
var comparisons = [...]struct {
	name string
	pred ir.Pred
}{
	{"isequal", ir.FOEQ}, {"isnotequal", ir.FUNE}, {"isgreater", ir.FOGT}, {"isgreaterequal", ir.FOGE},
	{"isless", ir.FOLT},
	{"islessequal", ir.FOLE}, {"islessgreater", ir.FONE}, {"isordered", ir.FORD}, {"isunordered", ir.FUNO},
}

func listed(list, name string) bool {
	return !strings.Contains(name, " ") && strings.Contains(list, " "+name+" ")
}

// meaningOf returns what a call to f does. A defined function is the user's, whatever its name.
func (s *side) meaningOf(f *ir.Func) *meaning {
	known := ir.ByID(&s.builtins, f.ID)
	if *known == nil {
		var m meaning
		if f.Intrinsic != "" {
			m = intrinsicMeaning(f)
		} else if f.IsDeclaration() {
			m = builtinMeaning(f)
		}
		m.key = s.builtinKey(m.name+m.images, m.unsigned)
		*known = &m
	}
	return *known
}

func (s *side) builtinKey(name string, unsigned []bool) uint64 {
	for i, is := range unsigned {
		if is {
			name += " u" + string(rune('0'+i))
		}
	}
	return s.word("builtin " + name)
}

func intrinsicMeaning(f *ir.Func) meaning {
	intrinsic, params := f.Intrinsic, len(f.Params)
	name := strings.TrimPrefix(string(intrinsic), "llvm.")
	switch {
	case intrinsic.IsDebug():
		return meaning{family: record}
	case listed(" memcpy memmove memset stacksave stackrestore ", name): // their suffixes depend on the release
		return meaning{family: effect, name: string(intrinsic)}
	case listed(sameNamedIntrinsics, name):
		return meaning{family: arithmetic, name: name}
	case listed(hintIntrinsics, name):
		return meaning{family: hint, name: string(intrinsic)}
	case listed(passThroughIntrinsics, name):
		return meaning{family: passThrough, name: string(intrinsic)}
	case semantics.IsPure(intrinsic):
		return meaning{family: computed, name: string(intrinsic)}
	case name == "fshl":
		return meaning{family: arithmetic, name: string(intrinsic)}
	}
	for _, row := range renamedIntrinsics {
		if row.intrinsic == name {
			return meaning{family: arithmetic, name: row.name, unsigned: slices.Repeat([]bool{row.unsigned}, params)}
		}
	}
	return meaning{family: effect, name: f.Name()} // what looks like a type's suffix may be a part of its name
}

func builtinMeaning(f *ir.Func) meaning {
	if f.Name() == "__translate_sampler_initializer" && len(f.Params) == 1 && f.Params[0].Type.IsInt(32) {
		return meaning{family: arithmetic, name: f.Name()}
	}
	if semantics.IsSpecConstant(f) {
		return meaning{family: computed, name: f.Name()}
	}
	builtin, ok := opencl.Lookup(f)
	if !ok {
		return meaning{}
	}
	families := [...]family{
		opencl.Arithmetic: arithmetic, opencl.Relation: relation, opencl.Reduction: reduction,
		opencl.Conversion: conversion, opencl.Effect: effect, opencl.Collective: effect,
	}
	m := meaning{family: families[builtin.Family], name: builtin.Name, collective: builtin.Family == opencl.Collective}
	for _, p := range builtin.Params {
		if builtin.SignMatters {
			m.unsigned = append(m.unsigned, p.IsUnsigned())
		}
		if p.Kind == opencl.Named && strings.HasPrefix(p.Name, "ocl_") {
			m.images += " " + p.Name
		}
	}
	if strings.HasPrefix(m.name, "async_") { // it counts elements, whose type an opaque pointer does not keep
		element := builtin.Params[0].Elem
		m.name += fmt.Sprint(" ", element.Bits, " ", element.Lanes)
	}
	if m.name == "upsample" { // the low half is always unsigned
		m.unsigned = m.unsigned[:1]
	}
	return m
}
