; oldest 14
; 14-23 has call i32 @f(i32 %a)

define i32 @f(i32 %a) {
  %r = call i32 @f(i32 %a)
  ret i32 %r
}
