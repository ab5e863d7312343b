// Products and transposes of matrices that are not square, which need clang 23.
#include "types.hlsli"
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = In[id.x];
  hlsl::matrix<float, 2, 3> a = {1, 2, 3, 4, 5, n};
  hlsl::matrix<uint, 4, 2> b = {n, 1, 2, 3, 5, 7, 11, 13};
  hlsl::matrix<uint, 2, 3> whole = {1, 2, 3, 4, 5, n};
  Out[id.x] = uint(__builtin_hlsl_transpose(a)[n % 3][id.x % 2] + 100 * __builtin_hlsl_mul(a, float3(1, 2, 3))[id.x % 2]) +
              100000 * __builtin_hlsl_mul(b, whole)[id.x % 4][n % 3];
}
