; A trap two calls down, in exported functions that have results, ends the work-item in the third turn of a loop.
; IN: 0x00000002
; OUT: 0x0000000a 0x0000000b 0x00000000 0x00000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare void @llvm.ubsantrap(i8)

define spir_func noundef i32 @checked(i32 %i, i32 %size) memory(inaccessiblemem: write) {
  %bad = icmp uge i32 %i, %size
  br i1 %bad, label %stop, label %fine
stop:
  call void @llvm.ubsantrap(i8 3)
  br label %fine
fine:
  ret i32 %i
}

define spir_func i32 @plus_ten(i32 %i, i32 %size) noinline {
  %same = tail call spir_func noundef i32 @checked(i32 %i, i32 %size)
  %sum = add i32 %same, 10
  ret i32 %sum
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %size = load i32, ptr addrspace(1) %in, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = call spir_func i32 @plus_ten(i32 %i, i32 %size)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %slot, align 4
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
