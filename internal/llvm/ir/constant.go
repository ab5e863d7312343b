package ir

import (
	"encoding/binary"
	"math/big"
	"slices"
)

type constantTable struct {
	count int32
	all   internTable[Value]
}

// rawBytes holds the elements of a ConstData, little-endian, or a wide number, big-endian.
type rawBytes string

// InRange limits what a getelementptr expression may reach: byte offsets from
// its result or, as before LLVM 19, the member that one index selects.
type InRange struct {
	Start, End int64
	Index      int // the marked index, from 1; 0 if Start and End apply
}

// NumConstants bounds the IDs of constants and globals.
func (m *Module) NumConstants() int { return int(m.constants.count) }

func (m *Module) constantID() int32 {
	if m.shared != nil {
		return inWhole(m, (*Module).constantID)
	}
	m.constants.count++
	return m.constants.count - 1
}

func (m *Module) newConstant(op Op, t *Type) *Value {
	v := m.slabs.values.one()
	v.Op, v.Type, v.ID = op, t, m.constantID()
	return v
}

func (m *Module) scalar(op Op, t *Type, bits uint64) *Value {
	sum := m.hasher.start.add(uint64(t.ID)<<8 | uint64(op)).add(bits)
	v := m.constants.all.find(sum, func(v *Value) bool {
		return v.Bits() == bits && v.Type == t && v.Op == op && v.rare().payload == nil
	})
	switch {
	case v != nil:
		return v
	case m.shared != nil:
		v = inWhole(m, func(whole *Module) *Value { return whole.scalar(op, t, bits) })
	default:
		v = m.newConstant(op, t)
		m.detail(v).bits = bits
	}
	m.constants.all.add(sum, v)
	return v
}

// compound interns a constant that has operands or bytes.
func (m *Module) compound(shape *Value, data rawBytes) *Value {
	sum := m.hasher.start.add(uint64(shape.Type.ID)<<16 | uint64(shape.Op)<<8 | uint64(shape.Pred)).add(uint64(shape.Flags))
	if shape.Elem != nil {
		sum = sum.add(uint64(shape.Elem.ID))
	}
	for _, arg := range shape.Args {
		sum = sum.add(uint64(arg.ID))
	}
	sum = m.hasher.addText(sum, string(data))
	v := m.constants.all.find(sum, func(v *Value) bool {
		return v.Op == shape.Op && v.Type == shape.Type && v.Pred == shape.Pred && v.Flags == shape.Flags &&
			v.Elem == shape.Elem &&
			slices.Equal(v.Args, shape.Args) && v.Data() == string(data)
	})
	switch {
	case v != nil:
		return v
	case m.shared != nil:
		v = inWhole(m, func(whole *Module) *Value { return whole.compound(shape, data) })
	default:
		v = m.newCompound(shape, data)
	}
	m.constants.all.add(sum, v)
	return v
}

func (m *Module) newCompound(shape *Value, data rawBytes) *Value {
	v := m.newConstant(shape.Op, shape.Type)
	v.Pred, v.Flags, v.Elem = shape.Pred, shape.Flags, shape.Elem
	v.Args = m.CopyOperands(shape.Args)
	if data != "" {
		*m.detail(v) = details{bits: shape.Bits(), payload: data}
	}
	return v
}

// Number returns the integer or floating-point constant with this bit pattern,
// cut to the type's width. For a vector type it is the value in every lane.
func (m *Module) Number(t *Type, bits uint64) *Value {
	if t.IsVector() {
		return m.Splat(t, m.Number(t.Elem, bits))
	}
	if t.Bits < 64 {
		bits &= 1<<t.Bits - 1
	}
	return m.scalar(numberOp(t), t, bits)
}

func numberOp(t *Type) Op {
	if t.IsFloat() {
		return ConstFloat
	}
	return ConstInt
}

// BigNumber is Number for any width. A negative n is taken in two's complement.
func (m *Module) BigNumber(t *Type, n *big.Int) *Value {
	if t.IsVector() {
		return m.Splat(t, m.BigNumber(t.Elem, n))
	}
	if n.Sign() < 0 || n.BitLen() > t.Bits {
		mask := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits))
		n = mask.And(mask.Sub(mask, big.NewInt(1)), n)
	}
	if n.IsUint64() {
		return m.Number(t, n.Uint64())
	}
	bytes := n.Bytes()
	shape := Value{Op: numberOp(t), Type: t}
	shape.SetBits(binary.BigEndian.Uint64(bytes[len(bytes)-8:]))
	return m.compound(&shape, rawBytes(bytes))
}

// Int returns n as a constant of an integer type, or in every lane of a vector of them.
func (m *Module) Int(t *Type, n int64) *Value {
	if n < 0 && t.Scalar().Bits > 64 {
		return m.BigNumber(t, big.NewInt(n))
	}
	return m.Number(t, uint64(n))
}

