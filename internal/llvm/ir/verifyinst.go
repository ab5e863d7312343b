package ir

import "math"

// opShape says how many operands an op takes, which flags it may have, and whether it has no result.
type opShape struct {
	least, most int32
	flags       Flags
	void        bool
}

const (
	many      = math.MaxInt32
	wrapFlags = NUW | NSW
)

var opShapes = [NumOps]opShape{
	Ret: {0, 1, 0, true}, Br: {1, 1, 0, true}, CondBr: {3, 3, 0, true}, Switch: {2, many, 0, true},
	IndirectBr: {1, many, 0, true}, Invoke: {3, many, 0, false}, CallBr: {2, many, 0, false},
	Resume: {1, 1, 0, true}, CatchSwitch: {2, many, HasUnwind, false}, CatchRet: {2, 2, 0, true},
	CleanupRet: {1, 2, HasUnwind, true}, Unreachable: {0, 0, 0, true},

	FNeg: {1, 1, FastMath, false}, FAdd: {2, 2, FastMath, false}, FSub: {2, 2, FastMath, false},
	FMul: {2, 2, FastMath, false}, FDiv: {2, 2, FastMath, false}, FRem: {2, 2, FastMath, false},
	Add: {2, 2, wrapFlags, false}, Sub: {2, 2, wrapFlags, false}, Mul: {2, 2, wrapFlags, false},
	Shl:  {2, 2, wrapFlags, false},
	UDiv: {2, 2, Exact, false}, SDiv: {2, 2, Exact, false}, LShr: {2, 2, Exact, false}, AShr: {2, 2, Exact, false},
	URem: {2, 2, 0, false}, SRem: {2, 2, 0, false}, And: {2, 2, 0, false}, Or: {2, 2, Disjoint, false},
	Xor: {2, 2, 0, false},

	Trunc: {1, 1, wrapFlags, false}, ZExt: {1, 1, NonNeg, false}, SExt: {1, 1, 0, false},
	FPToUI: {1, 1, 0, false}, FPToSI: {1, 1, 0, false}, UIToFP: {1, 1, NonNeg | FastMath, false},
	SIToFP:  {1, 1, FastMath, false},
	FPTrunc: {1, 1, FastMath, false}, FPExt: {1, 1, FastMath, false}, PtrToInt: {1, 1, 0, false},
	PtrToAddr: {1, 1, 0, false},
	IntToPtr:  {1, 1, 0, false}, BitCast: {1, 1, 0, false}, AddrSpaceCast: {1, 1, 0, false},

	Alloca: {1, 1, InAlloca | SwiftError, false}, Load: {1, 1, Volatile, false}, Store: {2, 2, Volatile, true},
	GetElementPtr: {1, many, InBounds | NUSW | NUW, false}, Fence: {0, 0, 0, true},
	CmpXchg: {3, 3, Volatile | Weak, false}, AtomicRMW: {2, 2, Volatile | Elementwise, false},

	ICmp: {2, 2, SameSign, false}, FCmp: {2, 2, FastMath, false}, Phi: {0, many, FastMath, false},
	Select: {3, 3, FastMath, false}, Freeze: {1, 1, 0, false},
	Call:  {1, many, FastMath | Tail | MustTail | NoTail, false},
	VAArg: {1, 1, 0, false}, ExtractElement: {2, 2, 0, false}, InsertElement: {3, 3, 0, false},
	ShuffleVector: {3, 3, 0, false},
	ExtractValue:  {2, many, 0, false}, InsertValue: {3, many, 0, false},
	LandingPad: {0, many, Cleanup, false}, CatchPad: {1, many, 0, false}, CleanupPad: {1, many, 0, false},
}

// checkShape checks what every other check of an instruction or expression relies on.
func (v *verifier) checkShape(in *Value) {
	shape := &opShapes[in.Op]
	n := len(in.Args)
	if n < int(shape.least) || n > int(shape.most) {
		v.fail("%s cannot have %d operands", in.Op, n)
	}
	for _, arg := range in.Args {
		if arg == nil || arg.Type == nil {
			v.fail("an operand of %s is missing", in.Op)
		}
	}
	switch t := in.Type; {
	case t == nil:
		v.fail("the operands of %s give it no type", in.Op)
	case t.IsVoid() && in.Name() != "":
		v.fail("%s has no result, so it cannot be named %%%s", in.Op, in.Name())
	case t.IsVoid() && (shape.void || in.Op.IsCall()):
	case shape.void || !isValueType(t):
		v.fail("the result of %s cannot have type %s", in.Op, t)
	}
	if in.Flags&^(shape.flags|ConstExpr) != 0 || in.Flags.Has(FastMath) && in.Op != FCmp && !holdsOnlyFloats(in.Type) {
		v.fail("%s of type %s has a flag that does not apply to it", in.Op, in.Type)
	}
}

