package release

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// Upgrade brings a module that was just read, and is not verified yet, to the
// form that passes expect: intrinsics under their newest names and with all
// their arguments, and an alignment on every access. Lifetime markers and
// masked operations keep whichever of their two signatures they have.
func Upgrade(m *ir.Module) {
	if m.Unaligned || m.Typed && m.Release < First {
		u := upgrader{m: m}
		for _, f := range m.Funcs {
			for in := range f.Insts() {
				u.upgradeInst(in)
			}
		}
	}
	upgradeIntrinsics(m)
}

type upgrader struct {
	m         *ir.Module
	preferred *ir.Layout
}

func (u *upgrader) upgradeInst(in *ir.Value) {
	if in.Op.IsCall() && in.Args[0].Op == ir.InlineAsm {
		stateAsmOperands(in)
	}
	if in.Align != 0 {
		return
	}
	switch layout := u.m.Layout; {
	case in.Op == ir.Alloca:
		in.Align = u.preferredAlign(in.Elem)
	case in.Op == ir.Load:
		in.Align = layout().Align(in.Type)
	case in.Op == ir.Store && len(in.Args) == 2:
		in.Align = layout().Align(in.Args[0].Type)
	case (in.Op == ir.CmpXchg || in.Op == ir.AtomicRMW) && len(in.Args) > 1:
		in.Align = ir.AlignOf(layout().StoreSize(in.Args[1].Type))
	}
}

// preferredAlign returns the alignment of an alloca that states none.
func (u *upgrader) preferredAlign(t *ir.Type) ir.Align {
	if u.preferred == nil {
		u.preferred = preferredLayout(u.m.DataLayout)
	}
	for t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	if t.Kind == ir.StructKind {
		return max(u.m.Layout().Align(t), u.preferred.Align(u.m.Struct(false)))
	}
	return u.preferred.Align(t)
}

// stateAsmOperands gives each indirect operand of inline assembly the element type that LLVM 14 began to demand.
func stateAsmOperands(call *ir.Value) {
	at := 0
	for constraint := range call.Args[0].Asm().Entries() {
		if !constraint.IsArgument() {
			continue
		}
		at++
		if !constraint.IsIndirect() || at >= len(call.Args) {
			continue
		}
		t := call.Args[at].Type
		if t.IsPointer() && t.Elem != nil &&
			!call.Attrs.OfParam(at-1).Has(ir.AttrElementType) {
			addParamAttr(call, at-1, ir.Attr{Kind: ir.AttrElementType, Type: t.Elem})
		}
	}
}

// renamedIntrinsics pairs the start of an old name with what it became, after "llvm.".
var renamedIntrinsics = [...]struct {
	old, now string
	since    ir.Release
}{
	{"experimental.vector.reduce.v2.", "vector.reduce.", 12},
	{"experimental.vector.reduce.", "vector.reduce.", 12},
	{"experimental.vector.extract.v", "vector.extract.v", 15},
	{"experimental.vector.extract.nxv", "vector.extract.nxv", 15},
	{"experimental.vector.insert.", "vector.insert.", 15},
	{"flt.rounds", "get.rounding", 16},
	{"experimental.vector.reverse.", "vector.reverse.", 19},
	{"experimental.vector.splice.", "vector.splice.", 19},
	{"experimental.vector.interleave2.", "vector.interleave2.", 19},
	{"experimental.vector.deinterleave2.", "vector.deinterleave2.", 19},
	{"experimental.stepvector.", "stepvector.", 20},
	{"experimental.vector.partial.reduce.add.", "vector.partial.reduce.add.", 22},
}

func upgradeIntrinsics(m *ir.Module) {
	edits := callEdits{m: m}
	var renames []rename
	for _, f := range m.Funcs {
		if f.Intrinsic == "" || !f.IsDeclaration() {
			continue
		}
		name := newestName(f)
		if edits.change(f, upgradeSignature) || name != f.Name() {
			renames = append(renames, rename{f, name})
		}
	}
	edits.apply()
	renameAll(m, renames)
}

func newestName(f *ir.Func) string {
	if f.Intrinsic == "llvm.dbg.addr" {
		return string(ir.DbgValue)
	}
	for _, row := range renamedIntrinsics {
		rest, ok := strings.CutPrefix(f.Name()[len("llvm."):], row.old)
		if ok {
			if strings.HasPrefix(row.now, "vector.reduce.") && len(f.Params) > 0 { // the result was once an overload too
				operation, _, _ := strings.Cut(rest, ".")
				return ir.Intrinsic("llvm." + row.now + operation).Overloaded(f.Params[len(f.Params)-1].Type)
			}
			return "llvm." + row.now + rest
		}
	}
	return f.Name()
}

// upgradeSignature gives an intrinsic its newest parameters, and returns what its calls need, if anything.
func upgradeSignature(f *ir.Func) callEdit {
	m, params := f.Module, f.Elem.Fields
	n := len(params)
	switch f.Intrinsic {
	case "llvm.ctlz", "llvm.cttz":
		if n == 1 {
			return appendConstants(f, m.Bool(false))
		}
	case "llvm.objectsize":
		if n == 2 || n == 3 {
			return appendConstants(f, slices.Repeat([]*ir.Value{m.Bool(false)}, 4-n)...)
		}
	case "llvm.var.annotation", "llvm.ptr.annotation":
		if n == 4 {
			return appendConstants(f, m.Zero(params[1]))
		}
	case "llvm.memcpy", "llvm.memmove":
		if n == 5 {
			return alignmentToAttrs(f, 3, 0, 1)
		}
	case "llvm.memset":
		if n == 5 {
			return alignmentToAttrs(f, 3, 0)
		}
	case ir.DbgValue:
		if n == 4 {
			removeParam(f, 1)
			return dropDebugOffset
		}
	case "llvm.dbg.addr":
		if n == 3 {
			return dereferenceDebugValue
		}
	}
	return nil
}

func dropDebugOffset(_ *ir.Builder, call *ir.Value) *ir.Value {
	if !removeArg(call, 1).IsZero() {
		return nil // no expression ever said what another offset meant
	}
	return call
}

func dereferenceDebugValue(b *ir.Builder, call *ir.Value) *ir.Value {
	old := call.Args[3].Metadata()
	if old != nil && old.Kind == ir.DIExpression {
		expression := b.NewMetadata(ir.DIExpression)
		expression.Ints = slices.Insert(slices.Clone(old.Ints), findOperator(old.Ints, opFragment, opFragment), opDeref)
		call.Args[3] = b.AsValue(expression)
	}
	return call
}
