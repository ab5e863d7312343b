#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) noperspective in vec2 at;
layout(location = 1) in Extras { flat ivec2 ids; mat2 turn; } extras;
layout(location = 0) out vec4 colour;
void main() {
  ivec2 p = ivec2(gl_FragCoord.xy);
  if (p == ivec2(1)) demote; // its neighbours still have derivatives
  colour = vec4(at.x + 4 * at.y - 2.5, extras.ids.x + extras.turn[1 - extras.ids.y].x, dFdxFine(at.x * at.x), 0);
  float slope = dFdx(3 * gl_FragCoord.x); // an optimiser must not sink this into the branch
  if (p.x % 2 == 1) colour.w = slope;
  if (p == ivec2(3)) discard;
}
