; oldest 22
; 14-14 has call {}* @llvm.invariant.start.p0i8(i64 4, i8*
; 14-14 has @llvm.invariant.end.p0i8({}*
; 15-21 has @llvm.lifetime.start.p0(i64 -1, ptr %p)
; 22-23 lacks @llvm.lifetime.start.p0(ptr %p)
; 22-23 has @llvm.lifetime.start.p0(ptr %x)

define void @f(ptr %p) {
  %x = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  call void @llvm.lifetime.start.p0(ptr %p)
  %held = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  call void @llvm.invariant.end.p0(ptr %held, i64 4, ptr %p)
  ret void
}