// Int32 returns n as an i32.
func (m *Module) Int32(n int) *Value { return m.Number(m.I32, uint64(n)) }

// Bool returns true or false as an i1.
func (m *Module) Bool(b bool) *Value {
	if b {
		return m.Number(m.I1, 1)
	}
	return m.Number(m.I1, 0)
}

// Zero returns the zero, null, none or zeroinitializer of a type.
func (m *Module) Zero(t *Type) *Value {
	if t.Kind == IntKind || t.Kind == ByteKind || t.IsFloat() {
		return m.Number(t, 0)
	}
	return m.scalar(ConstZero, t, 0)
}

// Undef returns the undef of a type.
func (m *Module) Undef(t *Type) *Value { return m.scalar(Undef, t, 0) }

// Poison returns the poison of a type.
func (m *Module) Poison(t *Type) *Value { return m.scalar(Poison, t, 0) }

// Splat returns the vector with the constant c in every lane, or c itself if t is no vector.
func (m *Module) Splat(t *Type, c *Value) *Value {
	switch {
	case !t.IsVector():
		return c
	case t.Scalable || c.IsZero():
		return m.Aggregate(t, []*Value{c})
	}
	return m.Aggregate(t, slices.Repeat([]*Value{c}, t.Lanes()))
}

// Aggregate returns the struct, array or vector of these constants, in its one
// canonical form: ConstZero, Undef, Poison, ConstData or ConstAggregate.
func (m *Module) Aggregate(t *Type, members []*Value) *Value {
	zero, undef, poison, numbers := true, true, true, true
	for _, c := range members {
		zero, undef, poison = zero && c.IsZero(), undef && c.Op == Undef, poison && c.Op == Poison
		numbers = numbers && (c.Op == ConstInt || c.Op == ConstFloat)
	}
	switch {
	case zero:
		return m.Zero(t)
	case undef:
		return m.Undef(t)
	case poison:
		return m.Poison(t)
	case numbers && t.Kind == ArrayKind && t.Elem.IsDataElement():
		size := t.Elem.Bits / 8
		data := make([]byte, 0, size*len(members)+8)
		for _, c := range members {
			data = binary.LittleEndian.AppendUint64(data, c.Bits())[:len(data)+size]
		}
		return m.Data(t, string(data))
	}
	return m.compound(&Value{Op: ConstAggregate, Type: t, Args: members}, "")
}

// IsDataElement reports whether an array of t, all numbers, is held as ConstData.
func (t *Type) IsDataElement() bool {
	return (t.Kind == IntKind || t.Kind == ByteKind || t.IsFloat()) &&
		(t.Bits == 8 || t.Bits == 16 || t.Bits == 32 || t.Bits == 64)
}

// Data returns the array of type t whose elements are in data, little-endian.
func (m *Module) Data(t *Type, data string) *Value {
	for i := range len(data) {
		if data[i] != 0 {
			return m.compound(&Value{Op: ConstData, Type: t}, rawBytes(data))
		}
	}
	return m.Zero(t)
}

// Expr returns the constant with shape's Op, Type, Elem, Pred, Flags and Args: a
// constant expression, or a BlockAddress, DSOLocalEquivalent, NoCFI or PtrAuth. It folds nothing.
func (m *Module) Expr(shape Value) *Value {
	if shape.Op >= Ret {
		shape.Flags |= ConstExpr
	}
	return m.compound(&shape, "")
}

// WithInRange returns a getelementptr expression with the mark added. The result is not interned.
func (m *Module) WithInRange(gep *Value, mark InRange) *Value {
	v := m.newConstant(gep.Op, gep.Type)
	v.Flags, v.Elem, v.Args = gep.Flags, gep.Elem, gep.Args
	m.detail(v).payload = &mark
	return v
}

// WithParts returns a constant like c, which has Args, but with this type, element type and operands.
func (m *Module) WithParts(c *Value, t, elem *Type, args []*Value) *Value {
	if c.Op == ConstAggregate {
		return m.Aggregate(t, args)
	}
	v := m.Expr(Value{Op: c.Op, Pred: c.Pred, Flags: c.Flags, Type: t, Elem: elem, Args: args})
	mark := c.InRange()
	if mark != nil {
		return m.WithInRange(v, *mark)
	}
	return v
}

// Member returns member i of a struct, array or vector constant, or nil if c is an expression or has no such member.
func (m *Module) Member(c *Value, i uint64) *Value {
	t := c.Type.Member(i)
	if t == nil {
		return nil
	}
	switch c.Op {
	case ConstZero:
		return m.Zero(t)
	case Undef, Poison:
		return m.scalar(c.Op, t, 0)
	case ConstData:
		return m.Number(t, c.DataBits(int(i)))
	case ConstAggregate:
		return c.Args[min(i, uint64(len(c.Args)-1))]
	default:
		return nil
	}
}
