#version 450
// Functions with out parameters, private variables, vectors of bool, loops and a switch.
layout(local_size_x_id = 0, local_size_x = 8) in;
layout(constant_id = 1) const int limit = 5;
layout(binding = 0) buffer Out { uint result[]; };
layout(binding = 1) readonly buffer In { uint given[]; };
struct State { int sums[5]; bvec3 seen; };
State state;
bool visit(inout int n, out float whole) {
  state.seen[n % 3] = true;
  switch (n & 3) {
  case 0: n += 7;
  case 1: n -= 2; break;
  case 2: whole = 1.0; return false;
  default: n = n * 3 % 101;
  }
  state.sums[abs(n) % limit] += int(modf(float(n) / 4.0, whole) * 8.0);
  return n > 9;
}
void main() {
  int n = int(given[gl_GlobalInvocationID.x]), exponent;
  float whole;
  state = State(int[5](1, 2, 3, 4, 5), bvec3(false));
  for (int i = 0; i < 6; i++) {
    if (!visit(n, whole)) break;
    if (all(state.seen)) continue;
    n += state.seen.y ? 1 : 2;
  }
  uint carry, high, low, sum = uaddCarry(0xfffffff0u, uint(n), carry);
  umulExtended(sum, 0x10001u, high, low);
  frexp(float(n), exponent);
  for (int i = 0; i < limit; i++) sum = sum * 7u + uint(state.sums[i]);
  sum += bitfieldExtract(low, 3, 9) + bitCount(low) + findMSB(high) + packHalf2x16(vec2(n, whole)) + uint(mod(-float(n), 8.0));
  result[gl_GlobalInvocationID.x] = sum + carry + high + uint(exponent) + gl_WorkGroupSize.x;
}
