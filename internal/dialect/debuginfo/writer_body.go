package debuginfo

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// position is what the instructions so far in a block say of the next one.
type position struct {
	scope, inlinedAt *ir.Metadata
	file             *file
	line, column     uint64
}

// bodyWriter is what a Writer knows of the function that it is in.
type bodyWriter struct {
	f            *ir.Func
	block        *ir.Block
	now, earlier position

	graph        *ir.Graph // made when first needed
	places       []place   // by value ID, of the instructions before unplaced
	unplaced     place
	blocksPlaced int
	inPlace      map[instance]bool // the variables that stay in their allocas
}

type place struct {
	block *ir.Block
	index int
}

// instance is a variable in one inlined copy of its function.
type instance struct{ variable, inlinedAt *ir.Metadata }

// StartBlock begins a block, after its label and its variables.
func (w *Writer) StartBlock(f *ir.Func, b *ir.Block) {
	if w.f != f {
		w.bodyWriter = bodyWriter{f: f, places: w.places[:0]}
		w.startPlacing(0)
		function := w.functionOf(f)
		if function != nil {
			w.unit = function.unit
			if w.dialect != openCL {
				w.state(newInst(spvbin.DebugFunctionDefinition, ref(function), value(&f.Value)), nil)
			}
		}
	}
	w.block, w.now = b, position{}
}

// Locate writes the scope and the line of the instruction that comes next, where they change.
func (w *Writer) Locate(in *ir.Value) {
	w.earlier = w.now
	if in.Op != ir.Phi || w.dialect == openCL { // only OpenCL's set may stand among phis
		w.locate(in.Loc)
	}
}

// Retract says that what the last call to Locate wrote has been removed, since no instruction followed it.
func (w *Writer) Retract() { w.now = w.earlier }

func (w *Writer) locate(loc *ir.Metadata) {
	var next position
	at := loc.Location()
	if at.Scope != nil {
		next = position{scope: at.Scope, inlinedAt: at.InlinedAt}
		if at.Line != 0 || w.dialect != shader100 { // there, lines start at 1
			next.file, next.line, next.column = w.now.file, uint64(at.Line), uint64(at.Column)
			if at.Scope != w.now.scope || next.file == nil {
				next.file = w.file(at.Scope.Ref(ir.FieldFile))
			}
		}
	}
	if next.scope != w.now.scope || next.inlinedAt != w.now.inlinedAt {
		w.writeScope(next)
	}
	if next.file != w.now.file || next.line != w.now.line || next.column != w.now.column {
		w.writeLine(next)
	}
	w.now = next
}

func (w *Writer) writeScope(p position) {
	var scope, inlinedAt uint32
	if p.scope != nil {
		in, call := w.scope(p.scope), w.instOf(p.inlinedAt)
		w.describeAll()
		scope = w.write(w.lexical(in))
		if call.is(spvbin.DebugInlinedAt) {
			inlinedAt = w.write(call)
		}
	}
	switch {
	case scope == 0:
		w.stateWords(spvbin.DebugNoScope)
	case inlinedAt == 0:
		w.stateWords(spvbin.DebugScope, scope)
	default:
		w.stateWords(spvbin.DebugScope, scope, inlinedAt)
	}
}

func (w *Writer) writeLine(p position) {
	switch {
	case p.file == nil && w.dialect == openCL:
		w.out.Line(0, 0, 0)
	case p.file == nil:
		w.stateWords(spvbin.DebugNoLine)
	case w.dialect == openCL:
		if p.file.pathID == 0 {
			p.file.pathID = w.out.StringID(fitText(p.file.path))
		}
		w.out.Line(p.file.pathID, uint32(p.line), uint32(p.column))
	default:
		source, line := w.write(w.source(p.scope.Ref(ir.FieldFile), p.line, p.column)), w.numberID(p.line)
		w.stateWords(spvbin.DebugLine, source, line, line, w.numberID(p.column), w.numberID(p.column+1))
	}
}

func (w *Writer) stateWords(op spvbin.DebugOp, operands ...uint32) {
	w.words = append(w.words[:0], operands...)
	w.out.State(w.out.NewID(), op, w.words)
	w.words = w.words[:0]
}

