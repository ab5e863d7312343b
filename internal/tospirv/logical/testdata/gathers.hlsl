// Gathers, comparisons, gradients and offsets, which need clang 23.
#include "types.hlsli"
[[vk::binding(2)]] hlsl::Texture2D<float4> Source;
[[vk::binding(3)]] hlsl::SamplerState Nearest;
[[vk::binding(4)]] hlsl::Texture2D<float> Depth;
[[vk::binding(5)]] hlsl::SamplerComparisonState Less;
[[vk::binding(6)]] hlsl::RWStructuredBuffer<float4> Each;
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  int2 at = int2(id.x % 4, id.x / 4);
  float2 centre = (float2(at) + 0.5) / 4, corner = (float2(at) + 1) / 4;
  Each[5 * id.x] = Source.Gather(Nearest, corner);
  Each[5 * id.x + 1] = Source.GatherBlue(Nearest, corner, int2(-1, 0));
  Each[5 * id.x + 2] = Depth.GatherCmp(Less, corner, 0.5);
  Each[5 * id.x + 3] = Source.SampleGrad(Nearest, centre, float2(0.25, 0), float2(0, 0.25), int2(0, 1));
  Each[5 * id.x + 4] = float4(Depth.SampleCmpLevelZero(Less, centre, 0.5), Source.Load(int3(at / 2, 0), int2(1, 2)).yzw);
}
