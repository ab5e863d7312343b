package lower

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/spvbin"
)

var amdgpuInput = Pass{Name: "amdgpu-input", Doc: "map AMDGPU's kernels, address spaces and intrinsics to SPIR's", module: mapAMDGPU}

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

// spaceMapper gives every type of a module SPIR's address spaces.
type spaceMapper struct {
	*Context

	constant ir.AddrSpace // what the constant space becomes
	done     []*ir.Type   // by ID
	narrow   []bool       // by ID: the type holds a pointer that is wider in SPIR
}

func mapAMDGPU(c *Context) {
	if !isAMDGPU(c.Module) {
		return
	}
	s := &spaceMapper{Context: c, constant: ir.ConstantSpace, done: make([]*ir.Type, len(c.Types())), narrow: make([]bool, len(c.Types()))}
	c.ReplaceConstants(func(v *ir.Value) *ir.Value { s.noteCast(v); return v })
	for _, f := range c.Funcs {
		for in := range f.Insts() {
			s.noteCast(in)
		}
	}
	s.mapModule()
	c.Triple, c.DataLayout = "spir64-unknown-unknown", target.Layout(64)
	for _, f := range slices.Clone(c.Funcs) {
		if f.CallConv == ir.AMDGPUKernel {
			f.CallConv = ir.SPIRKernel
		}
		if !f.IsDeclaration() {
			c.mapAMDGPUBody(f)
		}
	}
	c.RemoveGlobals(func(g *ir.Global) bool { return g.Func() != nil && strings.HasPrefix(g.Name, "llvm.amdgcn.") })
}

// noteCast moves constant memory to the global space if a cast needs that: SPIR-V's generic space leaves the constant one out.
func (s *spaceMapper) noteCast(v *ir.Value) {
	isConstant := func(t *ir.Type) bool {
		return t.Scalar().Space == amdgpuConstant || t.Scalar().Space == amdgpuConstant32
	}
	if v.Op == ir.AddrSpaceCast && isConstant(v.Type) != isConstant(v.Args[0].Type) {
		s.constant = ir.GlobalSpace
	}
}

func (s *spaceMapper) space(space ir.AddrSpace) ir.AddrSpace {
	switch space {
	case amdgpuFlat:
		return ir.GenericSpace
	case amdgpuGlobal, amdgpuLocal:
		return space
	case amdgpuConstant, amdgpuConstant32:
		return s.constant
	case amdgpuPrivate:
		return ir.PrivateSpace
	}
	s.Refuse("use the flat, global, local, constant or private one", "AMDGPU's address space %d has no SPIR-V storage class", space)
	return 0
}

func (s *spaceMapper) mapType(t *ir.Type) *ir.Type {
	if t == nil || int(t.ID) >= len(s.done) {
		return t
	}
	if s.done[t.ID] != nil {
		return s.done[t.ID]
	}
	switch {
	case t.IsPointer():
		s.done[t.ID], s.narrow[t.ID] = s.Pointer(s.space(t.Space)), t.Space == amdgpuLocal || t.Space >= amdgpuPrivate
		return s.done[t.ID]
	case t.Identified:
		s.done[t.ID] = t
	default:
		s.done[t.ID] = s.MapParts(t, s.mapType)
	}
	fields := slices.Clone(t.Fields)
	for i, part := range append(slices.Clip(fields), t.Elem) {
		if mapped := s.mapType(part); i < len(fields) {
			fields[i] = mapped
		}
		s.narrow[t.ID] = s.narrow[t.ID] || part != nil && t.Kind != ir.FuncKind && int(part.ID) < len(s.narrow) && s.narrow[part.ID]
	}
	if t.Identified && !t.Opaque {
		t.SetBody(t.Packed, fields)
	}
	return s.done[t.ID]
}

func (s *spaceMapper) isNarrow(t *ir.Type) bool {
	s.mapType(t)
	return t != nil && int(t.ID) < len(s.narrow) && s.narrow[t.ID]
}

