package tollvm

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// entryFunction returns the function that the current OpEntryPoint names.
func (t *translator) entryFunction() *function {
	fn := t.functionAt(t.at.Operands[1])
	if fn.blocks == 0 {
		t.invalid("names a function with no body")
	}
	return fn
}

// findKernels decides which function each entry point becomes.
func (t *translator) findKernels() {
	t.kernelNames = make(map[string]bool, len(t.entryPoints))
	var kernels, copies []*function
	for _, t.at = range t.entryPoints {
		model := spvbin.ExecutionModel(t.at.Operands[0])
		if model != spvbin.ExecutionModelKernel {
			t.unsupported("the %s stage in a module of kernels", model)
		}
		fn := t.entryFunction()
		if fn.isEntry || t.entry(fn.id()).Calls > 0 && !t.mayCallKernels() {
			fn = &function{def: fn.def, end: fn.end, blocks: fn.blocks, copied: true}
			copies = append(copies, fn)
		}
		fn.kernel, _ = t.text(t.at.Operands[2:])
		fn.isEntry, t.kernelNames[fn.kernel] = true, true
		kernels = append(kernels, fn)
	}
	for _, fn := range kernels {
		t.at = fn.def
		if !fn.copied {
			t.foldWrapper(fn)
		}
	}
	t.translated = append(slices.Clip(t.functions), copies...)
}

// foldWrapper undoes what producers do because SPIR-V lets nothing call or link
// to an entry point: they give the body to a function of the same name, which the entry point calls.
func (t *translator) foldWrapper(wrapper *function) {
	inner := t.onlyCallee(wrapper)
	if inner == nil || inner.isEntry || inner.blocks == 0 {
		return
	}
	if !ir.Same(t.typ(inner.def.Operands[3]), t.typ(wrapper.def.Operands[3])) {
		return
	}
	e := t.entry(inner.id())
	s := t.symbolOf(e)
	name := wrapper.kernel
	if s.form != linkage.None { // only a linked name can be the one that the host knows
		name = strings.TrimPrefix(name, "__spirv_entry_")
	}
	if s.name != name || e.Calls > 1 && !t.mayCallKernels() || !t.copiesAlike(wrapper, inner) {
		return
	}
	inner.kernel, inner.isEntry, inner.wrapper, wrapper.folded = name, true, wrapper, true
}

// copiesAlike reports whether the wrapper takes by value each argument that its callee does.
func (t *translator) copiesAlike(wrapper, inner *function) bool {
	isCopied := func(id uint32) bool {
		return t.hasAttribute(t.entry(spvbin.ID(id)), spvbin.FunctionParameterAttributeByVal)
	}
	outer, _ := t.parameters(wrapper)
	own, _ := t.parameters(inner)
	return slices.EqualFunc(outer, own, func(given, taken uint32) bool { return isCopied(given) || !isCopied(taken) })
}

// mayCallKernels reports whether the IR is only for a release that lets a kernel be called.
func (t *translator) mayCallKernels() bool {
	const firstWithoutKernelCalls = 21
	return t.opts.Release != 0 && t.release < firstWithoutKernelCalls
}

// onlyCallee returns the function to which fn passes its parameters, if it does nothing else but cast them.
func (t *translator) onlyCallee(fn *function) *function {
	params, in := t.parameters(fn)
	var callee *function
	for ; in.At < fn.end && fn.blocks == 1; in = t.next(in) {
		switch {
		case in.Op == spvbin.OpFunctionCall && callee == nil && slices.Equal(in.Operands[3:], params):
			callee = t.functionAt(in.Operands[2])
		case in.Op == spvbin.OpBitcast && callee == nil && slices.Contains(params, in.Operands[2]):
			params[slices.Index(params, in.Operands[2])] = in.Operands[1]
		case in.Op == spvbin.OpReturn:
			return callee
		case in.Op == spvbin.OpExtInst && t.isSemantic(in), in.Op != spvbin.OpLabel && !isDebugOnly(in.Op):
			return nil
		}
	}
	return nil
}
