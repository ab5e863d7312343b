package ir

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Layout answers questions of size and alignment, as a data layout string sets them.
// Sizes that overflow 64 bits come out as the largest uint64.
type Layout struct {
	BigEndian    bool
	AllocaSpace  AddrSpace
	ProgramSpace AddrSpace
	GlobalsSpace AddrSpace

	vectorsAsElements bool // "ve": a vector with no entry of its own is aligned as its element

	source string
	specs  []alignSpec
	known  []typeLayout // by type ID
}

// alignSpec is one entry such as i64:64 or p1:32:32. Its key is a width or, for a pointer, an address space.
type alignSpec struct {
	letter      byte
	key         uint64
	abi         uint64 // in bytes
	bits, index int    // a pointer's width, and that of its offsets
}

type typeLayout struct {
	size, align uint64
	offsets     []uint64
}

var defaultSpecs = [...]alignSpec{
	{letter: 'p', abi: 8, bits: 64, index: 64}, {letter: 'a', abi: 1},
	{letter: 'i', key: 1, abi: 1}, {letter: 'i', key: 8, abi: 1}, {letter: 'i', key: 16, abi: 2},
	{letter: 'i', key: 32, abi: 4}, {letter: 'i', key: 64, abi: 4},
}

// Layout returns the layout that m.DataLayout sets. If that is malformed, which
// [ParseLayout] reports, the entries before the fault apply.
func (m *Module) Layout() *Layout {
	if m.layout == nil || m.layout.source != m.DataLayout {
		m.layout, _ = ParseLayout(m.DataLayout)
	}
	return m.layout
}

// ParseLayout reads a data layout string. A layout serves the types of one module.
func ParseLayout(source string) (*Layout, error) {
	l := &Layout{source: source, specs: slices.Clone(defaultSpecs[:])}
	if source == "" {
		return l, nil
	}
	n := strings.Count(source, "-") + 1
	if n > MaxLayoutEntries {
		return l, fmt.Errorf("the data layout has %d entries, past the limit of %d", n, MaxLayoutEntries)
	}
	for entry := range strings.SplitSeq(source, "-") {
		err := l.parseEntry(entry)
		if err != nil {
			return l, fmt.Errorf("data layout entry %q: %w", entry, err)
		}
	}
	return l, nil
}

func (l *Layout) parseEntry(entry string) error {
	switch {
	case entry == "e" || entry == "E":
		l.BigEndian = entry == "E"
		return nil
	case entry == "ve":
		l.vectorsAsElements = true
		return nil
	case entry == "" || !strings.Contains("pifvaAPGSFmns", entry[:1]):
		return errors.New("unknown specifier")
	case strings.Contains("SFmns", entry[:1]): // none of these bears on a type's size
		return nil
	}
	letter, fields, numbers := entry[0], strings.TrimLeft(entry[1:], "uez"), []uint64(nil) // a pointer's flags come first
	if letter == 'p' && strings.HasPrefix(fields, "o") {
		return errors.New("llspv takes a null pointer to be zero, not all ones")
	}
	for i, field := range strings.Split(fields, ":") {
		number, name, named := strings.Cut(field, "(")
		if named && letter == 'p' && i == 0 { // an address space may have a name
			field = number
			if len(name) < 2 || strings.IndexAny(name, "()") != len(name)-1 || !strings.HasSuffix(name, ")") {
				return errors.New("the name of an address space must stand in one pair of parentheses")
			}
		}
		n, err := strconv.ParseUint(field, 10, 24)
		if err != nil && (i > 0 || field != "") {
			return fmt.Errorf("%q is not a number of at most 24 bits", field)
		}
		numbers = append(numbers, n)
	}
	at := strings.IndexByte("APG", letter)
	if at >= 0 {
		*[...]*AddrSpace{&l.AllocaSpace, &l.ProgramSpace, &l.GlobalsSpace}[at] = AddrSpace(numbers[0])
		return nil
	}
	return l.addSpec(alignSpec{letter: letter, key: numbers[0]}, numbers[1:])
}

func (l *Layout) addSpec(spec alignSpec, numbers []uint64) error {
	if spec.letter == 'p' && len(numbers) > 0 {
		spec.bits, spec.index, numbers = int(numbers[0]), int(numbers[0]), numbers[1:]
		if len(numbers) > 2 {
			spec.index = int(numbers[2])
		}
		if spec.bits == 0 || spec.index == 0 || spec.index > spec.bits {
			return errors.New("a pointer's size is zero, or less than that of its offsets")
		}
	}
	if len(numbers) == 0 || numbers[0]%8 != 0 || bits.OnesCount64(numbers[0]) > 1 {
		return errors.New("the alignment is not a power of two bytes")
	}
	spec.abi = max(numbers[0]/8, 1)
	old := l.spec(spec.letter, spec.key)
	if old != nil {
		*old = spec
	} else {
		l.specs = append(l.specs, spec)
	}
	return nil
}

func (l *Layout) spec(letter byte, key uint64) *alignSpec {
	for i := range l.specs {
		s := &l.specs[i]
		if s.letter == letter && s.key == key {
			return s
		}
	}
	return nil
}

