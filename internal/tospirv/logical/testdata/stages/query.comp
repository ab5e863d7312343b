#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Out { uint words[]; };
layout(binding = 2) uniform accelerationStructureEXT scene;
void finish(rayQueryEXT query) {
  while (rayQueryProceedEXT(query)) rayQueryGenerateIntersectionEXT(query, 2);
}
void main() {
  uint i = gl_LocalInvocationIndex;
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(i + 0.5, 0, 0), 0, vec3(0, 0, 1), 10);
  finish(query);
  words[i] = 1;
  if (rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT) {
    float far = rayQueryGetIntersectionTEXT(query, true) * rayQueryGetIntersectionObjectToWorldEXT(query, true)[2].z;
    words[i] += uint(10 * far) + rayQueryGetIntersectionInstanceCustomIndexEXT(query, true);
  }
}
