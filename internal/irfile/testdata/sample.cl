// A little of everything that clang turns into IR whose form depends on the release.
typedef struct Node { global struct Node *next; float weight[4]; } Node;

constant int table[3] = {1, 2, 3};

static float total(Node node) {
  typedef float Sum;
  Sum sum = 0;
  for (global Node *at = node.next; at; at = at->next)
    sum += at->weight[table[(int)sum & 1]];
  return sum;
}

kernel void sample(read_only image2d_t image, sampler_t sampler, global Node *nodes, local int *scratch, global atomic_int *count) {
  size_t id = get_global_id(0);
  Node copy = nodes[id];
  event_t done = async_work_group_copy(scratch, (global int *)nodes, 4, 0);
  wait_group_events(1, &done);
  float4 colour = read_imagef(image, sampler, (int2)((int)id, scratch[0]));
  nodes[id].weight[(uchar)id | 1] = total(copy) * colour.x + sqrt(colour.y);
  printf("%d\n", atomic_fetch_add(count, 1));
}
