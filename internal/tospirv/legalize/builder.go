package legalize

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// builder is an [ir.Builder] with short forms that fold. Expansions are written
// once for every width and operand, and folding keeps the common cases small.
// All take scalars and vectors alike.
type builder struct {
	*ir.Builder

	c *Context
}

func (b builder) add(x, y *ir.Value) *ir.Value { return b.op(ir.Add, x, y) }
func (b builder) sub(x, y *ir.Value) *ir.Value { return b.op(ir.Sub, x, y) }
func (b builder) mul(x, y *ir.Value) *ir.Value { return b.op(ir.Mul, x, y) }
func (b builder) and(x, y *ir.Value) *ir.Value { return b.op(ir.And, x, y) }
func (b builder) or(x, y *ir.Value) *ir.Value  { return b.op(ir.Or, x, y) }
func (b builder) xor(x, y *ir.Value) *ir.Value { return b.op(ir.Xor, x, y) }
func (b builder) not(x *ir.Value) *ir.Value    { return b.xor(x, b.Int(x.Type, -1)) }
func (b builder) neg(x *ir.Value) *ir.Value    { return b.sub(b.Zero(x.Type), x) }

func (b builder) shl(x *ir.Value, n int) *ir.Value  { return b.op(ir.Shl, x, b.like(x, n)) }
func (b builder) lshr(x *ir.Value, n int) *ir.Value { return b.op(ir.LShr, x, b.like(x, n)) }
func (b builder) ashr(x *ir.Value, n int) *ir.Value { return b.op(ir.AShr, x, b.like(x, n)) }

func (b builder) isZero(x *ir.Value) *ir.Value     { return b.cmp(ir.EQ, x, b.Zero(x.Type)) }
func (b builder) isNonzero(x *ir.Value) *ir.Value  { return b.cmp(ir.NE, x, b.Zero(x.Type)) }
func (b builder) isNegative(x *ir.Value) *ir.Value { return b.cmp(ir.SLT, x, b.Zero(x.Type)) }

// like returns n as a constant of x's type.
func (b builder) like(x *ir.Value, n int) *ir.Value { return b.Int(x.Type, int64(n)) }

// ints returns the type of t's shape whose lanes are integers of this width.
func (b builder) ints(t *ir.Type, width int) *ir.Type { return b.Like(t, b.IntType(width)) }

// bit returns 1<<n as a constant of type t.
func (b builder) bit(t *ir.Type, n int) *ir.Value { return b.BigNumber(t, powerOfTwo(n)) }

// lowBits returns the constant of type t with its n lowest bits set.
func (b builder) lowBits(t *ir.Type, n int) *ir.Value {
	mask := powerOfTwo(n)
	return b.BigNumber(t, mask.Sub(mask, big.NewInt(1)))
}

func powerOfTwo(n int) *big.Int { return new(big.Int).SetBit(new(big.Int), n, 1) }

// op adds an integer operator.
func (b builder) op(op ir.Op, x, y *ir.Value) *ir.Value {
	if x.Op == ir.ConstInt && y.Op == ir.ConstInt {
		n := foldUnsigned(op, x.Big(), y.Big(), x.Type.Bits)
		if n != nil {
			return b.BigNumber(x.Type, n)
		}
	}
	switch op {
	case ir.Add, ir.Or, ir.Xor:
		if x.IsZero() {
			return y
		}
		fallthrough
	case ir.Sub, ir.Shl, ir.LShr, ir.AShr:
		if y.IsZero() || x.IsZero() && op != ir.Sub {
			return x
		}
	case ir.And, ir.Mul:
		if x.IsZero() || y.IsZero() {
			return b.Zero(x.Type)
		}
		if y.Op == ir.ConstInt && y == b.like(y, pick(op == ir.And, -1, 1)) {
			return x
		}
	}
	return b.Binary(op, x, y)
}

// foldUnsigned returns nil for what it does not fold.
func foldUnsigned(op ir.Op, x, y *big.Int, width int) *big.Int {
	inRange := y.IsInt64() && y.Int64() < int64(width)
	switch {
	case op == ir.Add:
		return x.Add(x, y)
	case op == ir.Sub:
		return x.Sub(x, y)
	case op == ir.Mul:
		return x.Mul(x, y)
	case op == ir.And:
		return x.And(x, y)
	case op == ir.Or:
		return x.Or(x, y)
	case op == ir.Xor:
		return x.Xor(x, y)
	case op == ir.URem && y.Sign() != 0:
		return x.Rem(x, y)
	case op == ir.Shl && inRange:
		return x.Lsh(x, uint(y.Int64()))
	case op == ir.LShr && inRange:
		return x.Rsh(x, uint(y.Int64()))
	}
	return nil
}

