package tollvm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// argument is what OpenCL's clGetKernelArgInfo tells of a parameter.
type argument struct {
	space                         ir.AddrSpace
	access, typ, qualifiers, name string
}

// describeArguments adds the kernel_arg_* metadata that OpenCL runtimes read.
func (t *translator) describeArguments(f *ir.Func, params []uint32) {
	n := len(params)
	spaces, texts := make([]uint32, n), make([]string, 4*n)
	access, types, qualifiers, names := texts[:n], texts[n:2*n], texts[2*n:3*n], texts[3*n:]
	for i, id := range params {
		a := t.describeArgument(t.entry(spvbin.ID(id)))
		spaces[i], access[i], types[i], qualifiers[i], names[i] = uint32(a.space), a.access, a.typ, a.qualifiers, a.name
	}
	t.attach(&f.Value, "kernel_arg_addr_space", t.numbers(spaces...))
	t.attach(&f.Value, "kernel_arg_access_qual", t.texts(access...))
	t.attachSpelling(f, "kernel_arg_type", types)
	t.attachSpelling(f, "kernel_arg_type_qual", qualifiers)
	t.attach(&f.Value, "kernel_arg_base_type", t.texts(types...))
	if t.opts.KernelArgNames {
		t.attach(&f.Value, "kernel_arg_name", t.texts(names...))
	}
	t.describeBuffers(f, params)
}

func (t *translator) describeArgument(e entry) argument {
	typeID := t.definition(e).Operands[0]
	def, typ := t.lookup(typeID), t.typ(typeID)
	a := argument{access: "none", name: t.nameOf(e)}
	var qualifiers []string
	if t.has(e, spvbin.DecorationVolatile) {
		qualifiers = append(qualifiers, "volatile")
	}
	if t.hasAttribute(e, spvbin.FunctionParameterAttributeNoAlias) {
		qualifiers = append(qualifiers, "restrict")
	}
	switch def.Op {
	case spvbin.OpTypePointer:
		a.space = typ.Space
		if t.hasAttribute(e, spvbin.FunctionParameterAttributeByVal) {
			def = t.lookup(def.Operands[2])
		}
	case spvbin.OpTypeUntypedPointerKHR:
		a.space = typ.Space
	case spvbin.OpTypeImage:
		a.space, a.access = ir.GlobalSpace, accessName(def.Operands[8:])
	case spvbin.OpTypePipe:
		a.space, a.access, qualifiers = ir.GlobalSpace, accessName(def.Operands[1:]), append(qualifiers, "pipe")
	}
	a.typ = t.sourceName(def, t.hasAttribute(e, spvbin.FunctionParameterAttributeZext))
	a.qualifiers = strings.Join(qualifiers, " ")
	return a
}

func accessName(qualifier []uint32) string {
	if len(qualifier) == 0 {
		return "read_only"
	}
	return [...]string{"read_only", "write_only", "read_write"}[min(qualifier[0], 2)]
}

// sourceName returns what OpenCL C calls a type that has been translated.
func (t *translator) sourceName(def spvbin.Inst, unsigned bool) string {
	switch words := def.Operands[1:]; def.Op {
	case spvbin.OpTypePointer:
		return t.sourceName(t.lookup(words[1]), false) + "*"
	case spvbin.OpTypeUntypedPointerKHR:
		return "void*"
	case spvbin.OpTypeArray, spvbin.OpTypeRuntimeArray:
		return t.sourceName(t.lookup(words[0]), unsigned) + "[]"
	case spvbin.OpTypeVector:
		return t.sourceName(t.lookup(words[0]), unsigned) + strconv.Itoa(int(words[1]))
	case spvbin.OpTypeInt:
		return integerName(words[0], unsigned)
	case spvbin.OpTypeFloat, spvbin.OpTypeVoid:
		return t.typ(def.Operands[0]).String()
	case spvbin.OpTypeStruct, spvbin.OpTypeOpaque:
		name := t.typ(def.Operands[0]).Name
		keyword, tag, ok := strings.Cut(name, ".")
		if ok && (keyword == "struct" || keyword == "union") {
			return keyword + " " + tag
		}
		return name
	case spvbin.OpTypeImage:
		return imageName(words)
	case spvbin.OpTypeBool:
		return "bool"
	case spvbin.OpTypeSampler:
		return "sampler_t"
	case spvbin.OpTypeEvent:
		return "event_t"
	case spvbin.OpTypeDeviceEvent:
		return "clk_event_t"
	case spvbin.OpTypeReserveId:
		return "reserve_id_t"
	case spvbin.OpTypeQueue:
		return "queue_t"
	default:
		return strings.ToLower(strings.TrimPrefix(def.Op.Info().Name, "Type"))
	}
}

