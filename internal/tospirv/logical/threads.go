package logical

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const (
	deviceMemory = spvbin.MemorySemanticsUniformMemory | spvbin.MemorySemanticsImageMemory
	allMemory    = deviceMemory | spvbin.MemorySemanticsWorkgroupMemory
)

var barriers = [...]struct {
	name   string
	scope  spvbin.Scope
	memory spvbin.MemorySemantics
}{
	{"group.memory.barrier", spvbin.ScopeWorkgroup, spvbin.MemorySemanticsWorkgroupMemory},
	{"device.memory.barrier", spvbin.ScopeDevice, deviceMemory},
	{"all.memory.barrier", spvbin.ScopeDevice, allMemory},
}

func (b builder) synchronize(c call) *ir.Value {
	name, waits := strings.CutSuffix(c.name, ".with.group.sync")
	for _, row := range barriers {
		if row.name != name || !c.fits("v") {
			continue
		}
		scope, semantics := b.Int32(int(row.scope)), b.Int32(int(row.memory|spvbin.MemorySemanticsAcquireRelease))
		if waits {
			return b.op(spvbin.OpControlBarrier, b.Void, b.Int32(int(spvbin.ScopeWorkgroup)), scope, semantics)
		}
		return b.op(spvbin.OpMemoryBarrier, b.Void, scope, semantics)
	}
	switch {
	case !c.fits("I*I") || !c.args[0].Type.IsPointer() || c.result.IsVector():
	case c.name == "interlocked.add":
		return b.atomic(spvbin.OpAtomicIAdd, c.args[0], c.args[1])
	case c.name == "interlocked.or":
		return b.atomic(spvbin.OpAtomicOr, c.args[0], c.args[1])
	}
	return nil
}

// atomic adds an operation that orders nothing else, as HLSL's do.
func (b builder) atomic(op spvbin.Op, pointer, value *ir.Value) *ir.Value {
	scope := spvbin.ScopeDevice
	if pointer.Type.Space == ir.LocalSpace {
		scope = spvbin.ScopeWorkgroup
	}
	return b.op(op, value.Type, pointer, b.Int32(int(scope)), b.Int32(0), value)
}

var reductions = [...]struct {
	name           string
	integer, float spvbin.Op
	how            spvbin.GroupOperation
}{
	{name: "wave.reduce.sum", integer: spvbin.OpGroupNonUniformIAdd, float: spvbin.OpGroupNonUniformFAdd},
	{name: "wave.product", integer: spvbin.OpGroupNonUniformIMul, float: spvbin.OpGroupNonUniformFMul},
	{name: "wave.reduce.max", integer: spvbin.OpGroupNonUniformSMax, float: spvbin.OpGroupNonUniformFMax},
	{name: "wave.reduce.min", integer: spvbin.OpGroupNonUniformSMin, float: spvbin.OpGroupNonUniformFMin},
	{name: "wave.reduce.umax", integer: spvbin.OpGroupNonUniformUMax, float: spvbin.OpGroupNonUniformFMax},
	{name: "wave.reduce.umin", integer: spvbin.OpGroupNonUniformUMin, float: spvbin.OpGroupNonUniformFMin},
	{name: "wave.reduce.and", integer: spvbin.OpGroupNonUniformBitwiseAnd},
	{name: "wave.reduce.or", integer: spvbin.OpGroupNonUniformBitwiseOr},
	{name: "wave.reduce.xor", integer: spvbin.OpGroupNonUniformBitwiseXor},
	{"wave.prefix.sum", spvbin.OpGroupNonUniformIAdd, spvbin.OpGroupNonUniformFAdd, spvbin.GroupOperationExclusiveScan},
	{"wave.prefix.product", spvbin.OpGroupNonUniformIMul, spvbin.OpGroupNonUniformFMul,
		spvbin.GroupOperationExclusiveScan},
}

