package debuginfo

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// bodyReader is what a Reader knows of the function that it is in.
type bodyReader struct {
	f        *ir.Func
	function *inst // nil until something describes f

	blockState

	marks   []mark
	records []*ir.Value
	blocks  map[[2]*ir.Metadata]*ir.Metadata // the scopes that only change the file
}

// blockState is what the instructions so far in a block say of the next one.
type blockState struct {
	scope, inlinedAt    *inst
	outside             bool // a DebugNoScope holds
	coreLine, debugLine sourceLine
	loc                 *ir.Metadata // for all of the above, once it is needed
}

type sourceLine struct {
	file         *ir.Metadata
	line, column uint64
	holds        bool
}

// mark gives the location of what the SPIR-V from a position on became.
type mark struct {
	pos diag.Pos
	loc *ir.Metadata
}

// ReadBody locates the instructions of f and adds its records. Each instruction has the position
// of the SPIR-V that it came from, which is in the module's words from start to end.
func (r *Reader) ReadBody(f *ir.Func, start, end int) {
	r.bodyReader = bodyReader{f: f, marks: r.marks[:0], records: r.records[:0], blocks: r.blocks}
	r.attach(r.functions[&f.Value])
	for in := range r.instsIn(start, end) { // scopes may come before the definition
		if r.function != nil {
			break
		}
		if r.isDebug(in) && spvbin.DebugOp(in.Operands[3]) == spvbin.DebugFunctionDefinition && len(in.Operands) > 4 {
			r.attach(untemplated(r.byID[in.Operands[4]]))
		}
	}
	r.followLines(start, end)
	if r.function != nil || len(r.marks) > 1 || len(r.marks) == 1 && r.marks[0].loc != nil || len(r.records) > 0 {
		r.place()
		r.located = append(r.located, f)
	}
}

// followLines leaves a mark wherever the location changes, and makes the records.
func (r *Reader) followLines(start, end int) {
	words, labels := r.spv.Words, 0
	for at := start; at < end; at += int(words[at] >> 16) {
		switch spvbin.Op(words[at]) {
		case spvbin.OpLabel:
			labels++
			if labels > 1 { // what comes before the first holds in it
				r.blockState = blockState{}
			}
			continue
		case spvbin.OpLine:
			r.readCoreLine(words[at+1:])
			continue
		case spvbin.OpNoLine, spvbin.OpExtInst, spvbin.OpExtInstWithForwardRefsKHR:
			if r.readDebugOnly(at) {
				continue
			}
		}
		loc := r.location()
		if len(r.marks) == 0 || r.marks[len(r.marks)-1].loc != loc {
			r.marks = grow.Append(r.marks, mark{diag.At(spvbin.Inst{At: at}.Offset()), loc})
		}
	}
}

// readDebugOnly follows an instruction that only describes the source, and reports whether it is one.
func (r *Reader) readDebugOnly(at int) bool {
	in, _ := r.spv.InstAt(at)
	switch {
	case r.readLine(in):
	case r.isDebug(in):
		r.readStatement(in)
	default:
		return false
	}
	return true
}

func (r *Reader) instsIn(start, end int) iter.Seq[spvbin.Inst] {
	return func(yield func(spvbin.Inst) bool) {
		for in, ok := r.spv.InstAt(start); ok && in.At < end && yield(in); {
			in, ok = r.spv.InstAt(in.At + 1 + len(in.Operands))
		}
	}
}

func (r *Reader) isDebug(in spvbin.Inst) bool {
	return (in.Op == spvbin.OpExtInst || in.Op == spvbin.OpExtInstWithForwardRefsKHR) &&
		dialectOf(r.in.Set(in.Operands[2])) != 0
}

// readLine follows an instruction that sets or ends a line, and reports whether it is one.
func (r *Reader) readLine(in spvbin.Inst) bool {
	switch words := in.Operands; {
	case in.Op == spvbin.OpLine:
		r.readCoreLine(words)
	case in.Op == spvbin.OpNoLine:
		r.coreLine = sourceLine{}
	case !r.isDebug(in):
		return false
	case spvbin.DebugOp(words[3]) == spvbin.DebugNoLine:
		r.debugLine = sourceLine{}
	case spvbin.DebugOp(words[3]) == spvbin.DebugLine:
		line := r.decodeStatement(in)
		r.debugLine = sourceLine{r.file(line.get(ir.FieldFile)), line.get(ir.FieldLine).n,
			line.get(ir.FieldColumn).n, true}
	default:
		return false
	}
	r.loc = nil
	return true
}

