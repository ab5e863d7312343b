; oldest 17
; 14-14 refuses has no callbr with label constraints
; 15-16 refuses has no result of a callbr on an indirect path

define i32 @f() {
  %x = callbr i32 asm "", "=r,!i"() to label %near [label %far]
near:
  ret i32 0
far:
  ret i32 %x
}
