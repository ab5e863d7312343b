package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var AMDGPUInput = Pass{
	name:   "amdgpu-input",
	doc:    "map AMDGPU's kernels, address spaces and intrinsics to SPIR's",
	module: mapAMDGPU,
}

// AMDGPU's address spaces.
const (
	amdgpuFlat ir.AddrSpace = iota
	amdgpuGlobal
	_ // the region, which SPIR-V lacks
	amdgpuLocal
	amdgpuConstant
	amdgpuPrivate
	amdgpuConstant32
)

const narrowHint = "keep a flat pointer or an index in its place"

// fromAMDGPU names the metadata that marks a module which was one for amdgcn, since its conventions for calls stay.
const fromAMDGPU = "llspv.amdgpu"

func isAMDGPU(m *ir.Module) bool { return strings.HasPrefix(m.Triple, "amdgcn") }

// amdgpuMapper gives a module SPIR's address spaces.
type amdgpuMapper struct {
	*Context

	constant ir.AddrSpace      // what the constant space becomes
	narrow   map[*ir.Type]bool // see isNarrow
}

func mapAMDGPU(c *Context) {
	if !isAMDGPU(c.Module) {
		return
	}
	c.AddNamed(fromAMDGPU)
	a := &amdgpuMapper{Context: c, constant: ir.ConstantSpace, narrow: map[*ir.Type]bool{}}
	c.ReplaceConstants(a.inspectConstant)
	for _, g := range c.Vars {
		a.inspectMemory(&g.Value, g.Elem)
	}
	c.EachFunc(func(f *ir.Func) {
		for i, param := range f.Params {
			byRef := f.Attrs.OfParam(i).Get(ir.AttrByRef)
			if byRef != nil {
				a.inspectMemory(param, byRef.Type)
			}
		}
		for in := range f.Insts() {
			a.inspect(in)
		}
	})
	fields := launchFields(c.Module) // while it is known whether the module was typed
	a.mapSpaces()
	c.Triple, c.DataLayout = "spir64-unknown-unknown", target.Layout(64)
	for _, f := range c.Funcs {
		if f.CallConv() == ir.AMDGPUKernel {
			f.SetCallConv(ir.SPIRKernel)
		}
	}
	c.EachFunc(func(f *ir.Func) { c.mapAMDGPUBody(f, fields) })
	c.RemoveGlobals(func(g *ir.Global) bool { return g.Func() != nil && strings.HasPrefix(g.Name(), "llvm.amdgcn.") })
}

// inspectConstant also spells the null of a narrow pointer, which has all bits set on AMDGPU, as SPIR does.
func (a *amdgpuMapper) inspectConstant(v *ir.Value) *ir.Value {
	if v.Op == ir.IntToPtr && a.isNarrow(v.Type) && v.Args[0] == a.Int(v.Args[0].Type, -1) {
		return a.Zero(v.Type)
	}
	a.noteCast(v)
	return v
}

// inspectMemory refuses memory that others lay out, if its members would move.
func (a *amdgpuMapper) inspectMemory(v *ir.Value, t *ir.Type) {
	a.At(v)
	if !t.IsPointer() && a.isNarrow(t) {
		a.Refuse(narrowHint, "the layout of %s relies on a pointer of 32 bits, and SPIR-V's have 64", t)
	}
}

// inspect refuses what depends on a pointer's having 32 bits.
func (a *amdgpuMapper) inspect(in *ir.Value) {
	inOwnSlot := func(pointer *ir.Value, t *ir.Type) bool {
		slot := pointer.StripCasts()
		return !a.isNarrow(t) || t.IsPointer() && (slot.Op == ir.Alloca || slot.Op == ir.GlobalVar) &&
			ir.Same(slot.Elem, t)
	}
	isAddress := func(v *ir.Value) bool { return v.Op == ir.IntToPtr && a.isNarrow(v.Type) }
	a.At(in)
	if isAddress(in) || slices.ContainsFunc(in.Args, isAddress) || in.Op == ir.GetElementPtr && a.isNarrow(in.Elem) ||
		in.Op == ir.Load && !inOwnSlot(in.Args[0], in.Type) ||
		in.Op == ir.Store && !inOwnSlot(in.Args[1], in.Args[0].Type) {
		a.Refuse(narrowHint, "this %s relies on a pointer of 32 bits, and SPIR-V's have 64", in.Op)
	}
	a.noteCast(in)
}

