package text

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// nodeNumbers numbers nodes as they are first mentioned, each with all that it reaches.
type nodeNumbers struct {
	byID    []int32 // 1 + the number
	inOrder []*ir.Metadata
	stack   []*ir.Metadata

	ranks    []int // by attachment kind
	attached []attachment
}

type attachment struct {
	kind ir.AttachKind
	node *ir.Metadata
}

// attachmentOrder is the order in which LLVM writes the kinds that it knows. Others follow, as they were registered.
var attachmentOrder = [...]string{
	"dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias", "nontemporal",
	"llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null", "make.implicit",
	"unpredictable", "invariant.group", "align", "llvm.loop", "type", "section_prefix", "absolute_symbol", "associated",
	"callees", "irr_loop", "llvm.access.group", "callback", "llvm.preserve.access.index", "vcall_visibility", "noundef",
	"annotation", "nosanitize", "func_sanitize", "exclude", "memprof", "callsite", "kcfi_type", "pcsections",
	"DIAssignID",
	"coro.outside.frame", "mmra", "noalias.addrspace", "callee_type", "nofree", "captures", "alloc_token",
	"implicit.ref",
}

// numberedFirst lists the fields that LLVM holds, and so numbers, ahead of their place in the text.
var numberedFirst = [ir.NumMDKinds][]ir.Field{
	ir.DIDerivedType: {ir.FieldFile}, ir.DICompositeType: {ir.FieldFile}, ir.DISubrangeType: {ir.FieldFile},
	ir.DILexicalBlock: {ir.FieldFile}, ir.DILexicalBlockFile: {ir.FieldFile}, ir.DIModule: {ir.FieldFile},
	ir.DISubprogram: {ir.FieldFile, ir.FieldScope, ir.FieldType, ir.FieldUnit, ir.FieldDeclaration,
		ir.FieldRetainedNodes},
}

// hasNumber reports whether md is written by its number, as opposed to in place.
func hasNumber(md *ir.Metadata) bool {
	return md != nil && (md.Kind == ir.MDTuple || md.Kind > ir.DIExpression)
}

func (w *printer) nodeNumber(root *ir.Metadata) int32 {
	n := &w.nodes
	if n.byID == nil {
		n.byID = make([]int32, w.m.NumMetadata())
	}
	push := func(md *ir.Metadata) {
		if hasNumber(md) && n.byID[md.ID] == 0 {
			n.stack = append(n.stack, md)
		}
	}
	for push(root); len(n.stack) > 0; {
		md := n.stack[len(n.stack)-1]
		n.stack = n.stack[:len(n.stack)-1]
		if n.byID[md.ID] != 0 {
			continue
		}
		n.inOrder = append(n.inOrder, md)
		n.byID[md.ID] = int32(len(n.inOrder))
		for _, op := range slices.Backward(md.Ops) {
			push(op)
		}
		for _, field := range slices.Backward(numberedFirst[md.Kind]) {
			push(md.Ref(field))
		}
	}
	return n.byID[root.ID] - 1
}

func (w *printer) numberNamedMetadata() {
	for _, named := range w.m.Named {
		for _, op := range named.Ops {
			if hasNumber(op) {
				w.nodeNumber(op)
			}
		}
	}
}

// metadataRef writes a use of any metadata.
func (w *printer) metadataRef(md *ir.Metadata) {
	switch {
	case hasNumber(md):
		w.char('!')
		w.uint(uint64(w.nodeNumber(md)))
	case md == nil:
		w.str("null")
	case md.Kind == ir.MDString:
		w.char('!')
		w.quoted(md.Text())
	case md.Kind == ir.MDValue:
		w.operand(md.Value())
	case md.Kind == ir.DIArgList:
		w.metadataList("!DIArgList(", md.Ops, ')')
	default:
		w.debugExpression(md.Ints)
	}
}

func (w *printer) metadataList(open string, list []*ir.Metadata, closing byte) {
	w.str(open)
	for i, md := range list {
		w.comma(i)
		w.metadataRef(md)
	}
	w.char(closing)
}

func (w *printer) metadataName(name string) {
	for i := range len(name) {
		c := name[i]
		if isNameChar(c) && (i > 0 || !isDigit(c)) {
			w.char(c)
		} else {
			w.escapedByte(c)
		}
	}
}

// attachments writes v's attachments, each after a prefix that ends in '!'.
func (w *printer) attachments(v *ir.Value, prefix string) {
	n, names := &w.nodes, w.m.AttachNames()
	n.attached = n.attached[:0]
	for kind, node := range v.Attachments() {
		n.attached = append(n.attached, attachment{kind, node})
	}
	if len(n.attached) > 1 {
		for _, name := range names[len(n.ranks):] {
			rank := slices.Index(attachmentOrder[:], name)
			if rank < 0 {
				rank = len(attachmentOrder) + len(n.ranks)
			}
			n.ranks = append(n.ranks, rank)
		}
		slices.SortStableFunc(n.attached, func(a, b attachment) int {
			return cmp.Compare(n.ranks[a.kind], n.ranks[b.kind])
		})
	}
	for _, a := range n.attached {
		w.str(prefix)
		w.metadataName(names[a.kind])
		w.char(' ')
		w.metadataRef(a.node)
	}
}

func (w *printer) metadata() {
	w.strIf(len(w.m.Named) > 0, "\n")
	for _, named := range w.m.Named {
		w.char('!')
		w.metadataName(named.Name)
		w.metadataList(" = !{", named.Ops, '}')
		w.char('\n')
	}
	w.strIf(len(w.nodes.inOrder) > 0, "\n")
	for i, md := range w.nodes.inOrder {
		if i%pollEvery == 0 {
			diag.Poll(w.ctx)
		}
		w.metadataRef(md)
		w.str(" = ")
		w.strIf(md.Distinct, "distinct ")
		if md.Kind == ir.MDTuple {
			w.metadataList("!{", md.Ops, '}')
		} else {
			w.debugNode(md)
		}
		w.char('\n')
	}
}

// recordOf returns the index in debugRecords of what calls to f are written as, or -1.
func (w *printer) recordOf(f *ir.Func) int {
	if f != nil && w.target >= ir.DebugRecordsSince && f.Intrinsic.IsDebug() {
		for at, record := range debugRecords {
			if record.intrinsic == f.Intrinsic && record.operands == len(f.Params) {
				return at
			}
		}
	}
	return -1
}

func (w *printer) isRecordIntrinsic(f *ir.Func) bool { return w.recordOf(f) >= 0 }

// debugRecord writes a call as a record, if it stands for one.
func (w *printer) debugRecord(in *ir.Value) bool {
	at := w.recordOf(in.Callee())
	if at < 0 {
		return false
	}
	w.str("    #")
	w.str(debugRecords[at].word)
	w.char('(')
	for _, arg := range in.CallArgs() {
		w.value(arg)
		w.comma(1)
	}
	w.metadataRef(in.Loc)
	w.str(")\n")
	return true
}
