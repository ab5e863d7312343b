; ModuleID = 'sample.clcpp'
source_filename = "sample.clcpp"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%struct.Grid = type { %"struct.space::Base", [3 x [2 x i32]], i64 }
%"struct.space::Base" = type { i32 }
%struct.node = type { ptr addrspace(4), %union.anon, i32 }
%union.anon = type { i32 }

$_ZNU3AS4K4GridIiLi3ELb1E4WrapJcEE2atEi = comdat any

@total = dso_local local_unnamed_addr addrspace(1) global i32 4, align 4, !dbg !0

; Function Attrs: convergent mustprogress noinline norecurse nounwind optnone
define dso_local spir_func noundef i32 @_Z4walkPU3AS44nodei(ptr addrspace(4) noundef %0, i32 noundef %1) local_unnamed_addr #0 !dbg !42 {
  %3 = alloca ptr addrspace(4), align 8
  %4 = alloca i32, align 4
  %5 = alloca %struct.Grid, align 8
  %6 = alloca <8 x i32>, align 32
  %7 = alloca ptr addrspace(4), align 8
  %8 = alloca i32, align 4
  store ptr addrspace(4) %0, ptr %3, align 8, !tbaa !87
    #dbg_declare(ptr %3, !48, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !91)
  store volatile i32 %1, ptr %4, align 4, !tbaa !92
    #dbg_declare(ptr %4, !49, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !94)
  call void @llvm.lifetime.start.p0(i64 40, ptr %5) #4, !dbg !95
    #dbg_declare(ptr %5, !50, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !96)
  call void @llvm.lifetime.start.p0(i64 32, ptr %6) #4, !dbg !97
    #dbg_declare(ptr %6, !78, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !98)
  call void @llvm.lifetime.start.p0(i64 8, ptr %7) #4, !dbg !99
    #dbg_declare(ptr %7, !83, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !100)
  %9 = getelementptr inbounds %"struct.space::Base", ptr %5, i32 0, i32 0, !dbg !101
  %10 = addrspacecast ptr %9 to ptr addrspace(4), !dbg !102
  store ptr addrspace(4) %10, ptr %7, align 8, !dbg !100, !tbaa !87
  call void @llvm.lifetime.start.p0(i64 4, ptr %8) #4, !dbg !103
    #dbg_declare(ptr %8, !85, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !104)
  store i32 0, ptr %8, align 4, !dbg !104, !tbaa !92
  br label %11, !dbg !103

11:                                               ; preds = %23, %2
  %12 = load i32, ptr %8, align 4, !dbg !105, !tbaa !92
  %13 = load volatile i32, ptr %4, align 4, !dbg !107, !tbaa !92
  %14 = icmp slt i32 %12, %13, !dbg !108
  br i1 %14, label %16, label %15, !dbg !109

15:                                               ; preds = %11
  call void @llvm.lifetime.end.p0(i64 4, ptr %8) #4, !dbg !110
  br label %26

16:                                               ; preds = %11
  %17 = load ptr addrspace(4), ptr %3, align 8, !dbg !111, !tbaa !87
  %18 = getelementptr inbounds %struct.node, ptr addrspace(4) %17, i32 0, i32 1, !dbg !112
  %19 = load i32, ptr addrspace(4) %18, align 8, !dbg !112, !tbaa !113
  %20 = load ptr addrspace(4), ptr %7, align 8, !dbg !114, !tbaa !87
  %21 = load i32, ptr addrspace(4) %20, align 4, !dbg !115, !tbaa !92
  %22 = add nsw i32 %21, %19, !dbg !115
  store i32 %22, ptr addrspace(4) %20, align 4, !dbg !115, !tbaa !92
  br label %23, !dbg !114

23:                                               ; preds = %16
  %24 = load i32, ptr %8, align 4, !dbg !116, !tbaa !92
  %25 = add nsw i32 %24, 1, !dbg !116
  store i32 %25, ptr %8, align 4, !dbg !116, !tbaa !92
  br label %11, !dbg !110, !llvm.loop !117

