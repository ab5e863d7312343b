package ir

import (
	"slices"

	"github.com/llspv/llspv/internal/base/grow"
)

// localFacts says where a parameter, label or instruction is defined.
type localFacts struct {
	value *Value // nil if the function holds none with this ID
	block int32  // an instruction's, as an index in Blocks
	place int32  // an instruction's index in its block; -1 for the others
}

// edgeFacts is what the phi being checked has still to say of one predecessor, and what it has said.
type edgeFacts struct {
	left  int32
	value *Value
}

func (v *verifier) checkBody(f *Func) {
	if len(f.Blocks) == 0 {
		return
	}
	v.f, v.at, v.hasGraph = f, &f.Value, false
	v.locals = grow.Zeroed(v.locals, f.NumValues())
	for _, param := range f.Params {
		v.define(param, 0, -1)
	}
	for i, b := range f.Blocks {
		v.defineBlock(b, int32(i))
	}
	// The graph can be built only once every edge is known to be sound.
	for _, b := range f.Blocks {
		v.checkEdges(b.Terminator())
	}
	for i, b := range f.Blocks {
		for place, in := range b.Insts {
			v.at = in
			v.checkInstruction(in, localFacts{block: int32(i), place: int32(place)})
		}
	}
}

func (v *verifier) define(x *Value, block, place int32) {
	if int(x.ID) >= len(v.locals) || v.locals[x.ID].value != nil {
		v.fail("%s is defined twice, or belongs to another function", spell(x))
	}
	v.locals[x.ID] = localFacts{x, block, place}
}

func (v *verifier) defineBlock(b *Block, index int32) {
	v.at = &b.Value
	v.define(&b.Value, index, -1)
	if len(b.Insts) == 0 {
		v.fail("%s has no instructions", spell(&b.Value))
	}
	for place, in := range b.Insts {
		v.at = in
		if !in.IsInst() || in.Op >= NumOps {
			v.fail("%s is not an instruction", spell(in))
		}
		v.define(in, index, int32(place))
		v.checkShape(in)
		last := place == len(b.Insts)-1
		switch {
		case in.Op.IsTerminator() && !last:
			v.fail("%s must be the last instruction of its block", in.Op)
		case !in.Op.IsTerminator() && last:
			v.fail("%s does not end in a terminator", spell(&b.Value))
		case (in.Op == Phi || isPad(in.Op)) && place > 0 && b.Insts[place-1].Op != Phi:
			v.fail("only phis may come before a %s in its block", in.Op)
		}
	}
}

func isPad(op Op) bool { return op >= LandingPad || op == CatchSwitch }

// local returns where x is defined, which must be in this function.
func (v *verifier) local(x *Value) localFacts {
	if int(x.ID) >= len(v.locals) || v.locals[x.ID].value != x {
		v.fail("%s is used, but is not defined in this function", spell(x))
	}
	return v.locals[x.ID]
}

func (v *verifier) flow() *Graph {
	if !v.hasGraph {
		v.graph.analyse(v.f)
		v.hasGraph = true
	}
	return &v.graph
}

// isTarget reports whether operand i of a terminator must be a label.
func isTarget(in *Value, i int) bool {
	switch in.Op {
	case Br:
		return true
	case Switch:
		return i%2 == 1
	case Invoke:
		return i >= len(in.Args)-2
	case CallBr:
		return i == len(in.Args)-1 || i > 0 && (in.Args[i].Op == Label || in.Args[i-1].Op == Label)
	case Ret, Resume:
		return false
	default:
		return i > 0
	}
}

func (v *verifier) checkEdges(in *Value) {
	v.at = in
	for i, arg := range in.Args {
		if isTarget(in, i) != (arg.Op == Label) {
			v.fail("%s cannot be operand %d of %s", spell(arg), i+1, in.Op)
		}
		if arg.Op != Label {
			continue
		}
		if v.local(arg).block == 0 {
			v.fail("%s leads to the entry block, which can have no predecessors", in.Op)
		}
		if v.f.Personality != nil || in.Op == Invoke {
			v.checkUnwindEdge(in, i)
		}
	}
}

// checkUnwindEdge checks that edges lead to exception pads just when they unwind.
func (v *verifier) checkUnwindEdge(in *Value, i int) {
	target := in.Args[i].Block()
	unwinds := in.Op == Invoke && i == len(in.Args)-1 || in.Op == CatchSwitch || in.Op == CleanupRet
	pad := isPad(target.Insts[len(target.Phis())].Op)
	switch {
	case unwinds && !pad:
		v.fail("%s unwinds to %s, which does not start with an exception pad", in.Op, spell(&target.Value))
	case pad && !unwinds:
		v.fail("%s starts with an exception pad, so only unwinding may reach it", spell(&target.Value))
	}
}

