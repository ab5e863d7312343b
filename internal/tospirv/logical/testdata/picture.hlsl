// A vertex shader and a pixel shader. clang gives an integer input no Flat, and sinks the derivative into the branch.
typedef hlsl::vector<int, 2> int2;
typedef hlsl::vector<int, 4> int4;
typedef hlsl::vector<float, 2> float2;
typedef hlsl::vector<float, 4> float4;

struct Varyings {
  float4 position : SV_Position;
  float2 at : AT;
  int mark : MARK;
};

Varyings vertexMain(float4 corner : CORNER) {
  Varyings v;
  v.position = corner;
  v.at = corner.xy * 2 + 2;
  v.mark = -7;
  return v;
}

#if __clang_major__ > 22
[[vk::binding(1)]] hlsl::Texture2D<float4> Levels;
[[vk::binding(4)]] hlsl::Texture2DArray<float4> Layers;
[[vk::binding(8)]] hlsl::Texture2D<float> Depths;
[[vk::binding(10)]] hlsl::SamplerState Nearest;
[[vk::binding(11)]] hlsl::SamplerComparisonState Less;

float sampled(float2 uv) {
  return Levels.Sample(Nearest, uv * 2).x + Levels.SampleBias(Nearest, uv * 2, 1).x +
         Levels.CalculateLevelOfDetail(Nearest, uv * 2) + Layers.Load(int4(0, 0, 2, 1), int2(1, 1)).x +
         Levels.Sample(Nearest, uv * 4, int2(1, 0)).x + Depths.SampleCmp(Less, float2(0.625, 0.375), 0.4);
}
#else
float sampled(float2 uv) { return 0; }
#endif

float4 pixelMain(Varyings v) : SV_Target0 {
  float slope = __builtin_hlsl_elementwise_ddx_fine(v.at.x * v.at.x);
  float4 colour = float4(v.position.x + 4 * v.at.y - 2.5, v.mark, 0, sampled(v.at / 4));
  [branch] if (int(v.at.x) % 2 == 1) colour.z = __builtin_elementwise_sqrt(slope * slope) / v.position.w;
  __builtin_hlsl_elementwise_clip(2.5 - v.at.x + v.at.y);
  return colour;
}
