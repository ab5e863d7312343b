package bitcode

import (
	"math/big"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

func (r *reader) readDebugNode() *ir.Metadata {
	kind := ir.DILocation
	for ; debugLayouts[kind].code != r.code; kind++ {
		if kind+1 == ir.NumMDKinds {
			r.unknown("metadata record %d", r.code)
		}
	}
	const boundAsNumber = 1 << 1 // a subrange's version before LLVM 11
	md, layout, first := r.m.NewDebugNode(kind), &debugLayouts[kind], r.next()
	md.Distinct = first&1 != 0
	version := first &^ (1 | layout.sizeRef)
	for _, field := range layout.flag {
		md.SetInt(field, first>>1&1)
		version &^= 2
	}
	switch {
	case kind == ir.DIEnumerator && version&^wideEnumerator == 0:
		r.readEnumerator(md, version != 0)
	case kind == ir.DISubrange && version == boundAsNumber:
		r.readField(md, ir.FieldCount, false)
		r.m.SetBound(md, ir.FieldLowerBound, unfold(r.next()))
	case version != layout.version:
		r.unknown("version of %s (%#x)", kind, first)
	default:
		for _, field := range layout.fields {
			if r.more() && (field != layout.inserted || len(r.ops) > layout.shortLen) {
				r.readField(md, field, first&layout.sizeRef != 0)
			}
		}
	}
	return md
}

// unfold decodes the signed numbers of old debug nodes.
func unfold(n uint64) int64 { return int64(n>>1 ^ -(n & 1)) }

func (r *reader) readField(md *ir.Metadata, field ir.Field, sizeIsRef bool) {
	if field >= ir.NumFields {
		r.readPacked(md, field, r.next())
		return
	}
	spec := md.Kind.Spec(field)
	switch {
	case spec.Class == ir.ListClass:
		md.Ops = append(md.Ops, make([]*ir.Metadata, r.left())...)
		for i, number := range r.rest() {
			r.link(&md.Ops[int(spec.Op)+i], number)
		}
	case spec.Class == ir.WideClass:
		packed := r.next()
		r.m.SetBig(md, field, r.debugNumber(packed&(1<<32-1), packed>>32, md.Int(ir.FieldEncoding) == signedFixed))
	case spec.Class == ir.SizeClass && sizeIsRef:
		r.link(&md.Ops[spec.Op], r.next())
		r.sizes = append(r.sizes, sizeField{md, spec})
	case field == ir.FieldHeader: // a string, so it is known by now; the list that follows moves Ops
		md.Ops[spec.Op] = pickOptional(&r.cursor, r.nodes, r.next(), "metadata")
	case !spec.Class.InInts():
		r.link(&md.Ops[spec.Op], r.next())
	default:
		md.Ints[spec.Int] = decodeNumber(spec, r.next())
	}
}

func decodeNumber(spec *ir.FieldSpec, n uint64) uint64 {
	switch {
	case spec.Field == ir.FieldDWARFAddressSpace:
		return n - 1
	case spec.Field == ir.FieldEnumKind && n == noEnumKind, spec.Default == ir.Absent && n == ir.Absent:
		return ir.Absent
	case spec.Class == ir.BoolClass:
		return min(n, 1)
	case spec.Class == ir.IntClass:
		return uint64(int64(n) << (64 - spec.Bits) >> (64 - spec.Bits))
	}
	return n & (1<<spec.Bits - 1)
}

func (r *reader) readPacked(md *ir.Metadata, operand ir.Field, n uint64) {
	switch operand {
	case localScopeOperand:
		r.link(&md.Ops[md.Kind.Spec(ir.FieldScope).Op], n+1)
	case languageOperand:
		field := ir.FieldLanguage
		if n&namedLanguage != 0 {
			field = ir.FieldSourceLanguageName
		}
		md.SetInt(field, decodeNumber(md.Kind.Spec(field), n))
	case ptrAuthOperand:
		for _, part := range ptrAuthFields {
			md.SetInt(part.field, decodeNumber(md.Kind.Spec(part.field), n>>part.shift&(1<<part.width-1)))
		}
	default:
		r.upTo(n, 0, "operand of a debug node")
	}
}

func (r *reader) readEnumerator(md *ir.Metadata, wide bool) {
	first := r.next()
	r.readField(md, ir.FieldName, false)
	if wide {
		r.m.SetBig(md, ir.FieldValue, r.debugNumber(first, uint64(r.left()), md.Int(ir.FieldIsUnsigned) == 0))
	} else {
		md.SetInt(ir.FieldValue, uint64(unfold(first)))
	}
}

// debugNumber takes an integer of a given width from some words.
func (r *reader) debugNumber(width, words uint64, signed bool) *big.Int {
	n := r.wide(words)
	if width > limit.IntBits || uint64(n.BitLen()) > width {
		r.fail("a debug node has a number of %d bits that claims %d", n.BitLen(), width)
	}
	if signed && width > 0 && n.Bit(int(width-1)) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	return n
}

// sizeField is a size or an offset that the file gives as metadata.
type sizeField struct {
	md   *ir.Metadata
	spec *ir.FieldSpec
}

// settle makes the field a number, if it is a constant.
func (s sizeField) settle() {
	n, ok := s.md.Ops[s.spec.Op].Uint()
	if ok {
		s.md.Ops[s.spec.Op], s.md.Ints[s.spec.Int] = nil, n
	}
}

// readLoc returns an instruction's location. Equal ones in a function are one node.
func (r *reader) readLoc() *ir.Metadata {
	// Each number is cut to as many bits as LLVM keeps of it.
	at := ir.Location{Line: uint32(r.next()), Column: uint16(r.next())}
	at.Scope = r.node(uint64(uint32(r.next())) - 1)
	at.InlinedAt = pickOptional(&r.cursor, r.nodes, uint64(uint32(r.next())), "metadata")
	at.IsImplicitCode = r.optional() != 0
	at.AtomGroup = r.optional()
	at.AtomRank = uint8(r.optional())
	if r.lastLoc == nil {
		const bitsPerLocation = 128 // with the instructions that have it
		r.locs.Reset(int(r.bitsLeft() / bitsPerLocation))
	}
	md, isNew := r.locs.Get(r.m, at)
	if isNew {
		md.Pos = r.pos()
	}
	return md
}
