#version 460
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in ivec2 sums[];
layout(location = 0) out vec2 at;
layout(location = 0, component = 2) out vec2 marks;
void main() {
  for (int i = 0; i < 3; i++) {
    gl_Position = gl_in[i].gl_Position;
    at = gl_in[i].gl_Position.xy * 2 + 1.5;
    marks = vec2(sums[0].x, -100 - sums[0].y); // the same each time, and yet each vertex needs it
    EmitVertex();
  }
  EndPrimitive();
}
