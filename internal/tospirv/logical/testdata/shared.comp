#version 450
// Shared memory, barriers, atomics and an array of buffers.
layout(local_size_x = 8) in;
layout(binding = 0) coherent buffer Out { uint result[]; };
layout(binding = 1) readonly buffer In { uint given[]; };
layout(binding = 4) buffer Totals { int least; uint sums[]; } totals[2];
shared uint histogram[4];
void main() {
  uint i = gl_GlobalInvocationID.x, n = given[i];
  if (gl_LocalInvocationIndex < 4u) histogram[gl_LocalInvocationIndex] = 0u;
  barrier();
  atomicAdd(histogram[n % 4u], n);
  atomicMin(totals[0].least, -int(n));
  atomicXor(totals[1].sums[n % 2u], n);
  atomicCompSwap(totals[0].sums[i], totals[0].sums[i], n);
  memoryBarrierShared();
  barrier();
  result[i] = histogram[i % 4u] + gl_NumWorkGroups.x + totals[1].sums.length();
}
