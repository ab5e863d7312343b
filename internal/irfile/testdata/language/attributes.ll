; Every attribute.
declare noalias noundef nonnull align 8 dereferenceable(4) dereferenceable_or_null(18446744073709551615) ptr @pointers(ptr nest, ptr returned nofree readonly, ptr captures(address_is_null, ret: address, read_provenance) writeonly, ptr captures(none) readnone, ptr writable dead_on_unwind dead_on_return initializes((-4, 0), (8, 12)), ptr swiftself, ptr swiftasync, ptr swifterror)
declare void @typed(ptr sret({ i8, ptr }) align 4, ptr byval([2 x float]) alignstack(8), ptr byref(i8), ptr preallocated(i8), ptr inalloca(<{ i8 }>))
declare zeroext range(i8 -2, 7) i8 @integers(i16 signext inreg, i32 noext "key"="value", <2 x i128> range(i128 1, -18446744073709551617))
declare nofpclass(nan ninf sub) float @floats(<2 x half> nofpclass(all), [2 x double] nofpclass(qnan pzero nnorm))
declare ptr @allocates(i64, i64 allocalign, ptr allocptr) allocsize(0, 1) allockind("realloc,zeroed,aligned") "alloc-family"="m"
declare void @a() alwaysinline cold convergent disable_sanitizer_instrumentation fn_ret_thunk_extern inlinehint minsize mustprogress
declare void @b() nobuiltin nocallback nocf_check nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse optnone
declare void @c() noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind null_pointer_is_valid optforfuzzing optsize hot naked nocreateundeforpoison
declare void @d() presplitcoroutine coro_only_destroy_when_complete coro_elide_safe returns_twice safestack shadowcallstack skipprofile speculatable optdebug
declare void @e() sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_thread sanitize_type sanitize_alloc_token
declare void @f() unnamed_addr speculative_load_hardening ssp strictfp willreturn jumptable sanitize_realtime_blocking alignstack(16) uwtable vscale_range(2)
declare void @g() sspreq uwtable(sync) vscale_range(1, 0) memory(none)
declare void @h() sspstrong memory(read, argmem: readwrite, inaccessiblemem: none, errnomem: write)
declare void @i() memory(argmem: write, target_mem0: read, target_mem1: readwrite) "\01key"="\22" "flag"
declare i8 @llvm.abs.i8(i8, i1 immarg)

define void @calls() {
  call void @a() builtin memory(read) "at"="call"
  ret void
}
