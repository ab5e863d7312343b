package roundtrip

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/builtin/mangle"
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
	floatFunctions = " acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil copysign cos cosh cospi cross " +
		"degrees distance erf erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmax fmin fmod " +
		"hypot ilogb ldexp length lgamma log log10 log1p log2 logb mad maxmag minmag mix nextafter normalize pow pown powr radians " +
		"remainder rint rootn round rsqrt sign sin sinh sinpi smoothstep sqrt step tan tanh tanpi tgamma trunc "
	signlessFunctions = " bitselect clz ctz nan popcount rotate select shuffle shuffle2 get_enqueued_local_size " +
		"get_global_id get_global_linear_id get_global_offset get_global_size get_group_id get_local_id get_local_linear_id " +
		"get_local_size get_num_groups get_work_dim get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups " +
		"get_sub_group_id get_sub_group_local_id get_sub_group_size get_image_array_size get_image_channel_data_type " +
		"get_image_channel_order get_image_depth get_image_dim get_image_height get_image_width "
	signedFunctions = " abs abs_diff add_sat clamp dot hadd mad24 mad_hi mad_sat max min mul24 mul_hi rhadd sub_sat upsample "
	relations       = " isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal " +
		"isnotequal isordered isunordered signbit "
	signlessEffects = " async_work_group_copy async_work_group_strided_copy atomic_add atomic_and atomic_cmpxchg atomic_dec " +
		"atomic_inc atomic_or atomic_sub atomic_xchg atomic_xor barrier fract frexp lgamma_r mem_fence modf prefetch remquo sincos " +
		"wait_group_events read_imagef read_imageh read_imagei read_imageui write_imagef write_imageh write_imagei write_imageui "
	signedEffects = " atomic_max atomic_min "

	// sameNamedIntrinsics are the llvm.* that are the OpenCL function of the same name.
	sameNamedIntrinsics = " acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma ldexp log log10 log2 pow " +
		"rint round sin sinh sqrt tan tanh trunc "
	hintIntrinsics = " assume donothing sideeffect prefetch lifetime.start lifetime.end invariant.start invariant.end " +
		"experimental.noalias.scope.decl experimental.convergence.entry experimental.convergence.anchor " +
		"experimental.convergence.loop var.annotation fake.use "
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
	{"isequal", ir.FOEQ}, {"isnotequal", ir.FUNE}, {"isgreater", ir.FOGT}, {"isgreaterequal", ir.FOGE}, {"isless", ir.FOLT},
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
			m = builtinMeaning(f.Name, len(f.Params))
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
	case name == "fshl":
		return meaning{family: arithmetic, name: string(intrinsic)}
	}
	for _, row := range renamedIntrinsics {
		if row.intrinsic == name {
			return meaning{family: arithmetic, name: row.name, unsigned: slices.Repeat([]bool{row.unsigned}, params)}
		}
	}
	return meaning{family: effect, name: f.Name} // what looks like a type's suffix may be a part of its name
}

func builtinMeaning(symbol string, params int) meaning {
	if symbol == "__translate_sampler_initializer" {
		return meaning{family: arithmetic, name: symbol}
	}
	name, ok := mangle.Base(symbol)
	if !ok {
		return meaning{}
	}
	if rest, old := strings.CutPrefix(name, "atom_"); old {
		name = "atomic_" + rest
	} else if name == "work_group_barrier" {
		name = "barrier"
	}
	m, signMatters := meaning{name: name}, false
	approximate := strings.TrimPrefix(strings.TrimPrefix(name, "native_"), "half_")
	switch {
	case listed(floatFunctions, approximate), listed(signlessFunctions, name), approximate != name && listed(" divide recip ", approximate):
		m.family = arithmetic
	case listed(signedFunctions, name):
		m.family, signMatters = arithmetic, true
	case listed(relations, name):
		m.family = relation
	case name == "any" || name == "all":
		m.family = reduction
	case parseConversion(name).ok:
		m.family, signMatters = conversion, true
	case listed(signlessEffects, name), isVectorAccess(name):
		m.family = effect
	case strings.HasPrefix(name, "sub_group_"), strings.HasPrefix(name, "work_group_"):
		m.family, m.collective, signMatters = effect, true, strings.HasSuffix(name, "_min") || strings.HasSuffix(name, "_max")
	case listed(signedEffects, name):
		m.family, signMatters = effect, true
	default:
		return meaning{}
	}
	return m.withParameters(symbol, params, signMatters)
}

func (m meaning) withParameters(symbol string, params int, signMatters bool) meaning {
	signature, ok := mangle.Parse(symbol)
	if !ok || len(signature.Params) != params || params == 0 && !strings.HasPrefix(m.name, "get_") && m.family != effect {
		return meaning{}
	}
	for _, p := range signature.Params {
		if signMatters {
			m.unsigned = append(m.unsigned, p.IsUnsigned())
		}
		if p.Kind == mangle.Named {
			m.images += " " + p.Name
		}
	}
	if strings.HasPrefix(m.name, "async_") && params > 0 { // it counts elements, whose type an opaque pointer does not keep
		m.name += " " + signless(signature.Params[0])
	}
	if m.name == "upsample" { // the low half is always unsigned
		m.unsigned = m.unsigned[:1]
	}
	return m
}

// signless spells the number or vector that a parameter points to, without its sign.
func signless(pointer *mangle.Type) string {
	if pointer.Elem == nil {
		return ""
	}
	return strings.NewReplacer("Dh", "Dh", "h", "c", "t", "s", "j", "i", "m", "l").Replace(pointer.Elem.String())
}

func isVectorAccess(name string) bool {
	for _, prefix := range [...]string{"vloada_half", "vstorea_half", "vload_half", "vstore_half", "vload", "vstore"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			rest = strings.TrimLeft(rest, "123468")
			return rest == "" || listed(" _rte _rtz _rtp _rtn ", rest)
		}
	}
	return false
}

// convertName is what the name of a convert_ builtin says.
type convertName struct {
	ok, unsigned, float bool
	plain               bool // it neither saturates nor rounds in another way than a cast
}

func parseConversion(name string) convertName {
	rest, ok := strings.CutPrefix(name, "convert_")
	result, modes, _ := strings.Cut(rest, "_")
	result = strings.TrimRight(result, "123468")
	c := convertName{unsigned: strings.HasPrefix(result, "u"), float: listed(" half float double ", result)}
	rounding := strings.TrimPrefix(strings.TrimPrefix(modes, "sat"), "_")
	c.ok = ok && (c.float || listed(" char short int long ", strings.TrimPrefix(result, "u"))) &&
		(rounding == "" || listed(" rte rtz rtp rtn ", rounding))
	c.plain = modes == "" || c.float && modes == "rte" || !c.float && modes == "rtz"
	return c
}
