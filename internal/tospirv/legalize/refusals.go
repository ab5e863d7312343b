package legalize

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/llvm/ir"
)

var Refusals = Pass{
	name: "refusals",
	doc:  "refuse exceptions, computed jumps and variable arguments, which SPIR-V cannot express",
	when: &untranslatable,
	inst: refuseInstruction,
}

var untranslatable = trigger{
	ops: []ir.Op{
		ir.Invoke, ir.Resume, ir.LandingPad, ir.CatchSwitch, ir.CatchRet, ir.CleanupRet, ir.CatchPad, ir.CleanupPad,
		ir.IndirectBr, ir.CallBr, ir.VAArg,
	},
	wants: func(c *Context, in *ir.Value) bool { return in.Op != ir.VAArg || !emulatesForKernels(c.Env) },
}

// remedy returns the way out for an instruction that nothing can translate.
func remedy(op ir.Op) string {
	switch op {
	case ir.IndirectBr, ir.CallBr:
		return "branch with a switch"
	case ir.VAArg:
		return "pass the arguments in a struct or an array"
	default:
		return "a device has no exceptions; compile with -fno-exceptions"
	}
}

func refuseInstruction(b builder, in *ir.Value) *ir.Value {
	b.c.RefuseAs(diagnostic.UnsupportedInstruction, remedy(in.Op), "%s has no SPIR-V form", in.Describe())
	return in
}
