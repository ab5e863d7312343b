package emit

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// symbol is what the emitter has learnt of one global.
type symbol struct {
	function word   // a function's id
	fusing   fusing // what a function has, or may have
	open     bool   // a variable's initializer is being translated
	called   bool   // some call names the function
	unused   bool   // nothing needs the declaration
}

// variable writes a global variable.
func (e *valueWriter) variable(g *ir.Global) word {
	outer := e.Pos
	e.Pos = g.Pos
	if e.isPipeStorage(&g.Value) {
		id := e.pipeStorage(g)
		e.Pos = outer
		return id
	}
	e.globalCount++
	e.CheckLimit(build.MostGlobals, e.globalCount)
	e.checkVariable(g)
	e.layout.check(g.Elem, &g.Value)
	class := e.storageClass(g.Type.Space)
	typeID := e.typeID(g.Type)
	if class == spvbin.StorageClassFunction {
		class, typeID = e.privateVariableType(g)
	}
	e.symbols[g.ID].open = true
	initializer := e.initializer(g)
	e.symbols[g.ID].open = false
	id := e.NewID()
	e.Name(id, g.Name())
	e.putVariable(&e.Globals, typeID, id, class, g.Type, initializer)
	e.StartDecorations()
	e.link(id, g)
	if g.Constant && !g.ExternallyInitialized {
		e.Decorate(id, spvbin.DecorationConstant)
	}
	if g.ExternallyInitialized && g.Linkage.IsLocal() { // else a driver could take the initializer for the value
		e.Decorate(id, spvbin.DecorationVolatile)
	}
	e.align(id, g.Align)
	variable, ok := builtin.VariableOf(g)
	if ok {
		e.Decorate(id, spvbin.DecorationBuiltIn, word(variable))
	}
	e.decorateFrom(id, e.m.AttachedNamed(&g.Value, "spirv.Decorations"))
	e.extendVariable(id, g)
	e.Pos = outer
	return id
}

// isPipeStorage reports whether c is a variable in the IR and a constant in SPIR-V.
func (e *valueWriter) isPipeStorage(c *ir.Value) bool { return builtin.PipeStorageOf(e.m, c) != nil }

func (e *valueWriter) pipeStorage(g *ir.Global) word {
	numbers := builtin.PipeStorageOf(e.m, &g.Value)
	size, alignment, capacity := e.literal(numbers.At(0)), e.literal(numbers.At(1)), e.literal(numbers.At(2))
	typeID, id := e.typeID(g.Type), e.NewID()
	e.Name(id, g.Name())
	e.Define(&e.Globals, spvbin.OpConstantPipeStorage, typeID, id, []word{size, alignment, capacity})
	return id
}

// initializer returns the id of a variable's first value, or 0 for none. Readers take an exported variable
// with none for a common one, and llvm-spirv's fails on a constant with none. OpUndef cannot be an initializer.
func (e *valueWriter) initializer(g *ir.Global) word {
	form, _ := e.linkageOf(g)
	switch {
	case form == linkage.Import:
		return 0
	case !g.Init.IsUndefined():
		e.checkLength(g)
		return e.id(g.Init)
	case g.Type.Space == ir.LocalSpace || e.env.API == target.Vulkan:
		return 0
	case g.Elem.Kind == ir.StructKind && len(g.Elem.Fields) > 0:
		return e.composite(e.m.Undef(g.Elem))
	case (form != linkage.None || g.Type.Space == ir.ConstantSpace) && e.hasNull(g.Elem):
		return e.zero(g.Elem)
	}
	return 0
}

// checkLength refuses an array that one instruction cannot list.
func (e *valueWriter) checkLength(g *ir.Global) {
	const most = spvbin.MaxInstWords - 3
	if g.Elem.Kind == ir.ArrayKind && g.Elem.Len > most && !g.Init.IsZero() &&
		!e.env.Allows(spvbin.ExtINTELLongComposites) {
		const cause = "the initializer of @%s has %d elements, and one instruction lists at most %d"
		diag.Bail(diag.New(e.Pos, diagnostic.LongInitializer, cause, g.Name(), g.Elem.Len, most).
			With(diag.Facts{Subject: e.quote(g), Found: g.Elem.Len, Most: most}).
			Hint("split it, or enable long ones with --spirv-ext=+SPV_INTEL_long_composites"))
	}
}

// quote returns the start of a variable's definition.
func (e *valueWriter) quote(g *ir.Global) string {
	const most = 200
	line := text.Variable(e.m, g)
	if len(line) > most {
		return line[:most] + "..."
	}
	return line
}

func (e *valueWriter) checkVariable(g *ir.Global) {
	switch {
	case e.symbols[g.ID].open:
		e.refuse("set the pointer at run time",
			"the initializer of @%s leads back to @%s, and SPIR-V constants cannot form a cycle", g.Name(), g.Name())
	case g.Type.Space == ir.InputSpace && g.Init != nil && !g.Init.IsUndefined():
		e.refuse("declare it external", "the input variable @%s cannot have an initializer", g.Name())
	case g.TLS != 0:
		e.refuse("make it a local variable of the kernel", "the thread-local variable @%s has no SPIR-V form", g.Name())
	case g.Type.Space == ir.PrivateSpace && !e.env.VectorCompute || g.Type.Space == ir.GenericSpace:
		class := kernel.StorageClasses[g.Type.Space].String()
		const cause = "the global variable @%s cannot be in the %s storage class"
		diag.Bail(diag.New(e.Pos, diagnostic.VariableAddressSpace, cause, g.Name(), class).
			With(diag.Facts{Subject: e.quote(g), Part: class}).
			Hint("put it in address space 1, 2 or 3"))
	}
}

// putVariable appends a variable whose address is a pointer. initializer may be 0.
func (e *valueWriter) putVariable(s *build.Section, typeID, id word, class spvbin.StorageClass, pointer *ir.Type,
	initializer word) {
	op, operands := spvbin.OpVariable, []word{word(class)}
	if e.isUntyped(pointer) && class != spvbin.StorageClassPrivate {
		op, operands = spvbin.OpUntypedVariableKHR, append(operands, e.typeID(pointer.Elem))
	}
	if initializer != 0 {
		operands = append(operands, initializer)
	}
	e.Define(s, op, typeID, id, operands)
}