// state adds an instruction to the block, or else a stand-in for it.
func (w *Writer) state(in, standIn *inst) {
	in.written = standIn
	if standIn == nil {
		in.written = in
	}
	for _, o := range in.written.args {
		if o.inst != nil && w.write(o.inst) == 0 {
			return
		}
	}
	w.pushOperands(in, in.written)
	in.id = w.out.NewID()
	w.out.State(in.id, in.written.op, w.words)
	w.words = w.words[:0]
	if standIn != nil {
		w.unnoted = append(w.unnoted, in)
		w.writeNotes()
	}
}

// Record writes a call to a debug intrinsic.
func (w *Writer) Record(call *ir.Value) {
	if call.Intrinsic() == ir.DbgLabel {
		w.lose("labels")
	}
	if call.Loc == nil || len(call.Args) < 4 {
		return
	}
	where, variable, expr := call.Args[1].Metadata(), w.instOf(call.Args[2].Metadata()), call.Args[3].Metadata()
	if where == nil || !variable.is(spvbin.DebugLocalVariable) || expr == nil || expr.Kind != ir.DIExpression {
		return
	}
	op, words := spvbin.DebugValue, expr.Ints
	switch call.Intrinsic() {
	case ir.DbgDeclare:
		op = spvbin.DebugDeclare
	case ir.DbgAssign:
		home := w.homeOf(call)
		if home != nil {
			op, where = spvbin.DebugDeclare, home
			_, fragment := splitFragment(words)
			words = slices.Concat(call.Args[6].Metadata().Ints, fragment)
		} else if w.inPlace[instance{variable.node, call.Loc.Ref(ir.FieldInlinedAt)}] {
			return
		}
	}
	known := len(w.losses)
	v, words := w.locationOf(call, where, words)
	described := w.expression(words)
	if op == spvbin.DebugValue { // the variable shows as optimised out here, as it may after any of LLVM's passes
		w.losses = w.losses[:known]
	}
	if v == nil || described == nil {
		v = nil
		_, fragment := splitFragment(words)
		if described == nil || isVariadic(words) {
			words, described = fragment, w.expression(fragment)
		}
		if op == spvbin.DebugValue {
			v = w.undefined(where)
		}
	}
	if described == nil {
		return
	}
	w.locate(call.Loc)
	in := newInst(op, ref(variable), value(v), ref(described))
	w.state(in, w.declareStandIn(in, v, words))
}

// homeOf returns the alloca of a variable, if this llvm.dbg.assign is the one that comes with that alloca.
func (w *Writer) homeOf(call *ir.Value) *ir.Metadata {
	if len(call.Args) < 7 {
		return nil
	}
	address, expr := call.Args[5].Metadata(), call.Args[6].Metadata()
	if address == nil || address.Value() == nil || address.Value().Op != ir.Alloca || expr == nil ||
		expr.Kind != ir.DIExpression ||
		w.m.AttachedNamed(address.Value(), "DIAssignID") != call.Args[4].Metadata() {
		return nil
	}
	_, fragment := splitFragment(call.Args[3].Metadata().Ints)
	if fragment == nil {
		if w.inPlace == nil {
			w.inPlace = map[instance]bool{}
		}
		w.inPlace[instance{call.Args[2].Metadata(), call.Loc.Ref(ir.FieldInlinedAt)}] = true
		return address
	}
	return nil
}

// isPlainVector reports whether a constant is a vector that any module can have.
func isPlainVector(c *ir.Value) bool {
	t := c.Type
	return t.Kind == ir.VectorKind && !t.Scalable && t.Len >= 2 && t.Len <= 4 &&
		(t.Elem.Kind == ir.FloatKind || t.Elem.IsInt(32)) &&
		!c.IsConstExpr() && !slices.ContainsFunc(c.Args, (*ir.Value).IsConstExpr)
}

