package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// synchronization gives an atomic instruction or a barrier the scopes and semantics that Vulkan allows.
func (b builder) synchronization(in *ir.Value, op spvbin.Op) *ir.Value {
	const release, acquire = spvbin.MemorySemanticsRelease, spvbin.MemorySemanticsAcquire
	args, scope := in.CallArgs(), 1
	if op == spvbin.OpMemoryBarrier {
		scope = 0
	}
	if len(args) < scope+2 {
		return in
	}
	// Vulkan wants constants. The widest scope and the strongest semantics do all that any others would.
	if args[scope].IsZero() || args[scope].IsLocal() {
		args[scope] = b.Int32(int(spvbin.ScopeDevice))
	}
	semantics := args[scope+1 : scope+2]
	if op == spvbin.OpAtomicCompareExchange && len(args) > 3 {
		semantics = args[2:4]
	}
	for i, v := range semantics {
		if v.IsLocal() {
			semantics[i] = b.Int32(int(spvbin.MemorySemanticsAcquireRelease | allMemory))
		}
	}
	alone := args[scope].Op == ir.ConstInt && spvbin.Scope(args[scope].Bits()) == spvbin.ScopeInvocation
	fix := func(i int, banned spvbin.MemorySemantics) {
		if args[i].Op == ir.ConstInt && alone {
			args[i] = b.Int32(0)
		} else if args[i].Op == ir.ConstInt {
			args[i] = b.Int32(int(vulkanSemantics(spvbin.MemorySemantics(args[i].Bits()), banned)))
		}
	}
	switch {
	case op == spvbin.OpAtomicLoad:
		fix(2, release)
	case op == spvbin.OpAtomicStore:
		fix(2, acquire)
	case op == spvbin.OpAtomicCompareExchange && len(args) > 3:
		if args[2].Op == ir.ConstInt && args[3].Op == ir.ConstInt &&
			vulkanSemantics(spvbin.MemorySemantics(args[3].Bits()), release) != 0 {
			failure := vulkanSemantics(spvbin.MemorySemantics(args[3].Bits()), release)
			args[2] = b.Int32(int(args[2].Bits()) | int(failure)) // failure may not be stronger than success
		}
		fix(2, 0)
		fix(3, release)
	default:
		fix(scope+1, 0)
	}
	if op == spvbin.OpMemoryBarrier && args[1].IsZero() {
		return nil
	}
	if spvop.IsAtomic(op) && args[0].Type.IsPointer() &&
		(args[0].Type.Space == vulkan.FunctionSpace || args[0].Type.Space == vulkan.PrivateSpace) {
		b.l.Refuse("use a plain load and store", "%s on memory that only one thread sees has no form in Vulkan", op)
	}
	return in
}

// vulkanSemantics returns semantics that order some memory, or none. Without the Vulkan
// memory model, Vulkan takes sequential consistency as acquire and release.
func vulkanSemantics(s, banned spvbin.MemorySemantics) spvbin.MemorySemantics {
	const both = spvbin.MemorySemanticsAcquire | spvbin.MemorySemanticsRelease
	order, memory := s&both, s&(allMemory|spvbin.MemorySemanticsOutputMemory)
	kept := s & spvbin.MemorySemanticsVolatile
	if s&(spvbin.MemorySemanticsAcquireRelease|spvbin.MemorySemanticsSequentiallyConsistent) != 0 {
		order = both
	}
	if s&spvbin.MemorySemanticsCrossWorkgroupMemory != 0 {
		memory |= spvbin.MemorySemanticsUniformMemory
	}
	order &^= banned
	switch order {
	case 0:
		return kept
	case both:
		order = spvbin.MemorySemanticsAcquireRelease
	}
	if memory == 0 {
		memory = allMemory
	}
	return order | memory | kept | s&(spvbin.MemorySemanticsMakeAvailable|spvbin.MemorySemanticsMakeVisible)
}

// widestScope returns the scope of all threads that may share a buffer. In the Vulkan memory model, Device is
// a feature.
func (l *Legalizer) widestScope() spvbin.Scope {
	if l.memory.Vulkan && !l.device.Has(spvbin.CapabilityVulkanMemoryModelDeviceScope) {
		return spvbin.ScopeQueueFamily
	}
	return spvbin.ScopeDevice
}

