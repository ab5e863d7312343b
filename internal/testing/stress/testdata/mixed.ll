; A kernel that reaches many of the translator's tables: builtins, intrinsics, images, atomics and legalization.
target triple = "spir64"

@shared = internal addrspace(3) global [64 x float] undef, align 4

define spir_kernel void @mixed(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, <2 x i32> zeroinitializer)
  %red = extractelement <4 x float> %texel, i32 0
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ %red, %entry ], [ %y, %loop ]
  %root = call spir_func float @_Z4sqrtf(float %x)
  %y = call float @llvm.fmuladd.f32(float %root, float %x, float 1.0)
  %next = call i32 @llvm.uadd.sat.i32(i32 %i, i32 3)
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  %slot = getelementptr inbounds [64 x float], ptr addrspace(3) @shared, i64 0, i64 %id
  store float %y, ptr addrspace(3) %slot, align 4
  call spir_func void @_Z7barrierj(i32 1)
  %narrow = trunc i32 %next to i24
  %square = mul i24 %narrow, %narrow
  %wide = sext i24 %square to i32
  %old = atomicrmw add ptr addrspace(1) %out, i32 %wide seq_cst, align 4
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>)
declare spir_func float @_Z4sqrtf(float)
declare spir_func void @_Z7barrierj(i32) convergent
declare float @llvm.fmuladd.f32(float, float, float)
declare i32 @llvm.uadd.sat.i32(i32, i32)
