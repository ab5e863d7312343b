#version 460
// The test gives each constant another value than its default.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int last = 1;
layout(constant_id = 2) const bool adds = false;
layout(constant_id = 3) const float scale = 0;
layout(binding = 0) buffer Out { uint words[]; };
layout(binding = 1) buffer In { uint given[2 * last]; };
shared uint mirrored[gl_WorkGroupSize.x];
const int count = last + 1;
int steps = count;
uint sum(uvec4 rows[2][count]) {
  uint total = 0;
  for (int j = 0; j < steps; j++) total += rows[1][j].w;
  return total;
}
void main() {
  uint i = gl_LocalInvocationIndex;
  mirrored[gl_WorkGroupSize.x - 1 - i] = (i * i * 7 + i * 29 + 5) % 97 + 1;
  barrier();
  uvec4 rows[2][count];
  for (int j = 0; j <= last; j++) {
    if (j % 2 == 0) rows[0][j] = uvec4(9); else rows[0][last - j] = uvec4(9);
    rows[1][j] = uvec4(j * mirrored[i]);
  }
  words[i] = uint(sum(rows) * scale) + (adds ? 1000 : 0) + given[2 * last - 1];
}
