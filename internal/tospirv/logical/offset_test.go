package logical_test

import (
	"strings"
	"testing"
)

// cancelling stores 1 at grid[n % 6][0], through the two large offsets that an optimiser makes of that, and gives
// what it then finds there. WIDE is the type of an index, and LAYOUT says how many bits of it count.
const cancelling = `target datalayout = "LAYOUT"
target triple = "spirv-unknown-vulkan1.3-compute"
@out = external addrspace(11) global { [0 x i32] }, !spirv.Decorations !{!{i32 34, i32 0}, !{i32 33, i32 0}}
@in = external addrspace(11) global { [0 x i32] }, !spirv.Decorations !{!{i32 34, i32 0}, !{i32 33, i32 1}}
define void @main() "hlsl.numthreads"="8,1,1" "hlsl.shader"="compute" {
  %grid = alloca [6 x [40 x i32]]
  store [6 x [40 x i32]] zeroinitializer, ptr %grid
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %from = getelementptr i32, ptr addrspace(11) @in, i32 %id
  %n = load i32, ptr addrspace(11) %from
  %wide = EXTEND i32 %n to WIDE
  %forth = mul WIDE %wide, 160
  %rounds = udiv WIDE %wide, 6
  %back = mul WIDE %rounds, -960
  %before = getelementptr i8, ptr %grid, WIDE %back
  %cell = getelementptr i8, ptr %before, WIDE %forth
  store i32 1, ptr %cell
  %row = urem i32 %n, 6
  %same = getelementptr inbounds [6 x [40 x i32]], ptr %grid, i32 0, i32 %row
  %found = load i32, ptr %same
  %to = getelementptr i32, ptr addrspace(11) @out, i32 %id
  store i32 %found, ptr addrspace(11) %to
  ret void
}
`

func TestOffsetsThatCancel(t *testing.T) {
	for name, words := range map[string][]string{
		"long":     {"LAYOUT", "e-i64:64", "EXTEND", "zext", "WIDE", "i64"},
		"wrapping": {"LAYOUT", "e-p:64:64:64:32", "EXTEND", "bitcast", "WIDE", "i32"},
	} {
		t.Run(name, func(t *testing.T) {
			inputs := []uint32{0, 5, 13421773, 13421774, 0x01010000, 26843546, 1<<31 + 1, 1<<32 - 1}
			got, want := buffers(), buffers()
			for i := range threads {
				got[1].words[i], want[1].words[i], want[0].words[i] = inputs[i%8], inputs[i%8], 1
			}
			module := strings.NewReplacer(words...).Replace(cancelling)
			dispatch(t, toSPIRV(t, []byte(module), "vulkan1.3"), threads/8, nil, got)
			compare(t, name, got, want)
		})
	}
}
