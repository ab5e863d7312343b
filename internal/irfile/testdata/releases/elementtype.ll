; oldest 15
; 14-14 refuses would need another type than the intrinsic has
; 15-23 has elementtype(i64)
define i64 @f(ptr %p) {
  %v = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i64) %p)
  ret i64 %v
}
