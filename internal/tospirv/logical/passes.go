package logical

import "github.com/llspv/llspv/internal/tospirv/pass"

// The passes for shaders. Package tospirv puts them in order.
var (
	Preparation = pass.Func{
		Name: "shader-prepare", Doc: "drop a shader's hints and uncalled functions",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Prepare() },
	}
	Addresses = pass.Func{
		Name: "shader-addresses", Doc: "make numbers of buffer addresses",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Addresses() },
	}
	Arguments = pass.Func{
		Name: "shader-arguments", Doc: "pass small variables by value, where functions took their addresses",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Arguments() },
	}
	Inlining = pass.Func{
		Name: "shader-inline", Doc: "inline the calls that pass pointers or resources",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Inline() },
	}
	Handles = pass.Func{
		Name: "shader-handles", Doc: "take pointers and resources out of allocas, structs and internal globals",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Handles() },
	}
	Resources = pass.Func{
		Name: "shader-resources", Doc: "make a global, with its set and binding, of each resource that is used",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Resources() },
	}
	Intrinsics = pass.Func{
		Name: "shader-intrinsics", Doc: "turn the llvm.spv intrinsics into instructions",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Intrinsics() },
	}
	Memory = pass.Func{
		Name: "shader-memory", Doc: "turn offsets, copies and choices of pointers into typed access chains",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Memory() },
	}
	Instructions = pass.Func{
		Name: "shader-instructions", Doc: "replace OpenCL's math and memory semantics by Vulkan's",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Instructions() },
	}
	Widths = pass.Func{
		Name: "shader-widths", Doc: "compute in 32 bits what the device may not have in 8, 16 or 64",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Widths() },
	}
	Stages = pass.Func{
		Name: "shader-stages", Doc: "check what each stage uses, and add the modes and decorations that it needs",
		Rewrite: func(d *pass.Driver) { NewLegalizer(d).Stages() },
	}
)
