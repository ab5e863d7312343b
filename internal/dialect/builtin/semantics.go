package builtin

import (
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Semantics returns the memory semantics of one of LLVM's orderings, which cover every kind of memory.
func Semantics(order ir.Ordering) spvbin.MemorySemantics {
	if order < ir.OrderAcquire {
		return relaxed
	}
	return acquire<<(order-ir.OrderAcquire) | spvbin.MemorySemantics(fenceBits)
}

// memoryOf returns the memory that a pointer can reach, which is all that an atomic function of OpenCL C orders.
func memoryOf(space ir.AddrSpace) spvbin.MemorySemantics {
	var semantics spvbin.MemorySemantics
	if space == ir.LocalSpace || space == ir.GenericSpace {
		semantics |= spvbin.MemorySemanticsWorkgroupMemory
	}
	if space == ir.GlobalSpace || space >= ir.GenericSpace && space <= ir.HostSpace {
		semantics |= spvbin.MemorySemanticsCrossWorkgroupMemory
	}
	return semantics
}

const (
	relaxed        = spvbin.MemorySemantics(0)
	acquire        = spvbin.MemorySemanticsAcquire
	release        = spvbin.MemorySemanticsRelease
	acquireRelease = spvbin.MemorySemanticsAcquireRelease
	sequential     = spvbin.MemorySemanticsSequentiallyConsistent
	orderBits      = uint32(acquire | release | acquireRelease | sequential)
	fenceBits      = uint32(spvbin.MemorySemanticsWorkgroupMemory | spvbin.MemorySemanticsCrossWorkgroupMemory | spvbin.MemorySemanticsImageMemory)
)

// mapping translates an enumeration between OpenCL C and SPIR-V. For a value
// that is only known at run time it becomes a function, under the name that llvm-spirv gives it.
type mapping struct {
	function   string
	mask       uint32 // if not zero, the bits that count
	pairs      [][2]uint32
	safest     uint32 // the key that stands in for one that is not listed
	exhaustive bool   // a valid module has no other key
}

var (
	scopeToSPIRV = mapping{
		function: "__translate_ocl_memory_scope", pairs: [][2]uint32{{0, 4}, {1, 2}, {2, 1}, {3, 0}, {4, 3}}, safest: 2,
	}
	scopeToOpenCL = mapping{
		function: "__translate_spirv_memory_scope", pairs: [][2]uint32{{4, 0}, {2, 1}, {1, 2}, {0, 3}, {3, 4}},
		safest:     1,
		exhaustive: true,
	}
	orderToSPIRV = mapping{
		function: "__translate_ocl_memory_order", pairs: [][2]uint32{{0, 0}, {2, 2}, {3, 4}, {4, 8}, {5, 16}},
		safest: 5,
	}
	orderToOpenCL = mapping{
		function: "__translate_spirv_memory_order", mask: orderBits,
		pairs: [][2]uint32{{0, 0}, {2, 2}, {4, 3}, {8, 4}, {16, 5}}, safest: 16,
		exhaustive: true,
	}
	fenceToOpenCL = mapping{
		function: "__translate_spirv_memory_fence", mask: fenceBits, safest: fenceBits, exhaustive: true,
		pairs: [][2]uint32{{0x100, 1}, {0x200, 2}, {0x300, 3}, {0x800, 4}, {0x900, 5}, {0xa00, 6}, {0xb00, 7}, {0, 0}},
	}
)

func (mp *mapping) apply(key uint32) uint32 {
	if mp.mask != 0 {
		key &= mp.mask
	}
	at := slices.IndexFunc(mp.pairs, func(pair [2]uint32) bool { return pair[0] == key })
	if at >= 0 {
		return mp.pairs[at][1]
	}
	return mp.apply(mp.safest)
}

// helpers holds the functions that a run has added to the module.
type helpers struct{ functions map[*mapping]*ir.Func }

func (h *helpers) translate(b *ir.Builder, mp *mapping, v *ir.Value) *ir.Value {
	key, ok := v.Uint()
	if ok {
		return b.Int32(int(mp.apply(uint32(key))))
	}
	if h.functions[mp] == nil {
		if h.functions == nil {
			h.functions = map[*mapping]*ir.Func{}
		}
		h.functions[mp] = mp.define(b.Module)
	}
	return b.Call(h.functions[mp], v)
}

// keyOf returns k if v is a call that computes the mapping of k, and otherwise nil. The callee's body decides.
func (x *raising) keyOf(mp *mapping, v *ir.Value) *ir.Value {
	callee := v.Callee()
	if callee == nil || len(v.Args) != 2 || v.Args[1].Type != x.I32 || x.raiser.style.Table == nil {
		return nil
	}
	table := x.raiser.style.Table(callee)
	differs := func(pair [2]uint32) bool {
		value, listed := table[pair[0]]
		return !listed || value != pair[1]
	}
	if len(table) != len(mp.pairs) || slices.ContainsFunc(mp.pairs, differs) {
		return nil
	}
	return v.Args[1]
}

// translate applies mp to v, or undoes the call that applied its inverse. The inverse may be nil.
func (x *raising) translate(mp, inverse *mapping, v *ir.Value) *ir.Value {
	if inverse != nil {
		key := x.keyOf(inverse, v)
		if key != nil {
			return key
		}
	}
	v = x.raiser.helpers.translate(x.Builder, mp, v)
	if v.IsInst() {
		x.name(v, nil, "call")
	}
	return v
}

func (mp *mapping) define(m *ir.Module) *ir.Func {
	f := m.NewFunc(mp.function, m.FuncType(m.I32, []*ir.Type{m.I32}, false), 0)
	f.Linkage = ir.Private
	f.SetCallConv(ir.SPIRFunc)
	f.DSOLocal = true
	b, key, exit := ir.NewBuilder(f), f.Params[0], f.NewBlock("exit")
	b.Start(f.NewBlock("entry"))
	result := b.Alloca(m.I32, ir.AlignOf(4))
	key.SetName("key")
	result.SetName("result")
	if mp.mask != 0 {
		key = b.Binary(ir.And, b.Int32(int(mp.mask)), key)
		key.SetName("key.masked")
	}
	choice := b.Inst(ir.Switch, m.Void, key, nil)
	if mp.exhaustive {
		b.Start(f.NewBlock("default"))
		b.Inst(ir.Unreachable, m.Void)
		choice.Args[1] = &b.Block.Value
	}
	for _, pair := range mp.pairs {
		block := f.NewBlock("case." + strconv.Itoa(int(pair[0])))
		choice.Args = append(choice.Args, b.Int32(int(pair[0])), &block.Value)
		if pair[0] == mp.safest && !mp.exhaustive {
			choice.Args[1] = &block.Value
		}
		b.Start(block)
		b.Store(b.Int32(int(pair[1])), result, result.Align)
		b.Br(exit)
	}
	b.Start(exit)
	value := b.Load(m.I32, result, result.Align)
	value.SetName("retVal")
	b.Ret(value)
	return f
}

// ordered returns the semantics operand of an atomic function whose argument i is the memory_order.
func ordered(i int) operand { return operand{source: fromSemantics, arg: i, flags: none} }

// withOrder is ordered for a function that has one order only.
func withOrder(order spvbin.MemorySemantics) operand {
	return operand{source: fromSemantics, arg: none, flags: none, value: uint32(order)}
}

// fencing returns the semantics operand of a function whose first argument is the fence flags.
func fencing(o operand) operand {
	o.flags = 0
	return o
}

func fixedScope(scope spvbin.Scope) operand {
	return operand{source: fromFixedScope, value: uint32(scope)}
}

func (c *lowering) semantics(o operand) *ir.Value {
	order := c.Int32(int(o.value))
	if o.arg != none {
		order = c.lowerer.helpers.translate(c.Builder, &orderToSPIRV, c.args[o.arg])
	}
	if o.flags == none {
		return c.fold(ir.Or, order, c.Int32(int(memoryOf(c.args[0].Type.Space))))
	}
	flags := c.args[o.flags]
	if flags.IsZero() && o.value == uint32(sequential) {
		return flags // a barrier that orders no memory
	}
	buffers := c.fold(ir.Shl, c.fold(ir.And, flags, c.Int32(3)), c.Int32(8))
	images := c.fold(ir.Shl, c.fold(ir.And, flags, c.Int32(4)), c.Int32(9))
	return c.fold(ir.Or, c.fold(ir.Or, buffers, images), order)
}

// fold adds an and, an or or a shl, unless both operands are constants.
func (c *lowering) fold(op ir.Op, x, y *ir.Value) *ir.Value {
	switch {
	case x.Op != ir.ConstInt || y.Op != ir.ConstInt:
		return c.Binary(op, x, y)
	case op == ir.And:
		return c.Number(x.Type, x.Bits()&y.Bits())
	case op == ir.Or:
		return c.Number(x.Type, x.Bits()|y.Bits())
	}
	return c.Number(x.Type, x.Bits()<<y.Bits())
}

// splitSemantics sets the arguments that a semantics operand stands for.
func (x *raising) splitSemantics(o operand, v *ir.Value, args []*ir.Value) {
	if o.flags != none {
		args[o.flags] = x.translate(&fenceToOpenCL, nil, v)
	}
	if o.arg != none {
		if v.Op == ir.Or && v.Args[1].Op == ir.ConstInt && uint32(v.Args[1].Bits())&orderBits == 0 {
			v = v.Args[0]
		}
		args[o.arg] = x.translate(&orderToOpenCL, &orderToSPIRV, v)
	}
}

func barrierRows() []row {
	const control, memory = spvbin.OpControlBarrier, spvbin.OpMemoryBarrier
	group, subgroup := literal(spvbin.ScopeWorkgroup), literal(spvbin.ScopeSubgroup)
	local, all := fixedScope(spvbin.ScopeWorkgroup), fencing(withOrder(sequential))
	return []row{
		{name: "barrier", sig: "void(uint)", op: spvop.Core(control), operands: []operand{group, local, all},
			traits: legacy},
		{name: "work_group_barrier", sig: "void(uint,scope)", op: spvop.Core(control),
			operands: []operand{group, arg(1), all}},
		{name: "work_group_barrier", sig: "void(uint)", op: spvop.Core(control), operands: []operand{group, group, all},
			traits: alias},
		{name: "sub_group_barrier", sig: "void(uint,scope)", op: spvop.Core(control),
			operands: []operand{subgroup, arg(1), all}},
		{name: "sub_group_barrier", sig: "void(uint)", op: spvop.Core(control),
			operands: []operand{subgroup, group, all}, traits: alias},
		{name: "mem_fence", sig: "void(uint)", op: spvop.Core(memory),
			operands: []operand{local, fencing(withOrder(acquireRelease))}, traits: legacy},
		{name: "read_mem_fence", sig: "void(uint)", op: spvop.Core(memory),
			operands: []operand{group, fencing(withOrder(acquire))}, traits: alias},
		{name: "write_mem_fence", sig: "void(uint)", op: spvop.Core(memory),
			operands: []operand{group, fencing(withOrder(release))}, traits: alias},
		{name: "atomic_work_item_fence", sig: "void(uint,order,scope)", op: spvop.Core(memory),
			operands: []operand{arg(2), fencing(ordered(1))}},
	}
}
