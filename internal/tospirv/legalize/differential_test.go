package legalize_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/spvbin"
)

const (
	oddIntegers  = "i1 i2 i7 i13 i24 i33 i63 i65 i96 i128 i130 i256 4xi1 5xi1 3xi4 2xi72 1xi32 6xi16"
	someIntegers = "i1 i3 i8 i16 i24 i32 i64 i65 i128 4xi8 2xi64 5xi32 2xi12"
	someFloats   = "half float double 4xfloat 1xfloat 5xdouble"
)

func each(words string, visit func(string)) {
	for _, word := range strings.Fields(words) {
		visit(word)
	}
}

// safeDivisor makes %d from %b: not zero, and not -1.
func safeDivisor(s shape) string {
	return fmt.Sprintf("%%next = add $T %%b, %s; %%bad = icmp ule $T %%next, %[1]s; %%d = select $B %%bad, $T %[1]s, $T %%b; ", s.splat(1))
}

// safeShift makes %n from %b: less than the width.
func safeShift(s shape) string {
	if s.bits() == 1 {
		return "%n = xor $T %b, %b; "
	}
	return fmt.Sprintf("%%n = urem $T %%b, %s; ", s.splat(s.bits()))
}

func TestIntegerOperations(t *testing.T) {
	p := newProgram()
	for _, s := range shapes(oddIntegers) {
		each("add sub mul and or xor", func(op string) { p.add(s, s, "%%r = %s $T %%a, %%b", op) })
		each("shl lshr ashr", func(op string) {
			p.add(s, s, "%s%%r = %s $T %%a, %%n", safeShift(s), op)
			p.add(s, s, "%%r = %s $T %%a, %s", op, s.splat(p.random.IntN(s.bits())))
		})
		each("udiv urem sdiv srem", func(op string) {
			if s.bits() > 1 {
				p.add(s, s, "%s%%r = %s $T %%a, %%d", safeDivisor(s), op)
			}
		})
		each("eq ne ult ule ugt uge slt sle sgt sge", func(pred string) {
			p.add(s, s.of("i1"), "%%r = icmp %s $T %%a, %%b", pred)
		})
		each("i1 i5 i16 i50 i64 i100 i192", func(scalar string) {
			to := s.of(scalar)
			switch {
			case to.bits() < s.bits():
				p.add(s, to, "%%r = trunc $T %%a to $R")
			case to.bits() > s.bits():
				each("zext sext", func(op string) { p.add(s, to, "%%r = %s $T %%a to $R", op) })
			}
		})
		each("float double", func(scalar string) {
			if s.bits() <= 128 || scalar == "double" { // LLVM's own expansion does not overflow to infinity
				each("uitofp sitofp", func(op string) { p.add(s, s.of(scalar), "%%r = %s $T %%a to $R", op) })
			}
		})
	}
	p.check(t, target.Env{})
}

func integerIntrinsics(p *program) {
	for _, s := range shapes(someIntegers) {
		each("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat clmul", func(name string) {
			if name != "clmul" || s.lanes == 0 { // lli cannot compile the others
				p.add(s, s, "%%r = call $T @llvm.%s.$M($T %%a, $T %%b)", name)
			}
		})
		each("sshl.sat ushl.sat", func(name string) {
			p.add(s, s, "%s%%r = call $T @llvm.%s.$M($T %%a, $T %%n)", safeShift(s), name)
		})
		each("abs ctlz cttz", func(name string) { p.add(s, s, "%%r = call $T @llvm.%s.$M($T %%a, i1 false)", name) })
		each("ctpop bitreverse bswap", func(name string) {
			if name != "bswap" || s.bits()%16 == 0 {
				p.add(s, s, "%%r = call $T @llvm.%s.$M($T %%a)", name)
			}
		})
		each("fshl fshr", func(name string) { p.add(s, s, "%%r = call $T @llvm.%s.$M($T %%a, $T %%b, $T %%c)", name) })
		each("sadd uadd ssub usub smul umul", func(name string) {
			p.add(s, fmt.Sprintf("{%s, %s}", s, s.of("i1")),
				"%%r = call $R @llvm.%s.with.overflow.$M($T %%a, $T %%b)", name)
		})
		each("scmp ucmp", func(name string) {
			to := s.of("i2")
			if s.bits() > 1 {
				p.add(s, to, "%%r = call $R @llvm.%s.%s.$M($T %%a, $T %%b)", name, to.mangled())
			}
		})
		each("smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat", func(name string) {
			if s.bits() > 2 && s.bits() <= 32 && s.lanes != 5 { // lli cannot compile the others
				p.add(s, s, "%s%%r = call $T @llvm.%s.$M($T %%a, $T %%d, i32 %d)", safeDivisor(s), name, s.bits()/2)
			}
		})
	}
}

