; ModuleID = 'sample.cl'
source_filename = "sample.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%opencl.image2d_ro_t = type opaque
%opencl.sampler_t = type opaque
%struct.Node = type { %struct.Node addrspace(1)*, [4 x float] }
%opencl.event_t = type opaque

@table = dso_local local_unnamed_addr addrspace(2) constant [3 x i32] [i32 1, i32 2, i32 3], align 4, !dbg !0
@.str = private unnamed_addr addrspace(2) constant [4 x i8] c"%d\0A\00", align 1

; Function Attrs: convergent nounwind
define dso_local spir_kernel void @sample(%opencl.image2d_ro_t addrspace(1)*, %opencl.sampler_t addrspace(2)*, %struct.Node addrspace(1)*, i32 addrspace(3)*, i32 addrspace(1)*) local_unnamed_addr #0 !dbg !20 !kernel_arg_addr_space !59 !kernel_arg_access_qual !60 !kernel_arg_type !61 !kernel_arg_base_type !62 !kernel_arg_type_qual !63 {
  %6 = alloca %opencl.event_t*, align 8
  call void @llvm.dbg.value(metadata %opencl.image2d_ro_t addrspace(1)* %0, metadata !43, metadata !DIExpression()), !dbg !64
  call void @llvm.dbg.value(metadata %opencl.sampler_t addrspace(2)* %1, metadata !44, metadata !DIExpression()), !dbg !64
  call void @llvm.dbg.value(metadata %struct.Node addrspace(1)* %2, metadata !45, metadata !DIExpression()), !dbg !64
  call void @llvm.dbg.value(metadata i32 addrspace(3)* %3, metadata !46, metadata !DIExpression()), !dbg !64
  call void @llvm.dbg.value(metadata i32 addrspace(1)* %4, metadata !47, metadata !DIExpression()), !dbg !64
  %7 = tail call spir_func i64 @_Z13get_global_idj(i32 0) #7, !dbg !65
  call void @llvm.dbg.value(metadata i64 %7, metadata !48, metadata !DIExpression()), !dbg !64
  %8 = getelementptr inbounds %struct.Node, %struct.Node addrspace(1)* %2, i64 %7, i32 0, !dbg !66
  %9 = load %struct.Node addrspace(1)*, %struct.Node addrspace(1)* addrspace(1)* %8, align 8, !dbg !66
  call void @llvm.dbg.value(metadata %struct.Node addrspace(1)* %9, metadata !67, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 64)), !dbg !76
  %10 = bitcast %opencl.event_t** %6 to i8*, !dbg !78
  call void @llvm.lifetime.start.p0i8(i64 8, i8* nonnull %10) #8, !dbg !78
  %11 = bitcast %struct.Node addrspace(1)* %2 to i32 addrspace(1)*, !dbg !79
  %12 = tail call spir_func %opencl.event_t* @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(i32 addrspace(3)* %3, i32 addrspace(1)* %11, i64 4, %opencl.event_t* null) #9, !dbg !80
  call void @llvm.dbg.value(metadata %opencl.event_t* %12, metadata !52, metadata !DIExpression()), !dbg !64
  store %opencl.event_t* %12, %opencl.event_t** %6, align 8, !dbg !81, !tbaa !82
  %13 = addrspacecast %opencl.event_t** %6 to %opencl.event_t* addrspace(4)*, !dbg !86
  call spir_func void @_Z17wait_group_eventsiPU3AS49ocl_event(i32 1, %opencl.event_t* addrspace(4)* %13) #9, !dbg !87
  %14 = trunc i64 %7 to i32, !dbg !88
  %15 = insertelement <2 x i32> undef, i32 %14, i32 0, !dbg !89
  %16 = load i32, i32 addrspace(3)* %3, align 4, !dbg !90, !tbaa !91
  %17 = insertelement <2 x i32> %15, i32 %16, i32 1, !dbg !89
  %18 = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(%opencl.image2d_ro_t addrspace(1)* %0, %opencl.sampler_t addrspace(2)* %1, <2 x i32> %17) #10, !dbg !93
  call void @llvm.dbg.value(metadata <4 x float> %18, metadata !56, metadata !DIExpression()), !dbg !64
  call void @llvm.dbg.value(metadata %struct.Node* undef, metadata !51, metadata !DIExpression(DW_OP_deref)), !dbg !64
  call void @llvm.dbg.value(metadata float 0.000000e+00, metadata !72, metadata !DIExpression()), !dbg !76
  call void @llvm.dbg.value(metadata %struct.Node addrspace(1)* %9, metadata !74, metadata !DIExpression()), !dbg !94
  call void @llvm.dbg.value(metadata float 0.000000e+00, metadata !72, metadata !DIExpression()), !dbg !76
  %19 = icmp eq %struct.Node addrspace(1)* %9, null, !dbg !95
  br i1 %19, label %35, label %20, !dbg !95

