// Typed buffers, signed and not, and a buffer with a counter.
#include "types.hlsli"
[[vk::binding(2)]] hlsl::RWBuffer<float4> Colours;
[[vk::binding(3)]] hlsl::Buffer<int2> Offsets;
[[vk::binding(4)]] hlsl::RWBuffer<int> Signs;
[[vk::binding(5)]] hlsl::AppendStructuredBuffer<uint> Found;
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  int2 offset = Offsets[id.x];
  Colours[id.x] = Colours[id.x].wzyx;
  if (In[id.x] & 1) Signs[id.x] = -offset.x; else Signs[id.x] -= offset.y;
  if (id.x % 4 == 0) Found.Append(9);
  Out[id.x] = offset.y;
}
