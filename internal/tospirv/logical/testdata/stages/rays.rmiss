#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT struct { uint seen; int scale; } found;
void main() { found.seen = 1000 + gl_LaunchIDEXT.x; }
