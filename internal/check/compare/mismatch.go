package compare

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// mismatch words the failure of an obligation, unless a rule with a direction excuses it.
func (m *matcher) mismatch(o obligation) {
	a, b := o.a, o.b
	users := m.at(o.userA, o.userB)
	switch {
	case m.fuseFMulAdd(o), m.splitFMulAdd(o), m.matchApproximation(o), m.matchMembers(o):
	case a.op == ir.Freeze && m.partnerOf(a) == nil && a.shape == b.shape:
		m.matchThawed(o)
	case a.shape == b.shape && a.role == constant && b.role == constant:
		users.suspect(subjectOf(o.userA), "a constant has another value")
	case a.shape == b.shape && m.rewired(a, b):
		users.suspect(subjectOf(o.userA), "an operand is another value")
	case a.role == anchor && m.partnerOf(a) != nil && !m.partnerOf(a).alike(a) && b.role == anchor:
		// The anchor has its own finding.
	case m.firstMeeting(o):
		m.changedAt(m.at(o.places()), a, b)
	}
}

// fuseFMulAdd matches llvm.fmuladd with fma.
func (m *matcher) fuseFMulAdd(o obligation) bool {
	a, b := o.a, o.b
	if !a.whole || a.src.Intrinsic() != "llvm.fmuladd" || b.op != ir.Call || b.role != pure ||
		b.key != m.b.builtinKey("fma", nil) ||
		len(b.args) != len(a.args) {
		return false
	}
	if m.firstMeeting(o) {
		m.descendFrom(o)
	}
	return true
}

// splitFMulAdd matches llvm.fmuladd with a multiply and an add.
func (m *matcher) splitFMulAdd(o obligation) bool {
	a, sum := o.a, o.b
	if !a.whole || a.src.Intrinsic() != "llvm.fmuladd" || sum.op != ir.FAdd || sum.args[0].op != ir.FMul {
		return false
	}
	product := sum.args[0]
	if m.firstMeeting(o) {
		m.use(ruleFMulAdd)
		compareFlags(m.at(a.src, sum.src), a.flags&ir.FastMath|ir.AllowContract,
			sum.flags|product.flags|ir.AllowContract)
		for _, part := range [...]*ir.Value{product.src, sum.src} {
			m.compareAttachments(m.at(a.src, part), a.src, part)
		}
		for i, operand := range [...]*node{product.args[0], product.args[1], sum.args[1]} {
			m.require(a.args[i], operand, a.src, sum.src)
		}
	}
	return true
}

// matchApproximation matches an intrinsic that afn lets be approximate with OpenCL's native form of that function.
func (m *matcher) matchApproximation(o obligation) bool {
	a, b := o.a, o.b
	if !a.whole || a.src.Intrinsic() == "" || !a.flags.Has(ir.ApproxFunc) || b.op != ir.Call || b.role != pure ||
		a.shape != b.shape || len(b.args) != len(a.args) {
		return false
	}
	if b.key != m.b.builtinKey("native_"+m.a.meaningOf(a.src.Callee()).name, nil) {
		return false
	}
	if m.firstMeeting(o) {
		m.descendFrom(o)
	}
	return true
}

// matchMembers compares an aggregate that may have undefined members with one that is written another way.
func (m *matcher) matchMembers(o obligation) bool {
	a, b := o.a, o.b
	if a.op != ir.ConstAggregate || b.role != constant || a.shape != b.shape || !b.src.IsConstant() ||
		b.src.IsConstExpr() {
		return false
	}
	if m.firstMeeting(o) {
		for i, member := range a.args {
			m.require(member, m.b.constant(m.b.m.Member(b.src, uint64(i))), o.userA, o.userB)
		}
	}
	return true
}

