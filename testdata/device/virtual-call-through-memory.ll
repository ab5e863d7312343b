; An object's table is chosen at run time and read back from memory. One method takes a struct by value, and one traps.
; IN: 0x00000001
; OUT: 0x00000015 0x00000001 0x00000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%pair = type { i32, i32 }
@adder = linkonce_odr unnamed_addr addrspace(1) constant { [3 x ptr addrspace(1)] } { [3 x ptr addrspace(1)] [ptr addrspace(1) null, ptr addrspace(1) addrspacecast (ptr @add to ptr addrspace(1)), ptr addrspace(1) addrspacecast (ptr @fail to ptr addrspace(1))] }
@multiplier = linkonce_odr unnamed_addr addrspace(1) constant { [3 x ptr addrspace(1)] } { [3 x ptr addrspace(1)] [ptr addrspace(1) null, ptr addrspace(1) addrspacecast (ptr @multiply to ptr addrspace(1)), ptr addrspace(1) addrspacecast (ptr @fail to ptr addrspace(1))] }
@object = internal addrspace(1) global ptr addrspace(1) null, align 8

declare void @llvm.trap()

define linkonce_odr spir_func i32 @add(ptr byval(%pair) %p) {
  %x = load i32, ptr %p, align 4
  %at = getelementptr %pair, ptr %p, i32 0, i32 1
  %y = load i32, ptr %at, align 4
  %r = add i32 %x, %y
  ret i32 %r
}

define linkonce_odr spir_func i32 @multiply(ptr byval(%pair) %p) {
  %x = load i32, ptr %p, align 4
  %at = getelementptr %pair, ptr %p, i32 0, i32 1
  %y = load i32, ptr %at, align 4
  %r = mul i32 %x, %y
  ret i32 %r
}

define internal spir_func void @fail() {
  call void @llvm.trap()
  unreachable
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = alloca %pair, align 4
  store %pair { i32 3, i32 7 }, ptr %pair, align 4
  %kind = load i32, ptr addrspace(1) %in, align 4
  %adds = icmp eq i32 %kind, 0
  %chosen = select i1 %adds, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @adder, i64 8), ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @multiplier, i64 8)
  store volatile ptr addrspace(1) %chosen, ptr addrspace(1) @object, align 8
  %table = load volatile ptr addrspace(1), ptr addrspace(1) @object, align 8
  %slot = load ptr addrspace(1), ptr addrspace(1) %table, align 8
  %method = addrspacecast ptr addrspace(1) %slot to ptr
  %r = call spir_func i32 %method(ptr byval(%pair) %pair)
  store i32 %r, ptr addrspace(1) %out, align 4
  %same = icmp eq ptr %method, @multiply
  %word = zext i1 %same to i32
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %word, ptr addrspace(1) %out.1, align 4
  %second = getelementptr ptr addrspace(1), ptr addrspace(1) %table, i64 1
  %other = load ptr addrspace(1), ptr addrspace(1) %second, align 8
  call spir_func addrspace(1) void %other()
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 99, ptr addrspace(1) %out.2, align 4
  ret void
}
