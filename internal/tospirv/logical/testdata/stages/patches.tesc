#version 460
layout(vertices = 3) out;
layout(location = 0) in int weight[];
layout(location = 0) out int doubled[];
layout(location = 1) patch out int total;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  doubled[gl_InvocationID] = 2 * weight[gl_InvocationID];
  barrier();
  if (gl_InvocationID == 0) {
    total = doubled[0] + doubled[1] + doubled[2];
    gl_TessLevelInner[0] = 2;
    for (int i = 0; i < gl_PatchVerticesIn; i++) gl_TessLevelOuter[i] = 2;
  }
}
