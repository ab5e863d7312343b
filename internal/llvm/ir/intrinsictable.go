package ir

import (
	"slices"
	"strings"
)

// intrinsicRow is what LLVM says of some target-independent intrinsics.
type intrinsicRow struct {
	since Release // the first that has them, or 14 if that or an older one did
	forms string  // see Intrinsic.Forms
	names string  // apart by spaces, without "llvm."
}

var intrinsicTable = [...]intrinsicRow{
	// Arithmetic.
	{14, "F(F)", "sqrt sin cos exp exp2 log log2 log10 fabs floor ceil trunc rint nearbyint round roundeven"},
	{14, "F(F)", "canonicalize arithmetic.fence"},
	{18, "F(F)", "exp10"},
	{19, "F(F)", "tan asin acos atan sinh cosh tanh"},
	{14, "F(FF)", "pow copysign minnum maxnum minimum maximum"},
	{20, "F(FF)", "atan2 minimumnum maximumnum"},
	{14, "F(FFF)", "fma fmuladd"},
	{14, "F(Fk)", "powi"},
	{17, "F(Fk)", "ldexp"},
	{17, "{Fk}(F)", "frexp"},
	{20, "{FF}(F)", "sincos"},
	{21, "{FF}(F)", "modf sincospi"},
	{14, "J(F)", "lround llround lrint llrint fptosi.sat fptoui.sat"},
	{15, "G(Fm)", "fptrunc.round"},
	{15, "B(F#w)", "is.fpclass"},
	{14, "F(h)", "convert.from.fp16"},
	{14, "h(F)", "convert.to.fp16"},
	{14, "I(I)", "ctpop bitreverse bswap"},
	{14, "I(I#b)", "ctlz cttz abs"},
	{14, "I(II)", "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat"},
	{22, "I(II)", "clmul"},
	{23, "I(II)", "pdep pext"},
	{14, "I(III)", "fshl fshr"},
	{19, "J(II)", "scmp ucmp"},
	{14, "{IB}(II)", "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow"},
	{14, "{IB}(II)", "smul.with.overflow umul.with.overflow"},
	{14, "I(II#w)", "smul.fix umul.fix sdiv.fix udiv.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat"},

	// Vectors and matrices.
	{14, "e(V)", "vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor"},
	{14, "e(V)", "vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin"},
	{14, "e(W)", "vector.reduce.fmax vector.reduce.fmin"},
	{17, "e(W)", "vector.reduce.fmaximum vector.reduce.fminimum"},
	{14, "e(eW)", "vector.reduce.fadd vector.reduce.fmul"},
	{14, "X(X)", "vector.reverse"},
	{14, "X(y#l)", "vector.extract"},
	{14, "X(Xy#l)", "vector.insert"},
	{14, "X(XX#w)", "vector.splice"},
	{22, "X(XXw)", "vector.splice.left vector.splice.right"},
	{19, "V(Vj)", "vector.partial.reduce.add"},
	{22, "W(Wy)", "vector.partial.reduce.fadd"},
	{14, "V()", "stepvector"},
	{14, "n(ii)", "get.active.lane.mask"},
	{18, "i(V#b)", "experimental.cttz.elts"},
	{19, "X(XBX)", "experimental.vector.compress"},
	{20, "e(XBe)", "experimental.vector.extract.last.active"},
	{23, "V(VVB)", "masked.sdiv masked.udiv masked.srem masked.urem"},
	{14, "X(X#w#w)", "matrix.transpose"},
	{14, "X(yy#w#w#w)", "matrix.multiply"},
	{17, "X(yy)", "vector.interleave2"},
	{21, "X(yyy)", "vector.interleave3"},
	{21, "X(yyyy)", "vector.interleave4"},
	{21, "X(yyyyy)", "vector.interleave5"},
	{21, "X(yyyyyy)", "vector.interleave6"},
	{21, "X(yyyyyyy)", "vector.interleave7"},
	{21, "X(yyyyyyyy)", "vector.interleave8"},
	{17, "{XX}(y)", "vector.deinterleave2"},
	{21, "{XXX}(y)", "vector.deinterleave3"},
	{21, "{XXXX}(y)", "vector.deinterleave4"},
	{21, "{XXXXX}(y)", "vector.deinterleave5"},
	{21, "{XXXXXX}(y)", "vector.deinterleave6"},
	{21, "{XXXXXXX}(y)", "vector.deinterleave7"},
	{21, "{XXXXXXXX}(y)", "vector.deinterleave8"},

	// Memory.
	{14, "v(ppi#b)", "memcpy memcpy.inline memmove"},
	{14, "v(pci#b)", "memset"},
	{15, "v(pci#b)", "memset.inline"},
	{14, "X(p#wBX)|X(pBX)", "masked.load"},
	{14, "v(Xp#wB)|v(XpB)", "masked.store"},
	{14, "X(Q#wBX)|X(QBX)", "masked.gather"},
	{14, "v(XQ#wB)|v(XQB)", "masked.scatter"},
	{14, "X(pBX)", "masked.expandload"},
	{14, "v(XpB)", "masked.compressstore"},
	{14, "X(pi#b#w#w)", "matrix.column.major.load"},
	{14, "v(Xpi#b#w#w)", "matrix.column.major.store"},
	{20, "v(pAi#b)", "experimental.memset.pattern"},
	{14, "v(#lp)|v(p)", "lifetime.start lifetime.end"},
	{14, "p(#lp)", "invariant.start"},
	{14, "v(p#lp)", "invariant.end"},
	{14, "P(P)", "launder.invariant.group strip.invariant.group"},
	{16, "P(P)", "threadlocal.address"},
	{18, "P(P)", "preserve.static.offset"},
	{14, "p(pi)|P(PJ)", "ptrmask"},
	{14, "p()", "stacksave"},
	{14, "v(p)", "stackrestore va_start va_end"},
	{14, "k(p#b#b#b)", "objectsize"},
	{14, "v(p#w#w#w)", "prefetch"},

	// Hints, traps and debug records.
	{20, "v(...)", "fake.use"},
	{19, "b(m)", "allow.runtime.check"},
	{19, "b(#c)", "allow.ubsan.check"},
	{14, "b()", "experimental.widenable.condition"},
	{14, "w()", "get.rounding"},
	{14, "v(llwl)", "pseudoprobe"},
	{14, "v()", "trap debugtrap donothing sideeffect"},
	{14, "v(#c)", "ubsantrap"},
	{14, "v(b)", "assume"},
	{14, "I(II)", "expect"},
	{14, "I(IId)", "expect.with.probability"},
	{14, "b(A)", "is.constant"},
	{14, "A(A)", "ssa.copy"},
	{14, "I(Ippw)", "annotation"},
	{14, "P(Pppwp)", "ptr.annotation"},
	{14, "v(pppwp)", "var.annotation"},
	{14, "v(mmm)", "dbg.declare dbg.value"},
	{22, "v(mmm)", "dbg.declare_value"},
	{16, "v(mmmmmm)", "dbg.assign"},
	{14, "v(m)", "dbg.label experimental.noalias.scope.decl"},
	{17, "t()", "experimental.convergence.entry experimental.convergence.anchor experimental.convergence.loop"},
	{14, "l()", "readcyclecounter"},
	{19, "l()", "readsteadycounter"},

	// Constrained arithmetic. Forms derives that of the others from their plain forms.
	{14, "F(FFmm)", "experimental.constrained.fadd experimental.constrained.fsub experimental.constrained.fmul"},
	{14, "F(FFmm)", "experimental.constrained.fdiv experimental.constrained.frem"},
	{14, "F(FFFmm)", "experimental.constrained.fma experimental.constrained.fmuladd"},
	{14, "B(FFmm)", "experimental.constrained.fcmp experimental.constrained.fcmps"},
	{14, "J(Fm)", "experimental.constrained.fptosi experimental.constrained.fptoui"},
	{14, "G(Imm)", "experimental.constrained.sitofp experimental.constrained.uitofp"},
	{14, "G(Fm)", "experimental.constrained.fpext"},
	{14, "G(Fmm)", "experimental.constrained.fptrunc"},

	// Those whose types nothing checks, listed for their release.
	{15, "", "public.type.test"},
	{17, "", "get.fpenv set.fpenv reset.fpenv experimental.get.vector.length experimental.constrained.ldexp"},
	{17, "", "callbr.landingpad"},
	{18, "", "get.fpmode set.fpmode reset.fpmode"},
	{19, "", "experimental.vector.histogram.add experimental.constrained.tan experimental.constrained.acos"},
	{19, "", "experimental.constrained.asin experimental.constrained.atan experimental.constrained.cosh"},
	{19, "", "experimental.constrained.sinh experimental.constrained.tanh"},
	{20, "", "experimental.vector.match experimental.constrained.atan2"},
	{22, "", "reloc.none stackaddress protected.field.ptr alloc.token.id"},
	{22, "", "loop.dependence.raw.mask loop.dependence.war.mask"},
	{23, "", "structured.gep structured.alloca cond.loop convert.from.arbitrary.fp convert.to.arbitrary.fp"},
}

// row returns an empty row for an intrinsic that the table lacks.
func (i Intrinsic) row() intrinsicRow {
	name := strings.TrimPrefix(string(i), "llvm.")
	for _, row := range &intrinsicTable {
		if strings.Contains(row.names, name) && slices.Contains(strings.Fields(row.names), name) {
			return row
		}
	}
	return intrinsicRow{}
}

// Since returns the first release with the intrinsic.
func (i Intrinsic) Since() Release { return max(i.row().since, baseline) }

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
	forms := i.row().forms
	operation, isConstrained := strings.CutPrefix(string(i), "llvm.experimental.constrained.")
	if forms != "" || !isConstrained {
		return forms
	}
	// It takes what its plain form does, then a rounding mode if it rounds, and an exception behaviour.
	plain := Intrinsic(operation).row().forms
	if plain == "" || strings.Contains(plain, "|") || strings.Contains(plain, "...") {
		plain = "v(v)" // which no function has
	}
	plain = strings.TrimSuffix(plain, ")")
	return plain + "m)|" + plain + "mm)"
}
