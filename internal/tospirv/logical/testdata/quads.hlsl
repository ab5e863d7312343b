// Quads, votes, scans and the reductions that need clang 23. Each has a word of its own in Each.
#include "types.hlsli"
#define Wave(name) __builtin_hlsl_wave_##name
[[vk::binding(2)]] hlsl::RWStructuredBuffer<uint> Each;
[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = In[id.x];
  int around = int(n) - 50;
  float x = around;
  uint all[] = {
    __builtin_hlsl_quad_read_across_x(n), __builtin_hlsl_quad_read_across_y(n), __builtin_hlsl_quad_read_across_diagonal(n),
    Wave(prefix_sum)(n), Wave(prefix_product)(n), Wave(prefix_count_bits)(around > 0), int(Wave(prefix_sum)(x)),
    Wave(active_product)(n), Wave(active_bit_and)(n), Wave(active_bit_or)(n), Wave(active_bit_xor)(n),
    Wave(active_min)(around), Wave(active_max)(around), Wave(active_min)(uint(around)), Wave(active_max)(uint(around)),
    int(Wave(active_min)(x)), int(Wave(active_max)(x)), int(Wave(active_sum)(x)), int(Wave(active_product)(x)),
    Wave(active_ballot)(around > 0).x, Wave(active_any_true)(n > 90), Wave(active_all_true)(n > 10),
    Wave(active_all_equal)(uint2(n, id.x / 4)), Wave(is_first_lane)(), Wave(get_lane_count)() >= 4,
  };
  for (uint i = 0; i < 26; i++) Each[26 * id.x + i] = all[i];
}
