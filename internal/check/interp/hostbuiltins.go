package interp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// defineDeclarations gives a body to each declaration that the host would not find, and returns their names.
func (w *programWriter) defineDeclarations() map[string]bool {
	defined := map[string]bool{}
	for _, own := range w.run.Module.Funcs {
		if !own.IsDeclaration() || own.Intrinsic != "" {
			continue
		}
		f, body := w.copies[&own.Global].Func(), "unreachable"
		var params []string
		for i, p := range f.Params {
			params = append(params, fmt.Sprintf("%s %s%%a%d", p.Type, passing(f.Attrs.OfParam(i)), i))
		}
		if w.run.declared[own] {
			body = w.bodyOf(own, f)
		} else if slices.ContainsFunc(append(f.Elem.Fields[:len(f.Params):len(f.Params)], f.Result()), isHandle) {
			semantics.Stuck("the host has no images or other handles")
		}
		fmt.Fprintf(&w.globals, "define %s @%s(%s) {\n  %s\n}\n", f.Result(), f.Name(),
			strings.Join(params, ", "), body)
		defined[f.Name()] = true
	}
	return defined
}

func isHandle(t *ir.Type) bool { return t.Kind == ir.TargetKind }

// bodyOf returns the instructions of a declaration that the run called. f is its copy.
func (w *programWriter) bodyOf(own, f *ir.Func) string {
	t := f.Result()
	builtin, isBuiltin := opencl.Lookup(own)
	if !isBuiltin {
		return w.reportingBody(own.Name(), f)
	}
	steps := w.builtinSteps(builtin, f)
	switch {
	case steps == nil:
		semantics.Stuck("the host has no %s", builtin.Name)
	case t.IsVoid():
		return strings.Join(append(steps, "ret void"), "\n  ")
	}
	return strings.Join(append(steps, fmt.Sprintf("ret %s %%r", t)), "\n  ")
}

// reportingBody stands in for a function of another module: it prints its numbers, and returns zero.
func (w *programWriter) reportingBody(name string, f *ir.Func) string {
	body := fmt.Sprintf("call i32 @puts(ptr %s)\n  ", w.label("a call of @"+name))
	for i, p := range f.Params {
		if !p.Type.IsPointer() {
			body += fmt.Sprintf("%%m%d = alloca %s\n  store %[2]s %%a%[1]d, ptr %%m%[1]d\n  ", i, p.Type)
			size := w.module.Layout().StoreSize(p.Type)
			body += fmt.Sprintf("call void @host.print(ptr %s, ptr %%m%d, i64 %d)\n  ", w.label("argument:"), i, size)
		}
	}
	if f.Result().IsVoid() {
		return body + "ret void"
	}
	return body + fmt.Sprintf("ret %s zeroinitializer", f.Result())
}

// hostIntrinsics gives LLVM's intrinsic for a builtin. A ? stands for s or u, and a ! for a last argument of false.
const hostIntrinsics = `clz:ctlz! ctz:cttz! popcount:ctpop abs:abs! add_sat:?add.sat sub_sat:?sub.sat min:?min max:?max
	fmin:minnum fmax:maxnum mad:fmuladd acos asin atan atan2 ceil copysign cos cosh exp exp2 exp10 fabs floor fma log log2
	log10 pow rint round sin sinh sqrt tan tanh trunc`

// hostTests gives the classes that a builtin tests for, and hostComparisons its predicate.
const (
	hostTests       = "isnan:3 isinf:516 isfinite:504 isnormal:264"
	hostComparisons = `isequal:oeq isnotequal:une isgreater:ogt isgreaterequal:oge isless:olt islessequal:ole
		islessgreater:one isordered:ord isunordered:uno`
	hostAtomics = `atomic_add:add atomic_sub:sub atomic_and:and atomic_or:or atomic_xor:xor atomic_xchg:xchg
		atomic_min:?min atomic_max:?max atomic_fetch_add:add atomic_fetch_sub:sub atomic_fetch_and:and
		atomic_fetch_or:or atomic_fetch_xor:xor atomic_exchange:xchg atomic_fetch_min:?min atomic_fetch_max:?max`
)

func lookUp(table, name string) string {
	for _, row := range strings.Fields(table) {
		key, value, _ := strings.Cut(row, ":")
		if key == name {
			return cmp.Or(value, key)
		}
	}
	return ""
}

