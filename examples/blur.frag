#version 450
// Blurs a texture along one line, and leaves out what is nearly clear.
layout(constant_id = 0) const int taps = 5;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in ivec2 direction;
layout(location = 0) out vec4 colour;

vec4 tap(int i) { return texture(picture, uv + float(i - taps / 2) * vec2(direction) * fwidth(uv)); }

void main() {
  vec4 sum = vec4(0);
  for (int i = 0; i < taps; i++) sum += tap(i);
  colour = sum / float(taps);
  if (colour.a < 0.01) discard;
}
