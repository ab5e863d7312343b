package irtest

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// body generates the instructions of one function.
type body struct {
	*generator

	b     *ir.Builder
	known []*ir.Value // the values that dominate the builder's place
}

// define gives f any control flow, unreachable and irreducible too, and then fills its blocks.
func (g *generator) define(f *ir.Func) {
	g.link(&f.Global)
	for _, param := range f.Params {
		param.SetName(g.name())
	}
	for range 1 + g.upTo(5) {
		f.AddBlock(g.name())
	}
	d := &body{generator: g, b: ir.NewBuilder(f)}
	for _, d.b.Block = range f.Blocks {
		d.terminate()
	}
	graph, atEnd := ir.NewGraph(f), map[*ir.Block][]*ir.Value{nil: f.Params}
	for _, block := range slices.Concat(graph.Order, f.Blocks) {
		_, filled := atEnd[block]
		if !filled {
			d.known = slices.Clone(atEnd[graph.Idom(block)])
			d.fill(block, len(graph.Preds(block)) > 0)
			atEnd[block] = d.known
		}
	}
	for _, block := range f.Blocks {
		for _, phi := range block.Phis() {
			var value *ir.Value
			for i, pred := range graph.Preds(block) {
				d.known = atEnd[pred]
				if i == 0 || pred != graph.Preds(block)[i-1] {
					value = d.value(phi.Type)
				}
				phi.AddIncoming(value, pred)
			}
		}
	}
}

// terminate adds a terminator. Its first operand, if it is a value, stands in for the one that fill chooses.
func (d *body) terminate() {
	targets := d.b.Func.Blocks[1:]
	kind := d.upTo(5)
	switch {
	case len(targets) > 0 && kind <= 1:
		d.b.CondBr(d.Poison(d.I1), pick(d.generator, targets...), pick(d.generator, targets...))
	case len(targets) > 0 && kind == 2:
		d.b.Br(pick(d.generator, targets...))
	case len(targets) > 0 && kind == 3:
		t := d.IntType(pick(d.generator, 3, 32, 128))
		args := []*ir.Value{d.Poison(t), &pick(d.generator, targets...).Value}
		for i := range d.upTo(4) {
			args = append(args, d.Int(t, int64(i-2)), &pick(d.generator, targets...).Value)
		}
		d.b.Inst(ir.Switch, d.Void, args...)
	case kind == 5:
		d.b.Inst(ir.Unreachable, d.Void)
	case d.b.Func.Result().IsVoid():
		d.b.Ret()
	default:
		d.b.Ret(d.Poison(d.b.Func.Result()))
	}
}

func (d *body) fill(block *ir.Block, hasPreds bool) {
	end := block.Terminator()
	block.Insts, d.b.Block = nil, block
	for hasPreds && d.upTo(2) == 2 {
		d.keep(d.b.Phi(d.someType()))
	}
	for range d.upTo(8) {
		d.keep(pick(d.generator, d.integerOp, d.floatOp, d.cast, d.compare, d.memory, d.atomic, d.vectorOp,
			d.aggregateOp, d.call)())
	}
	if len(end.Args) > 0 && end.Op != ir.Br {
		end.Args[0] = d.value(end.Args[0].Type)
	}
	d.b.Append(end)
}

func (d *body) keep(in *ir.Value) {
	if d.upTo(7) == 7 {
		d.Attach(in, d.AttachKind("note"), d.node(1))
	}
	if !in.Type.IsVoid() {
		in.SetName(d.name())
		d.known = append(d.known, in)
	}
}

// someType favours the types of known values, so that instructions use each other.
func (d *body) someType() *ir.Type {
	if len(d.known) > 0 && d.maybe() {
		return pick(d.generator, d.known...).Type
	}
	return d.anyType(1)
}

// typeOf returns a scalar or vector of the family that scalar makes.
func (d *body) typeOf(scalar func() *ir.Type) *ir.Type {
	model := scalar()
	t := d.someType()
	if t.Scalar().Kind == model.Kind {
		return t
	}
	return d.shaped(model)
}

