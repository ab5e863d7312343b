package forward

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/marks"
	"github.com/llspv/llspv/spvbin"
)

const annotationList = "llvm.global.annotations"

// annotation translates llvm.var.annotation, llvm.ptr.annotation and llvm.annotation.
// Their arguments are the value, the text, a file, a line and, optionally, the text's arguments.
func (e *emitter) annotation(in *ir.Value) {
	args := in.CallArgs()
	object, text := args[0], e.annotationText(args[1:])
	if text == marks.RegisterText && !in.Type.IsVoid() {
		e.register(in, object)
		return
	}
	if !in.Type.IsVoid() {
		e.copy(in, e.id(object))
	}
	switch object = annotatedObject(object); {
	case !in.Type.IsVoid() && e.hasEarlyReaders() && isField(object): // they look for it on the struct type
		e.annotateField(object, text)
	case object.IsLocal() || object.Op == ir.GlobalVar:
		e.annotate(e.id(object), text)
	}
}

// annotatedObject looks through other annotations, and through the casts to the bytes that the intrinsics take.
func annotatedObject(v *ir.Value) *ir.Value {
	const most = 64 // keeps a long chain of them from taking quadratic time
	for range most {
		switch {
		case v.IsConstExpr():
			return v.StripCasts()
		case v.Op == ir.BitCast && v.Type.IsPointer():
			v = v.Args[0]
		case v.Op == ir.Call && v.Intrinsic() == "llvm.ptr.annotation":
			v = v.Args[1]
		default:
			return v
		}
	}
	return v
}

func isField(v *ir.Value) bool {
	return v.Op == ir.GetElementPtr && v.Elem.Kind == ir.StructKind && len(v.Args) == 3 && v.Args[2].Op == ir.ConstInt
}

// annotateField puts what describes the memory on the struct's member, and what describes one access on its address.
func (e *emitter) annotateField(address *ir.Value, text string) {
	for _, d := range e.annotationDecorations(text) {
		if d.decoration > spvbin.DecorationTrueDualPortINTEL {
			e.decorateOnce(e.id(address), d.decoration, d.operands)
			continue
		}
		e.needEnum(spvbin.KindDecoration, word(d.decoration))
		operands := append([]word{e.typeID(address.Elem), word(address.Args[2].Bits), word(d.decoration)}, d.operands...)
		if key := fmt.Sprint(spvbin.OpMemberDecorate, operands); e.interned[key] == 0 {
			e.interned[key] = operands[0]
			e.put(&e.decorations, spvbin.OpMemberDecorate, operands...)
		}
	}
}

// globalAnnotations translates the list whose entries are like an annotation's arguments.
func (e *emitter) globalAnnotations() {
	list := e.m.Lookup(annotationList)
	if list == nil || list.Init == nil {
		return
	}
	for _, entry := range list.Init.Args {
		if len(entry.Args) < 2 {
			continue
		}
		e.decoratedFrom = len(e.decorations)
		switch object := entry.Args[0].StripCasts(); {
		case object.Op == ir.GlobalVar:
			e.annotate(e.id(object), e.annotationText(entry.Args[1:]))
		case object.Op == ir.Function && e.symbols[object.ID].function != 0:
			e.annotate(e.functionID(object.Func()), e.annotationText(entry.Args[1:]))
		}
	}
}

// annotationText returns the text with its integer arguments, as "text: 1, 2".
func (e *emitter) annotationText(parts []*ir.Value) string {
	text := ""
	if data := pointedTo(parts[0]); data != nil {
		text = untilNUL(data.Data())
	}
	if len(parts) < 4 || pointedTo(parts[3]) == nil {
		return text
	}
	arguments, separator := pointedTo(parts[3]), ": "
	for i := range uint64(len(arguments.Type.Fields)) {
		if n := e.m.Member(arguments, i); n != nil && n.Op == ir.ConstInt {
			value := n.Signed()
			if n.Type.IsInt(1) {
				value = int64(n.Bits)
			}
			text, separator = text+separator+strconv.FormatInt(value, 10), ", "
		}
	}
	return text
}

// pointedTo returns the initializer of the variable that a pointer starts in, or nil.
func pointedTo(pointer *ir.Value) *ir.Value {
	if pointer = pointer.StripCasts(); pointer.Op == ir.GetElementPtr {
		pointer = pointer.Args[0].StripCasts()
	}
	if pointer.Op != ir.GlobalVar {
		return nil
	}
	return pointer.Global().Init
}

func (e *emitter) annotate(id word, text string) {
	for _, d := range e.annotationDecorations(text) {
		e.decorateOnce(id, d.decoration, d.operands)
	}
}

// annotationDecorations returns the decorations that the text spells or, failing that, the text itself.
func (e *emitter) annotationDecorations(text string) []annotated {
	if decorations, ok := e.parseAnnotation(text); ok {
		return decorations
	}
	if !e.allowed(spvbin.KindDecoration, word(spvbin.DecorationUserSemantic)) {
		e.warnOfDropped(e.pos, spvbin.KindDecoration, word(spvbin.DecorationUserSemantic))
		return nil
	}
	return []annotated{{spvbin.DecorationUserSemantic, spvbin.AppendString(nil, text)}}
}

type annotated struct {
	decoration spvbin.Decoration
	operands   []word
}

// parseAnnotation reads a run of {name:value,...}, in which a name is a
// decoration's number or an FPGA attribute. It fails unless all of them can be used.
func (e *emitter) parseAnnotation(text string) ([]annotated, bool) {
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return nil, false
	}
	var all []annotated
	for group := range strings.SplitSeq(text[1:len(text)-1], "}{") {
		name, values, _ := strings.Cut(group, ":")
		var found []annotated
		if number, err := strconv.ParseUint(name, 10, 32); err == nil {
			found = annotationOf(spvbin.Decoration(number), values)
		} else {
			found = fpgaAnnotation(name, values, text)
		}
		if found == nil {
			return nil, false
		}
		all = append(all, found...)
	}
	for _, d := range all {
		if !e.allowed(spvbin.KindDecoration, word(d.decoration)) {
			return nil, false
		}
	}
	// A kind of memory takes the place of the default that SYCL compilers put before it.
	isMemory := func(d annotated) bool { return d.decoration == spvbin.DecorationMemoryINTEL }
	if first := slices.IndexFunc(all, isMemory); first >= 0 && slices.ContainsFunc(all[first+1:], isMemory) {
		all = slices.Delete(all, first, first+1)
	}
	return all, len(all) > 0
}

// annotationOf reads a decoration's operands, and returns nil if they do not fit it.
func annotationOf(decoration spvbin.Decoration, values string) []annotated {
	info := spvbin.KindDecoration.Enumerant(word(decoration))
	if info == nil {
		return nil
	}
	fields := strings.FieldsFunc(values, func(r rune) bool { return r == ',' || r == ':' || r == '"' })
	var words []word
	for _, operand := range info.Operands {
		for more := true; more; more = len(fields) > 0 && (operand.Count == spvbin.Many || decoration == spvbin.DecorationBankBitsINTEL) {
			if len(fields) == 0 || operand.Kind.Category() == spvbin.CategoryID {
				return nil
			}
			if operand.Kind == spvbin.KindLiteralString {
				words = spvbin.AppendString(words, fields[0])
			} else if n, err := strconv.ParseInt(strings.TrimSpace(fields[0]), 10, 33); err == nil {
				words = append(words, word(n))
			} else {
				return nil
			}
			fields = fields[1:]
		}
	}
	return []annotated{{decoration, words}}
}
