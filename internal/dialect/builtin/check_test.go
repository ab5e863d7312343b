package builtin_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

var (
	rounds = flag.Float64("rounds", 0.1, "how many calls of each instruction TestAcceptedCallsAreValid tries")
	seed   = flag.Uint64("seed", 1, "its seed")
)

// sort is a kind of module, and the values that its calls are given.
type sort struct {
	env    string // for spirv-val
	set    spvbin.Set
	prefix string
	start  string // up to the call; each value is defined here
	values []string
}

var numbers = []string{
	"i1", "i8", "i16", "i32", "i64", "half", "float", "double", "<2 x i1>", "<4 x i1>", "<4 x i8>", "<2 x i32>",
	"<3 x i32>", "<4 x i32>",
	"<2 x i64>", "<2 x float>", "<3 x float>", "<4 x float>", "<2 x double>", "{i32, i32}", "{float, i32}",
	"{float, float}", "[2 x i64]",
}

func kernels() sort {
	s := sort{env: "spv1.6", set: spvbin.SetOpenCL, prefix: "ocl_"}
	types := append([]string{
		"<8 x i16>", "ptr", "ptr addrspace(1)", "ptr addrspace(2)", "ptr addrspace(3)", "ptr addrspace(4)",
		`target("spirv.Sampler")`, `target("spirv.Event")`, `target("spirv.DeviceEvent")`, `target("spirv.Queue")`,
		`target("spirv.ReserveId")`,
		`target("spirv.Pipe", 0)`, `target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)`,
		`target("spirv.Image", void, 1, 0, 1, 1, 0, 0, 2)`,
		`target("spirv.Image", void, 5, 0, 0, 0, 0, 0, 1)`, `target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)`,
	}, numbers...)
	for i, t := range types {
		s.values = append(s.values, fmt.Sprintf("%s %%v%d", t, i))
	}
	s.start = "target triple = \"spir64-unknown-unknown\"\ndefine spir_func void @f(" + strings.Join(s.values,
		", ") + ") {\n%own = alloca i32\n" +
		"%unknown = load i32, ptr %own\n"
	s.values = append(s.values, "ptr %own")
	return s
}

func shaders() sort {
	s := sort{env: "vulkan1.3", set: spvbin.SetGLSL, prefix: "glsl_",
		values: []string{"ptr %own", "ptr addrspace(3) @shared"}}
	head := "target triple = \"spirv1.6-unknown-vulkan1.3-compute\"\n@shared = internal addrspace(3) global i32 undef\n" +
		"attributes #0 = {\"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\"}\n"
	body := "define void @main() #0 {\n%own = alloca float\n%unknown = load i32, ptr addrspace(3) @shared\n"
	for i, t := range []string{
		`target("spirv.Sampler")`, `target("spirv.Image", float, 1, 0, 0, 0, 1, 0)`,
		`target("spirv.Image", i32, 5, 0, 0, 0, 2, 33)`,
		`target("spirv.Image", float, 3, 0, 1, 0, 1, 0)`,
	} {
		head += fmt.Sprintf("declare %s @llvm.spv.resource.handlefrombinding.%d(i32, i32, i32, i32, ptr)\n", t, i)
		body += fmt.Sprintf("%%h%d = call %s @llvm.spv.resource.handlefrombinding.%[1]d(i32 0, i32 %[1]d, i32 1, i32 0, ptr null)\n", i, t)
		s.values = append(s.values, fmt.Sprintf("%s %%h%d", t, i))
	}
	for _, t := range numbers {
		s.values = append(s.values, t+" zeroinitializer")
	}
	s.start = head + body
	return s
}

func typeOf(value string) string { return value[:strings.LastIndexByte(value, ' ')] }

var blamed = regexp.MustCompile(`(?:operand (\d+)|its result) must`)

