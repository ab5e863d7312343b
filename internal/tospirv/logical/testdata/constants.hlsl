// A cbuffer with an array, push constants, and a constant table.
#include "types.hlsli"
struct Push { uint add; uint scales[3]; };
[[vk::push_constant]] Push push;
cbuffer Settings : register(b2) { uint first; uint unused; uint second; uint table[3]; uint last; };
static const uint primes[5] = {2, 3, 5, 7, 11};
static uint start = 4;
uint next() { static uint calls = start++; return calls++; }
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = In[id.x];
  next();
  Out[id.x] = first + second * 3 + table[n % 3] * push.scales[id.x % 3] + last * primes[n % 5] + push.add + next();
}
