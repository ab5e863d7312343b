#version 460
#extension GL_ARB_sparse_texture2 : require
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform sampler2D levels;
layout(binding = 2) uniform sampler1D line;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform sampler2DArray layers;
layout(binding = 5) uniform samplerCube cube;
layout(binding = 6) uniform samplerCubeArray cubes;
layout(binding = 7) uniform sampler2DMS samples;
layout(binding = 8) uniform sampler2DShadow depths;
layout(binding = 9) uniform texture2D separate[];
layout(binding = 10) uniform sampler nearest;
layout(binding = 11, input_attachment_index = 0) uniform subpassInput earlier;
layout(binding = 12) uniform isamplerBuffer texels;
layout(binding = 13) uniform sampler2D paged;
layout(location = 0) noperspective in vec2 at;
layout(location = 0) out vec4 colour;

// Each pixel shows one row of answers.
void main() {
  vec2 uv = at / 4, corner = vec2(0.5), spot = vec2(0.625, 0.375);
  int row = int(at.x) + 4 * int(at.y);
  vec4 sparse, fetched;
  int code = sparseTextureARB(paged, spot, sparse);
  sparseTexelFetchARB(paged, ivec2(2), 0, fetched);
  vec4 chosen = texture(nonuniformEXT(sampler2D(separate[row & 1], nearest)), uv);
  colour = vec4[](
    vec4(texture(plain, uv).x, texture(levels, uv * 2).x, texture(levels, uv * 2, 1).x, textureLod(levels, uv, 1).x),
    vec4(textureGrad(levels, uv, vec2(1, 0), vec2(0, 1)).x, textureProj(levels, vec3(uv, 0.5)).x, texelFetch(levels, ivec2(0), 2).x,
         textureProjLod(levels, vec3(uv, 2), 0).x),
    vec4(texture(plain, spot).x, textureOffset(plain, spot, ivec2(1, 0)).x, texelFetchOffset(plain, ivec2(2, 1), 0, ivec2(-1, 0)).x,
         textureProjGrad(plain, vec3(2 * spot, 2), vec2(0), vec2(0)).x),
    textureGather(plain, corner),
    textureGatherOffset(plain, corner - vec2(0.25, 0), ivec2(row / 4, 0), 1),
    textureGatherOffsets(plain, corner, ivec2[](ivec2(-1), ivec2(0), ivec2(1), ivec2(2))),
    vec4(textureLod(line, 0.5, 1).x, textureLod(volume, vec3(0.5), 1).x, texture(layers, vec3(uv, 2)).x, texture(layers, vec3(uv * 2, 2)).x),
    vec4(texture(cube, vec3(1, 0, 0)).x, texture(cube, vec3(0, -1, 0)).x, texture(cubes, vec4(0, 0, 1, 1)).x, texelFetch(samples, ivec2(1), 2).x),
    vec4(texture(depths, vec3(spot, 0.6)), texture(depths, vec3(spot, 0.4)), textureLod(depths, vec3(spot, 0.4), 0),
         textureProj(depths, vec4(2 * spot, 1.2, 2))),
    textureGather(depths, corner, 0.4),
    vec4(chosen.x, texelFetch(texels, 3).x, textureSize(texels), textureSamples(samples)),
    vec4(round(textureQueryLod(levels, uv * 2).y), textureQueryLevels(levels), textureSize(layers, 1).yz),
    chosen,
    chosen,
    subpassLoad(earlier),
    vec4(sparse.x, sparseTexelsResidentARB(code), textureGradOffset(levels, uv, vec2(0.5, 0), vec2(0), ivec2(1)).x, fetched.x)
  )[row];
}
