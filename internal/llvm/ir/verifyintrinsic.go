package ir

import "strings"

// intrinsicForms returns the signatures that an intrinsic may have, apart by
// "|", or "" if it is not checked. A form is "result(params)", a letter a type:
//
//	v void   b i1   c i8   h i16   w i32   l i64   d double   m metadata   t token
//	i any integer   k any integer or vector of them   p any pointer
//
// One type, the same wherever its letter stands, is overloaded:
//
//	I integers   F floats   P pointers (each scalar or vector)
//	V a vector of integers   W a vector of floats   X any vector   A anything
//
// The others follow from it:
//
//	e its element   B i1, J integers, G floats and Q pointers in its shape
//
// Braces make a struct, and # marks an argument that must be a number.
func intrinsicForms(i Intrinsic) string {
	name := strings.TrimPrefix(string(i), "llvm.")
	if rest, ok := strings.CutPrefix(name, "experimental.constrained."); ok {
		return constrainedForms(rest)
	}
	if forms := arithmeticForms(name); forms != "" {
		return forms
	}
	return memoryAndHintForms(name)
}

func arithmeticForms(name string) string {
	switch name {
	case "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "exp2", "exp10", "log", "log2", "log10",
		"fabs", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "canonicalize", "arithmetic.fence":
		return "F(F)"
	case "pow", "atan2", "copysign", "minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum":
		return "F(FF)"
	case "fma", "fmuladd":
		return "F(FFF)"
	case "powi", "ldexp":
		return "F(Fk)"
	case "frexp":
		return "{Fk}(F)"
	case "modf", "sincos", "sincospi":
		return "{FF}(F)"
	case "lround", "llround", "lrint", "llrint", "fptosi.sat", "fptoui.sat":
		return "J(F)"
	case "fptrunc.round":
		return "G(Fm)"
	case "is.fpclass":
		return "B(F#w)"
	case "convert.from.fp16":
		return "F(h)"
	case "convert.to.fp16":
		return "h(F)"
	case "ctpop", "bitreverse", "bswap":
		return "I(I)"
	case "ctlz", "cttz", "abs":
		return "I(I#b)"
	case "smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat", "clmul":
		return "I(II)"
	case "fshl", "fshr":
		return "I(III)"
	case "scmp", "ucmp":
		return "J(II)"
	case "sadd.with.overflow", "uadd.with.overflow", "ssub.with.overflow", "usub.with.overflow", "smul.with.overflow", "umul.with.overflow":
		return "{IB}(II)"
	case "smul.fix", "umul.fix", "sdiv.fix", "udiv.fix", "smul.fix.sat", "umul.fix.sat", "sdiv.fix.sat", "udiv.fix.sat":
		return "I(II#w)"
	case "vector.reduce.add", "vector.reduce.mul", "vector.reduce.and", "vector.reduce.or", "vector.reduce.xor",
		"vector.reduce.smax", "vector.reduce.smin", "vector.reduce.umax", "vector.reduce.umin":
		return "e(V)"
	case "vector.reduce.fmax", "vector.reduce.fmin", "vector.reduce.fmaximum", "vector.reduce.fminimum":
		return "e(W)"
	case "vector.reduce.fadd", "vector.reduce.fmul":
		return "e(eW)"
	case "vector.reverse":
		return "X(X)"
	}
	return ""
}

func constrainedForms(name string) string {
	switch name {
	case "fadd", "fsub", "fmul", "fdiv", "frem":
		return "F(FFmm)"
	case "fma", "fmuladd":
		return "F(FFFmm)"
	case "fcmp", "fcmps":
		return "B(FFmm)"
	case "fptosi", "fptoui":
		return "J(Fm)"
	case "sitofp", "uitofp":
		return "G(Imm)"
	case "fpext":
		return "G(Fm)"
	case "fptrunc":
		return "G(Fmm)"
	}
	return ""
}

