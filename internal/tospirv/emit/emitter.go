// Package emit writes a module as SPIR-V, once the passes have left only what SPIR-V can say. It changes no IR.
//
// The work has three layers, and each uses only those before it: a valueWriter gives types, constants and
// variables their ids, a functionWriter writes bodies, and the emitter adds entry points and ends the module.
// A flavor holds what differs between kernels and shaders, and the table of extensions what they add.
package emit

import (
	"context"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/structurize"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// word is an id, a literal or an enumerant.
type word = uint32

// valueWriter gives types, constants and variables their ids. It writes each on first use.
type valueWriter struct {
	*build.Builder
	typeState

	m      *ir.Module
	env    *target.Env
	flavor flavor
	hooks  []extension
	layout *layoutChecker
	usage  usage

	f      *ir.Func // the function being written; nil between functions
	locals []word   // by value ID: the ids of its instructions, blocks and parameters

	untypedPointers bool     // SPV_KHR_untyped_pointers is in use
	constants       []word   // by constant ID; 0 until written
	special         []bool   // by constant ID: the aggregate is a specialization constant
	symbols         []symbol // by the constant ID of a global
	globalCount     int      // of the variables written
	scratch         []word   // the operands of the constant or decoration being built
}

// functionWriter writes functions, one at a time.
type functionWriter struct {
	valueWriter

	ctx        context.Context
	constructs map[*ir.Func][]structurize.Construct // of a shader's functions
	debug      *debugWriter                         // nil without debug information
	scopes     scopeWriter

	block         *ir.Block   // the one being written
	lastPhi       []*ir.Value // by the ID of a block: the last phi that named it
	merges        map[*ir.Block]loopMerge
	arrays        map[*ir.Value]word // the variable behind each alloca of several elements
	specConstants map[*ir.Value]word
	annotations   map[annotationTopic][]word // the operands that each topic has; made on first use
	localCount    int                        // of the variables written
	args          []word                     // the operands of the instruction being built
}

// emitter writes one module, whose pointer types all have pointees. It reports a problem with [diag.Bail].
type emitter struct {
	functionWriter

	tracer  *Tracer // nil without lossless notes
	entries []pendingEntry
}

func newEmitter(ctx context.Context, input Input) *emitter {
	m, env := input.Module, input.Env
	policy := build.Policy{
		Options: env, MinVersion: env.MinVersion, MaxVersion: env.MaxVersion, Foreign: env.Foreign,
		Logical: env.Logical,
	}
	e := &emitter{tracer: input.Tracer}
	e.valueWriter = valueWriter{
		Builder:         build.New(policy, estimateWords(m)),
		m:               m,
		env:             env,
		hooks:           activeExtensions(env),
		untypedPointers: env.Allows(spvbin.ExtKHRUntypedPointers),
		constants:       make([]word, m.NumConstants()),
		symbols:         make([]symbol, lastGlobalID(m)+1),
	}
	e.ctx, e.constructs = ctx, input.Constructs
	e.scopes = scopeWriter{Builder: e.Builder, m: m, enabled: env.Allows(spvbin.ExtINTELMemoryAccessAliasing)}
	e.flavor, e.usage.counts = kernelWriter{e}, e.isInterface
	if env.Logical {
		e.flavor, e.usage.counts = newShaderWriter(e), func(*ir.Global) bool { return true }
	}
	if e.tracer != nil {
		e.OnCode = e.traceOrigin
	}
	return e
}

// estimateWords returns a size that few modules pass.
func estimateWords(m *ir.Module) int {
	const perValue, perFunction, perNode = 6, 32, 6
	words := 512 + perNode*m.NumMetadata()
	for _, f := range m.Funcs {
		words += perFunction + perValue*f.NumValues()
	}
	return words
}

func lastGlobalID(m *ir.Module) (last int32) {
	for g := range m.Globals() {
		last = max(last, g.ID)
	}
	return last
}

// refuse abandons the translation of something that SPIR-V cannot hold.
func (e *valueWriter) refuse(hint, format string, args ...any) {
	diag.Bail(diag.New(e.Pos, diagnostic.NoSPIRVForm, format, args...).Hint("%s", hint))
}

// malformed abandons the translation at metadata that is not what its name promises.
func (e *valueWriter) malformed(want string) {
	diag.Bail(diag.Errorf(e.Pos, diag.Invalid, "metadata for SPIR-V has something else where %s belongs", want).
		Hint("correct or remove the metadata"))
}

func lossy(pos diag.Pos, format string, args ...any) *diag.Error {
	return diag.Errorf(pos, diag.Lossy, format, args...)
}
