package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// clang passes a block as two generic pointers: the kernel that runs it, and its
// literal. SPIR-V names the kernel, and adds the literal's size and alignment.

func enqueueRows(rows []row) []row {
	const head, events, block, sizes = "int(queue,int,*X", ",uint,*generic clk_event,*generic clk_event",
		",*generic void,*generic void", ",uint,*size"
	enqueue := func(name, sig string) {
		rows = append(rows, row{
			name: "__enqueue_kernel_" + name, sig: sig + ")", op: spvop.Core(spvbin.OpEnqueueKernel),
			traits: unmangled,
			lower:  (*lowering).enqueueKernel, raise: (*raising).enqueueKernel,
		})
	}
	enqueue("basic", head+block)
	enqueue("basic_events", head+events+block)
	enqueue("varargs", head+block+sizes)
	enqueue("events_varargs", head+events+block+sizes)
	query := func(name, sig string, opcode spvbin.Op) {
		rows = append(rows, row{
			name: "__get_kernel_" + name + "_impl", sig: sig, op: spvop.Core(opcode), traits: unmangled | plainCall,
			lower: (*lowering).queryKernel, raise: (*raising).queryKernel,
		})
	}
	query("work_group_size", "uint("+block[1:]+")", spvbin.OpGetKernelWorkGroupSize)
	query("preferred_work_group_size_multiple", "uint("+block[1:]+")", spvbin.OpGetKernelPreferredWorkGroupSizeMultiple)
	query("max_sub_group_size_for_ndrange", "uint(*X"+block+")", spvbin.OpGetKernelNDrangeMaxSubGroupSize)
	query("sub_group_count_for_ndrange", "uint(*X"+block+")", spvbin.OpGetKernelNDrangeSubGroupCount)
	for i, param := range [...]string{"size", "*const size", "*const size"} {
		for count := range 3 {
			rows = append(rows, row{
				name:  "ndrange_" + strconv.Itoa(i+1) + "D",
				sig:   "void(" + param + strings.Repeat(","+param, count) + ")",
				op:    spvop.Core(spvbin.OpBuildNDRange),
				lower: func(c *lowering) *ir.Value { return c.buildRange(i + 1) }, raise: (*raising).buildRange,
			})
		}
	}
	return rows
}

// dropBlockPointers clears the function pointer in each block literal. OpenCL C
// knows at each call which block it runs, so only a module with indirect calls can read one.
func dropBlockPointers(m *ir.Module, env *target.Env) {
	isInvoke := func(v *ir.Value) bool {
		return v.Op == ir.Function && v.CallConv() == ir.SPIRFunc && strings.Contains(v.Name(), "_block_invoke")
	}
	isIndirect := func(in *ir.Value) bool { return in.Op.IsCall() && !in.Args[0].StripCasts().IsConstant() }
	if env.Allows(spvbin.ExtINTELFunctionPointers) ||
		!slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return isInvoke(&f.Value) }) ||
		slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return f.HasInst(isIndirect) }) {
		return
	}
	m.ReplaceConstants(func(v *ir.Value) *ir.Value {
		if v.Op == ir.AddrSpaceCast && isInvoke(v.StripCasts()) {
			return m.Zero(v.Type)
		}
		return v
	})
}

// lowerNullHandles makes CLK_NULL_EVENT and CLK_NULL_RESERVE_ID, which clang writes as all ones, SPIR-V's null.
func lowerNullHandles(m *ir.Module) {
	if m.LookupStruct("opencl.clk_event_t") == nil && m.LookupStruct("opencl.reserve_id_t") == nil {
		return
	}
	m.ReplaceConstants(func(v *ir.Value) *ir.Value {
		if v.Op == ir.IntToPtr && v.Args[0].Op == ir.ConstInt && v.Args[0].Signed() == -1 {
			o, _ := OpaqueOf(m, v.Type)
			if o.Opcode == spvbin.OpTypeDeviceEvent || o.Opcode == spvbin.OpTypeReserveId {
				return m.Zero(v.Type)
			}
		}
		return v
	})
}

