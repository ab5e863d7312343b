// With no SYCL headers, the little that they would declare is spelled out.
template <class Name, class... Arguments> void sycl_kernel_launch(Arguments...) {}
template <class Name, class Body> [[clang::sycl_kernel_entry_point(Name)]] void single_task(Body body) { body(); }

void scale(__attribute__((opencl_global)) float *values, int count, float factor) {
  single_task<class scale_kernel>([=] {
    for (int i = 0; i < count; i++) values[i] *= factor;
  });
}
