package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// class says in which direction an attribute or attachment may change.
type class uint8

const (
	claim      class = iota // it may go
	constraint              // it may come
	fixed                   // it must stay
	free                    // it may come or go
	unknown                 // it may go, and nothing is known of its coming
	obscure                 // it has a meaning, and nothing is known of any change
)

func classOf(a *ir.Attr) class {
	switch a.Kind {
	case ir.AttrConvergent, ir.AttrNoDuplicate, ir.AttrReturnsTwice, ir.AttrStrictFP, ir.AttrNullPointerIsValid:
		return constraint
	case ir.AttrByVal, ir.AttrByRef, ir.AttrSRet, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrZeroExt, ir.AttrSignExt,
		ir.AttrInReg, ir.AttrNest, ir.AttrNaked, ir.AttrSwiftSelf, ir.AttrSwiftError, ir.AttrSwiftAsync,
		ir.AttrElementType, ir.AttrPresplitCoroutine:
		return fixed
	case ir.AttrAlwaysInline, ir.AttrInlineHint, ir.AttrNoInline, ir.AttrOptNone, ir.AttrOptSize, ir.AttrMinSize,
		ir.AttrOptDebug, ir.AttrCold, ir.AttrHot, ir.AttrNoBuiltin, ir.AttrNoMerge, ir.AttrUWTable, ir.AttrNoOutline,
		ir.AttrFlatten, ir.AttrNoIPA,
		ir.AttrNoProfile, ir.AttrSkipProfile, ir.AttrImmArg:
		return free
	case ir.AttrString:
		return classOfString(a)
	default:
		return claim
	}
}

func classOfString(a *ir.Attr) class {
	switch {
	case listed(" hlsl.shader hlsl.numthreads spirv.entry spirv.numthreads spirv.format ", a.Key):
		return fixed
	case a.Key == "hlsl.wavesize", strings.HasPrefix(a.Key, "VC"): // Intel's vector compute
		return obscure
	case a.Key == "correctly-rounded-divide-sqrt-fp-math" && a.Val == "true":
		return constraint
	case a.Val == "false", listed(" frame-pointer stack-protector-buffer-size min-legal-vector-width ", a.Key):
		return free
	case strings.HasSuffix(a.Key, "-math"), a.Key == "uniform-work-group-size", a.Key == "less-precise-fpmad":
		return claim
	}
	return unknown
}

// attributePair is the attributes of two functions or calls.
type attributePair struct {
	a, b               *ir.AttrList
	impliedA, impliedB *ir.AttrList // hold there too: a callee's, for a call
	params             int

	builtin   bool // its name gives the signedness of its arguments
	pure      bool // its name gives all of its effects
	uncounted bool
}

// The places of attributes, beside the parameters.
const (
	onFunction = -2
	onResult   = -1
)

func attributesAt(l *ir.AttrList, at int) ir.AttrSet {
	switch at {
	case onFunction:
		return l.OfFunc()
	case onResult:
		return l.OfResult()
	}
	return l.OfParam(at)
}

func findAttribute(like *ir.Attr, at int, lists ...*ir.AttrList) *ir.Attr {
	for _, list := range lists {
		set := attributesAt(list, at)
		for i := range set {
			if set[i].Kind == like.Kind && set[i].Key == like.Key {
				return &set[i]
			}
		}
	}
	return nil
}

func (c *comparison) compareAttributes(p place, pair attributePair) {
	var tally Tally
	for at := onFunction; at < pair.params; at++ {
		was, is := attributesAt(pair.a, at), attributesAt(pair.b, at)
		for i := range was {
			other := findAttribute(&was[i], at, pair.b, pair.impliedB)
			switch {
			case other == nil:
				tally.Lost++
				c.lostAttribute(p, &pair, at, &was[i])
			case c.sameAttribute(&was[i], other):
				tally.Kept++
			default:
				tally.Changed++
				c.changedAttribute(p, &pair, at, &was[i], other)
			}
		}
		for i := range is {
			if findAttribute(&is[i], at, pair.a) != nil {
				continue
			}
			implied := findAttribute(&is[i], at, pair.impliedA)
			if implied == nil {
				c.gainedAttribute(p, &pair, at, &is[i])
			} else if !c.sameAttribute(implied, &is[i]) {
				c.changedAttribute(p, &pair, at, implied, &is[i])
			}
		}
	}
	if !pair.uncounted {
		p.counts.Attributes.add(tally)
	}
}

// class is classOf, but for what a builtin's name settles.
func (pair *attributePair) class(at int, a *ir.Attr) class {
	if pair.pure && at == onFunction && a.Kind != ir.AttrStrictFP && a.Kind != ir.AttrNoReturn ||
		pair.builtin && (a.Kind == ir.AttrZeroExt || a.Kind == ir.AttrSignExt) {
		return free
	}
	return classOf(a)
}

