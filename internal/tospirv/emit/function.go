package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// functionID returns the id of the OpFunction that calls reach.
func (e *valueWriter) functionID(f *ir.Func) word {
	e.usage.note(e.f, &f.Value)
	s := &e.symbols[f.ID]
	if s.function == 0 {
		s.function = e.NewID()
		e.Name(s.function, harmlessName(f))
	}
	return s.function
}

// harmlessName returns a function's OpName. The Khronos reader takes one that
// starts with "spirv." for an intrinsic's, drops the body, and refuses the module.
func harmlessName(f *ir.Func) string {
	if f.Linkage.IsLocal() && strings.HasPrefix(f.Name(), "spirv.") {
		return "local." + f.Name()
	}
	return f.Name()
}

func (e *functionWriter) function(f *ir.Func) {
	defer diag.Within(f.Name(), &e.Pos)
	e.f, e.Pos = f, f.Pos
	e.locals = grow.Zeroed(e.locals, f.NumValues())
	if f.Prefix != nil || f.Prologue != nil {
		e.refuse("remove it", "a function's prefix or prologue data has no SPIR-V form")
	}
	e.checkAttributes(f)
	e.layout.checkArguments(f)
	e.typeID(f.Elem)
	id := e.functionID(f)
	isEntry := isKernel(f) || e.env.API == target.Vulkan && vulkan.IsEntry(f)
	if !isEntry {
		e.link(id, &f.Global)
	}
	e.header(f, f.Elem, id)
	if f.IsDeclaration() {
		e.symbols[f.ID].fusing |= strictSum // its body is unknown
	} else {
		e.body(f)
	}
	e.Put(&e.Code, spvbin.OpFunctionEnd)
	e.f = nil
}

// checkAttributes refuses those that forbid an optimisation, and that SPIR-V has no word for, where they matter.
func (e *functionWriter) checkAttributes(f *ir.Func) {
	attrs := f.Attrs.OfFunc()
	if attrs.Has(ir.AttrReturnsTwice) && f.IsDeclaration() {
		e.refuse("use a loop or a result in place of the second return",
			"the function has the attribute returns_twice, and in SPIR-V a call returns once")
	}
	if attrs.Has(ir.AttrNullPointerIsValid) && f.HasInst(mayAccessNull) {
		e.refuse("compile without -fno-delete-null-pointer-checks, or remove the attribute",
			"the function has the attribute null_pointer_is_valid, and in SPIR-V no memory is at a null pointer")
	}
}

// mayAccessNull reports whether an instruction reads or writes other memory than a variable that it names.
func mayAccessNull(in *ir.Value) bool {
	isUnknown := func(v *ir.Value) bool {
		for v.Op == ir.GetElementPtr || v.Op == ir.BitCast {
			v = v.Args[0]
		}
		return v.Type.IsPointer() && v.Op != ir.Alloca && !v.IsGlobal()
	}
	switch in.Op {
	case ir.Load:
		return isUnknown(in.Args[0])
	case ir.Store:
		return isUnknown(in.Args[1])
	case ir.Call:
		_, isInstruction := spvop.Resolve(in.Callee())
		return (isInstruction || in.Intrinsic() != "") && slices.ContainsFunc(in.CallArgs(), isUnknown)
	default:
		return false
	}
}

// header writes OpFunction and the parameters, with their decorations.
func (e *functionWriter) header(f *ir.Func, signature *ir.Type, id word) {
	typeID := e.typeID(signature)
	e.Put(&e.Code, spvbin.OpFunction, e.typeID(f.Result()), id, word(e.functionControl(f)), typeID)
	if !f.Result().IsPointer() {
		e.parameterAttributes(id, f.Attrs.OfResult())
	}
	e.decorateFunction(id, f)
	argNames := e.m.AttachedNamed(&f.Value, "kernel_arg_name")
	for i, param := range f.Params {
		e.Put(&e.Code, spvbin.OpFunctionParameter, e.typeID(signature.Fields[i]), e.id(param))
		if param.Name() == "" {
			e.Name(e.id(param), argNames.At(i).Text())
		}
		e.decorateParameter(e.id(param), f, i)
	}
}

