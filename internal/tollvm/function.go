package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/internal/llvm/ir"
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
func (t *spirvReader) parameters(fn *function) ([]uint32, spvbin.Inst) {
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
func (t *spirvReader) functionAt(id uint32) *function {
	at, ok := slices.BinarySearchFunc(t.functions, t.expect(id, spvbin.OpFunction).At, func(fn *function, at int) int {
		return fn.def.At - at
	})
	if !ok {
		t.invalid("names a function that is inside another")
	}
	return t.functions[at]
}

// callee returns what the function that an operand names has become.
func (t *spirvReader) callee(id uint32) *ir.Func {
	v := t.defined(id).value
	if v == nil || v.Func() == nil {
		t.invalid("needs a function, and %%%d is none that it can use", id)
	}
	return v.Func()
}

func (t *translator) declareFunctions() {
	for _, fn := range t.translated {
		t.at, t.declaring = fn.def, fn.id()
		if !fn.folded && t.emulatedIntrinsic(fn) == "" {
			t.declareFunction(fn)
		}
	}
	for _, fn := range t.translated {
		t.at, t.declaring = fn.def, fn.id()
		if fn.Func != nil {
			t.describeFunction(fn)
		}
	}
	t.declaring = 0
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
	g := t.claim(s)
	if g != nil {
		if g.Func() == nil || !ir.Same(g.Elem, signature) || fn.blocks > 0 && cap(g.Func().Blocks) > 0 {
			t.linkedTwice(s)
		}
		e.value = &g.Value
		if fn.blocks == 0 {
			return
		}
		fn.Func = g.Func()
	} else {
		var space ir.AddrSpace
		if t.addressed[fn.id()] && !fn.isEntry || t.isForAMD() {
			space = t.codeSpace()
		}
		fn.Func = t.m.NewFunc(s.name, signature, space)
	}
	fn.Pos, fn.Linkage, fn.Blocks = t.pos(), s.llvm(fn.blocks > 0), make([]*ir.Block, 0, fn.blocks)
	if fn.isEntry {
		fn.SetCallConv(ir.SPIRKernel)
	} else if fn.Intrinsic == "" {
		fn.SetCallConv(ir.SPIRFunc)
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
