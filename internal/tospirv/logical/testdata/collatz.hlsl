// Counts the steps of the Collatz sequence, and adds those of the next thread.
#include "types.hlsli"
groupshared uint counts[8];
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint li : SV_GroupIndex) {
  uint count = 0;
  for (uint n = In[id.x]; n > 1; count++) n = n % 2 == 0 ? n / 2 : n * 3 + 1;
  counts[li] = count;
  GroupSync();
  Out[id.x] = count + counts[(li + 1) % 8];
}