func TestIntegerIntrinsics(t *testing.T) {
	p := newProgram()
	integerIntrinsics(p)
	p.check(t, target.Env{})
}

func TestIntegerIntrinsicsWithoutOpenCL(t *testing.T) {
	p := newProgram()
	integerIntrinsics(p)
	p.check(t, target.Env{NoExtInsts: true, MaxVersion: spvbin.Version10})
}

func TestFloatIntrinsics(t *testing.T) {
	p := newProgram()
	for _, s := range shapes(someFloats) {
		each("minimum maximum minimumnum maximumnum copysign", func(name string) {
			p.add(s, s, "%%r = call $T @llvm.%s.$M($T %%a, $T %%b)", name)
		})
		each("fabs sqrt floor ceil trunc round roundeven", func(name string) {
			p.add(s, s, "%%r = call $T @llvm.%s.$M($T %%a)", name)
		})
		p.add(s, s, "%%both = call {$T, $T} @llvm.sincos.$M($T %%a); %%r = extractvalue {$T, $T} %%both, 1")
		for _, classes := range []int{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 3, 516, 264, p.random.IntN(1024),
			p.random.IntN(1024), p.random.IntN(1024)} {
			p.add(s, s.of("i1"), "%%r = call $B @llvm.is.fpclass.$M($T %%a, i32 %d)", classes)
		}
		each("i1 i7 i32 i48 i64 i65 i128", func(scalar string) {
			to := s.of(scalar)
			each("fptosi fptoui", func(name string) {
				p.add(s, to, "%%r = call $R @llvm.%s.sat.%s.$M($T %%a)", name, to.mangled())
			})
			limit := s.splat("30000.0")
			if to.bits() > 16 {
				p.add(s, to, "%%size = call $T @llvm.fabs.$M($T %%a); %%fits = fcmp olt $T %%size, %s; "+
					"%%x = select $B %%fits, $T %%a, $T %[1]s; %%r = fptosi $T %%x to $R", limit)
			}
		})
		n := s.of("i16")
		if s.scalar != "half" {
			p.add(s, s, "%%both = call {$T, %s} @llvm.frexp.$M.%s($T %%b); %%r = extractvalue {$T, %[1]s} %%both, 0",
				s.of("i32"), s.of("i32").mangled())
			p.add(s, s, "%%n = sext %s %s to %s; %%r = call $T @llvm.ldexp.$M.%s($T %%a, %[3]s %%n)", n, n.splat(-3),
				s.of("i32"), s.of("i32").mangled())
		}
	}
	p.check(t, target.Env{})
}

