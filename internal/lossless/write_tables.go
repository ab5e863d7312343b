package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// tables numbers the types, constants, attribute lists and metadata that notes refer to, and defines each on first use.
type tables struct {
	records writer

	typeRefs      map[*ir.Type]int
	constantRefs  map[*ir.Value]int
	attributeRefs map[*ir.AttrList]int
	attributeKeys map[string]int
	comdatRefs    map[*ir.Comdat]int
	nodeRefs      map[*ir.Metadata]int
	wrapperRefs   map[*ir.Value]int
	schemaRefs    map[ir.MDKind]int
	nodes         []*ir.Metadata
	structs       []*ir.Type
}

func newTables(m *ir.Module) tables {
	t := tables{
		typeRefs: map[*ir.Type]int{}, constantRefs: map[*ir.Value]int{}, attributeRefs: map[*ir.AttrList]int{},
		attributeKeys: map[string]int{}, comdatRefs: map[*ir.Comdat]int{}, nodeRefs: map[*ir.Metadata]int{},
		wrapperRefs: map[*ir.Value]int{}, schemaRefs: map[ir.MDKind]int{}, structs: m.Structs,
	}
	for i, comdat := range m.Comdats {
		t.comdatRefs[comdat] = 1 + i
	}
	return t
}

// defineStructs names all the identified structs before it gives any a body, since they may refer to each other.
func (t *tables) defineStructs() {
	for _, s := range t.structs {
		put(&t.records, structRecord)
		t.records.texts(s.Name)
		t.typeRefs[s] = len(t.typeRefs)
	}
	for _, s := range t.structs {
		if !s.Opaque {
			fields := t.typeList(s.Fields)
			put(&t.records, int(bodyRecord), t.typeRefs[s])
			t.records.bits(s.Packed)
			put(&t.records, fields...)
		}
	}
}

// typeList returns the count and the number of each.
func (t *tables) typeList(types []*ir.Type) []int {
	refs := []int{len(types)}
	for _, each := range types {
		refs = append(refs, t.typeRef(each))
	}
	return refs
}

func (t *tables) optionalType(typ *ir.Type) int {
	if typ == nil {
		return 0
	}
	return 1 + t.typeRef(typ)
}

func (t *tables) typeRef(typ *ir.Type) int {
	ref, ok := t.typeRefs[typ]
	if ok {
		return ref
	}
	elem, fields, w := t.optionalType(typ.Elem), t.typeList(typ.Fields), &t.records
	put(w, int(typeRecord), slices.Index(storedKinds[:], typ.Kind), elem)
	put(w, fields...)
	put(w, typ.Len+uint64(typ.Bits)+uint64(typ.Space)) // no type has two of them
	w.bits(typ.Packed || typ.Variadic || typ.Scalable)
	if typ.Kind == ir.TargetKind {
		w.texts(typ.Name)
		put(w, len(typ.Ints))
		put(w, typ.Ints...)
	}
	t.typeRefs[typ] = len(t.typeRefs)
	return t.typeRefs[typ]
}

func (t *tables) optionalRef(c *ir.Value) int {
	if c == nil {
		return 0
	}
	return 1 + t.constantRef(c)
}

func (t *tables) constantRef(c *ir.Value) int {
	ref, ok := t.constantRefs[c]
	if ok {
		return ref
	}
	if c.Op == ir.BlockAddress || !c.IsConstant() {
		diag.Bail(diag.Errorf(c.Pos, diag.Unsupported, "lossless notes cannot hold a %s here", c.Op).
			Hint("translate it without --lossless"))
	}
	args := []int{len(c.Args)}
	for _, arg := range c.Args {
		args = append(args, t.constantRef(arg))
	}
	typ, elem, w := t.typeRef(c.Type), t.optionalType(c.Elem), &t.records
	put(w, constantRecord)
	w.op(c.Op)
	put(w, typ)
	switch c.Op {
	case ir.ConstZero, ir.Undef, ir.Poison:
	case ir.ConstInt, ir.ConstFloat:
		w.texts(string(c.Big().Bytes()))
	case ir.ConstData:
		w.texts(c.Data())
	case ir.ConstAggregate:
		put(w, args...)
	case ir.InlineAsm:
		asm := c.Asm()
		put(w, elem)
		w.texts(asm.Text, asm.Constraints)
		w.bits(asm.SideEffect, asm.AlignStack, asm.IntelSyntax, asm.Unwind)
	default:
		put(w, elem, int(c.Pred), int(c.Flags&^ir.ConstExpr))
		put(w, args...)
		mark := c.InRange()
		w.bits(mark != nil)
		if mark != nil {
			put(w, uint64(mark.Start), uint64(mark.End), uint64(mark.Index))
		}
	}
	t.constantRefs[c] = len(t.constantRefs)
	return t.constantRefs[c]
}

