; oldest 22
; 14-17 has or i32 %a, 1
; 18-23 has or disjoint
; 14-17 has zext i32
; 18-23 has zext nneg
; 14-18 has uitofp i32
; 14-18 has trunc i32
; 19-23 has trunc nuw nsw
; 14-18 lacks nuw (
; 14-18 has getelementptr inbounds i32
; 19-23 has getelementptr inbounds nuw i32
; 14-19 has icmp ult
; 20-23 has icmp samesign
; 14-19 has fpext float
; 14-21 lacks ptrtoaddr
; 22-23 has ptrtoaddr
; 14-18 lacks inrange
; 19-23 has inrange(0, 4)
; 14-18 has !{!"branch_weights", i32 9, i32 1}
; 14-14 has !{i32 7, !"PIC Level", i32 2}
; 14-14 lacks no_sanitize_address

@g = global [4 x i32] zeroinitializer, no_sanitize_address
@second = global ptr getelementptr nuw (i8, ptr @g, i64 4)
@ranged = global ptr getelementptr inbounds inrange(0, 4) ([4 x i32], ptr @g, i64 0, i64 1)
@address = global i64 ptrtoaddr (ptr @g to i64)

define void @f(i32 %a, ptr %p) {
  %or = or disjoint i32 %a, 1
  %zext = zext nneg i32 %a to i64
  %float = uitofp nneg i32 %a to float
  %trunc = trunc nuw nsw i32 %a to i8
  %next = getelementptr inbounds nuw i32, ptr %p, i64 1
  %less = icmp samesign ult i32 %a, 7
  %wide = fpext fast float %float to double
  %number = ptrtoaddr ptr %p to i64
  br i1 %less, label %end, label %end, !prof !1
end:
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{!"branch_weights", !"expected", i32 9, i32 1}
