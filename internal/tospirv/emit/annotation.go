package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

const annotationList = "llvm.global.annotations"

// annotation translates llvm.var.annotation, llvm.ptr.annotation and llvm.annotation.
// Their arguments are the value, the text, a file, a line and, optionally, the text's arguments.
func (e *functionWriter) annotation(in *ir.Value) {
	args := in.CallArgs()
	object, text := args[0], e.annotationText(args[1:])
	if text == kernel.RegisterText && !in.Type.IsVoid() {
		e.register(in, object)
		return
	}
	decorations, base := e.annotationDecorations(text), e.annotatedObject(object)
	givesPointer := in.Type.IsPointer()
	switch {
	case givesPointer && e.hasEarlyReaders() && isField(base): // they look for it on the struct type
		e.annotateField(base, decorations)
	case !base.IsLocal() && base.Op != ir.GlobalVar:
	case givesPointer && slices.ContainsFunc(decorations,
		func(d annotated) bool { return e.contradicts(e.id(base), d) }):
		own := e.zeroOffset(object) // the accesses through this result differ from those through an earlier one
		e.annotate(own, decorations)
		e.copy(in, own)
		return
	default:
		e.annotate(e.id(base), decorations)
	}
	if !in.Type.IsVoid() {
		e.copy(in, e.id(object))
	}
}

