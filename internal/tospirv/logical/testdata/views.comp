#version 450
// Two views of one buffer, lanes that are chosen at run time, and a constant table.
layout(local_size_x = 8) in;
layout(binding = 0) buffer Out { uint result[]; };
layout(binding = 1) readonly buffer In { uint given[]; };
layout(binding = 2) uniform Settings { vec4 unused; vec4 weights; };
layout(binding = 3) buffer Words { uint words[]; };
layout(binding = 3) buffer Rows { uvec4 rows[]; };
const uint table[3] = uint[](7u, 8u, 9u);
void main() {
  uint i = gl_GlobalInvocationID.x, n = given[i];
  words[4u * i + 1u] = n;
  uint old = rows[i].y;
  rows[i].y = uint(dot(weights, weights));
  result[i] = old + words[4u * i + 1u] * 100u + uint(weights[n % 4u]) + table[n % 3u];
}
