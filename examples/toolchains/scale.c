void scale(float *values, int count, float factor) {
#pragma omp target parallel for map(tofrom : values[:count])
  for (int i = 0; i < count; i++) values[i] *= factor;
}
