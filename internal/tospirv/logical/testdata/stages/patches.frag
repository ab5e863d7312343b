#version 460
layout(location = 0) in vec2 at;
layout(location = 0, component = 2) in vec2 marks;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(at, marks); }
