package build

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/spvbin"
)

// StartDecorations begins the decorations of another thing, so that IsDecorated need not search all.
func (b *Builder) StartDecorations() { b.decoratedFrom = len(b.Decorations) }

// Decorate adds a decoration, and records what it and its operands need.
func (b *Builder) Decorate(id word, decoration spvbin.Decoration, operands ...word) {
	b.NeedEnum(spvbin.KindDecoration, word(decoration))
	op, rest := spvbin.OpDecorate, operands
	for _, operand := range spvbin.KindDecoration.Enumerant(word(decoration)).Operands {
		category := operand.Kind.Category()
		switch {
		case len(rest) == 0:
		case operand.Kind == spvbin.KindLiteralString:
			rest = afterString(rest)
			continue
		case category == spvbin.CategoryID:
			op = spvbin.OpDecorateId
		case category != spvbin.CategoryLiteral:
			b.NeedEnum(operand.Kind, rest[0])
		}
		rest = rest[min(1, len(rest)):]
	}
	b.notePlaceOfDecoration()
	start := b.Open(&b.Decorations, op)
	b.Decorations = append(append(b.Decorations, id, word(decoration)), operands...)
	b.Close(&b.Decorations, start)
}

// afterString returns the words after a literal string, whose last word is the first that ends in a zero byte.
func afterString(words []word) []word {
	last := slices.IndexFunc(words, func(w word) bool { return w>>24 == 0 })
	return words[last+1:]
}

// Hint adds a decoration that only helps the optimiser, if the options allow it.
func (b *Builder) Hint(id word, decoration spvbin.Decoration, operands ...word) {
	isUsual := b.UsualVersion == b.policy.MaxVersion ||
		spvbin.KindDecoration.Enumerant(word(decoration)).Version <= b.UsualVersion
	if isUsual && b.Allowed(spvbin.KindDecoration, word(decoration)) {
		b.Decorate(id, decoration, operands...)
	}
}

// HintOnce is Hint for what !spirv.Decorations may have said already.
func (b *Builder) HintOnce(id word, decoration spvbin.Decoration, operands ...word) {
	if !b.IsDecorated(id, decoration, operands) {
		b.Hint(id, decoration, operands...)
	}
}

// DecorateOnce is Decorate for what may have been said already.
func (b *Builder) DecorateOnce(id word, decoration spvbin.Decoration, operands []word) {
	if !b.IsDecorated(id, decoration, operands) {
		b.Decorate(id, decoration, operands...)
	}
}

// singleDecorations are those that both the IR's own terms and !spirv.Decorations can give. An id may have each
// only once, and the first will do, since it is true or allowed whatever the second says.
var singleDecorations = [...]spvbin.Decoration{
	spvbin.DecorationAlignment, spvbin.DecorationLinkageAttributes, spvbin.DecorationBuiltIn,
	spvbin.DecorationMaxByteOffset,
	spvbin.DecorationFPMaxErrorDecorationINTEL, spvbin.DecorationFPFastMathMode,
}

// IsDecorated reports whether the decorations of id since StartDecorations include this one,
// or another of a sort that an id may have only once. With nil operands, any of the sort counts.
func (b *Builder) IsDecorated(id word, decoration spvbin.Decoration, operands []word) bool {
	once := operands == nil || slices.Contains(singleDecorations[:], decoration)
	for rest := b.Decorations[b.decoratedFrom:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
		old := rest[1 : rest[0]>>16]
		if old[0] == id && old[1] == word(decoration) &&
			(once || slices.Equal(old[2:], operands)) {
			return true
		}
	}
	return false
}

// decorationPlace says that the decorations from an offset in their section on came from a place in the input.
type decorationPlace struct {
	from int
	pos  diag.Pos
}

func (b *Builder) notePlaceOfDecoration() {
	n := len(b.decorationPlaces)
	if n == 0 || b.decorationPlaces[n-1].pos != b.Pos {
		b.decorationPlaces = grow.Append(b.decorationPlaces, decorationPlace{len(b.Decorations), b.Pos})
	}
}

// PlaceOfDecoration returns the place in the input that the decoration at a word of the assembled module came from.
// It returns false for a word before the decorations.
func (b *Builder) PlaceOfDecoration(at int) (diag.Pos, bool) {
	if at < b.decorationsAt {
		return 0, false
	}
	after, _ := slices.BinarySearchFunc(b.decorationPlaces, at-b.decorationsAt+1, func(p decorationPlace, at int) int {
		return cmp.Compare(p.from, at)
	})
	if after == 0 {
		return 0, true
	}
	return b.decorationPlaces[after-1].pos, true
}
