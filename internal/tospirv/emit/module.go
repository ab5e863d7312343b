package emit

import (
	"context"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/structurize"
	"github.com/llspv/llspv/spvbin"
)

// Input is a module after its passes, with all else that the emitter reads.
type Input struct {
	Module     *ir.Module // a kernel's pointer types all have pointees
	Env        *target.Env
	Constructs map[*ir.Func][]structurize.Construct // of a shader's functions
	Tracer     *Tracer                              // nil unless lossless notes are wanted
}

// Module writes the SPIR-V, and leaves the IR as it is. It fails by [diag.Bail].
func Module(ctx context.Context, input Input) (out *spvbin.Module) {
	env, tracer := input.Env, input.Tracer
	e := newEmitter(ctx, input)
	diag.Check(env.Stage("emit", func() error {
		out = e.flavor.writeModule()
		return nil
	}))
	if tracer != nil {
		diag.Check(env.Stage("add notes", func() error { return e.addNotes(out) }))
	}
	return out
}

// module translates everything: variables, then declarations, then definitions, as SPIR-V orders them.
func (e *emitter) module() *spvbin.Module {
	e.layout = newLayoutChecker(e.m, e.env.PointerBits, &e.Pos)
	addressing, memory := e.kernelPreamble()
	if e.m.Asm != "" {
		e.refuse("remove it, or move it to code for the host", "module-level assembly has no SPIR-V form")
	}
	for _, g := range slices.Concat(e.m.Aliases, e.m.IFuncs) {
		e.Pos = g.Pos
		e.refuse("use the target directly", "%s @%s has no SPIR-V form", g.Op, g.Name())
	}
	e.findUnusedImports()
	if e.untypedPointers {
		e.findTypedPointees()
	}
	for _, g := range e.m.Vars {
		if !e.isCompilerData(g) {
			e.id(&g.Value)
		}
	}
	for _, f := range e.m.Funcs {
		if f.IsDeclaration() && e.isImported(f) {
			e.function(f)
		}
	}
	e.definitions()
	e.globalAnnotations()
	e.kernels()
	e.auxData()
	e.warnOfLinkage()
	e.layout.finish(e.untypedPointers || slices.ContainsFunc(reinterpretingOps, e.HasWritten))
	return e.assemble(addressing, memory)
}

// definitions writes the functions that have a body.
func (e *emitter) definitions() {
	e.startDebug()
	for _, f := range e.m.Funcs {
		if !f.IsDeclaration() {
			e.function(f)
		}
	}
	e.Pos = 0
}

// isCompilerData reports whether a variable speaks to the compiler and is no part of the program's memory.
func (e *emitter) isCompilerData(g *ir.Global) bool {
	switch {
	case g.Name() == annotationList:
		return true
	case g.Linkage == ir.Appending && ir.IntrinsicOf(g.Name()) != "":
		// The lists of constructors and of used symbols stay variables where an extension lets them.
		stays := e.env.VectorCompute || g.Type.Space != ir.PrivateSpace && e.env.Allows(spvbin.ExtINTELFunctionPointers)
		return !stays
	}
	return g.Section == "llvm.metadata"
}

func (e *emitter) assemble(addressing spvbin.AddressingModel, memory spvbin.MemoryModel) *spvbin.Module {
	e.NeedEnum(spvbin.KindAddressingModel, word(addressing))
	e.NeedEnum(spvbin.KindMemoryModel, word(memory))
	if len(e.entries) == 0 {
		e.NeedCapability(spvbin.CapabilityLinkage)
	}
	e.putDemandedModes()
	e.checkCompanions(memory)
	e.putEntryPoints(&e.EntryPoints)
	m := e.Assemble(addressing, memory)
	e.validate(m)
	return m
}
