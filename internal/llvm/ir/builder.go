package ir

import "github.com/llspv/llspv/internal/base/diag"

// Builder appends instructions to a block. It folds nothing. It embeds the
// module, so types and constants are at hand.
type Builder struct {
	*Module

	Func  *Func
	Block *Block
	Pos   diag.Pos  // given to each new instruction
	Loc   *Metadata // likewise
}

// NewBuilder returns a builder for f with no current block.
func NewBuilder(f *Func) *Builder { return &Builder{Module: f.Module, Func: f} }

// Start adds a block from Func.NewBlock to the function, after those added so far, and makes it current.
func (b *Builder) Start(block *Block) {
	b.Func.Blocks = append(b.Func.Blocks, block)
	b.Block = block
}

// Append adds an instruction that is in no block.
func (b *Builder) Append(in *Value) *Value {
	b.Block.Insts = append(b.Block.Insts, in)
	return in
}

// Inst adds any instruction. [Op] gives the order of args.
func (b *Builder) Inst(op Op, t *Type, args ...*Value) *Value {
	in := b.Func.NewValue(op, t, args...)
	in.Pos, in.Loc = b.Pos, b.Loc
	return b.Append(in)
}

// Binary adds a binary operator.
func (b *Builder) Binary(op Op, x, y *Value) *Value { return b.Inst(op, x.Type, x, y) }

// Compare adds the icmp or fcmp that pred belongs to.
func (b *Builder) Compare(pred Pred, x, y *Value) *Value {
	op := ICmp
	if pred <= FTrue {
		op = FCmp
	}
	in := b.Inst(op, b.Like(x.Type, b.I1), x, y)
	in.Pred = pred
	return in
}

// Cast adds a conversion, or returns x if it has type t already.
func (b *Builder) Cast(op Op, x *Value, t *Type) *Value {
	if x.Type == t {
		return x
	}
	return b.Inst(op, t, x)
}

// Resize truncates integers to t, or widens them with extend, which is ZExt or SExt.
func (b *Builder) Resize(extend Op, x *Value, t *Type) *Value {
	if t.Scalar().Bits < x.Type.Scalar().Bits {
		return b.Inst(Trunc, t, x)
	}
	return b.Cast(extend, x, t)
}

// Select adds a select.
func (b *Builder) Select(cond, x, y *Value) *Value { return b.Inst(Select, x.Type, cond, x, y) }

// Alloca adds an alloca of one t in address space 0.
func (b *Builder) Alloca(t *Type, align Align) *Value {
	in := b.Inst(Alloca, b.addressType(t, 0), b.Int32(1))
	in.Elem, in.Align = t, align
	return in
}

// Load adds a load.
func (b *Builder) Load(t *Type, pointer *Value, align Align) *Value {
	in := b.Inst(Load, t, pointer)
	in.Align = align
	return in
}

// Store adds a store.
func (b *Builder) Store(value, pointer *Value, align Align) *Value {
	in := b.Inst(Store, b.Void, value, pointer)
	in.Align = align
	return in
}

// GEPType returns the type of a getelementptr with these Args, or nil if the
// indices do not fit elem. It has a hint if the base pointer has one.
func (m *Module) GEPType(elem *Type, args []*Value) *Type {
	base, reached := args[0].Type.Scalar(), elem.Indexed(args[min(2, len(args)):])
	if reached == nil {
		return nil
	}
	if base.Elem != nil {
		base = m.PointerTo(reached, base.Space)
	}
	for _, arg := range args {
		if arg.Type.IsVector() {
			return m.Like(arg.Type, base)
		}
	}
	return base
}

// GEP adds a getelementptr.
func (b *Builder) GEP(flags Flags, elem *Type, pointer *Value, indices ...*Value) *Value {
	in := b.headed(GetElementPtr, nil, pointer, indices)
	in.Type, in.Elem, in.Flags = b.GEPType(elem, in.Args), elem, flags
	return in
}

func (b *Builder) headed(op Op, t *Type, first *Value, rest []*Value) *Value {
	in := b.Inst(op, t)
	in.Args = b.Operands(1 + len(rest))
	in.Args[0] = first
	copy(in.Args[1:], rest)
	return in
}

// Call adds a direct call, with the callee's type and calling convention.
func (b *Builder) Call(callee *Func, args ...*Value) *Value {
	in := b.headed(Call, callee.Result(), &callee.Value, args)
	in.Elem = callee.Elem
	in.SetCallConv(callee.CallConv())
	return in
}

// Extract adds an extractelement or extractvalue of member i.
func (b *Builder) Extract(x *Value, i int) *Value {
	op := ExtractValue
	if x.Type.IsVector() {
		op = ExtractElement
	}
	return b.Inst(op, x.Type.Member(uint64(i)), x, b.Int32(i))
}

// Insert adds an insertelement or insertvalue at member i.
func (b *Builder) Insert(x, member *Value, i int) *Value {
	op := InsertValue
	if x.Type.IsVector() {
		op = InsertElement
	}
	return b.Inst(op, x.Type, x, member, b.Int32(i))
}

// Shuffle adds a shufflevector. A negative lane is poison.
func (b *Builder) Shuffle(x, y *Value, lanes []int) *Value {
	mask := make([]*Value, len(lanes))
	for i, lane := range lanes {
		mask[i] = b.Int32(lane)
		if lane < 0 {
			mask[i] = b.Poison(b.I32)
		}
	}
	return b.Inst(ShuffleVector, b.Vector(x.Type.Elem, len(lanes)), x, y,
		b.Aggregate(b.Vector(b.I32, len(lanes)), mask))
}

// Phi adds a phi with no edges; see [Value.AddIncoming].
func (b *Builder) Phi(t *Type) *Value { return b.Inst(Phi, t) }

// Br adds a branch.
func (b *Builder) Br(target *Block) *Value { return b.Inst(Br, b.Void, &target.Value) }

// CondBr adds a conditional branch.
func (b *Builder) CondBr(cond *Value, ifTrue, ifFalse *Block) *Value {
	return b.Inst(CondBr, b.Void, cond, &ifTrue.Value, &ifFalse.Value)
}

// Ret adds a return, of nothing or of one value.
func (b *Builder) Ret(value ...*Value) *Value { return b.Inst(Ret, b.Void, value...) }
