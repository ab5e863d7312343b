package bitcode

import (
	"math"

	"github.com/llspv/llspv/internal/llvm/ir"
)

func (r *reader) readBodyRecord() {
	switch r.code {
	case instBinary:
		x := r.typedOperand()
		y := r.operand(x.Type)
		r.flagged(r.inst(r.binaryOp(r.next(), x.Type), x.Type, x, y))
	case instCast:
		x, t := r.typedOperand(), r.valueType()
		r.flagged(r.inst(r.castOp(r.next()), t, x))
	case instUnary:
		x := r.typedOperand()
		r.flagged(r.inst(r.unaryOp(r.next()), x.Type, x))
	case instCompare:
		r.readCompare()
	case instSelect:
		x := r.typedOperand()
		y := r.operand(x.Type)
		r.flagged(r.inst(ir.Select, x.Type, r.typedOperand(), x, y))
	case instFreeze:
		x := r.typedOperand()
		r.inst(ir.Freeze, x.Type, x)
	case instPhi:
		r.readPhi()
	case instExtract, instInsert, instShuffle:
		r.readVectorInst()
	case instExtractValue, instInsertValue:
		r.readAggregateInst()
	case instGEP:
		r.readGEP()
	case instAlloca:
		r.readAlloca()
	case instLoad, instAtomicLoad:
		pointer := r.typedOperand()
		r.readAccess(r.inst(ir.Load, r.valueType(), pointer))
	case instStore, instAtomicStore:
		pointer := r.typedOperand()
		r.readAccess(r.inst(ir.Store, r.m.Void, r.typedOperand(), pointer))
	case instFence:
		r.readOrdering(r.inst(ir.Fence, r.m.Void))
	case instCmpXchg:
		r.readCmpXchg()
	case instRMW, instRMWBefore13:
		r.readRMW()
	case instVAArg:
		list := r.operand(r.typ())
		r.inst(ir.VAArg, r.valueType(), list)
	case instCall:
		r.readCall()
	case funcBundle:
		r.readBundle()
	case funcBlocks:
		r.fail("a function declares its blocks twice")
	case funcLoc:
		r.lastLoc = r.readLoc()
		r.lastInst().Loc = r.lastLoc
	case funcSameLoc:
		r.lastInst().Loc = r.lastLoc
	case debugValue, debugDeclare, debugAssign, debugSimpleValue, debugLabel, debugDeclareValue:
		r.readDebugRecord()
	case funcAddressUsers:
		r.rest()
	default:
		r.readControl()
	}
}

// valueType takes the type of an instruction that has a result.
func (r *reader) valueType() *ir.Type {
	t := r.typ()
	if t.Kind <= ir.MetadataKind || t.Kind == ir.FuncKind {
		r.fail("an instruction has a type without values")
	}
	return t
}

// flagged takes the flags that may end a record.
func (r *reader) flagged(in *ir.Value) {
	if r.more() {
		in.Flags = r.flags(in.Op, r.next())
	}
}

func (r *reader) readCompare() {
	x := r.typedOperand()
	y := r.operand(x.Type)
	op, pred := r.comparison(r.next())
	in := r.inst(op, r.m.Like(x.Type, r.m.I1), x, y)
	in.Pred = pred
	r.flagged(in)
}

func (r *reader) readPhi() {
	t, args := r.valueType(), r.args[:0]
	for r.left() >= 2 {
		id := uint32(len(r.values)) - uint32(unrotate(r.next()))
		args = append(args, r.value(uint64(id), t), r.label())
	}
	r.args = args
	r.flagged(r.inst(ir.Phi, t, args...))
}

func (r *reader) vectorOperand() *ir.Value {
	v := r.typedOperand()
	if !v.Type.IsVector() {
		r.fail("a vector instruction has an operand that is no vector")
	}
	return v
}

func (r *reader) readVectorInst() {
	x := r.vectorOperand()
	switch r.code {
	case instExtract:
		r.inst(ir.ExtractElement, x.Type.Elem, x, r.typedOperand())
	case instInsert:
		r.inst(ir.InsertElement, x.Type, x, r.operand(x.Type.Elem), r.typedOperand())
	default:
		y, mask, t := r.operand(x.Type), r.vectorOperand(), x.Type
		if mask.Type.Len != t.Len || mask.Type.Scalable != t.Scalable {
			t = r.m.Like(mask.Type, t.Elem)
		}
		r.inst(ir.ShuffleVector, t, x, y, mask)
	}
}

