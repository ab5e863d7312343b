; oldest 23
; 14-21 has "e-p1:64:64-v96:32"
; 22-22 has "e-p1(global):64:64-v96:32"
; 23-23 has "e-ve-pz1(global):64:64"
; 14-23 has @g = addrspace(1) global
; 14-23 has alloca <3 x float>, align 4

target datalayout = "e-ve-pz1(global):64:64"

@g = addrspace("global") global <3 x float> zeroinitializer

define void @f() {
  %x = alloca <3 x float>, align 4
  ret void
}
