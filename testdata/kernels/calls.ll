; Builtins, intrinsics, atomics and images.
target triple = "spir64"

@format = internal addrspace(2) constant [4 x i8] c"%d\0A\00", align 1

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func float @_Z5fractfPf(float, ptr)
declare spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1), i32)
declare spir_func <4 x i8> @_Z22convert_uchar4_sat_rteDv4_f(<4 x float>)
declare spir_func <4 x float> @_Z6vload4mPU3AS1Kf(i64, ptr addrspace(1))
declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32>)
declare spir_func i32 @printf(ptr addrspace(2), ...)
declare float @llvm.fmuladd.f32(float, float, float)
declare i32 @llvm.smax.i32(i32, i32)
declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

define spir_kernel void @shade(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, ptr addrspace(1) %weights, ptr addrspace(1) %out, ptr addrspace(1) %count) {
  %whole = alloca float, align 4
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x = trunc i64 %id to i32
  %place = insertelement <2 x i32> zeroinitializer, i32 %x, i32 0
  %sampler = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18)
  %pixel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x i32> %place)
  %weight = call spir_func <4 x float> @_Z6vload4mPU3AS1Kf(i64 %id, ptr addrspace(1) %weights)
  %weighted = fmul <4 x float> %pixel, %weight
  %red = extractelement <4 x float> %weighted, i32 0
  call void @llvm.lifetime.start.p0(i64 4, ptr %whole)
  %part = call spir_func float @_Z5fractfPf(float %red, ptr %whole)
  call void @llvm.lifetime.end.p0(i64 4, ptr %whole)
  %brighter = call float @llvm.fmuladd.f32(float %part, float 255.0, float %red)
  %shaded = insertelement <4 x float> %weighted, float %brighter, i32 0
  %bytes = call spir_func <4 x i8> @_Z22convert_uchar4_sat_rteDv4_f(<4 x float> %shaded)
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 4 %out, i8 0, i64 16, i1 false)
  call spir_func void @_Z7barrierj(i32 2)
  %at = getelementptr <4 x i8>, ptr addrspace(1) %out, i64 %id
  store <4 x i8> %bytes, ptr addrspace(1) %at, align 4
  %before = call spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) %count, i32 1)
  %again = atomicrmw umax ptr addrspace(1) %count, i32 %x seq_cst, align 4
  %most = call i32 @llvm.smax.i32(i32 %before, i32 %again)
  %printed = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %most)
  ret void
}

!opencl.ocl.version = !{!0}
!0 = !{i32 1, i32 2}
