#version 460
layout(triangles, equal_spacing, cw) in;
layout(location = 0) in int doubled[];
layout(location = 1) patch in int total;
layout(location = 0) out ivec2 sums;
void main() {
  gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
  sums = ivec2(total, doubled[1]);
}
