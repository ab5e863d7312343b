#version 460
#extension GL_EXT_ray_tracing : require
hitAttributeEXT uint triple;
layout(location = 0) rayPayloadInEXT struct { uint seen; int scale; } found;
layout(location = 0) callableDataEXT uint number;
void main() {
  number = triple + gl_InstanceCustomIndexEXT;
  executeCallableEXT(0, 0);
  found.seen = number - found.scale * int(gl_HitTEXT * gl_ObjectToWorldEXT[1].y);
}