func (v *verifier) checkInstruction(in *Value, at localFacts) {
	if in.Loc != nil {
		v.checkNode(in.Loc, "dbg")
	}
	if in.Meta() != nil {
		v.checkAttachments(in)
	}
	if in.Op == Phi {
		v.checkPhi(in, at)
		return
	}
	for _, arg := range in.Args {
		if !v.isPlainlySound(arg, at) {
			v.checkOperand(in, arg, at)
		}
	}
	if (in.Op == Resume || isPad(in.Op)) && v.f.Personality == nil {
		v.fail("%s needs a function with a personality", in.Op)
	}
	switch {
	case in.Op.IsCall():
		v.checkCall(in, at)
	case in.Op.IsTerminator():
		v.checkTerminator(in)
	default:
		v.checkOperation(in)
	}
}

// isPlainlySound reports whether an operand is one of the many that need no
// closer look: a value from earlier in the block or from the entry, or a known number.
func (v *verifier) isPlainlySound(arg *Value, use localFacts) bool {
	if int(arg.ID) < len(v.locals) {
		def := &v.locals[arg.ID]
		if def.value == arg {
			isPlain := arg.Op != Label && arg.Op != Invoke && arg.Type.Kind != VoidKind // good from its place on
			return isPlain && (def.block == use.block && def.place < use.place || def.block == 0 && use.block > 0)
		}
	}
	return arg.Op == ConstInt && v.constants[arg.ID].depth > 0
}

func (v *verifier) checkOperand(in, arg *Value, at localFacts) {
	switch {
	case arg.IsInst() || arg.Op == Param:
		if arg.Type.IsVoid() {
			v.fail("%s uses %s, which has no result", in.Op, arg.Describe())
		}
		v.checkDominance(arg, at)
	case arg.Op == Label && in.Op.IsTerminator():
	case arg.Op == MetadataValue && (in.Op.IsCall() || isPad(in.Op)):
		v.checkMetadataOperand(arg.Metadata())
	case !arg.IsConstant():
		v.fail("%s cannot be an operand of %s", spell(arg), in.Op)
	default:
		v.checkConstant(arg, 0)
		if !in.Op.IsCall() {
			v.needAddress(arg)
		}
	}
}

func (v *verifier) needType(in, arg *Value, want *Type) {
	if !Same(arg.Type, want) {
		v.fail("%s needs an operand of type %s, but %s has type %s", in.Op, want, spell(arg), arg.Type)
	}
}

func (v *verifier) needResult(in *Value, want *Type) {
	if !Same(in.Type, want) {
		v.fail("this %s gives %s, not %s", in.Op, want, in.Type)
	}
}

// need fails unless ok, saying that an operand is not what the instruction wants.
func (v *verifier) need(ok bool, in, arg *Value, wanted string) {
	if !ok {
		v.unfit(in, arg, wanted)
	}
}

func (v *verifier) unfit(in, arg *Value, wanted string) {
	v.fail("%s needs %s, but %s has type %s", in.Describe(), wanted, spell(arg), arg.Type)
}

func (v *verifier) needPointer(in, arg *Value) {
	if arg.Type.Kind != PointerKind {
		v.unfit(in, arg, "a pointer")
	}
}

// checkOperation checks the types of a constant expression, or of an instruction that keeps to its block.
func (v *verifier) checkOperation(in *Value) {
	switch op, args := in.Op, in.Args; {
	case op == FNeg || op.IsBinary():
		v.checkArithmetic(in)
	case op.IsCast():
		if !v.canCast(op, args[0].Type, in.Type) {
			v.fail("%s cannot turn %s into %s", op, args[0].Type, in.Type)
		}
	case op == GetElementPtr:
		v.checkGEP(in)
	case op >= Alloca && op <= AtomicRMW:
		v.checkMemory(in)
	case op == ICmp || op == FCmp:
		v.checkCompare(in)
	case op == Select:
		v.need(args[0].Type.IsInt(1) || isBoolLike(args[0].Type, in.Type), in, args[0],
			"a condition of i1, or of as many i1 as it has lanes")
		v.need(in.Type.Kind != TokenKind, in, args[1], "values other than tokens")
		v.needType(in, args[1], in.Type)
		v.needType(in, args[2], in.Type)
	case op == Freeze:
		v.needResult(in, args[0].Type)
	case op == VAArg:
		v.needPointer(in, args[0])
	case op >= ExtractElement && op <= ShuffleVector:
		v.checkVectorOp(in)
	case op == ExtractValue:
		v.needResult(in, v.member(in, args[1:]))
	case op == InsertValue:
		v.needResult(in, args[0].Type)
		v.needType(in, args[1], v.member(in, args[2:]))
	case op == LandingPad:
		for _, clause := range args {
			v.need(clause.IsConstant(), in, clause, "constant clauses")
		}
	default:
		v.needType(in, args[0], v.m.Token)
		v.needResult(in, v.m.Token)
	}
}

