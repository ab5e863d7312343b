package debuginfo_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

var (
	copies = flag.Int("copies", 15, "how many damaged copies to try for each set")
	seed   = flag.Uint64("seed", 1, "the seed of the damage")
)

var sets = [...]struct {
	name string
	set  forward.DebugInfo
}{{"opencl", forward.DebugInfoOpenCL100}, {"shader100", forward.DebugInfoShader100},
	{"shader200", forward.DebugInfoShader200}}

func sample(t testing.TB) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/sample.ll")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func translate(t testing.TB, text []byte, set forward.DebugInfo) *forward.Result {
	t.Helper()
	result, err := forward.Translate(t.Context(), text, forward.Options{DebugInfo: set})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// refused reports whether a translation failed, which a bug must not be the cause of.
func refused(t *testing.T, err error) bool {
	t.Helper()
	located, ok := errors.AsType[*diag.Diagnostic](err)
	if err != nil && (!ok || located.Kind == diag.Internal) {
		t.Fatal(err)
	}
	return err != nil
}

// verify has LLVM check a module. It only warns when it discards debug information, so any message counts.
func verify(t *testing.T, bitcode []byte, release int) {
	t.Helper()
	opt := exec.CommandContext(t.Context(), judge.Find(t, "opt-"+strconv.Itoa(release)), "-mtriple=x86_64",
		"-passes=verify", "-disable-output")
	opt.Stdin = bytes.NewReader(bitcode)
	said, err := opt.CombinedOutput()
	if err != nil || len(said) > 0 {
		t.Errorf("LLVM %d: %v\n%.600s", release, err, said)
	}
}

// damage changes a few operands of debug instructions to others that they have, or to small numbers.
func damage(random *rand.Rand, m spvbin.Module) []byte {
	m.Words = slices.Clone(m.Words)
	var places []int
	for in := range m.Insts() {
		for i := 3; in.Op == spvbin.OpExtInst && i < len(in.Operands); i++ {
			places = append(places, in.At+1+i)
		}
	}
	for range 1 + random.IntN(12) {
		word := &m.Words[places[random.IntN(len(places))]]
		switch random.IntN(4) {
		case 0:
			*word = random.Uint32N(40)
		case 1:
			*word = random.Uint32N(uint32(m.Bound))
		default:
			*word = m.Words[places[random.IntN(len(places))]]
		}
	}
	data := m.Binary()
	notes := regexp.MustCompile(`[ %]\d+`).FindAllIndex(data, -1)
	if random.IntN(2) == 0 {
		for range 4 {
			data[notes[random.IntN(len(notes))][1]-1] = '0' + byte(random.IntN(10))
		}
	}
	return data
}

func TestDamagedInstructionsGiveValidIR(t *testing.T) {
	for _, s := range sets {
		whole := translate(t, sample(t), s.set).Module
		for i := range *copies {
			t.Run(fmt.Sprint(s.name, "/", i), func(t *testing.T) {
				release := [...]int{14, 19, 22}[i%3]
				result, err := reverse.Translate(t.Context(), damage(rand.New(rand.NewPCG(*seed, uint64(i))), *whole),
					reverse.Options{LLVMVersion: release})
				if !refused(t, err) {
					verify(t, result.IR, release)
				}
			})
		}
	}
}

func TestTangledMetadataGivesValidSPIRV(t *testing.T) {
	text := sample(t)
	references := regexp.MustCompile(`(?:[{,:]|dbg) ?(!\d+)`).FindAllSubmatchIndex(text, -1)
	for _, s := range sets {
		for i := range *copies {
			t.Run(fmt.Sprint(s.name, "/", i), func(t *testing.T) {
				random := rand.New(rand.NewPCG(*seed, uint64(i)))
				var tangled []byte
				from := 0
				for _, at := range references {
					other := references[random.IntN(len(references))]
					if random.IntN(50) == 0 {
						tangled, from = append(append(tangled, text[from:at[2]]...), text[other[2]:other[3]]...), at[3]
					}
				}
				result, err := forward.Translate(t.Context(), append(tangled, text[from:]...),
					forward.Options{DebugInfo: s.set})
				if !refused(t, err) && s.set != forward.DebugInfoShader200 {
					judge.Run(t, result.Module.Binary(), "spirv-val", "-")
				}
			})
		}
	}
}

// chain returns a module whose global has the last of n types, each made from the one before.
func chain(n int, link string) []byte {
	var text strings.Builder
	fmt.Fprintf(&text, `@g = addrspace(1) global i32 0, !dbg !3
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug, globals: !{!3})
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "g", scope: !0, type: !%d)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
`, 5+n)
	for id := 6; id <= 5+n; id++ {
		fmt.Fprintf(&text, "!%[1]d = "+link+"\n", id, id-1)
	}
	return []byte(text.String())
}

const (
	typedefLink = `!DIDerivedType(tag: DW_TAG_typedef, name: "t%[1]d", baseType: !%[2]d)`
	structLink  = `!DICompositeType(tag: DW_TAG_structure_type, name: "s%[1]d", size: 64, elements: !{!DIDerivedType(tag: DW_TAG_member, ` +
		`name: "next", scope: !%[1]d, size: 64, baseType: !DIDerivedType(tag: DW_TAG_pointer_type, size: 64, baseType: !%[2]d))})`
)

func roundTrip(t testing.TB, text []byte, set forward.DebugInfo) (back []byte, warnings int) {
	t.Helper()
	there := translate(t, text, set)
	result, err := reverse.Translate(t.Context(), there.Module.Binary(), reverse.Options{Text: true})
	if err != nil {
		t.Fatal(err)
	}
	return result.IR, len(there.Warnings) + len(result.Warnings)
}

func TestLongChains(t *testing.T) {
	const length = 12_000 // past the limit on nesting
	for _, s := range sets {
		back, warnings := roundTrip(t, chain(length, structLink), s.set)
		got := bytes.Count(back, []byte("DW_TAG_structure_type"))
		if got != length || warnings != 0 {
			t.Errorf("%s: %d of %d linked structs came back, with %d warnings", s.name, got, length, warnings)
		}
		_, warnings = roundTrip(t, chain(length, typedefLink), s.set)
		if warnings == 0 {
			t.Errorf("%s: a chain of typedefs was cut without a warning", s.name)
		}
	}
}

func BenchmarkChain(b *testing.B) {
	for _, length := range []int{10_000, 100_000} {
		for name, link := range map[string]string{"structs": structLink, "typedefs": typedefLink} {
			b.Run(fmt.Sprint(name, "/", length), func(b *testing.B) {
				text := chain(length, link)
				for b.Loop() {
					roundTrip(b, text, forward.DebugInfoShader100)
				}
			})
		}
	}
}
