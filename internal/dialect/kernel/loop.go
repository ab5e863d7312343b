package kernel

import "github.com/llspv/llspv/spvbin"

// LoopHint is a loop control, and the property of !llvm.loop that stands for it.
type LoopHint struct {
	Control    spvbin.LoopControl
	Property   string // "" if LLVM has none
	Parameters int    // in words
}

// The properties that do more than pass one number.
const (
	// UnrollFully is Unroll with a PartialCount of 1.
	UnrollFully = "llvm.loop.unroll.full"
	// CoalesceAll is LoopCoalesceINTEL with a depth of 0.
	CoalesceAll = "llvm.loop.coalesce.enable"
	// IndependentArrays lists index groups, and then may give a safe distance.
	// Its control has a count, and then that many pairs of an array and a distance.
	IndependentArrays = "llvm.loop.parallel_access_indices"
	// IndexGroup is the attachment that puts a getelementptr in one index group, or in a list of them.
	IndexGroup = "llvm.index.group"
)

// TripCounts lists the properties for the three 64-bit parameters of LoopCountINTEL, in which -1 is none.
var TripCounts = [...]string{"llvm.loop.intel.loopcount_min", "llvm.loop.intel.loopcount_max",
	"llvm.loop.intel.loopcount_avg"}

// LoopHints lists the controls in the order of their parameters.
var LoopHints = [...]LoopHint{
	{spvbin.LoopControlUnroll, "llvm.loop.unroll.enable", 0},
	{spvbin.LoopControlDontUnroll, "llvm.loop.unroll.disable", 0},
	{spvbin.LoopControlDependencyInfinite, "llvm.loop.ivdep.enable", 0},
	{spvbin.LoopControlDependencyLength, "llvm.loop.ivdep.safelen", 1},
	{spvbin.LoopControlMinIterations, "", 1},
	{spvbin.LoopControlMaxIterations, "", 1},
	{spvbin.LoopControlIterationMultiple, "", 1},
	{spvbin.LoopControlPeelCount, "", 1},
	{spvbin.LoopControlPartialCount, "llvm.loop.unroll.count", 1},
	{spvbin.LoopControlInitiationIntervalINTEL, "llvm.loop.ii.count", 1},
	{spvbin.LoopControlMaxConcurrencyINTEL, "llvm.loop.max_concurrency.count", 1},
	{spvbin.LoopControlDependencyArrayINTEL, "", 1},
	{spvbin.LoopControlPipelineEnableINTEL, "llvm.loop.intel.pipelining.enable", 1},
	{spvbin.LoopControlLoopCoalesceINTEL, "llvm.loop.coalesce.count", 1},
	{spvbin.LoopControlMaxInterleavingINTEL, "llvm.loop.max_interleaving.count", 1},
	{spvbin.LoopControlSpeculatedIterationsINTEL, "llvm.loop.intel.speculated.iterations.count", 1},
	{spvbin.LoopControlNoFusionINTEL, "llvm.loop.fusion.disable", 0},
	{spvbin.LoopControlLoopCountINTEL, "", 2 * len(TripCounts)},
	{spvbin.LoopControlMaxReinvocationDelayINTEL, "llvm.loop.intel.max_reinvocation_delay.count", 1},
}