func integerName(bits uint32, unsigned bool) string {
	name := "int" + strconv.Itoa(int(bits)) + "_t"
	switch bits {
	case 8:
		name = "char"
	case 16:
		name = "short"
	case 32:
		name = "int"
	case 64:
		name = "long"
	}
	if unsigned {
		return "u" + name
	}
	return name
}

// imageName takes the operands of an OpTypeImage.
func imageName(words []uint32) string {
	name := "image2d"
	switch spvbin.Dim(words[1]) {
	case spvbin.Dim1D:
		name = "image1d"
	case spvbin.Dim3D:
		name = "image3d"
	case spvbin.DimBuffer:
		name = "image1d_buffer"
	}
	for _, trait := range [...]struct {
		word   int
		suffix string
	}{{3, "_array"}, {4, "_msaa"}, {2, "_depth"}} {
		if words[trait.word] == 1 {
			name += trait.suffix
		}
	}
	return name + "_t"
}

// attachSpelling attaches the source's own spellings if a producer left them in
// an OpString, as "kind.kernel.first,second,", and otherwise those derived from the types.
func (t *translator) attachSpelling(f *ir.Func, kind string, derived []string) {
	if t.opts.KernelArgTypeStrings {
		if t.spellings == nil {
			t.findSpellings()
		}
		list := splitSpellings(t.spellings[kind+"."+f.Name()])
		if len(list) == len(derived) {
			derived = list
		}
	}
	t.attach(&f.Value, kind, t.texts(derived...))
}

func (t *translator) findSpellings() {
	t.spellings = map[string]string{}
	for _, id := range t.strings {
		text := t.stringOf(uint32(id))
		kind, rest, _ := strings.Cut(text, ".")
		for at := range len(rest) { // a kernel's name may have dots of its own
			if rest[at] == '.' && strings.HasPrefix(kind, "kernel_arg_type") && t.kernelNames[rest[:at]] {
				t.spellings[text[:len(kind)+1+at]] = rest[at+1:]
			}
		}
	}
}

// splitSpellings splits at the commas outside template arguments.
func splitSpellings(text string) (list []string) {
	start, depth := 0, 0
	for at := range len(text) {
		switch text[at] {
		case '<':
			depth++
		case '>':
			depth--
		case ',':
			if depth == 0 {
				list, start = append(list, text[start:at]), at+1
			}
		}
	}
	return list
}

// describeParameters keeps the decorations of parameters that attributes do not express.
func (t *translator) describeParameters(f *ir.Func, params []uint32, isKernel bool) {
	var lists []*ir.Metadata
	for i, id := range params {
		e := t.entry(spvbin.ID(id))
		if !e.HasLinks() || !isKernel && t.opts.Builtins == builtin.SPVIR && !t.hasUnexpressed(e) {
			continue
		}
		kept := t.keptDecorations(e, spvbin.DecorationVolatile)
		if kept != nil {
			if lists == nil {
				lists = slices.Repeat([]*ir.Metadata{t.m.Tuple()}, len(params))
			}
			lists[i] = t.decorationList(kept)
		}
	}
	if lists != nil {
		t.attach(&f.Value, "spirv.ParameterDecorations", t.m.Tuple(lists...))
	}
}

func (t *translator) hasUnexpressed(e entry) bool {
	for d := range t.decorations(e) {
		if !isExpressed(d.kind) {
			return true
		}
	}
	return false
}
