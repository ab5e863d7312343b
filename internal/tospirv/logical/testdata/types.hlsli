// Some builds of clang ship no hlsl.h, so the shaders name their types here and call builtins directly.
typedef unsigned int uint;
typedef hlsl::vector<uint, 2> uint2;
typedef hlsl::vector<uint, 3> uint3;
typedef hlsl::vector<uint, 4> uint4;
typedef hlsl::vector<int, 2> int2;
typedef hlsl::vector<int, 3> int3;
typedef hlsl::vector<float, 2> float2;
typedef hlsl::vector<float, 3> float3;
typedef hlsl::vector<float, 4> float4;
#define GroupSync __builtin_hlsl_group_memory_barrier_with_group_sync
[[vk::binding(0)]] hlsl::RWStructuredBuffer<uint> Out;
[[vk::binding(1)]] hlsl::StructuredBuffer<uint> In;
