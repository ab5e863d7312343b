package tollvm

import (
	"context"
	"errors"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// spirvReader is the lowest part of the translator. It finds ids and their decorations, and refuses the module at the
// current instruction. It makes no IR.
type spirvReader struct {
	ctx context.Context
	spv *spvbin.Module
	moduleIndex
	rareFeatures

	at           spvbin.Inst     // what is being translated, for errors
	functionName func() string   // of the function that holds it, or ""
	nesting      int             // of types and constants that are being translated
	expanded     uint64          // how many values short instructions have turned into
	names        strings.Builder // backs every string taken from the module
}

func (t *spirvReader) pos() diag.Pos {
	if t.at.Operands == nil {
		return 0
	}
	return diag.At(t.at.Offset())
}

// problem returns an error or a warning at the current instruction.
func (t *spirvReader) problem(kind diag.Kind, format string, args ...any) *diag.Error {
	return t.place(diag.Errorf(0, kind, format, args...))
}

func (t *spirvReader) place(e *diag.Error) *diag.Error {
	if e.Pos == 0 {
		e.Pos = t.pos()
	}
	return e.In(t.functionName())
}

// check ends the translation at the current instruction if err is not nil.
func (t *spirvReader) check(err error) {
	e, ok := errors.AsType[*diag.Error](err)
	if ok {
		diag.Bail(t.place(e))
	}
	diag.Check(err)
}

// invalid ends the translation because the current instruction breaks SPIR-V's rules.
func (t *spirvReader) invalid(format string, args ...any) {
	e := t.place(diag.New(0, diagnostic.InvalidSPIRV, format, args...)).Hint(index.InvalidHint)
	e.Cause = t.at.Op.String() + " " + e.Cause
	diag.Bail(e)
}

// unsupported ends the translation because what the current instruction does has no counterpart.
func (t *spirvReader) unsupported(format string, args ...any) {
	e := t.place(diag.New(0, diagnostic.NoLLVMForm, format, args...)).Hint("have the producer leave it out")
	e.Cause += " has no translation to LLVM IR"
	diag.Bail(e)
}

// need checks that the current instruction has words for count more operands.
func (t *spirvReader) need(words []uint32, count int) {
	if len(words) < count {
		t.invalid("lacks an operand")
	}
}

// expand accounts for values that the module's size does not bound.
func (t *spirvReader) expand(values uint64) {
	most := limit.Expansion + 16*uint64(len(t.spv.Words))
	t.expanded += min(values, 1<<48)
	if t.expanded > most {
		t.check(limit.Exceeded(0, "the number of values that the module expands to", t.expanded, most))
	}
}

// enter makes the definition of an id current, on behalf of a use. It returns what leave restores.
func (t *spirvReader) enter(e entry) (def, use spvbin.Inst) {
	use, t.at = t.at, t.definition(e)
	if e.busy {
		t.invalid("is defined in terms of itself")
	}
	t.nesting++
	if t.nesting > limit.Nesting {
		t.tooDeep(t.nesting)
	}
	e.busy = true
	return t.at, use
}

func (t *spirvReader) leave(e entry, use spvbin.Inst) {
	e.busy, t.at = false, use
	t.nesting--
}

func (t *spirvReader) tooDeep(depth int) {
	t.check(limit.Exceeded(0, "the nesting depth of a type or constant", uint64(depth), limit.Nesting))
}
