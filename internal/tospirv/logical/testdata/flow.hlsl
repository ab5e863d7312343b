// Switches that fall through, and exits from several levels.
#include "types.hlsli"
uint search(uint n) {
  for (uint i = 1; i < 9; i++) {
    for (uint j = 0; j < i; j++) {
      if ((n + j) % 7 == 0) break;
      if ((n ^ i * j) % 11 == 3) return i * 16 + j;
      if (j & 1) continue;
      n += 3;
    }
  }
  return n;
}
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = In[id.x], r = 0;
  switch (n % 6) {
  case 0: r += 1;
  case 1: r += 10; break;
  case 3: if (n & 8) { Out[id.x] = 77; return; }
  default: r += 100;
  case 4: r += 1000;
  }
  Out[id.x] = r + search(n);
}