func (s *spaceMapper) mapModule() {
	for _, f := range s.Funcs {
		s.checkWidths(f)
	}
	s.Typed = false
	outside := map[*ir.Value]*ir.Type{} // the globals that are not where their users expect them
	for g := range s.Globals() {
		s.Pos = g.Pos
		flat := g.Type.Space == amdgpuFlat
		if s.mapValue(&g.Value); g.Func() != nil {
			g.Type = s.Pointer(ir.PrivateSpace)
		} else if flat && g.Op == ir.GlobalVar {
			outside[&g.Value], g.Type = g.Type, s.Pointer(ir.GlobalSpace)
		}
		if g.Type.Space == ir.LocalSpace && g.Op == ir.GlobalVar && g.Init == nil {
			s.Refuse("pass it as a pointer to local memory", "the shared variable @%s has no size until the launch", g.Name)
		}
	}
	for _, f := range s.Funcs {
		for _, param := range f.Params {
			s.mapValue(param)
		}
		for in := range f.Insts() {
			s.mapValue(in)
		}
	}
	s.ReplaceConstants(func(v *ir.Value) *ir.Value {
		if generic := outside[v]; generic != nil {
			return s.Expr(ir.Value{Op: ir.AddrSpaceCast, Type: generic, Args: []*ir.Value{v}})
		}
		return s.mapConstant(v)
	})
}

// checkWidths refuses what depends on a pointer's having 32 bits, which the local and private ones have on AMDGPU.
func (s *spaceMapper) checkWidths(f *ir.Func) {
	s.Pos = f.Pos
	defer diag.Within(f.Name, &s.Pos)
	for in := range f.Insts() {
		s.Pos = in.Pos
		inOwnSlot := func(pointer *ir.Value, t *ir.Type) bool {
			slot := pointer.StripCasts()
			return !s.isNarrow(t) || t.IsPointer() && (slot.Op == ir.Alloca || slot.Op == ir.GlobalVar) && ir.Same(slot.Elem, t)
		}
		if in.Op == ir.IntToPtr && s.isNarrow(in.Type) || in.Op == ir.Load && !inOwnSlot(in.Args[0], in.Type) ||
			in.Op == ir.Store && !inOwnSlot(in.Args[1], in.Args[0].Type) || in.Op == ir.GetElementPtr && s.isNarrow(in.Elem) {
			s.Refuse("keep a flat pointer or an index in its place", "this %s relies on a pointer of 32 bits, and SPIR-V's have 64", in.Op)
		}
	}
}

func (s *spaceMapper) mapValue(v *ir.Value) {
	v.Type, v.Elem = s.mapType(v.Type), s.mapType(v.Elem)
	if v.Attrs == nil {
		return
	}
	v.Attrs = v.Attrs.Clone(0)
	for i, set := range v.Attrs.Params {
		for _, attr := range set {
			if attr.Type != nil {
				attr.Type = s.mapType(attr.Type)
				v.Attrs.Params[i] = v.Attrs.Params[i].With(attr)
			}
		}
	}
}

func (s *spaceMapper) mapConstant(v *ir.Value) *ir.Value {
	if v.IsGlobal() || v.Op == ir.InlineAsm {
		return v
	}
	switch t := s.mapType(v.Type); {
	case v.Op == ir.AddrSpaceCast && v.Args[0].Type == t:
		return v.Args[0]
	case len(v.Args) > 0:
		return s.WithParts(v, t, s.mapType(v.Elem), v.Args)
	case t == v.Type:
		return v
	case v.Op == ir.ConstZero:
		return s.Zero(t)
	default:
		return s.Undef(t)
	}
}