func (d *body) value(t *ir.Type) *ir.Value {
	fitting := slices.DeleteFunc(slices.Clone(d.known), func(v *ir.Value) bool { return v.Type != t })
	if len(fitting) > 0 && d.upTo(3) < 3 {
		return pick(d.generator, fitting...)
	}
	return d.constant(t)
}

// flagged gives an instruction some of the allowed flags.
func (d *body) flagged(in *ir.Value, allowed ir.Flags) *ir.Value {
	for flag := ir.Flags(1); flag <= allowed; flag <<= 1 {
		if allowed.Has(flag) && d.maybe() {
			in.Flags |= flag
		}
	}
	return in
}

func (d *body) integerOp() *ir.Value {
	t, op := d.typeOf(d.intType), pick(d.generator, ir.Add, ir.Sub, ir.Mul, ir.Shl, ir.UDiv, ir.SDiv, ir.LShr, ir.AShr,
		ir.Or, ir.And, ir.Xor, ir.URem, ir.SRem)
	allowed := map[ir.Op]ir.Flags{ir.Add: ir.NUW | ir.NSW, ir.Shl: ir.NUW | ir.NSW, ir.SDiv: ir.Exact,
		ir.LShr: ir.Exact, ir.Or: ir.Disjoint}
	return d.flagged(d.b.Binary(op, d.value(t), d.value(t)), allowed[op])
}

func (d *body) floatOp() *ir.Value {
	t, op := d.typeOf(d.floatType), pick(d.generator, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FNeg)
	if op == ir.FNeg {
		return d.flagged(d.b.Inst(op, t, d.value(t)), ir.FastMath)
	}
	return d.flagged(d.b.Binary(op, d.value(t), d.value(t)), ir.FastMath)
}

func (d *body) cast() *ir.Value {
	source := d.typeOf(d.scalarType)
	from, to, op := source.Scalar(), d.scalarType(), ir.Freeze
	switch {
	case from.IsInteger() && to.IsInteger() && from.Bits > to.Bits:
		op = ir.Trunc
	case from.IsInteger() && to.IsInteger() && from.Bits < to.Bits:
		op = pick(d.generator, ir.ZExt, ir.SExt)
	case from.IsFloat() && to.IsFloat() && from.Bits > to.Bits:
		op = ir.FPTrunc
	case from.IsFloat() && to.IsFloat() && from.Bits < to.Bits:
		op = ir.FPExt
	case from.IsInteger() && to.IsFloat():
		op = pick(d.generator, ir.SIToFP, ir.UIToFP)
	case from.IsFloat() && to.IsInteger():
		op = pick(d.generator, ir.FPToSI, ir.FPToUI)
	case from.IsInteger() && to.IsPointer():
		op = ir.IntToPtr
	case from.IsPointer() && to.IsInteger():
		op = ir.PtrToInt
	case from.IsPointer() && to.IsPointer() && from != to:
		op = ir.AddrSpaceCast
	case from.IsFloat():
		op, to = ir.BitCast, d.IntType(from.Bits)
	default:
		to = from
	}
	allowed := map[ir.Op]ir.Flags{ir.Trunc: ir.NUW | ir.NSW, ir.ZExt: ir.NonNeg, ir.UIToFP: ir.NonNeg,
		ir.FPExt: ir.FastMath}
	return d.flagged(d.b.Inst(op, d.Like(source, to), d.value(source)), allowed[op])
}

func (d *body) compare() *ir.Value {
	t := d.someType()
	switch {
	case t.IsAggregate() || d.maybe():
		return d.b.Select(d.value(d.I1), d.value(t), d.value(t))
	case t.Scalar().IsFloat():
		return d.flagged(d.b.Compare(ir.Pred(d.upTo(int(ir.FTrue))), d.value(t), d.value(t)), ir.FastMath)
	default:
		return d.flagged(d.b.Compare(ir.EQ+ir.Pred(d.upTo(int(ir.SLE-ir.EQ))), d.value(t), d.value(t)), ir.SameSign)
	}
}

