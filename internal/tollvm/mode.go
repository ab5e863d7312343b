package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

const modeNamedSubgroupSize spvbin.ExecutionMode = 6446

// modeOrder is the order of the attachments, as llvm-spirv has it.
var modeOrder = [...]string{
	"reqd_work_group_size", "work_group_size_hint", "vec_type_hint", "intel_reqd_sub_group_size", "max_work_group_size",
	"no_global_work_offset", "max_global_work_dim", "num_simd_work_items", "scheduler_target_fmax_mhz", "ip_interface",
}

// applyModes gives f the execution modes of an id. Those that OpenCL has no word for go in !spirv.ExecutionMode.
func (t *translator) applyModes(f *ir.Func, e entry) {
	var nodes [len(modeOrder)]*ir.Metadata
	for l := range t.linksOf(e) {
		if l.Member != index.Mode {
			continue
		}
		t.at, _ = t.spv.InstAt(int(l.At))
		name, node := t.applyMode(f, t.decode(l))
		if node != nil {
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
	if t.flavor.ownMode(f, d) {
		return "", nil
	}
	mode := spvbin.ExecutionMode(d.kind)
	name := kernel.AttachmentOf(mode)
	if name != "" {
		words := slices.Clone(d.words)
		for i := 0; d.byID && i < len(words); i++ {
			words[i] = uint32(t.integer(words[i]))
		}
		return name, t.numbers(words...)
	}
	switch mode {
	case spvbin.ExecutionModeVecTypeHint:
		hinted := kernel.HintedVector(t.m, d.words[0])
		if hinted == nil {
			t.invalid("hints at the unknown data type %#x", d.words[0])
		}
		return "vec_type_hint", t.m.Tuple(t.m.MDValue(t.m.Undef(hinted)), t.m.MDInt32(1))
	case modeNamedSubgroupSize:
		return "intel_reqd_sub_group_size", t.m.Tuple(t.m.MDInt32(-1))
	case spvbin.ExecutionModeStreamingInterfaceINTEL:
		return "ip_interface", t.texts([]string{"streaming", "stall_free_return"}[:1+min(d.words[0], 1)]...)
	case spvbin.ExecutionModeRegisterMapInterfaceINTEL:
		return "ip_interface", t.texts([]string{"csr", "wait_for_done_write"}[:1+min(d.words[0], 1)]...)
	case spvbin.ExecutionModeContractionOff:
		t.contractionOff = true
		if t.cooperative { // a sum of matrices has no flags that could say it
			t.keepMode(f, d)
		}
	case spvbin.ExecutionModeInitializer, spvbin.ExecutionModeFinalizer:
		s := (structor{f, mode})
		if len(f.Params) > 0 || !f.Result().IsVoid() { // LLVM's lists cannot hold it
			t.keepMode(f, d)
		} else if !slices.Contains(t.structors[max(0, len(t.structors)-2):], s) { // a kernel and its wrapper may both have the modes
			t.structors = append(t.structors, s)
		}
	case spvbin.ExecutionModeFPFastMathDefault:
		t.applyFastMathDefault(f, d)
	default:
		if !t.applyVectorComputeMode(f, mode, d.words) {
			t.keepMode(f, d)
		}
	}
	return "", nil
}

// applyFastMathDefault keeps what the mode forbids. What it allows may go unused.
func (t *translator) applyFastMathDefault(f *ir.Func, d decoration) {
	allowed := kernel.FastMathFlags(spvbin.FPFastMathMode(t.integer(d.words[1])))
	if !allowed.Has(ir.AllowContract) {
		t.contractionOff = true
	}
	const assumed = ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros // by Vulkan, unless a mode says otherwise
	if t.flavor.isLogical() && allowed&assumed != assumed {
		preserve := spvbin.Decoration(spvbin.ExecutionModeSignedZeroInfNanPreserve)
		t.keepMode(f, decoration{kind: preserve, words: []uint32{uint32(t.typ(d.words[0]).Bits)}})
	}
}

func (t *translator) keepMode(f *ir.Func, d decoration) {
	ops := t.enumerantMetadata(spvbin.KindExecutionMode, d)
	switch spvbin.ExecutionMode(d.kind) {
	case spvbin.ExecutionModeMaximumRegistersIdINTEL:
		ops[1] = t.m.Tuple(ops[1])
	case spvbin.ExecutionModeNamedMaximumRegistersINTEL:
		ops[1] = t.m.MDString(spvbin.NamedMaximumNumberOfRegisters(d.words[0]).String())
	}
	t.m.AddNamed("spirv.ExecutionMode", t.m.Tuple(slices.Insert(ops, 0, t.m.MDValue(&f.Value))...))
}

// structor is a kernel that runs when the module is loaded or unloaded.
type structor struct {
	kernel *ir.Func
	when   spvbin.ExecutionMode
}

// listStructors adds @llvm.global_ctors and @llvm.global_dtors, unless the module has them as variables.
func (t *translator) listStructors() {
	for _, row := range kernel.Structors {
		var entries []*ir.Value
		for _, s := range t.structors {
			if s.when == row.Mode && t.m.Lookup(row.Variable) == nil {
				entries = append(entries, t.structorEntry(s.kernel))
			}
		}
		if entries != nil {
			g := t.m.NewGlobal(ir.GlobalVar, row.Variable, t.m.Array(entries[0].Type, uint64(len(entries))), 0)
			g.Init, g.Linkage = t.m.Aggregate(g.Elem, entries), ir.Appending
		}
	}
}

func (t *translator) structorEntry(f *ir.Func) *ir.Value {
	data := t.m.PointerTo(t.m.I8, 0)
	members := []*ir.Value{t.m.Int32(kernel.DefaultPriority), &f.Value, t.m.Zero(data)}
	return t.m.Aggregate(t.m.Struct(false, t.m.I32, f.Type, data), members)
}