// annotatedObject looks through the casts to the bytes that the intrinsics take, and through annotations that have no pointer of their own.
func (e *functionWriter) annotatedObject(v *ir.Value) *ir.Value {
	const most = 64 // keeps a long chain of them from taking quadratic time
	for range most {
		switch {
		case v.IsConstExpr():
			return v.StripCasts()
		case v.Op == ir.BitCast && v.Type.IsPointer():
			v = v.Args[0]
		case v.Op == ir.Call && v.Intrinsic() == "llvm.ptr.annotation" &&
			(e.locals[v.ID] == 0 || e.locals[v.ID] == e.id(v.Args[1])):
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
func (e *functionWriter) annotateField(address *ir.Value, decorations []annotated) {
	for i, d := range decorations {
		if d.decoration > spvbin.DecorationTrueDualPortINTEL {
			e.annotate(e.id(address), decorations[i:i+1])
			continue
		}
		e.NeedEnum(spvbin.KindDecoration, word(d.decoration))
		owner, member := e.typeID(address.Elem), word(address.Args[2].Bits())
		if e.settle(d.topic(owner, int64(member)), d) {
			e.Put(&e.Decorations, spvbin.OpMemberDecorate,
				append([]word{owner, member, word(d.decoration)}, d.operands...)...)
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
		e.StartDecorations()
		object := entry.Args[0].StripCasts()
		switch {
		case object.Op == ir.GlobalVar:
			e.annotate(e.id(object), e.annotationDecorations(e.annotationText(entry.Args[1:])))
		case object.Op == ir.Function && e.symbols[object.ID].function != 0:
			e.annotate(e.functionID(object.Func()), e.annotationDecorations(e.annotationText(entry.Args[1:])))
		}
	}
}

// annotationText returns the text with its integer arguments, as "text: 1, 2".
func (e *functionWriter) annotationText(parts []*ir.Value) string {
	text := ""
	data := pointedTo(parts[0])
	if data != nil {
		text = build.UntilNUL(data.Data())
	}
	if len(parts) < 4 || pointedTo(parts[3]) == nil {
		return text
	}
	arguments, separator := pointedTo(parts[3]), ": "
	for i := range uint64(len(arguments.Type.Fields)) {
		n := e.m.Member(arguments, i)
		if n != nil && n.Op == ir.ConstInt {
			value := n.Signed()
			if n.Type.IsInt(1) {
				value = int64(n.Bits())
			}
			text, separator = text+separator+strconv.FormatInt(value, 10), ", "
		}
	}
	return text
}

// pointedTo returns the initializer of the variable that a pointer starts in, or nil.
func pointedTo(pointer *ir.Value) *ir.Value {
	pointer = pointer.StripCasts()
	if pointer.Op == ir.GetElementPtr {
		pointer = pointer.Args[0].StripCasts()
	}
	if pointer.Op != ir.GlobalVar {
		return nil
	}
	return pointer.Global().Init
}

// annotate decorates an id. Of two decorations that contradict each other, it keeps the first.
func (e *functionWriter) annotate(id word, decorations []annotated) {
	for _, d := range decorations {
		if e.settle(d.topic(id, wholeID), d) {
			e.DecorateOnce(id, d.decoration, d.operands)
		}
	}
}

// annotated is a decoration that an annotation asks for.
type annotated struct {
	decoration spvbin.Decoration
	operands   []word
}

// annotationTopic is what only one decoration may speak of.
type annotationTopic struct {
	id         word
	member     int64
	decoration spvbin.Decoration
	aspect     string
}

// wholeID is the member of a topic that is no member of a struct.
const wholeID = -1

func (d annotated) topic(id word, member int64) annotationTopic {
	topic := annotationTopic{id: id, member: member, decoration: d.decoration}
	switch d.decoration {
	case spvbin.DecorationUserSemantic:
		topic.aspect, _ = spvbin.String(d.operands)
	case spvbin.DecorationCacheControlLoadINTEL, spvbin.DecorationCacheControlStoreINTEL:
		topic.aspect = strconv.Itoa(int(d.operands[0])) // the level of cache
	}
	return topic
}

// settle records that d speaks of a topic, and reports whether it is the first to.
func (e *functionWriter) settle(topic annotationTopic, d annotated) bool {
	_, settled := e.annotations[topic]
	if settled {
		return false
	}
	if e.annotations == nil {
		e.annotations = map[annotationTopic][]word{}
	}
	e.annotations[topic] = d.operands
	return true
}

func (e *functionWriter) contradicts(id word, d annotated) bool {
	earlier, settled := e.annotations[d.topic(id, wholeID)]
	return settled && !slices.Equal(earlier, d.operands)
}

// annotationDecorations returns the decorations that the text spells or, failing that, the text itself.
func (e *functionWriter) annotationDecorations(text string) []annotated {
	decorations, ok := e.parseAnnotation(text)
	if ok {
		return decorations
	}
	if !e.Allowed(spvbin.KindDecoration, word(spvbin.DecorationUserSemantic)) {
		e.dropOrRefuse(e.Pos, spvbin.KindDecoration, word(spvbin.DecorationUserSemantic))
		return nil
	}
	return []annotated{{spvbin.DecorationUserSemantic, spvbin.AppendString(nil, text)}}
}

// parseAnnotation reads a run of {name:value,...}, in which a name is a
// decoration's number or an FPGA attribute. It fails unless all of them can be used.
func (e *functionWriter) parseAnnotation(text string) ([]annotated, bool) {
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return nil, false
	}
	var all []annotated
	for group := range strings.SplitSeq(text[1:len(text)-1], "}{") {
		name, values, _ := strings.Cut(group, ":")
		var found []annotated
		number, err := strconv.ParseUint(name, 10, 32)
		if err == nil {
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
		if !e.Allowed(spvbin.KindDecoration, word(d.decoration)) {
			return nil, false
		}
	}
	// A kind of memory takes the place of the default that SYCL compilers put before it.
	isMemory := func(d annotated) bool { return d.decoration == spvbin.DecorationMemoryINTEL }
	first := slices.IndexFunc(all, isMemory)
	if first >= 0 && slices.ContainsFunc(all[first+1:], isMemory) {
		all = slices.Delete(all, first, first+1)
	}
	return all, len(all) > 0
}

// annotationOf reads a decoration's operands, and returns nil if they do not fit it. Only a vendor's decorations
// are read: SPIR-V's own change what a program means or demand a certain target, and the text may be a user's.
func annotationOf(decoration spvbin.Decoration, values string) []annotated {
	info := spvbin.KindDecoration.Enumerant(word(decoration))
	switch {
	case info == nil || decoration < spvbin.DecorationSIMTCallINTEL:
		return nil
	case len(info.Operands) == 0: // SYCL compilers give it a value all the same
		return []annotated{{decoration, nil}}
	case len(info.Operands) == 1 && info.Operands[0].Kind == spvbin.KindLiteralString:
		return []annotated{{decoration, spvbin.AppendString(nil, strings.Trim(values, `"`))}}
	}
	fields := strings.FieldsFunc(values, func(r rune) bool { return r == ',' || r == ':' || r == '"' })
	last := len(info.Operands) - 1
	isList := info.Operands[last].Count == spvbin.Many || decoration == spvbin.DecorationBankBitsINTEL
	if len(fields) <= last || len(fields) > last+1 && !isList {
		return nil
	}
	var words []word
	for i, field := range fields {
		kind := info.Operands[min(i, last)].Kind
		n, err := strconv.ParseInt(strings.TrimSpace(field), 10, 33)
		switch {
		case kind == spvbin.KindLiteralString:
			words = spvbin.AppendString(words, field)
		case err != nil || kind.Category() != spvbin.CategoryLiteral && kind.Enumerant(word(n)) == nil:
			return nil
		default:
			words = append(words, word(n))
		}
	}
	return []annotated{{decoration, words}}
}

// hasEarlyReaders reports whether the caller has said that the driver reads SPIR-V with llvm-spirv 15 or earlier.
func (e *functionWriter) hasEarlyReaders() bool {
	const last = 15
	return e.env.DriverRelease != 0 && e.env.DriverRelease <= last
}
