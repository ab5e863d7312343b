#version 450
// Scalar layouts that no types have by Vulkan's default rules: a member lies in the padding of the one before.
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
struct Wide { uint64_t sum; uint count; };
struct Item { Wide wide; uint tag; uint pair[2]; };
struct Narrow { uint word; uint16_t half_; };
layout(binding = 0) buffer Out { uint result[]; };
layout(binding = 1) readonly buffer In { uint given[]; };
layout(binding = 3, scalar) buffer Items { uint total; Item items[]; };
layout(binding = 4, scalar) buffer Small { Narrow narrow; uint16_t after[]; } small[2];
void main() {
  uint i = gl_GlobalInvocationID.x, n = given[i];
  items[i].wide.sum += uint64_t(n) << 30;
  items[i].pair[n % 2u] = items[i].tag + small[1].narrow.word;
  small[0].after[i] = small[1].narrow.half_ + uint16_t(n);
  atomicAdd(total, n);
  result[i] = items.length() * 100u + small[1].after.length();
}
