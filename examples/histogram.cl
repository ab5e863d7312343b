// Counts how often each of 256 levels of brightness occurs in a picture.
kernel void histogram(global const uchar3 *pixels, uint count, global uint *bins) {
  size_t i = get_global_id(0);
  if (i >= count)
    return;
  uint3 weighted = convert_uint3(pixels[i]) * (uint3)(77, 150, 29);
  uint level = (weighted.x + weighted.y + weighted.z) >> 8;
  atomic_inc(&bins[level]);
}
