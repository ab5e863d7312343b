package logical

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const (
	resourcePrefix              = "llvm.spv.resource."
	getPointer     ir.Intrinsic = resourcePrefix + "getpointer"
)

// isBinding reports whether v is a call that makes a handle.
func isBinding(v *ir.Value) bool {
	name, ok := strings.CutPrefix(string(v.Intrinsic()), resourcePrefix)
	return ok && v.Op == ir.Call && strings.HasPrefix(strings.TrimPrefix(name, "counter"), "handlefrom")
}

// binding identifies a resource.
type binding struct {
	handle      *ir.Type
	set, number uint32 // of an implicit binding, number is its place in the source
	count       uint32 // 1 unless it is an array; 0 if the host chooses the length
	implicit    bool
}

// binder makes a global of each resource.
type binder struct {
	*Legalizer

	variables map[binding]*ir.Global
	order     []binding
}

// Resources makes a global of each resource that is used, a pointer of each buffer's handle, and a load of
// each other handle.
func (l *Legalizer) Resources() {
	r := &binder{Legalizer: l, variables: map[binding]*ir.Global{}}
	if slices.ContainsFunc(l.Vars, l.holdsHandles) || l.Lookup(constructorsName) != nil {
		r.bindConstantBuffers()
		l.dropHandleStores()
	}
	l.dropUnusedFuncs()
	l.EachFunc(func(f *ir.Func) {
		if !f.HasInst(func(in *ir.Value) bool { return vulkan.IsHandle(in.Type) }) {
			return
		}
		l.sweep(f, nil)
		made := map[*ir.Value]*ir.Value{} // a counter's call still needs that of its buffer
		l.expand(f, func(b builder, in *ir.Value) *ir.Value {
			if isBinding(in) {
				made[in] = r.handle(b, in)
			}
			return in
		})
		l.expand(f, func(b builder, in *ir.Value) *ir.Value { return r.useBuffer(b, in, made) })
		l.sweep(f, nil)
	})
	r.numberBindings()
}

// parse returns the resource that a call makes a handle of, its name, and the index if it is in an array.
func (r *binder) parse(call *ir.Value) (key binding, name string, index *ir.Value) {
	args, kind := call.CallArgs(), strings.TrimPrefix(string(call.Intrinsic()), resourcePrefix)
	number := func(i int) uint32 {
		if i >= len(args) || args[i].Op != ir.ConstInt {
			r.Refuse("bind the resource where it is declared",
				"the set, binding and count of a resource must be constants")
		}
		return uint32(args[i].Bits())
	}
	key = binding{handle: call.Type, implicit: strings.HasSuffix(kind, "implicitbinding")}
	if strings.HasPrefix(kind, "counter") {
		number(2)
		if !isBinding(args[0]) {
			r.Refuse(tracingHint, "the buffer that a counter belongs to is not known")
		}
		main, name, index := r.parse(args[0])
		key.number, key.set, key.count = number(1), number(2), main.count
		if !key.implicit {
			key.number, key.set = key.set, key.number
		}
		return key, name + ".counter", index
	}
	key.set, key.number, key.count = number(0), number(1), number(2)
	if key.implicit {
		key.number, key.set = key.set, key.number
	}
	if int32(key.count) < 0 {
		key.count = 0
	}
	if len(args) < 4 || !args[3].Type.IsInteger() {
		r.Refuse("call it as clang does", "%s has no index", call.Describe())
	}
	g := args[len(args)-1].StripCasts().Global()
	if g != nil && g.Init != nil {
		name, _, _ = strings.Cut(g.Init.Data(), "\x00")
	}
	return key, name, args[3]
}

// contents returns what a buffer holds, and where.
func (l *Legalizer) contents(handle *ir.Type) (*ir.Type, ir.AddrSpace) {
	if len(handle.Fields) == 1 && len(handle.Ints) == 2 {
		space, _ := vulkan.SpaceOf(spvbin.StorageClass(handle.Ints[0]))
		if space == vulkan.StorageSpace || space == vulkan.UniformSpace {
			return handle.Fields[0], space
		}
	}
	l.Refuse("give it its contents, the StorageBuffer or Uniform class, and whether it is writable",
		"%s is not a buffer's type", handle)
	return nil, 0
}

func isBytes(t *ir.Type) bool { return t.Kind == ir.ArrayKind && t.Len == 0 && t.Elem.IsInt(8) }

func (r *binder) variable(key binding, name string) *ir.Global {
	g := r.variables[key]
	if g != nil {
		return g
	}
	t, space := key.handle, vulkan.HandleSpace
	if !vulkan.IsHandle(t) {
		r.Refuse("bind a buffer, an image or a sampler", "%s is not a resource's type", t)
	}
	if t.Name == vulkan.BufferType {
		t, space = r.contents(t)
		if isBytes(t) {
			t = r.Array(r.I32, 0)
		}
		t = r.explicit(t)
		if t.Kind != ir.StructKind {
			t = r.Struct(false, t)
		}
	}
	if key.count != 1 {
		t = r.Array(t, uint64(key.count))
	}
	g = r.NewGlobal(ir.GlobalVar, cmp.Or(strings.TrimPrefix(name, "llvm."), "resource"), t, space)
	g.Pos, r.variables[key], r.order = r.Pos, g, append(r.order, key)
	if space == vulkan.StorageSpace && key.handle.Ints[1] == 0 {
		vulkan.Decorate(r.Module, &g.Value, spvbin.DecorationNonWritable)
	}
	return g
}

// handle adds the pointer or the load that stands for a call that makes a handle.
func (r *binder) handle(b builder, call *ir.Value) *ir.Value {
	key, name, index := r.parse(call)
	g := r.variable(key, name)
	v := &g.Value
	if key.count != 1 {
		v = vulkan.Chain(b.Builder, g.Elem, v, index)
	}
	if g.Type.Space == vulkan.HandleSpace {
		return b.Load(key.handle, v, 0)
	}
	return v
}