// block returns the four operands for the block that starts at argument i.
func (c *lowering) block(i int) []*ir.Value {
	kernel, literal := c.args[i].StripCasts(), c.args[i+1]
	g := kernel.Global()
	if g != nil && g.Op == ir.GlobalVar && g.Init != nil && len(g.Init.Args) > 0 {
		kernel = g.Init.Args[0].StripCasts()
	}
	holder := c.holderOf(literal)
	if kernel.Op != ir.Function || holder == nil {
		c.refuse("pass the block literal itself, or compile with optimisation",
			"SPIR-V must know which block @%s is given", c.call.Callee().Name())
	}
	for _, param := range kernel.Func().Params {
		if isUnhinted(param.Type) { // SPIR-V wants pointers to bytes, whatever the block does with them
			param.Type = c.PointerTo(c.I8, param.Type.Space)
		}
	}
	align := max(holder.Align.Bytes(), preferredAlign(c.Module, holder.Elem).Bytes())
	return []*ir.Value{kernel, literal, c.Int32(int(c.Layout().Size(holder.Elem))), c.Int32(int(align))}
}

// holderOf returns the variable that a pointer leads to, or nil. Without optimisation it may pass through another.
func (c *lowering) holderOf(pointer *ir.Value) *ir.Value {
	const longest = 16
	for range longest {
		pointer = pointer.StripCasts()
		switch pointer.Op {
		case ir.Alloca, ir.GlobalVar:
			return pointer
		case ir.GetElementPtr:
			if slices.ContainsFunc(pointer.Args[1:], func(index *ir.Value) bool { return !index.IsZero() }) {
				return nil
			}
			pointer = pointer.Args[0]
		case ir.Load:
			pointer = c.storedIn(pointer.Args[0].StripCasts())
			if pointer == nil {
				return nil
			}
		default:
			return nil
		}
	}
	return nil
}

// storedIn returns what a block variable holds, which OpenCL C sets only once.
func (c *lowering) storedIn(variable *ir.Value) *ir.Value {
	g := variable.Global()
	if g != nil {
		return g.Init
	}
	for in := range c.Func.Insts() {
		if in.Op == ir.Store && in.Args[1].StripCasts() == variable {
			return in.Args[0]
		}
	}
	return nil
}

// enqueueKernel passes the range and the local sizes by address, as the Khronos reader expects.
func (c *lowering) enqueueKernel() *ir.Value {
	operands, next := slices.Clone(c.args[:3]), 3
	events := c.PointerTo(c.lowerer.handleType(Opaque{Opcode: spvbin.OpTypeDeviceEvent}), ir.GenericSpace)
	if strings.Contains(c.row.name, "events") {
		operands, next = append(operands, c.args[3:6]...), 6
	} else {
		operands = append(operands, c.Int32(0), c.Zero(events), c.Zero(events))
	}
	operands = append(operands, c.block(next)...)
	rest := c.args[next+2:]
	if len(rest) > 0 {
		const most = 255
		count, known := rest[0].Uint()
		if !known || count > most {
			c.refuse("pass one size for each local parameter of the block",
				"the number of local sizes must be a constant of at most %d", most)
		}
		for i := range int(count) {
			operands = append(operands, c.GEP(0, sizeType(c.Module), rest[1], c.Int32(i)))
		}
	}
	return c.finish(c.op, operands...)
}

func (c *lowering) queryKernel() *ir.Value {
	first := len(c.args) - 2
	return c.finish(c.op, slices.Concat(c.args[:first], c.block(first))...)
}

// addressOf returns v if it is a pointer, and otherwise the address of a copy.
func (x *raising) addressOf(v *ir.Value) *ir.Value {
	if v.Type.IsPointer() {
		return v
	}
	address := x.temporary(v.Type)
	x.Store(v, address, address.Align)
	return address
}

