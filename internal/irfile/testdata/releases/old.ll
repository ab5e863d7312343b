; oldest 14
; 14-15 has i8* nocapture
; 16-20 has ptr nocapture
; 21-23 has ptr captures(none)
; 14-15 has { argmemonly readonly }
; 16-23 has { memory(argmem: read) }
; 14-23 has alloca i64, align 8
; 14-23 has %x, align 4
; 14-23 has seq_cst, align 8
; 14-15 has @llvm.memcpy.p0i8.p0i8.i32(i8* align 4 %p, i8* align 4 %q, i32 8, i1 false)
; 16-23 has @llvm.memcpy.p0.p0.i32(ptr align 4 %p, ptr align 4 %q, i32 8, i1 false)
; 16-23 lacks p0i
; 14-23 has @llvm.ctlz.i32(i32 1, i1 false)
; 14-23 has @llvm.vector.reduce.add.v2i32(
; 14-23 has @llvm.vector.reduce.fadd.v2f32(
; 14-15 has @llvm.flt.rounds()
; 16-23 has @llvm.get.rounding()
; 14-23 has i1 false, i1 false, i1 false)
; 14-23 has elementtype(i64) %x
; 14-15 has @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
; 22-23 has @llvm.lifetime.start.p0(ptr %x)
; 22-23 lacks @llvm.lifetime.start.p0(ptr %p)
; 22-23 has @llvm.masked.load.v2i32.p0(ptr align 4 %v, <2 x i1>
; 14-19 has x86_mmx
; 20-23 has @mmx(<1 x i64>)

declare void @reads(i8* nocapture) argmemonly readonly
declare void @mmx(x86_mmx)
declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i32, i1)
declare void @llvm.memcpy.p0i64.p0i64.i32(i64*, i64*, i32, i1)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare i32 @llvm.ctlz.i32(i32)
declare i32 @llvm.flt.rounds()
declare i32 @llvm.objectsize.i32.p0i8(i8*, i1)
declare i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32>)
declare float @llvm.experimental.vector.reduce.v2.fadd.f32.v2f32(float, <2 x float>)
declare <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>*, i32, <2 x i1>, <2 x i32>)
declare void @llvm.var.annotation(i8*, i8*, i8*, i32)

define void @f(i8* %p, i8* %q, <2 x i32>* %v, <2 x i1> %mask) {
  %x = alloca i64
  %bytes = bitcast i64* %x to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %p)
  store i64 0, i64* %x
  atomicrmw add i64* %x, i64 1 seq_cst
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %p, i8* %q, i32 8, i32 4, i1 false)
  call void @llvm.memcpy.p0i64.p0i64.i32(i64* %x, i64* %x, i32 8, i1 false)
  call i32 @llvm.ctlz.i32(i32 1)
  call i32 @llvm.flt.rounds()
  call i32 @llvm.objectsize.i32.p0i8(i8* %p, i1 false)
  call i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32> zeroinitializer)
  call float @llvm.experimental.vector.reduce.v2.fadd.f32.v2f32(float 0.0, <2 x float> zeroinitializer)
  call <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>* %v, i32 4, <2 x i1> %mask, <2 x i32> undef)
  call void @llvm.var.annotation(i8* %p, i8* null, i8* null, i32 1)
  call void asm "", "=*m"(i64* %x)
  ret void
}
