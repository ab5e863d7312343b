package opencl

// table gives each builtin's signature as result(parameters), with a letter for each type:
//
//	F, I, J, N  a float, an integer, another integer, or any number. All of one letter have one
//	            type of lane, and all capitals are scalars or have the same number of lanes
//	f, n        likewise, with any number of lanes
//	i, e        any integer; an integer, or an order or scope of memory
//	p, h        a pointer to numbers; an image
//	v, x, *     void; anything; any more parameters
var table = [...]struct {
	family      Family
	signMatters bool
	signature   string
	names       string
}{
	{Arithmetic, false, "F(F)", `acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees
		erf erfc exp exp10 exp2 expm1 fabs fast_normalize floor lgamma log log10 log1p log2 logb normalize radians rint
		round rsqrt sign sin sinh sinpi sqrt tan tanh tanpi tgamma trunc
		half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt
		half_tan native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_recip
		native_rsqrt native_sin native_sqrt native_tan`},
	{Arithmetic, false, "F(FF)", `atan2 atan2pi copysign cross fdim fmax fmin fmod hypot maxmag minmag nextafter pow
		powr remainder step half_divide half_powr native_divide native_powr`},
	{Arithmetic, false, "F(FFF)", "fma mad mix smoothstep"},
	{Arithmetic, false, "F(FI)", "ldexp pown rootn"},
	{Arithmetic, false, "I(F)", "ilogb"},
	{Arithmetic, false, "F(I)", "nan"},
	{Arithmetic, false, "f(f)", "length fast_length"},
	{Arithmetic, false, "f(ff)", "distance fast_distance dot"},
	{Arithmetic, true, "i(ii)", "dot"},
	{Arithmetic, false, "I(I)", "clz ctz popcount"},
	{Arithmetic, false, "I(II)", "rotate"},
	{Arithmetic, false, "N(NNN)", "bitselect"},
	{Arithmetic, false, "N(NNI)", "select"},
	{Arithmetic, false, "n(ni)", "shuffle"},
	{Arithmetic, false, "n(nni)", "shuffle2"},
	{Arithmetic, true, "I(I)", "abs"},
	{Arithmetic, true, "I(II)", "abs_diff add_sat hadd mul24 mul_hi rhadd sub_sat"},
	{Arithmetic, true, "I(III)", "mad24 mad_hi mad_sat"},
	{Arithmetic, true, "N(NN)", "max min"},
	{Arithmetic, true, "N(NNN)", "clamp"},
	{Arithmetic, true, "I(JJ)", "upsample"},
	{Arithmetic, false, "i(i)", `get_enqueued_local_size get_global_id get_global_offset get_global_size get_group_id
		get_local_id get_local_size get_num_groups`},
	{Arithmetic, false, "i()", `get_global_linear_id get_local_linear_id get_work_dim get_max_sub_group_size
		get_num_sub_groups get_enqueued_num_sub_groups get_sub_group_id get_sub_group_local_id get_sub_group_size`},
	{Arithmetic, false, "i(h)", `get_image_array_size get_image_channel_data_type get_image_channel_order
		get_image_depth get_image_dim get_image_height get_image_width`},

	{Relation, false, "I(F)", "isfinite isinf isnan isnormal signbit"},
	{Relation, false, "I(FF)", `isequal isgreater isgreaterequal isless islessequal islessgreater isnotequal isordered
		isunordered`},
	{Reduction, false, "i(i)", "any all"},

	{Effect, false, "x(ppi*)", "async_work_group_copy async_work_group_strided_copy"},
	{Effect, false, "v(ix)", "wait_group_events"},
	{Effect, false, "v(pi)", "prefetch"},
	{Effect, false, "v(i)", "barrier mem_fence read_mem_fence write_mem_fence"},
	{Effect, false, "v(ie)", "barrier"},
	{Effect, false, "v(iee)", "atomic_work_item_fence"},
	{Effect, false, "I(p)", "atomic_dec atomic_inc"},
	{Effect, false, "I(pI)", "atomic_add atomic_and atomic_or atomic_sub atomic_xor"},
	{Effect, true, "I(pI)", "atomic_max atomic_min"},
	{Effect, false, "N(pN)", "atomic_xchg"},
	{Effect, false, "I(pII)", "atomic_cmpxchg"},
	{Effect, false, "N(p*)", "atomic_load atomic_load_explicit"},
	{Effect, false, "v(pN*)", "atomic_store atomic_store_explicit"},
	{Effect, false, "N(pN*)", `atomic_exchange atomic_fetch_add atomic_fetch_sub atomic_fetch_and atomic_fetch_or
		atomic_fetch_xor atomic_exchange_explicit atomic_fetch_add_explicit atomic_fetch_sub_explicit
		atomic_fetch_and_explicit atomic_fetch_or_explicit atomic_fetch_xor_explicit`},
	{Effect, true, "N(pN*)", "atomic_fetch_max atomic_fetch_min atomic_fetch_max_explicit atomic_fetch_min_explicit"},
	{Effect, false, "i(ppN*)", `atomic_compare_exchange_strong atomic_compare_exchange_weak
		atomic_compare_exchange_strong_explicit atomic_compare_exchange_weak_explicit`},
	{Effect, false, "F(Fp)", "fract frexp lgamma_r modf sincos"},
	{Effect, false, "F(FFp)", "remquo"},
	{Effect, false, "n(hx*)", "read_imagef read_imageh read_imagei read_imageui"},
	{Effect, false, "v(hxx*)", "write_imagef write_imageh write_imagei write_imageui"},
}
