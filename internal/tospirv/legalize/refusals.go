package legalize

import (
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const legalizeHint = "translate without --no-legalize, and without LLSPV_NO_LEGALIZE"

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
	b.c.Refuse(remedy(in.Op), "InvalidInstruction: Can't translate llvm instruction:\n%s has no SPIR-V form", in.Describe())
	return in
}

var NoLegalize = Pass{
	name:    "no-legalize",
	doc:     "refuse the types that SPIR-V lacks, as llvm-spirv does",
	enabled: func(env *target.Env) bool { return env.NoLegalize },
	module:  refuseOddTypes,
}

func refuseOddTypes(c *Context) {
	for _, g := range c.Vars {
		c.Pos = g.Pos
		c.refuseOdd(g.Elem)
	}
	hasOddValues, hasOddMemory := c.firesIn(&trigger{traits: oddType}), c.firesIn(&oddMemory)
	check := func(f *ir.Func) {
		c.refuseOdd(f.Elem)
		for in := range f.Insts() { // llvm-spirv comes to the results of bitcasts first
			if c.Pos = in.Pos; in.Op == ir.BitCast && !isEmulated(in) {
				c.refuseOdd(in.Type)
			}
		}
		for in := range f.Insts() {
			if c.Pos = in.Pos; in.Intrinsic().IsDebug() || isEmulated(in) {
				continue
			}
			if c.refuseOdd(in.Type); in.Elem != nil {
				c.refuseOdd(in.Elem)
			}
			if !slices.ContainsFunc(in.Args, isEmulated) || in.Op != ir.SExt && in.Op != ir.ZExt && in.Op != ir.ExtractElement {
				for _, arg := range in.Args {
					c.refuseOdd(arg.Type)
				}
			}
		}
	}
	for _, f := range c.Funcs {
		if hasOddValues(f) || hasOddMemory(f) {
			c.Within(f, check)
		}
	}
}

// isEmulated reports whether llvm-spirv takes v in an odd type, if its users only widen it or pick its lanes.
func isEmulated(v *ir.Value) bool {
	if v.Op == ir.BitCast || v.Op == ir.Load {
		return v.Type.IsVector() && v.Type.Len == 6 && !v.Type.Elem.IsPointer()
	}
	return v.IsInst() && (v.Intrinsic() == "llvm.fptosi.sat" || v.Intrinsic() == "llvm.fptoui.sat")
}

// refuseOdd lets empty arrays and byte types pass.
func (c *Context) refuseOdd(t *ir.Type) {
	if c.traitsOf(t)&(oddVector|narrowInt|wideInt) == 0 || t.Scalar().Kind == ir.ByteKind {
		return
	}
	if t.IsInteger() {
		diag.Bail(c.invalidWidth(t.Bits))
	}
	for _, part := range append([]*ir.Type{t.Elem}, t.Fields...) {
		if part != nil {
			c.refuseOdd(part)
		}
	}
	c.refuseScalable(t)
	err := c.Env.NeedsExtension(c.Pos, "vector of pointers", spvbin.ExtINTELMaskedGatherScatter)
	if !c.hasLanes(t.Len) {
		err = c.Env.NeedsLongVector(c.Pos, t)
		err.Cause += fmt.Sprintf("\nUnsupported vector type with %d elements", t.Len)
	}
	diag.Bail(err.Hint("%s; or %s", err.Remedy, legalizeHint))
}

func (c *Context) invalidWidth(bits int) *diag.Error {
	return diag.Errorf(c.Pos, diag.NeedsExtension, "InvalidBitWidth: Invalid bit width in input: %d", bits).Hint(legalizeHint)
}
