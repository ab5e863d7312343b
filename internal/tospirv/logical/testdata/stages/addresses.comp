#version 460
// It has no 64-bit integers, and uses the Vulkan memory model.
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 16) in;
layout(buffer_reference) buffer List;
struct Item { List home; uint value; uint extra; };
layout(buffer_reference, std430, buffer_reference_align = 8) coherent buffer List { Item items[]; };
layout(push_constant) uniform Start { List list; };
layout(binding = 0) buffer Out { uint words[]; };
shared uint extras[16];
uint valueOf(coherent List from, uint i) { return from.items[i].value; }
void main() {
  uint i = gl_LocalInvocationIndex;
  list.items[i].home = list;
  atomicAdd(list.items[i].value, 7, gl_ScopeQueueFamily, 0, 0);
  extras[15 - i] = list.items[15 - i].extra;
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
  words[i] = valueOf(list.items[15 - i].home, i ^ 1) + extras[i];
}
