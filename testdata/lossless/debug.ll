; Debug information and a target type, as clang writes them.
source_filename = "debug.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%struct.item = type { float, i32, [3 x i8] }

; Function Attrs: convergent nofree norecurse nounwind memory(argmem: readwrite)
define dso_local spir_kernel void @weigh(ptr addrspace(1) noundef align 4 captures(none) %0, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, i32 noundef %2) local_unnamed_addr #0 !dbg !27 !kernel_arg_addr_space !38 !kernel_arg_access_qual !39 !kernel_arg_type !40 !kernel_arg_base_type !40 !kernel_arg_type_qual !41 {
    #dbg_value(ptr addrspace(1) %0, !35, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !42)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, !36, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !42)
    #dbg_value(i32 %2, !37, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !42)
    #dbg_value(ptr addrspace(1) %0, !43, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !51)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, !46, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !51)
    #dbg_value(i32 %2, !47, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !51)
  %4 = tail call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1) #3, !dbg !53
  %5 = sitofp i32 %4 to float, !dbg !53
    #dbg_value(float %5, !48, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !51)
    #dbg_value(i32 0, !49, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !54)
  %6 = icmp sgt i32 %2, 0, !dbg !55
  br i1 %6, label %7, label %22, !dbg !57

7:                                                ; preds = %3, %7
  %8 = phi i32 [ %20, %7 ], [ 0, %3 ]
  %9 = phi float [ %19, %7 ], [ %5, %3 ]
    #dbg_value(i32 %8, !49, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !54)
    #dbg_value(float %9, !48, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !51)
  %10 = zext nneg i32 %8 to i64, !dbg !58
  %11 = getelementptr inbounds nuw %struct.item, ptr addrspace(1) %0, i64 %10, !dbg !58
  %12 = load float, ptr addrspace(1) %11, align 4, !dbg !59, !tbaa !60
    #dbg_value(float %12, !63, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !68)
  %13 = fmul float %12, %12, !dbg !70
  %14 = getelementptr inbounds nuw i8, ptr addrspace(1) %11, i64 4, !dbg !71
  %15 = load i32, ptr addrspace(1) %14, align 4, !dbg !71, !tbaa !72
  %16 = add nsw i32 %15, %8, !dbg !73
  %17 = sitofp i32 %16 to float, !dbg !74
  %18 = fadd float %13, %17, !dbg !75
  %19 = fadd float %9, %18, !dbg !76
    #dbg_value(float %19, !48, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !51)
  %20 = add nuw nsw i32 %8, 1, !dbg !77
    #dbg_value(i32 %20, !49, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !54)
  %21 = icmp slt i32 %20, %2, !dbg !55
  br i1 %21, label %7, label %22, !dbg !57, !llvm.loop !78

22:                                               ; preds = %7, %3
  %23 = phi float [ %5, %3 ], [ %19, %7 ], !dbg !51
  store float %23, ptr addrspace(1) %0, align 4, !dbg !80, !tbaa !60
  ret void, !dbg !81
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind memory(argmem: readwrite)
define dso_local spir_func void @__clang_ocl_kern_imp_weigh(ptr addrspace(1) noundef align 4 captures(none) %0, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, i32 noundef %2) local_unnamed_addr #1 !dbg !44 !kernel_arg_addr_space !38 !kernel_arg_access_qual !39 !kernel_arg_type !40 !kernel_arg_base_type !40 !kernel_arg_type_qual !41 {
    #dbg_value(ptr addrspace(1) %0, !43, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !82)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, !46, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !82)
    #dbg_value(i32 %2, !47, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !82)
  %4 = tail call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1) #3, !dbg !83
  %5 = sitofp i32 %4 to float, !dbg !83
    #dbg_value(float %5, !48, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !82)
    #dbg_value(i32 0, !49, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !84)
  %6 = icmp sgt i32 %2, 0, !dbg !85
  br i1 %6, label %9, label %7, !dbg !86

7:                                                ; preds = %9, %3
  %8 = phi float [ %5, %3 ], [ %21, %9 ], !dbg !82
  store float %8, ptr addrspace(1) %0, align 4, !dbg !87, !tbaa !60
  ret void, !dbg !88

