; oldest 23
; 14-20 has nocapture
; 21-23 has captures(none)
; 14-20 lacks captures(
; 14-15 has { argmemonly nounwind readonly }
; 14-15 has { inaccessiblememonly }
; 14-15 lacks memory(
; 16-23 has memory(argmem: read)
; 16-20 has memory(write, argmem: none, inaccessiblemem: none)
; 14-20 lacks errnomem
; 14-21 lacks target_mem
; 14-16 lacks nofpclass
; 17-23 has nofpclass(nan)
; 14-18 lacks range(
; 19-23 has range(i32 0, 4)
; 14-17 lacks writable
; 14-14 lacks uwtable(sync)
; 14-21 has "frame-pointer"="non-leaf"
; 14-22 has "denormal-fp-math-f32"="preserve-sign,preserve-sign"
; 14-22 lacks dead_on_return(

declare range(i32 0, 4) i32 @reads(ptr captures(none), ptr captures(address)) nounwind memory(argmem: read)
declare void @sets_errno(float nofpclass(nan)) memory(errnomem: write)
declare void @hidden() memory(target_mem0: readwrite)
declare void @dies(ptr dead_on_return(4), ptr writable dereferenceable(4)) denormal_fpenv(float: preservesign)

define void @f(ptr %p) uwtable(sync) "frame-pointer"="non-leaf-no-reserve" {
  call i32 @reads(ptr captures(none) %p, ptr %p) memory(read)
  ret void
}
