package tollvm

import (
	"context"
	"errors"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// translator turns one module into IR. It indexes the module first; types and
// constants are then translated on first use.
//
// It checks the ids and counts that it reads, and gives each instruction the
// types that the SPIR-V states. Whether those agree is for [ir.Verify] to say.
type translator struct {
	ctx      context.Context
	opts     *Config
	spv      *spvbin.Module
	m        *ir.Module
	raiser   *builtin.Raiser
	release  ir.Release
	typed    bool // the output has typed pointers
	verbatim bool // instructions on constants are not folded
	warnings diag.Warnings

	at       spvbin.Inst // what is being translated, for errors
	nesting  int         // of types and constants that are being translated
	expanded uint64      // how many values short instructions have turned into

	retypedAny bool // some constant is a cast that only changes the pointee

	moduleIndex
	rareFeatures
	names        strings.Builder // backs every string taken from the module
	emptyStructs []spvbin.ID     // reached through a pointer, and still without a body
	inType       bool            // a type is being translated

	translated     []*function // the module's functions, then a copy of one for each further entry point that it has
	kernelNames    map[string]bool
	spellings      map[string]string // of kernels' parameters, by metadata kind and kernel
	structors      []structor
	contractionOff bool // for some kernel

	smallNumbers bool // the module has floats of 8 bits, or numbers of 4
	cooperative  bool // the module has cooperative matrices

	debug  *debugReader // nil without debug information
	flavor flavor

	operationTables [][]operationRow // always the variable of that name

	body
	folder      *ir.Func // holds an OpSpecConstantOp until it is folded
	emptyPhis   []*ir.Value
	annotations annotations
	tables      map[*ir.Func]map[uint32]uint32 // see tableOf
	aliasing    map[spvbin.ID]*ir.Metadata
	arguments   []*ir.Value // scratch
}

func newTranslator(ctx context.Context, spv *spvbin.Module, opts *Config) *translator {
	return newTranslatorInto(ctx, spv, opts, ir.NewModule())
}

func newTranslatorInto(ctx context.Context, spv *spvbin.Module, opts *Config, m *ir.Module) *translator {
	t := &translator{ctx: ctx, opts: opts, spv: spv, m: m, release: opts.release(), operationTables: operationTables[:]}
	t.typed = irfile.IsTyped(t.release, !opts.OpaquePointers)
	t.m.Typed = true // so that the addresses of globals and allocas have hints
	t.raiser = builtin.NewRaiser(t.m, builtin.Style{
		Env:     opts.Builtins,
		Typed:   t.typed,
		Globals: opts.BuiltinGlobals,
		Table:   t.tableOf,
		Defines: t.defines,
	})
	return t
}

func (t *translator) translate() (err error) {
	defer t.addSourceLine(&err)
	defer diag.Catch(&err)
	t.indexModule()
	t.flavor = t.chooseFlavor()
	t.flavor.translateModule()
	t.markVolatileAccesses()
	if !t.verbatim {
		t.constrainFloats()
	}
	t.m.Typed = t.typed
	diag.Check(t.verify())
	t.fillEmptyPhis()
	if t.opts.Release == 0 && t.folder != nil { // only an OpSpecConstantOp gives such expressions
		release.ExpandRemoved(t.m)
	}
	return nil
}

func (t *translator) translateKernels() {
	t.setTarget()
	t.findKernels()
	t.declareVariables()
	t.declareFunctions()
	t.initializeVariables()
	t.startDebug()
	for _, fn := range t.translated {
		t.translateBody(fn)
	}
	t.checkLayouts()
	t.at = spvbin.Inst{}
	t.describeModule()
	t.listStructors()
	t.addGlobalAnnotations()
	diag.Check(t.raiser.Finish())
	t.finishDebug()
	t.restoreAuxData()
	t.markConvergent()
	t.dropRetyping()
}

// verify blames the SPIR-V for what is wrong with the IR, which mirrors it.
func (t *translator) verify() error {
	err := ir.Verify(t.m)
	if e, ok := errors.AsType[*diag.Error](err); ok && e.Kind == diag.Invalid {
		e.Code = diagnostic.InvalidSPIRV
		e.Remedy = index.InvalidHint
	}
	return err
}

func (t *translator) pos() diag.Pos {
	if t.at.Operands == nil {
		return 0
	}
	return diag.At(t.at.Offset())
}

// problem returns an error or a warning at the current instruction.
func (t *translator) problem(kind diag.Kind, format string, args ...any) *diag.Error {
	return t.place(diag.Errorf(0, kind, format, args...))
}

func (t *translator) place(e *diag.Error) *diag.Error {
	if e.Pos == 0 {
		e.Pos = t.pos()
	}
	if t.fn != nil {
		e.In(t.fn.Name)
	}
	return e
}

// check ends the translation at the current instruction if err is not nil.
func (t *translator) check(err error) {
	if e, ok := errors.AsType[*diag.Error](err); ok {
		diag.Bail(t.place(e))
	}
	diag.Check(err)
}

// invalid ends the translation because the current instruction breaks SPIR-V's rules.
func (t *translator) invalid(format string, args ...any) {
	e := t.place(diag.New(0, diagnostic.InvalidSPIRV, format, args...)).Hint(index.InvalidHint)
	e.Cause = t.at.Op.String() + " " + e.Cause
	diag.Bail(e)
}

// unsupported ends the translation because what the current instruction does has no counterpart.
func (t *translator) unsupported(format string, args ...any) {
	e := t.place(diag.New(0, diagnostic.NoLLVMForm, format, args...)).Hint("have the producer leave it out")
	e.Cause += " has no translation to LLVM IR"
	diag.Bail(e)
}

// need checks that the current instruction has words for count more operands.
func (t *translator) need(words []uint32, count int) {
	if len(words) < count {
		t.invalid("lacks an operand")
	}
}

// expand accounts for values that the module's size does not bound.
func (t *translator) expand(values uint64) {
	most := limit.Expansion + 16*uint64(len(t.spv.Words))
	if t.expanded += min(values, 1<<48); t.expanded > most {
		t.check(limit.Exceeded(0, "the number of values that the module expands to", t.expanded, most))
	}
}

// enter makes the definition of an id current, on behalf of a use. It returns what leave restores.
func (t *translator) enter(e *entry) (def, use spvbin.Inst) {
	use, t.at = t.at, t.definition(e)
	if e.busy {
		t.invalid("is defined in terms of itself")
	}
	if t.nesting++; t.nesting > limit.Nesting {
		t.tooDeep(t.nesting)
	}
	e.busy = true
	return t.at, use
}

func (t *translator) leave(e *entry, use spvbin.Inst) {
	e.busy, t.at = false, use
	t.nesting--
}

func (t *translator) tooDeep(depth int) {
	t.check(limit.Exceeded(0, "the nesting depth of a type or constant", uint64(depth), limit.Nesting))
}