9:                                                ; preds = %3, %9
  %10 = phi i32 [ %22, %9 ], [ 0, %3 ]
  %11 = phi float [ %21, %9 ], [ %5, %3 ]
    #dbg_value(i32 %10, !49, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !84)
    #dbg_value(float %11, !48, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !82)
  %12 = zext nneg i32 %10 to i64, !dbg !89
  %13 = getelementptr inbounds nuw %struct.item, ptr addrspace(1) %0, i64 %12, !dbg !89
  %14 = load float, ptr addrspace(1) %13, align 4, !dbg !90, !tbaa !60
    #dbg_value(float %14, !63, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !91)
  %15 = fmul float %14, %14, !dbg !93
  %16 = getelementptr inbounds nuw i8, ptr addrspace(1) %13, i64 4, !dbg !94
  %17 = load i32, ptr addrspace(1) %16, align 4, !dbg !94, !tbaa !72
  %18 = add nsw i32 %17, %10, !dbg !95
  %19 = sitofp i32 %18 to float, !dbg !96
  %20 = fadd float %15, %19, !dbg !97
  %21 = fadd float %11, %20, !dbg !98
    #dbg_value(float %21, !48, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !82)
  %22 = add nuw nsw i32 %10, 1, !dbg !99
    #dbg_value(i32 %22, !49, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !84)
  %23 = icmp slt i32 %22, %2, !dbg !85
  br i1 %23, label %9, label %7, !dbg !86, !llvm.loop !100
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare !dbg !102 dso_local spir_func i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)) local_unnamed_addr #2

