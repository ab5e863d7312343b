package lower

// shaderPasses is the list for Vulkan.
var shaderPasses = kernelPasses

// standalonePasses are in neither list, and run only by name.
var standalonePasses []*Pass
