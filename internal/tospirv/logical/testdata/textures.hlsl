// Textures, a sampler, raw bytes and atomics, which need clang 23.
#include "types.hlsli"
[[vk::binding(2)]] hlsl::Texture2D<float4> Source;
[[vk::binding(3)]] hlsl::SamplerState Nearest;
[[vk::binding(4)]] hlsl::RWTexture2D<float4> Target;
[[vk::binding(5)]] hlsl::RWByteAddressBuffer Bytes;
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint2 at = uint2(id.x % 4, id.x / 4);
  uint width, height;
  Source.GetDimensions(width, height);
  uint count, stride;
  In.GetDimensions(count, stride);
  Target[at] = Source.SampleLevel(Nearest, (float2(at.yx) + 0.5) / 4, 0) + Source[at];
  Bytes.Store<uint2>(8 * id.x, Bytes.Load<uint2>(8 * id.x).yx);
  __builtin_hlsl_interlocked_add(Out[0], In[id.x] + width * height + count);
}