// locationOf returns the one value that a record computes its variable from, or nil, and the expression that goes with it.
func (w *Writer) locationOf(call *ir.Value, where *ir.Metadata, words []uint64) (*ir.Value, []uint64) {
	v := where.Value()
	if where.Kind == ir.DIArgList && len(where.Ops) > 0 {
		v = where.Ops[0].Value()
		if len(where.Ops) > 1 && (w.dialect != shader200 ||
			slices.ContainsFunc(where.Ops, func(md *ir.Metadata) bool { return md.Value() != v })) {
			w.lose("locations that need several values")
			return nil, words
		}
		if !w.extraOperations && len(words) >= 2 && words[0] == opArg {
			words = words[2:]
		}
	}
	if call.Intrinsic() == ir.DbgDeclare {
		for steps := 0; v != nil && v.Op == ir.BitCast && steps < 8; steps++ {
			v = v.Args[0]
		}
	}
	switch {
	case v == nil || v.IsUndefined():
		return nil, words
	case !v.IsLocal() && isPlainVector(v):
	case !v.IsLocal():
		v = w.constant(v)
	case !w.reaches(v, call):
		v = nil
	}
	if v == nil || w.out.ValueID(v) == 0 {
		w.lose("values that are not at hand where they are described")
		return nil, words
	}
	return v, words
}

// undefined returns an undefined value, of the type of the one that it replaces if the module surely has that.
func (w *Writer) undefined(where *ir.Metadata) *ir.Value {
	if where.Kind == ir.DIArgList && len(where.Ops) > 0 {
		where = where.Ops[0]
	}
	v := where.Value()
	if v != nil && (v.Type.Kind == ir.FloatKind || v.Type.IsPointer() && v.Op == ir.Alloca) {
		return w.m.Undef(v.Type)
	}
	return w.m.Undef(w.m.I32)
}

// declareStandIn returns nil, or the DebugValue that stands in for a DebugDeclare of what is not a variable.
func (w *Writer) declareStandIn(in *inst, address *ir.Value, words []uint64) *inst {
	if in.op != spvbin.DebugDeclare || w.dialect == shader200 || address != nil && w.isVariable(address) {
		return nil
	}
	if address == nil {
		in.set(ir.FieldValue, none())
		return in.as(spvbin.DebugValue).set(ir.FieldValue, value(w.m.Undef(w.m.I32)))
	}
	body, fragment := splitFragment(words)
	if indexOfOperation(body, opStackValue) >= 0 {
		return in.as(spvbin.DebugValue)
	}
	return in.as(spvbin.DebugValue).set(ir.FieldExpr,
		ref(w.expression(slices.Concat(body, []uint64{opDeref}, fragment))))
}

// reaches reports whether a local value dominates a use. LLVM does not ask that of a record, and SPIR-V does.
func (w *Writer) reaches(v, use *ir.Value) bool {
	if !v.IsInst() {
		return v.Op == ir.Param
	}
	if v.Type.IsVoid() {
		return false
	}
	def := w.placeOf(v)
	switch {
	case def.block == nil:
		return false
	case def.block == w.block:
		return w.isVariable(v) || def.index < w.placeOf(use).index
	}
	if w.graph == nil {
		w.graph = ir.NewGraph(w.f)
	}
	return w.graph.Reachable(w.block) && w.graph.Dominates(def.block, w.block)
}

// placeOf returns where an instruction is, or no block if the function lacks it. It looks no further than it
// must, since unoptimised code describes only the variables that it starts with.
func (w *Writer) placeOf(v *ir.Value) place {
	for w.unplaced.block != nil && ir.ByID(&w.places, v.ID).block == nil {
		next := w.unplaced
		*ir.ByID(&w.places, next.block.Insts[next.index].ID) = next
		w.unplaced.index++
		if w.unplaced.index == len(next.block.Insts) {
			w.startPlacing(w.blocksPlaced + 1)
		}
	}
	found := *ir.ByID(&w.places, v.ID)
	if found.block == nil || found.block.Insts[found.index] != v {
		return place{}
	}
	return found
}

func (w *Writer) startPlacing(block int) {
	w.blocksPlaced, w.unplaced = block, place{}
	if block < len(w.f.Blocks) {
		w.unplaced.block = w.f.Blocks[block]
	}
}

// isVariable reports whether a value that reaches the current block is one that DebugDeclare takes.
func (w *Writer) isVariable(v *ir.Value) bool {
	return w.out.IsVariable(v) && (v.Op != ir.Alloca || w.placeOf(v).block == w.f.Blocks[0])
}
