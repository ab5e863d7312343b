package builtin_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

const callerPrefix = "calls."

// equivalents says what a builtin comes back as, where that is not its own name. An
// empty result is no call at all, since LLVM has instructions for it. docs/reference/builtins.md has the same list.
var equivalents = [...]struct{ name, result string }{
	{`convert_[a-z]+\d*(_sat)?(_rt.)?`, `|convert_.*`}, // see checkConversion
	{`is(equal|notequal|greater|greaterequal|less|lessequal|lessgreater|ordered|unordered)|bit_reverse|atomic_init`, ``},
	{`any|all|dot`, ``},
	{`min|max`, `f$0`},
	{`(vload|vstore)a_half(_rt.)?`, `${1}_half$2`},
	{`async_work_group_copy`, `async_work_group_strided_copy`},
	{`get_image_(width|height|depth|dim|array_size)`, `get_image_(dim|width)( get_image_array_size)?`},
	{`barrier`, `work_group_barrier`},
	{`(read_|write_)?mem_fence`, `atomic_work_item_fence`},
	{`atom(?:ic)?_(add|sub|min|max|and|or|xor)`, `atomic_fetch_${1}_explicit`},
	{`atom(ic)?_inc`, `atomic_fetch_add_explicit`},
	{`atom(ic)?_dec`, `atomic_fetch_sub_explicit`},
	{`atom(ic)?_xchg`, `atomic_exchange_explicit`},
	{`atom(ic)?_cmpxchg|atomic_compare_exchange_.*`, `atomic_compare_exchange_strong_explicit`},
	{`atomic_fetch_sub(_explicit)?`, `atomic_fetch_(sub|add)_explicit`},
	{`atomic_(fetch_[a-z]+|load|store|exchange|flag_clear|flag_test_and_set)`, `${0}_explicit`},
	{`dot(_acc_sat)?_4x8packed_us_int`, `dot${1}_4x8packed_su_int`},
	{`intel_(sub_group_(broadcast|reduce_.*|scan_.*))`, `$1`},
	{`(intel_sub_group_block_(?:read|write))_ui(\d*)`, `$1$2`},
	{`intel_sub_group_block_prefetch_.*`, `intel_sub_group_block_prefetch_.*`},
	{`intel_sub_group_ime_ref_window_size`, `intel_sub_group_avc_ime_ref_window_size`},
	{`intel_sub_group_avc_(ime|ref|sic)_([gs]et_.*)`,
		`\w+_${1}_convert_to_mce_\w+ \w+_mce_$2( \w+_convert_to_${1}_payload)?`},
}

// TestEveryDeclarationInTheHeader calls each builtin that clang declares. The
// module must be valid, import only what SPIR-V has no instruction for, and come back as the same calls.
func TestEveryDeclarationInTheHeader(t *testing.T) {
	header := compileHeader(t)
	t.Run("both judges", func(t *testing.T) {
		binary := walk(t, header, func(symbol string) bool { return validatorKnows(symbol) && peerKnows(symbol) })
		judge.Run(t, binary, "spirv-val", "-")
		comparePeer(t, binary)
	})
	t.Run("llvm-spirv alone", func(t *testing.T) {
		comparePeer(t, walk(t, header, func(symbol string) bool { return !validatorKnows(symbol) }))
	})
	t.Run("spirv-val alone", func(t *testing.T) {
		judge.Run(t, walk(t, header, func(symbol string) bool { return !peerKnows(symbol) }), "spirv-val", "-")
	})
}

// validatorKnows is false for motion estimation and for cl_khr_mipmap_image_writes, whose Lod operand spirv-val rejects.
func validatorKnows(symbol string) bool {
	if strings.Contains(symbol, "write_image") {
		declared, _ := mangle.Parse(symbol)
		return len(declared.Params) < 4
	}
	return !strings.Contains(symbol, "_avc_")
}

func peerKnows(symbol string) bool { return !strings.Contains(symbol, "_block_prefetch") }

// comparePeer has llvm-spirv read the module, since a mistake made in both directions would cancel out.
func comparePeer(t *testing.T, binary []byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "builtins.spv")
	check(t, os.WriteFile(path, binary, 0o600))
	theirs, err := irfile.Read(t.Context(),
		judge.Run(t, nil, "llvm-spirv-19", "-r", "--spirv-target-env=CL2.0", path, "-o", "-"))
	check(t, err)
	for _, f := range backToIR(t, binary, reverse.OpenCL20).Funcs {
		var names []string
		for _, symbol := range callees(theirs.LookupFunc(f.Name())) {
			names = append(names, baseName(symbol))
		}
		for _, symbol := range callees(f) {
			name := baseName(symbol)
			if !slices.Contains(names, name) &&
				!(strings.HasPrefix(name, "dot") && strings.Contains(strings.Join(names, ""), "Dot")) {
				t.Errorf("@%s calls %s, and %v after llvm-spirv", f.Name(), name, names)
			}
		}
	}
}

