#version 460
// Optional features that lavapipe cannot all run: small and wide numbers, scalar layout, arrays of resources, many kinds of image.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
struct S { vec3 a; float16_t h; uint8_t b; dvec3 d; mat3x2 m[2]; bool ok; };
layout(binding=0, scalar) buffer A { uint64_t n; float f; S s[]; } a;
layout(binding=1) volatile buffer B { vec4 v[]; } b[];
layout(binding=2) uniform texture2DArray tex[4];
layout(binding=3) uniform samplerShadow sm;
layout(binding=4) uniform isampler3D vol;
layout(binding=5) uniform sampler2DMS ms;
layout(binding=6) writeonly uniform uimage2D wo;
layout(binding=7) uniform samplerCube cube;
layout(binding=8) uniform U { S s[2]; } u[2];
shared S sh[8];
const vec3 tab[3] = vec3[](vec3(1), vec3(2), vec3(3));
S tw(S x, out mat3 o) { x.a *= 2; o = outerProduct(x.a, x.a); return x; }
void main() {
  uint i = gl_GlobalInvocationID.x; mat3 o;
  sh[i] = tw(a.s[i], o); barrier(); a.s[i] = sh[7-i]; a.s[0] = u[i&1].s[i>>1];
  atomicAdd(a.n, 1ul);
  vec4 r = b[nonuniformEXT(i)].v[1] + texelFetch(tex[nonuniformEXT(i)], ivec3(i), 0) + textureGatherOffset(sampler2DArrayShadow(tex[1], sm), vec3(i), 0.5, ivec2(1,2));
  r += vec4(textureLod(vol, vec3(i), 1.0)) + texelFetch(ms, ivec2(i), 1) + textureGrad(cube, tab[i], vec3(1), o[i]) + textureQueryLevels(cube);
  imageStore(wo, ivec2(i), uvec4(r));
  precise float p = r.x * r.y + r.z;
  [[unroll]] for (int k = 0; k < 3; k++) r += subgroupShuffleXor(r, 1) + subgroupClusteredAdd(r, 2) + vec4(gl_SubgroupLtMask);
  do { if (subgroupAll(p > 0)) break; r = mix(r, r.wzyx, lessThan(r, vec4(p))); } while (false);
  b[0].v[i] = r + ldexp(p, int(i)) + float(isnan(p)) + unpackUnorm4x8(i) + float(packDouble2x32(uvec2(i))) + findLSB(i) + bitfieldReverse(i) + bitfieldInsert(i,i,1,2);
}