26:                                               ; preds = %15
  %27 = addrspacecast ptr %5 to ptr addrspace(4), !dbg !121
  %28 = call spir_func noundef i32 @_ZNU3AS4K4GridIiLi3ELb1E4WrapJcEE2atEi(ptr addrspace(4) noundef nonnull align 8 dereferenceable(40) %27, i32 noundef 1) #5, !dbg !122
  call void @llvm.lifetime.end.p0(i64 8, ptr %7) #4, !dbg !123
  call void @llvm.lifetime.end.p0(i64 32, ptr %6) #4, !dbg !123
  call void @llvm.lifetime.end.p0(i64 40, ptr %5) #4, !dbg !123
  ret i32 %28, !dbg !124
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: mustprogress norecurse nounwind
define linkonce_odr dso_local spir_func noundef i32 @_ZNU3AS4K4GridIiLi3ELb1E4WrapJcEE2atEi(ptr addrspace(4) noundef nonnull align 8 dereferenceable(40) %0, i32 noundef %1) local_unnamed_addr #2 comdat align 2 !dbg !125 {
    #dbg_value(ptr addrspace(4) %0, !127, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !130)
    #dbg_value(i32 %1, !129, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !130)
  %3 = getelementptr inbounds i8, ptr addrspace(4) %0, i64 4, !dbg !131
  %4 = sext i32 %1 to i64, !dbg !131
  %5 = getelementptr inbounds [3 x [2 x i32]], ptr addrspace(4) %3, i64 0, i64 %4, i64 1, !dbg !131
  %6 = load i32, ptr addrspace(4) %5, align 8, !dbg !131, !tbaa !92
  %7 = load i32, ptr addrspace(4) %0, align 8, !dbg !132, !tbaa !133
  %8 = add nsw i32 %7, %6, !dbg !135
  ret i32 %8, !dbg !136
}

; Function Attrs: convergent mustprogress norecurse nounwind
define dso_local spir_kernel void @run(ptr addrspace(1) nocapture noundef writeonly align 16 %0, ptr addrspace(1) noundef align 8 %1, i32 noundef %2) local_unnamed_addr #3 !dbg !137 !kernel_arg_addr_space !152 !kernel_arg_access_qual !153 !kernel_arg_type !154 !kernel_arg_base_type !155 !kernel_arg_type_qual !156 {
    #dbg_value(ptr addrspace(1) %0, !147, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !157)
    #dbg_value(ptr addrspace(1) %1, !148, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !157)
    #dbg_value(i32 %2, !149, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !157)
    #dbg_value(i32 %2, !158, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !163)
  %4 = shl i32 %2, 2, !dbg !165
    #dbg_value(<4 x float> zeroinitializer, !151, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !157)
  %5 = addrspacecast ptr addrspace(1) %1 to ptr addrspace(4), !dbg !166
  %6 = tail call spir_func noundef i32 @_Z4walkPU3AS44nodei(ptr addrspace(4) noundef %5, i32 noundef %2) #5, !dbg !167
  %7 = mul nsw i32 %6, 7, !dbg !168
  %8 = add nsw i32 %7, %4, !dbg !169
  %9 = load i32, ptr addrspace(1) @total, align 4, !dbg !170, !tbaa !92
  %10 = add nsw i32 %8, %9, !dbg !171
  %11 = sitofp i32 %10 to float, !dbg !172
  %12 = insertelement <4 x float> poison, float %11, i64 0, !dbg !173
  %13 = shufflevector <4 x float> %12, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !173
  store <4 x float> %13, ptr addrspace(1) %0, align 16, !dbg !174, !tbaa !113
  ret void, !dbg !175
}

