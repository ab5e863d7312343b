package bitcode

import (
	"context"
	"math"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// bodyMarks says which of the blocks that end a function it needs.
type bodyMarks struct{ names, attachments, nodes bool }

// writeBodies returns the block of each function. It writes them on several cores if they are large.
func (w *writer) writeBodies(ctx context.Context) [][]byte {
	const largestBuffer = 256 << 10
	blocks := make([][]byte, len(w.defined))
	isFirst := true
	w.m.InParallel(w.defined, w.costOfBody, func(view *ir.Module) func(int) {
		own, bufferSize := w.forBodies(view, isFirst), 0
		isFirst = false
		return func(i int) {
			diag.Poll(ctx)
			likely := likelyBytes(w.defined[i])
			if len(own.buffer) < likely {
				bufferSize = min(2*bufferSize+likely, largestBuffer)
				own.buffer = make([]byte, max(likely, bufferSize))
			}
			own.writeBody(w.defined[i])
			blocks[i] = own.written()
			own.buffer, own.end = own.buffer[own.end.at:], bitPlace{}
		}
	})
	return blocks
}

// likelyBytes returns a size that the block of a function seldom passes.
func likelyBytes(f *ir.Func) int {
	perValue := 7
	if f.Attached(ir.AttachDbg) != nil {
		perValue = 12
	}
	return 256 + perValue*f.NumValues()
}

// forBodies returns a writer for one worker. All but the first get a copy of the tables that a body adds to for a while.
func (w *writer) forBodies(view *ir.Module, isFirst bool) *writer {
	own := *w
	own.m, own.inBodies, own.emitter = view, true, emitter{block: blockModule}
	if !isFirst {
		own.constants, own.constantNumbers = slices.Clone(w.constants), slices.Clone(w.constantNumbers)
		own.nodes, own.places = slices.Clone(w.nodes), slices.Clone(w.places)
		own.blockIndex = nil
	}
	return &own
}

func (w *writer) writeBody(f *ir.Func) {
	defer diag.Within(f.Name(), &w.pos)
	numConstants, numNodes, firstID := len(w.constants), len(w.nodes), w.nextID
	w.localIDs = grow.Zeroed(w.localIDs, f.NumValues())
	for i := range w.localIDs {
		w.localIDs[i] = math.MaxUint32
	}
	w.results = w.results[:0]
	w.enter(blockFunction)
	w.emit(funcBlocks, uint64(len(f.Blocks)))
	marks := bodyMarks{attachments: f.Meta() != nil}
	for _, param := range f.Params {
		w.localIDs[param.ID], marks.names = w.nextID, marks.names || param.Name() != ""
		w.nextID++
	}
	w.collectConstants(f, &marks)
	w.writeConstants(numConstants)
	w.numberLocals(f)
	if marks.nodes {
		w.collectLocalNodes(f)
	}
	if len(w.nodes) > numNodes {
		w.enter(blockMetadata)
		w.writeNodes(w.nodes[numNodes:])
		w.leave()
	}
	w.writeInsts(f)
	if marks.names {
		w.writeNames(f)
	}
	if marks.attachments {
		w.writeAttachments(f)
	}
	w.leave()
	for _, c := range w.constants[numConstants:] {
		w.constantNumbers[c.ID] = 0
	}
	for _, md := range w.nodes[numNodes:] {
		w.places[md.ID] = 0
	}
	w.constants, w.nodes, w.nextID = w.constants[:numConstants], w.nodes[:numNodes], firstID
}

func (w *writer) collectConstants(f *ir.Func, marks *bodyMarks) {
	for _, block := range f.Blocks {
		marks.names = marks.names || block.Name() != ""
		for _, in := range block.Insts {
			args := in.Args
			switch {
			case in.Op == ir.ExtractValue: // the indices are plain numbers in the record
				args = args[:1]
			case in.Op == ir.InsertValue:
				args = args[:2]
			case w.recordOf(in) != nil:
				args = args[1:]
			}
			if !in.Type.IsVoid() {
				w.results = grow.Append(w.results, in.ID)
			}
			marks.names, marks.attachments = marks.names || in.Name() != "", marks.attachments || in.Meta() != nil
			for _, arg := range args {
				if arg.Op == ir.MetadataValue {
					marks.nodes = true
				} else if !arg.IsLocal() && !w.isNumbered(arg) {
					w.pos = in.Pos
					w.addConstant(arg)
				}
			}
		}
	}
}

// numberLocals numbers the blocks, and the instructions that collectConstants listed.
func (w *writer) numberLocals(f *ir.Func) {
	for i, block := range f.Blocks {
		w.localIDs[block.ID] = uint32(i)
	}
	for i, id := range w.results {
		w.localIDs[id] = w.nextID + uint32(i)
	}
}

// collectLocalNodes numbers the metadata that wraps the function's values.
func (w *writer) collectLocalNodes(f *ir.Func) {
	count := w.nextID
	for in := range f.Insts() {
		w.addLocalNodes(in, count)
		if !in.Type.IsVoid() {
			count++
		}
	}
}

func (w *writer) addLocalNodes(in *ir.Value, count uint32) {
	for i, arg := range in.Args {
		if arg.Op != ir.MetadataValue || w.isPlaced(arg.Metadata()) || i == 1 && w.simpleValue(in, count) != nil {
			continue
		}
		for _, op := range arg.Metadata().Ops {
			if !w.isPlaced(op) {
				w.place(&w.nodes, op)
			}
		}
		w.place(&w.nodes, arg.Metadata())
	}
}

func (w *writer) writeInsts(f *ir.Func) {
	var lastLoc *ir.Metadata
	for _, block := range f.Blocks {
		records := 0 // the debug calls just before this instruction
		for i, in := range block.Insts {
			if w.recordOf(in) != nil {
				records++
				continue
			}
			count := w.nextID
			w.pos = in.Pos
			w.emit(w.instRecord(in))
			if !in.Type.IsVoid() {
				w.nextID++
			}
			switch in.Loc {
			case nil:
			case lastLoc:
				w.emit(funcSameLoc)
			default:
				lastLoc = in.Loc
				w.writeLoc(lastLoc)
			}
			for ; records > 0; records-- {
				w.writeDebugRecord(block.Insts[i-records], count)
			}
		}
	}
}

// writeNames leaves it to the reader to tell equal names apart, as LLVM's does.
func (w *writer) writeNames(f *ir.Func) {
	name := func(c code, v *ir.Value) {
		if v.Name() != "" && !v.Type.IsVoid() {
			w.within(blockNames)
			w.pos = v.Pos
			w.checkName(v.Name())
			w.add1(w.valueID(v))
			w.emitText(c, v.Name())
		}
	}
	for _, param := range f.Params {
		name(nameOfValue, param)
	}
	for _, block := range f.Blocks {
		name(nameOfBlock, &block.Value)
		for _, in := range block.Insts {
			name(nameOfValue, in)
		}
	}
	w.close(blockNames)
}

func (w *writer) writeAttachments(f *ir.Func) {
	w.enter(blockAttached)
	if f.Meta() != nil {
		w.emitAttachments(mdAttachment, &f.Value)
	}
	var index uint64
	for in := range f.Insts() {
		if w.recordOf(in) != nil {
			continue // a record has no attachments, as when LLVM converts a call
		}
		if in.Meta() != nil {
			w.add1(index)
			w.emitAttachments(mdAttachment, in)
		}
		index++
	}
	w.leave()
}

// addOperand adds a value whose type the record implies.
func (w *writer) addOperand(v *ir.Value) { w.add1(uint64(w.nextID - w.operandID(v))) }

// addTypedOperand adds a value, and its type too if it comes later.
func (w *writer) addTypedOperand(v *ir.Value) {
	id := w.operandID(v)
	w.add1(uint64(w.nextID - id))
	if id >= w.nextID {
		w.add1(w.typeID(v.Type))
	}
}

func (w *writer) operandID(v *ir.Value) uint32 {
	if v.Op == ir.MetadataValue {
		return uint32(w.nodeID(v.Metadata()))
	}
	return uint32(w.valueID(v))
}

// addListed adds operands that a record lists with their types.
func (w *writer) addListed(values []*ir.Value) {
	for _, v := range values {
		if v.Op == ir.MetadataValue || v.Op == ir.Label {
			w.refuse("a %s as an operand that no signature describes", v.Op)
		}
		w.addTypedOperand(v)
	}
}

// addIDs adds absolute ids, as of blocks.
func (w *writer) addIDs(values ...*ir.Value) {
	for _, v := range values {
		w.add1(w.valueID(v))
	}
}
