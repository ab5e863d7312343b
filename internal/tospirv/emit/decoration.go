package emit

import (
	"cmp"
	"strings"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

func hasOperands(decoration spvbin.Decoration) bool {
	return len(spvbin.KindDecoration.Enumerant(word(decoration)).Operands) > 0
}

func (e *valueWriter) align(id word, align ir.Align) {
	if align != 0 {
		e.Hint(id, spvbin.DecorationAlignment, alignment(align))
	}
}

// decorateFrom adds the decorations of a !spirv.Decorations node: each is its number and then its operands.
func (e *valueWriter) decorateFrom(id word, list *ir.Metadata) {
	for _, node := range list.Operands() {
		decoration := e.literal(node.At(0))
		given := node.Ops[1:]
		info := spvbin.KindDecoration.Enumerant(decoration)
		if info != nil && len(info.Operands) == 0 && len(given) == 1 {
			// SYCL compilers give each property a value, which says whether one that has no operand holds.
			holds, isNumber := given[0].Uint()
			if isNumber && holds == 0 {
				continue
			}
			given = nil
		}
		d := spvbin.Decoration(decoration)
		switch {
		case d == spvbin.DecorationRelaxedPrecision && e.env.API == target.OpenCL: // it only allows, and would make a kernel a shader
		case d == spvbin.DecorationLinkageAttributes && e.env.API == target.Vulkan:
			e.refuse("give the symbol a linkage instead",
				"a shader cannot have LinkageAttributes in !spirv.Decorations")
		case d == spvbin.DecorationNoContraction && e.env.API == target.OpenCL && e.f != nil:
			e.symbols[e.f.ID].fusing |= strictSum
		default:
			e.DecorateOnce(id, d, e.enumerantOperands(spvbin.KindDecoration, decoration, given))
		}
	}
}

// enumerantOperands returns metadata as the parameters of a decoration or an execution mode.
func (e *valueWriter) enumerantOperands(kind spvbin.Kind, value word, given []*ir.Metadata) []word {
	info := kind.Enumerant(value)
	if info == nil {
		e.malformed("a SPIR-V " + kind.String())
	}
	e.checkSort(kind, info)
	var words []word
	for _, operand := range info.Operands {
		for first := true; first && operand.Count == spvbin.One ||
			operand.Count != spvbin.One && len(given) > 0; first = false {
			switch {
			case len(given) == 0 || given[0] == nil:
				e.malformed("an operand of " + info.Name)
			case operand.Kind == spvbin.KindLiteralString:
				if given[0].Kind != ir.MDString {
					e.malformed("a string")
				}
				words = spvbin.AppendString(words, build.UntilNUL(given[0].Text()))
			case operand.Kind.Category() == spvbin.CategoryID:
				constant := cmp.Or(given[0].At(0), given[0]).Value() // a node around it may mark it as an id
				if constant == nil || constant.Op == ir.Function {
					e.malformed("a constant")
				}
				if kind == spvbin.KindExecutionMode && value == word(spvbin.ExecutionModeFPFastMathDefault) &&
					words == nil {
					words = append(words, e.typeID(constant.Type)) // metadata gives a type as a value of it
				} else {
					words = append(words, e.id(constant))
				}
			case operand.Kind.Lookup(given[0].Text()) != nil:
				words = append(words, operand.Kind.Lookup(given[0].Text()).Value)
			default:
				words = append(words, e.literal(given[0]))
			}
			given = given[1:]
		}
	}
	if len(given) > 0 {
		e.malformed("the end of " + info.Name)
	}
	return words
}

var parameterAttributes = [...]struct {
	kind      ir.AttrKind
	attribute spvbin.FunctionParameterAttribute
}{
	{ir.AttrByVal, spvbin.FunctionParameterAttributeByVal},
	{ir.AttrNoAlias, spvbin.FunctionParameterAttributeNoAlias},
	{ir.AttrCaptures, spvbin.FunctionParameterAttributeNoCapture},
	{ir.AttrSRet, spvbin.FunctionParameterAttributeSret},
	{ir.AttrReadOnly, spvbin.FunctionParameterAttributeNoWrite},
	{ir.AttrReadNone, spvbin.FunctionParameterAttributeNoReadWrite},
	{ir.AttrZeroExt, spvbin.FunctionParameterAttributeZext},
	{ir.AttrSignExt, spvbin.FunctionParameterAttributeSext},
}

// parameterAttributesOf appends the SPIR-V attributes that attrs have.
func parameterAttributesOf(attrs ir.AttrSet,
	found []spvbin.FunctionParameterAttribute) []spvbin.FunctionParameterAttribute {
	for _, row := range parameterAttributes {
		if attrs.Has(row.kind) && (row.kind != ir.AttrCaptures || attrs.NoCapture()) {
			found = append(found, row.attribute)
		}
	}
	return found
}

func (e *functionWriter) parameterAttributes(id word, attrs ir.AttrSet) {
	var room [len(parameterAttributes)]spvbin.FunctionParameterAttribute
	for _, attribute := range parameterAttributesOf(attrs, room[:0]) {
		if attribute == spvbin.FunctionParameterAttributeNoReadWrite && e.hasEarlyReaders() { // they crash on it
			attribute = spvbin.FunctionParameterAttributeNoWrite
		}
		e.Hint(id, spvbin.DecorationFuncParamAttr, word(attribute))
	}
}

func (e *functionWriter) decorateParameter(id word, f *ir.Func, i int) {
	e.StartDecorations()
	attrs, t := f.Attrs.OfParam(i), f.Elem.Fields[i]
	if !t.IsPointer() {
		e.parameterAttributes(id, attrs)
	} else if e.opaqueOp(t) == spvbin.OpNop {
		e.decoratePointer(id, attrs, e.m.AttachedNamed(&f.Value, "kernel_arg_type_qual").At(i).Text())
	}
	if f.Meta() != nil {
		e.decorateFrom(id, e.m.AttachedNamed(&f.Value, "spirv.ParameterDecorations").At(i))
	}
	e.extendParameter(id, f, i)
}

func (e *functionWriter) decoratePointer(id word, attrs ir.AttrSet, qualifiers string) {
	if strings.Contains(qualifiers, "volatile") {
		e.Decorate(id, spvbin.DecorationVolatile)
	}
	if strings.Contains(qualifiers, "restrict") {
		attrs = attrs.With(ir.Attr{Kind: ir.AttrNoAlias})
	}
	e.parameterAttributes(id, attrs)
	attr := attrs.Get(ir.AttrAlign)
	if attr != nil {
		e.align(id, ir.AlignOf(attr.Int))
	}
}

func (e *functionWriter) decorateFunction(id word, f *ir.Func) {
	e.StartDecorations()
	e.decorateFrom(id, e.m.AttachedNamed(&f.Value, "spirv.Decorations"))
	e.extendFunction(id, f)
}

// decorateInstruction translates the attachments of an instruction that has been written.
func (e *functionWriter) decorateInstruction(in *ir.Value) {
	id := e.locals[in.ID]
	if id == 0 {
		return
	}
	e.decorateFrom(id, e.m.AttachedNamed(in, "spirv.Decorations"))
	e.extendInstruction(id, in)
}

// decorateFlags keeps the flags that SPIR-V has a decoration for. Losing one is always safe.
func (e *functionWriter) decorateFlags(id word, in *ir.Value) {
	switch in.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		if in.Flags.Has(ir.NSW) && !in.Type.Scalar().IsInt(1) {
			e.Hint(id, spvbin.DecorationNoSignedWrap)
		}
		if in.Flags.Has(ir.NUW) && !in.Type.Scalar().IsInt(1) {
			e.Hint(id, spvbin.DecorationNoUnsignedWrap)
		}
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem:
		e.fastMath(id, in.Flags)
	case ir.FNeg, ir.FCmp:
		// These take the decoration from 1.6, which few drivers read: a hint is not worth raising the version.
		if e.env.MinVersion >= spvbin.Version16 {
			e.fastMath(id, in.Flags)
		}
	}
}

func (e *functionWriter) fastMath(id word, flags ir.Flags) {
	const vendors = spvbin.FPFastMathModeAllowContract | spvbin.FPFastMathModeAllowReassoc
	mode := kernel.FastMathMode(flags)
	if !e.env.Allows(spvbin.ExtINTELFpFastMathMode) {
		mode &^= vendors
	} else if mode&vendors != 0 {
		e.NeedCapability(spvbin.CapabilityFPFastMathModeINTEL)
	}
	if mode != 0 {
		e.Hint(id, spvbin.DecorationFPFastMathMode, word(mode))
	}
}
