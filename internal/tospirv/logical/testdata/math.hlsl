// Floating-point and integer functions, on values whose results are exact.
#include "types.hlsli"
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = In[id.x] % 32;
  float x = n;
  float3 v = float3(x, 2, 3);
  float r = __builtin_hlsl_dot(v, float3(1, 2, 4)) + __builtin_elementwise_sqrt(x * x) + __builtin_hlsl_lerp(x, x + 8, 0.25f);
  r += __builtin_elementwise_floor(x / 4) + __builtin_elementwise_round(x + 0.5f) + __builtin_hlsl_elementwise_saturate(x);
  r += __builtin_elementwise_abs(3 - x) + __builtin_elementwise_pow(-2.0f, (float)(n % 4)) + __builtin_hlsl_crossf32(v, float3(0, 1, 0)).z;
  uint bits = __builtin_elementwise_popcount(n) + __builtin_hlsl_elementwise_firstbithigh(n + 1) + __builtin_elementwise_max(n, 9u);
  bits += __builtin_elementwise_bitreverse(n) >> 27;
  bits += (3 - (int)n) % (int)(id.x + 2) + 32;
  Out[id.x] = (uint)(r + 0.5f) * 256 + bits;
}
