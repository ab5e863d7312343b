package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

func isKernel(f *ir.Func) bool { return f.CallConv() == ir.SPIRKernel && !f.IsDeclaration() }

// kernels writes the entry points and their execution modes.
func (e *emitter) kernels() {
	modes := e.declaredModes()
	if !slices.ContainsFunc(e.m.Funcs, isKernel) {
		return
	}
	fusings := e.spreadFusing()
	for _, f := range e.m.Funcs {
		if isKernel(f) {
			diag.Poll(e.ctx)
			e.kernel(f, modes[f], fusings[f.ID].isForbidden())
		}
	}
}

func (e *emitter) kernel(f *ir.Func, declared []mode, strict bool) {
	defer diag.Within(f.Name(), &e.Pos)
	e.Pos = f.Pos
	e.checkPublicName(&f.Global)
	id := e.functionID(f)
	if e.symbols[f.ID].called || linkage.IsCallableKernel(f) { // nothing may call or export an entry point
		e.link(id, &f.Global)
		id = e.wrapper(f)
	}
	modes := slices.Concat(declared, e.attachedModes(f), e.extensionModes(f))
	if slices.ContainsFunc(declared, func(m mode) bool { return m.mode == spvbin.ExecutionModeFPFastMathDefault }) {
		strict = false // that mode says what may fuse
	}
	contract := e.env.Contraction
	if contract == target.NeverContract ||
		contract == target.ContractAsMarked && strict {
		modes = append(modes, mode{mode: spvbin.ExecutionModeContractionOff})
	}
	for i, m := range modes {
		if !slices.ContainsFunc(modes[:i], m.repeats) {
			e.putMode(id, m)
		}
	}
	e.entryPoint(spvbin.ExecutionModelKernel, id, f)
	if e.env.KernelArgTypeStrings {
		e.argumentString(f, "kernel_arg_type")
		e.argumentString(f, "kernel_arg_type_qual")
	}
}

// pendingEntry is an OpEntryPoint, which waits for the module's version to settle what its interface lists.
type pendingEntry struct {
	model    spvbin.ExecutionModel
	id       word
	function *ir.Func
	name     string
}

func (e *emitter) entryPoint(model spvbin.ExecutionModel, id word, f *ir.Func) {
	e.NeedEnum(spvbin.KindExecutionModel, word(model))
	e.entries = append(e.entries, pendingEntry{model, id, f, f.Name()})
}

func (e *emitter) putEntryPoints(s *build.Section) {
	for _, entry := range e.entries {
		var ids []word
		diag.Poll(e.ctx)
		e.Pos = entry.function.Pos
		for _, g := range e.reach(entry.function) {
			if e.isInterface(g) {
				ids = append(ids, e.constants[g.ID])
			}
		}
		e.PutText(s, spvbin.OpEntryPoint, []word{word(entry.model), entry.id}, entry.name, ids...)
	}
}

// wrapper writes a function that only calls f, and returns its id. Where f takes
// a pointer to bytes for the sake of linking, the wrapper takes what the pointer is used as.
func (e *emitter) wrapper(f *ir.Func) word {
	types := slices.Clone(f.Elem.Fields)
	for i, param := range f.Params {
		if param.Elem != nil {
			types[i] = e.m.PointerTo(param.Elem, param.Type.Space)
		}
	}
	e.locals = grow.Zeroed(e.locals, f.NumValues())
	id := e.NewID()
	e.header(f, e.m.FuncType(f.Result(), types, false), id)
	e.Put(&e.Code, spvbin.OpLabel, e.NewID())
	operands := e.appendIDs([]word{e.functionID(f)}, f.Params)
	for i, t := range f.Elem.Fields {
		if e.typeID(t) != e.typeID(types[i]) {
			operands[1+i] = e.temporary(spvbin.OpBitcast, t, operands[1+i])
		}
	}
	e.temporary(spvbin.OpFunctionCall, f.Result(), operands...)
	e.Put(&e.Code, spvbin.OpReturn)
	e.Put(&e.Code, spvbin.OpFunctionEnd)
	return id
}

// argumentString keeps one list of kernel argument metadata where llvm-spirv's reader looks for it.
func (e *emitter) argumentString(f *ir.Func, name string) {
	node := e.m.AttachedNamed(&f.Value, name)
	if node == nil {
		return
	}
	var text strings.Builder
	text.WriteString(name + "." + f.Name() + ".")
	for _, op := range node.Operands() {
		text.WriteString(op.Text() + ",")
	}
	e.StringID(text.String())
}

// isInterface reports whether an entry point that may touch g must list it. Before 1.4, only inputs and outputs count.
func (e *emitter) isInterface(g *ir.Global) bool {
	if e.isPipeStorage(&g.Value) {
		return false
	}
	return e.Version >= spvbin.Version14 || g.Type.Space == ir.InputSpace || g.Type.Space == ir.OutputSpace
}

// reach returns the variables that a function may touch, in the order of their ids. All functions must have
// been written. For a kernel it gives only those of the interface, so the module's version must be settled too.
func (e *emitter) reach(root *ir.Func) []*ir.Global {
	variables := e.usage.reach(root)
	slices.SortFunc(variables, func(a, b *ir.Global) int { return int(e.constants[a.ID]) - int(e.constants[b.ID]) })
	return slices.Compact(variables)
}
