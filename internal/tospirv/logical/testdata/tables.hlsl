// A cbuffer with an array of structs, which is no array of resources, and a number in shared memory.
#include "types.hlsli"
struct Row { uint2 pair; uint weight; uint unused; };
cbuffer Table : register(b2) { Row rows[3]; };
groupshared uint first;
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = In[id.x];
  if (id.x % 8 == 0) first = n;
  GroupSync();
  Out[id.x] = rows[n % 3].pair[n % 2] + rows[1].weight * first;
}
