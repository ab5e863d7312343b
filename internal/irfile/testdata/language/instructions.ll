; Every instruction, with its flags.
target datalayout = "e-A5"

declare i32 @personality(...)
declare void @throws()
declare float @varying(i8, ...)

define i32 @integers(i32 %x, <2 x i8> %v, i1 %c) {
"the entry":
  %0 = add nuw nsw i32 %x, -1
  %1 = sub nsw i32 %0, %x
  %2 = mul nuw i32 %1, 2147483647
  %3 = udiv exact i32 %2, %x
  %4 = sdiv exact i32 %3, %x
  %5 = urem i32 %4, %x
  %6 = srem i32 %5, undef
  %7 = shl nuw nsw i32 %6, poison
  %8 = lshr exact i32 %7, 1
  %9 = ashr exact i32 %8, 1
  %10 = and <2 x i8> %v, <i8 1, i8 2>
  %11 = or disjoint <2 x i8> %10, zeroinitializer
  %"9 lives" = xor i32 %9, %x
  %narrow = trunc nuw nsw i32 %x to i3
  %zero = zext nneg i3 %narrow to i200
  %sign = sext <2 x i8> %v to <2 x i9>
  %less = icmp samesign ult <2 x i8> %v, %11
  %frozen = freeze i32 %x
  switch i200 %zero, label %later [
    i200 -1, label %join
    i200 18446744073709551617, label %join
  ]
join:
  %phi = phi i32 [ %x, %"the entry" ], [ %x, %"the entry" ], [ %defined, %later ]
  %chosen = select i1 %c, i32 %phi, i32 0, !prof !0, !unpredictable !1
  ret i32 %chosen
uses:
  %early = add i32 %defined, %defined
  ret i32 %early
later:
  %defined = add i32 %x, 1
  br i1 %c, label %join, label %uses, !prof !0
dead:
  %itself = add i32 %itself, 1
  br label %dead, !llvm.loop !2
}

define float @floats(float %x, <4 x half> %v, ptr %list) {
  %a = fneg fast float %x
  %b = fadd nnan ninf float %a, -0.0
  %c = fsub nsz float %b, %x
  %d = fmul arcp contract float %c, %x
  %e = fdiv afn reassoc float %d, %x, !fpmath !3
  %f = frem float %e, %x
  %g = fcmp nnan uno <4 x half> %v, %v
  %h = select nsz <4 x i1> %g, <4 x half> %v, <4 x half> splat (half 1.0)
  %i = fpext contract float %f to double
  %j = fptrunc nnan double %i to bfloat
  %k = fptoui float %x to i8
  %l = fptosi float %x to i64
  %m = uitofp nneg i8 %k to float
  %n = sitofp i64 %l to fp128
  %o = bitcast <4 x half> %h to i64
  %p = va_arg ptr %list, double
  %q = notail call nnan float (i8, ...) @varying(i8 signext 1, double %p, ptr byval(i8) %list)
  ret float %q
}

define void @aggregates(<vscale x 2 x i32> %s, <3 x float> %v, { i8, [2 x { float }] } %a) {
  %e = extractelement <3 x float> %v, i8 2
  %i = insertelement <3 x float> %v, float %e, i64 0
  %w = shufflevector <3 x float> %v, <3 x float> %i, <4 x i32> <i32 5, i32 poison, i32 0, i32 0>
  %t = shufflevector <vscale x 2 x i32> %s, <vscale x 2 x i32> poison, <vscale x 4 x i32> zeroinitializer
  %u = add <vscale x 2 x i32> %s, splat (i32 3)
  %m = extractvalue { i8, [2 x { float }] } %a, 1, 1, 0
  %n = insertvalue { i8, [2 x { float }] } %a, float %m, 1, 0, 0
  ret void
}

define void @memory(ptr %p, <2 x ptr> %many, i64 %n) {
  %one = alloca i32, align 4, addrspace(5)
  %some = alloca inalloca { i8 }, i64 %n, align 4294967296, addrspace(5)
  %error = alloca swifterror ptr, align 8
  %a = load volatile i32, ptr %p, align 2, !range !4, !nontemporal !5, !noundef !1
  %b = load atomic volatile ptr, ptr %p syncscope("singlethread") acquire, align 8
  store atomic float 0.0, ptr %p syncscope("work group") unordered, align 4
  store volatile i32 %a, ptr addrspace(5) %one, align 1
  fence syncscope("agent") acq_rel
  %c = cmpxchg weak volatile ptr %p, ptr null, ptr %b release monotonic, align 16
  %d = atomicrmw volatile xchg ptr %p, ptr %b seq_cst, align 8
  %e = atomicrmw nand ptr %p, i8 1 monotonic, align 1
  %f = atomicrmw usub_sat ptr %p, i32 %a acquire, align 4
  %g = atomicrmw fminimum ptr %p, <2 x half> zeroinitializer release, align 4
  %h = getelementptr nusw nuw { i8, [2 x i16] }, <2 x ptr> %many, i64 %n, i32 1, <2 x i8> <i8 0, i8 1>
  %i = getelementptr inbounds i8, ptr %p
  %j = ptrtoint <2 x ptr> %h to <2 x i16>
  %k = ptrtoaddr ptr %p to i64
  %l = inttoptr i64 %k to ptr addrspace(3)
  %m = addrspacecast ptr addrspace(3) %l to ptr
  ret void
}

define i32 @calls(ptr %f, ...) {
  tail call fastcc void %f() [ "deopt"(i32 1, ptr %f), "empty"() ]
  %r = call i32 asm sideeffect alignstack inteldialect unwind "mov $0, \22", "=r,*m,~{memory}"(ptr elementtype(i8) %f)
  callbr void asm "", "r,!i"(i32 %r) to label %next [label %other]
next:
  %t = musttail call i32 (ptr, ...) @calls(ptr %f, ...)
  ret i32 %t
other:
  ret i32 0
}

define i32 @landing() personality ptr @personality {
  %r = invoke noundef i32 (...) @personality(i8 1) cold [ "tag"(i1 true) ] to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @throws] filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %e
}

define void @funclets() personality ptr @personality {
  invoke void @throws() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %caught = catchpad within %switch [ptr null, i32 64]
  call void @throws() [ "funclet"(token %caught) ]
  catchret from %caught to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind label %last
last:
  %final = cleanuppad within none [i8 1]
  cleanupret from %final unwind to caller
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2}
!1 = !{}
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 4}}
!3 = !{float 2.5}
!4 = !{i32 0, i32 4, i32 8, i32 9}
!5 = !{i32 1}
