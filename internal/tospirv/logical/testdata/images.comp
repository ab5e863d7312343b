#version 450
// Images of each kind, signed and not.
layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = 0) buffer Out { uint result[]; };
layout(binding = 5) uniform sampler2D source;
layout(binding = 6, rgba32f) uniform image2D target;
layout(binding = 7, r32i) uniform iimageBuffer counts;
vec4 fetch(sampler2D from, ivec2 at) { return texelFetch(from, at, 0); }
void main() {
  ivec2 at = ivec2(gl_LocalInvocationID.x, gl_LocalInvocationID.y + 2u * gl_WorkGroupID.x);
  int i = at.y * 4 + at.x;
  imageStore(target, at, imageLoad(target, at) + fetch(source, at) + textureLod(source, (vec2(at.yx) + 0.5) / 4.0, 0.0));
  imageAtomicMin(counts, i, -i);
  result[i] = uint(imageLoad(counts, i).x + textureSize(source, 0).x + imageSize(counts));
}
