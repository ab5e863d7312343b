package bitcode

import "github.com/llspv/llspv/internal/llvm/ir"

// nodeTable numbers metadata: strings, then all else of the module, then what is local to the current function.
type nodeTable struct {
	strings, nodes []*ir.Metadata
	places         []int32 // by ID: 1 + the index in strings or nodes, 0 if unseen, or openNode
	wrappers       []int32 // by a constant's ID: the place of the one wrapper that is written for it
	path           []visit
}

const openNode = -1

// visit is a node on the way down, and how many of its operands are done.
type visit struct {
	md   *ir.Metadata
	done int
}

// nodeNumber counts from 1, with 0 for null.
func (w *writer) nodeNumber(md *ir.Metadata) uint64 {
	switch {
	case md == nil:
		return 0
	case md.Kind == ir.MDString:
		return uint64(w.places[md.ID])
	}
	return uint64(len(w.strings)) + uint64(w.places[md.ID])
}

func (w *writer) nodeID(md *ir.Metadata) uint64 { return w.nodeNumber(md) - 1 }

func (w *writer) isPlaced(md *ir.Metadata) bool {
	return md == nil || int(md.ID) < len(w.places) && w.places[md.ID] != 0
}

func (w *writer) place(list *[]*ir.Metadata, md *ir.Metadata) {
	*list = append(*list, md)
	w.places[md.ID] = int32(len(*list))
}

// addNode numbers what root reaches, operands first, since a forward reference costs LLVM much.
func (w *writer) addNode(root *ir.Metadata) {
	if w.isPlaced(root) {
		return
	}
	for w.open(root); len(w.path) > 0; {
		top := &w.path[len(w.path)-1]
		if top.done == len(top.md.Ops) {
			w.place(&w.nodes, top.md)
			w.path = w.path[:len(w.path)-1]
			continue
		}
		op := top.md.Ops[top.done]
		top.done++
		if !w.isPlaced(op) {
			w.open(op)
		}
	}
}

func (w *writer) open(md *ir.Metadata) {
	ir.ByID(&w.places, md.ID) // the writer makes some nodes itself
	switch {
	case md.Kind == ir.MDString:
		w.place(&w.strings, md)
	case isLocalNode(md):
		w.refuse("a function's value inside a node")
	case md.Kind == ir.MDValue:
		c := md.Value()
		if *ir.ByID(&w.wrappers, c.ID) == 0 {
			w.addConstant(c)
			w.place(&w.nodes, md)
			w.wrappers[c.ID] = w.places[md.ID]
		}
		w.places[md.ID] = w.wrappers[c.ID]
	default:
		w.places[md.ID] = openNode
		w.addSizes(md)
		w.path = append(w.path, visit{md: md})
	}
}

// isLocalNode reports whether md is written in its function's block.
func isLocalNode(md *ir.Metadata) bool {
	return md.Kind == ir.DIArgList || md.Kind == ir.MDValue && md.Value().IsLocal()
}

func (w *writer) addAttachments(v *ir.Value) {
	for kind, md := range v.Attachments() {
		w.usedKinds[kind] = true
		w.addNode(md)
	}
}

func (w *writer) collectMetadata(globals []*ir.Global) {
	w.places = make([]int32, w.m.NumMetadata())
	for _, named := range w.m.Named {
		for _, md := range named.Ops {
			w.addNode(md)
		}
	}
	for _, g := range globals {
		w.pos = g.Pos
		w.addAttachments(&g.Value)
	}
}

func (w *writer) collectInst(in *ir.Value) {
	if in.Meta() != nil {
		w.addAttachments(in)
	}
	if in.Loc != nil {
		if w.recordOf(in) != nil {
			w.addNode(in.Loc)
		}
		for _, op := range in.Loc.Ops {
			w.addNode(op)
		}
	}
	for _, arg := range in.Args {
		if arg.Op != ir.MetadataValue {
			continue
		}
		md := arg.Metadata()
		if !isLocalNode(md) {
			w.addNode(md)
			continue
		}
		for _, op := range md.Ops {
			if !isLocalNode(op) {
				w.addNode(op)
			}
		}
	}
}

func (w *writer) writeMetadata(globals []*ir.Global) {
	w.enter(blockMetadata)
	if len(w.strings) > 0 {
		var lengths emitter
		for _, md := range w.strings {
			lengths.vbr(uint64(len(md.Text())), 6)
		}
		lengths.align()
		data := lengths.written()
		for _, md := range w.strings {
			data = append(data, md.Text()...)
		}
		if len(data) == lengths.end.at {
			data = append(data, 0) // LLVM wants the blob to reach past the lengths
		}
		w.emitBlob(mdStrings, data, uint64(len(w.strings)), uint64(lengths.end.at))
	}
	w.writeNodes(w.nodes)
	for _, named := range w.m.Named {
		w.emitText(mdName, named.Name)
		for _, md := range named.Ops {
			w.add1(w.nodeID(md))
		}
		w.emit(mdNamed)
	}
	for _, g := range globals {
		if g.Meta() != nil && (g.Op != ir.Function || g.IsDeclaration()) {
			w.pos = g.Pos
			if g.Op == ir.Alias {
				w.refuse("metadata on the alias @%s", g.Name())
			}
			w.add1(w.valueID(&g.Value))
			w.emitAttachments(mdGlobalAttach, &g.Value)
		}
	}
	w.leave()
}

func (w *writer) emitAttachments(c code, v *ir.Value) {
	for kind, md := range v.Attachments() {
		w.add(uint64(kind), w.nodeID(md))
	}
	w.emit(c)
}

func (w *writer) writeNodes(nodes []*ir.Metadata) {
	for _, md := range nodes {
		w.pos = md.Pos
		switch md.Kind {
		case ir.MDValue:
			w.emit(mdValue, w.typeID(md.Value().Type), w.valueID(md.Value()))
		case ir.MDTuple:
			w.addNodeNumbers(md.Ops)
			w.emit(codeIf(md.Distinct, mdDistinct, mdTuple))
		case ir.DIArgList:
			for _, op := range md.Ops {
				w.add1(w.nodeID(op))
			}
			w.emit(mdArgList)
		case ir.DIExpression:
			w.add1(expressionVersion<<1 | bit(md.Distinct))
			w.emit(mdExpression, md.Ints...)
		default:
			w.writeDebugNode(md)
		}
	}
}

func (w *writer) addNodeNumbers(list []*ir.Metadata) {
	for _, md := range list {
		w.add1(w.nodeNumber(md))
	}
}
