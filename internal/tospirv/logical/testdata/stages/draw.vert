#version 460
layout(location = 0) noperspective out vec2 at; // in pixels
layout(location = 1) out Extras { flat ivec2 ids; mat2 turn; } extras;
void main() {
  at = vec2(gl_VertexIndex == 1 ? 8 : 0, gl_VertexIndex == 2 ? 8 : 0);
  extras.ids = ivec2(-7, gl_InstanceIndex);
  extras.turn = mat2(1, 2, 3, 4);
  gl_Position = vec4(at / 2 - 1, 0, 1);
}
