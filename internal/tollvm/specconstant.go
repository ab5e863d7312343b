package tollvm

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/fold"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// specOperation translates the operation in an OpSpecConstantOp as any other,
// in a function of its own, and folds the instructions that come of it.
func (t *translator) specOperation(def spvbin.Inst) *ir.Value {
	in := t.operationIn(def)
	if t.folder == nil {
		t.folder = &ir.Func{Module: t.m}
	}
	outer := t.b
	t.b = ir.NewBuilder(t.folder)
	t.b.Block = t.folder.NewBlock("")
	result := t.operation(in)
	insts := t.b.Block.Insts
	t.b = outer

	folded := make(map[*ir.Value]*ir.Value, len(insts))
	resolve := func(v *ir.Value) *ir.Value { return cmp.Or(folded[v], v) }
	for _, inst := range insts {
		if t.directed && mayRound(inst.Op) {
			t.unsupported("a constant %s under an execution mode for rounding", in.Op)
		}
		t.m.MapOperands(inst, resolve)
		folded[inst] = t.fold(inst)
	}
	return resolve(result)
}

// operationIn returns the instruction that an OpSpecConstantOp holds.
func (t *bodyReader) operationIn(def spvbin.Inst) spvbin.Inst {
	op := spvbin.Op(def.Operands[2])
	if def.Operands[2] > 0xffff || !isSpecOperation(op) {
		t.invalid("cannot hold %s", op)
	}
	in := spvbin.Inst{Op: op, Operands: slices.Concat(def.Operands[:2], def.Operands[3:]), At: def.At}
	t.need(in.Operands, leastOperands(op.Info()))
	return in
}

// folding reports whether instructions go to an OpSpecConstantOp, whose operands are constants.
func (t *bodyReader) folding() bool { return t.b == nil || t.b.Func == t.folder }

func isSpecOperation(op spvbin.Op) bool {
	switch op {
	case spvbin.OpAccessChain, spvbin.OpInBoundsAccessChain, spvbin.OpPtrAccessChain, spvbin.OpInBoundsPtrAccessChain,
		spvbin.OpUntypedAccessChainKHR, spvbin.OpUntypedInBoundsAccessChainKHR,
		spvbin.OpUntypedPtrAccessChainKHR, spvbin.OpUntypedInBoundsPtrAccessChainKHR,
		spvbin.OpVectorShuffle, spvbin.OpCompositeExtract, spvbin.OpCompositeInsert,
		spvbin.OpCooperativeMatrixLengthKHR,
		spvbin.OpPtrCastToCrossWorkgroupINTEL, spvbin.OpCrossWorkgroupCastToPtrINTEL:
		return true
	case spvbin.OpSatConvertSToU, spvbin.OpSatConvertUToS, spvbin.OpGenericCastToPtrExplicit:
		return false
	default:
		return op >= spvbin.OpConvertFToU && op <= spvbin.OpFMod && op.Info() != nil ||
			op >= spvbin.OpLogicalEqual && op <= spvbin.OpNot && op.Info() != nil
	}
}

// fold returns the constant that an instruction with constant operands gives:
// a plain one if it can, and otherwise an expression.
func (t *bodyReader) fold(in *ir.Value) *ir.Value {
	var c *ir.Value
	switch args := in.Args; {
	case in.Op == ir.ExtractValue || in.Op == ir.ExtractElement:
		c = t.foldExtract(args[0], args[1:])
	case in.Op == ir.InsertValue || in.Op == ir.InsertElement:
		c = t.foldInsert(args[0], args[1], args[2:])
	case in.Op == ir.ShuffleVector:
		c = t.foldShuffle(in)
	case in.Op == ir.Select && args[0].Op == ir.ConstInt:
		c = args[2-args[0].Bits()&1]
	case in.Op == ir.BitCast:
		c = t.foldBitcast(args[0], in.Type)
	case in.Op == ir.GetElementPtr:
		if (!t.typed || len(args) == 2) && in.Type.IsPointer() && ir.Same(in.Type, args[0].Type) &&
			!slices.ContainsFunc(args[1:], func(index *ir.Value) bool { return !index.IsZero() }) {
			return t.retyped(args[0], in.Type)
		}
	case in.Type.IsVector():
		c = t.foldLanes(in)
	default:
		c = fold.Scalar(t.m, in)
	}
	if c != nil {
		t.checkType(c, in.Type)
		return c
	}
	if in.Op == ir.Call {
		t.unsupported("this operation on an address")
	}
	return t.m.Expr(ir.Value{Op: in.Op, Pred: in.Pred, Flags: in.Flags, Type: in.Type, Elem: in.Elem, Args: in.Args})
}

// foldInstruction replaces the block's last instruction by its value if it only
// computes on small plain constants. llvm-spirv does so, and its users' tests expect it.
func (t *bodyReader) foldInstruction(e entry, in *ir.Value) *ir.Value {
	switch {
	case !isPlain(in.Args[0]), in.Type.Scalar().IsFloat() && e.HasLinks(): // a decoration may round another way
		return in
	case t.hasFloatModes() && in.Args[0].Type.Scalar().IsFloat():
		return in
	case in.Op.IsBinary(), in.Op == ir.ICmp, in.Op == ir.FCmp, in.Op == ir.Select:
	case in.Op == ir.InsertValue && len(in.Args) == 3, in.Op == ir.ExtractValue:
	default:
		return in
	}
	if slices.ContainsFunc(in.Args,
		func(arg *ir.Value) bool { return !isPlain(arg) || arg.IsUndefined() && in.Op < ir.ExtractValue }) {
		return in
	}
	c := t.fold(in)
	if !isPlain(c) || c.Op == ir.Poison {
		return in
	}
	t.b.Block.Insts = t.b.Block.Insts[:len(t.b.Block.Insts)-1]
	return c
}

