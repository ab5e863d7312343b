package legalize

import (
	"cmp"
	"strings"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var Atomics = Pass{
	name:   "atomics",
	doc:    "turn atomic operations and fences into SPIR-V's, or into compare-and-swap loops",
	when:   &atomicAccess,
	module: lowerAtomics,
}

var atomicAccess = trigger{
	ops:   []ir.Op{ir.Load, ir.Store, ir.Fence, ir.CmpXchg, ir.AtomicRMW},
	wants: func(_ *Context, in *ir.Value) bool { return in.Order() != ir.NotAtomic },
}

var atomicOpcodes = [ir.NumRMWOps]spvbin.Op{
	ir.RMWXchg: spvbin.OpAtomicExchange, ir.RMWAdd: spvbin.OpAtomicIAdd, ir.RMWSub: spvbin.OpAtomicISub,
	ir.RMWAnd: spvbin.OpAtomicAnd, ir.RMWOr: spvbin.OpAtomicOr, ir.RMWXor: spvbin.OpAtomicXor,
	ir.RMWMax: spvbin.OpAtomicSMax, ir.RMWMin: spvbin.OpAtomicSMin, ir.RMWUMax: spvbin.OpAtomicUMax,
	ir.RMWUMin: spvbin.OpAtomicUMin,
	ir.RMWFAdd: spvbin.OpAtomicFAddEXT, ir.RMWFSub: spvbin.OpAtomicFAddEXT, ir.RMWFMax: spvbin.OpAtomicFMaxEXT,
	ir.RMWFMin: spvbin.OpAtomicFMinEXT,
}

// scopeOf takes a name that it does not know as the widest scope, which is always safe.
func (b builder) scopeOf(in *ir.Value) *ir.Value {
	scope := b.c.Env.WidestScope
	switch strings.TrimSuffix(b.ScopeNames()[in.Scope()], "-one-as") {
	case "singlethread", "work_item":
		scope = spvbin.ScopeInvocation
		if in.Op != ir.Fence {
			scope = b.c.Env.NarrowestAtomicScope
		}
	case "subgroup", "sub_group", "wavefront":
		scope = spvbin.ScopeSubgroup
	case "workgroup", "work_group":
		scope = spvbin.ScopeWorkgroup
	case "device", "agent":
		scope = spvbin.ScopeDevice
	}
	return b.Int32(int(scope))
}

func lowerAtomics(c *Context) {
	c.forEachWanted(&atomicAccess, func(f *ir.Func) {
		c.expandWanted(f, &atomicAccess, lowerAtomic)
		c.Rewrote(f)
	})
	if len(c.widenedSpaces) > 0 && !c.Env.Logical {
		c.alignToWords()
	}
}

// alignToWords gives whole words to the variables that a widened access may be in. An optimiser takes an access that
// is larger than a variable, rounded up to its alignment, for one of other memory.
func (c *Context) alignToWords() {
	word := ir.AlignOf(4)
	raise := func(align *ir.Align, t *ir.Type, space ir.AddrSpace) {
		isReached := c.widenedSpaces[space] || c.widenedSpaces[ir.GenericSpace] && space != ir.ConstantSpace
		if isReached && cmp.Or(*align, c.Layout().Align(t)) < word {
			*align = word
		}
	}
	for _, g := range c.Vars {
		if !g.IsDeclaration() {
			raise(&g.Align, g.Elem, g.Type.Space)
		}
	}
	for _, f := range c.Funcs {
		for in := range f.Insts() {
			if in.Op == ir.Alloca {
				raise(&in.Align, in.Elem, in.Type.Space)
			}
		}
	}
}

// atomic is a builder for the instructions that stand for one atomic operation.
type atomic struct {
	builder

	in, pointer, scope *ir.Value
	t                  *ir.Type // of the value in memory
}

func (a atomic) semantics(order ir.Ordering) *ir.Value {
	return a.Int32(int(builtin.Semantics(order)))
}

func lowerAtomic(b builder, in *ir.Value) *ir.Value {
	a := atomic{builder: b, in: in, scope: b.scopeOf(in)}
	switch in.Op {
	case ir.Fence:
		return b.core(spvbin.OpMemoryBarrier, b.Void, a.scope, a.semantics(in.Order()))
	case ir.Load:
		a.pointer, a.t = in.Args[0], in.Type
	case ir.Store:
		a.pointer, a.t = in.Args[1], in.Args[0].Type
	default:
		a.pointer, a.t = in.Args[0], in.Args[1].Type
	}
	if in.Flags.Has(ir.Elementwise) && a.t.IsVector() {
		return a.laneByLane()
	}
	bits := a.bits()
	if !isNativeWidth(bits) || in.Align != 0 && in.Align.Bytes() < uint64(bits/8) {
		b.c.Refuse("use an aligned value of at most 64 bits",
			"an atomic %s of %s with alignment %d has no SPIR-V form", in.Op, a.t, in.Align.Bytes())
	}
	return a.lower()
}

func (a atomic) bits() int { return int(a.Layout().Bits(a.t)) }

func (a atomic) laneByLane() *ir.Value {
	whole, size := a.in, a.Layout().Size(a.t.Elem)
	return a.build(a.t, func(i int) *ir.Value {
		lane := a.Func.Clone(whole)
		lane.Type, lane.Align = a.t.Elem, alignAt(whole.Align, uint64(i)*size)
		lane.Args[0], lane.Args[1] = a.offset(a.pointer, uint64(i)*size), a.member(whole.Args[1], i)
		return lowerAtomic(a.builder, lane)
	})
}

// hasWidth reports whether the device has atomic operations on a value of this size.
func (a atomic) hasWidth() bool {
	return a.bits() >= 32 || a.bits() == 16 && a.c.Env.Allows(spvbin.ExtINTEL16bitAtomics)
}

// operand returns x as a type that the instructions take: an integer or, if floats may stay, a float.
func (a atomic) operand(x *ir.Value, floats bool) *ir.Value {
	if x.Type.Scalar().IsPointer() {
		x = a.addressOf(x)
	}
	return a.Cast(ir.BitCast, x, a.operandType(floats))
}

func (a atomic) operandType(floats bool) *ir.Type {
	return pick(floats && a.t.IsFloat(), a.t, a.IntType(a.bits()))
}

// value is the inverse of operand.
func (a atomic) value(x *ir.Value) *ir.Value {
	lane := a.t.Scalar()
	if lane.IsPointer() {
		return a.Cast(ir.IntToPtr, a.Cast(ir.BitCast, x, a.ints(a.t, a.Layout().PointerBits(lane.Space))), a.t)
	}
	return a.Cast(ir.BitCast, x, a.t)
}

func (a atomic) lower() *ir.Value {
	in, order := a.in, a.semantics(a.in.Order())
	switch {
	case in.Op == ir.AtomicRMW && a.hasOperation():
		x := a.operand(in.Args[1], true)
		if in.RMW() == ir.RMWFSub {
			x = a.Inst(ir.FNeg, x.Type, x)
		}
		return a.value(a.core(atomicOpcodes[in.RMW()], x.Type, a.pointer, a.scope, order, x))
	case in.Op == ir.AtomicRMW:
		return a.value(a.update(in.Order(), func(old *ir.Value) *ir.Value {
			return a.operand(a.combine(a.value(old), in.Args[1]), false)
		}))
	case in.Op == ir.CmpXchg:
		return a.compareAndSwap()
	case in.Op == ir.Load && a.hasWidth():
		return a.value(a.core(spvbin.OpAtomicLoad, a.operandType(true), a.pointer, a.scope, order))
	case in.Op == ir.Load:
		word, shift := a.enclosingWord()
		return a.value(a.zext(a.op(ir.LShr, a.core(spvbin.OpAtomicLoad, a.I32, word, a.scope, order), shift),
			a.operandType(false)))
	case a.hasWidth():
		return a.core(spvbin.OpAtomicStore, a.Void, a.pointer, a.scope, order, a.operand(in.Args[0], true))
	}
	a.update(in.Order(), func(*ir.Value) *ir.Value { return a.operand(in.Args[0], false) })
	return nil
}

// hasOperation reports whether one instruction does an atomicrmw. Where legalization
// is off, the emitter names the extension that such an instruction needs.
func (a atomic) hasOperation() bool {
	env, opcode := a.c.Env, atomicOpcodes[a.in.RMW()]
	switch {
	case opcode == spvbin.OpNop || a.t.IsVector():
		return false
	case !a.t.IsFloat() || a.in.RMW() == ir.RMWXchg:
		return a.hasWidth()
	case env.NoLegalize || a.t.Kind == ir.BFloatKind && !env.Allows(spvbin.ExtINTEL16bitAtomics):
		return env.NoLegalize
	case opcode != spvbin.OpAtomicFAddEXT:
		return env.Allows(spvbin.ExtEXTShaderAtomicFloatMinMax)
	}
	return env.Allows(pick(a.t.Kind == ir.HalfKind, spvbin.ExtEXTShaderAtomicFloat16Add,
		spvbin.ExtEXTShaderAtomicFloatAdd))
}

func (a atomic) compareAndSwap() *ir.Value {
	expected, wanted := a.operand(a.in.Args[1], false), a.operand(a.in.Args[2], false)
	success, failure := a.in.Order(), a.in.FailOrder()
	switch { // SPIR-V wants failure to be no stronger than success
	case success == ir.OrderRelease && failure == ir.OrderAcquire:
		success = ir.OrderAcqRel
	case failure > success:
		success = failure
	}
	var old *ir.Value
	if a.hasWidth() {
		old = a.core(spvbin.OpAtomicCompareExchange, expected.Type, a.pointer, a.scope, a.semantics(success),
			a.semantics(failure), wanted, expected)
	} else {
		old = a.update(success, func(old *ir.Value) *ir.Value {
			return a.Select(a.Compare(ir.EQ, old, expected), wanted, old)
		})
	}
	return a.join(a.in.Type, a.value(old), a.Compare(ir.EQ, old, expected))
}

// enclosingWord returns the aligned 32 bits that hold the value, and how many bits lie below it.
func (a atomic) enclosingWord() (word, shift *ir.Value) {
	a.c.widenedSpaces[a.pointer.Type.Space] = true
	if a.in.Align.Bytes() >= 4 {
		return a.pointer, a.Int32(0)
	}
	address := a.addressOf(a.pointer)
	offset := a.and(address, a.like(address, 3))
	return a.GEP(0, a.I8, a.pointer, a.neg(offset)), a.shl(a.zext(offset, a.I32), 3)
}

// update replaces the value's bits by change of them, in a compare-and-swap loop, and returns the old bits.
func (a atomic) update(order ir.Ordering, change func(old *ir.Value) *ir.Value) *ir.Value {
	t := a.operandType(false)
	pointer, shift := a.pointer, a.Zero(t)
	if !a.hasWidth() {
		pointer, shift = a.enclosingWord()
	}
	relaxed := a.semantics(ir.OrderMonotonic)
	var old *ir.Value
	a.loop([]*ir.Value{a.core(spvbin.OpAtomicLoad, shift.Type, pointer, a.scope, relaxed)},
		func(state []*ir.Value) ([]*ir.Value, *ir.Value) {
			word := state[0]
			old = a.zext(a.op(ir.LShr, word, shift), t)
			next := change(old)
			if word.Type != t {
				next = a.xor(word, a.op(ir.Shl, a.zext(a.xor(old, next), word.Type), shift))
			}
			seen := a.core(spvbin.OpAtomicCompareExchange, word.Type, pointer, a.scope, a.semantics(order), relaxed,
				next, word)
			return []*ir.Value{seen}, a.Compare(ir.NE, seen, word)
		})
	return old
}

// combine returns what an atomicrmw stores.
func (a atomic) combine(old, x *ir.Value) *ir.Value {
	op := a.in.RMW()
	switch op {
	case ir.RMWXchg:
		return x
	case ir.RMWNand:
		return a.not(a.and(old, x))
	case ir.RMWSub, ir.RMWFSub:
		return a.Binary(pick(op == ir.RMWSub, ir.Sub, ir.FSub), old, x)
	case ir.RMWMax, ir.RMWMin:
		return a.best(winner("s"+op.String()), old, x)
	case ir.RMWUIncWrap:
		return a.choose(a.cmp(ir.UGE, old, x), a.Zero(x.Type), a.add(old, a.like(x, 1)))
	case ir.RMWUDecWrap:
		return a.choose(a.or(a.isZero(old), a.cmp(ir.UGT, old, x)), x, a.sub(old, a.like(x, 1)))
	case ir.RMWUSubCond, ir.RMWUSubSat:
		return a.choose(a.cmp(ir.UGE, old, x), a.sub(old, x), pick(op == ir.RMWUSubCond, old, a.Zero(x.Type)))
	default: // the rest are named as the reductions are
		return reduction(op.String())(a.builder, 0, old, x)
	}
}
