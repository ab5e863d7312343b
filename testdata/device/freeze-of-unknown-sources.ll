; A frozen value is some fixed number, whatever its source: memory never written, an argument, a result, a lane past the
; end, a count of zeros or a long shift. So each, with its low bit set and the others cleared, is 1.
; IN: 0x00000000
; OUT: 0x0000003f
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare i32 @llvm.ctlz.i32(i32, i1)

define internal spir_func i32 @odd(i32 %x) {
  %fixed = freeze i32 %x
  %set = or i32 %fixed, 1
  %bit = and i32 %set, 1
  ret i32 %bit
}

define internal spir_func i32 @too_far(i32 %x) {
  %count = or i32 %x, 64
  %r = shl i32 1, %count
  ret i32 %r
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca i32, align 4
  %zero = load i32, ptr addrspace(1) %in, align 4
  %never = load i32, ptr %slot, align 4
  %result = call spir_func i32 @too_far(i32 %zero)
  %argument = call spir_func i32 @odd(i32 %result)
  %past = or i32 %zero, 8
  %lane = extractelement <3 x i32> <i32 2, i32 4, i32 6>, i32 %past
  %zeros = call i32 @llvm.ctlz.i32(i32 0, i1 true)
  %long = shl i24 1, 25
  %wide = zext i24 %long to i32
  %v0 = insertelement <8 x i32> poison, i32 %never, i32 0
  %v1 = insertelement <8 x i32> %v0, i32 %result, i32 1
  %v2 = insertelement <8 x i32> %v1, i32 %argument, i32 2
  %v3 = insertelement <8 x i32> %v2, i32 %lane, i32 3
  %v4 = insertelement <8 x i32> %v3, i32 %zeros, i32 4
  %v5 = insertelement <8 x i32> %v4, i32 %wide, i32 5
  %fixed = freeze <8 x i32> %v5
  %set = or <8 x i32> %fixed, splat (i32 63)
  %bits = and <8 x i32> %set, <i32 1, i32 2, i32 4, i32 8, i32 16, i32 32, i32 0, i32 0>
  %all = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %bits)
  store i32 %all, ptr addrspace(1) %out, align 4
  ret void
}
