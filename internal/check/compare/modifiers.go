package compare

import (
	"cmp"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// compareModifiers checks all that two nodes that are alike have beside their operands.
func (m *matcher) compareModifiers(p place, a, b *node) {
	x, y, flags := a.src, b.src, a.flags
	if x.Op != y.Op { // arithmetic on i1 has one normal form, but overflows in its own ways
		flags &^= ir.NUW | ir.NSW
	}
	if x.Op == ir.Call && y.Op == ir.Select && m.a.mayBeUndef()[x] { // max and min share their form with a select
		p.doubt(Instruction, "%s became a select, which uses twice what could be undef", x.Describe())
	}
	if x.Op == ir.PtrToInt && y.Op == ir.PtrToAddr {
		p.doubt(Instruction, "ptrtoint became ptrtoaddr, whose result cannot become the pointer again")
	} else if x.Op == ir.PtrToAddr && y.Op == ir.PtrToInt {
		p.use(ruleClaim)
	}
	if a.op == ir.Load && (b.flags &^ flags).Has(ir.Volatile) && m.a.feedsFreeze(x) && !m.b.hasFreeze() {
		flags |= ir.Volatile
		m.use(rulePinned)
	}
	if flags.Has(ir.Reassoc) && isShader(m.a.m.Triple) { // Vulkan has one decoration for both
		flags |= b.flags & ir.AllowContract
	}
	if flags != b.flags {
		compareFlags(p, flags, b.flags)
	}
	switch {
	case a.op == ir.MetadataValue:
		if !m.sameMetadata(x.Metadata(), y.Metadata()) {
			p.doubt(Metadata, "an argument is other metadata")
		}
		return
	case a.op == ir.BlockAddress, a.op == ir.IndirectBr, x.InRange() != nil || y.InRange() != nil:
		p.doubt(Instruction, "%s could not be matched", x.Describe())
	}
	if !b.whole || !y.IsInst() {
		return
	}
	if !a.whole || !x.IsInst() {
		x = &ir.Value{} // so that all that b claims counts as gained
	}
	if x.Name() != y.Name() {
		m.use(ruleRenaming)
	}
	if x.Op == y.Op && m.a.accessesVarying(x) && x.Align != y.Align {
		m.use(ruleHint)
	} else if x.Op == y.Op {
		compareAlignment(p, x.Align, y.Align, y.Op == ir.Alloca)
	} else if a.role == anchor { // a fill of memory, as a store and as a call
		compareAlignment(p, fillAlignment(x), fillAlignment(y), false)
	}
	if x.Order() != ir.NotAtomic || y.Order() != ir.NotAtomic {
		m.compareAtomics(p, x, y)
	}
	if y.Op.IsCall() && x.Op.IsCall() {
		m.compareCalls(p, x, y, a.role == pure)
	} else if y.Op.IsCall() && claimsOfValues(y, len(y.CallArgs())) {
		p.doubt(Attribute, "%s became a call that claims more, and no rule covers that", describe(a))
	}
	if y.Op == ir.GetElementPtr && x.Op == y.Op && m.a.shapeOf(x.Elem) != m.b.shapeOf(y.Elem) {
		m.use(ruleAddress)
	}
	compareLocations(p, x.Loc, y.Loc)
	if x.Meta() != nil || y.Meta() != nil {
		m.compareAttachments(p, x, y)
	}
}

// The flags that must stay as they are, and the one that only restrains.
const (
	fixedFlags = ir.Volatile | ir.InAlloca | ir.SwiftError | ir.Cleanup | ir.HasUnwind | ir.MustTail | ir.Elementwise
	hintFlags  = ir.NoTail
)

var flagNames = [...]string{
	"nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw", "volatile", "weak", "inalloca",
	"swifterror",
	"cleanup", "an unwind target", "tail", "musttail", "notail", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract",
	"afn", "elementwise",
}

func spellFlags(flags ir.Flags) string {
	var names []string
	for i, name := range flagNames {
		if flags&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func compareFlags(p place, a, b ir.Flags) {
	if a.Has(ir.InBounds) {
		a |= ir.NUSW
	}
	if b.Has(ir.InBounds) {
		b |= ir.NUSW & a
	}
	gained, lost := b&^a&^hintFlags, a&^b
	if gained != 0 {
		p.differ(subjectOf(p.a), "%s gained %s", p.a.Describe(), spellFlags(gained))
		p.last().beyondProof = gained.Has(ir.Volatile)
		p.last().beyondRuns = gained.Has(ir.FastMath | fixedFlags | ir.Weak)
	}
	if lost&fixedFlags != 0 {
		p.differ(subjectOf(p.a), "%s lost %s", p.a.Describe(), spellFlags(lost&fixedFlags))
	} else if lost != 0 {
		p.use(ruleFlags)
	}
}

// fillAlignment returns what a store, or a call to llvm.memset or llvm.memcpy, claims of its destination.
func fillAlignment(in *ir.Value) ir.Align {
	if in.Op == ir.Store {
		return in.Align
	}
	return argumentAlignment(in, 0)
}

func argumentAlignment(call *ir.Value, i int) ir.Align {
	return cmp.Or(call.Attrs.OfParam(i).Align(), ir.AlignOf(1))
}

// compareAlignment checks an alignment that a variable provides, or that an access claims.
func compareAlignment(p place, a, b ir.Align, provides bool) {
	if a == b {
		return
	}
	if provides == (b > a) {
		p.use(ruleAlignment)
	} else {
		p.differ(subjectOf(p.a), "the alignment of %s went from %d to %d", p.a.Describe(), a.Bytes(), b.Bytes())
	}
}

func (m *matcher) compareAtomics(p place, a, b *ir.Value) {
	for _, order := range [...][2]ir.Ordering{{a.Order(), b.Order()}, {a.FailOrder(), b.FailOrder()}} {
		switch was, is := order[0], order[1]; {
		case was == is:
		case is > was && (was != ir.OrderAcquire || is != ir.OrderRelease):
			p.use(ruleAtomicOrder)
		default:
			p.differ(Instruction, "the ordering of %s went from %s to %s", a.Describe(), was, is)
			p.last().inferred = is == ir.NotAtomic // among rewritten atomics, it may have met a plain access by chance
		}
	}
	was, is := m.a.m.ScopeNames()[a.Scope()], m.b.m.ScopeNames()[b.Scope()]
	switch {
	case was == is:
	case opencl.ScopeNamed(is).Covers(opencl.ScopeNamed(was)):
		p.use(ruleAtomicOrder)
	case opencl.ScopeNamed(is) == opencl.UnknownScope || opencl.ScopeNamed(was) == opencl.UnknownScope:
		p.doubt(Instruction, "the scope of %s went from %q to %q, and no rule covers that", a.Describe(), was, is)
	default:
		p.differ(Instruction, "the scope of %s went from %q to %q", a.Describe(), was, is)
	}
}

// fencesMore reports whether two nodes that are alike are barriers or fences, and b orders more sorts of memory.
func (m *matcher) fencesMore(a, b *node) bool {
	if a.role != anchor || a.op != ir.Call || len(a.args) != 1 || a.src.Callee() == nil {
		return false
	}
	was, is := a.args[0], b.args[0]
	return was.isNumber() && is.isNumber() && was.key != is.key && was.key&^is.key == 0 &&
		listed(" barrier mem_fence read_mem_fence write_mem_fence ", m.a.meaningOf(a.src.Callee()).name)
}

// compareAccuracy is for an intrinsic and the builtin of the same function.
func (m *matcher) compareAccuracy(p place, a, b *ir.Value) {
	was, is := semantics.AccuracyOf(m.a.m, a), semantics.AccuracyOf(m.b.m, b)
	if is.IsLooserThan(was) {
		p.doubt(Instruction, "%s became %s, which may be less accurate", a.Describe(), b.Describe())
	} else {
		m.use(ruleIntrinsic)
	}
}

func (m *matcher) compareCalls(p place, a, b *ir.Value, isPure bool) {
	fa, fb := a.Callee(), b.Callee()
	builtin := fa != nil && fb != nil && m.a.meaningOf(fa).family != ordinary && m.b.meaningOf(fb).family != ordinary
	switch {
	case !builtin && fa != nil && fb != nil && fa.Name() != fb.Name() && mayBeBuiltin(&fa.Global):
		return // the callee has its own finding, and another one may take other attributes
	case !builtin || fa.Name() == fb.Name():
	case fa.Intrinsic == "llvm.fmuladd" || fb.Intrinsic == "llvm.fmuladd":
		m.use(ruleFMulAdd)
	case (fa.Intrinsic == "") != (fb.Intrinsic == ""):
		m.compareAccuracy(p, a, b)
	default:
		m.use(ruleBuiltinName)
	}
	switch {
	case fb == nil && a.CallConv() != b.CallConv():
		m.compareConventions(p, a.CallConv(), b.CallConv())
	case fb != nil && b.CallConv() != fb.CallConv() && (fa == nil || a.CallConv() == fa.CallConv()):
		p.differ(Instruction, "%s no longer has the calling convention of its callee", a.Describe())
	}
	sites := attributePair{a: a.Attrs, b: b.Attrs, builtin: builtin, pure: isPure,
		params: min(len(a.CallArgs()), len(b.CallArgs()))}
	if fa != nil && fb != nil {
		sites.impliedA, sites.impliedB = fa.Attrs, fb.Attrs
		if fa.Intrinsic == "llvm.memset" && fb.Intrinsic != fa.Intrinsic || isPure && len(fa.Params) != len(fb.Params) {
			sites.params = 1 // the others do not correspond
		}
	}
	m.compareAttributes(p, sites)
	if builtin && fb.Intrinsic == "" { // the declarations may have no namesakes
		sites.a, sites.b, sites.impliedA, sites.impliedB, sites.uncounted = fa.Attrs, fb.Attrs, a.Attrs, b.Attrs, true
		m.compareAttributes(p, sites)
	}
}

func compareLocations(p place, a, b *ir.Metadata) {
	switch {
	case a == nil:
		return
	case b == nil:
		p.counts.Metadata.Lost++
	case a.Ints[0] != b.Ints[0] || a.Ints[1] != b.Ints[1]: // the line and the column
		p.counts.Metadata.Changed++
	default:
		p.counts.Metadata.Kept++
		return
	}
	p.use(ruleDebugInfo)
}
