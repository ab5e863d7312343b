// Wave operations, also under conditions.
#include "types.hlsli"
[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = In[id.x], r = __builtin_hlsl_wave_active_sum(n) + __builtin_hlsl_wave_read_lane_at(n, 2);
  if (n & 1) r += __builtin_hlsl_wave_active_max(n);
  r += __builtin_hlsl_wave_active_count_bits(n % 3 == 0) * 1000;
  Out[id.x] = r + __builtin_hlsl_wave_get_lane_index();
}
