; oldest 22
; 14-14 has @llvm.lifetime.start.p0i8(i64 12, i8*
; 15-21 has @llvm.lifetime.start.p0(i64 12, ptr %x)
; 22-23 has @llvm.lifetime.start.p0(ptr %x)
; 14-14 has @llvm.masked.load.v2i32.p1v2i32(<2 x i32> addrspace(1)* %p, i32 8,
; 15-21 has @llvm.masked.load.v2i32.p1(ptr addrspace(1) %p, i32 8,
; 14-14 has @llvm.masked.scatter.v2i32.v2p0i32(
; 14-14 has @llvm.memcpy.p0i8.p1i8.i64(
; 14-17 has @llvm.stacksave()
; 18-23 has @llvm.stacksave.p0()
; 14-18 has @llvm.va_start(
; 14-15 has @llvm.var.annotation(
; 16-23 has @llvm.var.annotation.p0.p1(
; 14-14 has @llvm.ptr.annotation.p1i8(
; 14-18 has @llvm.experimental.vector.reverse.v2i32(
; 19-23 has @llvm.vector.reverse.v2i32(
; 14-18 lacks @llvm.scmp
; 14-18 has icmp sgt i32 %a, 7
; 14-15 lacks threadlocal
; 14-19 lacks fake.use

@note = addrspace(1) constant [2 x i8] c"a\00"
@local = thread_local global i32 0

define i8 @f(ptr addrspace(1) %p, <2 x i1> %mask, <2 x ptr> %many, i32 %a, ...) {
  %x = alloca [3 x i32]
  call void @llvm.lifetime.start.p0(ptr %x)
  %v = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) align 8 %p, <2 x i1> %mask, <2 x i32> poison)
  %r = call <2 x i32> @llvm.vector.reverse.v2i32(<2 x i32> %v)
  store <2 x i32> %r, ptr addrspace(1) %p
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %v, <2 x ptr> align 4 %many, <2 x i1> %mask)
  call void @llvm.memcpy.p0.p1.i64(ptr %x, ptr addrspace(1) %p, i64 8, i1 false)
  %stack = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %stack)
  call void @llvm.va_start.p0(ptr %x)
  %fixed = call ptr @llvm.invariant.start.p0(i64 4, ptr %x)
  call void @llvm.invariant.end.p0(ptr %fixed, i64 4, ptr %x)
  call void @llvm.var.annotation.p0.p1(ptr %x, ptr addrspace(1) @note, ptr addrspace(1) @note, i32 1, ptr addrspace(1) null)
  %q = call ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1) %p, ptr addrspace(1) @note, ptr addrspace(1) @note, i32 1, ptr addrspace(1) null)
  %mine = call ptr @llvm.threadlocal.address.p0(ptr @local)
  store i32 1, ptr %mine
  call void (...) @llvm.fake.use(i32 %a)
  %order = call i8 @llvm.scmp.i8.i32(i32 %a, i32 7)
  ret i8 %order
}
