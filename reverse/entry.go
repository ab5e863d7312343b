package reverse

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// entryFunction returns the function that the current OpEntryPoint names, whose stage must be wanted.
func (t *translator) entryFunction(wanted spvbin.ExecutionModel) *function {
	if model := spvbin.ExecutionModel(t.at.Operands[0]); model != wanted {
		diag.Bail(t.problem(diag.Unsupported, "the %s stage has no translation to LLVM IR", model).
			Hint("only kernels and compute shaders can be translated"))
	}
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
		fn := t.entryFunction(spvbin.ExecutionModelKernel)
		if fn.isEntry || t.entry(fn.id()).calls > 0 && !t.mayCallKernels() {
			fn = &function{def: fn.def, end: fn.end, blocks: fn.blocks, copied: true}
			copies = append(copies, fn)
		}
		fn.kernel, _ = t.text(t.at.Operands[2:])
		fn.isEntry, t.kernelNames[fn.kernel] = true, true
		kernels = append(kernels, fn)
	}
	for _, fn := range kernels {
		if t.at = fn.def; !fn.copied {
			t.foldWrapper(fn)
		}
	}
	t.translated = append(slices.Clip(t.functions), copies...)
}

// foldWrapper undoes what producers do because SPIR-V lets nothing call or link
// to an entry point: they give the body to a function of the same name, which the entry point calls.
func (t *translator) foldWrapper(wrapper *function) {
	inner := t.onlyCallee(wrapper)
	if inner == nil || inner.isEntry || inner.blocks == 0 || inner.def.Operands[3] != wrapper.def.Operands[3] {
		return
	}
	e := t.entry(inner.id())
	if t.symbolOf(e).name != strings.TrimPrefix(wrapper.kernel, "__spirv_entry_") || e.calls > 1 && !t.mayCallKernels() {
		return
	}
	inner.kernel, inner.isEntry, inner.wrapper, wrapper.folded = t.symbolOf(e).name, true, wrapper, true
}

// mayCallKernels reports whether the IR is only for a release that lets a kernel be called.
func (t *translator) mayCallKernels() bool {
	const firstWithoutKernelCalls = 21
	return t.opts.LLVMVersion != 0 && t.release < firstWithoutKernelCalls
}

// onlyCallee returns the function to which fn passes its parameters, if it does nothing else.
func (t *translator) onlyCallee(fn *function) *function {
	params, in := t.parameters(fn)
	var callee *function
	for ; in.At < fn.end && fn.blocks == 1; in = t.next(in) {
		switch {
		case in.Op == spvbin.OpFunctionCall && callee == nil && slices.Equal(in.Operands[3:], params):
			callee = t.functionAt(in.Operands[2])
		case in.Op == spvbin.OpReturn:
			return callee
		case in.Op == spvbin.OpExtInst && t.isSemantic(in), in.Op != spvbin.OpLabel && !isDebugOnly(in.Op):
			return nil
		}
	}
	return nil
}

// modeAttachment returns the name of the metadata that holds an execution mode's operands as they are, or "".
func modeAttachment(mode spvbin.ExecutionMode) string {
	switch mode {
	case spvbin.ExecutionModeLocalSize, spvbin.ExecutionModeLocalSizeId:
		return "reqd_work_group_size"
	case spvbin.ExecutionModeLocalSizeHint, spvbin.ExecutionModeLocalSizeHintId:
		return "work_group_size_hint"
	case spvbin.ExecutionModeSubgroupSize:
		return "intel_reqd_sub_group_size"
	case spvbin.ExecutionModeMaxWorkgroupSizeINTEL:
		return "max_work_group_size"
	case spvbin.ExecutionModeNoGlobalOffsetINTEL:
		return "no_global_work_offset"
	case spvbin.ExecutionModeMaxWorkDimINTEL:
		return "max_global_work_dim"
	case spvbin.ExecutionModeNumSIMDWorkitemsINTEL:
		return "num_simd_work_items"
	case spvbin.ExecutionModeSchedulerTargetFmaxMhzINTEL:
		return "scheduler_target_fmax_mhz"
	default:
		return ""
	}
}

const modeNamedSubgroupSize spvbin.ExecutionMode = 6446

