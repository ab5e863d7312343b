package bitcode

import "github.com/llspv/llspv/internal/llvm/ir"

// controlRecord is instRecord for a terminator or an exception pad.
func (w *writer) controlRecord(in *ir.Value) code {
	switch args := in.Args; in.Op {
	case ir.Ret:
		w.addListed(args)
		return instRet
	case ir.Br:
		w.addIDs(args[0])
		return instBr
	case ir.CondBr:
		w.addIDs(args[1:]...)
		w.addOperand(args[0])
		return instBr
	case ir.Switch, ir.IndirectBr:
		w.add1(w.typeID(args[0].Type))
		w.addOperand(args[0])
		w.addIDs(args[1:]...)
		return codeIf(in.Op == ir.IndirectBr, instIndirectBr, instSwitch)
	case ir.Resume:
		w.addListed(args)
		return instResume
	case ir.CatchRet, ir.CleanupRet:
		w.addOperand(args[0])
		w.addIDs(args[1:]...)
		return codeIf(in.Op == ir.CleanupRet, instCleanupRet, instCatchRet)
	case ir.CatchSwitch:
		w.addOperand(args[0])
		w.add1(uint64(len(args)-1) - bit(in.Flags.Has(ir.HasUnwind)))
		w.addIDs(args[1:]...)
		return instCatchSwitch
	case ir.CatchPad, ir.CleanupPad:
		w.addOperand(args[0])
		w.add1(uint64(len(args) - 1))
		w.addListed(args[1:])
		return codeIf(in.Op == ir.CleanupPad, instCleanupPad, instCatchPad)
	case ir.LandingPad:
		w.add(w.typeID(in.Type), bit(in.Flags.Has(ir.Cleanup)), uint64(len(args)))
		for _, clause := range args {
			w.add1(bit(clause.Type.Kind == ir.ArrayKind))
			w.addTypedOperand(clause)
		}
		return instLandingPad
	default:
		return instUnreachable
	}
}

func (w *writer) callRecord(in *ir.Value) (record code) {
	args := in.CallArgs()
	targets := w.writeBundles(in.Bundles(), in.Args[1+len(args):])
	conv := uint64(in.CallConv())
	switch in.Op {
	case ir.Invoke:
		w.add(w.attrsNumber(in.Attrs), conv|invokeHasType)
		w.addIDs(targets...)
		record = instInvoke
	case ir.CallBr:
		w.add(w.attrsNumber(in.Attrs), conv<<1|callHasType, w.valueID(targets[0]), uint64(len(targets)-1))
		w.addIDs(targets[1:]...)
		record = instCallBr
	default:
		flags := flagsOf(in)
		w.add(w.attrsNumber(in.Attrs),
			conv<<1|callHasType|callHasFlags*bit(flags != 0)|callTail*bit(in.Flags.Has(ir.Tail|ir.MustTail))|
				callMustTail*bit(in.Flags.Has(ir.MustTail))|callNoTail*bit(in.Flags.Has(ir.NoTail)))
		record = instCall
		if flags != 0 {
			w.add1(flags)
		}
	}
	w.add1(w.typeID(in.Elem))
	w.addTypedOperand(in.Args[0])
	for _, arg := range args[:len(in.Elem.Fields)] {
		if arg.Op == ir.Label {
			w.addIDs(arg)
		} else {
			w.addOperand(arg)
		}
	}
	w.addListed(args[len(in.Elem.Fields):])
	return record
}

// writeBundles writes the bundles that start a list of operands, and returns the operands after them.
func (w *writer) writeBundles(bundles []ir.Bundle, operands []*ir.Value) []*ir.Value {
	for _, bundle := range bundles {
		w.add1(w.bundleTags.of(bundle.Tag) - 1)
		for _, v := range operands[:bundle.Len] {
			if v.Op == ir.MetadataValue {
				w.add1(bundleMetadata)
				w.addOperand(v)
			} else {
				w.addTypedOperand(v)
			}
		}
		w.emit(funcBundle)
		operands = operands[bundle.Len:]
	}
	return operands
}