func (c *comparison) lostAttribute(p place, pair *attributePair, at int, a *ir.Attr) {
	class := pair.class(at, a)
	switch {
	case a.Kind == ir.AttrInReg && isSPIR(c.b.m.Triple): // it has no registers
		p.use(ruleHint)
	case class == constraint, class == fixed, c.underalignsCopy(pair, at, a, nil):
		p.differ(Attribute, "%s lost %s", spellPlace(p, at), spellAttribute(a))
		p.last().beyondProof = class == constraint
	case class == claim:
		p.use(ruleClaim)
	case class == obscure:
		p.doubt(Attribute, "%s lost %s, and no rule covers that", spellPlace(p, at), spellAttribute(a))
	default:
		p.use(ruleHint)
	}
}

func (c *comparison) gainedAttribute(p place, pair *attributePair, at int, b *ir.Attr) {
	class := pair.class(at, b)
	switch {
	case class == constraint:
		p.use(ruleConstraint)
	case (b.Kind == ir.AttrReadOnly || b.Kind == ir.AttrWriteOnly) &&
		findAttribute(&ir.Attr{Kind: ir.AttrReadNone}, at, pair.a, pair.impliedA) != nil:
		p.use(ruleClaim)
	case class == free, b.Kind == ir.AttrAlign && b.Int == 1, b.Kind == ir.AttrNoUnwind && !c.unwinds():
		p.use(ruleHint)
	case class == unknown, class == obscure:
		p.doubt(Attribute, "%s gained %s, and no rule covers that", spellPlace(p, at), spellAttribute(b))
	default:
		p.differ(Attribute, "%s gained %s", spellPlace(p, at), spellAttribute(b))
		p.last().gainsClaim = semantics.MakesPromise(*b)
	}
}

func (c *comparison) changedAttribute(p place, pair *attributePair, at int, a, b *ir.Attr) {
	class := pair.class(at, b)
	switch {
	case class == free:
		p.use(ruleHint)
	case isWeaker(a, b) && !c.underalignsCopy(pair, at, a, b):
		p.use(ruleClaim)
	case class == unknown, class == obscure, a.Type != nil && c.a.shapeOf(a.Type).foreign:
		p.doubt(Attribute, "%s has another %s, and no rule covers that", spellPlace(p, at), spellAttribute(a))
	default:
		p.differ(Attribute, "%s has another %s", spellPlace(p, at), spellAttribute(a))
		p.last().gainsClaim = semantics.MakesPromise(*b)
	}
}

// underalignsCopy reports whether a is the alignment of a byval copy, which is no mere claim, and b or the type gives
// less.
func (c *comparison) underalignsCopy(pair *attributePair, at int, a, b *ir.Attr) bool {
	if a.Kind != ir.AttrAlign {
		return false
	}
	copied := findAttribute(&ir.Attr{Kind: ir.AttrByVal}, at, pair.b, pair.impliedB)
	return copied != nil && (b != nil || copied.Type == nil || c.b.layout.Align(copied.Type).Bytes() < a.Int)
}

// claimsOfValues reports whether a call, or its callee, narrows the values that its result or its first arguments may
// have.
func claimsOfValues(call *ir.Value, arguments int) bool {
	narrows := func(a ir.Attr) bool {
		return a.Kind == ir.AttrRange || a.Kind == ir.AttrNoFPClass || a.Kind == ir.AttrNonNull ||
			a.Kind == ir.AttrDereferenceable
	}
	for at := onResult; at < arguments; at++ {
		if slices.ContainsFunc(attributesAt(call.Attrs, at), narrows) ||
			slices.ContainsFunc(attributesAt(call.Callee().Attrs, at), narrows) {
			return true
		}
	}
	return false
}

// isWeaker reports whether b claims no more than a.
func isWeaker(a, b *ir.Attr) bool {
	switch a.Kind {
	case ir.AttrAlign, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
		return b.Int <= a.Int
	case ir.AttrMemory, ir.AttrCaptures: // each bit allows something
		return a.Int&^b.Int == 0
	case ir.AttrNoFPClass:
		return b.Int&^a.Int == 0
	default:
		return false
	}
}

func (c *comparison) sameAttribute(a, b *ir.Attr) bool {
	return sameAttributeValue(a, b) && (a.Type == nil || c.a.shapeOf(a.Type) == c.b.shapeOf(b.Type))
}

// sameAttributeValue compares all but the types.
func sameAttributeValue(a, b *ir.Attr) bool {
	return a.Kind == b.Kind && a.Int == b.Int && a.Key == b.Key && a.Val == b.Val &&
		(a.Type == nil) == (b.Type == nil) &&
		slices.EqualFunc(a.Ranges, b.Ranges, func(x, y ir.Range) bool {
			return x.Bits == y.Bits && x.Low.Cmp(y.Low) == 0 && x.High.Cmp(y.High) == 0
		})
}

func spellAttribute(a *ir.Attr) string {
	if a.Kind == ir.AttrString {
		return strconv.Quote(a.Key)
	}
	return a.Kind.String()
}

func spellPlace(p place, at int) string {
	switch at {
	case onFunction:
		return p.a.Describe()
	case onResult:
		return "the result of " + p.a.Describe()
	}
	return "parameter " + strconv.Itoa(at+1) + " of " + p.a.Describe()
}
