package release

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// preferredLayout returns a layout whose alignments are the preferred ones of source.
func preferredLayout(source string) *ir.Layout {
	entries := []string{"i64:64", "a:64"}
	for entry := range strings.SplitSeq(source, "-") {
		fields, abi := strings.Split(entry, ":"), 1
		if entry == "" || !strings.Contains("ifvap", entry[:1]) {
			continue
		}
		if entry[0] == 'p' {
			abi = 2
		}
		if len(fields) > abi+1 {
			fields[abi] = fields[abi+1]
		}
		entries = append(entries, strings.Join(fields, ":"))
	}
	layout, _ := ir.ParseLayout(strings.Join(entries, "-")) // the verifier reports a malformed one
	return layout
}

// fitLayout rewrites the entries of the data layout that the target cannot parse.
func (c *converter) fitLayout() {
	if !strings.ContainsAny(c.m.DataLayout, "(uz") && !strings.Contains(c.m.DataLayout, "ve") &&
		!strings.Contains(c.m.DataLayout, "pe") {
		return
	}
	var entries, last []string
	for entry := range strings.SplitSeq(c.m.DataLayout, "-") {
		switch {
		case entry == "ve" && c.lacks(23):
			last = c.vectorAlignments()
			continue
		case strings.HasPrefix(entry, "p"):
			before, rest, named := strings.Cut(entry, "(")
			if named && c.lacks(22) {
				_, after, _ := strings.Cut(rest, ")")
				entry = before + after
			}
			flags := entry[:len(entry)-len(strings.TrimLeft(entry, "puez"))]
			if strings.Contains(flags, "z") && c.lacks(23) {
				entry = strings.Replace(entry, "z", "", 1) // null was always zero
			}
			if len(entry) > 1 && strings.Contains("ue", entry[1:2]) {
				c.require(22, "data layout entry %q", entry)
			}
		}
		entries = append(entries, entry)
	}
	c.m.DataLayout = strings.Join(append(entries, last...), "-")
}

// vectorAlignments states, size by size, that the module's vectors are aligned as their elements.
func (c *converter) vectorAlignments() []string {
	layout, aligns := c.m.Layout(), map[uint64]uint64{}
	for _, t := range c.m.Types() {
		if !t.IsVector() || t.Elem.IsInt(1) {
			continue
		}
		size, align := layout.Bits(t), 8*layout.Align(t).Bytes()
		if aligns[size] == 0 {
			aligns[size] = align
		} else if aligns[size] != align {
			c.require(23, "data layout in which vectors of %d bits differ in alignment", size)
		}
	}
	var entries []string
	for _, size := range slices.Sorted(maps.Keys(aligns)) {
		entries = append(entries, "v"+strconv.FormatUint(size, 10)+":"+strconv.FormatUint(aligns[size], 10))
	}
	return entries
}
