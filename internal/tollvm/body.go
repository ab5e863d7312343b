package tollvm

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// bodyReader is the part of the translator that makes instructions, in one function at a time.
type bodyReader struct {
	constantReader
	body

	release   ir.Release  // that the IR is for
	verbatim  bool        // instructions on constants are not folded
	folder    *ir.Func    // holds an OpSpecConstantOp until it is folded
	emptyPhis []*ir.Value // of all functions so far; see fillEmptyPhis
	arguments []*ir.Value // scratch
}

// currentName returns the name of the function that is being translated, or "".
func (t *bodyReader) currentName() string {
	if t.fn == nil {
		return ""
	}
	return t.fn.Name()
}

// body is the state of the function that is being translated.
type body struct {
	fn *function   // nil between functions
	b  *ir.Builder // its Block is nil between a terminator and the next label

	phis    []pendingPhi  // get their operands once all blocks are translated
	loops   []loopControl // become metadata then
	forward []forwardUse
	allocas []*ir.Value // made outside the entry block, and bound for it
	marked  marked
}

// forwardUse stands for a result that is used before its definition, as in unreachable code.
type forwardUse struct {
	placeholder *ir.Value
	entry       entry
}

func (t *translator) translateBody(fn *function) {
	if fn.Func == nil || fn.blocks == 0 {
		return
	}
	t.body = body{fn: fn, b: ir.NewBuilder(fn.Func), phis: t.phis[:0]}
	if fn.copied {
		t.forgetLocals(fn)
	}
	params, in := t.parameters(fn)
	for i, id := range params {
		e := t.entry(spvbin.ID(id))
		e.value = fn.Params[i]
		fn.Params[i].SetName(t.nameOf(e))
	}
	for at := in.At; at < fn.end; {
		op, operands, end := t.split(at)
		t.at.Op, t.at.Operands, t.at.At = op, operands, at
		t.b.Pos = diag.At(spvbin.Inst{At: at}.Offset())
		t.instruction(spvbin.Inst{Op: op, Operands: operands, At: at})
		at = end
	}
	t.at, _ = t.spv.InstAt(fn.end)
	if t.b.Block != nil {
		t.invalid("comes in a block that has no terminator")
	}
	t.completePhis()
	t.resolveForwardUses()
	t.markLoops()
	if t.debug != nil {
		t.debugBody(fn)
	}
	if t.allocas != nil {
		fn.Blocks[0].Insts = append(t.allocas, fn.Blocks[0].Insts...)
	}
	t.fn, t.b = nil, nil
}

// forgetLocals readies a function for translating once more.
func (t *bodyReader) forgetLocals(fn *function) {
	t.expand(uint64(fn.end - fn.def.At))
	for in := t.next(fn.def); in.At < fn.end; in = t.next(in) {
		id := index.Result(in)
		if id != 0 {
			t.entry(spvbin.ID(id)).value = nil
		}
	}
}

// isLocal reports whether the current function defines an id.
func (t *bodyReader) isLocal(e entry) bool {
	return uint(int(e.Def)-t.fn.def.At-2) < uint(t.fn.end-t.fn.def.At)
}

// value returns the value that an operand names.
func (t *bodyReader) value(id uint32) *ir.Value {
	e := t.entry(spvbin.ID(id))
	v := e.value
	if v == nil || t.folding() {
		return t.rareValue(id, e)
	}
	if v.IsInst() && t.isLocal(e) || v.Op >= ir.GlobalVar && v.Op < ir.InlineAsm {
		return v
	}
	return t.rareValue(id, e)
}

func (t *bodyReader) rareValue(id uint32, e entry) *ir.Value {
	if t.folding() {
		return t.constant(id)
	}
	v := e.value
	if v != nil && v.Op != ir.Label && (!v.IsLocal() || t.isLocal(e)) {
		return v
	}
	v = t.flavor.ownValue(id)
	if v != nil {
		return v
	}
	def := t.lookup(id)
	switch {
	case !def.Op.Info().HasType():
		t.invalid("needs a value, but %%%d is the result of %s", id, def.Op)
	case t.isCallAtEachUse(def):
		return t.callConstant(def)
	case t.isLocal(e):
		e.value = t.fn.NewValue(ir.Placeholder, t.valueType(t.typ(def.Operands[0])))
		t.forward = append(t.forward, forwardUse{e.value, e})
		return e.value
	}
	return t.constant(id)
}

func (t *bodyReader) resolveForwardUses() {
	var replacements ir.Replacements
	for _, use := range t.forward {
		v := use.entry.value
		t.at = t.definition(use.entry)
		if replacements.Get(v) == use.placeholder {
			t.invalid("is used as a value, and has none")
		}
		t.checkType(v, use.placeholder.Type)
		replacements.Set(use.placeholder, v)
	}
	t.fn.Replace(&replacements)
}

// temporary returns memory for a value of a type, from the entry block.
func (t *bodyReader) temporary(typ *ir.Type) *ir.Value {
	slot := t.b.Alloca(typ, t.slotAlign(typ))
	block := t.b.Block
	if block != t.fn.Blocks[0] {
		t.allocas, block.Insts = append(t.allocas, slot), block.Insts[:len(block.Insts)-1]
	}
	return slot
}

// slotAlign returns the alignment that LLVM prefers for an alloca.
func (t *bodyReader) slotAlign(typ *ir.Type) ir.Align {
	align, elem := t.m.Layout().Align(typ), typ
	for elem.Kind == ir.ArrayKind {
		elem = elem.Elem
	}
	if elem.Kind == ir.StructKind {
		return max(align, ir.AlignOf(8))
	}
	return align
}
