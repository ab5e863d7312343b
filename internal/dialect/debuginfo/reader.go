package debuginfo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Input is what the translation knows of the SPIR-V module that a Reader reads. Its methods take any id.
type Input interface {
	// Definition returns the instruction that defines an id; one with no operands if there is none.
	Definition(id uint32) spvbin.Inst
	// Set returns the set that an id imports, or 0.
	Set(id uint32) spvbin.Set
	// Name returns what OpName calls an id, or "".
	Name(id uint32) string
	// Value returns the constant, the global or the value of the current function that an id has become, or nil.
	Value(id uint32) *ir.Value
}

// Reader reads the debug information of one module.
type Reader struct {
	losses
	bodyReader

	m       *ir.Module
	spv     *spvbin.Module
	in      Input
	release ir.Release

	insts        []*inst // at module scope, in order
	byID         map[uint32]*inst
	labels       map[string]*inst
	files        map[string]*ir.Metadata
	units        []*inst
	functions    map[*ir.Value]*inst // by the function that each describes
	parameters   map[parameter]bool
	producer     string
	dwarfVersion uint64
	unknown      *ir.Metadata // the type of what has none

	strings    map[uint32]string
	lastFile   *ir.Metadata // what fileNamed returned last, which each line asks for again
	lastFileID uint32
	located    []*ir.Func
	recordType *ir.Type
	statement  inst    // the one in a function that is being read
	unfinished []*inst // their nodes lack the fields that may lead back to them
	depth      int
}

type parameter struct {
	function *inst
	number   uint64
}

// readState is what a Reader knows of an instruction.
type readState struct {
	note      string // its OpName, less the prefix, if that is a note
	function  *inst  // the DebugFunction that it is or is in
	bits      uint64 // the size of a type or variable, as LLVM's verifier finds it
	arguments int    // how many values an expression reads by number
	built     bool
	restored  bool // from a note
	attached  bool // to a function
}

const lostDamaged = "instructions that are damaged or out of place"

// NewReader rebuilds the debug instructions among those at module scope, for a module whose globals
// are declared. It returns nil if the module has neither those nor lines.
func NewReader(m *ir.Module, spv *spvbin.Module, in Input, extInsts []spvbin.Inst, release ir.Release) *Reader {
	isDebug := func(e spvbin.Inst) bool { return dialectOf(in.Set(e.Operands[2])) != 0 }
	if !slices.ContainsFunc(extInsts, isDebug) && !hasLines(spv) {
		return nil
	}
	r := &Reader{
		m: m, spv: spv, in: in, release: release, byID: make(map[uint32]*inst, len(extInsts)),
		labels: map[string]*inst{},
		files:  map[string]*ir.Metadata{}, functions: map[*ir.Value]*inst{}, parameters: map[parameter]bool{},
		strings: map[uint32]string{}, bodyReader: bodyReader{blocks: map[[2]*ir.Metadata]*ir.Metadata{}},
	}
	r.decodeAll(slices.DeleteFunc(slices.Clone(extInsts), func(e spvbin.Inst) bool { return !isDebug(e) }))
	r.readNotes()
	r.readSources()
	r.readUnits(r.readPreamble())
	r.link()
	for _, in := range r.insts {
		if in.is(spvbin.DebugGlobalVariable, spvbin.DebugFunction, spvbin.DebugLocalVariable, spvbin.DebugTypeEnum,
			spvbin.DebugImportedEntity) {
			r.build(in)
		}
	}
	return r
}

func hasLines(spv *spvbin.Module) bool {
	for in := range spv.Insts() {
		if in.Op == spvbin.OpLine {
			return true
		}
	}
	return false
}

// Lost lists the sorts of thing that have been left out.
func (r *Reader) Lost() []string { return r.losses }

func (r *Reader) decodeAll(all []spvbin.Inst) {
	for _, e := range all {
		in := newInst(spvbin.DebugOp(e.Operands[3]))
		in.id, in.note = e.Operands[1], r.noteOn(e.Operands[1])
		r.byID[in.id], r.insts = in, append(r.insts, in)
	}
	literalArgs := false
	for i, e := range all {
		in := r.insts[i]
		r.decode(in, e)
		literalArgs = literalArgs || in.op == spvbin.DebugLocalVariable && in.get(ir.FieldArg).kind == isNone
		if in.is(spvbin.DebugMacroDef, spvbin.DebugMacroUndef) {
			r.lose("macros")
		}
	}
	// llvm-spirv 19 writes an argument's number as a literal in every set.
	for i, e := range all {
		in := r.insts[i]
		if literalArgs && in.op == spvbin.DebugLocalVariable && in.get(ir.FieldArg).kind != isAbsent {
			in.set(ir.FieldArg, number(uint64(e.Operands[len(e.Operands)-1])))
		}
	}
}