func (r *reader) readAggregateInst() {
	r.args = append(r.args[:0], r.typedOperand())
	if r.code == instInsertValue {
		r.args = append(r.args, r.typedOperand())
	}
	t := r.args[0].Type
	for first := true; first || r.more(); first = false {
		index := r.next()
		if !t.IsAggregate() || index >= t.NumMembers() || index > math.MaxUint32 {
			r.fail("an aggregate has no member %d", index)
		}
		t, r.args = t.Member(index), append(r.args, r.m.Number(r.m.I32, index))
	}
	if r.code == instInsertValue {
		r.inst(ir.InsertValue, r.args[0].Type, r.args...)
	} else {
		r.inst(ir.ExtractValue, t, r.args...)
	}
}

func (r *reader) readGEP() {
	flags, elem := r.flags(ir.GetElementPtr, r.next()), r.typ()
	for r.args = append(r.args[:0], r.typedOperand()); r.more(); {
		r.args = append(r.args, r.typedOperand())
	}
	in := r.inst(ir.GetElementPtr, r.gepType(elem, r.args), r.args...)
	in.Flags, in.Elem = flags, elem
}

func (r *reader) readAlloca() {
	elem, countType := r.valueType(), r.valueType()
	count, packed := r.value(r.next(), countType), r.upTo(r.next(), 1<<11-1, "flag of alloca")
	if packed&allocaHasType == 0 {
		r.unknown("form of alloca, without a type")
	}
	space, hint := r.m.Layout().AllocaSpace, elem
	if r.more() {
		space = r.space(r.next())
	}
	if !r.m.Typed {
		hint = nil
	}
	in := r.inst(ir.Alloca, r.m.PointerTo(hint, space), count)
	in.Elem, in.Align = elem, r.accessAlign(packed&31|packed>>8<<5)
	in.Flags = flagIf(packed&allocaInAlloca, ir.InAlloca) | flagIf(packed&allocaSwiftError, ir.SwiftError)
}

func (r *reader) accessAlign(n uint64) ir.Align {
	if n == 0 {
		r.m.Unaligned = true
	}
	return r.alignment(n)
}

// readAccess takes what follows the operands of a load or store.
func (r *reader) readAccess(in *ir.Value) {
	in.Align, in.Flags = r.accessAlign(r.next()), flagIf(r.next(), ir.Volatile)
	if r.code == instAtomicLoad || r.code == instAtomicStore {
		r.readOrdering(in)
	}
}

func (r *reader) ordering() ir.Ordering {
	order := enum(&r.cursor, r.next(), ir.OrderSeqCst, "atomic ordering")
	if order == ir.NotAtomic {
		r.fail("an atomic instruction has no ordering")
	}
	return order
}

func (r *reader) readOrdering(in *ir.Value) {
	in.SetOrder(r.ordering())
	in.SetScope(pick(&r.cursor, r.scopes, r.next(), "sync scope"))
}

func (r *reader) readCmpXchg() {
	pointer, expected := r.typedOperand(), r.typedOperand()
	in := r.inst(ir.CmpXchg, r.m.Struct(false, expected.Type, r.m.I1), pointer, expected, r.operand(expected.Type))
	in.Flags = flagIf(r.next(), ir.Volatile)
	r.readOrdering(in)
	in.SetFailOrder(r.ordering())
	in.Flags |= flagIf(r.next(), ir.Weak)
	in.Align = r.accessAlign(r.optional())
}

func (r *reader) readRMW() {
	var value *ir.Value
	pointer := r.typedOperand()
	if r.code == instRMW {
		value = r.typedOperand()
	} else {
		value = r.operand(r.pointee(pointer.Type))
	}
	in := r.inst(ir.AtomicRMW, value.Type, pointer, value)
	packed := r.next()
	in.SetRMW(enum(&r.cursor, packed&^rmwElementwise, ir.NumRMWOps-1, "atomicrmw operation"))
	in.Flags = flagIf(packed&rmwElementwise, ir.Elementwise) | flagIf(r.next(), ir.Volatile)
	r.readOrdering(in)
	in.Align = r.accessAlign(r.optional())
}
