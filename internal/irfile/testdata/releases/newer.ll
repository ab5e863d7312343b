; oldest 17
; 14-15 refuses has no atomicrmw uinc_wrap on i32
; 16-16 refuses has no intrinsic @llvm.ldexp
; 17-23 has @llvm.ldexp.f32.i32

define float @f(ptr %p) {
  %n = atomicrmw uinc_wrap ptr %p, i32 9 monotonic
  %x = call float @llvm.ldexp.f32.i32(float 1.0, i32 %n)
  ret float %x
}
