package report

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/roundtrip"
	"github.com/llspv/llspv/spvbin"
)

// pane is one listing in the HTML page.
type pane struct {
	Title string

	id       string
	lines    []string
	verdicts []roundtrip.Verdict // the worst finding on each line
	anchors  []bool              // a finding starts on the line
}

func newPane(id, title, text string) *pane {
	lines := splitLines(text)
	return &pane{Title: title, id: id, lines: lines, verdicts: make([]roundtrip.Verdict, len(lines)), anchors: make([]bool, len(lines))}
}

// mark marks n lines, counting from 1, and returns the id of the first; or "" if the listing lacks it.
func (p *pane) mark(line, n int, v roundtrip.Verdict) string {
	if line < 1 || line > len(p.lines) {
		return ""
	}
	for i := line - 1; i < min(line-1+n, len(p.lines)); i++ {
		p.verdicts[i] = max(p.verdicts[i], v)
	}
	p.anchors[line-1] = true
	return p.id + strconv.Itoa(line)
}

// stretch is lines that are marked alike. An element for each line would make a large module's page too slow.
type stretch struct {
	ID, Text string
	Verdict  roundtrip.Verdict
}

// Stretches returns all the lines.
func (p *pane) Stretches() (all []stretch) {
	for start, end := 0, 1; start < len(p.lines); end++ {
		if end == len(p.lines) || p.anchors[end] || p.verdicts[end] != p.verdicts[start] {
			all = append(all, stretch{p.id + strconv.Itoa(start+1), strings.Join(p.lines[start:end], "\n") + "\n", p.verdicts[start]})
			start = end
		}
	}
	return all
}

// Numbers returns the line numbers, one to a line.
func (p *pane) Numbers() string {
	var numbers []byte
	for i := range p.lines {
		numbers = append(strconv.AppendInt(numbers, int64(i+1), 10), '\n')
	}
	return string(numbers)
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
		if result, _, ok := strings.Cut(line, " = OpFunction "); ok && !strings.Contains(result, `"`) {
			starts = append(starts, i+1)
		}
	}
	names := map[uint32][]string{}
	name := func(id uint32, words []uint32) {
		if s, _ := spvbin.String(words); s != "" {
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
