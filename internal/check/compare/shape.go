package compare

import (
	"encoding/binary"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// shape stands for a type in both modules: its structure and layout, without names or pointees.
type shape struct {
	id    uint64
	kind  ir.TypeKind
	bits  int // of a number, or of each lane
	lanes int // 0 unless it is a vector of fixed length
	lane  *shape

	scalable bool // its size is a multiple of vscale

	// foreign says that SPIR-V has no such type in memory, or that it is a
	// handle. A translation may put another in its place.
	foreign bool
}

// bufferAddressSpace is that of a shader's buffer addresses, which a translation may keep as integers.
const bufferAddressSpace ir.AddrSpace = 5349

// vocabulary numbers what both modules speak of, so that equal numbers mean equal things.
type vocabulary struct {
	words  map[string]uint64
	shapes map[string]*shape
	key    []byte
}

func newVocabulary() *vocabulary {
	return &vocabulary{words: map[string]uint64{}, shapes: map[string]*shape{}}
}

// word returns a number above zero for text.
func (v *vocabulary) word(text string) uint64 {
	n := v.words[text]
	if n == 0 {
		n = uint64(len(v.words) + 1)
		v.words[text] = n
	}
	return n
}

// sequence returns a number for a list of numbers; zero for an empty one.
func (v *vocabulary) sequence(numbers []uint64) uint64 {
	if len(numbers) == 0 {
		return 0
	}
	n := v.words[string(v.pack(numbers))]
	if n != 0 {
		return n
	}
	return v.word(string(v.key))
}

func (v *vocabulary) pack(numbers []uint64) []byte {
	v.key = v.key[:0]
	for _, n := range numbers {
		v.key = binary.AppendUvarint(v.key, n)
	}
	return v.key
}

func (v *vocabulary) intern(s shape, parts ...uint64) *shape {
	key := append(v.pack(parts), byte(s.kind))
	known := v.shapes[string(key)]
	if known == nil {
		known = new(s)
		known.id = uint64(len(v.shapes) + 1)
		if known.lane == nil {
			known.lane = known
		}
		v.shapes[string(key)] = known
	}
	return known
}

func (v *vocabulary) integer(bits int) *shape {
	return v.intern(shape{kind: ir.IntKind, bits: bits, foreign: bits != 8 && bits != 16 && bits != 32 && bits != 64},
		uint64(bits))
}

// like returns lane in as many lanes as s has.
func (v *vocabulary) like(s, lane *shape) *shape {
	if s.lanes == 0 {
		return lane
	}
	return v.vector(lane, s.lanes)
}

func (v *vocabulary) vector(lane *shape, lanes int) *shape {
	native := lanes >= 2 && lanes <= 4 || lanes == 8 || lanes == 16
	return v.intern(shape{
		kind: ir.VectorKind, bits: lane.bits, lanes: lanes, lane: lane,
		foreign: lane.foreign || !native || lane.kind == ir.PointerKind,
	}, lane.id, uint64(lanes))
}

func (s *shape) isBool() bool { return s.lane.kind == ir.IntKind && s.bits == 1 }

// isSmallInt reports whether each lane is an integer that fits a word.
func (s *shape) isSmallInt() bool { return s.lane.kind == ir.IntKind && s.bits <= 64 }

func (s *side) shapeOf(t *ir.Type) *shape {
	known := *ir.ByID(&s.shapes, t.ID)
	if known != nil {
		return known
	}
	found := s.newShape(t)
	s.shapes[t.ID] = found
	return found
}

func (s *side) newShape(t *ir.Type) *shape {
	switch {
	case t.Kind == ir.IntKind:
		return s.integer(t.Bits)
	case t.Kind == ir.PointerKind:
		s.spaces = append(s.spaces, t.Space)
		return s.intern(shape{kind: t.Kind, foreign: t.Space == bufferAddressSpace}, uint64(t.Space))
	case t.Kind == ir.VectorKind && !t.Scalable:
		return s.vector(s.shapeOf(t.Elem), t.Lanes())
	}
	found := shape{
		kind: t.Kind, bits: t.Bits, scalable: t.Scalable,
		foreign: t.Kind == ir.TargetKind || t.Kind == ir.ByteKind || t.Packed || t.Scalable ||
			t.IsAggregate() && t.NumMembers() == 0,
	}
	parts := []uint64{uint64(t.Bits), t.Len, bit(t.Variadic), bit(t.Opaque), uint64(len(t.Fields))}
	add := func(part *ir.Type) {
		inner := s.shapeOf(part)
		parts = append(parts, inner.id)
		found.foreign, found.scalable = found.foreign || inner.foreign, found.scalable || inner.scalable
	}
	if t.Elem != nil {
		add(t.Elem)
	}
	for i, field := range t.Fields {
		add(field)
		if t.Kind == ir.StructKind {
			parts = append(parts, s.layout.Offset(t, uint64(i)))
		}
	}
	if t.IsAggregate() {
		parts = append(parts, s.layout.Size(t))
	}
	if t.Kind == ir.TargetKind {
		parts = append(parts, s.word(t.Name))
		for _, n := range t.Ints {
			parts = append(parts, uint64(n))
		}
	}
	return s.intern(found, parts...)
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
