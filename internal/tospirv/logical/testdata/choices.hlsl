// Resources that are passed to functions, chosen at run time and held in arrays.
#include "types.hlsli"
[[vk::binding(2)]] hlsl::RWStructuredBuffer<uint> Even;
hlsl::RWStructuredBuffer<uint> Many[2] : register(u3);
void bump(hlsl::RWStructuredBuffer<uint> buffer, uint i, inout uint total, out uint old) {
  old = buffer[i];
  buffer[i] = old + total;
  total += old;
}
[[clang::noinline]] uint twice(uint i) { return In[i] * 2; }
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID) {
  uint n = In[id.x], total = twice(id.x), old;
  bump(Many[1], id.x, total, old);
  if (n & 1) Out[id.x] = total; else Even[id.x] = total;
  Many[0][id.x] = old;
}