// noteCast moves constant memory to the global space if a cast needs that: SPIR-V's generic space leaves the constant one out.
func (a *amdgpuMapper) noteCast(v *ir.Value) {
	isConstant := func(t *ir.Type) bool {
		return t.Scalar().Space == amdgpuConstant || t.Scalar().Space == amdgpuConstant32
	}
	if v.Op == ir.AddrSpaceCast && isConstant(v.Type) != isConstant(v.Args[0].Type) {
		a.constant = ir.GlobalSpace
	}
}

// isNarrow reports whether t is or holds a pointer that has 32 bits on AMDGPU.
func (a *amdgpuMapper) isNarrow(t *ir.Type) bool {
	if t.IsPointer() {
		return t.Space == amdgpuLocal || t.Space == amdgpuPrivate || t.Space == amdgpuConstant32
	}
	narrow, found := a.narrow[t]
	if !found {
		narrow = t.Elem != nil && a.isNarrow(t.Elem) || slices.ContainsFunc(t.Fields, a.isNarrow)
		a.narrow[t] = narrow
	}
	return narrow
}

func (a *amdgpuMapper) space(space ir.AddrSpace) ir.AddrSpace {
	switch space {
	case amdgpuFlat:
		return ir.GenericSpace
	case amdgpuGlobal, amdgpuLocal:
		return space
	case amdgpuConstant, amdgpuConstant32:
		return a.constant
	case amdgpuPrivate:
		return ir.PrivateSpace
	}
	a.Refuse("use the flat, global, local, constant or private one",
		"AMDGPU's address space %d has no SPIR-V storage class", space)
	return 0
}

func (a *amdgpuMapper) mapSpaces() {
	a.Typed = false
	a.mapPointers(func(t *ir.Type) *ir.Type { return a.Pointer(a.space(t.Space)) })
	for _, g := range a.Vars {
		a.At(&g.Value)
		if g.Type.Space == ir.LocalSpace && g.Init == nil {
			a.Refuse("pass it as a pointer to local memory",
				"the shared variable @%s has no size until the launch", g.Name())
		}
	}
	a.placeGenericGlobals()
}

func (c *Context) mapAMDGPUBody(f *ir.Func, fields []launchField) {
	orderBlocks(c, f)
	c.readLaunch(f, fields)
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		name, isOwn := strings.CutPrefix(string(in.Intrinsic()), "llvm.amdgcn.")
		switch {
		case isOwn:
			return b.amdgpuIntrinsic(name, in)
		case in.Op == ir.Call && in.CallConv() == ir.AMDGPUKernel:
			in.SetCallConv(ir.SPIRKernel)
		}
		return b.withGenericPointers(in)
	})
	c.Rewrote(f)
}

func (b builder) amdgpuIntrinsic(name string, in *ir.Value) *ir.Value {
	barrier := func(scope spvbin.Scope) *ir.Value { // it orders no memory; fences beside it do
		return b.core(spvbin.OpControlBarrier, b.Void, b.Int32(int(scope)), b.Int32(int(scope)), b.Int32(0))
	}
	family, axis, _ := strings.Cut(name, ".id.")
	lane, isNumber := strings.Index("xyz", axis), in.Type.IsInt(32)
	switch {
	case family == "workitem" && len(axis) == 1 && lane >= 0 && isNumber:
		return b.zext(b.launchLane(spvbin.BuiltInLocalInvocationId, lane), b.I32)
	case family == "workgroup" && len(axis) == 1 && lane >= 0 && isNumber:
		return b.zext(b.launchLane(spvbin.BuiltInWorkgroupId, lane), b.I32)
	case name == "wavefrontsize" && isNumber:
		return b.readVariable(spvbin.BuiltInSubgroupMaxSize, b.I32)
	case !in.Type.IsVoid():
	case name == "s.barrier":
		return barrier(spvbin.ScopeWorkgroup)
	case name == "wave.barrier":
		return barrier(spvbin.ScopeSubgroup)
	case name == "unreachable" || name == "sched.barrier" || name == "s.sleep" || name == "s.setprio":
		return nil
	}
	b.c.Refuse("docs/reference/passes.md lists the AMDGPU intrinsics that are translated",
		"%s has no SPIR-V form", in.Describe())
	return nil
}
