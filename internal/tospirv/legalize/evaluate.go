package legalize

import (
	"github.com/llspv/llspv/internal/llvm/fold"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// The bounds on the evaluation of a module's constructors. Past one, they run on the device.
const (
	maxEvaluatedSteps = 1 << 20 // instructions run, and words of memory touched
	maxEvaluatedDepth = 64      // of calls
)

// evaluator runs a constructor at translation time. It computes with integers and addresses, and only moves other
// values: the device's floating-point arithmetic need not be the host's.
type evaluator struct {
	*Context

	variables map[*ir.Global]*cells
	touched   []*cells // the same, in order
	depth     int
	failed    bool // the constructor does something that only the device can
}

// datum is a value at translation time: a constant that holds no pointer, or an address.
type datum struct {
	constant *ir.Value
	object   *cells // what an address leads into; nil for null and for a number that was made a pointer
	offset   int64
}

// evaluate runs f and puts what it stores in the initializers. If it cannot, it reports false and changes nothing.
func (c *Context) evaluate(f *ir.Func) bool {
	e := &evaluator{Context: c, variables: map[*ir.Global]*cells{}}
	e.call(f, nil)
	initializers := mapped(e.touched, e.initializerOf)
	if e.failed {
		return false
	}
	for i, object := range e.touched {
		if object.isWritten {
			object.global.Init = initializers[i]
			c.Typed = c.Typed && len(object.addresses) == 0
		}
	}
	return true
}

// require fails the evaluation unless a condition holds, and reports whether it may go on.
func (e *evaluator) require(condition bool) bool {
	e.failed = e.failed || !condition
	return !e.failed
}

func (e *evaluator) spendSteps(n uint64) bool {
	e.evaluatedSteps += min(n, maxEvaluatedSteps+1)
	return e.require(e.evaluatedSteps <= maxEvaluatedSteps)
}

// frame holds the values of one call, by ID.
type frame []datum

func (e *evaluator) call(f *ir.Func, args []datum) datum {
	if !e.require(hasFinalBody(f) && e.depth < maxEvaluatedDepth) || !e.spendSteps(uint64(f.NumValues())) {
		return datum{}
	}
	e.depth++
	defer func() { e.depth-- }()
	values := make(frame, f.NumValues())
	for i, param := range f.Params {
		values[param.ID] = args[i]
		e.require(!f.Attrs.OfParam(i).Has(ir.AttrByVal))
	}
	for block := f.Blocks[0]; e.spendSteps(uint64(len(block.Insts))); {
		last := block.Terminator()
		for _, in := range block.Insts[len(block.Phis()) : len(block.Insts)-1] {
			if !e.failed {
				values[in.ID] = e.run(values, in)
			}
		}
		if last.Op == ir.Ret && len(last.Args) > 0 {
			return e.valueOf(values, last.Args[0])
		}
		if last.Op == ir.Ret {
			break
		}
		block = e.branch(values, block)
	}
	return datum{}
}

// branch returns the block that follows another, with its phis set.
func (e *evaluator) branch(values frame, from *ir.Block) *ir.Block {
	last := from.Terminator()
	if !e.require(last.Op == ir.Br || last.Op == ir.CondBr || last.Op == ir.Switch) ||
		!e.spendSteps(uint64(len(last.Args))) {
		return from
	}
	next := last.Args[0]
	if last.Op != ir.Br {
		selector := e.integer(values, last.Args[0])
		next = last.Args[pick(last.Op == ir.CondBr && selector.IsZero(), 2, 1)]
		for i := 2; last.Op == ir.Switch && i < len(last.Args); i += 2 {
			next = pick(last.Args[i] == selector, last.Args[i+1], next)
		}
	}
	phis := next.Block().Phis()
	incoming := make([]datum, len(phis))
	for i, phi := range phis {
		e.spendSteps(uint64(len(phi.Args)))
		for value, block := range phi.Incoming() {
			if block == from {
				incoming[i] = e.valueOf(values, value)
			}
		}
	}
	for i, phi := range phis {
		values[phi.ID] = incoming[i]
	}
	return next.Block()
}

func (e *evaluator) valueOf(values frame, v *ir.Value) datum {
	switch {
	case v.IsLocal():
		return values[v.ID]
	case v.IsGlobal():
		return datum{object: e.cellsOf(v.Global())}
	case v.IsConstExpr():
		return e.run(values, v)
	case v.Type.IsPointer():
		e.require(isNullOrUndefined(v))
		return datum{}
	}
	return datum{constant: v}
}

// integer returns the value of a scalar integer. If it is not known, the evaluation fails, and this gives zero.
func (e *evaluator) integer(values frame, v *ir.Value) *ir.Value {
	c := e.valueOf(values, v).constant
	if !e.require(c != nil && c.Op == ir.ConstInt) {
		return e.Int32(0)
	}
	return c
}

// run computes an instruction or a constant expression.
func (e *evaluator) run(values frame, in *ir.Value) datum {
	operand := func(i int) datum { return e.valueOf(values, in.Args[i]) }
	if !e.require(!in.Flags.Has(ir.Volatile) && !in.Type.IsVector() || in.Op == ir.Load && !in.Flags.Has(ir.Volatile)) {
		return datum{}
	}
	switch in.Op {
	case ir.Alloca:
		return datum{object: e.newCells(e.Layout().Size(in.Elem), e.integer(values, in.Args[0]).Bits())}
	case ir.Load:
		return e.load(operand(0), in.Type)
	case ir.Store:
		e.store(operand(1), in.Args[0].Type, operand(0))
	case ir.GetElementPtr:
		return e.address(values, in)
	case ir.Select:
		return operand(pick(e.integer(values, in.Args[0]).IsZero(), 2, 1))
	case ir.Call:
		return e.runCall(values, in)
	case ir.Fence:
	default:
		return e.compute(values, in)
	}
	return datum{}
}

func (e *evaluator) address(values frame, gep *ir.Value) datum {
	known := ir.Value{Op: gep.Op, Type: gep.Type, Elem: gep.Elem, Args: []*ir.Value{gep.Args[0]}}
	for _, index := range gep.Args[1:] {
		known.Args = append(known.Args, e.integer(values, index))
	}
	address := e.valueOf(values, gep.Args[0])
	if !e.failed {
		address.offset += builder{&ir.Builder{Module: e.Module}, e.Context}.byteOffset(&known).Signed()
	}
	return address
}

// compute does casts, comparisons and arithmetic.
func (e *evaluator) compute(values frame, in *ir.Value) datum {
	if !e.require(in.Op.IsBinary() || in.Op.IsCast() || in.Op == ir.ICmp) {
		return datum{}
	}
	x := e.valueOf(values, in.Args[0])
	switch {
	case in.Type.IsPointer() && in.Op == ir.IntToPtr:
		return datum{offset: int64(e.integer(values, in.Args[0]).Bits())}
	case in.Type.IsPointer():
		e.require(x.object != nil || x.offset == 0 || in.Op == ir.BitCast)
		return x
	case in.Op == ir.PtrToInt && e.require(x.object == nil):
		return datum{constant: e.Number(in.Type, uint64(x.offset))}
	}
	known := ir.Value{Op: in.Op, Pred: in.Pred, Type: in.Type}
	if in.Op == ir.ICmp && in.Args[0].Type.IsPointer() {
		known.Args = e.comparable(x, e.valueOf(values, in.Args[1]))
	} else {
		known.Args = mapped(in.Args, func(arg *ir.Value) *ir.Value { return e.integer(values, arg) })
	}
	if e.failed {
		return datum{}
	}
	result := fold.Scalar(e.Module, &known)
	e.require(result != nil && !result.IsUndefined())
	return datum{constant: result}
}

// comparable returns numbers that compare as two addresses do: both are in one object, or one is null.
func (e *evaluator) comparable(x, y datum) []*ir.Value {
	isPresent := func(d datum) bool {
		return d.object != nil && (d.object.global == nil || !d.object.global.IsDeclaration())
	}
	e.require(x.object == y.object || x == datum{} && isPresent(y) || y == datum{} && isPresent(x))
	number := func(d datum) *ir.Value { return e.Int(e.I64, d.offset+pick[int64](d.object == nil, 0, 1<<40)) }
	return []*ir.Value{number(x), number(y)}
}

func (e *evaluator) runCall(values frame, in *ir.Value) datum {
	callee := directCallee(in)
	if !e.require(callee != nil && ir.Same(callee.Elem, in.Elem)) {
		return datum{}
	}
	name := callee.Intrinsic
	if name.IsDebug() || name.IsLifetime() || name == "llvm.assume" || name == "llvm.invariant.start" {
		return datum{}
	}
	args := mapped(in.CallArgs(), func(arg *ir.Value) datum { return e.valueOf(values, arg) })
	if !isBlockIntrinsic(name) {
		return e.call(callee, args)
	}
	size := e.integer(values, in.Args[3]).Bits()
	e.require(in.Args[4].IsZero())
	if in.Args[2].Type.IsPointer() {
		e.copy(args[0], args[1], size)
	} else {
		e.fill(args[0], byte(e.integer(values, in.Args[2]).Bits()), size)
	}
	return datum{}
}
