; oldest 14
; 14-20 has call spir_kernel void @inner()
; 21-23 refuses no longer has calls to kernels

define spir_kernel void @inner() {
  ret void
}

define spir_kernel void @outer() {
  call spir_kernel void @inner()
  ret void
}