func (r *Reader) readCoreLine(words []uint32) {
	r.coreLine, r.loc = sourceLine{r.fileNamed(words[0]), uint64(words[1]), uint64(words[2]), true}, nil
}

// line returns the line that holds now. A DebugLine comes before an OpLine.
func (r *Reader) line() sourceLine {
	if r.debugLine.holds {
		return r.debugLine
	}
	return r.coreLine
}

// attach makes a DebugFunction that of the current function, unless either has its match.
func (r *Reader) attach(function *inst) {
	if r.function == nil && function.is(spvbin.DebugFunction) && !function.attached && r.build(function) != nil {
		r.function, function.attached = function, true
		r.m.Attach(&r.f.Value, ir.AttachDbg, function.node)
	}
}

// decodeStatement returns an instruction of a function, which lasts until the next call.
func (r *Reader) decodeStatement(e spvbin.Inst) *inst {
	in := &r.statement
	*in = inst{op: spvbin.DebugOp(e.Operands[3]), args: in.args, list: in.list[:0]}
	in.id, in.args = e.Operands[1], append(in.args[:0], make([]operand, len(layoutOf(in.op).slots))...)
	r.decode(in, e)
	return in
}

func (r *Reader) readStatement(e spvbin.Inst) {
	in := r.decodeStatement(e)
	switch in.op {
	case spvbin.DebugScope:
		r.scope, r.inlinedAt = untemplated(in.get(ir.FieldScope).inst), in.get(ir.FieldInlinedAt).inst
		r.outside, r.loc = r.scope == nil, nil
	case spvbin.DebugNoScope:
		r.scope, r.inlinedAt, r.outside, r.loc = nil, nil, true, nil
	case spvbin.DebugFunctionDefinition:
	case spvbin.DebugDeclare, spvbin.DebugValue:
		in.note = r.noteOn(in.id)
		r.applyNote(in)
		r.readRecord(in, diag.At(e.Offset()))
	default:
		r.lose(lostDamaged)
	}
}

// location returns the location that holds now, or nil.
func (r *Reader) location() *ir.Metadata {
	if r.loc != nil || r.outside {
		return r.loc
	}
	at := r.line()
	if r.scope == nil && !at.holds {
		return nil
	}
	if r.scope == nil && r.function == nil && len(r.insts) == 0 && at.file != nil {
		r.describeByLines(at)
	}
	scope := cmp.Or(r.scope, r.function)
	md, inlinedAt := r.build(scope), r.buildAs(ref(r.inlinedAt), spvbin.DebugInlinedAt)
	if !isLocalScope(md) {
		return nil
	}
	home := scope.function
	if inlinedAt != nil {
		home = untemplated(r.inlinedAt).function
	}
	if r.function != nil && home != r.function {
		r.lose("locations in the scope of another function")
		return nil
	}
	r.loc = r.newLocation(at.line, at.column, r.inFile(md, at.file), inlinedAt)
	return r.loc
}

// describeByLines gives a subprogram to a function of a module that has lines and nothing more.
func (r *Reader) describeByLines(at sourceLine) {
	source := newInst(spvbin.DebugSource)
	source.node = at.file
	r.attach(newInst(spvbin.DebugFunction, text(r.f.Name())).set(ir.FieldFile, ref(source)).
		set(ir.FieldLine, number(at.line)).set(ir.FieldScopeLine, number(at.line)))
	unit := r.units[0].node
	if unit.Ref(ir.FieldFile) == r.files[unknownFile] {
		unit.SetRef(ir.FieldFile, at.file)
	}
}

// inFile returns a scope that is in a file, since a location has its file from its scope.
func (r *Reader) inFile(scope, file *ir.Metadata) *ir.Metadata {
	if file == nil || file == scope.Ref(ir.FieldFile) {
		return scope
	}
	key := [2]*ir.Metadata{scope, file}
	if r.blocks[key] == nil {
		block := r.m.NewDebugNode(ir.DILexicalBlockFile)
		block.SetRef(ir.FieldScope, scope)
		block.SetRef(ir.FieldFile, file)
		r.blocks[key] = block
	}
	return r.blocks[key]
}