func TestVectors(t *testing.T) {
	p := newProgram()
	for _, s := range shapes("1xi32 4xi1 7xi1 16xi1 3xi5 4xi32 6xi8 12xi16 2xi96 1xfloat 4xfloat 6xfloat") {
		lane, indices := shape{scalar: s.scalar},
			fmt.Sprintf("%%wide = urem i64 %%row, %d; %%i = trunc i64 %%wide to i7; ", s.lanes)
		p.add(s, lane, "%s%%r = extractelement $T %%a, i7 %%i", indices)
		p.add(s, s, "%s%%x = extractelement $T %%b, i32 0; %%r = insertelement $T %%a, $L %%x, i7 %%i", indices)
		p.add(s, s, "%%odd = trunc i64 %%row to i1; %%r = select i1 %%odd, $T %%a, $T %%b")
		for _, lanes := range []int{1, 4, 5} {
			mask := shape{"i32", lanes}
			p.add(s, shape{s.scalar, lanes}, "%%r = shufflevector $T %%a, $T %%b, %s %s", mask,
				mask.constant(func() string {
					return fmt.Sprint(p.random.IntN(2 * s.lanes))
				}))
		}
		for _, width := range []int{1, 4, 8, 32, s.lanes * s.bits()} {
			total := s.lanes * s.bits()
			if total%width == 0 {
				to := shape{fmt.Sprint("i", width), total / width}
				p.add(s, to, "%%r = bitcast $T %%a to $R")
				p.add(s, s, "%%x = bitcast $T %%a to %s; %%y = bitcast %[1]s %%x to i%d; %%r = bitcast i%[2]d %%y to $T", to, total)
			}
		}
		p.add(s, s, "%%r = call $T @llvm.vector.reverse.$M($T %%a)")
		double := shape{s.scalar, 2 * s.lanes}
		p.add(s, double, "%%r = call $R @llvm.vector.interleave2.%s($T %%a, $T %%b)", double.mangled())
		p.add(s, double, "%%r = call $R @llvm.vector.insert.%s.$M($R zeroinitializer, $T %%a, i64 %d)",
			double.mangled(), s.lanes)
		if !s.isInt() {
			each("fadd fsub fmul fdiv", func(op string) { p.add(s, s, "%%r = %s $T %%a, %%b", op) })
			each("fmaximum fminimum", func(name string) {
				p.add(s, lane, "%%r = call $L @llvm.vector.reduce.%s.$M($T %%a)", name)
			})
			each("fmax fmin", func(name string) {
				p.add(s, lane, "%%x = call $L @llvm.vector.reduce.%s.$M($T %%a); %%r = fadd $L %%x, 0.0", name)
			})
			each("fadd fmul", func(name string) {
				p.add(s, lane, "%%r = call $L @llvm.vector.reduce.%s.$M($L 1.5, $T %%a)", name)
			})
			continue
		}
		each("add mul and or xor smax smin umax umin", func(name string) {
			p.add(s, lane, "%%r = call $L @llvm.vector.reduce.%s.$M($T %%a)", name)
		})
		mask := "%mask = icmp slt $T %b, %c; "
		if s.lanes > 1 && (s.bits() == 8 || s.bits() == 32) {
			p.add(s, s, "%s%%r = call $T @llvm.experimental.vector.compress.$M($T %%a, $B %%mask, $T %%c)", mask)
			p.add(s, s, "%s%%r = call $T @llvm.masked.load.$M.p1(ptr addrspace(1) %%a.at, $B %%mask, $T %%c)", mask)
			p.add(s, s, "%s%%r = call $T @llvm.masked.expandload.$M(ptr %%v, $B %%mask, $T %%c)",
				mask+"%v = alloca $T; store $T %a, ptr %v; ")
			p.add(s, s, "%s%%to = getelementptr $L, ptr addrspace(1) %%out, %s %s; call void @llvm.masked.scatter.$M.v%dp1($T %%a, %s %%to, $B %%mask); "+
				"%%r = load $T, ptr addrspace(1) %%out", mask, s.of("i8"), s.of("i8").constant(func() string {
				return fmt.Sprint(p.random.IntN(8))
			}),
				s.lanes, s.of("ptr addrspace(1)"))
		}
	}
	p.check(t, target.Env{MaxVersion: spvbin.Version12})
}

