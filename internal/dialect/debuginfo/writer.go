package debuginfo

import (
	"cmp"
	"math"
	"slices"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Output is the SPIR-V module that a Writer adds to.
type Output interface {
	NewID() uint32
	// StringID returns the id of an OpString.
	StringID(text string) uint32
	// ValueID returns the id of a constant, a function or a local value, or 0 if it has none.
	ValueID(v *ir.Value) uint32
	// IsVariable reports whether a value is an OpVariable or an OpFunctionParameter; an alloca, if it is in the entry block.
	IsVariable(v *ir.Value) bool
	// UseClass declares what a storage class needs, and reports whether the module can have it.
	UseClass(class spvbin.StorageClass) bool

	// Declare adds a debug instruction at module scope.
	Declare(id uint32, op spvbin.DebugOp, operands []uint32)
	// State adds a debug instruction to the current block.
	State(id uint32, op spvbin.DebugOp, operands []uint32)
	// Line adds an OpLine to the current block, or an OpNoLine if file is 0.
	Line(file, line, column uint32)
	// Name adds an OpName.
	Name(id uint32, name string)
	// Processed adds an OpModuleProcessed, if the version allows one.
	Processed(text string)
}

// Writer writes the debug information of one module.
type Writer struct {
	losses
	bodyWriter

	m               *ir.Module
	out             Output
	dialect         dialect
	extraOperations bool

	insts       []*inst // by metadata ID
	files       map[*ir.Metadata]*file
	expressions map[string]*inst
	none        *inst
	unit        *inst // the parent of what has no scope

	undescribed []*inst
	later       []*inst // put off, to keep the recursion shallow
	unnoted     []*inst
	conforming  int // depths of recursion
	emitting    int
	progress    int // grows when an instruction is written or a composite is opened

	words []uint32 // the operands of the instructions that are being written, as a stack
	key   []byte
}

// writeState is what a Writer knows of an instruction.
type writeState struct {
	id          uint32
	entered     int   // the writer's progress, plus one, while its operands are being written
	written     *inst // itself or its stand-in
	declaration *inst // see declarationOf
	alias       *inst // what such a declaration stands for
	owner       *inst // the composite that lists it
	done, named bool
	open        bool // its members are being written
}

// The module flags.
const (
	dwarfVersionFlag = "Dwarf Version"
	infoVersionFlag  = "Debug Info Version"
	infoVersion      = 3
)

func moduleFlag(m *ir.Module, name string) uint64 {
	for _, flag := range m.NamedOps("llvm.module.flags") {
		n, ok := flag.At(2).Uint()
		if ok && flag.At(1).Text() == name {
			return n
		}
	}
	return 0
}

// Present reports whether a module has debug information that LLVM would keep.
func Present(m *ir.Module) bool {
	return slices.ContainsFunc(m.NamedOps("llvm.dbg.cu"), isUnit) && moduleFlag(m, infoVersionFlag) == infoVersion
}

func isUnit(md *ir.Metadata) bool { return md != nil && md.Kind == ir.DICompileUnit }

// NewWriter writes what describes a module as a whole, for which [Present] must hold.
// extraOperations allows the DWARF operations that the set does not list.
func NewWriter(m *ir.Module, out Output, set spvbin.Set, extraOperations bool) *Writer {
	w := &Writer{
		m: m, out: out, dialect: dialectOf(set), extraOperations: extraOperations || set == spvbin.SetShaderDebug200,
		insts: make([]*inst, m.NumMetadata()), files: map[*ir.Metadata]*file{}, expressions: map[string]*inst{},
		none: newInst(spvbin.DebugInfoNone),
	}
	for _, in := range w.roots() {
		w.write(in)
	}
	producer := w.unit.node.TextOf(ir.FieldProducer)
	if w.dialect == openCL && producer != "" {
		out.Processed(fitText(producerPrefix + producer))
	}
	return w
}

// Lost lists the sorts of thing that the set cannot express and the module has had so far.
func (w *Writer) Lost() []string { return w.losses }

// roots returns what is written before any function, in llvm-spirv's order: units, types, functions, global variables.
func (w *Writer) roots() []*inst {
	var units, types, functions, globals []*inst
	attached := map[*ir.Metadata]*ir.Global{}
	for _, g := range w.m.Vars {
		for kind, md := range g.Attachments() {
			if kind == ir.AttachDbg && w.out.ValueID(&g.Value) != 0 {
				attached[md] = g
			}
		}
	}
	var first *inst
	for _, md := range w.m.NamedOps("llvm.dbg.cu") {
		if !isUnit(md) {
			continue
		}
		w.unit = w.instOf(md)
		w.unit.unit = w.unit
		if first == nil {
			first, units = w.unit, []*inst{w.unitSource(md.Ref(ir.FieldFile))}
			if w.dialect != openCL {
				units = append(units, buildOf(md)...)
			}
		}
		units = append(append(units, w.unit), w.instsOf(md.Ref(ir.FieldImports), spvbin.DebugImportedEntity)...)
		for _, global := range md.Ref(ir.FieldGlobals).Operands() {
			globals = append(globals, w.global(global, attached[global])...)
			variable := global.Ref(ir.FieldVar) // a static member need not name its class, so nothing else may lead there
			types = append(types, w.typeOf(variable.Ref(ir.FieldType)),
				w.typeOf(variable.Ref(ir.FieldDeclaration).Ref(ir.FieldScope)))
		}
		for _, retained := range slices.Concat(md.Ref(ir.FieldEnums).Operands(),
			md.Ref(ir.FieldRetainedTypes).Operands()) {
			types = append(types, w.instOf(retained))
		}
	}
	w.unit = first
	for _, g := range w.m.Vars { // those that no unit lists
		for _, md := range g.Attachments() {
			if attached[md] == g {
				globals = append(globals, w.global(md, g)...)
			}
		}
	}
	records := w.m.InstsWith(isRecord)
	for i, f := range w.m.Funcs {
		in := w.functionOf(f)
		if in != nil {
			functions = append(functions, in.set(fieldDefinition, value(&f.Value)))
		}
		if !f.IsDeclaration() {
			types = w.appendTypes(types, f, records[i])
		}
	}
	return slices.DeleteFunc(slices.Concat(units, types, functions, globals), func(in *inst) bool { return in == nil })
}

// functionOf returns the DebugFunction of a definition, or nil.
func (w *Writer) functionOf(f *ir.Func) *inst {
	md := f.Attached(ir.AttachDbg)
	if md != nil && !f.IsDeclaration() && w.opOf(md) == spvbin.DebugFunction {
		return w.instOf(md)
	}
	return nil
}

func isRecord(in *ir.Value) bool {
	return in.Op == ir.Call && len(in.Args) > 2 && in.Intrinsic().IsDebug()
}

// appendTypes appends the types of a function and of the variables in its records.
func (w *Writer) appendTypes(types []*inst, f *ir.Func, records []*ir.Value) []*inst {
	md := f.Attached(ir.AttachDbg)
	outer := w.unit
	unit := md.Ref(ir.FieldUnit)
	if isUnit(unit) {
		w.unit = w.instOf(unit)
	}
	types = append(types, w.typeOf(md.Ref(ir.FieldType)))
	for _, record := range records {
		t := w.typeOf(record.Args[2].Metadata().Ref(ir.FieldType))
		if t != types[len(types)-1] {
			types = append(types, t)
		}
	}
	w.unit = outer
	return types
}

// write returns the id of an instruction at module scope, which it writes, with all that it needs, on first use.
// The id is 0 if a cycle keeps it from being written.
func (w *Writer) write(in *inst) uint32 {
	if in.done {
		return in.id
	}
	w.describeAll()
	id := w.emitAll(in)
	w.writeNotes()
	return id
}

func (w *Writer) emitAll(in *inst) uint32 {
	id := w.emit(in)
	for i := 0; i < len(w.later); i++ {
		w.emit(w.later[i])
	}
	w.later = w.later[:0]
	return id
}

// shallow is the depth beyond which whatever can be written later is.
const shallow = 500

// emit writes an instruction after its operands. An operand may lead back to it by way of what
// follows another, so it may be entered again, but only if something has been achieved since.
func (w *Writer) emit(in *inst) uint32 {
	if in.done {
		return in.id
	}
	out := w.conform(in)
	composite := w.unfinished(in, out)
	if composite != nil {
		return w.emit(w.declarationOf(in, composite))
	}
	if in.entered == w.progress+1 || w.emitting > limit.Nesting {
		return 0
	}
	outer, start := in.entered, len(w.words)
	in.entered = w.progress + 1
	w.emitting++
	defer func() { in.entered, w.words, w.emitting = outer, w.words[:start], w.emitting-1 }()
	out = w.pushOperands(in, out)
	if in.done || out == nil {
		return in.writtenID()
	}
	if in.id == 0 {
		in.id = w.out.NewID()
	}
	w.out.Declare(in.id, out.op, w.words[start:])
	in.done, in.written = true, out
	w.progress++
	if out != in || in.alias != nil {
		w.unnoted = append(w.unnoted, in)
	}
	if out.op == spvbin.DebugTypeComposite && w.dialect == openCL {
		for _, member := range out.list {
			w.follow(member.inst)
		}
	}
	for _, next := range in.follows {
		w.follow(next)
	}
	return in.id
}

func (in *inst) writtenID() uint32 {
	if in.done {
		return in.id
	}
	return 0
}

func (w *Writer) follow(in *inst) {
	if w.emitting > shallow && in.op != spvbin.DebugSourceContinued || w.emit(in) == 0 {
		w.later = append(w.later, in)
	}
}

// unfinished returns the composite that out is or renames, if that has to wait for its members.
func (w *Writer) unfinished(in, out *inst) *inst {
	if out.op == spvbin.DebugTypeTemplate {
		in = out.get(fieldTarget).inst
	}
	if w.dialect != openCL && in.op == spvbin.DebugTypeComposite && !in.done && len(in.list) > 0 &&
		(in.open || w.emitting > shallow) {
		return w.conform(in)
	}
	return nil
}

// pushOperands pushes the words of out's operands. It returns out, or a copy without the
// operands that a cycle kept from being written, or nil if it cannot do without one.
func (w *Writer) pushOperands(in, out *inst) *inst {
	l, start, given := layoutOf(out.op), len(w.words), out
	count := len(l.slots)
	for count > 0 && (!l.slots[count-1].in(w.dialect) || l.slots[count-1].optional && !out.args[count-1].present()) {
		count--
	}
	for i, s := range l.slots[:count] {
		if !s.in(w.dialect) || w.push(out.args[i], s) {
			continue
		}
		if s.form == asRequired {
			return nil
		}
		if out == given {
			out = out.clone()
		}
		out.args[i] = (operand{})
		if s.form == asScope {
			out.args[i] = ref(cmp.Or(in.unit, w.unit))
		}
		if !s.optional && !w.push(out.args[i], s) {
			return nil
		}
	}
	if in.done { // by way of one of its own operands
		return out
	}
	list := out.list
	room := (spvbin.MaxInstWords - 5 - (len(w.words) - start)) &^ 1
	if len(list) > room {
		list = list[:room]
		w.lose("the ends of lists that one instruction cannot hold")
	}
	if out.op == spvbin.DebugTypeComposite {
		w.pushMembers(in, list)
		return out
	}
	for i, o := range list {
		if !w.push(o, slot{form: l.list}) {
			if l.list == asRequired {
				return nil
			}
			if out == given {
				out = out.clone()
			}
			out.list[i] = none()
			w.push(none(), slot{form: l.list})
		}
	}
	return out
}

// pushMembers writes a composite's members first, unless the set lets it name them ahead.
func (w *Writer) pushMembers(in *inst, members []operand) {
	in.open = true
	w.progress++
	for _, member := range members {
		if w.dialect != openCL {
			w.push(member, slot{form: asRequired})
			continue
		}
		if w.conform(member.inst).op == spvbin.DebugInfoNone {
			continue
		}
		if member.inst.id == 0 {
			member.inst.id = w.out.NewID()
		}
		w.words = append(w.words, member.inst.id)
	}
	in.open = false
}

// push pushes the word of an operand, and reports whether it could. An absent one gets its slot's default.
func (w *Writer) push(o operand, s slot) bool {
	var word uint32
	switch isDefault := o.kind == isAbsent && !s.optional; {
	case s.form == asNumber && w.dialect == openCL:
		w.words = append(w.words, uint32(o.n))
		return true
	case o.kind == isNumber, isDefault && (s.form == asNumber || s.form == asSize):
		word = w.numberID(o.n)
	case o.kind == isText, isDefault && s.form == asText:
		word = w.out.StringID(fitText(o.text))
	case o.kind == isInst:
		word = w.emit(o.inst)
		if word == 0 {
			return false
		}
	case o.kind == isValue:
		word = w.out.ValueID(o.value)
	}
	if word == 0 {
		w.emitting-- // it has no operands, so no chain is too long for it
		word = w.emit(w.none)
		w.emitting++
	}
	w.words = append(w.words, word)
	return true
}

func (w *Writer) numberID(n uint64) uint32 {
	if n > math.MaxUint32 {
		return w.out.ValueID(w.m.Number(w.m.I64, n))
	}
	return w.out.ValueID(w.m.Number(w.m.I32, n))
}