func (r *Reader) readRecord(in *inst, pos diag.Pos) {
	variable, computed := untemplated(in.get(ir.FieldVar).inst), in.get(ir.FieldExpr).inst
	if !variable.is(spvbin.DebugLocalVariable) || r.build(variable) == nil {
		r.lose(lostDamaged)
		return
	}
	loc := r.location()
	if loc == nil || cmp.Or(r.scope, r.function).function != variable.function {
		// Some producers declare a parameter before its scope starts.
		if variable.function != r.function {
			r.lose("records outside the scope of their variables")
			return
		}
		loc = r.newLocation(variable.node.Int(ir.FieldLine), 0, variable.node.Ref(ir.FieldScope), nil)
	}
	v, expr := in.get(ir.FieldValue).value, r.expression(computed)
	if len(in.list) > 0 {
		r.lose("the values of single members")
		expr = nil
	}
	if expr == nil || in.op == spvbin.DebugDeclare && computed.arguments > 0 {
		v, expr, computed = nil, r.newExpression(nil), newInst(spvbin.DebugExpression)
	}
	expr = r.fitFragment(expr, computed, variable.bits)
	if expr == nil {
		return
	}
	intrinsic := ir.DbgValue
	if in.op == spvbin.DebugDeclare {
		intrinsic = ir.DbgDeclare
		if v == nil || !v.Type.IsPointer() {
			v = r.m.Zero(r.m.PointerTo(r.m.I8, 0))
		}
	} else if v == nil {
		v = r.m.Undef(r.m.I32)
	}
	where := r.m.MDValue(v)
	if computed.arguments > 0 {
		where = r.m.ArgList(slices.Repeat([]*ir.Value{v}, computed.arguments))
	}
	callee := r.intrinsic(intrinsic)
	call := r.f.NewValue(ir.Call, r.m.Void, &callee.Value, r.m.AsValue(where), r.m.AsValue(variable.node),
		r.m.AsValue(expr))
	call.Elem, call.Pos, call.Loc = callee.Elem, pos, loc
	r.records = append(r.records, call)
}

func (r *Reader) intrinsic(name ir.Intrinsic) *ir.Func {
	if r.recordType == nil {
		r.recordType = r.m.FuncType(r.m.Void, []*ir.Type{r.m.Metadata, r.m.Metadata, r.m.Metadata}, false)
	}
	return r.m.DeclareIntrinsic(name, r.recordType)
}

// place gives each instruction the location of its mark, and puts each record before what came after it.
func (r *Reader) place() {
	records, passed := r.records, 0
	for _, b := range r.f.Blocks {
		end := b.Terminator().Pos
		var merged []*ir.Value
		for i, in := range b.Insts {
			passed = r.marksUpTo(in.Pos, passed)
			if passed > 0 {
				in.Loc = r.marks[passed-1].loc
			}
			for ; in.Op != ir.Phi && len(records) > 0 && records[0].Pos < min(in.Pos, end); records = records[1:] {
				if merged == nil {
					merged = append(make([]*ir.Value, 0, len(b.Insts)+len(b.Insts)/16+4), b.Insts[:i]...)
				}
				merged = append(merged, records[0])
			}
			if merged != nil {
				merged = append(merged, in)
			}
		}
		if merged != nil {
			b.Insts = merged
		}
	}
}

// marksUpTo returns how many marks are at or before a position. That is nearly always last, or one more.
func (r *Reader) marksUpTo(pos diag.Pos, last int) int {
	for count := last; count <= min(last+1, len(r.marks)); count++ {
		if (count == 0 || r.marks[count-1].pos <= pos) && (count == len(r.marks) || r.marks[count].pos > pos) {
			return count
		}
	}
	return sort.Search(len(r.marks), func(i int) bool { return r.marks[i].pos > pos })
}

// finishFunction locates the calls that LLVM wants located, and forgets the values that have been removed since they were described.
func finishFunction(f *ir.Func) {
	m, subprogram := f.Module, f.Attached(ir.AttachDbg)
	present := make([]bool, f.NumValues())
	var calls []*ir.Value
	for in := range f.Insts() {
		present[in.ID] = true
		if in.Callee() != nil {
			calls = append(calls, in)
		}
	}
	keep := func(v *ir.Value) *ir.Value {
		if v.IsInst() && !present[v.ID] || v.IsGlobal() && v.Name() != "" && m.Lookup(v.Name()) != v.Global() {
			return m.Undef(v.Type)
		}
		return v
	}
	for _, call := range calls {
		switch {
		case call.Intrinsic().IsDebug():
			m.MapOperands(call, keep)
		case call.Loc == nil && subprogram != nil && call.Callee().Attached(ir.AttachDbg) != nil:
			call.Loc = m.NewLocation(ir.Location{Scope: subprogram})
		}
	}
}