// checkExecutionScope refuses a barrier or a subgroup operation among threads that Vulkan cannot join.
func (l *Legalizer) checkExecutionScope(in *ir.Value, op spvbin.Op) {
	barrier, args := op == spvbin.OpControlBarrier, in.CallArgs()
	if len(args) == 0 || args[0].Op != ir.ConstInt ||
		!barrier && (op < spvbin.OpGroupNonUniformElect || op > spvbin.OpGroupNonUniformQuadSwap) {
		return
	}
	scope := spvbin.Scope(args[0].Bits())
	if scope != spvbin.ScopeSubgroup && (!barrier || scope != spvbin.ScopeWorkgroup) {
		l.Refuse("use the scope Subgroup or, for a barrier, Workgroup",
			"%s with the scope %s has no form in Vulkan", op, scope)
	}
}

// markCoherent makes the writable resources Coherent if the module has one of LLVM's fences or
// ordered atomic operations. Those order plain accesses too, and Vulkan's order only coherent ones.
func (l *Legalizer) markCoherent() {
	orders := func(in *ir.Value) bool { return in.Order() >= ir.OrderAcquire || in.FailOrder() >= ir.OrderAcquire }
	if !slices.ContainsFunc(l.Funcs, func(f *ir.Func) bool { return f.HasInst(orders) }) {
		return
	}
	if !l.memory.Coherent && slices.ContainsFunc(l.Types(), vulkan.IsAddress) {
		vulkan.Memory{Coherent: true, Scope: spvbin.ScopeDevice}.Record(l.Module)
	}
	for _, g := range l.Vars {
		held := g.Elem
		if vulkan.IsDescriptorArray(&g.Value) {
			held = held.Elem
		}
		_, marked := vulkan.Decoration(l.Module, &g.Value, spvbin.DecorationCoherent)
		writable := g.Type.Space == vulkan.StorageSpace ||
			g.Type.Space == vulkan.HandleSpace && vulkan.IsStorageImage(held)
		if writable && !marked {
			vulkan.Decorate(l.Module, &g.Value, spvbin.DecorationCoherent)
		}
	}
}

// checkSequentialConsistency refuses a module in which a run could tell seq_cst from acq_rel, which is Vulkan's
// strongest order. None can if all such operations are at one address, since each address has a total order anyway.
// Nor can any if they all are atomicrmw and nothing else writes atomically: each then synchronizes with the one before.
func (l *Legalizer) checkSequentialConsistency() {
	var first *ir.Value
	var inFunc *ir.Func
	oneAddress, onlyUpdates := true, true
	for _, f := range l.Funcs {
		for in := range f.Insts() {
			isAlone := in.Order() != ir.NotAtomic && l.ScopeNames()[in.Scope()] == "singlethread"
			if isAlone || in.Order() != ir.OrderSeqCst && in.FailOrder() != ir.OrderSeqCst {
				op := opOf(in)
				stores := in.Op == ir.Store && in.Order() != ir.NotAtomic || op == spvbin.OpAtomicStore
				onlyUpdates = onlyUpdates && !stores
				continue
			}
			if first == nil {
				first, inFunc = in, f
			}
			address := addressOf(in)
			oneAddress = oneAddress && address != nil && address.IsConstant() && address == addressOf(first)
			onlyUpdates = onlyUpdates && in.Op == ir.AtomicRMW
		}
	}
	if !oneAddress && !onlyUpdates {
		l.Within(inFunc, func(*ir.Func) {
			l.At(first)
			l.Refuse("use acquire, release or acq_rel",
				"Vulkan has no sequentially consistent order, which this %s asks for", first.Op)
		})
	}
}

// addressOf returns the pointer of an atomic instruction, or nil for a fence.
func addressOf(in *ir.Value) *ir.Value {
	switch in.Op {
	case ir.Fence:
		return nil
	case ir.Store:
		return in.Args[1]
	default:
		return in.Args[0]
	}
}
