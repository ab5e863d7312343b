package forward_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

var (
	rounds = flag.Int("rounds", 400, "how many modules of each sort TestSpelledAnnotationsAreValidOrRefused tries")
	seed   = flag.Uint64("seed", 1, "its seed")
)

// The modules that get annotations. Each "§" is a place for !spirv.Decorations, and "¶" for those of parameters.
const (
	annotatedKernel = `target triple = "spir64-unknown-unknown"
@exported = addrspace(1) global i32 0, align 4,§
@own = internal addrspace(2) constant float 1.0,§
@imported = external addrspace(1) global i32,§
@shared = internal addrspace(3) global i32 undef,§
declare§ spir_func i32 @other(i32)
declare spir_func float @_Z4sqrtf(float)
declare spir_func i32 @_Z19convert_int_sat_rtzf(float)
define spir_func ptr @helper(ptr %p, i32 %n)§¶ {
  %same = bitcast ptr %p to ptr,§
  ret ptr %same
}
define spir_kernel void @main(ptr addrspace(1) align 4 %p, float %x)§¶ {
  %cell = alloca i32, align 4,§
  %at = getelementptr i32, ptr addrspace(1) %p, i64 1,§
  %n = load i32, ptr addrspace(1) %at,§
  %sum = add nsw i32 %n, 1,§
  %wide = sext i32 %sum to i64,§
  %ratio = fdiv fast float %x, 3.0,§
  %negated = fneg float %ratio,§
  %whole = fptosi float %negated to i32,§
  %root = call spir_func float @_Z4sqrtf(float %x),§
  %rounded = call spir_func i32 @_Z19convert_int_sat_rtzf(float %x),§
  %never = fcmp false float %x, %x,§
  %got = call spir_func i32 @other(i32 %whole),§
  store i32 %got, ptr %cell,§
  ret void
}
`
	annotatedShader = `target triple = "spirv1.6-unknown-vulkan1.3-compute"
@shared = internal addrspace(3) global float undef,§
@own = internal addrspace(10) global i32 1,§
define internal i32 @helper(i32 %n, float %x) noinline§¶ {
  %sum = add i32 %n, 1,§
  ret i32 %sum
}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1"§ {
  %x = load float, ptr addrspace(3) @shared,§
  %n = load i32, ptr addrspace(10) @own,§
  %ratio = fdiv float %x, 3.0,§
  %short = fptrunc float %ratio to half,§
  %got = call i32 @helper(i32 %n, float %ratio),§
  %back = sitofp i32 %got to float,§
  store float %back, ptr addrspace(3) @shared,§
  ret void
}
`
)

// annotator spells random decorations, modes and capabilities, most of which follow the grammar.
type annotator struct {
	*rand.Rand

	known map[spvbin.Kind][]*spvbin.Info
}

