package ir

import (
	"cmp"
	"strings"
)

// Forms returns the signatures that the verifier lets an intrinsic have, apart by
// "|", or "" if it is not checked. A form is "result(params)", a letter a type:
//
//	v void   b i1   c i8   h i16   w i32   l i64   d double   m metadata   t token
//	i any integer   k any integer or vector of them   p any pointer
//	j any vector of integers   n any vector of i1
//
// One type, the same wherever its letter stands, is overloaded:
//
//	I integers   F floats   P pointers (each scalar or vector)
//	V a vector of integers   W a vector of floats   X any vector   A anything
//
// The others follow from it:
//
//	e its element   B i1, J integers, G floats and Q pointers in its shape
//	y a vector of its element, of any length
//
// Braces make a struct, and # marks an argument that must be a number.
func (i Intrinsic) Forms() string {
	name := strings.TrimPrefix(string(i), "llvm.")
	if rest, ok := strings.CutPrefix(name, "experimental.constrained."); ok {
		return constrainedForms(rest)
	}
	if forms := arithmeticForms(name); forms != "" {
		return forms
	}
	if forms := vectorForms(name); forms != "" {
		return forms
	}
	return cmp.Or(memoryForms(name), hintForms(name))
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
	case "smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat", "clmul", "pdep", "pext":
		return "I(II)"
	case "fshl", "fshr":
		return "I(III)"
	case "scmp", "ucmp":
		return "J(II)"
	case "sadd.with.overflow", "uadd.with.overflow", "ssub.with.overflow", "usub.with.overflow", "smul.with.overflow", "umul.with.overflow":
		return "{IB}(II)"
	case "smul.fix", "umul.fix", "sdiv.fix", "udiv.fix", "smul.fix.sat", "umul.fix.sat", "sdiv.fix.sat", "udiv.fix.sat":
		return "I(II#w)"
	}
	return ""
}

func vectorForms(name string) string {
	if n := interleaved(name, "vector.interleave"); n > 0 {
		return "X(" + strings.Repeat("y", n) + ")"
	}
	if n := interleaved(name, "vector.deinterleave"); n > 0 {
		return "{" + strings.Repeat("X", n) + "}(y)"
	}
	switch name {
	case "vector.reduce.add", "vector.reduce.mul", "vector.reduce.and", "vector.reduce.or", "vector.reduce.xor",
		"vector.reduce.smax", "vector.reduce.smin", "vector.reduce.umax", "vector.reduce.umin":
		return "e(V)"
	case "vector.reduce.fmax", "vector.reduce.fmin", "vector.reduce.fmaximum", "vector.reduce.fminimum":
		return "e(W)"
	case "vector.reduce.fadd", "vector.reduce.fmul":
		return "e(eW)"
	case "vector.reverse":
		return "X(X)"
	case "vector.extract":
		return "X(y#l)"
	case "vector.insert":
		return "X(Xy#l)"
	case "vector.splice":
		return "X(XX#w)"
	case "vector.splice.left", "vector.splice.right":
		return "X(XXw)"
	case "vector.partial.reduce.add":
		return "V(Vj)"
	case "stepvector":
		return "V()"
	case "get.active.lane.mask":
		return "n(ii)"
	case "experimental.cttz.elts":
		return "i(V#b)"
	case "experimental.vector.compress":
		return "X(XBX)"
	case "experimental.vector.extract.last.active":
		return "e(XBe)"
	case "masked.sdiv", "masked.udiv", "masked.srem", "masked.urem":
		return "V(VVB)"
	case "matrix.transpose":
		return "X(X#w#w)"
	case "matrix.multiply":
		return "X(yy#w#w#w)"
	}
	return ""
}

// interleaved returns the digit, from 2 to 8, that follows stem to make name, or 0.
func interleaved(name, stem string) int {
	if digit, ok := strings.CutPrefix(name, stem); ok && len(digit) == 1 && digit >= "2" && digit <= "8" {
		return int(digit[0] - '0')
	}
	return 0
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
	// The others take what their plain forms do, then a rounding mode if they round, and an exception behaviour.
	plain := strings.TrimSuffix(cmp.Or(arithmeticForms(name), "v(v)"), ")")
	return plain + "m)|" + plain + "mm)"
}

func memoryForms(name string) string {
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
	case "masked.expandload":
		return "X(pBX)"
	case "masked.compressstore":
		return "v(XpB)"
	case "matrix.column.major.load":
		return "X(pi#b#w#w)"
	case "matrix.column.major.store":
		return "v(Xpi#b#w#w)"
	case "experimental.memset.pattern":
		return "v(pAi#b)"
	case "lifetime.start", "lifetime.end":
		return "v(#lp)|v(p)"
	case "invariant.start":
		return "p(#lp)"
	case "invariant.end":
		return "v(p#lp)"
	case "launder.invariant.group", "strip.invariant.group", "threadlocal.address", "preserve.static.offset":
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
	}
	return ""
}

func hintForms(name string) string {
	switch name {
	case "fake.use":
		return "v(...)"
	case "allow.runtime.check":
		return "b(m)"
	case "allow.ubsan.check":
		return "b(#c)"
	case "experimental.widenable.condition":
		return "b()"
	case "get.rounding":
		return "w()"
	case "pseudoprobe":
		return "v(llwl)"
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