func (v *verifier) checkArithmetic(in *Value) {
	for _, arg := range in.Args {
		v.needType(in, arg, in.Type)
	}
	if opShapes[in.Op].flags == FastMath {
		v.need(in.Type.Scalar().IsFloat(), in, in.Args[0], "floating-point numbers")
	} else {
		v.need(in.Type.Scalar().IsInteger(), in, in.Args[0], "integers")
	}
}

func (v *verifier) checkCompare(in *Value) {
	x := in.Args[0]
	v.needType(in, in.Args[1], x.Type)
	known := in.Pred <= FTrue
	scalar := x.Type.Scalar()
	if in.Op == FCmp {
		v.need(scalar.IsFloat(), in, x, "floating-point numbers")
	} else {
		v.need(scalar.IsInteger() || scalar.IsPointer(), in, x, "integers or pointers")
		known = in.Pred >= EQ && in.Pred <= SLE
	}
	if !known {
		v.fail("%s has no predicate %s", in.Op, in.Pred)
	}
	if !isBoolLike(in.Type, x.Type) {
		v.fail("%s of %s cannot give %s", in.Op, x.Type, in.Type)
	}
}

func (v *verifier) canCast(op Op, source, result *Type) bool {
	if op == BitCast {
		return canBitCast(source, result)
	}
	if !sameShape(source, result) {
		return false
	}
	from, to := source.Scalar(), result.Scalar()
	switch op {
	case Trunc:
		return from.IsInteger() && to.IsInteger() && from.Bits > to.Bits
	case ZExt, SExt:
		return from.IsInteger() && to.IsInteger() && from.Bits < to.Bits
	case FPTrunc:
		return from.IsFloat() && to.IsFloat() && from.Bits > to.Bits
	case FPExt:
		return from.IsFloat() && to.IsFloat() && from.Bits < to.Bits
	case FPToUI, FPToSI:
		return from.IsFloat() && to.IsInteger()
	case UIToFP, SIToFP:
		return from.IsInteger() && to.IsFloat()
	case PtrToInt:
		return from.IsPointer() && to.IsInteger()
	case PtrToAddr:
		return from.IsPointer() && to.IsInt(v.m.Layout().IndexBits(from.Space))
	case IntToPtr:
		return from.IsInteger() && to.IsPointer()
	default:
		return from.IsPointer() && to.IsPointer() && from.Space != to.Space
	}
}

func canBitCast(source, result *Type) bool {
	from, to := source.Scalar(), result.Scalar()
	switch {
	case source.IsAggregate() || result.IsAggregate():
		return false
	case from.IsPointer() && to.IsPointer():
		return from.Space == to.Space && source.Lanes() == result.Lanes() && source.Scalable == result.Scalable
	case from.IsPointer() || to.IsPointer():
		return from.Kind == ByteKind || to.Kind == ByteKind
	default:
		return from.Bits*source.Lanes() == to.Bits*result.Lanes() && source.Scalable == result.Scalable
	}
}

func (v *verifier) checkVectorOp(in *Value) {
	vector, last := in.Args[0], in.Args[len(in.Args)-1]
	v.need(vector.Type.IsVector(), in, vector, "a vector")
	switch in.Op {
	case ExtractElement:
		v.needResult(in, vector.Type.Elem)
	case InsertElement:
		v.needResult(in, vector.Type)
		v.needType(in, in.Args[1], vector.Type.Elem)
	default:
		v.checkShuffle(in, vector.Type, last)
		return
	}
	v.need(last.Type.IsInteger(), in, last, "an integer index")
}

func (v *verifier) checkShuffle(in *Value, source *Type, mask *Value) {
	v.needType(in, in.Args[1], source)
	plain := mask.Op == ConstZero || mask.IsUndefined() || mask.Op == ConstAggregate && !source.Scalable
	v.need(plain && mask.Type.IsVector() && mask.Type.Elem.IsInt(32) && mask.Type.Scalable == source.Scalable,
		in, mask, "a mask that is a constant vector of i32")
	for _, lane := range mask.Args {
		n, ok := lane.Uint()
		if !lane.IsUndefined() && (!ok || n >= 2*source.Len) {
			v.fail("shufflevector selects lane %s of %d", spell(lane), 2*source.Len)
		}
	}
	if !sameShape(in.Type, mask.Type) || !Same(in.Type.Elem, source.Elem) {
		v.fail("shufflevector of %s by a mask of %d lanes cannot give %s", source, mask.Type.Len, in.Type)
	}
}

// member returns the type that the indices of an extractvalue or insertvalue select.
func (v *verifier) member(in *Value, indices []*Value) *Type {
	t := in.Args[0].Type
	for _, index := range indices {
		n, ok := index.Uint()
		if !ok || !t.IsAggregate() || t.Member(n) == nil {
			v.fail("%s asks for member %s of %s, which has no such member", in.Op, spell(index), t)
		}
		t = t.Member(n)
	}
	return t
}
