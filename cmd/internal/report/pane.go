package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/roundtrip"
	"github.com/llspv/llspv/spvbin"
)

// pane is one listing in the HTML page. It holds only the lines near those that are marked.
type pane struct {
	Title string

	id       string
	lines    []string
	shown    map[int]bool              // by line, counted from 1
	verdicts map[int]roundtrip.Verdict // the worst finding on each line that has one
}

// These say how much of a listing is shown: around a finding, of a function in SPIR-V, of one line,
// and of a listing that is shown whole.
const (
	linesAround    = 12
	linesOfSPIRV   = 80
	longestLine    = 2000
	longestListing = 3000
)

func newPane(id, title, text string) *pane {
	return &pane{Title: title, id: id, lines: splitLines(text), shown: map[int]bool{},
		verdicts: map[int]roundtrip.Verdict{}}
}

func (p *pane) show(first, last int) {
	for line := max(first, 1); line <= min(last, len(p.lines)); line++ {
		p.shown[line] = true
	}
}

func (p *pane) showIfShort() {
	if len(p.lines) <= longestListing {
		p.show(1, len(p.lines))
	}
}

// mark marks an excerpt's lines, and returns the id of the first; or "-" if the listing lacks it.
func (p *pane) mark(e roundtrip.Excerpt, v roundtrip.Verdict) string {
	if e.Line < 1 || e.Line > len(p.lines) {
		return "-"
	}
	last := e.Line + max(strings.Count(e.Text, "\n"), 1) - 1
	p.show(e.Line-linesAround, last+linesAround)
	for line := e.Line; line <= last; line++ {
		p.verdicts[line] = max(p.verdicts[line], v)
	}
	return p.id + strconv.Itoa(e.Line)
}

// markFunction is mark for the first line of a function in SPIR-V, whose instructions have no finding of their own.
func (p *pane) markFunction(line int, v roundtrip.Verdict) string {
	if line > 0 {
		p.show(line, line+linesOfSPIRV)
	}
	return p.mark(roundtrip.Excerpt{Line: line}, v)
}

// stretch is one marked line, or some that are not. An element for each line would make the page slow.
type stretch struct {
	ID, Class     string
	Numbers, Text string // with a line for each line
}

// Stretches returns the lines that are shown, with a gap wherever some are left out.
func (p *pane) Stretches() []stretch {
	var all []stretch
	var numbers, text strings.Builder
	flush := func(id, class string) {
		if text.Len() > 0 {
			all = append(all, stretch{id, class, numbers.String(), text.String()})
		}
		numbers.Reset()
		text.Reset()
	}
	next := 1
	skipTo := func(line int) {
		if line > next {
			flush("", "")
			all = append(all, stretch{"", "gap", "\n", fmt.Sprintf("... %s ...\n", plural(line-next, "line"))})
		}
		next = line + 1
	}
	for _, line := range slices.Sorted(maps.Keys(p.shown)) {
		skipTo(line)
		verdict, marked := p.verdicts[line]
		if marked {
			flush("", "")
		}
		fmt.Fprintln(&numbers, line)
		fmt.Fprintln(&text, shortened(p.lines[line-1], longestLine))
		if marked {
			flush(p.id+strconv.Itoa(line), verdict.String())
		}
	}
	flush("", "")
	skipTo(len(p.lines) + 1)
	return all
}

// listSPIRV disassembles a module, if data is one, and finds the line on which each named function starts.
func listSPIRV(data []byte) (listing string, functionLines map[string]int) {
	m, err := spvbin.Decode(data)
	if err != nil {
		return "", nil
	}
	listing, functionLines = string(m.Disassemble()), map[string]int{}
	var starts []int
	for i, line := range splitLines(listing) {
		result, _, ok := strings.Cut(line, " = OpFunction ")
		if ok && !strings.Contains(result, `"`) {
			starts = append(starts, i+1)
		}
	}
	names := map[uint32][]string{}
	name := func(id uint32, words []uint32) {
		s, _ := spvbin.String(words)
		if s != "" {
			names[id] = append(names[id], s)
		}
	}
	for in := range m.Insts() {
		switch ops := in.Operands; {
		case len(ops) < 2:
		case in.Op == spvbin.OpName:
			name(ops[0], ops[1:])
		case in.Op == spvbin.OpEntryPoint:
			name(ops[1], ops[2:])
		case in.Op == spvbin.OpDecorate && spvbin.Decoration(ops[1]) == spvbin.DecorationLinkageAttributes:
			name(ops[0], ops[2:])
		case in.Op == spvbin.OpFunction && len(starts) > 0:
			for _, s := range names[ops[1]] {
				if functionLines[s] == 0 { // a kernel's body comes before its wrapper
					functionLines[s] = starts[0]
				}
			}
			starts = starts[1:]
		}
	}
	return listing, functionLines
}
