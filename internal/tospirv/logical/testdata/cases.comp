#version 450
// Subgroup operations in a case that another runs into, under two labels, and in the default.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Out { uint result[]; };
layout(binding = 1) readonly buffer In { uint given[]; };
void main() {
  uint n = given[gl_GlobalInvocationID.x], r = 1u;
  switch (n % 7u) {
  case 1u: r += subgroupAdd(n);
  case 2u: case 4u: r += subgroupAdd(1u) * 1000u; break;
  case 3u: r = 5u; break;
  default: r += subgroupMax(n);
  }
  result[gl_GlobalInvocationID.x] = r;
}