func (r *Reader) decode(in *inst, e spvbin.Inst) {
	if in.is(spvbin.DebugTypeTemplateTemplateParameter, spvbin.DebugTypeTemplateParameterPack) && len(e.Operands) > 5 {
		// llvm-spirv exchanges the two numbers, so the second operand decides.
		op := spvbin.DebugTypeTemplateParameterPack
		if r.in.Definition(e.Operands[5]).Op == spvbin.OpString {
			op = spvbin.DebugTypeTemplateTemplateParameter
		}
		in.op, in.args = op, newInst(op).args
	}
	l, d, words := layoutOf(in.op), dialectOf(r.in.Set(e.Operands[2])), e.Operands[4:]
	switch {
	case in.op == spvbin.DebugImportedEntity && len(words) == len(l.slots)+1: // llvm-spirv puts a zero after the tag
		words = slices.Concat(words[:2], words[3:])
	case in.op == spvbin.DebugModuleINTEL && len(words) > 3 && r.byID[words[3]] == nil && r.byID[words[2]] != nil: // the grammar has the parent first
		words = slices.Concat(words[:2], words[3:4], words[2:3], words[4:])
	case in.op == spvbin.DebugTypeMember && d != openCL && len(words) > 5 &&
		r.byID[words[5]].is(spvbin.DebugTypeComposite, spvbin.DebugTypeTemplate):
		words = slices.Concat(words[:5], words[6:]) // llvm-spirv once wrote the parent in every set
	case in.op == spvbin.DebugTypeInheritance && d != openCL && len(words) == len(l.slots):
		words = words[1:] // and the child
	case in.op == spvbin.DebugSource && len(words) == 2:
		d = openCL // no checksum comes before the text
	}
	for i, s := range l.slots {
		switch {
		case !s.in(d):
		case len(words) > 0:
			in.args[i], words = r.operand(words[0], s.form, d), words[1:]
		case !s.optional && in.op != spvbin.DebugTypeBasic:
			r.lose(lostDamaged)
		}
	}
	if l.list != 0 {
		for _, word := range words {
			in.list = append(in.list, r.operand(word, l.list, d))
		}
	}
}

func (r *Reader) operand(word uint32, f form, d dialect) operand {
	if f == asNumber && d == openCL {
		return number(uint64(word))
	}
	in := r.byID[word]
	if in != nil && f > asSize && (in.op != spvbin.DebugInfoNone || in.note != "") {
		return ref(in)
	}
	if f == asText || f == asAny || f == asSource {
		s, ok := r.stringOf(word)
		if ok {
			return text(s)
		}
	}
	if f != asNumber && f != asSize && f != asAny || r.byID[word] != nil {
		return none()
	}
	v := r.in.Value(word)
	if f == asAny || v == nil {
		return value(v)
	}
	n, ok := v.Uint()
	if ok {
		return number(n)
	}
	return none()
}

func (r *Reader) stringOf(id uint32) (string, bool) {
	def := r.in.Definition(id)
	if def.Op != spvbin.OpString {
		return "", false
	}
	s, ok := r.strings[id]
	if !ok {
		s, _ = spvbin.String(def.Operands[1:])
		r.strings[id] = s
	}
	return s, true
}

// readPreamble reads the core instructions that tell of the source, and returns the file that OpSource names, or nil.
func (r *Reader) readPreamble() (main *ir.Metadata) {
	var source strings.Builder
	for in := range r.spv.Insts() {
		switch in.Op {
		case spvbin.OpModuleProcessed:
			s, _ := spvbin.String(in.Operands)
			producer, ok := strings.CutPrefix(s, producerPrefix)
			if ok && r.producer == "" {
				r.producer = producer
			}
		case spvbin.OpSource, spvbin.OpSourceContinued:
			words := in.Operands
			if in.Op == spvbin.OpSource {
				if len(words) < 3 || main != nil {
					continue
				}
				main, words = r.fileNamed(words[2]), words[3:]
			}
			s, _ := spvbin.String(words)
			source.WriteString(s)
		}
		if in.Op == spvbin.OpFunction {
			break
		}
	}
	if main != nil && source.Len() > 0 && main.Ref(ir.FieldSource) == nil {
		r.m.SetText(main, ir.FieldSource, source.String())
	}
	return main
}

const (
	fullDebug      = 1
	lineTablesOnly = 2

	unknownFile = "<unknown>"
)

