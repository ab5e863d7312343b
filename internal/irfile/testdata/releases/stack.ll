; oldest 15
; 14-14 refuses has no alloca outside the address space

define void @f() {
  %x = alloca i32, addrspace(5)
  ret void
}