20:                                               ; preds = %5, %20
  %21 = phi %struct.Node addrspace(1)* [ %33, %20 ], [ %9, %5 ]
  %22 = phi float [ %31, %20 ], [ 0.000000e+00, %5 ]
  call void @llvm.dbg.value(metadata %struct.Node addrspace(1)* %21, metadata !74, metadata !DIExpression()), !dbg !94
  call void @llvm.dbg.value(metadata float %22, metadata !72, metadata !DIExpression()), !dbg !76
  %23 = fptosi float %22 to i32, !dbg !96
  %24 = and i32 %23, 1, !dbg !98
  %25 = zext i32 %24 to i64, !dbg !99
  %26 = getelementptr inbounds [3 x i32], [3 x i32] addrspace(2)* @table, i64 0, i64 %25, !dbg !99
  %27 = load i32, i32 addrspace(2)* %26, align 4, !dbg !99, !tbaa !91
  %28 = sext i32 %27 to i64, !dbg !100
  %29 = getelementptr inbounds %struct.Node, %struct.Node addrspace(1)* %21, i64 0, i32 1, i64 %28, !dbg !100
  %30 = load float, float addrspace(1)* %29, align 4, !dbg !100, !tbaa !101
  %31 = fadd float %22, %30, !dbg !103
  %32 = getelementptr inbounds %struct.Node, %struct.Node addrspace(1)* %21, i64 0, i32 0, !dbg !104
  %33 = load %struct.Node addrspace(1)*, %struct.Node addrspace(1)* addrspace(1)* %32, align 8, !dbg !104, !tbaa !105
  call void @llvm.dbg.value(metadata %struct.Node addrspace(1)* %33, metadata !74, metadata !DIExpression()), !dbg !94
  call void @llvm.dbg.value(metadata float %31, metadata !72, metadata !DIExpression()), !dbg !76
  %34 = icmp eq %struct.Node addrspace(1)* %33, null, !dbg !95
  br i1 %34, label %35, label %20, !dbg !95, !llvm.loop !108

35:                                               ; preds = %20, %5
  %36 = phi float [ 0.000000e+00, %5 ], [ %31, %20 ], !dbg !76
  call void @llvm.dbg.value(metadata float %36, metadata !72, metadata !DIExpression()), !dbg !76
  %37 = extractelement <4 x float> %18, i64 0, !dbg !110
  %38 = extractelement <4 x float> %18, i64 1, !dbg !111
  %39 = call spir_func float @_Z4sqrtf(float %38) #7, !dbg !112
  %40 = call float @llvm.fmuladd.f32(float %36, float %37, float %39), !dbg !113
  %41 = and i32 %14, 254, !dbg !114
  %42 = or i32 %41, 1, !dbg !115
  %43 = zext i32 %42 to i64, !dbg !116
  %44 = getelementptr inbounds %struct.Node, %struct.Node addrspace(1)* %2, i64 %7, i32 1, i64 %43, !dbg !116
  store float %40, float addrspace(1)* %44, align 4, !dbg !117, !tbaa !101
  %45 = addrspacecast i32 addrspace(1)* %4 to i32 addrspace(4)*, !dbg !118
  %46 = call spir_func i32 @_Z16atomic_fetch_addPU3AS4VU7_Atomicii(i32 addrspace(4)* %45, i32 1) #9, !dbg !119
  %47 = call spir_func i32 (i8 addrspace(2)*, ...) @printf(i8 addrspace(2)* getelementptr inbounds ([4 x i8], [4 x i8] addrspace(2)* @.str, i64 0, i64 0), i32 %46) #11, !dbg !120
  call void @llvm.lifetime.end.p0i8(i64 8, i8* nonnull %10) #8, !dbg !121
  ret void, !dbg !121
}

; Function Attrs: argmemonly nounwind
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: convergent nounwind readnone
declare dso_local spir_func i64 @_Z13get_global_idj(i32) local_unnamed_addr #2

