; Each instruction that a draft is read from.
target triple = "spir64-unknown-unknown"

@local = internal addrspace(3) global i32 undef, align 4
@flags = addrspace(2) constant { i1, i1, double, half } { i1 true, i1 false, double 2.0, half 1.0 }, align 8

define spir_func i32 @integers(i32 %x, i32 %y, i1 %c, i1 %d) {
  %add = add i32 %x, %y
  %sub = sub i32 %x, %y
  %mul = mul i32 %x, %y
  %udiv = udiv i32 %x, %y
  %sdiv = sdiv i32 %x, %y
  %urem = urem i32 %x, %y
  %srem = srem i32 %x, %y
  %shl = shl i32 %x, %y
  %lshr = lshr i32 %x, %y
  %ashr = ashr i32 %x, %y
  %and = and i32 %x, %y
  %or = or i32 %x, %y
  %xor = xor i32 %x, %y
  %eq = icmp eq i32 %x, 7
  %ne = icmp ne i32 %x, 7
  %ugt = icmp ugt i32 %x, 7
  %uge = icmp uge i32 %x, 7
  %ult = icmp ult i32 %x, 7
  %ule = icmp ule i32 %x, 7
  %sgt = icmp sgt i32 %x, 7
  %sge = icmp sge i32 %x, 7
  %slt = icmp slt i32 %x, 7
  %sle = icmp sle i32 %x, 7
  %both = and i1 %c, %d
  %either = or i1 %c, false
  %one = xor i1 %c, true
  %differ = xor i1 %c, %d
  %agree = icmp eq i1 %c, %d
  %narrow = trunc i32 %x to i16
  %zero = zext i32 %x to i64
  %sign = sext i32 %x to i64
  %chosen = select i1 %c, i32 %x, i32 undef
  switch i64 %zero, label %join [ i64 4294967296, label %branch ]
branch:
  br i1 %d, label %join, label %never
join:
  %phi = phi i32 [ 1, %0 ], [ %y, %branch ]
  ret i32 %phi
never:
  unreachable
}

define spir_func void @floats(float %x, float %y, i32 %n, <4 x float> %v) {
  %fneg = fneg float %x
  %fadd = fadd float %x, %y
  %fsub = fsub float %x, %y
  %fmul = fmul float %x, %y
  %fdiv = fdiv float %x, %y
  %frem = frem float %x, %y
  %oeq = fcmp oeq float %x, 0.5
  %one = fcmp one float %x, 0.5
  %olt = fcmp olt float %x, 0.5
  %ole = fcmp ole float %x, 0.5
  %ogt = fcmp ogt float %x, 0.5
  %oge = fcmp oge float %x, 0.5
  %ord = fcmp ord float %x, 0.5
  %ueq = fcmp ueq float %x, 0.5
  %une = fcmp une float %x, 0.5
  %ult = fcmp ult float %x, 0.5
  %ule = fcmp ule float %x, 0.5
  %ugt = fcmp ugt float %x, 0.5
  %uge = fcmp uge float %x, 0.5
  %uno = fcmp uno float %x, 0.5
  %half = fptrunc float %x to half
  %double = fpext float %x to double
  %toui = fptoui float %x to i32
  %tosi = fptosi float %x to i32
  %fromui = uitofp i32 %n to float
  %fromsi = sitofp i32 %n to float
  %bits = bitcast float %x to i32
  %second = extractelement <4 x float> %v, i64 1
  %nth = extractelement <4 x float> %v, i32 %n
  %set = insertelement <4 x float> %v, float %x, i64 2
  %setnth = insertelement <4 x float> zeroinitializer, float %x, i32 %n
  %mixed = shufflevector <4 x float> %v, <4 x float> %set, <2 x i32> <i32 5, i32 poison>
  %root = call spir_func float @_Z4sqrtf(float %x)
  br label %end
end:
  ret void
}

define spir_kernel void @memory(ptr addrspace(1) %p, i64 %n) {
  %slot = alloca i32, align 4
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %n
  %within = getelementptr inbounds i32, ptr addrspace(1) %p, i64 1
  %old = load i32, ptr addrspace(3) @local, align 2
  %new = call spir_func i32 @integers(i32 %old, i32 2, i1 true, i1 false)
  store i32 %new, ptr %slot, align 4
  %generic = addrspacecast ptr addrspace(1) %at to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(4) %generic to ptr addrspace(1)
  %address = ptrtoint ptr addrspace(1) %global to i64
  %table = inttoptr i64 %address to ptr addrspace(2)
  ret void
}

declare spir_func float @_Z4sqrtf(float)
