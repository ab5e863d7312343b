; Branches, switches, phis, selects and vectors, and a kernel that calls a kernel.
target triple = "spir"

define internal spir_func i32 @classify(i64 %key, i32 %fallback) noinline {
entry:
  switch i64 %key, label %other [
    i64 0, label %join
    i64 1, label %join
    i64 -4294967296, label %large
    i64 7, label %never
  ]

large:
  %high = lshr i64 %key, 32
  %narrow = trunc i64 %high to i32
  br label %join

other:
  %odd = icmp ugt i32 %fallback, 9
  br i1 %odd, label %join, label %large, !prof !0

never:
  unreachable

join:
  %class = phi i32 [ 1, %entry ], [ 1, %entry ], [ %narrow, %large ], [ %fallback, %other ]
  ret i32 %class
}

define spir_kernel void @mix(ptr addrspace(1) %data, i32 %n, i16 zeroext %lane) {
entry:
  %none = icmp slt i32 %n, 1
  br i1 %none, label %done, label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds <4 x float>, ptr addrspace(1) %data, i32 %i
  %v = load <4 x float>, ptr addrspace(1) %at, align 16
  %turned = shufflevector <4 x float> %v, <4 x float> <float 1.0, float 2.0, float 3.0, float undef>, <4 x i32> <i32 3, i32 4, i32 poison, i32 0>
  %less = fcmp olt <4 x float> %v, %turned
  %negated = fneg <4 x float> %v
  %least = select <4 x i1> %less, <4 x float> %negated, <4 x float> %turned
  %one = extractelement <4 x float> %least, i16 %lane
  %key = fptosi float %one to i64
  %class = call spir_func i32 @classify(i64 %key, i32 %i)
  %real = uitofp i32 %class to float
  %scaled = fmul nnan ninf float %real, %one
  %put = insertelement <4 x float> %least, float %scaled, i16 %lane
  %kept = select i1 %none, <4 x float> %v, <4 x float> %put
  store <4 x float> %kept, ptr addrspace(1) %at, align 16
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1

done:
  ret void
}

define spir_kernel void @mix_first(ptr addrspace(1) %data) {
  %address = ptrtoint ptr addrspace(1) %data to i32
  %rounded = and i32 %address, -16
  %aligned = inttoptr i32 %rounded to ptr addrspace(1)
  call spir_kernel void @mix(ptr addrspace(1) %aligned, i32 1, i16 zeroext 0)
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 1}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
