package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// function is an OpFunction and what it becomes.
type function struct {
	*ir.Func // nil until it is declared, and for one that is not translated

	def    spvbin.Inst
	end    int // where its OpFunctionEnd is
	blocks int

	kernel  string // the name of its entry point
	isEntry bool
	wrapper *function // the entry point that only calls it
	folded  bool      // it is such a wrapper
	copied  bool      // its OpFunction also serves an earlier entry point, or calls
}

func (fn *function) id() spvbin.ID { return spvbin.ID(fn.def.Operands[1]) }

// parameters returns the ids of a function's parameters, and the instruction after them.
func (t *translator) parameters(fn *function) ([]uint32, spvbin.Inst) {
	ids := make([]uint32, 0, 4)
	in := t.next(fn.def)
	for ; in.Op == spvbin.OpFunctionParameter || isDebugOnly(in.Op); in = t.next(in) {
		if in.Op == spvbin.OpFunctionParameter {
			ids = append(ids, in.Operands[1])
		}
	}
	return ids, in
}

// isDebugOnly reports whether an instruction that may stand outside a block can be passed over.
func isDebugOnly(op spvbin.Op) bool {
	return op == spvbin.OpLine || op == spvbin.OpNoLine || op == spvbin.OpNop || op == spvbin.OpExtInst
}

// functionAt returns the function that an operand names.
func (t *translator) functionAt(id uint32) *function {
	at, ok := slices.BinarySearchFunc(t.functions, t.expect(id, spvbin.OpFunction).At, func(fn *function, at int) int { return fn.def.At - at })
	if !ok {
		t.invalid("names a function that is inside another")
	}
	return t.functions[at]
}

// callee returns what the function that an operand names has become.
func (t *translator) callee(id uint32) *ir.Func {
	v := t.defined(id).value
	if v == nil || v.Func() == nil {
		t.invalid("needs a function, and %%%d is none that it can use", id)
	}
	return v.Func()
}

func (t *translator) declareFunctions() {
	for _, fn := range t.translated {
		if t.at = fn.def; !fn.folded && t.emulatedIntrinsic(fn) == "" {
			t.declareFunction(fn)
		}
	}
	for _, fn := range t.translated {
		if t.at = fn.def; fn.Func != nil {
			t.describeFunction(fn)
		}
	}
}

func (t *translator) declareFunction(fn *function) {
	e := t.entry(fn.id())
	t.expect(fn.def.Operands[3], spvbin.OpTypeFunction)
	signature, s := t.typ(fn.def.Operands[3]), t.symbolOf(e)
	switch {
	case fn.isEntry:
		s = symbol{fn.kernel, linkage.Export}
	case fn.blocks == 0 && e.Calls > 0 && t.kernelNames[s.name] && !t.mayCallKernels():
		t.unsupported("a call to the kernel %q through an import", s.name)
	case fn.blocks == 0:
		s.form = linkage.Import
	case e.Calls > 0 && t.kernelNames[s.name]:
		s.form = linkage.None // its wrapper has the name
	}
	if g := t.claim(s); g != nil {
		if g.Func() == nil || !ir.Same(g.Elem, signature) || fn.blocks > 0 && cap(g.Func().Blocks) > 0 {
			t.linkedTwice(s)
		}
		if e.value = &g.Value; fn.blocks == 0 {
			return
		}
		fn.Func = g.Func()
	} else {
		var space ir.AddrSpace
		if t.addressed[fn.id()] && !fn.isEntry {
			space = t.codeSpace()
		}
		fn.Func = t.m.NewFunc(s.name, signature, space)
	}
	fn.Pos, fn.Linkage, fn.Blocks = t.pos(), s.llvm(fn.blocks > 0), make([]*ir.Block, 0, fn.blocks)
	if fn.isEntry {
		fn.CallConv = ir.SPIRKernel
	} else if fn.Intrinsic == "" {
		fn.CallConv = ir.SPIRFunc
	}
	if !fn.copied {
		e.value = &fn.Value
	}
	if fn.wrapper != nil {
		t.entry(fn.wrapper.id()).value = &fn.Value
	}
}