// builtinSteps returns instructions that compute a builtin's result as %r from %a0 and on, or nil.
func (w *programWriter) builtinSteps(b opencl.Builtin, f *ir.Func) []string {
	t, sign, extend := f.Result(), "s", "sext"
	if len(b.Params) > 0 && b.Params[0].IsUnsigned() {
		sign, extend = "u", "zext"
	}
	var args []string
	alike := true
	for i, p := range f.Params {
		args, alike = append(args, fmt.Sprintf("%s %%a%d", p.Type, i)), alike && ir.Same(p.Type, t)
	}
	step := func(format string, values ...any) []string {
		return strings.Split(fmt.Sprintf(format, values...), "; ")
	}
	truth, widen := w.module.Like(t, w.module.IntType(1)), "zext"
	if t.IsVector() {
		widen = "sext"
	}
	_, isPlace := w.finding.input.workItem(b.Name, 0)
	intrinsic, atomic := lookUp(hostIntrinsics, b.Name), lookUp(hostAtomics, strings.TrimSuffix(b.Name, "_explicit"))
	switch {
	case isPlace:
		return w.workItemSteps(b.Name, f)
	case b.Name == "barrier", strings.HasSuffix(b.Name, "_fence"):
		return []string{}
	case b.Family == opencl.Conversion:
		return conversionSteps(b, f)
	case atomic != "" && t.IsInteger():
		return step("%%r = atomicrmw %s %s, %s seq_cst", strings.ReplaceAll(atomic, "?", strings.TrimPrefix(sign, "s")),
			args[0], args[1])
	case lookUp(hostTests, b.Name) != "":
		return step("%%t = call %s @llvm.is.fpclass(%s, i32 %s); %%r = %s %[1]s %%t to %[5]s", truth, args[0],
			lookUp(hostTests, b.Name), widen, t)
	case lookUp(hostComparisons, b.Name) != "":
		return step("%%t = fcmp %s %s, %%a1; %%r = %s %s %%t to %s", lookUp(hostComparisons, b.Name), args[0], widen,
			truth, t)
	case !alike:
	case b.Name == "abs" && sign == "u":
		return step("%%r = freeze %s", args[0])
	case b.Name == "rotate":
		return step("%%r = call %s @llvm.fshl(%s, %[2]s, %s)", t, args[0], args[1])
	case b.Name == "mul24":
		return step("%%r = mul %s, %%a1", args[0])
	case b.Name == "mad24":
		return step("%%p = mul %s, %%a1; %%r = add %s, %%p", args[0], args[2])
	case b.Name == "mul_hi":
		bits := t.Scalar().Bits
		wide := w.module.Like(t, w.module.IntType(2*bits))
		by := strconv.Itoa(bits)
		if t.IsVector() {
			by = fmt.Sprintf("splat (%s %d)", wide.Elem, bits)
		}
		return step("%%x = %s %s to %s; %%y = %[1]s %[4]s to %[3]s; %%p = mul %[3]s %%x, %%y; %%h = lshr %[3]s %%p, %[5]s; "+
			"%%r = trunc %[3]s %%h to %[6]s", extend, args[0], wide, args[1], by, t)
	case intrinsic != "":
		if t.Scalar().IsFloat() && intrinsic[0] == '?' {
			intrinsic = intrinsic[1:] + "num"
		}
		name, flagged := strings.CutSuffix(intrinsic, "!")
		if flagged {
			intrinsic, args = name, append(args, "i1 false")
		}
		return step("%%r = call %s @llvm.%s(%s)", t, strings.ReplaceAll(intrinsic, "?", sign), strings.Join(args, ", "))
	}
	return nil
}

// workItemSteps gives the input's answer for each dimension.
func (w *programWriter) workItemSteps(name string, f *ir.Func) []string {
	var answers []string
	for dimension := range uint64(4) {
		answer, _ := w.finding.input.workItem(name, dimension)
		answers = append(answers, fmt.Sprint(f.Result(), " ", answer))
	}
	pick := fmt.Sprintf("%%r = extractelement <4 x %s> <%s>, i32 ", f.Result(), strings.Join(answers, ", "))
	if len(f.Params) == 0 {
		return []string{pick + "0"}
	}
	return []string{"%d = call i32 @llvm.umin(i32 %a0, i32 3)", pick + "%d"}
}

func conversionSteps(b opencl.Builtin, f *ir.Func) []string {
	name, from := opencl.ParseConversion(b.Name), b.Params[0]
	sign := func(t opencl.Type) string {
		if t.Unsigned {
			return "u"
		}
		return "s"
	}
	fromFloat, toFloat := from.Kind == opencl.Float, name.To.Kind == opencl.Float
	var cast string
	switch {
	case fromFloat && !toFloat && name.Rounding == "rtz":
		return []string{fmt.Sprintf("%%r = call %s @llvm.fpto%si.sat(%s %%a0)", f.Result(), sign(name.To),
			f.Params[0].Type)}
	case !name.IsCast():
		return nil
	case toFloat && !fromFloat:
		cast = sign(from) + "itofp"
	case from.Bits == name.To.Bits:
		cast = "bitcast"
	case toFloat && from.Bits < name.To.Bits:
		cast = "fpext"
	case toFloat:
		cast = "fptrunc"
	case from.Bits > name.To.Bits:
		cast = "trunc"
	case from.Unsigned:
		cast = "zext"
	default:
		cast = "sext"
	}
	return []string{fmt.Sprintf("%%r = %s %s %%a0 to %s", cast, f.Params[0].Type, f.Result())}
}