func isPlain(c *ir.Value) bool {
	const mostMembers = 16
	if c.Op < ir.ConstInt || c.Op > ir.ConstData || c.Type.NumMembers() > mostMembers {
		return false
	}
	return !slices.ContainsFunc(c.Args, func(member *ir.Value) bool {
		return member.Op < ir.ConstInt || member.Op > ir.Poison
	})
}

// members returns those of a composite constant, or nil for an expression.
func (t *bodyReader) members(c *ir.Value) []*ir.Value {
	if t.m.Member(c, 0) == nil {
		return nil
	}
	t.expand(c.Type.NumMembers())
	members := make([]*ir.Value, c.Type.NumMembers())
	for i := range members {
		members[i] = t.m.Member(c, uint64(i))
	}
	return members
}

func (t *bodyReader) foldExtract(c *ir.Value, indices []*ir.Value) *ir.Value {
	for ; c != nil && len(indices) > 0; indices = indices[1:] {
		c = t.m.Member(c, indices[0].Bits())
	}
	return c
}

func (t *bodyReader) foldInsert(c, member *ir.Value, indices []*ir.Value) *ir.Value {
	if len(indices) == 0 {
		return member
	}
	members, at := t.members(c), indices[0].Bits()
	if at >= uint64(len(members)) {
		return nil
	}
	members[at] = t.foldInsert(members[at], member, indices[1:])
	if members[at] == nil {
		return nil
	}
	return t.aggregate(c.Type, members)
}

func (t *bodyReader) foldShuffle(in *ir.Value) *ir.Value {
	source, lanes := slices.Concat(t.members(in.Args[0]), t.members(in.Args[1])), t.members(in.Args[2])
	if len(source) != 2*in.Args[0].Type.Lanes() {
		return nil
	}
	for i, lane := range lanes {
		lanes[i] = t.m.Undef(in.Type.Elem)
		if !lane.IsUndefined() {
			lanes[i] = source[lane.Bits()]
		}
	}
	return t.aggregate(in.Type, lanes)
}

// foldBitcast folds casts between numbers of one shape. LLVM keeps the others as expressions.
func (t *bodyReader) foldBitcast(c *ir.Value, typ *ir.Type) *ir.Value {
	isNumber := c.Op == ir.ConstInt || c.Op == ir.ConstFloat
	switch {
	case isNumber && (typ.IsInteger() || typ.IsFloat()) && typ.Bits == c.Type.Bits:
		return t.m.BigNumber(typ, c.Big())
	case typ == c.Type:
		return c
	case typ.IsPointer() && ir.Same(typ, c.Type):
		return t.retyped(c, typ)
	case typ.IsVector() && c.Type.IsVector() && typ.Len == c.Type.Len:
		return t.foldLanes(&ir.Value{Op: ir.BitCast, Type: typ, Args: []*ir.Value{c}})
	}
	return t.foldRegrouping(c, typ)
}

// foldRegrouping folds a bitcast that changes the number of lanes; the first lane holds the lowest bits.
func (t *bodyReader) foldRegrouping(c *ir.Value, typ *ir.Type) *ir.Value {
	from, to := c.Type.Scalar(), typ.Scalar()
	if to.Bits == 0 || from.Bits*c.Type.Lanes() != to.Bits*typ.Lanes() || to.Bits*typ.Lanes() > limit.IntBits {
		return nil
	}
	lanes := []*ir.Value{c}
	if c.Type.IsVector() {
		lanes = t.members(c)
	}
	if len(lanes) == 0 {
		return nil
	}
	bits := new(big.Int)
	for _, lane := range slices.Backward(lanes) {
		if lane.Op != ir.ConstInt && lane.Op != ir.ConstFloat {
			return nil
		}
		bits.Or(bits.Lsh(bits, uint(from.Bits)), lane.Big())
	}
	if !typ.IsVector() {
		return t.m.BigNumber(typ, bits)
	}
	t.expand(typ.Len)
	lanes = make([]*ir.Value, typ.Len)
	for i := range lanes {
		lanes[i] = t.m.BigNumber(to, bits)
		bits.Rsh(bits, uint(to.Bits))
	}
	return t.m.Aggregate(typ, lanes)
}

// foldLanes folds an operation on vectors lane by lane.
func (t *bodyReader) foldLanes(in *ir.Value) *ir.Value {
	t.expand(in.Type.Len)
	lanes := make([]*ir.Value, in.Type.Len)
	for i := range lanes {
		lane := ir.Value{Op: in.Op, Pred: in.Pred, Type: in.Type.Elem, Args: slices.Clone(in.Args)}
		for at, arg := range lane.Args {
			if !arg.Type.IsVector() {
				continue
			}
			lane.Args[at] = t.m.Member(arg, uint64(i))
			if lane.Args[at] == nil || arg.Type.Len != in.Type.Len {
				return nil
			}
		}
		lanes[i] = t.fold(&lane)
	}
	return t.m.Aggregate(in.Type, lanes)
}
