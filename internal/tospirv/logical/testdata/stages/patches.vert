#version 460
layout(location = 0) out int weight;
void main() {
  weight = gl_VertexIndex + 1;
  gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
