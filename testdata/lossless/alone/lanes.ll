; An atomic update of each lane by itself.
define void @f(ptr %p) {
  %old = atomicrmw elementwise fadd ptr %p, <2 x float> zeroinitializer monotonic, align 8
  ret void
}
