package text

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// attrGroups numbers the sets of function attributes, and remembers how each list is spelled.
type attrGroups struct {
	lists   map[*ir.AttrList]*spelledList
	last    *spelledList
	numbers map[string]int
	texts   []string
}

type spelledList struct {
	list    *ir.AttrList
	group   int      // 1 + its number, or 0 for none
	comment string   // the function attributes that are not strings
	values  []string // the result's attributes and then each parameter's, with a space after each; made on first use
}

// resultAttrs stands for the result where a parameter's index may.
const resultAttrs = -1

// attrGroup returns the spelling of a list, or nil for none, and numbers its group.
func (w *printer) attrGroup(list *ir.AttrList) *spelledList {
	g := &w.groups
	if list == nil {
		return nil
	}
	if g.last != nil && g.last.list == list {
		return g.last
	}
	g.last = g.lists[list]
	if g.last != nil {
		return g.last
	}
	g.last = &spelledList{list: list}
	put(&g.lists, list, g.last)
	if len(list.Fn) > 0 {
		text := w.spellAttrs(list.Fn, true)
		if g.numbers[text] == 0 {
			g.texts = append(g.texts, text)
			put(&g.numbers, text, len(g.texts))
		}
		g.last.group = g.numbers[text]
	}
	return g.last
}

func (w *printer) groupReference(list *ir.AttrList) {
	spelled := w.attrGroup(list)
	if spelled != nil && spelled.group != 0 {
		w.str(" #")
		w.int(int64(spelled.group - 1))
	}
}

func (w *printer) attrComment(list *ir.AttrList) {
	spelled := w.attrGroup(list)
	if spelled == nil || spelled.group == 0 {
		return
	}
	if spelled.comment == "" {
		spelled.comment = w.spellAttrs(list.Fn.Without(ir.AttrString), false)
	}
	if spelled.comment != "" {
		w.str("; Function Attrs: ")
		w.str(spelled.comment)
		w.out[len(w.out)-1] = '\n'
	}
}

// valueAttrs writes the attributes of a parameter or the result, with a space after each.
func (w *printer) valueAttrs(list *ir.AttrList, param int) {
	if list == nil || param >= len(list.Params) {
		return
	}
	spelled := w.attrGroup(list)
	if spelled.values == nil {
		spelled.values = append(make([]string, 0, 1+len(list.Params)), w.spellAttrs(list.Ret, false))
		for _, set := range list.Params {
			spelled.values = append(spelled.values, w.spellAttrs(set, false))
		}
	}
	w.str(spelled.values[param-resultAttrs])
}

func (w *printer) attrGroups() {
	w.strIf(len(w.groups.texts) > 0, "\n")
	for number, text := range w.groups.texts {
		w.str("attributes #")
		w.int(int64(number))
		w.str(" = { " + text + "}\n")
	}
}

// spellAttrs returns a set's text, with a space after each attribute.
func (w *printer) spellAttrs(set ir.AttrSet, inGroup bool) string {
	rank := func(a *ir.Attr) uint { return uint(slices.Index(attrOrder[:], a.Kind)) } // the largest for a string
	sorted := make([]*ir.Attr, 0, 32)
	for i := range set {
		sorted = append(sorted, &set[i])
	}
	slices.SortStableFunc(sorted, func(a, b *ir.Attr) int { return cmp.Compare(rank(a), rank(b)) })
	start := len(w.out)
	for _, attr := range sorted {
		w.attribute(attr, inGroup)
		w.char(' ')
	}
	text := string(w.out[start:])
	w.out = w.out[:start]
	return text
}

func (w *printer) attribute(attr *ir.Attr, inGroup bool) {
	w.str(attr.Kind.String())
	switch attr.Kind.Form() {
	case ir.StringForm:
		w.quoted(attr.Key)
		w.property("=", attr.Val)
	case ir.TypeForm:
		w.char('(')
		w.typ(attr.Type)
		w.char(')')
	case ir.RangeForm:
		w.str("(i")
		w.int(int64(attr.Ranges[0].Bits))
		w.char(' ')
		w.bounds(attr.Ranges[0])
	case ir.RangeListForm:
		w.char('(')
		for i, r := range attr.Ranges {
			w.comma(i)
			w.char('(')
			w.bounds(r)
		}
		w.char(')')
	case ir.IntForm:
		w.attrNumber(attr.Kind, attr.Int, inGroup)
	}
}

func (w *printer) bounds(r ir.Range) {
	w.signed(r.Low, r.Bits)
	w.comma(1)
	w.signed(r.High, r.Bits)
	w.char(')')
}

// signed writes a bit pattern as a signed number.
func (w *printer) signed(n *big.Int, bits int) {
	if n.Bit(bits-1) == 1 {
		n = new(big.Int).Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
	}
	w.out = n.Append(w.out, 10)
}

func (w *printer) attrNumber(kind ir.AttrKind, n uint64, inGroup bool) {
	switch {
	case kind == ir.AttrUWTable && n != ir.SyncUnwindTable, kind == ir.AttrDeadOnReturn && n == 0:
		return
	case kind == ir.AttrAlign || kind == ir.AttrAlignStack && inGroup:
		w.strIf(inGroup, "=")
		w.strIf(!inGroup, " ")
		w.uint(n)
		return
	}
	w.char('(')
	switch kind {
	case ir.AttrUWTable:
		w.str(unwindTableWords[n])
	case ir.AttrAllocSize, ir.AttrVScaleRange:
		w.uint(n >> 32)
		if kind == ir.AttrVScaleRange || uint32(n) != noCountArgument {
			w.char(',')
			w.uint(uint64(uint32(n)))
		}
	case ir.AttrAllocKind:
		w.char('"')
		w.mask(allocKindWords[:], n, ",")
		w.char('"')
	case ir.AttrMemory:
		w.memoryEffects(ir.Memory(n))
	case ir.AttrNoFPClass:
		w.mask(floatClassWords[:], n, " ")
	case ir.AttrCaptures:
		w.captures(n>>4&15, n&15)
	case ir.AttrDenormalFPEnv:
		w.denormalModes(n&15, n>>4&15)
	default:
		w.uint(n)
	}
	w.char(')')
}

func (w *printer) mask(words []maskWord, bits uint64, separator string) {
	left := bits
	for _, m := range words {
		if left&m.mask == m.mask && (m.mask != 0 || bits == 0) {
			w.strIf(left != bits, separator)
			w.str(m.word)
			left &^= m.mask
		}
	}
}

func (w *printer) memoryEffects(effects ir.Memory) {
	other, written := effects.At(ir.OtherMem), 0
	if other != ir.NoAccess || effects.Anywhere() == other {
		w.str(accessWords[other])
		written++
	}
	for place, word := range placeWords {
		access := effects.At(ir.MemoryPlace(place))
		if access != other {
			w.comma(written)
			w.str(word + ": " + accessWords[access])
			written++
		}
	}
}

func (w *printer) captures(other, returned uint64) {
	if other != 0 || returned == 0 {
		w.mask(captureWords[:], other, ", ")
	}
	if other != returned {
		w.comma(int(other))
		w.str("ret: ")
		w.mask(captureWords[:], returned, ", ")
	}
}

func (w *printer) denormalModes(general, float uint64) {
	mode := func(n uint64) {
		w.str(denormalWords[n&3])
		w.strIf(n&3 != n>>2, "|"+denormalWords[n>>2])
	}
	if general != 0 || float == 0 {
		mode(general)
	}
	if general != float {
		w.comma(int(general))
		w.str("float: ")
		mode(float)
	}
}
