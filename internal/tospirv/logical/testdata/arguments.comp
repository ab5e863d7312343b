#version 450
// Functions that are called often, with parameters of each direction and of several types.
layout(local_size_x = 8) in;
layout(binding = 0) buffer Out { uint result[]; };
layout(binding = 1) readonly buffer In { uint given[]; };
struct Tally { uvec3 sums; bool odd; uint last[3]; };
uint mix2(uint a, uint b) {
  a = a * 31u + b; // the caller must not see this
  return a ^ (a >> 7);
}
void add(inout Tally t, uint n) {
  t.sums[n % 3u] += mix2(n, t.last[n % 3u]);
  t.odd = !t.odd;
  if (n % 5u == 0u) return;
  t.last[n % 3u] = n;
}
bool split(uint n, out uint low, inout bvec2 seen) {
  low = n & 15u;
  seen[n & 1u] = true;
  return all(seen);
}
void swap(inout uint a, inout uint b) {
  uint old = a;
  a = b;
  b = old + 1u;
}
void main() {
  uint n = given[gl_GlobalInvocationID.x], low, other = 3u;
  Tally t = Tally(uvec3(1, 2, 3), false, uint[3](4, 5, 6));
  bvec2 seen = bvec2(false);
  for (uint i = 0u; i < 5u && !split(n + i * other, low, seen); i++) {
    add(t, low + i);
    swap(n, other);
  }
  add(t, mix2(n, other));
  swap(t.last[0], t.last[2]);
  n += split(other, low, seen) ? low : 99u;
  result[gl_GlobalInvocationID.x] =
      mix2(mix2(t.sums.x, t.sums.y), mix2(t.sums.z, t.last[0] + 3u * t.last[2])) + n + uint(t.odd) | 1u << 31;
}
