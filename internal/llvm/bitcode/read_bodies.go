package bitcode

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// bodyBlock is where the block of a function goes on, after the record that declares its basic blocks.
type bodyBlock struct {
	start, bit uint64
	scope      scope
	debug      []debugCall // once it is read
}

// likelyInsts returns about how many instructions a function's block has.
func (r *reader) likelyInsts(b *bodyBlock) int {
	bitsPerInstruction := uint64(40)
	if r.hasDebugInfo {
		bitsPerInstruction = 88
	}
	return int((b.scope.end - b.bit) / bitsPerInstruction)
}

// findBody passes over a function's block, which is read once the module's tables are whole. It makes the basic
// blocks now, since another function may take their addresses.
func (r *reader) findBody() {
	if len(r.bodies) == len(r.defined) {
		r.fail("the module has more bodies than definitions")
	}
	f, start, pos := r.defined[len(r.bodies)], r.start, r.pos()
	defer diag.Within(f.Name(), &pos)
	outer := r.enter()
	if r.advance() != atRecord || r.code != funcBlocks {
		r.fail("a function does not start by declaring its blocks")
	}
	r.declareBlocks(f)
	r.finish()
	if r.bodies == nil {
		r.bodies = make([]bodyBlock, 0, len(r.defined))
	}
	r.bodies = append(r.bodies, bodyBlock{start: start, bit: r.bit, scope: r.scope})
	r.bit, r.scope = r.end, outer
}

func (r *reader) declareBlocks(f *ir.Func) {
	n := r.next()
	if n == 0 || n > r.bitsLeft()/r.scope.width {
		r.fail("a function cannot have the %d blocks that it declares", n)
	}
	f.Blocks = make([]*ir.Block, n)
	for i := range f.Blocks {
		key := blockKey{f, uint64(i)}
		if len(r.earlyBlocks) > 0 && r.earlyBlocks[key] != nil {
			f.Blocks[i] = r.earlyBlocks[key]
			delete(r.earlyBlocks, key)
		} else {
			f.Blocks[i] = f.NewBlock("")
		}
	}
}

// readBodies reads the functions' blocks, on several cores if they are large.
func (r *reader) readBodies() {
	r.hasDebugInfo = r.m.NamedOps("llvm.dbg.cu") != nil
	cost := func(i int) int { return r.likelyInsts(&r.bodies[i]) }
	r.m.InParallel(r.defined, cost, func(view *ir.Module) func(int) {
		own := r.forView(view)
		return func(i int) { own.readBody(r.defined[i], &r.bodies[i]) }
	})
	r.declareDebugFuncs()
}

// forView returns a reader of bodies that shares r's tables, and has its own copy of those that a body adds to.
func (r *reader) forView(view *ir.Module) *reader {
	if view == r.m {
		return r
	}
	own := *r
	own.m, own.values, own.nodes = view, slices.Clone(r.values), slices.Clone(r.nodes)
	own.ops, own.chars = make([]uint64, 0, maxAbbrevOps), strings.Builder{}
	own.constantBlock, own.metadataBlock = constantBlock{}, metadataBlock{}
	return &own
}

// declareDebugFuncs gives the calls that stand for debug records their callees, in order of first use.
func (r *reader) declareDebugFuncs() {
	var callees [len(debugRecords)]*ir.Func
	for i := range r.bodies {
		for _, d := range r.bodies[i].debug {
			callee := &callees[d.record.code-debugValue]
			if *callee == nil {
				params := slices.Repeat([]*ir.Type{r.m.Metadata}, len(d.record.args))
				*callee = r.m.DeclareIntrinsic(d.record.intrinsic, r.m.FuncType(r.m.Void, params, false))
			}
			d.call.Args[0], d.call.Elem = &(*callee).Value, (*callee).Elem
		}
	}
}