func (b builder) wave(c call) *ir.Value {
	group := func(op spvbin.Op, t *ir.Type, args ...*ir.Value) *ir.Value {
		return b.op(op, t, append([]*ir.Value{b.Int32(int(spvbin.ScopeSubgroup))}, args...)...)
	}
	ballot := func() *ir.Value { return group(spvbin.OpGroupNonUniformBallot, b.Vector(b.I32, 4), c.args[0]) }
	for _, row := range reductions {
		switch {
		case row.name != c.name:
		case c.fits("II"):
			return group(row.integer, c.result, b.Int32(int(row.how)), c.args[0])
		case c.fits("FF") && row.float != spvbin.OpNop:
			return group(row.float, c.result, b.Int32(int(row.how)), c.args[0])
		}
	}
	for direction, name := range [...]string{"quad.read.across.x", "quad.read.across.y", "quad.read.across.diagonal"} {
		if name == c.name && (c.fits("NN") || c.fits("BB")) {
			return group(spvbin.OpGroupNonUniformQuadSwap, c.result, c.args[0], b.Int32(direction))
		}
	}
	switch {
	case c.name == "wave.is.first.lane" && c.fits("b"):
		return group(spvbin.OpGroupNonUniformElect, b.I1)
	case c.name == "wave.all" && c.fits("bb"):
		return group(spvbin.OpGroupNonUniformAll, b.I1, c.args[0])
	case c.name == "wave.any" && c.fits("bb"):
		return group(spvbin.OpGroupNonUniformAny, b.I1, c.args[0])
	case c.name == "wave.all.equal" && (c.fits("BN") || c.fits("BB")) && c.result.Lanes() == c.args[0].Type.Lanes():
		return b.lanes(c.result, func(i int) *ir.Value {
			return group(spvbin.OpGroupNonUniformAllEqual, b.I1, b.lane(c.args[0], i))
		})
	case c.name == "wave.readlane" && (c.fits("NNw") || c.fits("BBw")):
		return group(spvbin.OpGroupNonUniformShuffle, c.result, c.args...)
	case (c.name == "wave.ballot" || c.name == "subgroup.ballot") && c.fits("Ib") && c.result == b.Vector(b.I32, 4):
		return ballot()
	case c.name == "wave.active.countbits" && c.fits("wb"):
		return group(spvbin.OpGroupNonUniformBallotBitCount, b.I32, b.Int32(int(spvbin.GroupOperationReduce)), ballot())
	case c.name == "subgroup.prefix.bit.count" && c.fits("wb"):
		return group(spvbin.OpGroupNonUniformBallotBitCount, b.I32, b.Int32(int(spvbin.GroupOperationExclusiveScan)),
			ballot())
	}
	return nil
}

// checkWaveSize refuses an entry point that asks for a wave size, if anything in the module could tell
// one size from another. Only the pipeline can ask that of Vulkan.
func (l *Legalizer) checkWaveSize() {
	for _, f := range l.Funcs {
		sizes, _ := f.Attrs.OfFunc().Lookup("hlsl.wavesize")
		least, _, _ := strings.Cut(sizes, ",")
		if least == "" || least == "0" || !vulkan.IsEntry(f) {
			continue
		}
		if !l.seesWaves() {
			return
		}
		l.Within(f, func(*ir.Func) {
			l.Refuse("remove [WaveSize], and require a subgroup size of "+least+" when creating the pipeline",
				"Vulkan's SPIR-V cannot ask for a wave size")
		})
	}
}

// seesWaves reports whether the module has a subgroup operation, or a built-in variable that describes subgroups.
func (l *Legalizer) seesWaves() bool {
	for _, g := range l.Vars {
		variable, ok := vulkan.Decoration(l.Module, &g.Value, spvbin.DecorationBuiltIn)
		if ok && strings.Contains(spvbin.BuiltIn(variable).String(), "Subgroup") {
			return true
		}
	}
	isWaveOperation := func(in *ir.Value) bool {
		op := opOf(in)
		return spvop.IsConvergent(op) && op != spvbin.OpControlBarrier && op != spvbin.OpMemoryBarrier
	}
	return slices.ContainsFunc(l.Funcs, func(f *ir.Func) bool { return f.HasInst(isWaveOperation) })
}
