package bitcode

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// metadataBlock is the state of a block of metadata.
type metadataBlock struct {
	later    []nodeRef // filled at the block's end
	sizes    []sizeField
	nodeName string // of the next named metadata
}

// nodeRef is a reference to a node whose record is still to come.
type nodeRef struct {
	slot      **ir.Metadata
	id, start uint64
}

func (r *reader) node(id uint64) *ir.Metadata { return pick(&r.cursor, r.nodes, id, "metadata") }

// link makes slot refer to a node. The number counts from 1, with 0 for null.
func (r *reader) link(slot **ir.Metadata, number uint64) {
	switch {
	case number == 0:
	case number <= uint64(len(r.nodes)):
		*slot = r.nodes[number-1]
	default:
		r.later = append(r.later, nodeRef{slot, number - 1, r.start})
	}
}

func (r *reader) linkAll(numbers []uint64) []*ir.Metadata {
	list := r.m.NodeList(len(numbers))
	for i, number := range numbers {
		r.link(&list[i], number)
	}
	return list
}

func (r *reader) readMetadata() {
	r.records(r.readMetadataRecord)
	for _, ref := range r.later {
		r.start = ref.start
		*ref.slot = r.node(ref.id)
	}
	for _, size := range r.sizes {
		size.settle()
	}
	r.later, r.sizes = r.later[:0], r.sizes[:0]
}

func (r *reader) readMetadataRecord() {
	if r.f != nil && (r.code == mdNamed || r.code == mdGlobalAttach) {
		r.fail("a function holds a record that is about the module")
	}
	switch r.code {
	case mdStrings:
		r.readStrings()
	case mdName:
		r.nodeName = r.restText()
	case mdNamed:
		r.readNamed()
	case mdGlobalAttach:
		g := pick(&r.cursor, r.values, r.next(), "global")
		if g.Op != ir.GlobalVar && g.Op != ir.Function && g.Op != ir.IFunc {
			r.fail("metadata is attached to a value of the wrong sort: %s", g.Op)
		}
		r.attach(g)
	case mdIndexOffset, mdIndex:
		r.rest()
	default:
		md := r.readNode()
		md.Pos = r.pos()
		r.nodes = append(r.nodes, md)
	}
}

func (r *reader) readNode() *ir.Metadata {
	switch r.code {
	case mdValue:
		t := r.typ()
		if t.Kind == ir.MetadataKind {
			r.fail("metadata wraps a value that is metadata")
		}
		return r.m.MDValue(r.value(r.next(), t))
	case mdTuple, mdDistinct:
		md := r.m.Tuple(r.linkAll(r.rest())...)
		md.Distinct = r.code == mdDistinct
		return md
	case mdExpression:
		md, packed := r.m.NewMetadata(ir.DIExpression), r.next()
		if packed>>1 != expressionVersion {
			r.unknown("version of DIExpression (%d)", packed>>1)
		}
		md.Distinct, md.Ints = packed&1 != 0, slices.Clone(r.rest())
		return md
	case mdArgList:
		md := r.m.NewMetadata(ir.DIArgList)
		md.Ops = r.m.NodeList(r.left())
		for i := range md.Ops {
			md.Ops[i] = r.node(r.next())
			if md.Ops[i].Kind != ir.MDValue {
				r.fail("a DIArgList holds metadata that is no value")
			}
		}
		return md
	}
	return r.readDebugNode()
}

// readStrings reads a blob that holds the strings' lengths as a bitstream, then their characters.
func (r *reader) readStrings() {
	count, offset, blob := r.next(), r.next(), r.takeBlob()
	if offset > uint64(len(blob)) || count > 8*offset/6 {
		r.fail("%d metadata strings do not fit their record", count)
	}
	resume, chars := r.bit, blob[offset:]
	r.bit = r.blobStart
	r.nodes = slices.Grow(r.nodes, int(count))
	for range count {
		n := r.vbr(6)
		if n > uint64(len(chars)) || r.bit > r.blobStart+8*offset {
			r.fail("a metadata string runs past its record")
		}
		r.nodes, chars = append(r.nodes, r.m.MDString(chars[:n])), chars[n:]
	}
	r.bit = resume
}

func (r *reader) metadataName(name string) string {
	if name == "" {
		r.fail("named metadata or a kind of attachment has no name")
	}
	return name
}

func (r *reader) readNamed() {
	named := r.named[r.metadataName(r.nodeName)]
	if named == nil {
		if r.named == nil {
			r.named = map[string]*ir.NamedMetadata{}
		}
		named = &ir.NamedMetadata{Name: r.nodeName}
		r.named[r.nodeName], r.m.Named = named, append(r.m.Named, named)
	}
	r.nodeName = ""
	for _, id := range r.rest() {
		named.Ops = append(named.Ops, r.node(id))
	}
}

func (r *reader) readKind() {
	r.expect(mdKind)
	if r.kinds == nil {
		r.kinds = make(map[uint64]ir.AttachKind, 64)
	}
	id := r.next()
	r.kinds[id] = r.m.AttachKind(r.metadataName(r.restText()))
}

// attach gives v the pairs of kind and node that are left in the record.
func (r *reader) attach(v *ir.Value) {
	for r.more() {
		id, md := r.next(), r.node(r.next())
		switch kind, ok := r.kinds[id]; {
		case !ok:
			r.undefined("metadata kind", id)
		case kind == ir.AttachDbg && v.IsInst():
			v.Loc = md
		default:
			r.m.Attach(v, kind, md)
		}
	}
}
