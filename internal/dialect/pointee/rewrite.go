package pointee

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// rewriter makes every operand exactly what its user needs. All values but constants have their final types.
type rewriter struct {
	*pass

	typed   []*ir.Value // by the ID of a constant: its exactly typed form
	retyped map[castKey]*ir.Value

	b     ir.Builder // appends to added
	added ir.Block   // instructions that go before the one at hand
	slots []*ir.Value
	edges map[castKey]*ir.Value
}

type castKey struct {
	value *ir.Value
	to    *ir.Type
	edge  *ir.Block
}

func newRewriter(p *pass) *rewriter {
	r := &rewriter{pass: p, typed: make([]*ir.Value, len(p.constants))}
	r.b.Module, r.b.Block = p.m, &r.added
	return r
}

func (r *rewriter) rewriteModule() {
	for g := range r.m.Globals() {
		switch {
		case g.Init == nil:
		case g.Op == ir.Alias:
			g.Init = r.constantAs(g.Init, g.Type)
		case g.Op == ir.IFunc:
			resolver := r.m.FuncType(r.m.PointerTo(g.Elem, g.Type.Space), nil, false)
			g.Init = r.constantAs(g.Init, r.withPointee(g.Init.Type, resolver))
		default:
			g.Init = r.constantAs(g.Init, g.Elem)
		}
	}
	unsettled := r.m.InstsWith(mayNeedRewriting)
	for i, f := range r.m.Funcs {
		f.Attrs = r.fillAttrs(f.Attrs)
		f.Prefix, f.Prologue, f.Personality = r.constant(f.Prefix), r.constant(f.Prologue), r.constant(f.Personality)
		r.rewriteFunc(f, unsettled[i])
	}
	if r.m.MayHaveNode(func(md *ir.Metadata) bool { return md.Value() != nil && mayChange(md.Value()) }) {
		for md := range r.m.Nodes() {
			md.SetValue(r.constant(md.Value()))
		}
	}
}

// mayNeedRewriting reports false for the commonest instructions, if their operands are exactly what they need.
func mayNeedRewriting(in *ir.Value) bool {
	args := in.Args
	switch {
	case slices.ContainsFunc(args, mayChange):
		return true
	case in.Op == ir.Load:
		return args[0].Type.Elem != in.Type
	case in.Op == ir.Store:
		return args[1].Type.Elem != args[0].Type
	case in.Op == ir.GetElementPtr:
		return args[0].Type.Scalar().Elem != in.Elem
	case in.Op == ir.ICmp:
		return args[0].Type != args[1].Type
	case in.Op == ir.Phi:
		return slices.ContainsFunc(args, func(arg *ir.Value) bool { return arg.Op != ir.Label && arg.Type != in.Type })
	}
	return !in.Op.IsBinary() && in.Op != ir.Alloca && in.Op != ir.Br && in.Op != ir.CondBr && in.Op != ir.FCmp &&
		(!in.Op.IsCast() || in.Op == ir.AddrSpaceCast)
}

// rewriteFunc is given, in order, the instructions that may need it.
func (r *rewriter) rewriteFunc(f *ir.Func, unsettled []*ir.Value) {
	r.b.Func = f
	hasPhis := false
	for _, block := range f.Blocks {
		var insts []*ir.Value
		for i, in := range block.Insts {
			r.added.Insts = r.added.Insts[:0]
			if len(unsettled) > 0 && unsettled[0] == in {
				unsettled, hasPhis = unsettled[1:], hasPhis || in.Op == ir.Phi
				r.rewriteInst(in)
			}
			if insts == nil && len(r.added.Insts) > 0 {
				insts = append(make([]*ir.Value, 0, len(block.Insts)*3/2+2), block.Insts[:i]...)
			}
			if insts != nil {
				insts = append(append(insts, r.added.Insts...), in)
			}
		}
		if insts != nil {
			block.Insts = insts
		}
	}
	if hasPhis {
		r.rewritePhis(f)
	}
	if len(r.slots) > 0 {
		f.Blocks[0].Insts, r.slots = slices.Concat(r.slots, f.Blocks[0].Insts), nil
	}
}

func (r *rewriter) rewriteInst(in *ir.Value) {
	r.b.Pos, r.b.Loc = in.Pos, in.Loc
	for at, arg := range in.Args {
		if mayChange(arg) {
			in.Args[at] = r.constant(arg)
		}
	}
	r.rewrite(in)
}

// need makes operand i of v have the type want.
func (r *rewriter) need(v *ir.Value, i int, want *ir.Type) {
	switch arg := v.Args[i]; {
	case arg.Type == want:
	case !v.IsInst() || r.staysConstant(arg):
		v.Args[i] = r.constantAs(arg, want)
	default:
		v.Args[i] = r.cast(arg, want)
	}
}

// staysConstant reports whether an operand in a function body can take another type with no instruction.
func (r *rewriter) staysConstant(v *ir.Value) bool {
	return v.IsConstant() && (r.rules == llvmRules || !v.IsGlobal() && !v.IsConstExpr())
}

// cast adds instructions that give v another type. An aggregate has no bitcast, so it goes through memory.
func (r *rewriter) cast(v *ir.Value, want *ir.Type) *ir.Value {
	if !want.IsAggregate() {
		return r.b.Inst(ir.BitCast, want, v)
	}
	layout := r.m.Layout()
	slot := r.b.Func.NewValue(ir.Alloca, r.m.PointerTo(v.Type, layout.AllocaSpace), r.m.Int32(1))
	slot.Elem, slot.Align, slot.Pos = v.Type, layout.Align(want), r.b.Pos
	r.slots = append(r.slots, slot)
	r.b.Store(v, slot, slot.Align)
	return r.b.Load(want, r.b.Inst(ir.BitCast, r.withPointee(slot.Type, want), slot), slot.Align)
}

