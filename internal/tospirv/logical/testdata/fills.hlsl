// Loops that the optimiser makes into fills and copies, and a local array that starts as a constant.
#include "types.hlsli"
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = In[id.x], grid[6][40], seeds[4] = {3, 1, 4, 1}, sum = 0;
  for (uint i = 0; i < 6; i++)
    for (uint j = 0; j < 40; j++) grid[i][j] = 0;
  for (uint j = 0; j < n % 40; j++) grid[1][j] = 0x01010101;
  seeds[n % 4] += n;
  for (uint j = 0; j < 4; j++) grid[n % 6][j + 8] = seeds[j];
  for (uint j = 1; j < 41; j++) sum = sum * 3 + grid[1][j - 1];
  Out[id.x] = sum;
}
