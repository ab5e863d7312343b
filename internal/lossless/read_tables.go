package lossless

import (
	"math"
	"math/big"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// definitions are what the records of the module's note define, by number.
type definitions struct {
	typeList   []*ir.Type
	constants  []*ir.Value
	attributes []*ir.AttrList
	nodes      []*ir.Metadata
	schemas    []schema
	fieldsOf   map[*ir.Metadata][]*ir.FieldSpec
	kinds      []ir.AttachKind
	scopes     []ir.SyncScope

	typeDepths, constantDepths []int // by ID
}

// schema is a kind of debug node, with the fields that the notes give for it.
type schema struct {
	kind   ir.MDKind
	fields []*ir.FieldSpec
}

func (d *decoder) readRecords(r *reader) {
	for {
		switch record(r.below(uint64(numRecords))) {
		case endRecord:
			return
		case typeRecord:
			d.typeList = append(d.typeList, d.readType(r))
		case structRecord:
			d.typeList = append(d.typeList, d.m.NewStruct(r.text()))
		case bodyRecord:
			s := pick(r, d.typeList)
			if s.Opaque && len(d.defs) == 0 {
				s.SetBody(r.flag(), d.readTypes(r))
			} else {
				unreadable()
			}
		case globalRecord:
			d.definitions.constants = append(d.definitions.constants, &d.readGlobal(r).Value)
		case constantRecord:
			d.definitions.constants = append(d.definitions.constants, d.readConstant(r))
		case attributesRecord:
			d.attributes = append(d.attributes, d.readAttributes(r))
		case stringRecord:
			d.nodes = append(d.nodes, d.m.MDString(r.text()))
		case valueRecord:
			d.nodes = append(d.nodes, d.m.MDValue(d.pickConstant(r)))
		case tupleRecord:
			d.nodes = append(d.nodes, d.readTuple(r))
		case expressionRecord:
			md := d.m.NewMetadata(ir.DIExpression)
			md.Ints, md.Distinct = list(r, r.uint), r.flag()
			d.nodes = append(d.nodes, md)
		case schemaRecord:
			d.schemas = append(d.schemas, readSchema(r))
		default:
			s := pick(r, d.schemas)
			md := d.m.NewDebugNode(s.kind)
			md.Distinct, d.fieldsOf[md], d.nodes = r.flag(), s.fields, append(d.nodes, md)
		}
	}
}

func (d *decoder) pickConstant(r *reader) *ir.Value { return pick(r, d.definitions.constants) }

func (d *decoder) readTypes(r *reader) []*ir.Type {
	return list(r, func() *ir.Type { return pick(r, d.typeList) })
}

// nest records that something is one level above its deepest part.
func nest(depths *[]int, id int32, parts ...int32) {
	for _, part := range parts {
		depth := max(*ir.ByID(depths, part)+1, *ir.ByID(depths, id))
		*ir.ByID(depths, id) = depth
		if depth > limit.Nesting {
			unreadable()
		}
	}
}

func (d *decoder) readType(r *reader) *ir.Type {
	kind, elem, fields, size, flag := pick(r, storedKinds[:]), pickOptional(r, d.typeList), d.readTypes(r), r.uint(),
		r.flag()
	var t *ir.Type
	switch m := d.m; {
	case kind <= ir.PPCFP128Kind:
		return m.Primitive(kind)
	case (kind == ir.IntKind || kind == ir.ByteKind) && size > 0 && size <= ir.MaxIntBits:
		t = m.IntType(int(size))
		if kind == ir.ByteKind {
			t = m.ByteType(int(size))
		}
	case kind == ir.PointerKind && size < 1<<24:
		t = m.PointerTo(elem, ir.AddrSpace(size))
	case kind == ir.StructKind:
		t = m.Struct(flag, fields...)
	case kind == ir.TargetKind:
		t = m.TargetType(r.text(), fields, list(r, func() uint32 { return uint32(r.below(1 << 32)) }))
	case elem != nil && kind == ir.VectorKind && size > 0 && size <= math.MaxInt32:
		t = m.Vector(elem, int(size))
		if flag {
			t = m.ScalableVector(elem, int(size))
		}
	case elem != nil && kind == ir.ArrayKind:
		t = m.Array(elem, size)
	case elem != nil && kind == ir.FuncKind:
		t = m.FuncType(elem, fields, flag)
	default:
		unreadable()
	}
	for _, part := range append(fields, elem) {
		if part != nil {
			nest(&d.typeDepths, t.ID, part.ID)
		}
	}
	return t
}

func (d *decoder) readConstant(r *reader) *ir.Value {
	op, t, m := r.op(), pick(r, d.typeList), d.m
	switch {
	case op == ir.ConstZero:
		return m.Zero(t)
	case op == ir.Undef:
		return m.Undef(t)
	case op == ir.Poison:
		return m.Poison(t)
	case (op == ir.ConstInt || op == ir.ConstFloat) && (t.IsInteger() || t.IsFloat() || t.Kind == ir.ByteKind):
		return m.BigNumber(t, readBig(r))
	case op == ir.ConstData && t.Kind == ir.ArrayKind && t.Elem.IsDataElement():
		data := r.text()
		if t.Len <= limit.InputBytes && uint64(len(data)) == t.Len*uint64(t.Elem.Bits/8) {
			return m.Data(t, data)
		}
	case op == ir.ConstAggregate:
		return d.readAggregate(r, t)
	case op == ir.InlineAsm:
		signature, asm := pickOptional(r, d.typeList), ir.Asm{Text: r.text(), Constraints: r.text()}
		r.bits(&asm.SideEffect, &asm.AlignStack, &asm.IntelSyntax, &asm.Unwind)
		if signature != nil && signature.Kind == ir.FuncKind {
			return m.NewAsm(signature, asm)
		}
	case op >= ir.FNeg || op >= ir.DSOLocalEquivalent && op <= ir.PtrAuth:
		return d.readExpression(r, ir.Value{Op: op, Type: t})
	}
	unreadable()
	return nil
}

func readBig(r *reader) *big.Int { return new(big.Int).SetBytes(r.take(r.count())) }

func (d *decoder) readParts(r *reader) []*ir.Value {
	return list(r, func() *ir.Value { return d.pickConstant(r) })
}

func (d *decoder) nested(c *ir.Value) *ir.Value {
	for _, arg := range c.Args {
		nest(&d.constantDepths, c.ID, arg.ID)
	}
	return c
}

func (d *decoder) readAggregate(r *reader, t *ir.Type) *ir.Value {
	members := d.readParts(r)
	if len(members) == 0 || uint64(len(members)) != t.NumMembers() && (!t.Scalable || len(members) > 1) {
		unreadable()
	}
	for i, member := range members {
		if member.Type != t.Member(uint64(i)) {
			unreadable()
		}
	}
	return d.nested(d.m.Aggregate(t, members))
}

func (d *decoder) readExpression(r *reader, shape ir.Value) *ir.Value {
	shape.Elem = pickOptional(r, d.typeList)
	get(r, &shape.Pred, ir.SLE)
	get(r, &shape.Flags, ir.ConstExpr-1)
	shape.Args = d.readParts(r)
	if !isWellFormed(&shape) {
		unreadable()
	}
	c := d.nested(d.m.Expr(shape))
	if r.flag() {
		return d.nested(d.m.WithInRange(c,
			ir.InRange{Start: int64(r.uint()), End: int64(r.uint()), Index: r.below(uint64(len(c.Args)))}))
	}
	return c
}

func (d *decoder) readAttributes(r *reader) *ir.AttrList {
	sets := list(r, func() ir.AttrSet { return ir.NewAttrSet(list(r, func() ir.Attr { return d.readAttribute(r) })...) })
	if len(sets) < 2 {
		unreadable()
	}
	return &ir.AttrList{Fn: sets[0], Ret: sets[1], Params: sets[2:]}
}

func (d *decoder) readAttribute(r *reader) (a ir.Attr) {
	var hasInt, hasType, hasText, hasRanges bool
	get(r, &a.Kind, ir.AttrString)
	r.bits(&hasInt, &hasType, &hasText, &hasRanges)
	if hasInt {
		a.Int = r.uint()
	}
	if hasType {
		a.Type = pick(r, d.typeList)
	}
	if hasText {
		a.Key, a.Val = r.text(), r.text()
	}
	if hasRanges {
		a.Ranges = list(r, func() ir.Range {
			return ir.Range{Bits: r.below(ir.MaxIntBits + 1), Low: readBig(r), High: readBig(r)}
		})
	}
	form := a.Kind.Form()
	if a.Kind != ir.AttrString && a.Kind.String() == "" || hasType && form != ir.TypeForm ||
		form == ir.RangeForm && len(a.Ranges) != 1 {
		unreadable()
	}
	return a
}

func (d *decoder) readTuple(r *reader) *ir.Metadata {
	md := d.m.Tuple()
	var isArgList bool
	r.bits(&md.Distinct, &isArgList)
	if isArgList {
		md.Kind = ir.DIArgList
	}
	return md
}

func readSchema(r *reader) schema {
	name, s := r.text(), schema{kind: ir.DILocation}
	for ; s.kind.String() != name; s.kind++ {
		if s.kind+1 == ir.NumMDKinds {
			unreadable()
		}
	}
	s.fields = list(r, func() *ir.FieldSpec {
		name, specs := r.text(), s.kind.Schema()
		for i := range specs {
			if specs[i].Field.String() == name {
				return &specs[i]
			}
		}
		unreadable()
		return nil
	})
	return s
}

func (d *decoder) readNodes(r *reader) []*ir.Metadata {
	return list(r, func() *ir.Metadata { return pickOptional(r, d.nodes) })
}

func (d *decoder) linkNodes(r *reader) {
	for _, md := range d.nodes {
		if md.Kind == ir.MDTuple || md.Kind == ir.DIArgList {
			md.Ops = d.readNodes(r)
		}
		for _, spec := range d.fieldsOf[md] {
			if spec.Class == ir.ListClass {
				md.Ops = append(md.Ops[:spec.Op:spec.Op], d.readNodes(r)...)
			} else if spec.Class.InOps() {
				md.Ops[spec.Op] = pickOptional(r, d.nodes)
			}
			if spec.Class.InInts() {
				md.Ints[spec.Int] = r.uint()
			}
		}
	}
	for _, md := range d.nodes {
		checkFields(md)
	}
}

// checkFields refuses what the writers could not spell.
func checkFields(md *ir.Metadata) {
	for _, op := range md.Ops {
		if md.Kind == ir.DIArgList && (op == nil || op.Kind != ir.MDValue) {
			unreadable()
		}
	}
	for _, spec := range md.Kind.Schema() {
		if (spec.Class == ir.StringClass || spec.Class == ir.SourceClass) && md.Ops[spec.Op] != nil &&
			md.Ops[spec.Op].Kind != ir.MDString {
			unreadable()
		}
	}
}

func (d *decoder) pickNode(r *reader) *ir.Metadata {
	md := pickOptional(r, d.nodes)
	if md == nil {
		unreadable()
	}
	return md
}

func (d *decoder) readAttachments(r *reader, v *ir.Value) {
	for range r.count() {
		d.m.Attach(v, pick(r, d.kinds), d.pickNode(r))
	}
}