func (l *Layout) pointer(space AddrSpace) *alignSpec {
	s := l.spec('p', uint64(space))
	if s != nil {
		return s
	}
	return &l.specs[0]
}

// PointerBits returns the width of a pointer.
func (l *Layout) PointerBits(space AddrSpace) int { return l.pointer(space).bits }

// IndexBits returns the width in which getelementptr computes offsets.
func (l *Layout) IndexBits(space AddrSpace) int { return l.pointer(space).index }

// Bits returns how many bits a value of t has; for a scalable vector, the least.
func (l *Layout) Bits(t *Type) uint64 {
	switch t.Kind {
	case PointerKind, LabelKind:
		return uint64(l.PointerBits(t.Space))
	case TargetKind:
		size, _ := l.target(t)
		return 8 * size
	case VectorKind:
		return saturatingMul(t.Len, l.Bits(t.Elem))
	case ArrayKind, StructKind:
		return saturatingMul(l.Size(t), 8)
	default:
		return uint64(t.Bits)
	}
}

// StoreSize returns how many bytes a store of t may write.
func (l *Layout) StoreSize(t *Type) uint64 { return roundUp(l.Bits(t), 8) / 8 }

// Size returns the bytes from one t to the next in an array.
func (l *Layout) Size(t *Type) uint64 { return l.of(t).size }

// Align returns the ABI alignment of t.
func (l *Layout) Align(t *Type) Align { return AlignOf(l.of(t).align) }

// Offset returns the byte offset of member i of a struct, array or vector.
func (l *Layout) Offset(t *Type, i uint64) uint64 {
	if t.Kind == StructKind {
		return l.of(t).offsets[i]
	}
	return saturatingMul(i, l.Size(t.Elem))
}

func (l *Layout) of(t *Type) typeLayout {
	known := *ByID(&l.known, t.ID)
	if known.align != 0 || t.Opaque {
		known.align = max(known.align, 1)
		return known
	}
	l.known[t.ID].align = 1 // ends the recursion on a struct that holds itself, which Verify reports
	var result typeLayout
	switch t.Kind {
	case StructKind:
		result = l.ofStruct(t)
	case ArrayKind:
		result = typeLayout{size: saturatingMul(t.Len, l.Size(t.Elem)), align: l.of(t.Elem).align}
	default:
		result.align = l.scalarAlign(t)
		result.size = roundUp(l.StoreSize(t), result.align)
	}
	l.known[t.ID] = result
	return result
}

func (l *Layout) ofStruct(t *Type) typeLayout {
	result := typeLayout{align: 1, offsets: make([]uint64, len(t.Fields))}
	for i, field := range t.Fields {
		member := l.of(field)
		if !t.Packed {
			result.size, result.align = roundUp(result.size, member.align), max(result.align, member.align)
		}
		result.offsets[i] = result.size
		result.size += min(member.size, math.MaxUint64-result.size)
	}
	if !t.Packed {
		result.align = max(result.align, l.spec('a', 0).abi)
	}
	result.size = roundUp(result.size, result.align)
	return result
}

func (l *Layout) scalarAlign(t *Type) uint64 {
	letter := byte('v')
	switch {
	case t.Kind == PointerKind:
		return l.pointer(t.Space).abi
	case t.Kind == TargetKind:
		_, align := l.target(t)
		return align
	case t.Kind == IntKind || t.Kind == ByteKind:
		return l.intAlign(uint64(t.Bits))
	case t.IsFloat():
		letter = 'f'
	}
	s := l.spec(letter, l.Bits(t))
	if s != nil {
		return s.abi
	}
	if t.IsVector() && l.vectorsAsElements {
		return l.of(t.Elem).align
	}
	return 1 << min(bits.Len64(max(l.StoreSize(t), 1)-1), 32)
}

// target returns the size and alignment of a target type, in bytes. Most are handles, laid out as pointers.
func (l *Layout) target(t *Type) (size, align uint64) {
	switch {
	case t.Name == "spirv.Padding" && len(t.Ints) == 1:
		return uint64(t.Ints[0]), 1
	case t.Name == "spirv.Type" && len(t.Ints) == 3 && t.Ints[1] > 0 && bits.OnesCount32(t.Ints[2]) == 1:
		return uint64(t.Ints[1]), uint64(t.Ints[2])
	}
	pointer := l.pointer(0)
	return roundUp(uint64(pointer.bits), 8) / 8, pointer.abi
}

// intAlign takes the narrowest entry that is wide enough, or else the widest.
func (l *Layout) intAlign(width uint64) uint64 {
	var best alignSpec
	for _, s := range l.specs {
		if s.letter == 'i' && (best.key < width && s.key > best.key || s.key >= width && s.key < best.key) {
			best = s
		}
	}
	return max(best.abi, 1)
}

func roundUp(n, align uint64) uint64 {
	if n > math.MaxUint64-align {
		return math.MaxUint64
	}
	return (n + align - 1) &^ (align - 1)
}

func saturatingMul(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	if high == 0 {
		return low
	}
	return math.MaxUint64
}
