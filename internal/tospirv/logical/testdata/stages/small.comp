#version 460
// It holds numbers of 8 and 16 bits, and computes with none. An optimiser would.
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 16) in;
struct Result { uint8_t low, middle; int16_t high; };
layout(binding = 0) buffer Out { Result results[]; };
struct Given { uint8_t low, rest; float16_t scratch; };
layout(binding = 1) buffer In { Given given[]; };
void main() {
  uint i = gl_LocalInvocationIndex, n = uint(given[i].low);
  results[i].low = uint8_t(n * 5 + 200);
  results[i].low = uint8_t(uint(results[i].low) / 3);
  results[i].high = int16_t(int(n) * -300);
  results[i].high = int16_t(int(results[i].high) / 7);
  given[i].scratch = float16_t(float(n));
  given[i].scratch = float16_t(n > 200 ? 1.0 : float(given[i].scratch) * 0.5);
  results[i].middle = uint8_t(uint(float(given[i].scratch)));
}
