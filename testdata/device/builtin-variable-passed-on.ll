; One of two built-in variables is chosen at run time, copied, and passed to a function. With one work item, sizes are 1 and ids 0.
; IN: 0x00000001
; OUT: 0x00000001 0x00000000 0x00000001 0x00000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>, align 32

declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)

define internal spir_func i32 @lane(ptr addrspace(4) %lanes, i32 %i) noinline {
  %p = getelementptr i64, ptr addrspace(4) %lanes, i32 %i
  %v = load i32, ptr addrspace(4) %p, align 8
  ret i32 %v
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = load i32, ptr addrspace(1) %in, align 4
  %sizes = icmp ne i32 %i, 0
  %chosen = select i1 %sizes, ptr addrspace(1) @__spirv_BuiltInGlobalSize, ptr addrspace(1) @__spirv_BuiltInWorkgroupId
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %out, ptr addrspace(1) align 8 %chosen, i64 8, i1 false)
  %a = call spir_func i32 @lane(ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalSize to ptr addrspace(4)), i32 %i)
  %b = call spir_func i32 @lane(ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInWorkgroupId to ptr addrspace(4)), i32 %i)
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %a, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %b, ptr addrspace(1) %out.3, align 4
  ret void
}
