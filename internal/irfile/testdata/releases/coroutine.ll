; oldest 18
; 14-17 refuses has no @llvm.coro.end
; 22-23 refuses no longer has a result from @llvm.coro.end

define void @f(ptr %frame) {
  %x = call i1 @llvm.coro.end(ptr %frame, i1 false, token none)
  ret void
}