; Function Attrs: convergent
declare dso_local spir_func %opencl.event_t* @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(i32 addrspace(3)*, i32 addrspace(1)*, i64, %opencl.event_t*) local_unnamed_addr #3

; Function Attrs: convergent
declare dso_local spir_func void @_Z17wait_group_eventsiPU3AS49ocl_event(i32, %opencl.event_t* addrspace(4)*) local_unnamed_addr #3

; Function Attrs: convergent nounwind readonly
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(%opencl.image2d_ro_t addrspace(1)*, %opencl.sampler_t addrspace(2)*, <2 x i32>) local_unnamed_addr #4

; Function Attrs: convergent nounwind readnone
declare dso_local spir_func float @_Z4sqrtf(float) local_unnamed_addr #2

; Function Attrs: nounwind readnone speculatable
declare float @llvm.fmuladd.f32(float, float, float) #5

; Function Attrs: convergent nofree nounwind
declare dso_local spir_func i32 @printf(i8 addrspace(2)* nocapture readonly, ...) local_unnamed_addr #6

; Function Attrs: convergent
declare dso_local spir_func i32 @_Z16atomic_fetch_addPU3AS4VU7_Atomicii(i32 addrspace(4)*, i32) local_unnamed_addr #3

; Function Attrs: argmemonly nounwind
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: nounwind readnone speculatable
declare void @llvm.dbg.value(metadata, metadata, metadata) #5

