package tollvm

import (
	"context"
	"errors"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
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
//
// It is built of parts, each of which embeds the one below and cannot reach the state of those above:
// [spirvReader], [typeReader], [constantReader] and [bodyReader]. The translator itself has the module's symbols,
// and chooses how each instruction is translated.
type translator struct {
	bodyReader

	warnings        diag.Warnings
	debug           *debugReader     // nil without debug information
	operationTables [][]operationRow // always the variable of that name

	translated     []*function       // the module's functions, then a copy for each further entry point of one
	kernelNames    map[string]bool   // of the entry points
	spellings      map[string]string // of kernels' parameters, by metadata kind and kernel
	structors      []structor        // the entry points that run when the module is loaded or unloaded
	contractionOff bool              // for some kernel
	declaring      spvbin.ID         // the variable or function whose declaration or initializer is at hand, for errors

	attributeLists map[string]*ir.AttrList // see attributesKey
	key            []byte                  // its scratch

	annotations annotations
	tables      map[*ir.Func]map[uint32]uint32 // see tableOf
	aliasing    map[spvbin.ID]*ir.Metadata     // what each alias domain, scope and list has become
}

func newTranslator(ctx context.Context, spv *spvbin.Module, opts *Config) *translator {
	return newTranslatorInto(ctx, spv, opts, ir.NewModule())
}

func newTranslatorInto(ctx context.Context, spv *spvbin.Module, opts *Config, m *ir.Module) *translator {
	t := &translator{operationTables: operationTables[:], attributeLists: map[string]*ir.AttrList{}}
	t.ctx, t.spv = ctx, spv
	t.m, t.opts, t.release = m, opts, opts.release()
	// SPIR-V lets a type depend on a constant, and a constant on an instruction, so these parts call upwards.
	t.functionName = t.currentName
	t.integerConstant = t.integer
	t.computeConstant = t.specOperation
	t.typed = irfile.IsTyped(t.release, !opts.OpaquePointers)
	t.m.Typed = true // so that the addresses of globals and allocas have hints
	t.raiser = builtin.NewRaiser(t.m, builtin.Style{
		Env:     opts.Builtins,
		Driver:  opts.DriverRelease,
		Typed:   t.typed,
		Globals: opts.BuiltinGlobals,
		Table:   t.tableOf,
		Defines: t.defines,

		HandlePointers: opts.HandlePointers,
	})
	return t
}

func (t *translator) translate() (err error) {
	defer t.addSourceLine(&err)
	defer t.addSymbol(&err)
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

// addSymbol, when deferred, has an error outside all bodies name the variable or function that it is about.
func (t *translator) addSymbol(err *error) {
	e, ok := errors.AsType[*diag.Error](*err)
	if !ok || t.declaring == 0 {
		return
	}
	var ignored error // a damaged name is no reason to hide the first error
	defer diag.Catch(&ignored)
	declared := t.entry(t.declaring)
	name := t.symbolOf(declared).name
	switch {
	case name == "":
	case t.definition(declared).Op == spvbin.OpFunction:
		e.In(name)
	default:
		e.About(name)
	}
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
	if t.isForAMD() {
		t.placeAMDFunctions()
		t.emptyEmbeddedModule()
	}
}

// verify blames the SPIR-V for what is wrong with the IR, which mirrors it.
func (t *translator) verify() error {
	err := ir.Verify(t.m)
	e, ok := errors.AsType[*diag.Error](err)
	if ok && e.Kind == diag.Invalid {
		e.Code = diagnostic.InvalidSPIRV
		e.Remedy = index.InvalidHint
	}
	return err
}