func (r *rewriter) needPointee(v *ir.Value, i int, pointee *ir.Type) {
	t := v.Args[i].Type
	if t.Scalar().Elem != pointee {
		r.need(v, i, r.withPointee(t, pointee))
	}
}

// rewrite covers instructions other than phis, and the copies from which constants are rebuilt.
func (r *rewriter) rewrite(v *ir.Value) {
	switch args := v.Args; v.Op {
	case ir.Ret:
		if len(args) > 0 {
			r.need(v, 0, r.b.Func.Result())
		}
	case ir.Load:
		r.needPointee(v, 0, v.Type)
	case ir.Store:
		slot := args[1].Type.Elem
		if slot != args[0].Type && isShapeless(args[0]) && ir.Same(slot, args[0].Type) {
			r.need(v, 0, slot)
		}
		r.needPointee(v, 1, args[0].Type)
	case ir.AtomicRMW:
		r.needPointee(v, 0, v.Type)
		r.need(v, 1, v.Type)
	case ir.CmpXchg:
		r.needPointee(v, 0, v.Type.Fields[0])
		r.need(v, 1, v.Type.Fields[0])
		r.need(v, 2, v.Type.Fields[0])
	case ir.GetElementPtr:
		r.needPointee(v, 0, v.Elem)
	case ir.ICmp:
		if isShapeless(args[0]) {
			r.need(v, 0, args[1].Type)
		}
		r.need(v, 1, args[0].Type)
	case ir.Call, ir.Invoke, ir.CallBr:
		r.rewriteCall(v)
	default:
		r.rewriteFlow(v)
	}
}

func (r *rewriter) rewriteFlow(v *ir.Value) {
	switch args := v.Args; v.Op {
	case ir.Select:
		r.need(v, 1, v.Type)
		r.need(v, 2, v.Type)
	case ir.Freeze, ir.PtrAuth:
		r.need(v, 0, v.Type)
	case ir.AddrSpaceCast:
		if r.rules == spirvRules {
			r.needPointee(v, 0, v.Type.Scalar().Elem)
		}
	case ir.ExtractElement:
		if v.Type.IsPointer() {
			r.needPointee(v, 0, v.Type.Elem)
		}
	case ir.ShuffleVector:
		if v.Type.Elem.IsPointer() {
			r.needPointee(v, 0, v.Type.Elem.Elem)
			r.needPointee(v, 1, v.Type.Elem.Elem)
		}
	case ir.ExtractValue:
		member := args[0].Type.Indexed(args[1:])
		if member != v.Type {
			r.castResult(v, member)
		}
	case ir.InsertElement, ir.InsertValue:
		r.need(v, 0, v.Type)
		r.need(v, 1, v.Type.Indexed(args[2:]))
	}
}

// castResult turns v into the cast of a copy of it that has the type made.
func (r *rewriter) castResult(v *ir.Value, made *ir.Type) {
	if !v.IsInst() {
		v.Type = made
		return
	}
	inner := r.b.Append(r.b.Func.Clone(v))
	inner.Type = made
	last := r.cast(inner, v.Type)
	r.added.Insts = r.added.Insts[:len(r.added.Insts)-1]
	last.ID = v.ID
	*v = *last
}

// rewritePhis puts each cast at the end of the block that the value comes from.
func (r *rewriter) rewritePhis(f *ir.Func) {
	r.edges = nil
	for _, block := range f.Blocks {
		for _, phi := range block.Phis() {
			for i := 0; i < len(phi.Args); i += 2 {
				switch arg := phi.Args[i]; {
				case arg.Type == phi.Type:
				case r.staysConstant(arg):
					phi.Args[i] = r.constantAs(arg, phi.Type)
				default:
					from := phi.Args[i+1].Block()
					if from.Terminator() == arg {
						splitEdge(&r.b, from, block)
					}
					phi.Args[i] = r.castOnEdge(castKey{arg, phi.Type, phi.Args[i+1].Block()})
				}
			}
		}
	}
}

// castOnEdge makes each cast once, because two edges from one block must bring the same value.
func (r *rewriter) castOnEdge(key castKey) *ir.Value {
	done := r.edges[key]
	if done != nil {
		return done
	}
	from, end := key.edge, key.edge.Terminator()
	if end.Op == ir.CatchSwitch {
		diag.Bail(diag.New(end.Pos, diagnostic.LLVMRelease,
			"a phi needs a pointer cast on an edge from a catchswitch, where none can go").
			In(r.b.Func.Name()).Hint("keep the pointers opaque with --llvm-version=16 or later"))
	}
	r.added.Insts, r.b.Pos, r.b.Loc = r.added.Insts[:0], end.Pos, end.Loc
	cast := r.cast(key.value, key.to)
	from.Insts = append(append(from.Insts[:len(from.Insts)-1], r.added.Insts...), end)
	if r.edges == nil {
		r.edges = map[castKey]*ir.Value{}
	}
	r.edges[key] = cast
	return cast
}

// splitEdge puts an empty block on the edge along which an invoke or callbr gives its result.
func splitEdge(b *ir.Builder, from, to *ir.Block) {
	between, end := b.Func.AddBlock(""), from.Terminator()
	jump := b.Func.NewValue(ir.Br, b.Void, &to.Value)
	jump.Pos, jump.Loc = end.Pos, end.Loc
	between.Insts = []*ir.Value{jump}
	end.Args[slices.Index(end.Args, &to.Value)] = &between.Value
	for _, phi := range to.Phis() {
		phi.Args[slices.Index(phi.Args, &from.Value)] = &between.Value
	}
}
