; kernel void saxpy(float a, global const float *x, global float *y, uint n) {
;   size_t i = get_global_id(0);
;   if (i < n)
;     y[i] = a * x[i] + y[i];
; }
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

define spir_kernel void @saxpy(float %a, ptr addrspace(1) readonly %x, ptr addrspace(1) %y, i32 %n) nounwind {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %count = zext i32 %n to i64
  %inside = icmp ult i64 %i, %count
  br i1 %inside, label %update, label %done

update:
  %x.at = getelementptr inbounds float, ptr addrspace(1) %x, i64 %i
  %x.i = load float, ptr addrspace(1) %x.at, align 4
  %y.at = getelementptr inbounds float, ptr addrspace(1) %y, i64 %i
  %y.i = load float, ptr addrspace(1) %y.at, align 4
  %product = fmul float %a, %x.i
  %sum = fadd float %product, %y.i
  store float %sum, ptr addrspace(1) %y.at, align 4
  br label %done

done:
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) nounwind willreturn memory(none)

!opencl.ocl.version = !{!0}
!0 = !{i32 1, i32 2}
