; Types, constants and variables of every sort.
target triple = "spir64"

%node = type { i32, ptr addrspace(1) }
%packed = type <{ i8, i32, <3 x float> }>
%range = type { [2 x i64], %packed }

@text = internal addrspace(2) constant [6 x i8] c"hello\00", align 1
@table = addrspace(1) global [2 x [2 x i16]] [[2 x i16] [i16 1, i16 -2], [2 x i16] zeroinitializer], align 2
@last = internal addrspace(1) global %node { i32 2, ptr addrspace(1) null }, align 8
@first = addrspace(1) global %node { i32 1, ptr addrspace(1) @last }, align 8
@cell = addrspace(1) global ptr addrspace(1) getelementptr inbounds ([2 x [2 x i16]], ptr addrspace(1) @table, i64 0, i64 1, i64 1), align 8
@words = addrspace(1) global [2 x ptr addrspace(2)] [ptr addrspace(2) @text, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @text, i64 2)]
@tentative = common addrspace(1) global double 0.0, align 8
@elsewhere = external addrspace(1) global i32
@shared = internal addrspace(3) global [64 x float] undef, align 4

declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)
declare spir_func void @consume(ptr addrspace(4), i8 signext)

define internal spir_func void @widen(ptr sret(%range) %out, ptr byval(%packed) align 1 %in) {
  %whole = load %packed, ptr %in, align 1
  %lanes = extractvalue %packed %whole, 2
  %lane = extractelement <3 x float> %lanes, i32 1
  %bits = bitcast float %lane to i32
  %changed = insertvalue %packed %whole, i32 %bits, 1
  %result = insertvalue %range { [2 x i64] [i64 3, i64 -4], %packed undef }, %packed %changed, 1
  store %range %result, ptr %out, align 8
  ret void
}

define spir_kernel void @walk(ptr addrspace(1) noalias %out, ptr addrspace(3) %scratch, i64 %i) !reqd_work_group_size !1 !vec_type_hint !2 {
entry:
  %range = alloca %range, align 8
  %packed = alloca %packed, align 1
  %letters = alloca [6 x i8], align 1
  store %packed <{ i8 1, i32 2, <3 x float> <float 0.5, float -0.0, float 0x7FF0000000000000> }>, ptr %packed, align 1
  call spir_func void @widen(ptr sret(%range) %range, ptr byval(%packed) align 1 %packed)
  call void @llvm.memcpy.p0.p2.i64(ptr align 1 %letters, ptr addrspace(2) align 1 @text, i64 6, i1 false)
  %letter.at = getelementptr inbounds [6 x i8], ptr %letters, i64 0, i64 %i
  %letter = load volatile i8, ptr %letter.at, align 1
  %bounds = getelementptr inbounds %range, ptr %range, i64 0, i32 0
  %generic = addrspacecast ptr %bounds to ptr addrspace(4)
  call spir_func void @consume(ptr addrspace(4) %generic, i8 signext %letter)
  br label %loop

loop:
  %at = phi ptr addrspace(1) [ @first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %value = load i32, ptr addrspace(1) %at, align 8
  %more = add nsw i32 %sum, %value
  %next.at = getelementptr inbounds %node, ptr addrspace(1) %at, i64 0, i32 1
  %next = load ptr addrspace(1), ptr addrspace(1) %next.at, align 8
  %end = icmp eq ptr addrspace(1) %next, null
  br i1 %end, label %done, label %loop

done:
  %slot = getelementptr inbounds [64 x float], ptr addrspace(3) @shared, i64 0, i64 %i
  %real = sitofp i32 %more to float
  store float %real, ptr addrspace(3) %slot, align 4
  store i32 %more, ptr addrspace(3) %scratch, align 4, !nontemporal !3
  %other = load i32, ptr addrspace(1) @elsewhere, align 4
  store i32 %other, ptr addrspace(1) %out, align 4
  ret void
}

!opencl.ocl.version = !{!0}
!0 = !{i32 2, i32 0}
!1 = !{i32 8, i32 4, i32 1}
!2 = !{<4 x float> undef, i32 0}
!3 = !{i32 1}