attributes #0 = { convergent nofree norecurse nounwind memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline convergent nofree norecurse nounwind memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!18, !19, !20, !21}
!opencl.ocl.version = !{!22}
!opencl.spir.version = !{!22}
!llvm.errno.tbaa = !{!23}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "debug.cl", directory: ".", checksumkind: CSK_MD5, checksum: "cd830b6cc95fb80ef2e3cc8c863bb50b")
!2 = !{!3}
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, scope: !4, file: !1, line: 1, baseType: !14, size: 32, elements: !15)
!4 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !1, line: 1, size: 96, elements: !5)
!5 = !{!6, !8, !9}
!6 = !DIDerivedType(tag: DW_TAG_member, name: "weight", scope: !4, file: !1, line: 1, baseType: !7, size: 32)
!7 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!8 = !DIDerivedType(tag: DW_TAG_member, name: "level", scope: !4, file: !1, line: 1, baseType: !3, size: 32, offset: 32)
!9 = !DIDerivedType(tag: DW_TAG_member, name: "tag", scope: !4, file: !1, line: 1, baseType: !10, size: 24, offset: 64)
!10 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, size: 24, elements: !12)
!11 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!12 = !{!13}
!13 = !DISubrange(count: 3)
!14 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!15 = !{!16, !17}
!16 = !DIEnumerator(name: "LOW", value: 0)
!17 = !DIEnumerator(name: "HIGH", value: -4)
!18 = !{i32 7, !"Dwarf Version", i32 5}
!19 = !{i32 2, !"Debug Info Version", i32 3}
!20 = !{i32 1, !"wchar_size", i32 4}
!21 = !{i32 7, !"frame-pointer", i32 2}
!22 = !{i32 2, i32 0}
!23 = !{!24, !24, i64 0}
!24 = !{!"int", !25, i64 0}
!25 = !{!"omnipotent char", !26, i64 0}
!26 = !{!"Simple C/C++ TBAA"}
!27 = distinct !DISubprogram(name: "weigh", scope: !1, file: !1, line: 3, type: !28, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !34)
!28 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !29)
!29 = !{null, !30, !32, !14}
!30 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !31, size: 64, dwarfAddressSpace: 1)
!31 = !DIDerivedType(tag: DW_TAG_typedef, name: "item", file: !1, line: 1, baseType: !4)
!32 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !33, size: 64)
!33 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_image2d_ro_t", file: !1, flags: DIFlagFwdDecl)
!34 = !{!35, !36, !37}
!35 = !DILocalVariable(name: "items", arg: 1, scope: !27, file: !1, line: 3, type: !30)
!36 = !DILocalVariable(name: "image", arg: 2, scope: !27, file: !1, line: 3, type: !32)
!37 = !DILocalVariable(name: "n", arg: 3, scope: !27, file: !1, line: 3, type: !14)
!38 = !{i32 1, i32 1, i32 0}
!39 = !{!"none", !"read_only", !"none"}
!40 = !{!"item*", !"image2d_t", !"int"}
!41 = !{!"", !"", !""}
!42 = !DILocation(line: 0, scope: !27)
!43 = !DILocalVariable(name: "items", arg: 1, scope: !44, file: !1, line: 3, type: !30)
!44 = distinct !DISubprogram(name: "weigh", linkageName: "__clang_ocl_kern_imp_weigh", scope: !1, file: !1, line: 3, type: !28, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !45)
!45 = !{!43, !46, !47, !48, !49}
!46 = !DILocalVariable(name: "image", arg: 2, scope: !44, file: !1, line: 3, type: !32)
!47 = !DILocalVariable(name: "n", arg: 3, scope: !44, file: !1, line: 3, type: !14)
!48 = !DILocalVariable(name: "total", scope: !44, file: !1, line: 4, type: !7)
!49 = !DILocalVariable(name: "i", scope: !50, file: !1, line: 5, type: !14)
!50 = distinct !DILexicalBlock(scope: !44, file: !1, line: 5, column: 3)
!51 = !DILocation(line: 0, scope: !44, inlinedAt: !52)
!52 = distinct !DILocation(line: 3, column: 73, scope: !27)
!53 = !DILocation(line: 4, column: 17, scope: !44, inlinedAt: !52)
!54 = !DILocation(line: 0, scope: !50, inlinedAt: !52)
!55 = !DILocation(line: 5, column: 21, scope: !56, inlinedAt: !52)
!56 = distinct !DILexicalBlock(scope: !50, file: !1, line: 5, column: 3)
!57 = !DILocation(line: 5, column: 3, scope: !50, inlinedAt: !52)
!58 = !DILocation(line: 5, column: 47, scope: !56, inlinedAt: !52)
!59 = !DILocation(line: 5, column: 56, scope: !56, inlinedAt: !52)
!60 = !{!61, !62, i64 0}
!61 = !{!"", !62, i64 0, !24, i64 4, !25, i64 8}
!62 = !{!"float", !25, i64 0}
!63 = !DILocalVariable(name: "x", arg: 1, scope: !64, file: !1, line: 2, type: !7)
!64 = distinct !DISubprogram(name: "square", scope: !1, file: !1, line: 2, type: !65, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !67)
!65 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !66)
!66 = !{!7, !7}
!67 = !{!63}
!68 = !DILocation(line: 0, scope: !64, inlinedAt: !69)
!69 = distinct !DILocation(line: 5, column: 40, scope: !56, inlinedAt: !52)
!70 = !DILocation(line: 2, column: 41, scope: !64, inlinedAt: !69)
!71 = !DILocation(line: 5, column: 76, scope: !56, inlinedAt: !52)
!72 = !{!61, !24, i64 4}
!73 = !DILocation(line: 5, column: 82, scope: !56, inlinedAt: !52)
!74 = !DILocation(line: 5, column: 66, scope: !56, inlinedAt: !52)
!75 = !DILocation(line: 5, column: 64, scope: !56, inlinedAt: !52)
!76 = !DILocation(line: 5, column: 37, scope: !56, inlinedAt: !52)
!77 = !DILocation(line: 5, column: 27, scope: !56, inlinedAt: !52)
!78 = distinct !{!78, !57, !79}
!79 = !DILocation(line: 5, column: 85, scope: !50, inlinedAt: !52)
!80 = !DILocation(line: 6, column: 17, scope: !44, inlinedAt: !52)
!81 = !DILocation(line: 7, column: 1, scope: !27)
!82 = !DILocation(line: 0, scope: !44)
!83 = !DILocation(line: 4, column: 17, scope: !44)
!84 = !DILocation(line: 0, scope: !50)
!85 = !DILocation(line: 5, column: 21, scope: !56)
!86 = !DILocation(line: 5, column: 3, scope: !50)
!87 = !DILocation(line: 6, column: 17, scope: !44)
!88 = !DILocation(line: 7, column: 1, scope: !44)
!89 = !DILocation(line: 5, column: 47, scope: !56)
!90 = !DILocation(line: 5, column: 56, scope: !56)
!91 = !DILocation(line: 0, scope: !64, inlinedAt: !92)
!92 = distinct !DILocation(line: 5, column: 40, scope: !56)
!93 = !DILocation(line: 2, column: 41, scope: !64, inlinedAt: !92)
!94 = !DILocation(line: 5, column: 76, scope: !56)
!95 = !DILocation(line: 5, column: 82, scope: !56)
!96 = !DILocation(line: 5, column: 66, scope: !56)
!97 = !DILocation(line: 5, column: 64, scope: !56)
!98 = !DILocation(line: 5, column: 37, scope: !56)
!99 = !DILocation(line: 5, column: 27, scope: !56)
!100 = distinct !{!100, !86, !101}
!101 = !DILocation(line: 5, column: 85, scope: !50)
!102 = !DISubprogram(name: "get_image_width", linkageName: "_Z15get_image_width14ocl_image2d_ro", scope: !1, file: !1, line: 4, type: !103, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!103 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !104)
!104 = !{!14, !32}
