// A prefix sum in shared memory, with barriers in a loop.
#include "types.hlsli"
groupshared uint tile[2][8];
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint li : SV_GroupIndex, uint3 group : SV_GroupID) {
  uint from = 0;
  tile[0][li] = In[id.x];
  GroupSync();
  [loop] for (uint step = 1; step < 8; step *= 2) {
    uint sum = tile[from][li];
    if (li >= step) sum += tile[from][li - step];
    from ^= 1;
    tile[from][li] = sum;
    GroupSync();
  }
  Out[id.x] = tile[from][li] + group.x;
}
