// A wave operation before a break, which only the threads of one iteration make together.
#include "types.hlsli"
[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  for (uint i = 0;; i++) {
    if (In[id.x] % 3 == i) {
      Out[id.x] = __builtin_hlsl_wave_active_sum(In[id.x]);
      break;
    }
  }
}