// useBuffer rewrites an instruction for handles of buffers that are pointers.
func (r *binder) useBuffer(b builder, in *ir.Value, made map[*ir.Value]*ir.Value) *ir.Value {
	if isBinding(in) {
		return made[in]
	}
	handle := in.Type
	if handle.Name == vulkan.BufferType && (in.Op == ir.Phi || in.Op == ir.Select || in.Op == ir.Freeze) {
		_, space := r.contents(handle)
		in.Type = b.Pointer(space)
		for i, arg := range in.Args {
			if arg.Type == handle && arg.IsConstant() {
				in.Args[i] = b.Poison(in.Type)
			}
		}
	}
	operation, ok := strings.CutPrefix(string(in.Intrinsic()), resourcePrefix)
	if !ok || len(in.Elem.Fields) == 0 || in.Elem.Fields[0].Name != vulkan.BufferType {
		return in
	}
	args := in.CallArgs()
	if !args[0].Type.IsPointer() {
		r.Refuse(tracingHint, "a buffer that comes from %s has no logical form", args[0].Describe())
	}
	contents, _ := r.contents(in.Elem.Fields[0])
	return b.bufferOperation(in, operation, contents)
}

func (b builder) bufferOperation(in *ir.Value, operation string, contents *ir.Type) *ir.Value {
	args := in.CallArgs()
	indexes := operation == "getpointer" && len(args) == 2 && args[1].Type.IsInt(32) && in.Type.IsPointer()
	switch {
	case operation == "getbasepointer" && in.Type.IsPointer():
		return args[0]
	case indexes && contents.Kind == ir.ArrayKind:
		return b.GEP(0, b.l.explicit(contents.Elem), args[0], b.Inst(ir.ZExt, b.I64, args[1]))
	case indexes && args[1].Op == ir.ConstInt && contents.Name == vulkan.LayoutType &&
		args[1].Bits()+1 < uint64(len(contents.Ints)):
		return b.shifted(args[0], int64(contents.Ints[1+args[1].Bits()]))
	case indexes && args[1].Op == ir.ConstInt && args[1].Bits() < contents.NumMembers():
		return b.shifted(args[0], b.l.offsetOf(contents, int(args[1].Bits())))
	case operation == "getdimensions.x" && in.Type.IsInt(32):
		length := b.op(spvbin.OpArrayLength, b.I32, args[0], b.Int32(0))
		if isBytes(contents) {
			return b.by(ir.Mul, length, 4)
		}
		return length
	case operation == "updatecounter" && len(args) == 2 && args[1].Op == ir.ConstInt && in.Type.IsInt(32):
		step := args[1].Signed()
		old := b.atomic(spvbin.OpAtomicIAdd, args[0], b.Int(b.I32, step))
		return b.by(ir.Add, old, min(step, 0)) // a decrement gives the new count
	}
	b.l.Refuse("call it as clang does", "%s has no SPIR-V form on a buffer of %s", in.Describe(), contents)
	return nil
}

// bindConstantBuffers replaces the globals that stand for members of a cbuffer, which !hlsl.cbs lists after its handle.
func (r *binder) bindConstantBuffers() {
	lists := r.NamedOps("hlsl.cbs")
	if len(lists) == 0 {
		return
	}
	stored, members := r.storedHandles(), map[*ir.Value]*ir.Value{}
	for _, list := range lists {
		if list.At(0) == nil || list.At(0).Value() == nil {
			continue
		}
		call := stored[slot{root: list.At(0).Value()}]
		if call == nil || call.Type.Name != vulkan.BufferType {
			continue // a member that is used is refused for its lack of a binding
		}
		r.At(call)
		key, name, _ := r.parse(call)
		g := r.variable(key, name)
		block, next := g.Elem, 1
		for i, field := range block.Fields {
			if vulkan.IsPadding(field) {
				continue
			}
			md := list.At(next)
			if md != nil && md.Value() != nil && md.Value().Op == ir.GlobalVar {
				at := r.Int(r.I64, r.offsetOf(block, i))
				members[md.Value()] = r.Expr(ir.Value{Op: ir.GetElementPtr, Type: g.Type.Plain(), Elem: r.I8,
					Args: []*ir.Value{&g.Value, at}})
			}
			next++
		}
	}
	r.Named = slices.DeleteFunc(r.Named, func(named *ir.NamedMetadata) bool { return named.Name == "hlsl.cbs" })
	r.ReplaceConstants(func(c *ir.Value) *ir.Value { return cmp.Or(members[c], c) })
}

// numberBindings decorates the resources. In the order of the source, each implicit one takes the first free
// binding of its set.
func (r *binder) numberBindings() {
	type point struct{ set, number uint32 }
	taken, given, next := map[point]bool{}, map[point]uint32{}, map[uint32]uint32{}
	for _, key := range r.order {
		taken[point{key.set, key.number}] = taken[point{key.set, key.number}] || !key.implicit
	}
	slices.SortStableFunc(r.order, func(a, b binding) int { return cmp.Compare(a.number, b.number) })
	for _, key := range r.order {
		number := key.number
		if key.implicit {
			var seen bool
			number, seen = given[point{key.set, key.number}]
			if !seen {
				for number = next[key.set]; taken[point{key.set, number}]; {
					number++
				}
				given[point{key.set, key.number}], next[key.set] = number, number+1
			}
		}
		vulkan.Decorate(r.Module, &r.variables[key].Value, spvbin.DecorationDescriptorSet, key.set)
		vulkan.Decorate(r.Module, &r.variables[key].Value, spvbin.DecorationBinding, number)
	}
}