// describeFunction gives a function its attributes and metadata, which may refer to any global.
func (t *translator) describeFunction(fn *function) {
	params, _ := t.parameters(fn)
	if len(params) != len(fn.Params) {
		t.invalid("has %d parameters, and its type has %d", len(params), len(fn.Params))
	}
	if fn.Intrinsic != "" {
		return
	}
	t.addAttributes(fn.Func, fn, params)
	described := fn
	if fn.wrapper != nil {
		described = fn.wrapper
		params, _ = t.parameters(described)
		t.addAttributes(fn.Func, described, params)
	}
	if fn.isEntry {
		t.describeArguments(fn.Func, params)
	}
	t.describeParameters(fn.Func, params, fn.isEntry)
	t.describeHardware(fn.Func, t.entry(fn.id()))
	t.annotateGlobal(t.entry(fn.id()), &fn.Global)
	t.applyModes(fn.Func, t.entry(fn.id()))
	if fn.wrapper != nil {
		t.describeHardware(fn.Func, t.entry(described.id()))
		t.applyModes(fn.Func, t.entry(described.id()))
	}
}

// body is the state of the function that is being translated.
type body struct {
	fn *function
	b  *ir.Builder

	phis    []pendingPhi
	loops   []loopControl
	forward []forwardUse
	allocas []*ir.Value // made outside the entry block, and bound for it
	marked  marked
}

// forwardUse stands for a result that is used before its definition, as in unreachable code.
type forwardUse struct {
	placeholder *ir.Value
	entry       *entry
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
		e.value, fn.Params[i].Name = fn.Params[i], t.nameOf(e)
	}
	for at := in.At; at < fn.end; {
		op, operands, end := t.split(at)
		t.at.Op, t.at.Operands, t.at.At = op, operands, at
		t.b.Pos = diag.At(spvbin.Inst{At: at}.Offset())
		t.instruction(spvbin.Inst{Op: op, Operands: operands, At: at})
		at = end
	}
	if t.at, _ = t.spv.InstAt(fn.end); t.b.Block != nil {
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
func (t *translator) forgetLocals(fn *function) {
	t.expand(uint64(fn.end - fn.def.At))
	for in := t.next(fn.def); in.At < fn.end; in = t.next(in) {
		if id := index.Result(in); id != 0 {
			t.entry(spvbin.ID(id)).value = nil
		}
	}
}

// isLocal reports whether the current function defines an id.
func (t *translator) isLocal(e *entry) bool {
	return uint(int(e.Def)-t.fn.def.At-2) < uint(t.fn.end-t.fn.def.At)
}

// value returns the value that an operand names.
func (t *translator) value(id uint32) *ir.Value {
	e := t.entry(spvbin.ID(id))
	if v := e.value; v != nil && !t.folding() && (v.IsInst() && t.isLocal(e) || v.Op >= ir.GlobalVar && v.Op < ir.InlineAsm) {
		return v
	}
	return t.rareValue(id, e)
}

func (t *translator) rareValue(id uint32, e *entry) *ir.Value {
	if t.folding() {
		return t.constant(id)
	}
	if v := e.value; v != nil && v.Op != ir.Label && (!v.IsLocal() || t.isLocal(e)) {
		return v
	}
	if v := t.flavor.ownValue(id); v != nil {
		return v
	}
	switch def := t.lookup(id); {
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

func (t *translator) resolveForwardUses() {
	var replacements ir.Replacements
	for _, use := range t.forward {
		v := use.entry.value
		if t.at = t.definition(use.entry); replacements.Get(v) == use.placeholder {
			t.invalid("is used as a value, and has none")
		}
		t.checkType(v, use.placeholder.Type)
		replacements.Set(use.placeholder, v)
	}
	t.fn.Replace(&replacements)
}

// temporary returns memory for a value of a type, from the entry block.
func (t *translator) temporary(typ *ir.Type) *ir.Value {
	slot := t.b.Alloca(typ, t.slotAlign(typ))
	if block := t.b.Block; block != t.fn.Blocks[0] {
		t.allocas, block.Insts = append(t.allocas, slot), block.Insts[:len(block.Insts)-1]
	}
	return slot
}

// slotAlign returns the alignment that LLVM prefers for an alloca.
func (t *translator) slotAlign(typ *ir.Type) ir.Align {
	align, elem := t.m.Layout().Align(typ), typ
	for elem.Kind == ir.ArrayKind {
		elem = elem.Elem
	}
	if elem.Kind == ir.StructKind {
		return max(align, ir.AlignOf(8))
	}
	return align
}
