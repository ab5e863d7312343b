package tollvm

import (
	"strings"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// symbol is the name and the linkage of a variable or function.
type symbol struct {
	name string
	form linkage.Form
}

func (t *bodyReader) symbolOf(e entry) symbol {
	words, ok := t.decorated(e, spvbin.DecorationLinkageAttributes)
	if !ok {
		return symbol{name: t.unlinkedName(e)}
	}
	name, rest := t.text(words)
	t.need(rest, 1)
	const internal = 0x7ffffffe // llvm-spirv lets its own number for no linkage slip out
	if rest[0] == internal {
		return symbol{name: name}
	}
	form, ok := linkage.FromType(spvbin.LinkageType(rest[0]))
	if !ok {
		t.unsupported("the linkage type %s", spvbin.LinkageType(rest[0]))
	}
	if form == linkage.Import && t.isForAMD() {
		name = amdIntrinsicName(name)
	}
	return symbol{name, form}
}

// unlinkedName is localName, but a kernel's built-in variable keeps the name by which LLVM knows it.
func (t *constantReader) unlinkedName(e entry) string {
	if t.has(e, spvbin.DecorationBuiltIn) {
		name := t.nameOf(e)
		if strings.HasPrefix(name, spvop.FriendlyPrefix) {
			return name
		}
	}
	return t.localName(e)
}

// localName returns the name of what nothing links to. It means nothing in SPIR-V, so it
// gets a prefix if in LLVM it would make an intrinsic, one of the special lists or a built-in variable.
func (t *constantReader) localName(e entry) string {
	name := t.nameOf(e)
	if target.EmbeddedSection(name) != "" && t.isForAMD() && t.definition(e).Op != spvbin.OpFunction {
		return name
	}
	if ir.IntrinsicOf(name) != "" || strings.HasPrefix(name, spvop.FriendlyPrefix) {
		return "local." + name
	}
	return name
}

// llvm returns the symbol's linkage. An import with a definition has a copy of the real one.
func (s symbol) llvm(defined bool) ir.Linkage {
	if s.form == linkage.Import && defined {
		return ir.AvailableExternally
	}
	return s.form.LLVM()
}

// claim frees a linked name for a new global, since other modules know it by that. It
// returns the global that is linked by the name already, if any.
func (t *translator) claim(s symbol) *ir.Global {
	holder := t.m.Lookup(s.name)
	if holder == nil || s.form == linkage.None {
		return nil
	}
	if !holder.Linkage.IsLocal() {
		return holder
	}
	t.m.Rename(holder, s.name+".local")
	return nil
}

func (t *translator) linkedTwice(s symbol) {
	t.invalid("is linked as %q, like another symbol that it does not agree with", s.name)
}

// variable is the operands of OpVariable or OpUntypedVariableKHR.
type variable struct {
	pointer, elem *ir.Type
	class         spvbin.StorageClass
	initializer   uint32 // or 0
}

func (t *translator) decodeVariable(in spvbin.Inst) variable {
	v := variable{pointer: t.typ(in.Operands[0]), class: spvbin.StorageClass(in.Operands[2])}
	if !v.pointer.IsPointer() {
		t.invalid("needs a pointer type, not %s", v.pointer)
	}
	rest := in.Operands[3:]
	switch {
	case in.Op == spvbin.OpVariable:
		v.elem = t.pointee(v.pointer)
	case len(rest) > 0:
		v.elem, rest = t.typ(rest[0]), rest[1:]
	default:
		v.elem = t.m.I8
	}
	t.valueType(v.elem)
	if len(rest) > 0 {
		v.initializer = rest[0]
	}
	return v
}

// heldSampler returns the OpConstantSampler that a variable at module scope holds.
// LLVM has no such variable: loads of it become the sampler.
func (t *translator) heldSampler(def spvbin.Inst) (spvbin.Inst, bool) {
	if def.Op != spvbin.OpVariable || len(def.Operands) < 4 ||
		spvbin.StorageClass(def.Operands[2]) != spvbin.StorageClassUniformConstant {
		return def, false
	}
	sampler := t.lookup(def.Operands[3])
	return sampler, sampler.Op == spvbin.OpConstantSampler
}

// declareVariables adds the variables at module scope, without their initializers, which may refer to any of them.
func (t *translator) declareVariables() {
	for _, id := range t.variables {
		t.declaring = id
		e := t.entry(id)
		t.at = t.definition(e)
		_, ok := t.heldSampler(t.at)
		if !ok {
			e.value = &t.declareVariable(e, t.decodeVariable(t.at)).Value
		}
	}
}

func (t *translator) declareVariable(e entry, v variable) *ir.Global {
	s := t.symbolOf(e)
	words, isBuiltIn := t.decorated(e, spvbin.DecorationBuiltIn)
	if isBuiltIn {
		if spvbin.KindBuiltIn.Enumerant(words[0]) == nil {
			t.unsupported("the unknown built-in variable %d", words[0])
		}
		s = symbol{builtin.VariableName(spvbin.BuiltIn(words[0])), linkage.Import}
	}
	g := t.claim(s)
	if g != nil {
		if s.form != linkage.Import || g.Op != ir.GlobalVar || g.Type.Space != v.pointer.Space {
			t.linkedTwice(s)
		}
		return g
	}
	g = t.m.NewGlobal(ir.GlobalVar, s.name, v.elem, v.pointer.Space)
	g.Pos, g.Align, g.Linkage = t.pos(), t.alignmentOf(e), s.llvm(v.initializer != 0)
	g.Constant = isBuiltIn || v.class == spvbin.StorageClassUniformConstant || t.has(e, spvbin.DecorationConstant)
	switch {
	case v.initializer != 0 || s.form == linkage.Import:
	case v.elem.Opaque:
		t.invalid("defines a variable of the opaque type %s, which has no size", v.elem)
	case v.class == spvbin.StorageClassWorkgroup || v.elem.Name == "spirv.Image" && v.elem.Kind == ir.TargetKind: // an image has no null
		g.Init = t.m.Undef(v.elem)
	default:
		g.Init = t.m.Zero(v.elem)
		if s.form == linkage.Export && !g.Constant {
			g.Linkage = ir.Common
		}
	}
	// A host or another module may set such a variable, so its initializer is not known to be its value.
	isExposed := s.form == linkage.Export && g.Constant || s.form == linkage.None && t.has(e, spvbin.DecorationVolatile)
	isShared := v.class == spvbin.StorageClassCrossWorkgroup || v.class == spvbin.StorageClassUniformConstant
	g.ExternallyInitialized = isExposed && isShared && !t.has(e, spvbin.DecorationConstant)
	if t.isForAMD() {
		t.restoreAMDVariable(e, g)
	}
	switch s.name {
	case "llvm.used", "llvm.compiler.used":
		g.Linkage, g.Section = ir.Appending, metadataSection
	case "llvm.global_ctors", "llvm.global_dtors":
		g.Linkage = ir.Appending
	}
	return g
}

func (t *translator) initializeVariables() {
	for _, id := range t.variables {
		t.declaring = id
		e := t.entry(id)
		if e.value == nil {
			continue
		}
		t.at = t.definition(e)
		g := e.value.Global()
		v := t.decodeVariable(t.at)
		if v.initializer != 0 && g.Init == nil {
			g.Init = t.constant(v.initializer)
			t.checkType(g.Init, g.Elem)
		}
		if e.HasLinks() {
			t.decorateVariable(e, g)
		}
	}
	t.declaring = 0
}

func (t *translator) decorateVariable(e entry, g *ir.Global) {
	words, ok := t.decorated(e, spvbin.DecorationIOPipeStorageINTEL)
	if ok {
		t.attach(&g.Value, "io_pipe_id", t.numbers(words[0]))
	}
	attrs := t.vectorComputeAttributes(e)
	if attrs != nil {
		g.Attrs = &ir.AttrList{Fn: ir.NewAttrSet(attrs...)}
	}
	expressed := []spvbin.Decoration{spvbin.DecorationIOPipeStorageINTEL}
	if t.isForAMD() {
		expressed = append(expressed, spvbin.DecorationHostAccessINTEL)
	}
	kept := t.keptDecorations(e, expressed...)
	if kept != nil && !t.has(e, spvbin.DecorationBuiltIn) {
		t.attach(&g.Value, "spirv.Decorations", t.decorationList(kept))
	}
	t.annotateGlobal(e, g)
}
