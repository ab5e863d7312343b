package text

import (
	"context"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// The releases in which spellings changed.
const (
	firstWithSplat         = 18 // reads splat (...)
	firstWritingSplat      = 20
	firstWithFloatLiterals = 23 // f0x..., +inf and decimals of any type
)

type printer struct {
	ctx    context.Context
	m      *ir.Module
	target ir.Release
	out    []byte
	likely int // the size that the text should have, if it is of a whole module

	types   typeNames
	groups  attrGroups
	nodes   nodeNumbers
	unnamed map[*ir.Value]int // the numbers of globals

	f         *ir.Func // being written
	locals    localNames
	addressed map[*ir.Func]*localNames // of functions whose blocks' addresses are taken
	edges     edgeLists
}

// Print writes a verified module that has been converted for target. It does not change the module.
func Print(ctx context.Context, m *ir.Module, target ir.Release) (text []byte, err error) {
	defer diag.Catch(&err)
	w := &printer{ctx: ctx, m: m, target: target, out: make([]byte, 0, likelySize(m))}
	w.likely = cap(w.out)
	w.numberGlobals()
	w.comdats()
	w.globals(m.Vars)
	w.globals(m.Aliases)
	w.globals(m.IFuncs)
	w.numberNamedMetadata()
	for _, f := range m.Funcs {
		diag.Poll(ctx)
		if !w.isRecordIntrinsic(f) {
			w.function(f)
		}
	}
	w.attrGroups()
	w.metadata()

	// Only now is it known which structs are used, so the head is written last.
	body := w.out
	w.out = nil
	w.head()
	w.structs()
	return slices.Insert(body, 0, w.out...), nil
}

func likelySize(m *ir.Module) int {
	const perGlobal, perValue, perNode = 128, 56, 48
	size := 1024 + perGlobal*(len(m.Vars)+len(m.Funcs)) + perNode*m.NumMetadata()
	for _, f := range m.Funcs {
		for _, b := range f.Blocks {
			size += perValue * (len(b.Insts) + 1)
		}
	}
	return size
}

func (w *printer) head() {
	w.str("; ModuleID = '")
	w.escaped(w.m.SourceName)
	w.str("'\n")
	for _, line := range [...][2]string{
		{"source_filename = ", w.m.SourceName}, {"target datalayout = ", w.m.DataLayout},
		{"target triple = ", w.m.Triple},
	} {
		w.property(line[0], line[1])
		if line[1] != "" {
			w.char('\n')
		}
	}
	w.strIf(w.m.Asm != "", "\n")
	for target, part := range w.m.AsmParts() {
		w.moduleAsm(target, part)
	}
}

func (w *printer) moduleAsm(target ir.AsmTarget, part string) {
	prefix := "module asm "
	if w.target >= ir.AsmPartsSince {
		w.str("module asm")
		before := "("
		for _, property := range target.Properties() {
			w.property(before+property.Name+": ", property.Value)
			if property.Value != "" {
				before = ", "
			}
		}
		w.strIf(before != "(", ")")
		w.char('\n')
		prefix = "    "
	}
	for line := range strings.Lines(part) {
		w.str(prefix)
		w.quoted(strings.TrimSuffix(line, "\n"))
		w.char('\n')
	}
}

// checkSize stops shared types or constants from being spelled out to exponential length.
func (w *printer) checkSize() {
	most := min(64*limit.Expansion+16*w.likely, limit.InputBytes)
	if len(w.out) > most {
		diag.Bail(limit.Exceeded(0, "the size of the text", uint64(len(w.out)), uint64(most)))
	}
}

func (w *printer) str(s string) { w.out = append(w.out, s...) }
func (w *printer) char(c byte)  { w.out = append(w.out, c) }
func (w *printer) int(n int64)  { w.out = strconv.AppendInt(w.out, n, 10) }

func (w *printer) uint(n uint64) {
	switch { // most are the numbers of values, for which strconv's call costs more than its work
	case n < 10:
		w.out = append(w.out, '0'+byte(n))
	case n < 100:
		w.out = append(w.out, '0'+byte(n/10), '0'+byte(n%10))
	case n < 1000:
		w.out = append(w.out, '0'+byte(n/100), '0'+byte(n/10%10), '0'+byte(n%10))
	default:
		w.out = strconv.AppendUint(w.out, n, 10)
	}
}

// word writes a word, if there is one, and a space after it.
func (w *printer) word(s string) {
	if s != "" {
		w.out = append(append(w.out, s...), ' ')
	}
}

func (w *printer) strIf(condition bool, s string) {
	if condition {
		w.str(s)
	}
}

// comma divides item i of a list from the one before it.
func (w *printer) comma(i int) {
	if i > 0 {
		w.out = append(w.out, ',', ' ')
	}
}

// property writes a prefix and a quoted value, unless the value is empty.
func (w *printer) property(prefix, value string) {
	if value != "" {
		w.str(prefix)
		w.quoted(value)
	}
}

// numberIn writes a number between a prefix and a closing parenthesis.
func (w *printer) numberIn(prefix string, n uint64) {
	w.str(prefix)
	w.uint(n)
	w.char(')')
}

// hex writes the low digits of n, in upper case.
func (w *printer) hex(n uint64, digits int) {
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		w.char("0123456789ABCDEF"[n>>shift&15])
	}
}

// shortHex writes n, which is not 0, with no leading zeros.
func (w *printer) shortHex(n uint64) { w.hex(n, (bits.Len64(n)+3)/4) }

func (w *printer) escapedByte(c byte) {
	w.char('\\')
	w.hex(uint64(c), 2)
}

func (w *printer) escaped(s string) {
	for i := range len(s) {
		switch c := s[i]; {
		case c == '\\':
			w.str(`\\`)
		case c < ' ' || c > '~' || c == '"':
			w.escapedByte(c)
		default:
			w.char(c)
		}
	}
}

func (w *printer) quoted(s string) {
	w.char('"')
	w.escaped(s)
	w.char('"')
}

// name writes a name, in quotes if it needs them.
func (w *printer) name(s string) {
	plain := s != "" && !isDigit(s[0])
	for i := 0; plain && i < len(s); i++ {
		plain = isNameChar(s[i]) && s[i] != '$'
	}
	if plain {
		w.str(s)
	} else {
		w.quoted(s)
	}
}
