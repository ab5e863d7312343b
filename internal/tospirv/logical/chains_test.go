//go:build linux && (amd64 || arm64)

package logical_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// advancing returns functions, each of which moves a pointer on by a word if n is above its depth, through the next.
func advancing(depth int) string {
	var s strings.Builder
	for i := range depth {
		fmt.Fprintf(&s, `define internal ptr @advance%[1]d(ptr %%p, i32 %%n) {
entry:
  %%goes = icmp ugt i32 %%n, %[1]d
  br i1 %%goes, label %%on, label %%end
on:
  %%next = getelementptr i32, ptr %%p, i32 1
  %%far = call ptr @advance%[2]d(ptr %%next, i32 %%n)
  br label %%end
end:
  %%result = phi ptr [%%p, %%entry], [%%far, %%on]
  ret ptr %%result
}
`, i, i+1)
	}
	fmt.Fprintf(&s, "define internal ptr @advance%d(ptr %%p, i32 %%n) {\nret ptr %%p\n}\n", depth)
	return s.String()
}

// TestChains checks that long chains of selects and of calls lead pointers to the right words.
func TestChains(t *testing.T) {
	const words, links, depth = 16, 40, 4
	p := &program{Rand: rand.New(rand.NewPCG(1, 0))}
	p.WriteString(memoryHeader + advancing(depth))
	p.WriteString("define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" {\n")
	address := func(word int) string {
		return p.emit("getelementptr i32, ptr %%memory%d, i32 %d", word/words, word%words)
	}
	fmt.Fprintf(p, "%%memory0 = alloca [%[1]d x i32]\n%%memory1 = alloca [%[1]d x i32]\n", words)
	for word := range 2 * words {
		fmt.Fprintf(p, "store i32 %d, ptr %s\n", word, address(word))
	}
	pointer, at := address(1), 1
	for range links {
		other, moves := p.IntN(2)*words+p.IntN(words-depth), p.IntN(4) == 0
		stays := p.emit("icmp eq i32 %s, 0", p.hidden(uint32(truth(moves))))
		pointer = p.emit("select i1 %s, ptr %s, ptr %s", stays, pointer, address(other))
		if moves {
			at = other
		}
		p.output(p.emit("load i32, ptr %s", pointer), uint32(at))
	}
	for n := range depth + 2 {
		far := p.emit("call ptr @advance0(ptr %s, i32 %s)", pointer, p.hidden(uint32(n)))
		p.output(p.emit("load i32, ptr %s", far), uint32(at+min(n, depth)))
	}
	p.WriteString("ret void\n}\n")
	want := []resource{{binding: 0, kind: storageBuffer, words: p.out}, {binding: 1, kind: storageBuffer, words: p.in}}
	got := cloned(want)
	clear(got[0].words)
	dispatch(t, toSPIRV(t, []byte(p.String()), "vulkan1.3"), 1, nil, got)
	compare(t, "the shader", got, want)
}
