; oldest 22
; 14-23 has DICompileUnit
; 14-21 has language: DW_LANG_OpenCL
; 22-23 has sourceLanguageName: DW_LNAME_OpenCL_C
; 14-14 has DIGlobalVariable(name: ".str"
; 14-15 lacks DIAssignID
; 14-15 has call void @llvm.dbg.value(metadata i32 %a
; 16-18 has call void @llvm.dbg.assign(
; 19-23 has #dbg_assign(
; 14-18 has DW_OP_constu, 3, DW_OP_shr, DW_OP_LLVM_convert, 4, DW_ATE_signed
; 14-20 lacks DIFixedPointType
; 14-20 has DISubrange(lowerBound: 1, upperBound: 4)
; 14-20 lacks atomGroup
; 14-17 has tag: DW_TAG_member
; 14-16 has imports:

@text = constant [1 x i8] zeroinitializer, !dbg !20

define void @f(i32 %a) !dbg !4 {
  %x = alloca i32, !DIAssignID !9
    #dbg_assign(i32 %a, !7, !DIExpression(), !9, ptr %x, !DIExpression(), !10)
    #dbg_value(i32 %a, !7, !DIExpression(DW_OP_LLVM_extract_bits_sext, 3, 4), !10)
  ret void, !dbg !11
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_OpenCL_C, file: !1, emissionKind: FullDebug, globals: !{!20}, retainedTypes: !{!12, !13, !15})
!1 = !DIFile(filename: "a.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "f", scope: !1, file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!7, !17}, keyInstructions: true)
!5 = !DISubroutineType(types: !{null})
!7 = !DILocalVariable(name: "x", scope: !4, file: !1, type: !8)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = distinct !DIAssignID()
!10 = !DILocation(line: 1, scope: !4)
!11 = !DILocation(line: 2, scope: !4, atomGroup: 1, atomRank: 1)
!12 = !DIFixedPointType(name: "fix", size: 32, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -4)
!13 = !DICompositeType(tag: DW_TAG_array_type, baseType: !14, size: 128, elements: !{!14})
!14 = !DISubrangeType(name: "index", size: 32, baseType: !8, lowerBound: i64 1, upperBound: i64 4)
!15 = !DICompositeType(tag: DW_TAG_structure_type, name: "S", file: !1, elements: !{!16})
!16 = !DIDerivedType(tag: DW_TAG_variable, name: "shared", scope: !15, baseType: !8, flags: DIFlagStaticMember)
!17 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !4, entity: !15)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(scope: null, file: !1, type: !8, isLocal: true, isDefinition: true)
