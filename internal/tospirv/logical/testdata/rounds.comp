#version 450
// A loop that only a break leaves. Lavapipe 22.3 is wrong on glslang's own SPIR-V for it.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Out { uint result[]; };
layout(binding = 1) readonly buffer In { uint given[]; };
void main() {
  uint n = given[gl_GlobalInvocationID.x], r = subgroupExclusiveAdd(n) + subgroupBallot(n % 2u == 0u).x;
  for (uint round = 1u; ; round++) {
    if (n % 3u == subgroupBroadcastFirst(n % 3u)) {
      r += subgroupAdd(1u) * round * 1000u;
      break;
    }
  }
  result[gl_GlobalInvocationID.x] = r + gl_SubgroupInvocationID;
}
