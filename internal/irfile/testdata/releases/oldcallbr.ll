; oldest 14
; 15-23 refuses no longer has callbr with its targets as arguments

define void @f() {
  callbr void asm "", "i"(i8* blockaddress(@f, %far)) to label %near [label %far]
near:
  ret void
far:
  ret void
}
