package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// isVolatile reports whether a variable or a parameter is decorated Volatile, or a member of what it points to is.
func (t *translator) isVolatile(e entry) bool {
	def := t.definition(e)
	if def.Op != spvbin.OpVariable && def.Op != spvbin.OpUntypedVariableKHR && def.Op != spvbin.OpFunctionParameter {
		return false
	}
	if t.has(e, spvbin.DecorationVolatile) {
		// From OpenCL C a parameter has it for clGetKernelArgInfo. A cast may remove it, so each access says for itself.
		return def.Op != spvbin.OpFunctionParameter || !t.isFromOpenCLC()
	}
	pointer := t.lookup(def.Operands[0])
	if pointer.Op != spvbin.OpTypePointer {
		return false
	}
	for d := range t.memberDecorations(t.resourceIn(pointer.Operands[2]).Operands[0]) {
		t.expand(1)
		if d.kind == spvbin.DecorationVolatile {
			return true
		}
	}
	return false
}

func (t *translator) isFromOpenCLC() bool {
	if t.source.Operands == nil {
		return false
	}
	language := spvbin.SourceLanguage(t.source.Operands[0])
	return language == spvbin.SourceLanguageOpenCLC || language == spvbin.SourceLanguageCPPForOpenCL
}

// markVolatileAccesses makes volatile each access through a pointer that comes from a Volatile
// variable or parameter. SPIR-V can say it of the object, and LLVM only of the access.
func (t *translator) markVolatileAccesses() {
	if !t.hasVolatile {
		return
	}
	var work []*ir.Value
	for i := range t.translations {
		e := t.entry(spvbin.ID(i))
		if e.value != nil && e.value.Type.IsPointer() && t.isVolatile(e) {
			work = append(work, e.value)
		}
	}
	users, seen := t.pointerUsers(), map[*ir.Value]bool{}
	for len(work) > 0 {
		pointer := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[pointer] {
			continue
		}
		seen[pointer] = true
		for _, user := range users[pointer] {
			work = t.passVolatile(work, pointer, user)
		}
	}
}

// passVolatile marks a user that accesses the pointer. It adds to work the pointers that the user derives from it.
func (t *translator) passVolatile(work []*ir.Value, pointer, user *ir.Value) []*ir.Value {
	callee := user.Callee()
	switch {
	case user.Op == ir.Load:
		if user.Type.Kind != ir.TargetKind { // of an image, the texels are volatile and not the handle
			user.Flags |= ir.Volatile
		}
	case user.Op == ir.Store:
		if user.Args[1] == pointer {
			user.Flags |= ir.Volatile
		}
	case user.Intrinsic() == "llvm.memcpy":
		user.Args[4] = t.m.Bool(true)
	case callee != nil && !callee.IsDeclaration():
		for i, arg := range user.CallArgs() {
			if arg == pointer && i < len(callee.Params) {
				work = append(work, callee.Params[i])
			}
		}
	case user.Type.IsPointer():
		work = append(work, user)
	}
	return work
}

// pointerUsers returns the instructions and constant expressions that use each pointer.
func (t *translator) pointerUsers() map[*ir.Value][]*ir.Value {
	users := map[*ir.Value][]*ir.Value{}
	var add func(user *ir.Value)
	add = func(user *ir.Value) {
		for _, arg := range user.Args {
			if !arg.Type.IsPointer() {
				continue
			}
			if users[arg] == nil && arg.Flags.Has(ir.ConstExpr) {
				add(arg)
			}
			users[arg] = append(users[arg], user)
		}
	}
	for _, f := range t.m.Funcs {
		for in := range f.Insts() {
			add(in)
		}
	}
	return users
}

// resourceIn returns the definition of a type or, if that is an array, of its element.
func (t *translator) resourceIn(id uint32) spvbin.Inst {
	def := t.lookup(id)
	if def.Op == spvbin.OpTypeArray || def.Op == spvbin.OpTypeRuntimeArray {
		return t.lookup(def.Operands[1])
	}
	return def
}
