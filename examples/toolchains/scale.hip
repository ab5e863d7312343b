// With no HIP headers, the attributes are spelled out.
extern "C" __attribute__((global)) void scale(float *values, int count, float factor) {
  for (int i = 0; i < count; i++) values[i] *= factor;
}