// callWithBlock calls the row in hand, with its pointers in the generic address space.
func (x *raising) callWithBlock(args []*ir.Value) *ir.Value {
	c := x.tried
	if !x.takes(c, x.result, args) {
		return nil
	}
	for i, v := range args {
		if c.params[i].generic && v.Op == ir.Function {
			args[i] = x.Expr(ir.Value{Op: ir.AddrSpaceCast, Type: x.PointerTo(x.I8, ir.GenericSpace),
				Args: []*ir.Value{v}})
		} else {
			args[i] = x.argument(&c.params[i], v)
		}
	}
	return x.callRow(c, x.result, args)
}

func (x *raising) enqueueKernel() *ir.Value {
	const firstEvent, firstOfBlock, firstSize = 3, 6, 10
	events, sizes := x.operands[firstEvent:firstOfBlock], x.operands[firstSize:]
	hasEvents := slices.ContainsFunc(events, func(v *ir.Value) bool { return !v.StripCasts().IsZero() })
	name := x.tried.name
	if hasEvents != strings.Contains(name, "events") ||
		(len(sizes) > 0) != strings.Contains(name, "varargs") {
		return nil
	}
	args := []*ir.Value{x.operands[0], x.operands[1], x.addressOf(x.operands[2])}
	if hasEvents {
		args = append(args, events...)
	}
	args = append(args, x.operands[firstOfBlock:firstOfBlock+2]...)
	switch {
	case len(sizes) == 0:
	case sizes[0].Type.IsPointer():
		args = append(args, x.Int32(len(sizes)), sizes[0])
	default:
		list := x.Poison(x.Array(sizeType(x.m), uint64(len(sizes))))
		for i, size := range sizes {
			list = x.Insert(list, resize(x.Builder, size, list.Type.Elem), i)
		}
		args = append(args, x.Int32(len(sizes)), x.addressOf(list))
	}
	return x.callWithBlock(args)
}

func (x *raising) queryKernel() *ir.Value {
	args := slices.Clone(x.operands[:len(x.operands)-2])
	if len(args) > 2 {
		args[0] = x.addressOf(args[0])
	}
	return x.callWithBlock(args)
}

// loadSizes reads the array that stands for the sizes of a range of several dimensions.
func (c *lowering) loadSizes(pointer *ir.Value, dimensions int) *ir.Value {
	size := sizeType(c.Module)
	return c.Load(c.Array(size, uint64(dimensions)), pointer, c.Layout().Align(size))
}

// buildRange takes the global size, the global and local sizes, or the offset and both.
func (c *lowering) buildRange(dimensions int) *ir.Value {
	if c.sret == nil {
		return nil
	}
	given := slices.Clone(c.args)
	for i, v := range given {
		if dimensions > 1 {
			given[i] = c.loadSizes(v, dimensions)
		}
	}
	if len(given) == 3 {
		return c.finish(c.op, given[1], given[2], given[0])
	}
	zero := c.Zero(given[0].Type)
	return c.finish(c.op, append(given, zero, zero)[:3]...)
}

// passSizes replaces each array of sizes by the address of its first element.
func (x *raising) passSizes(sizes []*ir.Value) {
	for i, v := range sizes {
		if v.Type.Kind == ir.ArrayKind {
			sizes[i] = x.GEP(ir.InBounds, v.Type, x.addressOf(v), x.Int32(0), x.Int32(0))
		}
	}
}

func (x *raising) buildRange() *ir.Value {
	c, t := x.tried, x.operands[0].Type
	if len(c.params) != 3 || c.name != "ndrange_"+strconv.FormatUint(max(1, t.NumMembers()), 10)+"D" ||
		laneOf(t) != sizeType(x.m) ||
		t.IsVector() || x.result.Kind != ir.StructKind || x.operands[1].Type != t || x.operands[2].Type != t {
		return nil
	}
	args := []*ir.Value{x.operands[2], x.operands[0], x.operands[1]}
	x.passSizes(args)
	param := x.mangled(&c.params[0], args[0].Type)
	return x.callReturning(mangle.Name(c.name, []mangle.Type{param, param, param}), ir.SPIRFunc, args)
}