// cmp adds a comparison.
func (b builder) cmp(pred ir.Pred, x, y *ir.Value) *ir.Value {
	constants := x.Op == ir.ConstInt && y.Op == ir.ConstInt
	switch {
	case constants && (pred == ir.EQ || pred == ir.NE):
		return b.Bool((x == y) == (pred == ir.EQ))
	case pred == ir.ULT && (x == y || y.IsZero()):
		return b.Zero(b.Like(x.Type, b.I1))
	}
	return b.Compare(pred, x, y)
}

// choose adds a select.
func (b builder) choose(cond, x, y *ir.Value) *ir.Value {
	switch {
	case cond.IsZero():
		return y
	case cond.Op == ir.ConstInt || x == y:
		return x
	}
	return b.Select(cond, x, y)
}

// resize converts integers to t; extend is ZExt or SExt.
func (b builder) resize(extend ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	if x.Op != ir.ConstInt {
		return b.Resize(extend, x, t)
	}
	n := x.Big()
	if extend == ir.SExt && n.Bit(x.Type.Bits-1) == 1 {
		n.Sub(n, powerOfTwo(x.Type.Bits))
	}
	return b.BigNumber(t, n)
}

func (b builder) zext(x *ir.Value, t *ir.Type) *ir.Value { return b.resize(ir.ZExt, x, t) }
func (b builder) sext(x *ir.Value, t *ir.Type) *ir.Value { return b.resize(ir.SExt, x, t) }

// bitsOf returns numbers as integers of the same width.
func (b builder) bitsOf(x *ir.Value) *ir.Value {
	return b.Cast(ir.BitCast, x, b.ints(x.Type, widthOf(x)))
}

// addressOf returns pointers as integers.
func (b builder) addressOf(p *ir.Value) *ir.Value {
	return b.Cast(ir.PtrToInt, p, b.ints(p.Type, b.Layout().PointerBits(p.Type.Scalar().Space)))
}

// indexType returns the type of offsets from a pointer.
func (b builder) indexType(p *ir.Value) *ir.Type {
	return b.IntType(b.Layout().IndexBits(p.Type.Scalar().Space))
}

// offset returns p plus a number of bytes that stays inside its object.
func (b builder) offset(p *ir.Value, bytes uint64) *ir.Value {
	if bytes == 0 {
		return p
	}
	return b.GEP(ir.InBounds, b.I8, p, b.Number(b.indexType(p), bytes))
}

// alignAt returns what is known of the alignment at an offset from an aligned address.
func alignAt(align ir.Align, offset uint64) ir.Align {
	if offset == 0 {
		return align
	}
	return min(align, ir.AlignOf(offset))
}

// maxLookBack bounds the search in member, which keeps it linear.
const maxLookBack = 64

// member returns member i of a vector or aggregate, without an instruction if x was built from it.
func (b builder) member(x *ir.Value, i int) *ir.Value {
	for range maxLookBack {
		if x.Op != ir.InsertElement && x.Op != ir.InsertValue || len(x.Args) != 3 || x.Args[2].Op != ir.ConstInt {
			break
		}
		if x.Args[2].Bits() == uint64(i) {
			return x.Args[1]
		}
		x = x.Args[0]
	}
	constant := b.Member(x, uint64(i))
	if constant != nil {
		return constant
	}
	if x.Type.IsVector() { // with the index that LLVM's optimiser would give it
		return b.Inst(ir.ExtractElement, x.Type.Elem, x, b.Int(b.I64, int64(i)))
	}
	return b.Extract(x, i)
}

// lane returns lane i of a vector, and anything else as it is.
func (b builder) lane(x *ir.Value, i int) *ir.Value {
	if x.Type.IsVector() {
		return b.member(x, i)
	}
	return x
}

// members returns all the members of a vector or aggregate.
func (b builder) members(x *ir.Value) []*ir.Value {
	return b.each(x.Type, func(i int) *ir.Value { return b.member(x, i) })
}

// each returns a value for each member of t.
func (b builder) each(t *ir.Type, value func(int) *ir.Value) []*ir.Value {
	return generate(b.c.countMembers(t), value)
}

// join returns the vector or aggregate of these members.
func (b builder) join(t *ir.Type, members ...*ir.Value) *ir.Value {
	if !slices.ContainsFunc(members, func(v *ir.Value) bool { return !v.IsConstant() }) {
		return b.Aggregate(t, members)
	}
	result := b.Undef(t)
	for i, member := range members {
		result = b.Insert(result, member, i)
	}
	return result
}

// build returns the vector or aggregate whose member i is value(i).
func (b builder) build(t *ir.Type, value func(int) *ir.Value) *ir.Value {
	return b.join(t, b.each(t, value)...)
}

// splat returns the scalar x in each lane of t's shape.
func (b builder) splat(t *ir.Type, x *ir.Value) *ir.Value {
	if !t.IsVector() {
		return x
	}
	return b.build(b.Like(t, x.Type), func(int) *ir.Value { return x })
}