func pickFrom[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// enumerant favours those of core SPIR-V, which have the most rules.
func (a annotator) enumerant(kind spvbin.Kind) *spvbin.Info {
	if a.known[kind] == nil {
		for value := range uint32(1 << 17) {
			info := kind.Enumerant(value)
			if info != nil {
				a.known[kind] = append(a.known[kind], info)
			}
		}
	}
	first, second := pickFrom(a.Rand, a.known[kind]...), pickFrom(a.Rand, a.known[kind]...)
	if first.Version == 0 {
		return second
	}
	return first
}

func (a annotator) operand(kind spvbin.Kind) string {
	category := kind.Category()
	switch {
	case category == spvbin.CategoryID, a.IntN(20) == 0:
		return pickFrom(a.Rand, "i32 0", "i32 2", "i32 3", "i32 16", "i64 8", "float 1.0", "i32 poison", "ptr @helper",
			"ptr addrspace(3) @shared", "<2 x i32> zeroinitializer")
	case kind == spvbin.KindLiteralString:
		return `!"text"`
	case category == spvbin.CategoryLiteral:
		return pickFrom(a.Rand, "i32 0", "i32 1", "i32 3", "i32 16", "i32 32", "i32 -1")
	}
	return fmt.Sprint("i32 ", a.enumerant(kind).Value)
}

// spell returns an enumerant's number and operands.
func (a annotator) spell(info *spvbin.Info) string {
	text := fmt.Sprint("i32 ", info.Value)
	for _, operand := range info.Operands {
		text += ", " + a.operand(operand.Kind)
	}
	return text
}

// several returns a list of nodes, which may give one enumerant twice.
func (a annotator) several(kind spvbin.Kind, start string) []string {
	info := a.enumerant(kind)
	nodes := []string{"!{" + start + a.spell(info) + "}"}
	if a.IntN(4) == 0 {
		nodes = append(nodes, "!{"+start+a.spell(pickFrom(a.Rand, info, a.enumerant(kind)))+"}")
	}
	return nodes
}

func (a annotator) annotate(module string) string {
	switch a.IntN(8) {
	case 0, 1:
		modes := a.several(spvbin.KindExecutionMode, "ptr @main, ")
		module += fmt.Sprintf("!spirv.ExecutionMode = !{!0, !1}\n!0 = %s\n!1 = %s\n", modes[0], modes[len(modes)-1])
	case 2:
		name := pickFrom(a.Rand, "Capability", "Capability", "Capability", "MemoryModel", "Extension")
		node := map[string]string{
			"Capability":  a.operand(spvbin.KindCapability),
			"MemoryModel": "i32 2, " + a.operand(spvbin.KindMemoryModel),
			"Extension":   fmt.Sprintf("!%q", pickFrom(a.Rand, spvbin.Extensions()...)),
		}[name]
		module += fmt.Sprintf("!spirv.%s = !{!0}\n!0 = !{%s}\n", name, node)
	default:
		list := "!{" + strings.Join(a.several(spvbin.KindDecoration, ""), ", ") + "}"
		mark, attachment := "§", " !spirv.Decorations !0"
		if a.IntN(6) == 0 {
			mark, attachment = "¶", " !spirv.ParameterDecorations !0"
			list = pickFrom(a.Rand, "!{"+list+", !{}}", "!{!{}, "+list+"}")
		}
		parts := strings.Split(module, mark)
		at := 1 + a.IntN(len(parts)-1)
		module = strings.Join(parts[:at], mark) + attachment + strings.Join(parts[at:], mark) + "!0 = " + list + "\n"
	}
	return strings.NewReplacer(",§", "", "§", "", "¶", "").Replace(module)
}

// isBeyondTheJudge reports whether spirv-val only objects to what an extension that it does not know allows.
func isBeyondTheJudge(complaint string) bool {
	for _, phrase := range []string{
		"Invalid capability operand", "Invalid decoration operand", "Invalid execution mode operand",
		"Unhandled operand type", "expected no more operands", // llvm-spirv's grammar has more than Khronos's
		"INTEL multiple times is not allowed", // one for each width, or each level of cache
	} {
		if strings.Contains(complaint, phrase) {
			return true
		}
	}
	return false
}

func TestSpelledAnnotationsAreValidOrRefused(t *testing.T) {
	for env, module := range map[string]string{"spv1.6": annotatedKernel, "vulkan1.3": annotatedShader} {
		t.Run(env, func(t *testing.T) {
			t.Parallel()
			a := annotator{rand.New(rand.NewPCG(*seed, 0)), map[spvbin.Kind][]*spvbin.Info{}}
			judged := map[string]bool{}
			for range *rounds {
				source := a.annotate(module)
				opts := forward.Options{Extensions: pickFrom(a.Rand, nil, spvbin.Extensions())}
				result, err := forward.Translate(t.Context(), []byte(source), opts)
				refusal, ok := errors.AsType[*forward.Error](err)
				if ok && refusal.Kind != forward.Internal {
					continue
				}
				if err != nil {
					t.Fatalf("%v\n%s", err, source)
				}
				binary := result.Module.Binary()
				if judged[string(binary)] {
					continue
				}
				judged[string(binary)] = true
				_, err = judge.Try(t, binary, "spirv-val", "--target-env", env, "-")
				if err != nil && !isBeyondTheJudge(err.Error()) {
					t.Errorf("%v\n%s", err, source)
				}
			}
			if len(judged) < *rounds/100 {
				t.Errorf("only %d modules were taken", len(judged))
			}
		})
	}
}
