; oldest 16
; 14-14 has @k(%opencl.image2d_ro_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %sampler)
; 14-14 has alloca [2 x %opencl.event_t*]
; 14-14 has store %opencl.event_t* null
; 14-14 has %Job = type { %opencl.event_t*, i8* }
; 15-15 has @k(ptr addrspace(1) %image, ptr addrspace(2) %sampler)
; 16-23 has target("spirv.Sampler") %sampler

target triple = "spir64-unknown-unknown"

%Job = type { target("spirv.Event"), ptr }

define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler) {
  %events = alloca [2 x target("spirv.Event")]
  %job = alloca %Job
  store target("spirv.Event") zeroinitializer, ptr %events
  ret void
}
