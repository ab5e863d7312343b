package bitcode

import "github.com/llspv/llspv/internal/llvm/ir"

// instRecord adds an instruction's operands and returns its code.
func (w *writer) instRecord(in *ir.Value) code {
	switch args := in.Args; {
	case in.Op.IsBinary():
		w.addPair(args[0], args[1])
		w.add1(binaryCode(in.Op))
		w.addFlags(in)
		return instBinary
	case in.Op.IsCast():
		w.addTypedOperand(args[0])
		w.add(w.typeID(in.Type), castCode(in.Op))
		w.addFlags(in)
		return instCast
	case in.Op.IsCall():
		return w.callRecord(in)
	case in.Op.IsTerminator() || in.Op >= ir.LandingPad:
		return w.controlRecord(in)
	case in.Op >= ir.Alloca && in.Op <= ir.AtomicRMW:
		return w.memoryRecord(in)
	}
	return w.valueRecord(in)
}

// addPair adds two operands, of which the first gives the type of the second.
func (w *writer) addPair(x, y *ir.Value) {
	w.addTypedOperand(x)
	w.addOperand(y)
}

func (w *writer) valueRecord(in *ir.Value) (record code) {
	switch args := in.Args; in.Op {
	case ir.FNeg:
		w.addTypedOperand(args[0])
		w.add1(0)
		record = instUnary
	case ir.ICmp, ir.FCmp:
		w.addPair(args[0], args[1])
		w.add1(uint64(in.Pred))
		record = instCompare
	case ir.Phi:
		w.add1(w.typeID(in.Type))
		for i := 0; i < len(args); i += 2 {
			w.add(rotate(uint64(w.nextID)-w.valueID(args[i])), w.valueID(args[i+1]))
		}
		record = instPhi
	case ir.Select:
		w.addPair(args[1], args[2])
		w.addTypedOperand(args[0])
		record = instSelect
	case ir.Freeze:
		w.addTypedOperand(args[0])
		record = instFreeze
	case ir.VAArg:
		w.add1(w.typeID(args[0].Type))
		w.addOperand(args[0])
		w.add1(w.typeID(in.Type))
		record = instVAArg
	case ir.ExtractElement:
		w.addListed(args)
		record = instExtract
	case ir.InsertElement, ir.ShuffleVector:
		w.addPair(args[0], args[1])
		w.addTypedOperand(args[2])
		record = codeIf(in.Op == ir.ShuffleVector, instShuffle, instInsert)
	case ir.ExtractValue, ir.InsertValue:
		inserts := bit(in.Op == ir.InsertValue)
		w.addListed(args[:1+inserts])
		for _, index := range args[1+inserts:] {
			w.add1(index.Bits())
		}
		record = codeIf(in.Op == ir.InsertValue, instInsertValue, instExtractValue)
	default:
		w.refuse("%s as an instruction", in.Op)
	}
	w.addFlags(in)
	return record
}

func (w *writer) memoryRecord(in *ir.Value) code {
	args, align, volatile, atomic := in.Args, uint64(in.Align), bit(in.Flags.Has(ir.Volatile)),
		in.Order() != ir.NotAtomic
	switch in.Op {
	case ir.GetElementPtr:
		w.add(flagsOf(in), w.typeID(in.Elem))
		w.addListed(args)
		return instGEP
	case ir.Load:
		w.addTypedOperand(args[0])
		w.add(w.typeID(in.Type), align, volatile)
		w.addOrdering(in)
		return codeIf(atomic, instAtomicLoad, instLoad)
	case ir.Store:
		w.addTypedOperand(args[1])
		w.addTypedOperand(args[0])
		w.add(align, volatile)
		w.addOrdering(in)
		return codeIf(atomic, instAtomicStore, instStore)
	case ir.Alloca:
		w.addAlloca(in)
		return instAlloca
	case ir.CmpXchg:
		w.addTypedOperand(args[0])
		w.addPair(args[1], args[2])
		w.add1(volatile)
		w.addOrdering(in)
		w.add(uint64(in.FailOrder()), bit(in.Flags.Has(ir.Weak)), align)
		return instCmpXchg
	case ir.AtomicRMW:
		w.addListed(args)
		w.add(uint64(in.RMW())|rmwElementwise*bit(in.Flags.Has(ir.Elementwise)), volatile)
		w.addOrdering(in)
		w.add1(align)
		return instRMW
	default:
		w.addOrdering(in)
		return instFence
	}
}

func (w *writer) addOrdering(in *ir.Value) {
	if in.Order() == ir.NotAtomic {
		return
	}
	scope := uint64(in.Scope())
	if in.Scope() <= ir.SingleThread {
		scope ^= 1 // the file has these two the other way round
	}
	w.add(uint64(in.Order()), scope)
}

func (w *writer) addAlloca(in *ir.Value) {
	packed := uint64(in.Align)&31 | uint64(in.Align)>>5<<8 | allocaHasType |
		allocaInAlloca*bit(in.Flags.Has(ir.InAlloca)) | allocaSwiftError*bit(in.Flags.Has(ir.SwiftError))
	w.add(w.typeID(in.Elem), w.typeID(in.Args[0].Type), w.valueID(in.Args[0]), packed)
	if in.Type.Space != w.m.Layout().AllocaSpace {
		w.add1(uint64(in.Type.Space))
	}
}
