package semantics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// This file gives one meaning to the two ways in which IR spells a shader's buffers, its place and its
// barriers: as clang's intrinsics, and as variables and calls that are named for SPIR-V's.

// IsShader reports whether a module is for Vulkan.
func IsShader(m *ir.Module) bool { return strings.Contains(m.Triple, "vulkan") }

// logicalPointers ends a shader's data layout. Its pointers have no numbers, and its indices have 32 bits.
// Only the address of a buffer, in space 5349, is a number.
const logicalPointers = "-p:32:32:32:32-p5349:64:64"

// decoration returns the first operand of one of a variable's decorations.
func (m *Machine) decoration(g *ir.Global, kind spvbin.Decoration) (operand uint64, found bool) {
	for _, d := range m.Module.AttachedNamed(&g.Value, "spirv.Decorations").Operands() {
		n, _ := d.At(0).Uint()
		if spvbin.Decoration(n) == kind {
			return d.At(1).Uint()
		}
	}
	return 0, false
}

func (m *Machine) buffer(set, binding uint64, width int) Lane {
	return m.World.Buffer(fmt.Sprintf("(set %d, binding %d)", set, binding), width)
}

// addressOf returns the address of a global, which may stand for a buffer.
func (m *Machine) addressOf(g *ir.Global) Lane {
	set, _ := m.decoration(g, spvbin.DecorationDescriptorSet)
	binding, isBound := m.decoration(g, spvbin.DecorationBinding)
	switch {
	case !isBound || !m.isShader:
		return m.World.Address(g)
	case g.Elem.Kind != ir.StructKind:
		Stuck("@%s is an image, a sampler or an array of buffers", g.Name())
	}
	return m.buffer(set, binding, m.Width(g.Type))
}

// placeVariables gives the work-item function that each built-in variable holds the results of.
var placeVariables = [...]struct {
	builtIn  spvbin.BuiltIn
	name     string
	function string
}{
	{spvbin.BuiltInGlobalInvocationId, "GlobalInvocationId", "get_global_id"},
	{spvbin.BuiltInLocalInvocationId, "LocalInvocationId", "get_local_id"},
	{spvbin.BuiltInWorkgroupId, "WorkgroupId", "get_group_id"},
	{spvbin.BuiltInNumWorkgroups, "NumWorkgroups", "get_num_groups"},
	{spvbin.BuiltInLocalInvocationIndex, "LocalInvocationIndex", "get_local_linear_id"},
	{spvbin.BuiltInGlobalSize, "GlobalSize", "get_global_size"},
	{spvbin.BuiltInWorkgroupSize, "WorkgroupSize", "get_local_size"},
	{spvbin.BuiltInEnqueuedWorkgroupSize, "EnqueuedWorkgroupSize", "get_enqueued_local_size"},
	{spvbin.BuiltInGlobalOffset, "GlobalOffset", "get_global_offset"},
	{spvbin.BuiltInGlobalLinearId, "GlobalLinearId", "get_global_linear_id"},
	{spvbin.BuiltInWorkDim, "WorkDim", "get_work_dim"},
}

// readsPlace returns the work-item function whose results a load reads from a built-in variable, or "".
func (m *Machine) readsPlace(in *ir.Value) string {
	if in.Op != ir.Load || in.Args[0].Op != ir.GlobalVar || !in.Type.Scalar().IsInteger() {
		return ""
	}
	g := in.Args[0].Global()
	if !g.IsDeclaration() || !ir.Same(g.Elem, in.Type) || in.Flags.Has(ir.Volatile) {
		return ""
	}
	builtIn, isDecorated := m.decoration(g, spvbin.DecorationBuiltIn)
	for _, row := range placeVariables {
		if isDecorated && spvbin.BuiltIn(builtIn) == row.builtIn || g.Name() == "__spirv_BuiltIn"+row.name {
			return row.function
		}
	}
	return ""
}

func (m *Machine) place(in *ir.Value, function string) Value {
	return m.annotated(in, m.Make(in.Type, func(i, width int) Lane {
		if !in.Type.IsVector() {
			return m.Defined(m.World.Unknown(function, width))
		}
		return m.Defined(m.World.Unknown(function, width, m.Uint(32, uint64(i))))
	}))
}

// The handle of a buffer holds its set above its binding.
const bindingBits = 16

