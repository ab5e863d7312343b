; Every sort of debug node and record.
@g = global i32 0, !dbg !20

define void @f(i32 %x) !dbg !40 {
  %slot = alloca i32, align 4, !DIAssignID !50
    #dbg_assign(i1 poison, !43, !DIExpression(), !50, ptr %slot, !DIExpression(), !46)
    #dbg_value(i32 %later, !44, !DIExpression(DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !46)
  %later = add i32 %x, 1, !dbg !47
    #dbg_value(!DIArgList(i32 %x, i32 %later, i32 7), !44, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_arg, 2, DW_OP_mul, DW_OP_stack_value), !46)
    #dbg_value(i32 %later, !44, !DIExpression(DW_OP_LLVM_extract_bits_zext, 1, 4, DW_OP_LLVM_fragment, 0, 8), !46)
    #dbg_value(!{}, !44, !DIExpression(), !46)
    #dbg_declare(ptr %slot, !51, !DIExpression(DW_OP_plus_uconst, 18446744073709551615), !46)
    #dbg_label(!45, !46)
  ret void, !dbg !47
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!others = !{!30, !31, !32, !33, !34, !35, !36, !37, !38, !39}

!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C_plus_plus, sourceLanguageVersion: 201703, file: !2, producer: "p", isOptimized: true, flags: "-O", runtimeVersion: 2, splitDebugFilename: "s", emissionKind: FullDebug, enums: !{!4}, retainedTypes: !{!6, !8}, globals: !{!20}, imports: !{!22}, macros: !{!25}, dwoId: 18446744073709551615, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: Apple, rangesBaseAddress: true, sysroot: "/", sdk: "k")
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff", source: "")
!3 = !DIBasicType(name: "int", size: 32, align: 32, dataSize: 17, encoding: DW_ATE_signed, num_extra_inhabitants: 1, flags: DIFlagBigEndian)
!4 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", file: !2, baseType: !3, size: 32, flags: DIFlagEnumClass, elements: !5, enumKind: DW_APPLE_ENUM_KIND_Open)
!5 = !{!DIEnumerator(name: "low", value: -9223372036854775809), !DIEnumerator(name: "high", value: 18446744073709551615, isUnsigned: true), !DIEnumerator(name: "", value: 0)}
!6 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "C", scope: !23, file: !2, line: 4294967295, size: 64, align: 8, offset: 1, flags: DIFlagPublic | DIFlagTypePassByValue | DIFlagVirtualInheritance, elements: !{!7, !42}, runtimeLang: DW_LANG_ObjC, vtableHolder: !6, templateParams: !10, identifier: "_ZTS1C", annotations: !{})
!7 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !6, baseType: !11, size: 3, offset: 5, flags: DIFlagBitField, extraData: i64 0)
!8 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: !DIExpression(DW_OP_constu, 8), elements: !9, dataLocation: !DIExpression(DW_OP_push_object_address), associated: !DIExpression(), allocated: !DIExpression(), rank: 2, bitStride: i64 7)
!9 = !{!DISubrange(count: -1), !DISubrange(lowerBound: -2, upperBound: !21, stride: !DIExpression(DW_OP_constu, 4)), !DIGenericSubrange(count: 3, lowerBound: -1, stride: !21)}
!10 = !{!DITemplateTypeParameter(name: "T", type: !3, defaulted: true), !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "U", value: !"V"), !DITemplateValueParameter(type: !3, value: ptr @g)}
!11 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "g", linkageName: "_g", scope: !0, file: !2, line: 1, type: !3, isLocal: true, isDefinition: true, templateParams: !10, align: 64)
!22 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "n", scope: !0, entity: !24, file: !2, line: 2, elements: !{})
!23 = !DINamespace(name: "ns", scope: null, exportSymbols: true)
!24 = !DIModule(scope: null, name: "M", configMacros: "-D", includePath: "/", apinotes: "n", file: !2, line: 3, isDecl: true)
!25 = !DIMacroFile(line: 1, file: !2, nodes: !{!DIMacro(type: DW_MACINFO_define, line: 2, name: "A", value: "1")})
!30 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!3, null, !"s"})
!31 = !DIStringType(name: "s", stringLength: !21, stringLocationExpression: !DIExpression(DW_OP_deref), size: 8, encoding: DW_ATE_UTF)
!32 = !DICommonBlock(scope: !40, declaration: !21, name: "b", file: !2, line: 5)
!33 = !DIObjCProperty(name: "p", file: !2, line: 6, setter: "x", getter: "x", attributes: 7, type: !3)
!34 = !DISubrangeType(name: "r", file: !2, line: 7, size: 8, align: 8, baseType: !3, lowerBound: i64 -7, upperBound: !21, bias: i32 1)
!35 = !DIFixedPointType(name: "q", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -3, denominator: -36893488147419103233)
!36 = !DIFixedPointType(name: "b", size: 16, encoding: DW_ATE_unsigned_fixed, kind: Binary, factor: -4)
!37 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !11, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 1234, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!38 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "decltype(nullptr)")
!39 = distinct !DILocation(line: 0, scope: !40, isImplicitCode: true)
!40 = distinct !DISubprogram(name: "f", linkageName: "_f", scope: !6, file: !2, line: 8, type: !41, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, declaration: !42, retainedNodes: !{!43, !45}, thrownTypes: !{!3}, targetFuncName: "t", keyInstructions: true)
!41 = !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_LLVM_SpirFunction, types: !{null, !3})
!42 = !DISubprogram(name: "f", scope: !6, type: !41, containingType: !6, virtualIndex: 0, thisAdjustment: -8, spFlags: DISPFlagPureVirtual)
!43 = !DILocalVariable(name: "x", arg: 1, scope: !40, file: !2, line: 8, type: !3, flags: DIFlagArtificial, align: 32)
!44 = !DILocalVariable(name: "y", scope: !48, type: !3)
!45 = !DILabel(scope: !40, name: "l", file: !2, line: 10, column: 3, isArtificial: true, coroSuspendIdx: 0)
!46 = !DILocation(line: 11, column: 65535, scope: !49)
!47 = !DILocation(line: 12, scope: !40, inlinedAt: !39, atomGroup: 2, atomRank: 1)
!48 = distinct !DILexicalBlock(scope: !40, file: !2, line: 1, column: 2)
!49 = !DILexicalBlockFile(scope: !48, file: !2, discriminator: 4)
!50 = distinct !DIAssignID()
!51 = !DILocalVariable(name: "z", scope: !40, type: !3)
