package forward

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

type namedDecoration struct {
	name       string
	decoration spvbin.Decoration
}

// memoryAttributes are the names that annotations give the decorations of SPV_INTEL_fpga_memory_attributes.
var memoryAttributes = [...]namedDecoration{
	{"register", spvbin.DecorationRegisterINTEL},
	{"memory", spvbin.DecorationMemoryINTEL},
	{"numbanks", spvbin.DecorationNumbanksINTEL},
	{"bankwidth", spvbin.DecorationBankwidthINTEL},
	{"private_copies", spvbin.DecorationMaxPrivateCopiesINTEL},
	{"max_replicates", spvbin.DecorationMaxReplicatesINTEL},
	{"simple_dual_port", spvbin.DecorationSimpleDualPortINTEL},
	{"true_dual_port", spvbin.DecorationTrueDualPortINTEL},
	{"merge", spvbin.DecorationMergeINTEL},
	{"bank_bits", spvbin.DecorationBankBitsINTEL},
	{"force_pow2_depth", spvbin.DecorationForcePow2DepthINTEL},
	{"stride_size", spvbin.DecorationStridesizeINTEL},
	{"word_size", spvbin.DecorationWordsizeINTEL},
}

// fpgaAnnotation returns the decorations for one {name:values} of an annotation, or nil.
func fpgaAnnotation(name, values, whole string) []annotated {
	switch name {
	case "sizeinfo", "cache-size": // the first repeats the type, and params reads the second
		return []annotated{}
	case "pump":
		if values == "2" {
			return annotationOf(spvbin.DecorationDoublepumpINTEL, "")
		}
		return annotationOf(spvbin.DecorationSinglepumpINTEL, "")
	case "params":
		return accessAnnotation(values, whole)
	}
	if at := slices.IndexFunc(memoryAttributes[:], func(row namedDecoration) bool { return row.name == name }); at >= 0 {
		return annotationOf(memoryAttributes[at].decoration, values)
	}
	return nil
}

// accessAnnotation reads the mask of SPV_INTEL_fpga_memory_accesses.
func accessAnnotation(mask, whole string) []annotated {
	bits, _ := strconv.Atoi(mask)
	_, size, _ := strings.Cut(whole, "{cache-size:")
	size, _, _ = strings.Cut(size, "}")
	var found []annotated
	for i, one := range [...][]annotated{
		annotationOf(spvbin.DecorationBurstCoalesceINTEL, ""),
		annotationOf(spvbin.DecorationCacheSizeINTEL, size),
		annotationOf(spvbin.DecorationDontStaticallyCoalesceINTEL, ""),
		annotationOf(spvbin.DecorationPrefetchINTEL, "0"),
	} {
		if bits>>i&1 != 0 {
			found = append(found, one...)
		}
	}
	return found
}

// fpgaFunctionMarks are attachments that decorate a function. One whose decoration has no operand must hold a 1.
var fpgaFunctionMarks = [...]namedDecoration{
	{"stall_enable", spvbin.DecorationStallEnableINTEL},
	{"stall_free", spvbin.DecorationStallFreeINTEL},
	{"loop_fuse", spvbin.DecorationFuseLoopsInFunctionINTEL},
	{"prefer_dsp", spvbin.DecorationMathOpDSPModeINTEL},
	{"initiation_interval", spvbin.DecorationInitiationIntervalINTEL},
	{"max_concurrency", spvbin.DecorationMaxConcurrencyINTEL},
	{"pipeline_kernel", spvbin.DecorationPipelineEnableINTEL},
}

func (e *emitter) decorateFPGAFunction(id word, f *ir.Func) {
	for _, row := range fpgaFunctionMarks {
		node := e.m.AttachedNamed(&f.Value, row.name)
		if len(node.Operands()) == 0 || !e.allowed(spvbin.KindDecoration, word(row.decoration)) {
			continue
		}
		given := node.Ops
		if row.decoration == spvbin.DecorationMathOpDSPModeINTEL {
			propagate, _ := e.m.AttachedNamed(&f.Value, "propagate_dsp_preference").At(0).Uint()
			given = []*ir.Metadata{given[0], e.m.MDInt32(int(propagate))}
		}
		if len(spvbin.KindDecoration.Enumerant(word(row.decoration)).Operands) == 0 {
			if e.literal(given[0]) != 0 {
				e.decorate(id, row.decoration)
			}
		} else if operands := e.enumerantOperands(spvbin.KindDecoration, word(row.decoration), given); !e.isDecorated(id, row.decoration, operands) {
			e.decorate(id, row.decoration, operands...)
		}
	}
	if disabled, ok := e.m.AttachedNamed(&f.Value, "disable_loop_pipelining").At(0).Uint(); ok {
		e.hint(id, spvbin.DecorationPipelineEnableINTEL, word(1-min(disabled, 1)))
	}
}

// interfaceMode translates !ip_interface, which names the interface and then may set its one option.
func (e *emitter) interfaceMode(f *ir.Func) []mode {
	node := e.m.AttachedNamed(&f.Value, "ip_interface")
	m := mode{spvbin.ExecutionModeStreamingInterfaceINTEL, []word{0}}
	if node.At(0).Text() == "csr" {
		m.mode = spvbin.ExecutionModeRegisterMapInterfaceINTEL
	}
	if option := node.At(1).Text(); option == "stall_free_return" || option == "wait_for_done_write" {
		m.operands[0] = 1
	}
	if node == nil || !e.allowed(spvbin.KindExecutionMode, word(m.mode)) {
		return nil
	}
	return []mode{m}
}
