; Typed pointers, with their bitcasts.
target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir"

%node = type { i32, %node addrspace(1)* }
%opencl.image2d_ro_t = type opaque

define spir_kernel void @walk(%node addrspace(1)* nocapture readonly %first, %opencl.image2d_ro_t addrspace(1)* %image, i8 addrspace(1)* %out) {
entry:
  %total = alloca i32, align 4
  %bytes = bitcast i32* %total to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  %width = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%opencl.image2d_ro_t addrspace(1)* %image)
  store i32 %width, i32* %total, align 4
  br label %step

step:
  %at = phi %node addrspace(1)* [ %first, %entry ], [ %next, %step ]
  %value.at = bitcast %node addrspace(1)* %at to i32 addrspace(1)*
  %value = load i32, i32 addrspace(1)* %value.at, align 4
  %before = load volatile i32, i32* %total, align 4
  %after = add nuw i32 %before, %value
  store i32 %after, i32* %total, align 4
  %next.at = getelementptr inbounds %node, %node addrspace(1)* %at, i32 0, i32 1
  %next = load %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %next.at, align 4
  %last = icmp eq %node addrspace(1)* %next, null
  br i1 %last, label %done, label %step

done:
  %words = bitcast i8 addrspace(1)* %out to i32 addrspace(1)*
  store i32 %after, i32 addrspace(1)* %words, align 4
  ret void
}

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture)

declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%opencl.image2d_ro_t addrspace(1)*)
