package tollvm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var fpgaOperations = []operationRow{
	{spvbin.OpFPGARegINTEL, func(t *translator, _ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.register(t.value(in.Operands[2]))
	}},
}

// annotationName returns the name of the {name:values} that a decoration of memory becomes, or "".
func annotationName(kind spvbin.Decoration) string {
	switch kind {
	case spvbin.DecorationSinglepumpINTEL, spvbin.DecorationDoublepumpINTEL:
		return "pump"
	case spvbin.DecorationCacheSizeINTEL:
		return "cache-size"
	default:
		return kernel.NameOf(kernel.Memory, kind)
	}
}

func isAnnotation(kind spvbin.Decoration) bool {
	return kind >= spvbin.DecorationRegisterINTEL &&
		(annotationName(kind) != "" || slices.Contains(kernel.Accesses, kind))
}

// hardwareAnnotation spells decorations of memory as FPGA compilers read them.
func (t *translator) hardwareAnnotation(list []decoration) string {
	slices.SortStableFunc(list, func(a, b decoration) int { return cmp.Compare(a.kind, b.kind) })
	var text strings.Builder
	accesses := 0
	for _, d := range list {
		bit := slices.Index(kernel.Accesses, d.kind)
		if bit >= 0 {
			accesses |= 1 << bit
		}
	}
	for _, d := range list {
		if accesses != 0 && d.kind >= spvbin.DecorationBurstCoalesceINTEL {
			text.WriteString("{params:" + strconv.Itoa(accesses) + "}")
			accesses = 0
		}
		name := annotationName(d.kind)
		if name != "" {
			text.WriteString("{" + name + t.annotationValues(d) + "}")
		}
	}
	return text.String()
}

func (t *translator) annotationValues(d decoration) (values string) {
	switch {
	case d.kind == spvbin.DecorationTrueDualPortINTEL:
		return ""
	case d.kind == spvbin.DecorationDoublepumpINTEL:
		return ":2"
	case len(d.words) == 0:
		return ":1"
	}
	var parts []string
	separator := ","
	for _, operand := range t.enumerantMetadata(spvbin.KindDecoration, d)[1:] {
		n, ok := operand.Uint()
		if ok {
			parts = append(parts, strconv.Itoa(int(int32(n))))
		} else {
			parts, separator = append(parts, operand.Text()), ":"
		}
	}
	return ":" + strings.Join(parts, separator)
}

// describeHardware attaches what tunes a function for an FPGA.
func (t *translator) describeHardware(f *ir.Func, e entry) {
	if !e.HasLinks() {
		return
	}
	for _, mark := range kernel.Function {
		words, ok := t.decorated(e, mark.Decoration)
		switch {
		case !ok:
		case len(words) == 0:
			t.attachOnce(f, mark.Name, t.numbers(1))
		case mark.Decoration == spvbin.DecorationMathOpDSPModeINTEL:
			t.attachOnce(f, mark.Name, t.numbers(words[0]))
			if words[1] != 0 {
				t.attachOnce(f, "propagate_dsp_preference", t.numbers(words[1]))
			}
		default:
			t.attachOnce(f, mark.Name, t.numbers(words...))
		}
	}
}

// describeBuffers attaches where a kernel's buffers are and whether the runtime aligns them, if any parameter says.
func (t *translator) describeBuffers(f *ir.Func, params []uint32) {
	var locations, aligned []*ir.Metadata
	for i, id := range params {
		e := t.entry(spvbin.ID(id))
		words, ok := t.decorated(e, spvbin.DecorationBufferLocationINTEL)
		if ok {
			if locations == nil {
				locations = slices.Repeat([]*ir.Metadata{t.m.MDInt32(-1)}, len(params))
			}
			locations[i] = t.m.MDInt32(int(words[0]))
		}
		if t.hasAttribute(e, spvbin.FunctionParameterAttributeRuntimeAlignedINTEL) ||
			t.has(e, spvbin.DecorationRuntimeAlignedINTEL) {
			if aligned == nil {
				aligned = slices.Repeat([]*ir.Metadata{t.m.MDValue(t.m.Bool(false))}, len(params))
			}
			aligned[i] = t.m.MDValue(t.m.Bool(true))
		}
	}
	if locations != nil {
		t.attach(&f.Value, "kernel_arg_buffer_location", t.m.Tuple(locations...))
	}
	if aligned != nil {
		t.attach(&f.Value, "kernel_arg_runtime_aligned", t.m.Tuple(aligned...))
	}
}

// register translates OpFPGARegINTEL. Each call has a text of its own, which keeps LLVM from merging two.
func (t *translator) register(v *ir.Value) *ir.Value {
	text := t.newText(kernel.RegisterText)
	switch {
	case v.Type.IsPointer():
		return t.annotatePointer(v, text)
	case !v.Type.IsInteger():
		return v
	}
	return t.intrinsic("llvm.annotation", v.Type, []*ir.Type{v.Type, text.Type}, t.annotationArguments(v, text)[:4]...)
}