func memoryAndHintForms(name string) string {
	switch name {
	case "memcpy", "memcpy.inline", "memmove":
		return "v(ppi#b)"
	case "memset", "memset.inline":
		return "v(pci#b)"
	case "masked.load":
		return "X(p#wBX)|X(pBX)"
	case "masked.store":
		return "v(Xp#wB)|v(XpB)"
	case "masked.gather":
		return "X(Q#wBX)|X(QBX)"
	case "masked.scatter":
		return "v(XQ#wB)|v(XQB)"
	case "lifetime.start", "lifetime.end":
		return "v(#lp)|v(p)"
	case "invariant.start":
		return "p(#lp)"
	case "invariant.end":
		return "v(p#lp)"
	case "launder.invariant.group", "strip.invariant.group", "threadlocal.address":
		return "P(P)"
	case "ptrmask":
		return "p(pi)|P(PJ)"
	case "stacksave":
		return "p()"
	case "stackrestore", "va_start", "va_end":
		return "v(p)"
	case "objectsize":
		return "k(p#b#b#b)"
	case "prefetch":
		return "v(p#w#w#w)"
	case "trap", "debugtrap", "donothing", "sideeffect":
		return "v()"
	case "ubsantrap":
		return "v(#c)"
	case "assume":
		return "v(b)"
	case "expect":
		return "I(II)"
	case "expect.with.probability":
		return "I(IId)"
	case "is.constant":
		return "b(A)"
	case "ssa.copy":
		return "A(A)"
	case "annotation":
		return "I(Ippw)"
	case "ptr.annotation":
		return "P(Pppwp)"
	case "var.annotation":
		return "v(pppwp)"
	case "dbg.declare", "dbg.declare_value", "dbg.value":
		return "v(mmm)"
	case "dbg.assign":
		return "v(mmmmmm)"
	case "dbg.label", "experimental.noalias.scope.decl":
		return "v(m)"
	case "experimental.convergence.entry", "experimental.convergence.anchor", "experimental.convergence.loop":
		return "t()"
	case "readcyclecounter", "readsteadycounter":
		return "l()"
	}
	return ""
}

func (v *verifier) checkIntrinsicCall(callee *Func, args []*Value) {
	facts := &v.constants[callee.ID]
	if !facts.matched {
		facts.matched, facts.immediates = true, v.matchIntrinsic(callee)
	}
	for i, arg := range args {
		immediate := facts.immediates>>i&1 != 0 || callee.Attrs.OfParam(i).Has(AttrImmArg)
		if immediate && (!arg.IsConstant() || arg.IsUndefined() || arg.IsGlobal() || arg.IsConstExpr()) {
			v.fail("argument %d of @%s must be a number, not %s", i+1, callee.Name, spell(arg))
		}
	}
}

// matchIntrinsic checks the type of an intrinsic, and returns a bit for each argument that must be a number.
func (v *verifier) matchIntrinsic(f *Func) uint8 {
	forms := intrinsicForms(f.Intrinsic)
	if forms == "" {
		return 0
	}
	for form := range strings.SplitSeq(forms, "|") {
		if immediates, ok := matchForm(form, f.Elem); ok && (f.Intrinsic != "llvm.bswap" || f.Result().Scalar().Bits%16 == 0) {
			return immediates
		}
	}
	v.fail("the intrinsic @%s cannot have type %s", f.Name, f.Elem)
	return 0
}

func matchForm(form string, signature *Type) (immediates uint8, ok bool) {
	result, params, _ := strings.Cut(strings.TrimSuffix(form, ")"), "(")
	letters := append(make([]byte, 0, 8), strings.Trim(result, "{}")...)
	types := append(make([]*Type, 0, 8), signature.Elem)
	if result[0] == '{' {
		if signature.Elem.Kind != StructKind || len(signature.Elem.Fields) != len(letters) {
			return 0, false
		}
		types = append(types[:0], signature.Elem.Fields...)
	}
	results := len(letters)
	for _, letter := range []byte(params) {
		if letter == '#' {
			immediates |= 1 << (len(letters) - results)
		} else {
			letters = append(letters, letter)
		}
	}
	if types = append(types, signature.Fields...); len(types) != len(letters) || signature.Variadic {
		return 0, false
	}
	var overloaded *Type
	if at := strings.IndexAny(string(letters), "IFPVWXA"); at >= 0 {
		overloaded = types[at]
	}
	for i, t := range types {
		if !matchLetter(letters[i], t, overloaded) {
			return 0, false
		}
	}
	return immediates, true
}

func matchLetter(letter byte, t, overloaded *Type) bool {
	if strings.IndexByte("IFPVWXA", letter) >= 0 && !Same(t, overloaded) ||
		strings.IndexByte("BJGQ", letter) >= 0 && !sameShape(t, overloaded) ||
		strings.IndexByte("VWX", letter) >= 0 && !t.IsVector() ||
		strings.IndexByte("bchwldip", letter) >= 0 && t.IsVector() {
		return false
	}
	switch scalar := t.Scalar(); letter {
	case 'b', 'B':
		return scalar.IsInt(1)
	case 'c', 'h', 'w', 'l':
		return scalar.IsInt(8 << strings.IndexByte("chwl", letter))
	case 'i', 'k', 'I', 'J', 'V':
		return scalar.IsInteger()
	case 'F', 'G', 'W':
		return scalar.IsFloat()
	case 'p', 'P', 'Q':
		return scalar.IsPointer()
	case 'd':
		return t.Kind == DoubleKind
	case 'v', 'm', 't':
		return t.Kind == [...]TypeKind{VoidKind, MetadataKind, TokenKind}[strings.IndexByte("vmt", letter)]
	case 'e':
		return Same(t, overloaded.Scalar())
	default:
		return true
	}
}
