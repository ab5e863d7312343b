; Pointers to constant memory are passed as they are, and cast to generic further on and in an initializer.
; IN: 0x00000002
; OUT: 0x00000005 0x00000003
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@primes = addrspace(2) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4
@rows = internal addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @primes, i64 4) to ptr addrspace(4)), align 8

declare void @llvm.memcpy.p1.p2.i64(ptr addrspace(1), ptr addrspace(2), i64, i1)

define internal spir_func i32 @at(ptr addrspace(2) %row, i32 %i) noinline {
  %any = addrspacecast ptr addrspace(2) %row to ptr addrspace(4)
  %p = getelementptr inbounds i32, ptr addrspace(4) %any, i32 %i
  %v = load i32, ptr addrspace(4) %p, align 4
  ret i32 %v
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(2) %in) {
  %i = call spir_func i32 @at(ptr addrspace(2) %in, i32 0)
  %a = call spir_func i32 @at(ptr addrspace(2) @primes, i32 %i)
  store i32 %a, ptr addrspace(1) %out, align 4
  %row = load ptr addrspace(4), ptr addrspace(1) @rows, align 8
  %back = addrspacecast ptr addrspace(4) %row to ptr addrspace(2)
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  call void @llvm.memcpy.p1.p2.i64(ptr addrspace(1) align 4 %out.1, ptr addrspace(2) align 4 %back, i64 4, i1 false)
  ret void
}