// accepted returns a call that forward takes, with its SPIR-V. It starts from random types, and changes those that errors blame.
func (s *sort) accepted(t *testing.T, random *rand.Rand, name string, info *spvbin.Info, opts forward.Options) (string,
	[]byte) {
	call := []string{"void none"} // the result, and the operands
	pick := func() string {
		switch random.IntN(4) {
		case 0:
			again := call[random.IntN(len(call))]
			if again != "void none" {
				return again
			}
		case 1:
			return "i32 " + strconv.Itoa(random.IntN(5))
		}
		return s.values[random.IntN(len(s.values))]
	}
	for _, operand := range info.Operands {
		switch {
		case operand.Kind == spvbin.KindIDResultType || operand.Kind == spvbin.KindIDResult ||
			operand.Count != spvbin.One && random.IntN(2) == 0:
		case operand.Kind == spvbin.KindIDRef:
			call = append(call, pick())
		case operand.Kind == spvbin.KindImageOperands:
			call = append(call, "i32 "+strconv.Itoa([]int{2, 2, 2, 8, 16, 64, 128, 0x1000}[random.IntN(8)]), pick())
		case operand.Kind.Category() == spvbin.CategoryID && random.IntN(6) == 0:
			call = append(call, "i32 %unknown")
		case operand.Kind == spvbin.KindIDMemorySemantics:
			call = append(call, "i32 "+strconv.Itoa([]int{0, 0, 0x102, 0x104, 0x108, 0x110, 0x106}[random.IntN(7)]))
		default:
			call = append(call, "i32 "+strconv.Itoa(random.IntN(5)))
		}
	}
	for range 60 {
		var types []string
		for _, v := range call[1:] {
			types = append(types, typeOf(v))
		}
		callee := typeOf(call[0]) + " @__spirv_" + name
		text := "call " + callee + "(" + strings.Join(call[1:], ", ") + ")"
		source := fmt.Sprintf("%s%s\nret void\n}\ndeclare %s(%s)\n", s.start, text, callee, strings.Join(types, ", "))
		out, err := forward.Translate(t.Context(), []byte(source), opts)
		if err == nil {
			return text, out.Module.Binary()
		}
		if strings.Contains(err.Error(), "internal error") {
			t.Errorf("%s: %v", text, err)
		}
		at := random.IntN(len(call))
		found := blamed.FindStringSubmatch(err.Error())
		if found != nil {
			at, _ = strconv.Atoi(found[1])
		} else if strings.Contains(err.Error(), "it gives a value") {
			at = 0
		} else if random.IntN(4) == 0 {
			break
		}
		call[at] = pick()
	}
	return "", nil
}

// isBeyondTheJudge reports whether spirv-val only objects to an extension that it does not know, such as OpenCL's for mipmaps.
func (s *sort) isBeyondTheJudge(complaint string) bool {
	return strings.Contains(complaint, "Invalid capability operand") || strings.Contains(complaint, "= OpTypeAvc") ||
		s.set == spvbin.SetOpenCL && strings.Contains(complaint, "Lod can only be used with")
}

// Whatever __spirv_* call forward takes, spirv-val takes too.
func TestAcceptedCallsAreValid(t *testing.T) {
	judge.Find(t, "spirv-val")
	random, opts := rand.New(rand.NewPCG(*seed, 0)), forward.Options{}
	for _, s := range []sort{kernels(), shaders()} {
		taken, tried := 0, 0
		try := func(name string, info *spvbin.Info) {
			for left := *rounds; random.Float64() < left; left-- {
				tried++
				call, module := s.accepted(t, random, name, info, opts)
				if module != nil {
					taken++
					_, err := judge.Try(t, module, "spirv-val", "--target-env", s.env, "-")
					if err != nil && !s.isBeyondTheJudge(err.Error()) {
						t.Errorf("%s: %s: %s", s.env, call, strings.Join(strings.Fields(err.Error()), " "))
					}
				}
			}
		}
		for op := spvbin.OpImageTexelPointer; op < 1<<13; op++ {
			opts.Extensions = nil
			if op > spvbin.OpPtrDiff {
				opts.Extensions = spvbin.Extensions()
			}
			info := op.Info()
			if info != nil && builtin.IsExecutable(op) {
				try(info.Name, info)
			}
		}
		opts.Extensions = nil
		for number := range uint32(256) {
			info := s.set.Inst(number)
			if info != nil {
				try(s.prefix+info.Name, info)
			}
		}
		t.Logf("%s: %d of %d searches found a call that forward takes", s.env, taken, tried)
		if taken < tried/10 {
			t.Error("too few calls were taken")
		}
	}
}
