; oldest 23
; 14-22 refuses has no atomicrmw add on <2 x i32>
; 23-23 has atomicrmw elementwise fadd

define void @f(ptr %p, <2 x i32> %n, <2 x float> %x) {
  %a = atomicrmw add ptr %p, <2 x i32> %n monotonic
  %b = atomicrmw elementwise fadd ptr %p, <2 x float> %x monotonic
  ret void
}
