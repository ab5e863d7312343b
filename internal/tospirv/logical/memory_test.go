//go:build linux && (amd64 || arm64)

package logical_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/llvm/ir"
)

var programs = flag.Int("programs", 3, "how many random programs the test of memory runs")

const memoryHeader = `target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv-unknown-vulkan1.3-compute"
@out = external addrspace(11) global { [0 x i32] }, !spirv.Decorations !{!{i32 34, i32 0}, !{i32 33, i32 0}}
@in = external addrspace(11) global { [0 x i32] }, !spirv.Decorations !{!{i32 34, i32 0}, !{i32 33, i32 1}}
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
`

// program is a shader that treats two variables of random types as bytes, and the model of what it does.
type program struct {
	*rand.Rand
	strings.Builder

	m       *ir.Module
	memory  [2][]byte
	in, out []uint32
	values  int
}

// randomType returns a type with no padding.
func (p *program) randomType(depth int) *ir.Type {
	m := p.m
	kind := p.IntN(4)
	switch {
	case depth == 0 || depth < 3 && kind == 0:
		leaves := []*ir.Type{m.I32, m.I32, m.Float, m.I64, m.I16, m.I8, m.Vector(m.I32, 3), m.Vector(m.Float, 4),
			m.Vector(m.I16, 2), m.Vector(m.I32, 6), m.IntType(128)}
		return leaves[p.IntN(len(leaves))]
	case kind == 1:
		return m.Array(p.randomType(depth-1), uint64(2+p.IntN(2)))
	}
	fields := make([]*ir.Type, 2+p.IntN(2))
	for i := range fields {
		fields[i] = p.randomType(depth - 1)
	}
	return m.Struct(true, fields...)
}

func (p *program) emit(format string, args ...any) string {
	p.values++
	fmt.Fprintf(p, "%%v%d = %s\n", p.values, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", p.values)
}

// hidden returns an i32 that the translator cannot know.
func (p *program) hidden(n uint32) string {
	p.in = append(p.in, n)
	return p.emit("load i32, ptr addrspace(11) getelementptr (i32, ptr addrspace(11) @in, i32 %d)", len(p.in)-1)
}

// pointer returns the address of some bytes, reached in one of several ways, and the model's bytes there.
func (p *program) pointer(size int) (string, []byte) {
	which := p.IntN(2)
	at, base := p.IntN(len(p.memory[which])-size+1), fmt.Sprintf("%%memory%d", which)
	if p.IntN(4) == 0 {
		base = p.emit("select i1 %s, ptr %%memory1, ptr %%memory0",
			p.emit("icmp eq i32 1, %s", p.hidden(uint32(which))))
	}
	if p.IntN(4) == 0 {
		condition := p.emit("icmp eq i32 1, %s", p.hidden(1))
		other := p.emit("getelementptr i8, ptr %%memory%d, i32 %d", p.IntN(2), p.IntN(9))
		fmt.Fprintf(p, "br label %%a%[1]d\na%[1]d:\nbr i1 %s, label %%c%[1]d, label %%b%[1]d\nb%[1]d:\nbr label %%c%[1]d\nc%[1]d:\n", p.values, condition)
		base = p.emit("phi ptr [%[1]s, %%a%[3]d], [%[2]s, %%b%[3]d]", base, other, p.values)
	}
	rest := at
	for range []int{0, 1, 1, 2, 2, 10}[p.IntN(6)] {
		scale := []int{1, 2, 4, 4, 6, 12, 16}[p.IntN(7)]
		index := rest/scale + p.IntN(3) - 1
		base, rest = p.emit("getelementptr [%d x i8], ptr %s, i32 %s", scale, base, p.hidden(uint32(index))),
			rest-index*scale
	}
	return p.emit("getelementptr i8, ptr %s, i32 %d", base, rest), p.memory[which][at:][:size]
}

func (p *program) output(value string, want uint32) {
	fmt.Fprintf(p, "store i32 %s, ptr addrspace(11) getelementptr (i32, ptr addrspace(11) @out, i32 %d)\n", value,
		len(p.out))
	p.out = append(p.out, want)
}

func (p *program) operation() {
	size := 1 + p.IntN(8)
	length := fmt.Sprint(size)
	if p.IntN(2) == 0 {
		length = p.hidden(uint32(size))
	}
	typ := []string{"i8", "i16", "i24", "i32", "<2 x i16>", "i64", "<2 x i32>"}[p.IntN(7)]
	switch p.IntN(4) {
	case 0:
		to, bytes := p.pointer(size)
		from, source := p.pointer(size)
		fmt.Fprintf(p, "call void @llvm.memmove.p0.p0.i32(ptr %s, ptr %s, i32 %s, i1 false)\n", to, from, length)
		copy(bytes, source)
	case 1:
		to, bytes := p.pointer(size)
		fill := byte(p.IntN(2) * 0x21)
		fmt.Fprintf(p, "call void @llvm.memset.p0.i32(ptr %s, i8 %d, i32 %s, i1 false)\n", to, fill, length)
		copy(bytes, strings.Repeat(string(fill), size))
	default:
		size = map[string]int{"i8": 1, "i16": 2, "i24": 3, "i32": 4, "<2 x i16>": 4, "i64": 8, "<2 x i32>": 8}[typ]
		to, bytes := p.pointer(size)
		from, source := p.pointer(size)
		fmt.Fprintf(p, "store %s %s, ptr %s, align 1\n", typ, p.emit("load %s, ptr %s, align 1", typ, from), to)
		copy(bytes, source)
	}
}

func randomProgram(seed int) *program {
	p := &program{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), m: ir.NewModule()}
	p.m.DataLayout = "e-ve-i64:64"
	p.WriteString(memoryHeader + "define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" {\n")
	eachWord := func(visit func(pointer string, bytes []byte)) {
		for which, bytes := range p.memory {
			for at := 0; at < len(bytes); at += 4 {
				visit(p.emit("getelementptr i8, ptr %%memory%d, i32 %d", which, at), bytes[at:])
			}
		}
	}
	for which := range p.memory {
		t := p.m.Array(p.randomType(2), 4)
		p.memory[which] = make([]byte, max(p.m.Layout().Size(t), 8))
		fmt.Fprintf(p, "%%memory%d = alloca %s\n", which,
			p.m.Array(t.Elem, uint64(len(p.memory[which]))/p.m.Layout().Size(t.Elem)))
	}
	eachWord(func(pointer string, bytes []byte) {
		word := p.Uint32() & 0x3f3f3f3f // no float is a NaN, whose bits a device may change
		binary.LittleEndian.PutUint32(bytes, word|0x01010101)
		fmt.Fprintf(p, "store i32 %d, ptr %s, align 1\n", word|0x01010101, pointer)
	})
	for range 3 {
		p.operation()
	}
	eachWord(func(pointer string, bytes []byte) {
		p.output(p.emit("load i32, ptr %s, align 1", pointer), binary.LittleEndian.Uint32(bytes))
	})
	p.WriteString("ret void\n}\n")
	return p
}

// TestMemory checks that accesses of any type, at any offset, reach the bytes that they name.
func TestMemory(t *testing.T) {
	for seed := range *programs {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			p := randomProgram(seed)
			want := []resource{{binding: 0, kind: storageBuffer, words: p.out},
				{binding: 1, kind: storageBuffer, words: append(p.in, 0)}}
			got := cloned(want)
			clear(got[0].words)
			dispatch(t, toSPIRV(t, []byte(p.String()), "vulkan1.3"), 1, nil, got)
			compare(t, "the shader", got, want)
			if t.Failed() {
				t.Log(p.String())
			}
		})
	}
}
