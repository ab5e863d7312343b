#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 0) in float across;
layout(location = 1) perprimitiveEXT flat in ivec2 found;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(across, found, 1); }