// shaderIntrinsic calls one of clang's intrinsics. It returns false for one that has no definition here.
func (m *Machine) shaderIntrinsic(c *call) (Value, bool) {
	ask := func(function string) (Value, bool) {
		operands := slices.Concat(c.args...)
		return Value{m.derived(m.World.Unknown(function, m.Width(c.in.Type), bitsOf(operands)...), operands...)}, true
	}
	switch c.name {
	case "spv.thread.id":
		return ask("get_global_id")
	case "spv.thread.id.in.group":
		return ask("get_local_id")
	case "spv.group.id":
		return ask("get_group_id")
	case "spv.flattened.thread.id.in.group":
		return ask("get_local_linear_id")
	case "spv.group.memory.barrier.with.group.sync":
		return m.barrier(c, opencl.WorkGroup, LocalFence), true
	case "spv.resource.handlefrombinding":
		if c.in.Type.Name != "spirv.VulkanBuffer" || len(c.args) < 4 || c.number(2) != 1 ||
			c.number(0)|c.number(1) >= 1<<bindingBits {
			Stuck("it uses an image, a sampler or an array of buffers")
		}
		return Value{m.Defined(m.Uint(m.Width(c.in.Type), c.number(0)<<bindingBits|c.number(1)))}, true
	case "spv.resource.getpointer":
		c.need(2)
		return Value{m.element(c)}, true
	}
	return nil, false
}

// element returns a pointer to an element of a structured buffer.
func (m *Machine) element(c *call) Lane {
	handle, index := c.types[0], c.args[1][0]
	if handle.Name != "spirv.VulkanBuffer" || len(handle.Fields) != 1 || handle.Fields[0].Kind != ir.ArrayKind {
		Stuck("it uses a resource that is no structured buffer")
	}
	t := handle.Fields[0].Elem
	if t.IsVector() && t.Len == 3 {
		Stuck("the stride of a buffer of %s is not in its data layout", t)
	}
	m.Use(c.args[0][0], "uses a handle that is poison or undef")
	p := m.buffer(c.number(0)>>bindingBits, c.number(0)%(1<<bindingBits), m.Width(c.in.Type))
	step, overflow := m.scale(ir.NUW, index.Bits, t, p.Bits.Width)
	result := m.poisonIf(m.derived(m.Add(p.Bits, step), index), overflow)
	result.Object = p.Object
	return result
}

func (m *Machine) barrier(c *call, scope opencl.Scope, fences uint64) Value {
	return m.World.Perform(&Effect{
		Sort: Barrier, Name: "barrier", Source: c.in, Order: ir.OrderAcqRel, Scope: scope, Fences: fences,
		Alone: func() Value { return nil },
	})
}

// controlBarrier performs OpControlBarrier, if it is a work-group's and orders memory both ways.
func (m *Machine) controlBarrier(c *call) bool {
	varies := func(arg Value) bool { return len(arg) != 1 || arg[0].Bits.Op != term.Const }
	if len(c.args) != 3 || slices.ContainsFunc(c.args, varies) {
		return false
	}
	scopes := [...]opencl.Scope{
		spvbin.ScopeCrossDevice: opencl.AllDevices, spvbin.ScopeDevice: opencl.Device,
		spvbin.ScopeWorkgroup: opencl.WorkGroup, spvbin.ScopeSubgroup: opencl.SubGroup,
	}
	semantics := spvbin.MemorySemantics(c.number(2))
	bothWays := semantics&(spvbin.MemorySemanticsAcquireRelease|spvbin.MemorySemanticsSequentiallyConsistent) != 0
	if spvbin.Scope(c.number(0)) != spvbin.ScopeWorkgroup || c.number(1) >= uint64(len(scopes)) || !bothWays {
		return false
	}
	var fences uint64
	for fence, memory := range [...]spvbin.MemorySemantics{
		LocalFence:  spvbin.MemorySemanticsWorkgroupMemory,
		GlobalFence: spvbin.MemorySemanticsCrossWorkgroupMemory | spvbin.MemorySemanticsUniformMemory,
		imageFence:  spvbin.MemorySemanticsImageMemory,
	} {
		if semantics&memory != 0 {
			fences |= uint64(fence)
		}
	}
	m.barrier(c, scopes[c.number(1)], fences)
	return true
}
