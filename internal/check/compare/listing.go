package compare

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
)

// report gathers the outcomes, and gives each finding its lines.
func (c *comparison) report(module *outcome, opts Options) *Report {
	r := &Report{Functions: []Function{}, Findings: []Finding{}}
	numbers := globalNumbers(c.a.m)
	for g := range c.a.m.Globals() {
		s := c.a.symbols[g.ID]
		if s.result == nil {
			s.result = &outcome{}
			if !ir.IntrinsicOf(g.Name()).IsDebug() {
				s.result.use(ruleUnusedDeclaration)
			}
		}
		if g.Op == ir.Function && !g.IsDeclaration() {
			f := Function{Name: cmp.Or(g.Name(), numbers[g]), Verdict: s.result.verdict(),
				Rules: s.result.rules.names()}
			if f.Verdict > Equivalent && s.decision != nil {
				s.decision.explain(c.ctx, &f, opts.Programs)
			}
			r.Functions = append(r.Functions, f)
		}
		module.add(s.result)
	}
	r.Verdict, r.Counts, r.Rules = module.verdict(), module.counts, module.rules.uses()
	if len(module.findings) == 0 && !opts.Listings {
		return r
	}
	wanted := map[*ir.Value]bool{}
	for _, f := range module.findings {
		wanted[f.a], wanted[f.b] = true, true
	}
	a, b := newListing(c.ctx, c.a.m, wanted), newListing(c.ctx, c.b.m, wanted)
	r.OriginalText, r.OtherText = a.text, b.text
	for _, f := range module.findings {
		was, is := a.places[f.a], b.places[f.b]
		at := cmp.Or(was, is)
		r.Findings = append(r.Findings, Finding{
			Verdict: f.verdict, Subject: f.subject, Function: at.function, Block: at.block, Message: f.message,
			Original: a.excerpt(was), Other: b.excerpt(is),
		})
	}
	lineOf := func(f Finding) int { // what came is listed after its function's header
		g := c.a.m.Lookup(f.Function)
		if f.Original.Line == 0 && g != nil {
			return a.places[&g.Value].line
		}
		return f.Original.Line
	}
	slices.SortStableFunc(r.Findings, func(x, y Finding) int { return cmp.Compare(lineOf(x), lineOf(y)) })
	r.Findings = slices.Compact(r.Findings)
	return r
}

// explain says what runs and proofs showed of a function.
func (d *decision) explain(ctx context.Context, f *Function, programs bool) {
	found := d.counterexample
	if found == nil {
		f.Reason, f.Agreed, f.CannotRun = d.proof.Reason, d.agreed, d.cannotRun
		return
	}
	f.Counterexample = &Counterexample{Input: found.Input, Original: found.Original, Other: found.Other}
	if programs {
		f.Counterexample.OriginalProgram, f.Counterexample.OtherProgram, f.Counterexample.NoPrograms = found.Programs(ctx)
	}
}

// listing is a module as text, with the place of each global and of the wanted instructions.
type listing struct {
	text   string
	lines  []string
	places map[*ir.Value]textPlace
}

type textPlace struct {
	line            int // from 1
	function, block string
}

// listingRelease is the release in whose spelling modules are shown. It writes debug records on lines of their own.
const listingRelease = 22

func newListing(ctx context.Context, m *ir.Module, wanted map[*ir.Value]bool) *listing {
	printed, err := text.Print(ctx, m, listingRelease)
	diag.Check(err)
	l := &listing{text: string(printed), places: map[*ir.Value]textPlace{}}
	l.lines = slices.Collect(strings.Lines(l.text))
	at := 0
	next := func(starts func(line string) bool) int {
		for at++; at < len(l.lines) && !starts(l.lines[at-1]); {
			at++
		}
		return at
	}
	for _, g := range slices.Concat(m.Vars, m.Aliases, m.IFuncs) {
		l.places[&g.Value] = textPlace{line: next(func(line string) bool { return line[0] == '@' })}
	}
	numbers := globalNumbers(m)
	for _, f := range m.Funcs {
		if f.Intrinsic.IsDebug() {
			continue
		}
		name := cmp.Or(f.Name(), numbers[&f.Global])
		l.places[&f.Value] = textPlace{line: next(startsFunction), function: name}
		labels := blockLabels(f)
		for i, b := range f.Blocks {
			for _, in := range b.Insts {
				if in.Intrinsic().IsDebug() {
					continue
				}
				line := next(startsInstruction)
				if wanted[in] {
					l.places[in] = textPlace{line, name, labels[i]}
				}
			}
		}
	}
	return l
}

func startsFunction(line string) bool {
	return strings.HasPrefix(line, "define") || strings.HasPrefix(line, "declare") && !namesDebugIntrinsic(line)
}

func startsInstruction(line string) bool {
	return strings.HasPrefix(line, "  ") && line[2] != ' ' && line[2] != ']' && !namesDebugIntrinsic(line)
}

func namesDebugIntrinsic(line string) bool {
	before, _, found := strings.Cut(line, " @llvm.dbg.")
	return found && !strings.Contains(before, `"`) // or it is a part of a name or a string
}

// globalNumbers returns what the text calls each global that has no name.
func globalNumbers(m *ir.Module) map[*ir.Global]string {
	numbers := map[*ir.Global]string{}
	count := func(g *ir.Global) {
		if g.Name() == "" {
			numbers[g] = strconv.Itoa(len(numbers))
		}
	}
	for _, g := range slices.Concat(m.Vars, m.Aliases, m.IFuncs) {
		count(g)
	}
	for _, f := range m.Funcs {
		count(&f.Global)
	}
	return numbers
}

// blockLabels returns the name or number of each block.
func blockLabels(f *ir.Func) []string {
	var labels []string
	number := 0
	count := func(v *ir.Value) { number += int(bit(v.Name() == "" && !v.Type.IsVoid())) }
	for _, p := range f.Params {
		count(p)
	}
	for _, b := range f.Blocks {
		labels = append(labels, cmp.Or(b.Name(), strconv.Itoa(number)))
		count(&b.Value)
		for _, in := range b.Insts {
			count(in)
		}
	}
	return labels
}

// longestExcerpt keeps a table's initializer, or a long switch, from filling a report.
const longestExcerpt = 2000

// excerpt returns the line at a place, and those that continue it.
func (l *listing) excerpt(at textPlace) Excerpt {
	if at.line == 0 {
		return Excerpt{}
	}
	lines := l.lines[at.line-1]
	for _, line := range l.lines[at.line:] {
		continues := strings.HasPrefix(line, "  ]") ||
			strings.HasPrefix(line, "    ") && line[4] != '#'
		if !continues || len(lines) > longestExcerpt {
			break
		}
		lines += line
	}
	if len(lines) > longestExcerpt {
		lines = lines[:longestExcerpt] + "...\n"
	}
	return Excerpt{at.line, lines}
}