// TestAgainstDefinitions covers the intrinsics that lli cannot run: each is compared with plain instructions that define it.
func TestAgainstDefinitions(t *testing.T) {
	p := newProgram()
	p.share, p.selfChecking = 1, true
	same := func(s shape, want, got string) {
		p.add(s, "i1", "%s; %s; %%x = bitcast $T %%want to i%d; %%y = bitcast $T %%got to i%[3]d; %%r = icmp eq i%[3]d %%x, %%y", want, got, s.bits()*max(s.lanes, 1))
	}
	for _, s := range shapes("i8 i13 2xi32") {
		same(s, "%want = and $T %a, %b",
			"%low = call $T @llvm.pext.$M($T %a, $T %b); %got = call $T @llvm.pdep.$M($T %low, $T %b)")
		same(s, "%high = lshr $T %a, "+s.splat(2)+"; %want = and $T %high, "+s.splat(7),
			"%got = call $T @llvm.pext.$M($T %a, $T "+s.splat(28)+")")
	}
	four, six := shape{"i32", 4}, shape{"i32", 6}
	same(four, "%want = shufflevector $T %a, $T %b, <4 x i32> <i32 1, i32 2, i32 3, i32 4>",
		"%got = call $T @llvm.vector.splice.left.$M($T %a, $T %b, i32 1)")
	same(four, "%want = shufflevector $T %a, $T %b, <4 x i32> <i32 3, i32 4, i32 5, i32 6>",
		"%got = call $T @llvm.vector.splice.right.$M($T %a, $T %b, i32 1)")
	same(four, "%want = add $T %a, %b", "%got = call $T @llvm.vector.partial.reduce.add.$M.$M($T %a, $T %b)")
	same(four, "%f = sitofp $T %a to <4 x float>; %g = sitofp $T %b to <4 x float>; "+
		"%s = fadd <4 x float> %f, %g; %want = bitcast <4 x float> %s to $T",
		"%t = call <4 x float> @llvm.vector.partial.reduce.fadd.v4f32.v4f32(<4 x float> %f, <4 x float> %g); "+
			"%got = bitcast <4 x float> %t to $T")
	same(four, "%m = icmp ne $T %b, zeroinitializer; %d = select $B %m, $T %b, $T splat (i32 1); %want = udiv $T %a, %d",
		"%q = call $T @llvm.masked.udiv.$M($T %a, $T %b, $B %m); %got = select $B %m, $T %q, $T %a")
	same(four, "%want = add $T %a, zeroinitializer",
		"%got = call $T @llvm.matrix.multiply.$M.$M.$M($T %a, $T <i32 1, i32 0, i32 0, i32 1>, i32 2, i32 2, i32 2)")
	same(six, "%want = shufflevector $T %a, $T %b, <6 x i32> <i32 0, i32 2, i32 4, i32 1, i32 3, i32 5>",
		"%got = call $T @llvm.matrix.transpose.$M($T %a, i32 2, i32 3)")
	same(six, "%want = add $T %a, zeroinitializer",
		"%v = alloca [12 x i32]; call void @llvm.matrix.column.major.store.$M.i64($T %a, ptr %v, i64 4, i1 false, i32 2, i32 3); "+
			"%got = call $T @llvm.matrix.column.major.load.$M.i64(ptr %v, i64 4, i1 false, i32 2, i32 3)")
	same(shape{"i64", 0}, "%want = add $T %a, 0",
		"%v = alloca [2 x b64]; %bytes = bitcast $T %a to <8 x b8>; store <8 x b8> %bytes, ptr %v; "+
			"%word = load b64, ptr %v; %pointer = bitcast b64 %word to ptr; %got = ptrtoint ptr %pointer to $T")
	p.check(t, target.Env{})
}