// checkDominance checks that the local value x is defined on every path to use.
func (v *verifier) checkDominance(x *Value, use localFacts) {
	def := v.local(x)
	if x.Op != Invoke && (def.place < 0 || def.block == use.block && def.place < use.place ||
		def.block == 0 && use.block > 0) {
		return
	}
	g, from, to := v.flow(), v.f.Blocks[def.block], v.f.Blocks[use.block]
	if x.Op == Invoke {
		if v.returnsBefore(x, from, to) {
			return
		}
	} else if from != to && g.Dominates(from, to) {
		return
	}
	if g.Reachable(to) {
		v.fail("%s is used where it may not be defined: it does not dominate this use", spell(x))
	}
}

// returnsBefore reports whether every path to a block takes the normal edge of an invoke.
func (v *verifier) returnsBefore(invoke *Value, from, to *Block) bool {
	g, normal := v.flow(), invoke.Args[len(invoke.Args)-2].Block()
	return g.Dominates(normal, to) && !slices.ContainsFunc(g.Preds(normal), func(pred *Block) bool {
		return pred != from && !g.Dominates(normal, pred)
	})
}

func (v *verifier) checkPhi(in *Value, at localFacts) {
	block := v.f.Blocks[at.block]
	preds := v.flow().Preds(block)
	if len(in.Args) != 2*len(preds) {
		v.fail("phi has %d incoming values, but %d edges lead to its block", len(in.Args)/2, len(preds))
	}
	if len(v.edges) < len(v.f.Blocks) {
		v.edges = make([]edgeFacts, len(v.f.Blocks))
	}
	for _, pred := range preds {
		edge := &v.edges[v.locals[pred.ID].block]
		*edge = edgeFacts{left: edge.left + 1}
	}
	for i := 0; i < len(in.Args); i += 2 {
		value, label := in.Args[i], in.Args[i+1]
		if label.Op != Label {
			v.fail("phi names %s in place of a block", spell(label))
		}
		from := v.local(label).block
		edge := &v.edges[from]
		edge.left--
		if edge.left < 0 {
			v.fail("phi has a value for an edge from %s that does not exist", spell(label))
		}
		if edge.value != nil && !mayBeEqual(edge.value, value) {
			v.fail("phi has two different values for %s", spell(label))
		}
		edge.value = value
		v.needType(in, value, in.Type)
		if value.Op != Invoke || value != label.Block().Terminator() || value.Args[len(value.Args)-2] != &block.Value {
			v.checkOperand(in, value, localFacts{block: from, place: int32(len(label.Block().Insts))})
		}
	}
	if in.Type.Kind == TokenKind {
		v.fail("a phi cannot have type token")
	}
}

// mayBeEqual allows for equal constants that are interned apart: by their hints, or by an inrange mark.
func mayBeEqual(a, b *Value) bool {
	return a == b || a.Op == b.Op && a.IsConstant() && b.IsConstant() && !a.IsGlobal() &&
		(a.Type != b.Type || a.InRange() != nil)
}

func (v *verifier) checkTerminator(in *Value) {
	switch args := in.Args; in.Op {
	case Ret:
		returned := v.m.Void
		if len(args) > 0 {
			returned = args[0].Type
		}
		if !Same(returned, v.f.Result()) {
			v.fail("ret gives %s, but the function returns %s", returned, v.f.Result())
		}
	case CondBr:
		v.needType(in, args[0], v.m.I1)
	case Switch:
		v.checkSwitch(in)
	case IndirectBr:
		v.needPointer(in, args[0])
	case CatchRet, CleanupRet, CatchSwitch:
		v.needType(in, args[0], v.m.Token)
	}
}

func (v *verifier) checkSwitch(in *Value) {
	t := in.Args[0].Type
	if !t.IsInteger() && t.Kind != ByteKind || len(in.Args)%2 != 0 {
		v.fail("switch needs an integer and pairs of value and block, not %s", t)
	}
	v.switches++
	for i := 2; i < len(in.Args); i += 2 {
		value := in.Args[i]
		if value.Op != ConstInt || value.Type != t {
			v.fail("a case of this switch is not a constant of type %s", t)
		}
		facts := &v.constants[value.ID]
		if facts.lastSwitch == v.switches {
			v.fail("switch has the case %s twice", spell(value))
		}
		facts.lastSwitch = v.switches
	}
}