func (d *body) memory() *ir.Value {
	t, pointer := d.someType(), d.value(d.pointerType())
	switch pick(d.generator, ir.Alloca, ir.Load, ir.Store, ir.GetElementPtr) {
	case ir.Alloca:
		return d.b.Alloca(t, d.align())
	case ir.Load:
		return d.flagged(d.b.Load(t, pointer, d.align()), ir.Volatile)
	case ir.Store:
		return d.flagged(d.b.Store(d.value(t), pointer, d.align()), ir.Volatile)
	}
	indices := []*ir.Value{d.value(d.intType())}
	for inner := t; inner.IsAggregate() && d.maybe(); {
		member := d.upTo(int(inner.NumMembers()) - 1)
		indices, inner = append(indices, d.Int32(member)), inner.Member(uint64(member))
	}
	return d.b.GEP(pick(d.generator, 0, ir.InBounds, ir.NUSW, ir.InBounds|ir.NUW), t, pointer, indices...)
}

func (d *body) atomic() *ir.Value {
	t, pointer := pick(d.generator, d.I8, d.I32, d.I64), d.value(d.pointerType())
	var in *ir.Value
	op := pick(d.generator, ir.Load, ir.AtomicRMW, ir.CmpXchg, ir.Fence)
	switch op {
	case ir.Load:
		in = d.b.Load(t, pointer, 0)
	case ir.AtomicRMW:
		in = d.flagged(d.b.Inst(op, t, pointer, d.value(t)), ir.Volatile)
		in.SetRMW(ir.RMWOp(d.upTo(int(ir.RMWUMin))))
	case ir.CmpXchg:
		in = d.flagged(d.b.Inst(op, d.Struct(false, t, d.I1), pointer, d.value(t), d.value(t)), ir.Volatile|ir.Weak)
		in.SetFailOrder(pick(d.generator, ir.OrderMonotonic, ir.OrderAcquire))
	default:
		in = d.b.Inst(op, d.Void)
	}
	in.SetOrder(pick(d.generator, ir.OrderAcquire, ir.OrderSeqCst))
	scope, _ := d.Scope(pick(d.generator, "", "singlethread", "workgroup"))
	in.SetScope(scope)
	if in.Op != ir.Fence {
		in.Align = d.align()
	}
	return in
}

func (d *body) vectorOp() *ir.Value {
	t := d.typeOf(d.scalarType)
	if !t.IsVector() {
		t = d.vectorOf(t)
	}
	op := pick(d.generator, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector)
	switch op {
	case ir.ExtractElement:
		return d.b.Inst(op, t.Elem, d.value(t), d.value(d.intType()))
	case ir.InsertElement:
		return d.b.Inst(op, t, d.value(t), d.value(t.Elem), d.value(d.intType()))
	}
	lanes := make([]int, 1+d.upTo(4))
	for i := range lanes {
		lanes[i] = d.upTo(2*t.Lanes()) - 1
	}
	return d.b.Shuffle(d.value(t), d.value(t), lanes)
}

func (d *body) aggregateOp() *ir.Value {
	t := d.someType()
	if !t.IsAggregate() {
		t = d.aggregateType(2)
	}
	member := d.upTo(int(t.NumMembers()) - 1)
	if d.maybe() {
		return d.b.Extract(d.value(t), member)
	}
	return d.b.Insert(d.value(t), d.value(t.Member(uint64(member))), member)
}

func (d *body) call() *ir.Value {
	callee := pick(d.generator, d.Funcs...)
	args := make([]*ir.Value, len(callee.Params))
	for i, param := range callee.Params {
		args[i] = d.value(param.Type)
	}
	in := d.b.Call(callee, args...)
	in.Flags = pick(d.generator, 0, ir.Tail, ir.NoTail)
	if d.maybe() {
		in.Attrs = callee.Attrs
	}
	return in
}
