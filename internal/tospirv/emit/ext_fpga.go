package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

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
	if at := slices.IndexFunc(kernel.Memory, func(row kernel.Mark) bool { return row.Name == name }); at >= 0 {
		return annotationOf(kernel.Memory[at].Decoration, values)
	}
	return nil
}

// accessAnnotation reads the mask of SPV_INTEL_fpga_memory_accesses.
func accessAnnotation(mask, whole string) []annotated {
	bits, _ := strconv.Atoi(mask)
	_, size, _ := strings.Cut(whole, "{cache-size:")
	size, _, _ = strings.Cut(size, "}")
	var found []annotated
	values := [...]string{1: size, 3: "0"}
	for i, decoration := range kernel.Accesses {
		if bits>>i&1 != 0 {
			found = append(found, annotationOf(decoration, values[i])...)
		}
	}
	return found
}

func (e *emitter) decorateFPGAFunction(id word, f *ir.Func) {
	for _, row := range kernel.Function {
		node := e.m.AttachedNamed(&f.Value, row.Name)
		if len(node.Operands()) == 0 || !e.allowed(spvbin.KindDecoration, word(row.Decoration)) {
			continue
		}
		given := node.Ops
		if row.Decoration == spvbin.DecorationMathOpDSPModeINTEL {
			propagate, _ := e.m.AttachedNamed(&f.Value, "propagate_dsp_preference").At(0).Uint()
			given = []*ir.Metadata{given[0], e.m.MDInt32(int(propagate))}
		}
		if hasOperands(row.Decoration) {
			e.decorateOnce(id, row.Decoration, e.enumerantOperands(spvbin.KindDecoration, word(row.Decoration), given))
		} else if e.literal(given[0]) != 0 {
			e.decorateOnce(id, row.Decoration, nil)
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

// register translates the annotation that asks for a value to be held in a register for a cycle.
func (e *emitter) register(in, value *ir.Value) {
	if e.allowed(spvbin.KindCapability, word(spvbin.CapabilityFPGARegINTEL)) {
		e.result(in, spvbin.OpFPGARegINTEL, e.id(value))
	} else {
		e.copy(in, e.id(value))
	}
}