func (e *functionWriter) functionControl(f *ir.Func) spvbin.FunctionControl {
	var control spvbin.FunctionControl
	for _, attr := range f.Attrs.OfFunc() {
		switch attr.Kind {
		case ir.AttrAlwaysInline:
			control |= spvbin.FunctionControlInline
		case ir.AttrNoInline:
			control |= spvbin.FunctionControlDontInline
		case ir.AttrOptNone:
			if e.Allowed(spvbin.KindFunctionControl, word(spvbin.FunctionControlOptNoneEXT)) {
				control |= spvbin.FunctionControlOptNoneEXT
				e.NeedEnum(spvbin.KindFunctionControl, word(control))
			}
		}
	}
	return control
}

func (e *functionWriter) numberBlocks(f *ir.Func) {
	for _, b := range f.Blocks {
		e.id(&b.Value)
	}
}

func (e *functionWriter) body(f *ir.Func) {
	e.flavor.findMerges(f)
	for _, b := range f.Blocks {
		diag.Poll(e.ctx)
		e.block = b
		e.Put(&e.Code, spvbin.OpLabel, e.locals[b.ID])
		if b == f.Blocks[0] {
			e.localVariables(b)
		}
		for _, in := range b.Insts {
			if in.Pos != 0 {
				e.Pos = in.Pos
			}
			e.StartDecorations()
			if e.debug == nil || !e.debugInstruction(in) {
				e.instruction(in)
			}
		}
	}
}

func (e *functionWriter) instruction(in *ir.Value) {
	if e.flavor.ownInstruction(in) {
		return
	}
	switch in.Op {
	case ir.Ret, ir.Br, ir.CondBr, ir.Switch, ir.Unreachable:
		e.terminator(in)
	case ir.Phi:
		e.phi(in)
	case ir.Alloca:
		e.alloca(in)
	case ir.Load:
		e.load(in)
	case ir.Store:
		e.store(in)
	case ir.Call:
		e.call(in)
	default:
		e.compute(in)
	}
	if in.Meta() != nil {
		e.decorateInstruction(in)
	}
}

// compute writes an instruction that could also be a constant expression.
func (e *functionWriter) compute(in *ir.Value) {
	source := e.sameAs(in)
	if source != nil {
		e.copy(in, e.id(source))
		return
	}
	op, operands := e.operation(in, e.args[:0])
	e.args = operands
	if in.Op == ir.GetElementPtr && e.untypedPointers && e.chainType(in) != e.typeID(in.Type) {
		chain := e.NewID()
		e.Define(&e.Code, op, e.chainType(in), chain, operands)
		op, operands = spvbin.OpBitcast, []word{chain}
	}
	id := e.result(in, op, operands...)
	if in.Flags != 0 {
		e.decorateFlags(id, in)
	}
}

// result writes the instruction that defines in, and returns its id.
func (e *functionWriter) result(in *ir.Value, op spvbin.Op, operands ...word) word {
	if in.Type.Scalar().Kind == ir.HalfKind && e.env.API == target.OpenCL {
		e.NeedCapability(spvbin.CapabilityFloat16) // Float16Buffer allows only pointers to half
	}
	e.needArithmetic(in, op)
	e.noteFusing(in, op)
	typeID := e.typeID(in.Type)
	id := e.id(in)
	e.Define(&e.Code, op, typeID, id, operands)
	return id
}

// temporary writes an instruction that stands for no LLVM value, and returns its id.
func (e *valueWriter) temporary(op spvbin.Op, t *ir.Type, operands ...word) word {
	typeID, id := e.typeID(t), e.NewID()
	e.Define(&e.Code, op, typeID, id, operands)
	return id
}

// copy makes in another name for an id. That takes an instruction only if a phi has named it
// already, or if it has decorations, which need not hold wherever the id is used.
func (e *functionWriter) copy(in *ir.Value, id word) {
	if e.locals[in.ID] == 0 && (in.Meta() == nil || e.m.AttachedNamed(in, "spirv.Decorations") == nil) {
		e.locals[in.ID] = id
		return
	}
	e.result(in, spvbin.OpCopyObject, id)
}

func (e *valueWriter) appendIDs(words []word, values []*ir.Value) []word {
	for _, v := range values {
		words = append(words, e.id(v))
	}
	return words
}

func (e *valueWriter) refuseInstruction(in *ir.Value, hint, why string) {
	diag.Bail(diag.New(e.Pos, diagnostic.UnsupportedInstruction, "%s %s", in.Describe(), why).Hint("%s", hint))
}