// rewired reports whether each value is also found on the other side, so that only their use changed.
func (m *matcher) rewired(a, b *node) bool {
	if m.ga == nil {
		return false
	}
	if m.hashesA == nil {
		m.hashesA, m.hashesB = m.ga.hashes(), m.gb.hashes()
	}
	known := func(n *node, other map[uint64]bool) bool {
		if n.role == anchor {
			return m.partnerOf(n) != nil
		}
		return n.role == constant || other[n.hash]
	}
	return known(a, m.hashesB) && known(b, m.hashesA) && (a.role != constant || b.role != constant || !a.alike(b))
}

func (g *graph) hashes() map[uint64]bool {
	hashes := make(map[uint64]bool, len(g.nodes))
	for _, n := range g.nodes {
		hashes[n.hash] = true
	}
	return hashes
}

func (m *matcher) changed(a, b *node) { m.changedAt(m.at(a.src, b.src), a, b) }

// changedAt reports two nodes that do other things. They differ if nothing but that is new.
func (m *matcher) changedAt(p place, a, b *node) {
	subject, was, is := subjectOf(a.src), describe(a), describe(b)
	if b.op == ir.BitCast {
		subject = Bitcast
	}
	if was == is && a.shape != b.shape {
		was, is = was+" of type "+a.src.Type.String(), is+" of type "+b.src.Type.String()
	} else if was == is {
		is = "another " + is
	}
	if !m.isLocalChange(a, b) {
		p.doubt(subject, "%s became %s, and no rule covers that", was, is)
		return
	}
	p.differ(subject, "%s became %s", was, is)
	for i, arg := range a.args {
		m.require(arg, b.args[i], a.src, b.src)
	}
}

// isLocalChange reports whether two nodes take the same operands, and are known to do other things with them.
func (m *matcher) isLocalChange(a, b *node) bool {
	switch {
	case a.role != b.role, a.role == merge, a.alike(b), (a.op == ir.Call) != (b.op == ir.Call),
		!slices.EqualFunc(a.args, b.args, sameHash):
		return false
	case a.shape != b.shape && (a.shape.foreign || b.shape.foreign):
		return false
	case a.role == slot:
		return b.key < a.key && !m.a.shapeOf(a.src.Elem).foreign
	case a.op == ir.Call:
		return m.a.isWellKnown(a.src.Callee()) && m.b.isWellKnown(b.src.Callee())
	case a.op == ir.GetElementPtr && b.op == ir.GetElementPtr:
		return !m.a.shapeOf(a.src.Elem).foreign
	}
	return len(a.args) > 0
}

// isWellKnown reports whether the checker knows every other name for what f does.
func (s *side) isWellKnown(f *ir.Func) bool {
	if f == nil {
		return false
	}
	known := s.meaningOf(f)
	return known.family != ordinary && known.family != conversion && known.family != computed && known.images == "" &&
		!known.collective &&
		(known.family != effect || f.Intrinsic == "")
}

// otherSymbol reports the use of a global that is not the counterpart of the original's.
func (m *matcher) otherSymbol(o obligation) {
	a, b := m.a.symbols[o.a.src.ID], m.b.symbols[o.b.src.ID]
	p := m.at(o.userA, o.userB)
	bothKept := a.partner != nil && b.partner != nil && a.Op != ir.Alias
	if !mayBeBuiltin(a.Global) && !mayBeBuiltin(b.Global) && (bothKept || a.Op == b.Op && !a.Linkage.IsLocal()) {
		p.suspect(subjectOf(o.userA), "a use of @%s became one of @%s", a.Name(), b.Name())
	} else {
		p.doubt(subjectOf(o.userA), "a use of @%s became one of @%s, and no rule covers that", a.Name(), b.Name())
	}
}

// mayBeBuiltin reports whether a global has the sort of name that gives a declaration a meaning.
func mayBeBuiltin(g *ir.Global) bool {
	_, mangled := opencl.BaseName(g.Name())
	return g.IsDeclaration() && (mangled || strings.HasPrefix(g.Name(), "__") || ir.IntrinsicOf(g.Name()) != "")
}