// walk checks the round trips of the chosen builtins, and returns their SPIR-V.
func walk(t *testing.T, header []byte, chosen func(symbol string) bool) []byte {
	t.Helper()
	original, err := irfile.Read(t.Context(), header)
	check(t, err)
	declared := map[string]bool{}
	for _, f := range original.Funcs {
		declared[f.Name()] = true
	}
	original.RemoveGlobals(func(g *ir.Global) bool { return !chosen(g.Name()) })
	if len(original.Funcs) == 0 {
		t.Fatal("the header has no such functions")
	}
	addCallers(t, original)
	binary := toSPIRV(t, original)
	back := backToIR(t, binary, reverse.OpenCL20)
	for _, f := range back.Funcs {
		symbol, ok := strings.CutPrefix(f.Name(), callerPrefix)
		if ok {
			checkCalls(t, symbol, callees(f), declared)
		}
	}

	friendly := backToIR(t, binary, reverse.SPIRVFriendly)
	for _, f := range friendly.Funcs {
		name := baseName(f.Name())
		if f.IsDeclaration() && f.Intrinsic == "" && !strings.HasPrefix(name, "__spirv_") &&
			!strings.HasPrefix(name, "amd_") {
			t.Errorf("%s stayed a call", f.Name())
		}
	}
	for _, f := range backToIR(t, toSPIRV(t, friendly), reverse.OpenCL20).Funcs {
		got, want := callees(f), callees(back.LookupFunc(f.Name()))
		if !slices.Equal(got, want) && !truncates(f) {
			t.Errorf("through SPIR-V-friendly IR, @%s calls %v, not %v", f.Name(), got, want)
		}
	}
	return binary
}

// truncates reports whether f calls a conversion that only drops high bits, for which signs mean nothing.
func truncates(f *ir.Func) bool {
	if !strings.Contains(f.Name(), "convert_") || strings.Contains(f.Name(), "_sat") {
		return false
	}
	from, to := f.Params[0].Type.Scalar(), f.Result().Scalar()
	return from.IsInteger() && to.IsInteger() && to.Bits < from.Bits
}

