#version 450
// Every kind of member in std140 and std430, with matrices by columns and by rows.
layout(local_size_x = 8) in;
struct Item { vec3 position; uint tag; vec2 pair[2]; };
layout(binding = 0) buffer Out { uint result[]; };
layout(binding = 1) readonly buffer In { uint given[]; };
layout(binding = 2, std140) uniform Settings { float bias[3]; layout(row_major) mat2x3 rows; mat3 columns; Item item; } settings;
layout(binding = 3, std430) buffer Items { layout(row_major) mat2 turned; Item items[]; };
layout(push_constant) uniform Push { layout(offset = 4) uint add; } push;
void main() {
  uint i = gl_GlobalInvocationID.x, n = given[i];
  Item item = (n & 1u) == 0u ? settings.item : items[i];
  item.position = settings.columns * (settings.rows * item.pair[n % 2u]) + settings.rows[n % 2u] * settings.bias[n % 3u];
  item.tag = uint(settings.rows[1][n % 3u]) + items.length() + push.add;
  items[i] = item;
  if (i == 3u) { turned[1] = vec2(5, 6); turned[0][1] = determinant(mat2(n, 1, 2, 3)); }
  result[i] = uint(dot(item.position, vec3(1))) + uint(inverse(mat2(2, 0, 0, 0.5))[1][1] * transpose(settings.columns)[0][n % 3u]);
}
