; Globals, types and constants of every sort.
source_filename = "größe \22q\22.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm "nop"
module asm "\09.text"

%0 = type { i8, %Packed }
%Packed = type <{ i8, i32 }>
%"with space" = type { ptr, [0 x i8], {} }
%Opaque = type opaque

$any = comdat any
$exact = comdat exactmatch
$"large st" = comdat largest
$nodup = comdat nodeduplicate
$same = comdat samesize

@0 = private unnamed_addr constant [6 x i8] c"a\00\\\FF\22\0A", align 1
@any = linkonce_odr hidden global %0 { i8 1, %Packed <{ i8 -1, i32 7 }> }, comdat, align 4294967296
@exact = weak_odr protected local_unnamed_addr global %"with space" zeroinitializer, section "a b", partition "p", comdat
@large = weak dso_local dllexport global i1 true, comdat($"large st"), !note !0, !note !1
@nodup = linkonce thread_local(initialexec) addrspace(16777215) externally_initialized global i7 -64, comdat
@same = internal thread_local global i128 -170141183460469231731687303715884105728, code_model "large", comdat #0
@imported = external dllimport thread_local(localdynamic) global %Opaque
@weak = extern_weak global i8, no_sanitize_address, no_sanitize_hwaddress
@common = common global [3 x i16] zeroinitializer, sanitize_address_dyninit
@elsewhere = available_externally constant i65 18446744073709551616
@llvm.used = appending global [1 x ptr] [ptr @common], section "llvm.metadata"

@halves = global [4 x half] [half 0xH0001, half 0xH7C00, half 0xHFE01, half 1.5]
@bfloats = global <2 x bfloat> <bfloat 0xR7FC1, bfloat -0.0>
@floats = global [5 x float] [float 0x36A0000000000000, float 0x7FF4000020000000, float 0xFFF8000000000000, float 1.0e10, float 0x3FB99999A0000000]
@doubles = global { double, double, double } { double 0x7FF0000000000001, double 4.940660e-324, double 0.1 }
@wide = global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000014000900000000000, ppc_fp128 0xM3FF00000000000003C90000000000000 }
@vectors = global { <3 x i1>, <4 x i32>, <2 x ptr>, <2 x i65> } { <3 x i1> <i1 true, i1 poison, i1 undef>, <4 x i32> splat (i32 5), <2 x ptr> <ptr @weak, ptr null>, <2 x i65> splat (i65 -1) }
@nested = global [2 x [2 x i64]] [[2 x i64] [i64 -9223372036854775808, i64 1], [2 x i64] undef]
@offset = global ptr getelementptr inbounds nuw inrange(-8, 16) ([2 x [2 x i64]], ptr @nested, i64 0, i64 1)
@distance = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @wide to i64), i64 ptrtoint (ptr @distance to i64)) to i32)
@casts = global { ptr addrspace(1), ptr, i64, <2 x i32> } { ptr addrspace(1) addrspacecast (ptr @weak to ptr addrspace(1)), ptr inttoptr (i64 xor (i64 ptrtoint (ptr @weak to i64), i64 1) to ptr), i64 ptrtoaddr (ptr @wide to i64), <2 x i32> bitcast (i64 ptrtoint (ptr @wide to i64) to <2 x i32>) }
@functions = global [4 x ptr] [ptr dso_local_equivalent @resolver, ptr no_cfi @resolver, ptr blockaddress(@jumps, %there), ptr ptrauth (ptr @resolver, i32 1, i64 2, ptr @functions)]

@alias = weak hidden unnamed_addr alias i64, getelementptr (i8, ptr @nested, i64 8), partition "p"
@again = internal alias i64, ptr @nested
@chosen = weak_odr ifunc void (), ptr @resolver

declare !note !0 extern_weak cc1000 void @declared(...) unnamed_addr align 16 gc "shadow-stack"
declare target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) @handle(target("a b", i8, [1 x float]), x86_fp80, <vscale x 2 x double>)

define internal ptr @resolver() addrspace(0) section "s" partition "p" comdat($any) align 8 prefix i32 1 prologue i8 -112 !note !1 {
  ret ptr @declared
}

define void @jumps(ptr %to) {
  indirectbr ptr %to, [label %there, label %1]
there:
  indirectbr ptr blockaddress(@jumps, %1), [label %1]
1:
  unreachable
}

attributes #0 = { "bss-section"="b" "empty" }

!named = !{!0, !1, !2}
!\31st\20name = !{}

!0 = !{}
!1 = distinct !{!1, null, !"", !"\00\FF", i1 true, ptr @weak, <2 x half> <half 1.0, half poison>}
!2 = !{!0, !{!{!"inline"}}, i64 ptrtoint (ptr @wide to i64)}
