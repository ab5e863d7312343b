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
	e := newEmitter(ctx, input.Module, env)
	e.tracer, e.constructs = tracer, input.Constructs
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
	e.startLayout()
	addressing, memory := e.kernelPreamble()
	if e.m.Asm != "" {
		e.refuse("remove it, or move it to code for the host", "module-level assembly has no SPIR-V form")
	}
	for _, g := range slices.Concat(e.m.Aliases, e.m.IFuncs) {
		e.pos = g.Pos
		e.refuse("use the target directly", "%s @%s has no SPIR-V form", g.Op, g.Name)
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
	e.finishLayout()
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
	e.pos = 0
}

// isCompilerData reports whether a variable speaks to the compiler and is no part of the program's memory.
func (e *emitter) isCompilerData(g *ir.Global) bool {
	switch {
	case g.Name == annotationList:
		return true
	case g.Linkage == ir.Appending && ir.IntrinsicOf(g.Name) != "":
		// The lists of constructors and of used symbols stay variables where an extension lets them.
		stays := e.env.VectorCompute || g.Type.Space != ir.PrivateSpace && e.env.Allows(spvbin.ExtINTELFunctionPointers)
		return !stays
	}
	return g.Section == "llvm.metadata"
}

func (e *emitter) assemble(addressing spvbin.AddressingModel, memory spvbin.MemoryModel) *spvbin.Module {
	e.needEnum(spvbin.KindAddressingModel, word(addressing))
	e.needEnum(spvbin.KindMemoryModel, word(memory))
	if len(e.entries) == 0 {
		e.needCapability(spvbin.CapabilityLinkage)
	}
	e.putDemandedModes()
	e.checkCompanions(memory)
	var head section
	slices.Sort(e.capabilities)
	for _, c := range e.capabilities {
		e.put(&head, spvbin.OpCapability, word(c))
	}
	slices.Sort(e.extensions)
	for _, ext := range e.extensions {
		e.putText(&head, spvbin.OpExtension, nil, ext.String())
	}
	head = append(head, e.imports...)
	e.put(&head, spvbin.OpMemoryModel, word(addressing), word(memory))
	e.putEntryPoints(&head)
	front := []section{head, e.modes, e.strings, e.source, e.names, e.processed, e.aliasing}
	decorationsAt := sizeOf(front)
	front = append(front, e.decorations, e.forwardPointers, e.intTypes, e.intConstants, e.types, e.globals, e.assembly, e.debugInfo)
	m := &spvbin.Module{Version: e.version, Bound: spvbin.ID(e.bound), Words: joined(e.code, front...)}
	e.validate(m, decorationsAt)
	return m
}

func sizeOf(sections []section) (words int) {
	for _, s := range sections {
		words += len(s)
	}
	return words
}

// joined puts sections in front of the code, in its own memory if there is room.
func joined(code section, front ...section) []word {
	size := sizeOf(front)
	if len(code)+size > cap(code) {
		return slices.Concat(append(front, code)...)
	}
	words := code[:size+len(code)]
	copy(words[size:], code)
	at := 0
	for _, s := range front {
		at += copy(words[at:], s)
	}
	return words
}