// modeOrder is the order of the attachments, as llvm-spirv has it.
var modeOrder = [...]string{
	"reqd_work_group_size", "work_group_size_hint", "vec_type_hint", "intel_reqd_sub_group_size", "max_work_group_size",
	"no_global_work_offset", "max_global_work_dim", "num_simd_work_items", "scheduler_target_fmax_mhz", "ip_interface",
}

// applyModes gives f the execution modes of an id. Those that OpenCL has no word for go in !spirv.ExecutionMode.
func (t *translator) applyModes(f *ir.Func, e *entry) {
	var nodes [len(modeOrder)]*ir.Metadata
	for l := range t.linksOf(e) {
		if l.member != asMode {
			continue
		}
		t.at, _ = t.spv.InstAt(int(l.at))
		if name, node := t.applyMode(f, t.decode(l)); node != nil {
			nodes[slices.Index(modeOrder[:], name)] = node
		}
	}
	for i, node := range nodes {
		if node != nil {
			t.attachOnce(f, modeOrder[i], node)
		}
	}
}

// attachOnce is attach for what both a kernel and its wrapper may say.
func (t *translator) attachOnce(f *ir.Func, name string, node *ir.Metadata) {
	if t.m.AttachedNamed(&f.Value, name) == nil {
		t.attach(&f.Value, name, node)
	}
}

// applyMode returns the attachment that a mode becomes, or else applies it.
func (t *translator) applyMode(f *ir.Func, d decoration) (string, *ir.Metadata) {
	mode := spvbin.ExecutionMode(d.kind)
	if name := modeAttachment(mode); name != "" {
		words := slices.Clone(d.words)
		for i := 0; d.byID && i < len(words); i++ {
			words[i] = uint32(t.integer(words[i]))
		}
		return name, t.numbers(words...)
	}
	switch mode {
	case spvbin.ExecutionModeVecTypeHint:
		return "vec_type_hint", t.m.Tuple(t.m.MDValue(t.m.Undef(t.hintedVector(d.words[0]))), t.m.MDInt32(1))
	case modeNamedSubgroupSize:
		return "intel_reqd_sub_group_size", t.m.Tuple(t.m.MDInt32(-1))
	case spvbin.ExecutionModeStreamingInterfaceINTEL:
		return "ip_interface", t.texts([]string{"streaming", "stall_free_return"}[:1+min(d.words[0], 1)]...)
	case spvbin.ExecutionModeRegisterMapInterfaceINTEL:
		return "ip_interface", t.texts([]string{"csr", "wait_for_done_write"}[:1+min(d.words[0], 1)]...)
	case spvbin.ExecutionModeContractionOff:
		t.contractionOff = true
	case spvbin.ExecutionModeFPFastMathDefault: // only grants freedom
	default:
		if !t.applyVectorComputeMode(f, mode, d.words) {
			t.keepMode(f, d)
		}
	}
	return "", nil
}

func (t *translator) keepMode(f *ir.Func, d decoration) {
	ops := t.enumerantMetadata(spvbin.KindExecutionMode, d)
	switch spvbin.ExecutionMode(d.kind) {
	case spvbin.ExecutionModeMaximumRegistersIdINTEL:
		ops[1] = t.m.Tuple(ops[1])
	case spvbin.ExecutionModeNamedMaximumRegistersINTEL:
		ops[1] = t.m.MDString(spvbin.NamedMaximumNumberOfRegisters(d.words[0]).String())
	default:
	}
	t.m.AddNamed("spirv.ExecutionMode", t.m.Tuple(slices.Insert(ops, 0, t.m.MDValue(&f.Value))...))
}

// hintedVector decodes the operand of VecTypeHint.
func (t *translator) hintedVector(word uint32) *ir.Type {
	scalars := [...]*ir.Type{t.m.I8, t.m.I16, t.m.I32, t.m.I64, t.m.Half, t.m.Float, t.m.Double}
	scalar, lanes := int(word&0xffff), int(word>>16)
	if scalar >= len(scalars) {
		t.invalid("hints at the unknown data type %d", scalar)
	}
	if lanes > 1 {
		return t.m.Vector(scalars[scalar], lanes)
	}
	return scalars[scalar]
}
