package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// block returns the block that an operand names, which it makes on first mention.
func (t *bodyReader) block(id uint32) *ir.Block {
	e := t.entry(spvbin.ID(id))
	if e.value == nil && t.isLocal(e) && t.definition(e).Op == spvbin.OpLabel {
		e.value = &t.fn.NewBlock(t.nameOf(e)).Value
	}
	if e.value == nil || e.value.Op != ir.Label || !t.isLocal(e) {
		t.invalid("needs a block of its function, and %%%d is none", id)
	}
	return e.value.Block()
}

func (t *bodyReader) startBlock(id uint32) {
	if t.b.Block != nil {
		t.invalid("comes in a block that has no terminator")
	}
	diag.Poll(t.ctx)
	block := t.block(id)
	block.Pos, block.Insts = t.b.Pos, t.m.Operands(int(t.entry(spvbin.ID(id)).Length))[:0]
	t.b.Start(block)
}

func (t *bodyReader) terminator(in spvbin.Inst) {
	switch b, words := t.b, in.Operands; in.Op {
	case spvbin.OpBranch:
		b.Br(t.block(words[0]))
	case spvbin.OpBranchConditional:
		branch := b.CondBr(t.value(words[0]), t.block(words[1]), t.block(words[2]))
		if len(words) == 5 {
			b.Attach(branch, ir.AttachProf,
				b.Tuple(b.MDString("branch_weights"), b.MDInt32(int(words[3])), b.MDInt32(int(words[4]))))
		}
	case spvbin.OpSwitch:
		t.switchOn(t.value(words[0]), words[1], words[2:])
	case spvbin.OpReturn:
		b.Ret()
	case spvbin.OpReturnValue:
		result := t.value(words[0])
		t.checkType(result, t.fn.Result())
		b.Ret(result)
	case spvbin.OpAbortKHR:
		t.intrinsic("llvm.trap", t.m.Void, nil)
		fallthrough
	default:
		b.Inst(ir.Unreachable, b.Void)
	}
	t.b.Block = nil
}

func (t *bodyReader) switchOn(selector *ir.Value, otherwise uint32, cases []uint32) {
	if !selector.Type.IsInteger() {
		t.invalid("needs an integer, not %s", selector.Type)
	}
	width := (selector.Type.Bits + 31) / 32
	args := append(make([]*ir.Value, 0, 2+len(cases)), selector, &t.block(otherwise).Value)
	for pair := range slices.Chunk(cases, width+1) {
		t.need(pair, width+1)
		args = append(args, t.literal(selector.Type, pair[:width]), &t.block(pair[width]).Value)
	}
	t.b.Inst(ir.Switch, t.m.Void).Args = args
}

// pendingPhi is a phi that gets its operands once all of its function is known.
type pendingPhi struct {
	phi   *ir.Value
	block *ir.Block
	at    int
}

func (t *bodyReader) phi(typ *ir.Type, in spvbin.Inst) *ir.Value {
	phi := t.b.Phi(t.valueType(typ))
	t.phis = append(t.phis, pendingPhi{phi, t.b.Block, in.At})
	return phi
}

// completePhis gives each phi an entry for each edge. SPIR-V has one for each predecessor.
func (t *bodyReader) completePhis() {
	if len(t.phis) == 0 {
		return
	}
	repeats := t.repeatedEdges()
	var listedBy []*ir.Value // by block ID: the latest phi that names the block
	if repeats != nil {
		listedBy = make([]*ir.Value, t.fn.NumValues())
	}
	for _, p := range t.phis {
		t.at, _ = t.spv.InstAt(p.at)
		t.b.Pos, t.b.Loc = p.phi.Pos, p.phi.Loc
		pairs := t.at.Operands[2:]
		t.need(pairs, len(pairs)+len(pairs)%2)
		p.phi.Args = t.m.Operands(len(pairs))[:0]
		if len(pairs) == 0 {
			t.emptyPhis = append(t.emptyPhis, p.phi)
		}
		for ; len(pairs) > 0; pairs = pairs[2:] {
			from, edges := t.block(pairs[1]), 1
			if repeats != nil {
				if listedBy[from.ID] == p.phi {
					continue
				}
				listedBy[from.ID], edges = p.phi, 1+repeats[edge{from, p.block}]
				t.expand(uint64(edges - 1))
			}
			v := t.valueAtEnd(from, pairs[0])
			for t.checkType(v, p.phi.Type); edges > 0; edges-- {
				p.phi.AddIncoming(v, from)
			}
		}
	}
}

// fillEmptyPhis replaces the phis of blocks with no predecessor, where the release's parser wants an entry.
func (t *bodyReader) fillEmptyPhis() {
	const firstWithEmptyPhis = 16
	if t.release >= firstWithEmptyPhis {
		return
	}
	for _, phi := range t.emptyPhis {
		phi.Rewrite(ir.Freeze, t.m.Poison(phi.Type))
	}
}

// valueAtEnd is value for a use at the end of a finished block.
func (t *bodyReader) valueAtEnd(block *ir.Block, id uint32) *ir.Value {
	last := block.Terminator()
	t.b.Block, block.Insts = block, block.Insts[:len(block.Insts)-1]
	v := t.value(id)
	t.b.Append(last)
	return v
}

type edge struct{ from, to *ir.Block }

// repeatedEdges counts the edges that repeat an earlier one. It returns nil if there are none.
func (t *bodyReader) repeatedEdges() (repeats map[edge]int) {
	var reachedFrom []*ir.Block // by block ID
	for _, from := range t.fn.Blocks {
		last := from.Terminator()
		if last.Op != ir.Switch && (last.Op != ir.CondBr || last.Args[1] != last.Args[2]) {
			continue
		}
		if reachedFrom == nil {
			reachedFrom = make([]*ir.Block, t.fn.NumValues())
		}
		for to := range from.Succs() {
			if reachedFrom[to.ID] == from {
				if repeats == nil {
					repeats = map[edge]int{}
				}
				repeats[edge{from, to}]++
			}
			reachedFrom[to.ID] = from
		}
	}
	return repeats
}
