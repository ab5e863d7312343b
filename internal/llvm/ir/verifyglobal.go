package ir

import "strings"

// maxAlign is LLVM's largest alignment, 2^32.
const maxAlign Align = 33

func (v *verifier) checkGlobals() {
	for g := range v.m.Globals() {
		v.constants[g.ID].depth = 1
	}
	for g := range v.m.Globals() {
		v.at = &g.Value
		v.checkLinkage(g)
		v.checkAlign(&g.Value)
		v.checkAttachments(&g.Value)
		v.checkInitializer(g.Init)
		switch g.Op {
		case GlobalVar:
			v.checkVariable(g)
		case Function:
			v.checkSignature(g.Func())
		default:
			v.checkIndirectSymbol(g)
		}
	}
	for _, alias := range v.m.Aliases {
		v.at = &alias.Value
		v.followAlias(&alias.Value, 0)
	}
}

func (v *verifier) checkAlign(x *Value) {
	if x.Align > maxAlign {
		v.fail("the alignment of %s is above 2^32", x.Describe())
	}
}

func (v *verifier) checkInitializer(c *Value) {
	if c == nil {
		return
	}
	if !c.IsConstant() {
		v.fail("%s refers to %s, which is not a constant", spell(v.at), spell(c))
	}
	v.needAddress(c)
	v.checkConstant(c, 0)
}

func (v *verifier) checkLinkage(g *Global) {
	declared := g.IsDeclaration()
	switch {
	case g.Linkage >= NumLinkages:
		v.fail("@%s has an unknown linkage", g.Name())
	case declared && g.Linkage != External && g.Linkage != ExternWeak:
		v.fail("@%s is only declared, so it cannot have %s linkage", g.Name(), g.Linkage)
	case !declared && g.Linkage == ExternWeak:
		v.fail("@%s is defined, so it cannot have extern_weak linkage", g.Name())
	case (g.Linkage == Appending || g.Linkage == Common) && g.Op != GlobalVar:
		v.fail("@%s has %s linkage, which only a variable can have", g.Name(), g.Linkage)
	case g.Linkage.IsLocal() && g.Visibility != DefaultVisibility:
		v.fail("@%s has %s linkage, so its visibility must be the default", g.Name(), g.Linkage)
	case g.DLL == DLLImport && !declared && g.Linkage != AvailableExternally:
		v.fail("@%s is defined, so it cannot be dllimport", g.Name())
	case g.Comdat != nil && (declared || g.Linkage == AvailableExternally):
		v.fail("@%s is defined elsewhere, so it cannot be in a comdat", g.Name())
	}
}

func (v *verifier) checkVariable(g *Global) {
	v.checkUnusedAttrs(g.Attrs)
	switch {
	case !isMember(g.Elem) || g.Elem.Scalable:
		v.fail("the variable @%s cannot have type %s", g.Name(), g.Elem)
	case g.Init != nil && !Same(g.Init.Type, g.Elem):
		v.fail("@%s has type %s, but its initializer has type %s", g.Name(), g.Elem, g.Init.Type)
	case g.Linkage == Appending && g.Elem.Kind != ArrayKind:
		v.fail("@%s has appending linkage, so it must be an array", g.Name())
	case g.Init != nil && isListName(g.Name()) && (g.Linkage != Appending || !isListOf(g.Name(), g.Elem.Elem)):
		v.fail("LLVM reserves @%s for an array with appending linkage, of pointers or of constructors", g.Name())
	case g.Linkage == Common && (!g.Init.IsZero() || g.Constant || g.Comdat != nil):
		v.fail("@%s has common linkage, so it must start as zero, and be neither constant nor in a comdat", g.Name())
	}
}

// isListName reports whether a name is that of a list which the linker joins.
func isListName(name string) bool {
	return name == "llvm.used" || name == "llvm.compiler.used" || name == "llvm.global_ctors" ||
		name == "llvm.global_dtors"
}

func isListOf(name string, entry *Type) bool {
	if strings.HasSuffix(name, ".used") {
		return entry.IsPointer()
	}
	return entry.Kind == StructKind && len(entry.Fields) >= 2 && entry.Fields[0].IsInt(32) &&
		entry.Fields[1].IsPointer()
}

// checkIndirectSymbol checks an alias or an ifunc.
func (v *verifier) checkIndirectSymbol(g *Global) {
	switch {
	case g.Init == nil || !g.Init.Type.IsPointer():
		v.fail("the %s @%s must refer to a pointer", g.Op, g.Name())
	case !isPointee(g.Elem):
		v.fail("the %s @%s cannot have type %s", g.Op, g.Name(), g.Elem)
	case !Same(g.Init.Type, g.Type):
		v.fail("the %s @%s has type %s, but refers to a %s", g.Op, g.Name(), g.Type, g.Init.Type)
	}
}

// followAlias checks that every path from c through aliases ends at a definition.
func (v *verifier) followAlias(c *Value, depth int) {
	if !c.IsConstant() {
		return
	}
	facts := &v.constants[c.ID]
	if facts.followed {
		return
	}
	if facts.following {
		v.fail("the alias %s is part of a cycle", spell(v.at))
	}
	v.checkDepth(depth, "an alias")
	facts.following = true
	g := c.Global()
	switch {
	case c.Op == Alias:
		v.followAlias(g.Init, depth+1)
	case g != nil && g.IsDeclaration():
		v.fail("the alias %s refers to @%s, which is not defined", spell(v.at), g.Name())
	}
	for _, arg := range c.Args {
		v.followAlias(arg, depth+1)
	}
	facts.followed = true
}

func (v *verifier) checkSignature(f *Func) {
	signature := f.Elem
	if signature.Kind != FuncKind || len(f.Params) != len(signature.Fields) {
		v.fail("the parameters of @%s do not fit its type, %s", f.Name(), signature)
	}
	for i, param := range f.Params {
		if !Same(param.Type, signature.Fields[i]) {
			v.fail("parameter %d of @%s has type %s, but the function's type says %s", i+1, f.Name(), param.Type,
				signature.Fields[i])
		}
		kind := param.Type.Kind
		if f.Intrinsic == "" &&
			(kind == MetadataKind || kind == TokenKind || kind == LabelKind && len(f.Blocks) > 0) {
			v.fail("@%s is not an intrinsic, so it cannot take %s", f.Name(), param.Type)
		}
	}
	kernel := f.CallConv() == SPIRKernel || f.CallConv() == AMDGPUKernel
	switch {
	case f.Intrinsic != "" && len(f.Blocks) > 0:
		v.fail("@%s has the name of an intrinsic, so it cannot be defined", f.Name())
	case f.Intrinsic == "" && f.Result().Kind == TokenKind:
		v.fail("@%s is not an intrinsic, so it cannot return a token", f.Name())
	case f.Personality != nil && len(f.Blocks) == 0:
		v.fail("@%s is only declared, so it cannot have a personality", f.Name())
	case kernel && !f.Result().IsVoid():
		v.fail("the kernel @%s must return void, not %s", f.Name(), f.Result())
	case signature.Variadic && (f.CallConv().IsKernel() || f.CallConv() == FastCall):
		v.fail("the calling convention of @%s does not allow variable arguments", f.Name())
	}
	v.checkInitializer(f.Prefix)
	v.checkInitializer(f.Prologue)
	v.checkInitializer(f.Personality)
	if f.Intrinsic != "" {
		v.checkUnusedAttrs(f.Attrs)
		return
	}
	v.checkAttrList(f.Attrs, f.Result(), f.Params)
}