// gap reports the anchors between two pairs.
func (m *matcher) gap(a, b []*node) {
	if len(a) == len(b) && !slices.ContainsFunc(a, func(n *node) bool { return n.marker || n.op == ir.Freeze }) {
		for i := range a {
			m.pairAnchors(a[i], b[i])
		}
		return
	}
	if len(b) == 0 || !slices.ContainsFunc(a, func(n *node) bool { return !n.marker }) {
		a = slices.DeleteFunc(slices.Clone(a), m.mayGo)
	}
	switch {
	case len(a) == 0:
		for _, n := range b {
			m.cameOrWent(m.at(nil, n.src), n, "came")
		}
	case len(b) == 0:
		for _, n := range a {
			m.cameOrWent(m.at(n.src, nil), n, "went")
		}
	default:
		m.at(a[0].src, b[0].src).doubt(Instruction, "%d effects, from %s on, became %d others, and no rule covers that",
			len(a), describe(a[0]), len(b))
	}
}

// mayGo excuses the loss of an anchor. A use of it still fails its own obligation.
func (m *matcher) mayGo(n *node) bool {
	switch {
	case !n.optional, n.marker && m.gb.needs(n.src.Intrinsic()):
		return false
	case n.marker:
		m.use(ruleMarker)
	default:
		m.use(ruleDeadCode)
	}
	return true
}

// sideEffect keeps an endless loop defined where loops must make progress.
const sideEffect ir.Intrinsic = "llvm.sideeffect"

// needs reports whether something in the function would claim more without a marker of this sort.
func (g *graph) needs(marker ir.Intrinsic) bool {
	if marker == sideEffect {
		return g.claimsProgress()
	}
	if g.needed == nil {
		g.needed = map[ir.Intrinsic]bool{}
		for in := range g.f.Insts() {
			switch in.Intrinsic() {
			case ir.LifetimeStart, ir.LifetimeEnd: // an object with a marker is dead until it starts
				g.needed[ir.LifetimeStart] = true
			case "llvm.invariant.start":
				g.needed["llvm.invariant.end"] = true
			}
			if in.Meta() != nil && g.m.AttachedNamed(in, "noalias") != nil { // it would hold across a loop's iterations
				g.needed["llvm.experimental.noalias.scope.decl"] = true
			}
		}
	}
	return g.needed[marker]
}

func (m *matcher) cameOrWent(p place, n *node, verb string) {
	callee := n.src.Callee()
	mayBePure := callee != nil && mayBeBuiltin(&callee.Global) && !n.src.Type.IsVoid() &&
		!strings.Contains(callee.Name(), "atom")
	if n.marker && (verb != "went" || callee.Intrinsic != sideEffect) || n.op == ir.Freeze || n.op == ir.Alloca ||
		mayBePure || isTrap(callee) || verb == "went" && m.a.keepsHandle(n.src) {
		p.doubt(Instruction, "%s %s, and no rule covers that", describe(n), verb)
	} else {
		p.suspect(Instruction, "%s %s", describe(n), verb)
	}
	m.last().vague = true
}

// keepsHandle reports whether in stores a shader's handle where only the module can read it. A translation leads each
// read back to the resource instead.
func (s *side) keepsHandle(in *ir.Value) bool {
	if in.Op != ir.Store || in.Args[0].Type.Kind != ir.TargetKind || in.Args[1].Op != ir.GlobalVar {
		return false
	}
	return s.symbols[in.Args[1].ID].sealed
}

// isTrap reports whether a function ends the work-item, which other code can also bring about.
func isTrap(f *ir.Func) bool {
	return f != nil && (f.Intrinsic == "llvm.trap" || f.Intrinsic == "llvm.ubsantrap")
}

func describe(n *node) string {
	if n.role == constant {
		return "a constant"
	}
	return n.src.Describe()
}

func subjectOf(v *ir.Value) Subject {
	switch {
	case v.Op == ir.Phi:
		return Phi
	case v.Op == ir.BitCast:
		return Bitcast
	case v.IsGlobal():
		return Global
	case v.Op.IsTerminator() && v.Op != ir.Ret:
		return ControlFlow
	}
	return Instruction
}
