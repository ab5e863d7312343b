package emit

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// fpga has the hooks of Intel's extensions for FPGAs.
func fpga() extension {
	return extension{
		function:  (*functionWriter).decorateFPGAFunction,
		parameter: (*functionWriter).decorateFPGAParameter,
		variable:  (*valueWriter).decorateIOPipe,
		modes:     (*emitter).interfaceMode,
	}
}

func (e *functionWriter) decorateFPGAParameter(id word, f *ir.Func, i int) {
	if len(e.env.Extensions) == 0 || !f.Elem.Fields[i].IsPointer() {
		return
	}
	location, given := e.m.AttachedNamed(&f.Value, "kernel_arg_buffer_location").At(i).Uint()
	if given && word(location) != math.MaxUint32 {
		e.HintOnce(id, spvbin.DecorationBufferLocationINTEL, word(location))
	}
	const aligned = word(spvbin.FunctionParameterAttributeRuntimeAlignedINTEL)
	set, _ := e.m.AttachedNamed(&f.Value, "kernel_arg_runtime_aligned").At(i).Uint()
	if set != 0 && e.Allowed(spvbin.KindFunctionParameterAttribute, aligned) {
		e.HintOnce(id, spvbin.DecorationFuncParamAttr, aligned)
	}
}

func (e *valueWriter) decorateIOPipe(id word, g *ir.Global) {
	pipe, given := e.m.AttachedNamed(&g.Value, "io_pipe_id").At(0).Uint()
	if given {
		e.DecorateOnce(id, spvbin.DecorationIOPipeStorageINTEL, []word{word(pipe)}) // no hint: it says where the data goes
	}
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
	at := slices.IndexFunc(kernel.Memory, func(row kernel.Mark) bool { return row.Name == name })
	if at >= 0 {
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

func (e *functionWriter) decorateFPGAFunction(id word, f *ir.Func) {
	if f.Meta() == nil {
		return
	}
	for _, row := range kernel.Function {
		node := e.m.AttachedNamed(&f.Value, row.Name)
		if len(node.Operands()) == 0 || !e.Allowed(spvbin.KindDecoration, word(row.Decoration)) {
			continue
		}
		given := node.Ops
		if row.Decoration == spvbin.DecorationMathOpDSPModeINTEL {
			propagate, _ := e.m.AttachedNamed(&f.Value, "propagate_dsp_preference").At(0).Uint()
			given = []*ir.Metadata{given[0], e.m.MDInt32(int(propagate))}
		}
		if hasOperands(row.Decoration) {
			e.DecorateOnce(id, row.Decoration, e.enumerantOperands(spvbin.KindDecoration, word(row.Decoration), given))
		} else if e.literal(given[0]) != 0 {
			e.DecorateOnce(id, row.Decoration, nil)
		}
	}
	disabled, ok := e.m.AttachedNamed(&f.Value, "disable_loop_pipelining").At(0).Uint()
	if ok {
		e.Hint(id, spvbin.DecorationPipelineEnableINTEL, word(1-min(disabled, 1)))
	}
}

// interfaceMode translates !ip_interface, which names the interface and then may set its one option.
func (e *emitter) interfaceMode(f *ir.Func) []mode {
	node := e.m.AttachedNamed(&f.Value, "ip_interface")
	m := mode{spvbin.ExecutionModeStreamingInterfaceINTEL, []word{0}}
	if node.At(0).Text() == "csr" {
		m.mode = spvbin.ExecutionModeRegisterMapInterfaceINTEL
	}
	option := node.At(1).Text()
	if option == "stall_free_return" || option == "wait_for_done_write" {
		m.operands[0] = 1
	}
	if node == nil || !e.Allowed(spvbin.KindExecutionMode, word(m.mode)) {
		return nil
	}
	return []mode{m}
}

// register translates the annotation that asks for a value to be held in a register for a cycle.
func (e *functionWriter) register(in, value *ir.Value) {
	if e.Allowed(spvbin.KindCapability, word(spvbin.CapabilityFPGARegINTEL)) {
		e.result(in, spvbin.OpFPGARegINTEL, e.id(value))
	} else {
		e.copy(in, e.id(value))
	}
}