func toSPIRV(t *testing.T, m *ir.Module) []byte {
	t.Helper()
	input, err := irfile.Write(t.Context(), m, irfile.Output{Release: 22})
	check(t, err)
	translated, err := forward.Translate(t.Context(), input, forward.Options{Extensions: headerExtensions()})
	check(t, err)
	return translated.Module.Binary()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func headerExtensions() []spvbin.Extension {
	return []spvbin.Extension{
		spvbin.ExtEXTShaderAtomicFloatAdd, spvbin.ExtEXTShaderAtomicFloat16Add, spvbin.ExtEXTShaderAtomicFloatMinMax,
		spvbin.ExtKHRBitInstructions, spvbin.ExtKHRShaderClock, spvbin.ExtKHRSubgroupRotate,
		spvbin.ExtKHRUniformGroupInstructions,
		spvbin.ExtINTELSubgroups, spvbin.ExtINTELSubgroupBufferPrefetch, spvbin.ExtINTELBfloat16Conversion,
		spvbin.ExtINTELDeviceSideAvcMotionEstimation,
	}
}

// compileHeader has clang compile its own header, with an empty body for each function so that it is in the IR.
func compileHeader(t *testing.T) []byte {
	t.Helper()
	flags := []string{"-cc1", "-triple", "spir64", "-cl-std=CL3.0", "-x", "cl", "-w", "-", "-o", "-"}
	header := judge.Run(t, nil, "clang-22", append(flags, "-finclude-default-header", "-E", "-P")...)
	var source bytes.Buffer
	for statement := range bytes.SplitAfterSeq(header, []byte(";")) {
		if bytes.Contains(statement, []byte("intptr_t *")) ||
			bytes.Contains(statement, []byte("block_write")) && bytes.Contains(statement, []byte("read_only")) {
			continue // the same function as for long or ulong, or a write to an image that is read-only
		}
		if bytes.Contains(statement, []byte("overloadable")) && bytes.HasSuffix(statement, []byte(");")) {
			statement = append(slices.Clip(statement[:len(statement)-1]), "{}"...)
		}
		source.Write(statement)
	}
	return judge.Run(t, source.Bytes(), "clang-22", append(flags, "-emit-llvm-bc", "-disable-llvm-passes")...)
}

// addCallers turns each function into a declaration, and adds one that passes it its own arguments.
func addCallers(t *testing.T, m *ir.Module) {
	t.Helper()
	for _, f := range slices.Clone(m.Funcs) {
		f.Blocks, f.Attrs = nil, &ir.AttrList{Params: f.Attrs.Params}
		caller := m.NewFunc(callerPrefix+f.Name(), f.Elem, 0)
		caller.SetCallConv(ir.SPIRFunc)
		b, args := ir.NewBuilder(caller), slices.Clone(caller.Params)
		b.Start(caller.NewBlock(""))
		declared, ok := mangle.Parse(f.Name())
		if !ok {
			t.Fatalf("cannot demangle %s", f.Name())
		}
		for i, param := range declared.Params {
			isClusterSize := strings.Contains(f.Name(), "clustered") && i == len(args)-1
			if isClusterSize || i == 0 && whole(`.*(barrier|_fence)j.*`).MatchString(f.Name()) {
				args[i] = m.Int32(2)
			} else if param.Name == "memory_order" || param.Name == "memory_scope" {
				args[i] = m.Int32(map[string]int{"memory_order": 5, "memory_scope": 2}[param.Name])
			}
		}
		call := b.Call(f, args...)
		call.Attrs = f.Attrs
		if call.Type.IsVoid() {
			b.Ret()
		} else {
			b.Ret(call)
		}
	}
}

func backToIR(t *testing.T, binary []byte, env reverse.Env) *ir.Module {
	t.Helper()
	result, err := reverse.Translate(t.Context(), binary, reverse.Options{LLVMVersion: 22, Env: env})
	check(t, err)
	m, err := irfile.Read(t.Context(), result.IR)
	check(t, err)
	return m
}

// callees returns the builtins that f calls.
func callees(f *ir.Func) []string {
	var symbols []string
	if f == nil {
		return nil
	}
	for in := range f.Insts() {
		callee := in.Callee()
		if callee != nil && callee.IsDeclaration() && callee.Intrinsic == "" {
			symbols = append(symbols, callee.Name())
		}
	}
	return symbols
}

func baseName(symbol string) string {
	name, ok := mangle.Base(symbol)
	if ok {
		return name
	}
	return symbol
}

var patterns = map[string]*regexp.Regexp{}

func whole(pattern string) *regexp.Regexp {
	if patterns[pattern] == nil {
		patterns[pattern] = regexp.MustCompile("^(?:" + pattern + ")$")
	}
	return patterns[pattern]
}

func checkCalls(t *testing.T, symbol string, calls []string, declared map[string]bool) {
	t.Helper()
	if slices.Equal(calls, []string{symbol}) {
		return
	}
	name, names := baseName(symbol), []string(nil)
	for _, call := range calls {
		names = append(names, baseName(call))
		if !declared[call] {
			t.Errorf("%s came back as %s, which the header lacks", symbol, call)
		}
	}
	got := strings.Join(names, " ")
	if got == name {
		checkOverload(t, symbol, calls[0])
		return
	}
	for _, e := range equivalents {
		from := whole(e.name)
		if from.MatchString(name) && whole(from.ReplaceAllString(name, e.result)).MatchString(got) {
			if strings.HasPrefix(name, "convert_") {
				checkConversion(t, symbol, got)
			}
			return
		}
	}
	t.Errorf("%s came back as %v", symbol, calls)
}

// checkOverload lets a builtin come back as another overload, but never one of another sign where that decides the result.
func checkOverload(t *testing.T, symbol, call string) {
	t.Helper()
	signed := whole(`.*(min|max|clamp|abs|abs_diff|_sat|hadd|_hi|24|upsample)(_explicit)?|convert_.*`)
	before, _ := mangle.Parse(symbol)
	after, _ := mangle.Parse(call)
	name := baseName(symbol)
	if signed.MatchString(name) && !strings.HasPrefix(name, "dot") &&
		before.Params[0].IsUnsigned() != after.Params[0].IsUnsigned() {
		t.Errorf("%s came back as %s", symbol, call)
	}
}

// checkConversion lets a conversion lose only the modifiers that cannot change its result.
func checkConversion(t *testing.T, symbol, got string) {
	t.Helper()
	parts := whole(`convert_(u?)([a-z]+)\d*(_sat)?(_rt.)?`).FindStringSubmatch(baseName(symbol))
	declared, _ := mangle.Parse(symbol)
	from := declared.Params[0]
	if from.Kind == mangle.Vector {
		from = from.Elem
	}
	names := map[mangle.Kind]string{
		mangle.Char: "char", mangle.UChar: "uchar", mangle.Short: "short", mangle.UShort: "ushort", mangle.Int: "int",
		mangle.UInt: "uint",
		mangle.Long: "long", mangle.ULong: "ulong", mangle.Half: "half", mangle.Float: "float", mangle.Double: "double",
	}
	want, floats := parts[3], []string{"half", "float", "double"}
	if slices.Contains(floats, parts[2]) || slices.Contains(floats, names[from.Kind]) {
		want += parts[4]
	}
	if names[from.Kind] == parts[1]+parts[2] {
		want = ""
	}
	if want == "" && got != "" && whole(`.*_(sat|rt.)`).MatchString(got) ||
		want != "" && got != fmt.Sprint(strings.TrimSuffix(strings.TrimSuffix(parts[0], parts[4]), parts[3]), want) {
		t.Errorf("%s came back as %q", symbol, got)
	}
}
