; A cbuffer whose offsets are in spirv.Layout, as clang 21 writes it: read by its members' globals and through its handle.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv-unknown-vulkan1.3-compute"

%Pair = type <{ i32, i32 }>
%Members = type <{ i32, <2 x i32>, [2 x <4 x i32>], target("spirv.Layout", %Pair, 8, 0, 4), i32 }>

@out = external addrspace(11) global { [0 x i32] }, !spirv.Decorations !{!{i32 34, i32 0}, !{i32 33, i32 0}}
@handle = internal global target("spirv.VulkanBuffer", target("spirv.Layout", %Members, 96, 4, 24, 32, 64, 92), 2, 0) poison
@one = external addrspace(12) global i32
@two = external addrspace(12) global <2 x i32>
@rows = external addrspace(12) global [2 x <4 x i32>]
@pair = external addrspace(12) global target("spirv.Layout", %Pair, 8, 0, 4)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %handle = call target("spirv.VulkanBuffer", target("spirv.Layout", %Members, 96, 4, 24, 32, 64, 92), 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  store target("spirv.VulkanBuffer", target("spirv.Layout", %Members, 96, 4, 24, 32, 64, 92), 2, 0) %handle, ptr @handle
  %one = load i32, ptr addrspace(12) @one
  %two = load <2 x i32>, ptr addrspace(12) @two
  %row.at = getelementptr [2 x <4 x i32>], ptr addrspace(12) @rows, i32 0, i32 %one
  %row = load <4 x i32>, ptr addrspace(12) %row.at
  %second = load i32, ptr addrspace(12) getelementptr (%Pair, ptr addrspace(12) @pair, i32 0, i32 1)
  %last.at = call ptr addrspace(12) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", target("spirv.Layout", %Members, 96, 4, 24, 32, 64, 92), 2, 0) %handle, i32 4)
  %last = load i32, ptr addrspace(12) %last.at
  store <4 x i32> %row, ptr addrspace(11) @out
  store <2 x i32> %two, ptr addrspace(11) getelementptr (i32, ptr addrspace(11) @out, i32 4)
  store i32 %second, ptr addrspace(11) getelementptr (i32, ptr addrspace(11) @out, i32 6)
  store i32 %last, ptr addrspace(11) getelementptr (i32, ptr addrspace(11) @out, i32 7)
  ret void
}

declare target("spirv.VulkanBuffer", target("spirv.Layout", %Members, 96, 4, 24, 32, 64, 92), 2, 0) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(12) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", target("spirv.Layout", %Members, 96, 4, 24, 32, 64, 92), 2, 0), i32)

!hlsl.cbs = !{!0}
!0 = !{ptr @handle, ptr addrspace(12) @one, ptr addrspace(12) @two, ptr addrspace(12) @rows, ptr addrspace(12) @pair, null}
