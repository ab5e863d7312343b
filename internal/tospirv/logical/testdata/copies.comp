#version 450
// Loops that the optimiser turns into copies whose length it computes, and a subgroup operation outside them.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
struct Item { vec2 pair; float weights[6]; };
layout(binding = 0) buffer Out { uint result[]; };
layout(binding = 1) readonly buffer In { uint given[]; };
layout(binding = 3) buffer Items { vec4 unused; Item items[]; };
shared Item tile[8];
void main() {
  uint i = gl_GlobalInvocationID.x, n = given[i], sum = 0u;
  for (uint k = 0u; k < 15u; k++) sum += given[k];
  tile[i % 8u] = items[i];
  barrier();
  for (uint k = 0u; k < n % 3u; k++) items[i].weights[k] = tile[7u - i % 8u].weights[k];
  result[i] = subgroupAdd(sum) + uint(any(isnan(items[i].pair)));
}
