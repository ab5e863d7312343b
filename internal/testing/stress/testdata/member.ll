; One of many functions in a module. Each NUMBER is replaced, so that each brings types, constants and metadata of its own.
define spir_func float @member.NUMBER(ptr addrspace(1) %out, i32 %n) !dbg !1NUMBER0 {
entry:
  %own = alloca [1NUMBER x i32], align 4
  %id = call spir_func i64 @_Z12get_local_idj(i32 0), !dbg !1NUMBER1
  %slot = getelementptr inbounds [1NUMBER x i32], ptr %own, i64 0, i64 %id, !dbg !1NUMBER1
  store i32 NUMBER, ptr %slot, align 4, !nontemporal !{i32 1}
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi <2 x float> [ <float NUMBER.0, float 2.0>, %entry ], [ %y, %loop ]
    #dbg_value(i32 %i, !1NUMBER2, !DIExpression(), !1NUMBER1)
  %y = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x, <2 x float> %x, <2 x float> %x), !dbg !1NUMBER3
  %next = add nsw i32 %i, 1NUMBER
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  %pair = cmpxchg ptr addrspace(1) %out, i32 %next, i32 7 seq_cst monotonic, align 4
  %old = extractvalue { i32, i1 } %pair, 0
  %narrow = trunc i32 %old to i24
  %lane = extractelement <2 x float> %y, i24 %narrow
  %root = call spir_func float @_Z4sqrtf(float noundef %lane) nounwind, !dbg !1NUMBER3
  ret float %root
}

!1NUMBER0 = distinct !DISubprogram(name: "memberNUMBER", scope: !1, file: !1, line: 1NUMBER, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!1NUMBER1 = !DILocation(line: 1NUMBER, column: 3, scope: !1NUMBER0)
!1NUMBER2 = !DILocalVariable(name: "iNUMBER", scope: !1NUMBER0, file: !1, line: 1NUMBER, type: !4)
!1NUMBER3 = !DILocation(line: 2NUMBER, column: 5, scope: !1NUMBER0)
