package release

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

func (c *converter) fitGlobal(g *ir.Global) {
	c.pos = g.Pos
	f := g.Func()
	if f != nil {
		c.fitAttrsOf(&g.Value, f.Result(), f.Params)
	} else {
		g.Attrs = c.attrs.apply(g.Attrs)
	}
	if g.Sanitizer&ir.SanitizeMemtag != 0 {
		c.require(15, "tagged variables such as @%s", g.Name())
	}
	if g.Sanitizer != 0 && c.lacks(15) {
		g.Sanitizer = 0
	}
	if g.CodeModel != 0 {
		c.require(18, "code model for one variable, as @%s has", g.Name())
	}
	c.fitStatic(g.Init)
}

func (c *converter) fitFunc(f *ir.Func) {
	c.function, c.pos = f.Name(), f.Pos
	if f.PreferredAlign != 0 && c.lacks(23) {
		f.PreferredAlign = 0
	}
	c.fitStatic(f.Prefix)
	c.fitStatic(f.Prologue)
	c.fitStatic(f.Personality)
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			c.pos = in.Pos
			c.fitInst(in)
		}
	}
	if c.callBrResults {
		c.callBrResults = false
		c.fitCallBrResults(f)
	}
}

func (c *converter) fitInst(in *ir.Value) {
	if in.Flags != 0 {
		in.Flags = c.fitFlags(in)
	}
	if in.Loc != nil {
		at := in.Loc.Location()
		c.note(keyInstruction, at.AtomGroup != 0 || at.AtomRank != 0)
	}
	if in.Meta() != nil {
		c.fitAttachments(in)
	}
	for _, arg := range in.Args {
		if isCompound(arg) && c.inspect(arg) == removed {
			c.met |= removedExpression
		}
	}
	c.note(mmxValue, in.Type.Kind == ir.X86MMXKind)
	switch in.Op {
	case ir.Call, ir.Invoke, ir.CallBr:
		c.fitCall(in)
	case ir.Alloca:
		if in.Type.Space != c.m.Layout().AllocaSpace {
			c.require(15, "alloca outside the address space that the data layout gives the stack")
		}
	case ir.PtrToAddr:
		if c.lacks(ptrToAddrSince) {
			in.Op = ir.PtrToInt
		}
	case ir.AtomicRMW:
		c.fitAtomicRMW(in)
	case ir.Load, ir.Store:
		if in.Order() != ir.NotAtomic && (in.Type.IsVector() || in.Op == ir.Store && in.Args[0].Type.IsVector()) {
			c.require(22, "atomic %s of a vector", in.Op)
		}
	}
}

func (c *converter) fitCall(call *ir.Value) {
	const lastWithKernelCalls, metadataInBundlesSince = 20, 20
	if call.Attrs != nil {
		c.fitAttrsOf(call, call.Type, call.CallArgs())
	}
	if (call.CallConv() == ir.SPIRKernel || call.CallConv() == ir.AMDGPUKernel) && c.target > lastWithKernelCalls {
		c.refuseRemoved(lastWithKernelCalls, "calls to kernels")
	}
	if len(call.Args) == 2 && call.Args[1].Op != ir.Alloca && call.Intrinsic().IsLifetime() {
		c.met |= strayMarker
	}
	if call.Bundles() != nil && slices.ContainsFunc(call.Args[1+len(call.CallArgs()):], isMetadata) {
		c.require(metadataInBundlesSince, "metadata in an operand bundle")
	}
	asm := call.Args[0].Asm()
	if asm != nil && call.Op == ir.CallBr {
		c.fitCallBr(call, asm)
	}
}

func isMetadata(v *ir.Value) bool { return v.Op == ir.MetadataValue }

// fitCallBr checks how assembly names its targets: as arguments up to LLVM 14, and then by constraints.
func (c *converter) fitCallBr(call *ir.Value, asm *ir.Asm) {
	if slices.ContainsFunc(slices.Collect(asm.Entries()), ir.Constraint.IsLabel) {
		c.require(15, "callbr with label constraints")
	} else if call.Args[len(call.Args)-2].Op == ir.Label && c.target > First {
		c.refuseRemoved(First, "callbr with its targets as arguments")
	}
	c.callBrResults = c.callBrResults || !call.Type.IsVoid()
}

// fitCallBrResults checks for a use of a callbr's result on an indirect path, where it once had no value.
func (c *converter) fitCallBrResults(f *ir.Func) {
	graph := ir.NewGraph(f)
	for _, block := range f.Blocks {
		for _, in := range block.Insts {
			for i, arg := range in.Args {
				if arg.Op != ir.CallBr {
					continue
				}
				direct := arg.Args[slices.IndexFunc(arg.Args, func(v *ir.Value) bool { return v.Op == ir.Label })].Block()
				if !graph.Dominates(direct, block) &&
					(in.Op != ir.Phi || !graph.Dominates(direct, in.Args[i+1].Block())) {
					c.pos = in.Pos
					c.require(17, "result of a callbr on an indirect path")
				}
			}
		}
	}
}

// ptrToAddrSince is the first release with ptrtoaddr. Before, ptrtoint gives the same number and only promises less.
const ptrToAddrSince = 22

// fitFlags returns the flags of an instruction or constant expression that the target has. All the others are hints.
func (c *converter) fitFlags(v *ir.Value) ir.Flags {
	var since ir.Release
	var flags ir.Flags
	switch v.Op {
	case ir.Or, ir.ZExt:
		since, flags = 18, ir.Disjoint|ir.NonNeg
	case ir.Trunc, ir.GetElementPtr:
		since, flags = 19, ir.NUW|ir.NSW|ir.NUSW
	case ir.ICmp, ir.FPTrunc, ir.FPExt:
		since, flags = 20, ir.SameSign|ir.FastMath
	case ir.Call, ir.Phi, ir.Select:
		if v.Type.Kind == ir.StructKind {
			since, flags = 20, ir.FastMath
		}
	case ir.UIToFP, ir.SIToFP:
		since, flags = 23, ir.FastMath
		if v.Flags.Has(ir.NonNeg) && c.lacks(19) {
			return v.Flags &^ (ir.NonNeg | ir.FastMath)
		}
	}
	if v.Flags.Has(flags) && c.lacks(since) {
		return v.Flags &^ flags
	}
	return v.Flags
}

func (c *converter) fitAtomicRMW(in *ir.Value) {
	since := in.RMW().Since()
	switch {
	case in.Flags.Has(ir.Elementwise) || in.Type.IsVector() && !in.RMW().IsFloat():
		since = 23
	case in.Type.IsVector():
		since = max(since, 19)
	case in.Type.IsPointer():
		since = max(since, 15)
	}
	if since > First {
		c.require(since, "atomicrmw %s on %s", in.RMW(), in.Type)
	}
}
