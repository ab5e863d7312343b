; Constructors run once, lowest priority first. Two are evaluated; the third needs the device, and so does what follows it.
; IN: 0x00000002
; OUT: 0x00000019 0x00000010 0x000004d2 0x40400000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%node = type { ptr addrspace(4), [8 x i32], i8 }
@node = internal addrspace(1) global %node zeroinitializer, align 8
@digits = internal addrspace(1) global i32 0, align 4
@root = internal addrspace(1) global float 9.0, align 4
@llvm.global_ctors = appending global [4 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 400, ptr @fourth, ptr null }, { i32, ptr, ptr } { i32 300, ptr @third, ptr null },
  { i32, ptr, ptr } { i32 100, ptr @first, ptr null }, { i32, ptr, ptr } { i32 200, ptr @second, ptr null }]

declare spir_func float @_Z4sqrtf(float)

define spir_func void @append(i32 %digit) {
  %old = load i32, ptr addrspace(1) @digits, align 4
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) @digits, align 4
  ret void
}

define internal spir_func void @first() {
entry:
  call spir_func void @append(i32 1)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = mul i32 %i, %i
  %slot = getelementptr %node, ptr addrspace(1) @node, i32 0, i32 1, i32 %i
  store i32 %square, ptr addrspace(1) %slot, align 4
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal spir_kernel void @second() {
  call spir_func void @append(i32 2)
  %inside = getelementptr %node, ptr addrspace(1) @node, i32 0, i32 1, i32 3
  %generic = addrspacecast ptr addrspace(1) %inside to ptr addrspace(4)
  store ptr addrspace(4) %generic, ptr addrspace(1) @node, align 8
  ret void
}

define internal spir_kernel void @third() {
  call spir_func void @append(i32 3)
  %square = load float, ptr addrspace(1) @root, align 4
  %root = call spir_func float @_Z4sqrtf(float %square)
  store float %root, ptr addrspace(1) @root, align 4
  ret void
}

define internal spir_func void @fourth() {
  call spir_func void @append(i32 4)
  ret void
}

define spir_func i32 @read_digits() {
  %digits = load i32, ptr addrspace(1) @digits, align 4
  ret i32 %digits
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %step = load i32, ptr addrspace(1) %in, align 4
  %inside = load ptr addrspace(4), ptr addrspace(1) @node, align 8
  %further = getelementptr i32, ptr addrspace(4) %inside, i32 %step
  %a = load i32, ptr addrspace(4) %further, align 4
  %b = load i32, ptr addrspace(1) getelementptr (%node, ptr addrspace(1) @node, i32 0, i32 1, i32 4), align 4
  %c = call spir_func i32 @read_digits()
  %d = load i32, ptr addrspace(1) @root, align 4
  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %d, i32 3
  store <4 x i32> %v3, ptr addrspace(1) %out, align 4
  ret void
}