attributes #0 = { convergent mustprogress noinline norecurse nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent mustprogress norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #4 = { nounwind }
attributes #5 = { convergent nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!35, !36, !37, !38}
!opencl.ocl.version = !{!39}
!opencl.cxx.version = !{!40}
!opencl.spir.version = !{!39}
!llvm.ident = !{!41}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "total", scope: !2, file: !3, line: 18, type: !15, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, producer: "clang version 19", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, retainedTypes: !22, globals: !27, imports: !28, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "sample.clcpp", directory: "/src", checksumkind: CSK_MD5, checksum: "3e9c68870af0f0259528a1d1bc3f7786")
!4 = !{!5}
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Kind", scope: !6, file: !3, line: 6, baseType: !15, size: 32, elements: !19, identifier: "_ZTSN4node4KindE")
!6 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !3, line: 6, size: 128, flags: DIFlagTypePassByValue, elements: !7, identifier: "_ZTS4node")
!7 = !{!8, !11, !18}
!8 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !6, file: !3, line: 6, baseType: !9, size: 64)
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64, dwarfAddressSpace: 4)
!10 = !DIDerivedType(tag: DW_TAG_typedef, name: "node_t", file: !3, line: 5, baseType: !6)
!11 = !DIDerivedType(tag: DW_TAG_member, scope: !6, file: !3, line: 6, baseType: !12, size: 32, offset: 64)
!12 = distinct !DICompositeType(tag: DW_TAG_union_type, scope: !6, file: !3, line: 6, size: 32, flags: DIFlagExportSymbols | DIFlagTypePassByValue, elements: !13, identifier: "_ZTSN4nodeUt_E")
!13 = !{!14, !16}
!14 = !DIDerivedType(tag: DW_TAG_member, name: "a", scope: !12, file: !3, line: 6, baseType: !15, size: 32)
!15 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!16 = !DIDerivedType(tag: DW_TAG_member, name: "b", scope: !12, file: !3, line: 6, baseType: !17, size: 32)
!17 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!18 = !DIDerivedType(tag: DW_TAG_member, name: "kind", scope: !6, file: !3, line: 6, baseType: !5, size: 32, offset: 96)
!19 = !{!20, !21}
!20 = !DIEnumerator(name: "Low", value: -1)
!21 = !DIEnumerator(name: "High", value: 0)
!22 = !{!17, !23}
!23 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Local", file: !3, line: 17, size: 64, flags: DIFlagTypePassByValue, elements: !24)
!24 = !{!25, !26}
!25 = !DIDerivedType(tag: DW_TAG_member, name: "v", scope: !23, file: !3, line: 17, baseType: !15, size: 32)
!26 = !DIDerivedType(tag: DW_TAG_member, name: "w", scope: !23, file: !3, line: 17, baseType: !15, size: 32, offset: 32)
!27 = !{!0}
!28 = !{!29, !31}
!29 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !2, entity: !30, file: !3, line: 8)
!30 = !DINamespace(name: "space", scope: null)
!31 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !2, entity: !32, file: !3, line: 9)
!32 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Base", scope: !30, file: !3, line: 7, size: 32, flags: DIFlagTypePassByValue, elements: !33, identifier: "_ZTSN5space4BaseE")
!33 = !{!34}
!34 = !DIDerivedType(tag: DW_TAG_member, name: "base", scope: !32, file: !3, line: 7, baseType: !15, size: 32)
!35 = !{i32 7, !"Dwarf Version", i32 5}
!36 = !{i32 2, !"Debug Info Version", i32 3}
!37 = !{i32 1, !"wchar_size", i32 4}
!38 = !{i32 7, !"frame-pointer", i32 2}
!39 = !{i32 2, i32 0}
!40 = !{i32 1, i32 0}
!41 = !{!"clang version 19"}
!42 = distinct !DISubprogram(name: "walk", linkageName: "_Z4walkPU3AS44nodei", scope: !3, file: !3, line: 21, type: !43, scopeLine: 21, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !47)
!43 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !44)
!44 = !{!15, !9, !45}
!45 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !46)
!46 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !15)
!47 = !{!48, !49, !50, !78, !83, !85}
!48 = !DILocalVariable(name: "list", arg: 1, scope: !42, file: !3, line: 21, type: !9)
!49 = !DILocalVariable(name: "limit", arg: 2, scope: !42, file: !3, line: 21, type: !45)
!50 = !DILocalVariable(name: "grid", scope: !42, file: !3, line: 22, type: !51)
!51 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Grid<int, 3, true, Wrap, char>", file: !3, line: 11, size: 320, flags: DIFlagTypePassByValue, elements: !52, templateParams: !68, identifier: "_ZTS4GridIiLi3ELb1E4WrapJcEE")
!52 = !{!53, !54, !59, !61, !63}
!53 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !51, baseType: !32, extraData: i32 0)
!54 = !DIDerivedType(tag: DW_TAG_member, name: "cells", scope: !51, file: !3, line: 12, baseType: !55, size: 192, offset: 32)
!55 = !DICompositeType(tag: DW_TAG_array_type, baseType: !15, size: 192, elements: !56)
!56 = !{!57, !58}
!57 = !DISubrange(count: 3)
!58 = !DISubrange(count: 2)
!59 = !DIDerivedType(tag: DW_TAG_variable, name: "rank", scope: !51, file: !3, line: 13, baseType: !60, flags: DIFlagStaticMember)
!60 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!61 = !DIDerivedType(tag: DW_TAG_member, name: "member", scope: !51, file: !3, line: 14, baseType: !62, size: 64, offset: 256)
!62 = !DIDerivedType(tag: DW_TAG_ptr_to_member_type, baseType: !15, size: 64, extraData: !32)
!63 = !DISubprogram(name: "at", linkageName: "_ZNU3AS4K4GridIiLi3ELb1E4WrapJcEE2atEi", scope: !51, file: !3, line: 15, type: !64, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!64 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !65)
!65 = !{!15, !66, !15}
!66 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !67, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!67 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !51)
!68 = !{!69, !70, !71, !73, !74}
!69 = !DITemplateTypeParameter(name: "T", type: !15)
!70 = !DITemplateValueParameter(name: "N", type: !15, value: i32 3)
!71 = !DITemplateValueParameter(name: "B", type: !72, value: i1 true)
!72 = !DIBasicType(name: "bool", size: 8, encoding: DW_ATE_boolean)
!73 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "W", value: !"Wrap")
!74 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "Rest", value: !75)
!75 = !{!76}
!76 = !DITemplateTypeParameter(type: !77)
!77 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!78 = !DILocalVariable(name: "wide", scope: !42, file: !3, line: 23, type: !79)
!79 = !DIDerivedType(tag: DW_TAG_typedef, name: "int8", file: !3, line: 4, baseType: !80)
!80 = !DICompositeType(tag: DW_TAG_array_type, baseType: !15, size: 256, flags: DIFlagVector, elements: !81)
!81 = !{!82}
!82 = !DISubrange(count: 8)
!83 = !DILocalVariable(name: "alias", scope: !42, file: !3, line: 24, type: !84)
!84 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !15, size: 64, dwarfAddressSpace: 4)
!85 = !DILocalVariable(name: "i", scope: !86, file: !3, line: 25, type: !15)
!86 = distinct !DILexicalBlock(scope: !42, file: !3, line: 25, column: 3)
!87 = !{!88, !88, i64 0}
!88 = !{!"any pointer", !89, i64 0}
!89 = !{!"omnipotent char", !90, i64 0}
!90 = !{!"Simple C++ TBAA"}
!91 = !DILocation(line: 21, column: 53, scope: !42)
!92 = !{!93, !93, i64 0}
!93 = !{!"int", !89, i64 0}
!94 = !DILocation(line: 21, column: 78, scope: !42)
!95 = !DILocation(line: 22, column: 3, scope: !42)
!96 = !DILocation(line: 22, column: 34, scope: !42)
!97 = !DILocation(line: 23, column: 3, scope: !42)
!98 = !DILocation(line: 23, column: 8, scope: !42)
!99 = !DILocation(line: 24, column: 3, scope: !42)
!100 = !DILocation(line: 24, column: 8, scope: !42)
!101 = !DILocation(line: 24, column: 21, scope: !42)
!102 = !DILocation(line: 24, column: 16, scope: !42)
!103 = !DILocation(line: 25, column: 8, scope: !86)
!104 = !DILocation(line: 25, column: 12, scope: !86)
!105 = !DILocation(line: 25, column: 19, scope: !106)
!106 = distinct !DILexicalBlock(scope: !86, file: !3, line: 25, column: 3)
!107 = !DILocation(line: 25, column: 23, scope: !106)
!108 = !DILocation(line: 25, column: 21, scope: !106)
!109 = !DILocation(line: 25, column: 3, scope: !86)
!110 = !DILocation(line: 25, column: 3, scope: !106)
!111 = !DILocation(line: 26, column: 14, scope: !106)
!112 = !DILocation(line: 26, column: 20, scope: !106)
!113 = !{!89, !89, i64 0}
!114 = !DILocation(line: 26, column: 5, scope: !106)
!115 = !DILocation(line: 26, column: 11, scope: !106)
!116 = !DILocation(line: 25, column: 31, scope: !106)
!117 = distinct !{!117, !109, !118, !119, !120}
!118 = !DILocation(line: 26, column: 20, scope: !86)
!119 = !{!"llvm.loop.mustprogress"}
!120 = !{!"llvm.loop.unroll.disable"}
!121 = !DILocation(line: 27, column: 10, scope: !42)
!122 = !DILocation(line: 27, column: 15, scope: !42)
!123 = !DILocation(line: 28, column: 1, scope: !42)
!124 = !DILocation(line: 27, column: 3, scope: !42)
!125 = distinct !DISubprogram(name: "at", linkageName: "_ZNU3AS4K4GridIiLi3ELb1E4WrapJcEE2atEi", scope: !51, file: !3, line: 15, type: !64, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, declaration: !63, retainedNodes: !126)
!126 = !{!127, !129}
!127 = !DILocalVariable(name: "this", arg: 1, scope: !125, type: !128, flags: DIFlagArtificial | DIFlagObjectPointer)
!128 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !67, size: 64)
!129 = !DILocalVariable(name: "i", arg: 2, scope: !125, file: !3, line: 15, type: !15)
!130 = !DILocation(line: 0, scope: !125)
!131 = !DILocation(line: 15, column: 30, scope: !125)
!132 = !DILocation(line: 15, column: 44, scope: !125)
!133 = !{!134, !93, i64 0}
!134 = !{!"_ZTSN5space4BaseE", !93, i64 0}
!135 = !DILocation(line: 15, column: 42, scope: !125)
!136 = !DILocation(line: 15, column: 23, scope: !125)
!137 = distinct !DISubprogram(name: "run", scope: !3, file: !3, line: 29, type: !138, scopeLine: 29, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !146)
!138 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !139)
!139 = !{null, !140, !145, !15}
!140 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !141, size: 64, dwarfAddressSpace: 1)
!141 = !DIDerivedType(tag: DW_TAG_typedef, name: "float4", file: !3, line: 3, baseType: !142)
!142 = !DICompositeType(tag: DW_TAG_array_type, baseType: !17, size: 128, flags: DIFlagVector, elements: !143)
!143 = !{!144}
!144 = !DISubrange(count: 4)
!145 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64, dwarfAddressSpace: 1)
!146 = !{!147, !148, !149, !150, !151}
!147 = !DILocalVariable(name: "out", arg: 1, scope: !137, file: !3, line: 29, type: !140)
!148 = !DILocalVariable(name: "list", arg: 2, scope: !137, file: !3, line: 29, type: !145)
!149 = !DILocalVariable(name: "n", arg: 3, scope: !137, file: !3, line: 29, type: !15)
!150 = !DILocalVariable(name: "pair", scope: !137, file: !3, line: 30, type: !23)
!151 = !DILocalVariable(name: "zero", scope: !137, file: !3, line: 31, type: !141)
!152 = !{i32 1, i32 1, i32 0}
!153 = !{!"none", !"none", !"none"}
!154 = !{!"float4*", !"node*", !"int"}
!155 = !{!"float __attribute__((ext_vector_type(4)))*", !"node*", !"int"}
!156 = !{!"", !"", !""}
!157 = !DILocation(line: 0, scope: !137)
!158 = !DILocalVariable(name: "k", arg: 1, scope: !159, file: !3, line: 17, type: !15)
!159 = distinct !DISubprogram(name: "make", linkageName: "_ZL4makei", scope: !3, file: !3, line: 17, type: !160, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !162)
!160 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !161)
!161 = !{!23, !15}
!162 = !{!158}
!163 = !DILocation(line: 0, scope: !159, inlinedAt: !164)
!164 = distinct !DILocation(line: 30, column: 15, scope: !137)
!165 = !DILocation(line: 17, column: 73, scope: !159, inlinedAt: !164)
!166 = !DILocation(line: 32, column: 48, scope: !137)
!167 = !DILocation(line: 32, column: 43, scope: !137)
!168 = !DILocation(line: 32, column: 57, scope: !137)
!169 = !DILocation(line: 32, column: 41, scope: !137)
!170 = !DILocation(line: 32, column: 68, scope: !137)
!171 = !DILocation(line: 32, column: 66, scope: !137)
!172 = !DILocation(line: 32, column: 26, scope: !137)
!173 = !DILocation(line: 32, column: 19, scope: !137)
!174 = !DILocation(line: 32, column: 10, scope: !137)
!175 = !DILocation(line: 33, column: 1, scope: !137)
