// Structs in buffers and in local arrays, copied whole and indexed at run time.
#include "types.hlsli"
struct Record { uint key; uint a[3]; uint b[3]; float weight; };
[[vk::binding(2)]] hlsl::RWStructuredBuffer<Record> Records;
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = In[id.x];
  Record pair[2];
  pair[0] = Records[id.x];
  pair[1] = pair[0];
  pair[n & 1].b[n % 3] += 5;
  uint j = n % 3 + 1;
  pair[1].a[j - 1] += pair[0].b[j - 1];
  Out[id.x] = (n & 2) ? pair[1].key : pair[1].a[2];
  pair[1].weight = 2.0;
  Records[id.x] = pair[1];
  Records[id.x].b[3 - j] += 1;
}