// readUnits builds the compile units, or one for a module that has none, and the module's flags.
func (r *Reader) readUnits(main *ir.Metadata) {
	for _, in := range r.insts {
		if in.op == spvbin.DebugCompilationUnit {
			r.units = append(r.units, in)
			r.dwarfVersion = max(r.dwarfVersion, in.get(fieldDWARFVersion).n)
		}
	}
	emission := uint64(fullDebug)
	if len(r.units) == 0 {
		r.units = []*inst{newInst(spvbin.DebugCompilationUnit)}
	}
	if len(r.insts) == 0 {
		emission = lineTablesOnly
	}
	var literals []*ir.Metadata
	for _, in := range r.units {
		md := r.m.NewDebugNode(ir.DICompileUnit)
		in.node, in.unit, in.built, md.Distinct = md, in, true, true
		file := cmp.Or(r.file(in.get(ir.FieldFile)), main)
		if file == nil {
			file = r.fileAt(unknownFile)
		}
		md.SetRef(ir.FieldFile, file)
		md.SetInt(ir.FieldEmissionKind, emission)
		r.m.SetText(md, ir.FieldProducer, cmp.Or(in.get(ir.FieldProducer).text, r.producer, "spirv"))
		code := uint32(in.get(ir.FieldLanguage).n)
		language, known := r.language(uint64(code))
		md.SetInt(ir.FieldLanguage, language)
		if !known && spvbin.KindSourceLanguage.Enumerant(code) == nil {
			literals = append(literals, r.m.Tuple(md, r.m.MDInt32(int(code))))
		}
	}
	const warning, largest, newestDWARF = 2, 7, 5
	r.dwarfVersion = min(r.dwarfVersion, newestDWARF)
	if r.dwarfVersion != 0 {
		r.addFlag(largest, dwarfVersionFlag, r.m.MDInt32(int(r.dwarfVersion)))
	}
	if literals != nil {
		r.addFlag(warning, "Source Lang Literal", r.m.Tuple(literals...))
	}
	r.addFlag(warning, infoVersionFlag, r.m.MDInt32(infoVersion))
	for _, in := range r.units {
		r.m.AddNamed("llvm.dbg.cu", in.node)
	}
}

func (r *Reader) addFlag(behavior int, name string, md *ir.Metadata) {
	r.m.AddNamed("llvm.module.flags", r.m.Tuple(r.m.MDInt32(behavior), r.m.MDString(name), md))
}

func (r *Reader) language(code uint64) (language uint64, known bool) {
	language, known = languages200.toLLVM(code)
	if !known {
		language, known = languages.toLLVM(code)
	}
	const firstWithNewer = 16
	for _, row := range olderLanguages {
		if row[0] == language && r.release < firstWithNewer {
			return row[1], true
		}
	}
	return cmp.Or(language, languageOpenCL), known
}

// link tells each instruction what others say of it.
func (r *Reader) link() {
	for _, in := range r.insts {
		target := in.get(fieldTarget).inst
		switch in.op {
		case spvbin.DebugTypeTemplate:
			if target != nil && (target.template == nil || len(target.template.list) == 0) {
				target.template = in
			}
		case spvbin.DebugTypeComposite:
			for _, member := range in.list {
				plain := untemplated(member.inst)
				if plain != nil && plain.owner == nil {
					plain.owner = in
				}
			}
		case spvbin.DebugFunctionDeclaration:
			class := untemplated(in.get(ir.FieldScope).inst)
			if class.is(spvbin.DebugTypeComposite) {
				class.follows = append(class.follows, in)
			}
		case spvbin.DebugFunction:
			f := in.get(fieldDefinition).value
			if f != nil && r.functions[f] == nil {
				r.functions[f] = in
			}
		case spvbin.DebugBuildIdentifier:
			id, _ := strconv.ParseUint(in.get(ir.FieldDWOID).text, 10, 64)
			r.units[0].node.SetInt(ir.FieldDWOID, id)
		case spvbin.DebugStoragePath:
			r.m.SetText(r.units[0].node, ir.FieldSplitDebugFilename, in.get(ir.FieldSplitDebugFilename).text)
		}
	}
}

// untemplated returns the target of a template, or any other instruction itself.
func untemplated(in *inst) *inst {
	if in.is(spvbin.DebugTypeTemplate) {
		return in.get(fieldTarget).inst
	}
	return in
}

// Finish completes the metadata, once the module's functions are as they will stay.
func (r *Reader) Finish() {
	r.finishNodes()
	for _, in := range slices.Backward(r.insts) { // users come before what they use
		if !in.built && in.is(spvbin.DebugTypeComposite, spvbin.DebugTypedef) && r.build(in) != nil &&
			in.function == nil {
			r.appendTo(in.unit.node, ir.FieldRetainedTypes, in.node)
			r.finishNodes()
		}
	}
	r.finishNodes()
	for _, in := range r.insts {
		function := untemplated(in.get(fieldTarget).inst)
		if in.op == spvbin.DebugEntryPoint && function.is(spvbin.DebugFunction) && function.node != nil {
			function.node.SetInt(ir.FieldSPFlags, function.node.Int(ir.FieldSPFlags)|spMain)
			r.m.SetText(function.unit.node, ir.FieldFlags, in.get(ir.FieldFlags).text)
			producer := in.get(ir.FieldProducer).text
			if producer != "" {
				r.m.SetText(function.unit.node, ir.FieldProducer, producer)
			}
		}
	}
	r.levelSources()
	cost := func(i int) int { return r.located[i].NumValues() }
	r.m.InParallel(r.located, cost, func(*ir.Module) func(int) {
		return func(i int) { finishFunction(r.located[i]) }
	})
}

// appendTo adds to a list that belongs to one node.
func (r *Reader) appendTo(md *ir.Metadata, field ir.Field, item *ir.Metadata) {
	if md.Ref(field) == nil {
		md.SetRef(field, r.m.Tuple())
	}
	md.Ref(field).Ops = append(md.Ref(field).Ops, item)
}
