package text

import (
	"math/bits"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// continuation starts the later lines of an instruction that takes several.
const continuation = "\n          "

func (w *printer) statement(in *ir.Value) {
	if in.Op == ir.Call && in.Loc != nil && w.debugRecord(in) {
		return
	}
	w.str("  ")
	if !in.Type.IsVoid() {
		w.value(in)
		w.str(" = ")
	}
	w.opcode(in)
	switch op := in.Op; {
	case op.IsCall():
		w.call(in)
	case op.IsTerminator():
		w.terminator(in)
	case isMemoryAccess(op):
		w.memoryAccess(in)
	case op >= ir.LandingPad:
		w.pad(in)
	default:
		w.operator(in)
	}
	if in.Loc != nil {
		w.str(", !dbg ")
		w.metadataRef(in.Loc)
	}
	if in.Meta() != nil {
		w.attachments(in, ", !")
	}
	w.char('\n')
}

// opcode writes the opcode with its flags and predicate, and a space unless nothing follows.
func (w *printer) opcode(in *ir.Value) {
	tail := in.Flags & (ir.Tail | ir.MustTail | ir.NoTail)
	if tail != 0 && in.Op == ir.Call {
		w.word(tailWords[bits.Len32(uint32(tail/ir.Tail))-1])
	}
	w.str(in.Op.String())
	w.strIf(in.Op != ir.Unreachable, " ")
	w.strIf(in.Order() != ir.NotAtomic && (in.Op == ir.Load || in.Op == ir.Store), "atomic ")
	flags := in.Flags & in.Op.Flags() &^ placedFlags
	for i := 0; flags != 0; i++ {
		f := &flagWords[i]
		if flags&f.flag == f.flag {
			w.word(f.word)
			flags &^= f.flag
		}
	}
	if in.Op == ir.ICmp || in.Op == ir.FCmp {
		w.word(in.Pred.String())
	}
}

// operand writes a type and a value.
func (w *printer) operand(v *ir.Value) {
	w.typ(v.Type)
	w.char(' ')
	w.value(v)
}

func (w *printer) operands(list []*ir.Value) {
	for i, v := range list {
		w.comma(i)
		w.operand(v)
	}
}

func (w *printer) bracketed(open string, list []*ir.Value, closing byte) {
	w.str(open)
	w.operands(list)
	w.char(closing)
}

// operator writes the operands of an instruction or a constant expression that only computes a value.
func (w *printer) operator(in *ir.Value) {
	switch op, args := in.Op, in.Args; {
	case (op.IsBinary() || op == ir.ICmp || op == ir.FCmp) && !in.IsConstExpr():
		w.operand(args[0])
		w.comma(1)
		w.value(args[1])
	case op.IsCast() || op == ir.VAArg:
		w.operand(args[0])
		w.strIf(op != ir.VAArg, " to ")
		w.strIf(op == ir.VAArg, ", ")
		w.typ(in.Type)
	case op == ir.GetElementPtr:
		w.typ(in.Elem)
		mark := in.InRange()
		for i, arg := range args {
			w.comma(1)
			w.strIf(mark != nil && i > 0 && mark.Index == i, "inrange ")
			w.operand(arg)
		}
	case op == ir.Phi:
		w.typ(in.Type)
		for i := 0; i < len(args); i += 2 {
			w.strIf(i > 0, ",")
			w.str(" [ ")
			w.value(args[i])
			w.comma(1)
			w.value(args[i+1])
			w.str(" ]")
		}
	case op == ir.ExtractValue || op == ir.InsertValue:
		values := 1 + int(op-ir.ExtractValue)
		w.operands(args[:values])
		for _, index := range args[values:] {
			w.comma(1)
			w.uint(index.Bits())
		}
	default:
		w.operands(args)
	}
}

func (w *printer) memoryAccess(in *ir.Value) {
	args := in.Args
	switch in.Op {
	case ir.Alloca:
		w.typ(in.Elem)
		if args[0].Op == ir.ConstInt && args[0].Bits() == 1 && args[0].Type == w.m.I32 {
			args = nil
		}
		w.comma(len(args))
	case ir.Load:
		w.typ(in.Type)
		w.comma(1)
	case ir.AtomicRMW:
		w.word(in.RMW().String())
	case ir.Fence:
		w.out = w.out[:len(w.out)-1] // the ordering brings its own space
	}
	w.operands(args)
	if in.Order() != ir.NotAtomic {
		if in.Scope() != ir.SystemScope {
			w.property(" syncscope(", w.m.ScopeNames()[in.Scope()])
			w.char(')')
		}
		w.str(" " + in.Order().String())
		w.strIf(in.Op == ir.CmpXchg, " "+in.FailOrder().String())
	}
	w.align(", ", in.Align)
	if in.Op == ir.Alloca && in.Type.Space != 0 {
		w.numberIn(", addrspace(", uint64(in.Type.Space))
	}
}

func (w *printer) terminator(in *ir.Value) {
	switch args := in.Args; in.Op {
	case ir.Switch:
		w.operands(args[:2])
		w.str(" [")
		for i := 2; i < len(args); i += 2 {
			w.str("\n    ")
			w.operands(args[i : i+2])
		}
		w.str("\n  ]")
	case ir.IndirectBr:
		w.operand(args[0])
		w.bracketed(", [", args[1:], ']')
	case ir.CatchSwitch:
		end := len(args)
		if in.Flags.Has(ir.HasUnwind) {
			end--
		}
		w.padOperands(args[:end])
		w.unwindTarget(args[end:])
	case ir.CatchRet, ir.CleanupRet:
		w.str("from ")
		w.value(args[0])
		if in.Op == ir.CleanupRet {
			w.unwindTarget(args[1:])
		} else {
			w.str(" to ")
			w.operand(args[1])
		}
	default:
		w.strIf(in.Op == ir.Ret && len(args) == 0, "void")
		w.operands(args)
	}
}

func (w *printer) padOperands(args []*ir.Value) {
	w.str("within ")
	w.value(args[0])
	w.bracketed(" [", args[1:], ']')
}

func (w *printer) unwindTarget(target []*ir.Value) {
	w.str(" unwind ")
	w.strIf(len(target) == 0, "to caller")
	w.operands(target)
}

func (w *printer) pad(in *ir.Value) {
	if in.Op != ir.LandingPad {
		w.padOperands(in.Args)
		return
	}
	w.typ(in.Type)
	w.strIf(in.Flags.Has(ir.Cleanup), continuation+"cleanup")
	for _, clause := range in.Args {
		if clause.Type.Kind == ir.ArrayKind {
			w.str(continuation + "filter ")
		} else {
			w.str(continuation + "catch ")
		}
		w.operand(clause)
	}
}

func (w *printer) call(in *ir.Value) {
	callee, args := in.Args[0], in.CallArgs()
	w.callConv(in.CallConv())
	w.valueAttrs(in.Attrs, resultAttrs)
	if w.needsCodeSpace(callee.Type) {
		w.numberIn("addrspace(", uint64(callee.Type.Space))
		w.char(' ')
	}
	if in.Elem.Variadic {
		w.typ(in.Elem)
	} else {
		w.typ(in.Elem.Elem)
	}
	w.char(' ')
	w.value(callee)
	w.char('(')
	for i, arg := range args {
		w.comma(i)
		w.typ(arg.Type)
		w.char(' ')
		w.valueAttrs(in.Attrs, i)
		w.value(arg)
	}
	if in.Flags.Has(ir.MustTail) && w.f.Elem.Variadic {
		w.comma(len(args))
		w.str("...")
	}
	w.char(')')
	w.groupReference(in.Attrs)
	targets := w.bundles(in.Bundles(), in.Args[1+len(args):])
	if in.Op == ir.Call {
		return
	}
	w.str(continuation + "to ")
	w.operand(targets[0])
	if in.Op == ir.Invoke {
		w.unwindTarget(targets[1:])
	} else {
		w.bracketed(" [", targets[1:], ']')
	}
}

// bundles writes a call's bundles, and returns the operands that follow theirs.
func (w *printer) bundles(list []ir.Bundle, operands []*ir.Value) []*ir.Value {
	for i, bundle := range list {
		w.strIf(i == 0, " [ ")
		w.comma(i)
		w.quoted(bundle.Tag)
		w.bracketed("(", operands[:bundle.Len], ')')
		operands = operands[bundle.Len:]
	}
	w.strIf(len(list) > 0, " ]")
	return operands
}
