package lower

// shaderPasses is the list for Vulkan.
var shaderPasses = kernelPasses

// standalonePasses are in neither list, and run only by name.
var standalonePasses []*Pass

// shaderPipeline returns the list for Vulkan.
func shaderPipeline() []*Pass { return shaderPasses }

var amdgpuInput = Pass{Name: "amdgpu-input", Doc: "map AMDGPU kernels, address spaces and intrinsics to SPIR's", module: func(*Context) {}}

var oddStructuredGEPs = Pass{Name: "odd-structured-geps", Doc: "turn llvm.structured.gep on types that SPIR-V lacks into getelementptr", module: func(*Context) {}}
