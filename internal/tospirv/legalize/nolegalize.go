package legalize

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const legalizeHint = "translate without --no-legalize, and without LLSPV_NO_LEGALIZE"

// NoLegalize refuses what later passes would emulate, for a user who wants no emulation.
var NoLegalize = Pass{
	name:    "no-legalize",
	doc:     "refuse the types and atomic operations that SPIR-V lacks",
	enabled: func(env *target.Env) bool { return env.NoLegalize },
	module:  refuseEmulated,
}

func refuseEmulated(c *Context) {
	for _, g := range c.Vars {
		c.Pos = g.Pos
		c.refuseOdd(g.Elem)
	}
	hasOddValues := c.firesIn(&trigger{traits: oddType})
	hasOddMemory := c.firesIn(&oddMemory)
	for _, f := range c.Funcs {
		if hasOddValues(f) || hasOddMemory(f) {
			c.Within(f, c.refuseOddTypes)
		}
		c.Within(f, c.refuseOddAtomics)
	}
}

func (c *Context) refuseOddAtomics(f *ir.Func) {
	for in := range f.Insts() {
		if in.Op == ir.AtomicRMW && atomicOpcodes[in.RMW()] == spvbin.OpNop {
			err := diag.New(in.Pos, diagnostic.AtomicOperation, "SPIR-V has no instruction for atomicrmw %s", in.RMW())
			diag.Bail(err.With(diag.Facts{Subject: in.RMW().String()}).Hint(legalizeHint))
		}
	}
}

func (c *Context) refuseOddTypes(f *ir.Func) {
	c.refuseOdd(f.Elem)
	for in := range f.Insts() {
		if in.Intrinsic().IsDebug() || saturates(in) {
			continue
		}
		c.Pos = in.Pos
		c.refuseOdd(in.Type)
		if in.Elem != nil {
			c.refuseOdd(in.Elem)
		}
		widens := in.Op == ir.SExt || in.Op == ir.ZExt
		for _, arg := range in.Args {
			if !widens || !saturates(arg) {
				c.refuseOdd(arg.Type)
			}
		}
	}
}

// saturates reports whether v is a saturating conversion to an integer. If that is only widened, its
// width is just a range to clamp to, and no integer of the width is emulated.
func saturates(v *ir.Value) bool {
	return v.IsInst() && (v.Intrinsic() == "llvm.fptosi.sat" || v.Intrinsic() == "llvm.fptoui.sat")
}

// refuseOdd lets empty arrays and byte types pass.
func (c *Context) refuseOdd(t *ir.Type) {
	if c.traitsOf(t)&(oddVector|narrowInt|wideInt) == 0 || t.Scalar().Kind == ir.ByteKind {
		return
	}
	if t.IsInteger() {
		diag.Bail(target.NeedsIntegerWidth(c.Pos, t.Bits).Hint(legalizeHint))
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
	}
	diag.Bail(err.Hint("%s; or %s", err.Remedy, legalizeHint))
}
