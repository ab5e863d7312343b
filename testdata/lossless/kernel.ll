; Names, flags, attributes, linkages and metadata that SPIR-V does not hold, and code that needs legalization.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

%struct.Sample = type { i32, <{ i8, float }>, [2 x ptr addrspace(1)] }

$helper = comdat any

@table = private unnamed_addr addrspace(2) constant [3 x i32] [i32 10, i32 20, i32 30], align 16
@state = weak hidden addrspace(1) global %struct.Sample { i32 1, <{ i8, float }> <{ i8 poison, float 0x7FF8000020000000 }>, [2 x ptr addrspace(1)] [ptr addrspace(1) null, ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) @0, i64 1)] }, section "state", align 8
@0 = internal addrspace(1) global [4 x i8] c"a\22\00\FF"

define linkonce_odr spir_func noundef range(i32 0, 100) i32 @helper(i32 noundef %x, <5 x i16> %lanes) #0 comdat {
  %1 = zext i32 %x to i128
  %2 = shl nuw i128 %1, 70
  %3 = add i128 %2, 1180591620717411303424
  %4 = lshr exact i128 %3, 69
  %5 = trunc i128 %4 to i32
  %6 = call i16 @llvm.vector.reduce.add.v5i16(<5 x i16> %lanes)
  %7 = zext nneg i16 %6 to i32
  %8 = call i32 @llvm.fshl.i32(i32 %5, i32 %7, i32 %x)
  %9 = freeze i32 %8
  switch i32 %9, label %11 [
    i32 1, label %10
    i32 2, label %11
  ]

10:
  br label %11

11:
  %12 = phi i32 [ %x, %0 ], [ %x, %0 ], [ 5, %10 ]
  ret i32 %12
}

define dso_local spir_kernel void @"kernel ü"(ptr addrspace(1) noalias noundef align 4 captures(none) %out, i32 noundef %n) local_unnamed_addr #1 !reqd_work_group_size !1 !custom !2 {
entry:
  %id = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #2
  %at = getelementptr inbounds nuw float, ptr addrspace(1) %out, i64 %id
  br label %loop

exit:
  %count = atomicrmw nand ptr addrspace(1) @state, i32 %wide syncscope("workgroup") acq_rel, align 4
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 4 %out, i8 7, i64 %id, i1 false)
  ret void

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scaled = mul nsw i32 %i, 3
  %old = load float, ptr addrspace(1) %at, align 4, !tbaa !3
  %real = sitofp i32 %scaled to float
  %big = call nnan float @llvm.maxnum.f32(float %old, float %real)
  %less = fsub reassoc nsz float %old, %big
  %half = fmul afn float %less, 5.000000e-01
  store float %half, ptr addrspace(1) %at, align 4, !tbaa !3
  %low = trunc i32 %i to i4
  %sum = add i4 %low, 5
  %wide = sext i4 %sum to i32
  %step = load i32, ptr addrspace(2) @table, align 16, !invariant.load !7
  %next = or disjoint i32 %i, %step
  %more = icmp samesign ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !5

never:
  unreachable
}

declare spir_func i64 @_Z13get_global_idj(i32 noundef) #2

declare extern_weak spir_func void @unused(ptr byval(%struct.Sample) align 8, ...)

declare i16 @llvm.vector.reduce.add.v5i16(<5 x i16>)

declare i32 @llvm.fshl.i32(i32, i32, i32)

declare float @llvm.maxnum.f32(float, float)

declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1 immarg)

attributes #0 = { inlinehint mustprogress nounwind memory(none) }
attributes #1 = { convergent norecurse nounwind "uniform-work-group-size"="true" }
attributes #2 = { convergent nounwind willreturn memory(none) }

!llvm.ident = !{!0}

!0 = !{!"a compiler"}
!1 = !{i32 8, i32 1, i32 1}
!2 = distinct !{!2, null, ptr addrspace(1) @state}
!3 = !{!4, !4, i64 0}
!4 = !{!"float", !0, i64 0}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{}