attributes #0 = { convergent nounwind "correctly-rounded-divide-sqrt-fp-math"="false" "denorms-are-zero"="false" "disable-tail-calls"="false" "less-precise-fpmad"="false" "min-legal-vector-width"="128" "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf" "no-infs-fp-math"="false" "no-jump-tables"="false" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="false" "no-trapping-math"="false" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" "unsafe-fp-math"="false" "use-soft-float"="false" }
attributes #1 = { argmemonly nounwind }
attributes #2 = { convergent nounwind readnone "correctly-rounded-divide-sqrt-fp-math"="false" "denorms-are-zero"="false" "disable-tail-calls"="false" "less-precise-fpmad"="false" "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf" "no-infs-fp-math"="false" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="false" "no-trapping-math"="false" "stack-protector-buffer-size"="8" "unsafe-fp-math"="false" "use-soft-float"="false" }
attributes #3 = { convergent "correctly-rounded-divide-sqrt-fp-math"="false" "denorms-are-zero"="false" "disable-tail-calls"="false" "less-precise-fpmad"="false" "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf" "no-infs-fp-math"="false" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="false" "no-trapping-math"="false" "stack-protector-buffer-size"="8" "unsafe-fp-math"="false" "use-soft-float"="false" }
attributes #4 = { convergent nounwind readonly "correctly-rounded-divide-sqrt-fp-math"="false" "denorms-are-zero"="false" "disable-tail-calls"="false" "less-precise-fpmad"="false" "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf" "no-infs-fp-math"="false" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="false" "no-trapping-math"="false" "stack-protector-buffer-size"="8" "unsafe-fp-math"="false" "use-soft-float"="false" }
attributes #5 = { nounwind readnone speculatable }
attributes #6 = { convergent nofree nounwind "correctly-rounded-divide-sqrt-fp-math"="false" "denorms-are-zero"="false" "disable-tail-calls"="false" "less-precise-fpmad"="false" "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf" "no-infs-fp-math"="false" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="false" "no-trapping-math"="false" "stack-protector-buffer-size"="8" "unsafe-fp-math"="false" "use-soft-float"="false" }
attributes #7 = { convergent nounwind readnone }
attributes #8 = { nounwind }
attributes #9 = { convergent nounwind }
attributes #10 = { convergent nounwind readonly }
attributes #11 = { convergent }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!15, !16, !17}
!opencl.ocl.version = !{!18}
!opencl.spir.version = !{!18}
!llvm.ident = !{!19}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "table", scope: !2, file: !3, line: 4, type: !12, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, producer: "clang version 9.0.0 (https://github.com/conda-forge/clangdev-feedstock 284a3d5d88509307bcfba64b055653ee347371db)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, retainedTypes: !5, globals: !11, nameTableKind: None)
!3 = !DIFile(filename: "sample.cl", directory: ".")
!4 = !{}
!5 = !{!6, !7, !8}
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DIDerivedType(tag: DW_TAG_typedef, name: "uchar", file: !9, line: 17, baseType: !10)
!9 = !DIFile(filename: "./clang/9.0.0/include/opencl-c-base.h", directory: ".")
!10 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!11 = !{!0}
!12 = !DICompositeType(tag: DW_TAG_array_type, baseType: !7, size: 96, elements: !13)
!13 = !{!14}
!14 = !DISubrange(count: 3)
!15 = !{i32 2, !"Dwarf Version", i32 4}
!16 = !{i32 2, !"Debug Info Version", i32 3}
!17 = !{i32 1, !"wchar_size", i32 4}
!18 = !{i32 2, i32 0}
!19 = !{!"clang version 9.0.0 (https://github.com/conda-forge/clangdev-feedstock 284a3d5d88509307bcfba64b055653ee347371db)"}
!20 = distinct !DISubprogram(name: "sample", scope: !3, file: !3, line: 14, type: !21, scopeLine: 14, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !42)
!21 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !22)
!22 = !{null, !23, !25, !28, !6, !39}
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !24, size: 64)
!24 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_image2d_ro_t", file: !3, flags: DIFlagFwdDecl)
!25 = !DIDerivedType(tag: DW_TAG_typedef, name: "sampler_t", file: !3, line: 4, baseType: !26)
!26 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !27, size: 64)
!27 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_sampler_t", file: !3, flags: DIFlagFwdDecl)
!28 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !29, size: 64)
!29 = !DIDerivedType(tag: DW_TAG_typedef, name: "Node", file: !3, line: 2, baseType: !30)
!30 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", file: !3, line: 2, size: 192, elements: !31)
!31 = !{!32, !34}
!32 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !30, file: !3, line: 2, baseType: !33, size: 64)
!33 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !30, size: 64)
!34 = !DIDerivedType(tag: DW_TAG_member, name: "weight", scope: !30, file: !3, line: 2, baseType: !35, size: 128, offset: 64)
!35 = !DICompositeType(tag: DW_TAG_array_type, baseType: !36, size: 128, elements: !37)
!36 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!37 = !{!38}
!38 = !DISubrange(count: 4)
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !40, size: 64)
!40 = !DIDerivedType(tag: DW_TAG_typedef, name: "atomic_int", file: !3, line: 4, baseType: !41)
!41 = !DIDerivedType(tag: DW_TAG_atomic_type, baseType: !7)
!42 = !{!43, !44, !45, !46, !47, !48, !51, !52, !56}
!43 = !DILocalVariable(name: "image", arg: 1, scope: !20, file: !3, line: 14, type: !23)
!44 = !DILocalVariable(name: "sampler", arg: 2, scope: !20, file: !3, line: 14, type: !25)
!45 = !DILocalVariable(name: "nodes", arg: 3, scope: !20, file: !3, line: 14, type: !28)
!46 = !DILocalVariable(name: "scratch", arg: 4, scope: !20, file: !3, line: 14, type: !6)
!47 = !DILocalVariable(name: "count", arg: 5, scope: !20, file: !3, line: 14, type: !39)
!48 = !DILocalVariable(name: "id", scope: !20, file: !3, line: 15, type: !49)
!49 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !9, line: 40, baseType: !50)
!50 = !DIBasicType(name: "long unsigned int", size: 64, encoding: DW_ATE_unsigned)
!51 = !DILocalVariable(name: "copy", scope: !20, file: !3, line: 16, type: !29)
!52 = !DILocalVariable(name: "done", scope: !20, file: !3, line: 17, type: !53)
!53 = !DIDerivedType(tag: DW_TAG_typedef, name: "event_t", file: !3, line: 17, baseType: !54)
!54 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !55, size: 64)
!55 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_event_t", file: !3, flags: DIFlagFwdDecl)
!56 = !DILocalVariable(name: "colour", scope: !20, file: !3, line: 19, type: !57)
!57 = !DIDerivedType(tag: DW_TAG_typedef, name: "float4", file: !9, line: 107, baseType: !58)
!58 = !DICompositeType(tag: DW_TAG_array_type, baseType: !36, size: 128, flags: DIFlagVector, elements: !37)
!59 = !{i32 1, i32 0, i32 1, i32 3, i32 1}
!60 = !{!"read_only", !"none", !"none", !"none", !"none"}
!61 = !{!"image2d_t", !"sampler_t", !"Node*", !"int*", !"atomic_int*"}
!62 = !{!"image2d_t", !"sampler_t", !"struct Node*", !"int*", !"_Atomic(int)*"}
!63 = !{!"", !"", !"", !"", !""}
!64 = !DILocation(line: 0, scope: !20)
!65 = !DILocation(line: 15, column: 15, scope: !20)
!66 = !DILocation(line: 16, column: 15, scope: !20)
!67 = !DILocalVariable(name: "node", arg: 1, scope: !68, file: !3, line: 6, type: !29)
!68 = distinct !DISubprogram(name: "total", scope: !3, file: !3, line: 6, type: !69, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !71)
!69 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !70)
!70 = !{!36, !29}
!71 = !{!67, !72, !74}
!72 = !DILocalVariable(name: "sum", scope: !68, file: !3, line: 8, type: !73)
!73 = !DIDerivedType(tag: DW_TAG_typedef, name: "Sum", scope: !68, file: !3, line: 7, baseType: !36)
!74 = !DILocalVariable(name: "at", scope: !75, file: !3, line: 9, type: !28)
!75 = distinct !DILexicalBlock(scope: !68, file: !3, line: 9, column: 3)
!76 = !DILocation(line: 0, scope: !68, inlinedAt: !77)
!77 = distinct !DILocation(line: 20, column: 37, scope: !20)
!78 = !DILocation(line: 17, column: 3, scope: !20)
!79 = !DILocation(line: 17, column: 49, scope: !20)
!80 = !DILocation(line: 17, column: 18, scope: !20)
!81 = !DILocation(line: 17, column: 11, scope: !20)
!82 = !{!83, !83, i64 0}
!83 = !{!"event_t", !84, i64 0}
!84 = !{!"omnipotent char", !85, i64 0}
!85 = !{!"Simple C/C++ TBAA"}
!86 = !DILocation(line: 18, column: 24, scope: !20)
!87 = !DILocation(line: 18, column: 3, scope: !20)
!88 = !DILocation(line: 19, column: 54, scope: !20)
!89 = !DILocation(line: 19, column: 53, scope: !20)
!90 = !DILocation(line: 19, column: 63, scope: !20)
!91 = !{!92, !92, i64 0}
!92 = !{!"int", !84, i64 0}
!93 = !DILocation(line: 19, column: 19, scope: !20)
!94 = !DILocation(line: 0, scope: !75, inlinedAt: !77)
!95 = !DILocation(line: 9, column: 3, scope: !75, inlinedAt: !77)
!96 = !DILocation(line: 10, column: 29, scope: !97, inlinedAt: !77)
!97 = distinct !DILexicalBlock(scope: !75, file: !3, line: 9, column: 3)
!98 = !DILocation(line: 10, column: 38, scope: !97, inlinedAt: !77)
!99 = !DILocation(line: 10, column: 23, scope: !97, inlinedAt: !77)
!100 = !DILocation(line: 10, column: 12, scope: !97, inlinedAt: !77)
!101 = !{!102, !102, i64 0}
!102 = !{!"float", !84, i64 0}
!103 = !DILocation(line: 10, column: 9, scope: !97, inlinedAt: !77)
!104 = !DILocation(line: 9, column: 50, scope: !97, inlinedAt: !77)
!105 = !{!106, !107, i64 0}
!106 = !{!"Node", !107, i64 0, !84, i64 8}
!107 = !{!"any pointer", !84, i64 0}
!108 = distinct !{!108, !95, !109}
!109 = !DILocation(line: 10, column: 42, scope: !75, inlinedAt: !77)
!110 = !DILocation(line: 20, column: 51, scope: !20)
!111 = !DILocation(line: 20, column: 67, scope: !20)
!112 = !DILocation(line: 20, column: 62, scope: !20)
!113 = !DILocation(line: 20, column: 60, scope: !20)
!114 = !DILocation(line: 20, column: 20, scope: !20)
!115 = !DILocation(line: 20, column: 30, scope: !20)
!116 = !DILocation(line: 20, column: 3, scope: !20)
!117 = !DILocation(line: 20, column: 35, scope: !20)
!118 = !DILocation(line: 21, column: 35, scope: !20)
!119 = !DILocation(line: 21, column: 18, scope: !20)
!120 = !DILocation(line: 21, column: 3, scope: !20)
!121 = !DILocation(line: 22, column: 1, scope: !20)