func TestValuesInFlight(t *testing.T) {
	p := newProgram()
	for i, s := range shapes(oddIntegers) {
		fmt.Fprintf(&p.text, "define {%s, [0 x i8], [2 x %[1]s]} @pack%d(%[1]s %%x, %[1]s %%y) {\n"+
			"%%one = insertvalue {%[1]s, [0 x i8], [2 x %[1]s]} undef, %[1]s %%x, 0\n"+
			"%%two = insertvalue {%[1]s, [0 x i8], [2 x %[1]s]} %%one, %[1]s %%y, 2, 1\nret {%[1]s, [0 x i8], [2 x %[1]s]} %%two\n}\n", s, i)
		packed := "{$T, [0 x i8], [2 x $T]}"
		p.add(s, s, "%%both = call %s @pack%d($T %%a, $T %%b); %%v = alloca %[1]s; store %[1]s %%both, ptr %%v; "+
			"%%at = getelementptr %[1]s, ptr %%v, i32 0, i32 2, i32 1; %%y = load $T, ptr %%at; %%x = extractvalue %[1]s %%both, 0; %%r = sub $T %%x, %%y", packed, i)
		p.add(s, s, "br label %%loop; loop:; %%x = phi $T [%%a, %%entry], [%%y, %%loop]; %%y = phi $T [%s, %%entry], [%%r, %%loop]; "+
			"%%i = phi i64 [0, %%entry], [%%j, %%loop]; %%frozen = freeze $T %%x; %%r = add $T %%frozen, %%b; %%j = add i64 %%i, 1; "+
			"%%more = icmp ult i64 %%i, %%row; br i1 %%more, label %%loop, label %%end; end:", s.splat(1))
		if s.lanes == 0 {
			p.add(s, "i32", "switch $T %%a, label %%end [$T 0, label %%zero $T -1, label %%end]; zero:; br label %%end; end:; "+
				"%%r = phi i32 [1, %%entry], [1, %%entry], [2, %%zero]")
			p.add(s, "i64", "%%at = getelementptr i16, ptr addrspace(1) null, $T %%a; %%r = ptrtoint ptr addrspace(1) %%at to i64")
			p.add(s, s, "%%at = inttoptr $T %%a to ptr addrspace(1); %%r = ptrtoint ptr addrspace(1) %%at to $T")
		}
	}
	p.check(t, target.Env{})
}

func TestMemoryAndAtomics(t *testing.T) {
	p := newProgram()
	const seeded = "store $T %a, ptr addrspace(1) %at; %after = getelementptr $T, ptr addrspace(1) %at, i64 1; store $T %c, ptr addrspace(1) %after; "
	for _, s := range shapes("i8 i16 i32 i64 half float double") {
		place := "%odd = and i64 %row, 3; %index = add i64 %odd, 16; %at = getelementptr $T, ptr addrspace(1) %out, i64 %index; " + seeded
		operations := "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"
		if !s.isInt() {
			operations = "xchg fadd fsub fmaximum fminimum"
		}
		each(operations, func(op string) {
			p.add(s, s, "%s%%old = atomicrmw %s ptr addrspace(1) %%at, $T %%b seq_cst; %%r = load $T, ptr addrspace(1) %%at; store $T %%old, ptr addrspace(1) %%at", place, op)
		})
		p.add(s, s, "%sstore atomic $T %%b, ptr addrspace(1) %%at release, align %d; %%r = load atomic $T, ptr addrspace(1) %%after acquire, align %[2]d", place, s.bits()/8)
		if s.isInt() {
			each("%a %c", func(expected string) {
				p.add(s, "{"+s.scalar+", i1}",
					"%s%%r = cmpxchg ptr addrspace(1) %%at, $T %s, $T %%b monotonic acquire", place, expected)
			})
		}
	}
	bytes := shape{"i64", 16}
	each("%row 0 24 300", func(length string) {
		start := "%v = alloca [1024 x i8]; store [1024 x i8] zeroinitializer, ptr %v; store $T %a, ptr %v, align 1; " +
			"%apart = urem i64 %row, 7; %x = getelementptr i8, ptr %v, i64 %apart; %y = getelementptr i8, ptr %v, i64 3; "
		const end = "; %r = load $T, ptr %v, align 1"
		each("true false", func(volatile string) {
			p.add(bytes, bytes, "%scall void @llvm.memmove.p0.p0.i64(ptr %%x, ptr %%y, i64 %s, i1 %s)%s", start, length,
				volatile, end)
			each("%byte 7", func(value string) {
				p.add(bytes, bytes,
					"%s%%byte = trunc i64 %%row to i8; call void @llvm.memset.p0.i64(ptr %%x, i8 %s, i64 %s, i1 %s)%s",
					start, value, length, volatile, end)
			})
		})
	})
	p.check(t, target.Env{})
}