// attributesRef returns 0 for no list, or 1 + its number.
func (t *tables) attributesRef(list *ir.AttrList) int {
	ref, ok := t.attributeRefs[list]
	if ok || list == nil {
		return ref
	}
	var w writer
	put(&w, 2+len(list.Params))
	for _, set := range slices.Concat([]ir.AttrSet{list.Fn, list.Ret}, list.Params) {
		put(&w, len(set))
		for i := range set {
			t.putAttribute(&w, &set[i])
		}
	}
	ref = t.attributeKeys[string(w)]
	if ref == 0 {
		ref = 1 + len(t.attributeKeys)
		t.attributeKeys[string(w)] = ref
		t.records = append(append(t.records, byte(attributesRecord)), w...)
	}
	t.attributeRefs[list] = ref
	return ref
}

func (t *tables) putAttribute(w *writer, a *ir.Attr) {
	put(w, a.Kind)
	w.bits(a.Int != 0, a.Type != nil, a.Kind == ir.AttrString, a.Ranges != nil)
	if a.Int != 0 {
		put(w, a.Int)
	}
	if a.Type != nil {
		put(w, t.typeRef(a.Type))
	}
	if a.Kind == ir.AttrString {
		w.texts(a.Key, a.Val)
	}
	if a.Ranges != nil {
		put(w, len(a.Ranges))
		for _, r := range a.Ranges {
			put(w, r.Bits)
			w.texts(string(r.Low.Bytes()), string(r.High.Bytes()))
		}
	}
}

// nodeRef returns 0 for no metadata, or 1 + its number. What a node refers to comes later, from linkNodes.
func (t *tables) nodeRef(md *ir.Metadata) int {
	ref, ok := t.nodeRefs[md]
	if ok || md == nil {
		return ref
	}
	w := &t.records
	switch md.Kind {
	case ir.MDString:
		put(w, stringRecord)
		w.texts(md.Text())
	case ir.MDValue:
		ref, ok := t.wrapperRefs[md.Value()]
		if ok {
			return ref
		}
		put(w, int(valueRecord), t.constantRef(md.Value()))
		t.wrapperRefs[md.Value()] = 1 + len(t.nodes)
	case ir.MDTuple, ir.DIArgList:
		put(w, tupleRecord)
		w.bits(md.Distinct, md.Kind == ir.DIArgList)
	case ir.DIExpression:
		put(w, int(expressionRecord), len(md.Ints))
		put(w, md.Ints...)
		w.bits(md.Distinct)
	default:
		put(w, int(debugRecord), t.schemaRef(md.Kind))
		w.bits(md.Distinct)
	}
	t.nodes = append(t.nodes, md)
	t.nodeRefs[md] = len(t.nodes)
	return len(t.nodes)
}

// schemaRef names the fields of a kind of debug node, so that a later release may know more of them.
func (t *tables) schemaRef(kind ir.MDKind) int {
	ref, ok := t.schemaRefs[kind]
	if ok {
		return ref
	}
	put(&t.records, schemaRecord)
	t.records.texts(kind.String())
	put(&t.records, len(kind.Schema()))
	for _, spec := range kind.Schema() {
		t.records.texts(spec.Field.String())
	}
	t.schemaRefs[kind] = len(t.schemaRefs)
	return t.schemaRefs[kind]
}

func (t *tables) putNodes(w *writer, nodes []*ir.Metadata) {
	put(w, len(nodes))
	for _, md := range nodes {
		put(w, t.nodeRef(md))
	}
}

// linkNodes returns the operands of each tuple and the fields of each debug node, in order.
func (t *tables) linkNodes() writer {
	var w writer
	for i := 0; i < len(t.nodes); i++ { // the list grows
		md := t.nodes[i]
		if md.Kind == ir.MDTuple || md.Kind == ir.DIArgList {
			t.putNodes(&w, md.Ops)
		}
		for _, spec := range md.Kind.Schema() {
			if spec.Class == ir.ListClass {
				t.putNodes(&w, md.Ops[spec.Op:])
			} else if spec.Class.InOps() {
				put(&w, t.nodeRef(md.Ops[spec.Op]))
			}
			if spec.Class.InInts() {
				put(&w, md.IntAt(&spec))
			}
		}
	}
	return w
}

func (t *tables) putAttachments(w *writer, v *ir.Value) {
	var refs []int
	for kind, md := range v.Attachments() {
		refs = append(refs, int(kind), t.nodeRef(md))
	}
	put(w, len(refs)/2)
	put(w, refs...)
}