func (c *Context) mapAMDGPUBody(f *ir.Func) {
	defer diag.Within(f.Name, &c.Pos)
	c.expand(f, readLaunch)
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		switch name, isOwn := strings.CutPrefix(string(in.Intrinsic()), "llvm.amdgcn."); {
		case isOwn:
			return b.amdgpuIntrinsic(name, in)
		case in.Op == ir.Alloca && in.Type.Space != ir.PrivateSpace:
			own := b.Append(f.Clone(in))
			own.Type = b.Pointer(ir.PrivateSpace)
			return b.Cast(ir.AddrSpaceCast, own, in.Type)
		case in.Op == ir.AddrSpaceCast && in.Type == in.Args[0].Type:
			return in.Args[0]
		case in.Op == ir.Call && in.CallConv == ir.AMDGPUKernel:
			in.CallConv = ir.SPIRKernel
		}
		return in
	})
	for i, param := range f.Params {
		if byref := f.Attrs.OfParam(i).Get(ir.AttrByRef); byref != nil && isKernel(f) {
			c.passByValue(f, param, byref.Type)
		}
	}
	c.rewrote(f)
}

// passByValue makes a kernel's argument that AMDGPU keeps in constant memory a private copy, as SPIR has it.
func (c *Context) passByValue(f *ir.Func, param *ir.Value, t *ir.Type) {
	private := c.Pointer(ir.PrivateSpace)
	derived := make([]bool, f.NumValues())
	derived[param.ID], param.Type = true, private
	for _, block := range ir.NewGraph(f).Order {
		for _, in := range block.Insts {
			switch at := slices.IndexFunc(in.Args, func(v *ir.Value) bool { return v.IsLocal() && derived[v.ID] }); {
			case at < 0, in.Op == ir.Load, in.Op == ir.AddrSpaceCast && in.Type.Space == ir.GenericSpace:
			case in.Op == ir.GetElementPtr && in.Type.IsPointer():
				derived[in.ID], in.Type = true, private
			case in.Intrinsic() == "llvm.memcpy" && at == 2:
				args := in.CallArgs()
				in.Elem = c.FuncType(c.Void, []*ir.Type{args[0].Type, private, args[2].Type, c.I1}, false)
				in.Args[0] = &c.DeclareIntrinsic("llvm.memcpy", in.Elem, in.Elem.Fields[:3]...).Value
			default:
				diag.Bail(diag.Errorf(in.Pos, diag.Unsupported, "%s on a kernel's byref argument has no SPIR-V form", in.Describe()).
					Hint("copy the argument to a local variable first"))
			}
		}
	}
	types := slices.Clone(f.Elem.Fields)
	types[param.Bits] = private
	f.Elem, f.Attrs = c.FuncType(f.Result(), types, false), f.Attrs.Clone(0)
	f.Attrs.Params[param.Bits] = f.Attrs.Params[param.Bits].Without(ir.AttrByRef).With(ir.Attr{Kind: ir.AttrByVal, Type: t})
}

func (b builder) amdgpuIntrinsic(name string, in *ir.Value) *ir.Value {
	barrier := func(scope spvbin.Scope) *ir.Value { // it orders no memory; fences beside it do
		return b.core(spvbin.OpControlBarrier, b.Void, b.Int32(int(scope)), b.Int32(int(scope)), b.Int32(0))
	}
	family, axis, _ := strings.Cut(name, ".id.")
	lane, isNumber := strings.Index("xyz", axis), in.Type.IsInt(32)
	switch {
	case family == "workitem" && len(axis) == 1 && lane >= 0 && isNumber:
		return b.launchLane(spvbin.BuiltInLocalInvocationId, lane, b.I32)
	case family == "workgroup" && len(axis) == 1 && lane >= 0 && isNumber:
		return b.launchLane(spvbin.BuiltInWorkgroupId, lane, b.I32)
	case name == "wavefrontsize" && isNumber:
		return b.Load(b.I32, &builtin.Variable(b.Module, spvbin.BuiltInSubgroupMaxSize, b.I32).Value, b.Layout().Align(b.I32))
	case !in.Type.IsVoid():
	case name == "s.barrier":
		return barrier(spvbin.ScopeWorkgroup)
	case name == "wave.barrier":
		return barrier(spvbin.ScopeSubgroup)
	case name == "unreachable" || name == "sched.barrier" || name == "s.sleep" || name == "s.setprio":
		return nil
	}
	b.c.Refuse("docs/passes.md lists the AMDGPU intrinsics that are translated", "%s has no SPIR-V form", in.Describe())
	return nil
}
