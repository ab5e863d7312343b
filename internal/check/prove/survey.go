package prove

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// survey is what a look at both functions, and at all that they call, has shown.
type survey struct {
	Task
	habits

	flows  map[*ir.Func]*flow
	marked map[*ir.Value]bool // the allocas of the other module that have a marker of their start

	fromHost          bool // only the host calls it, so its arguments and its memory hold no poison
	hasLoops          bool
	otherHasMoreLoops bool
}

// habits are the freedoms that the other module makes use of. Where the original has the same freedom, it may
// choose as the other does. Where the other has not, the original takes the plainest course.
type habits struct {
	leeway     ir.Flags
	inexact    bool // it has !fpmath
	freezes    bool
	fuses      bool // it has fma
	mayFuse    bool // it has fmuladd or mad
	hasMinimum bool // or one of its kin
}

func newSurvey(task Task) *survey {
	s := &survey{Task: task, flows: map[*ir.Func]*flow{}, fromHost: isCalledByHost(task.Original.Func)}
	loops := 0
	for _, f := range s.inlined(task.Original.Func) {
		loops -= len(s.flowOf(f).loops)
		for in := range f.Insts() {
			refuseClaims(f.Module, in, false)
		}
	}
	for i, f := range s.inlined(task.Other.Func) {
		loops += len(s.flowOf(f).loops)
		s.hasLoops = s.hasLoops || len(s.flowOf(f).loops) > 0
		if i > 0 && !task.Promises(f) {
			refusePromises(f)
		}
		for in := range f.Insts() {
			refuseClaims(f.Module, in, true)
			s.note(f.Module, in)
		}
	}
	s.otherHasMoreLoops = loops > 0
	return s
}

// inlined returns f, and the definitions that a proof of it looks into.
func (s *survey) inlined(f *ir.Func) []*ir.Func {
	return semantics.Reach(f, func(callee *ir.Func) bool {
		return !semantics.IsReplaceable(&callee.Global) && !s.Settled(callee)
	})
}

func (s *survey) flowOf(f *ir.Func) *flow {
	if s.flows[f] == nil {
		s.flows[f] = newFlow(f)
	}
	return s.flows[f]
}

func isCalledByHost(f *ir.Func) bool {
	_, isShader := f.Attrs.OfFunc().Lookup("hlsl.shader")
	calls := func(caller *ir.Func) bool { return caller.HasInst(func(in *ir.Value) bool { return in.Callee() == f }) }
	return (f.CallConv().IsKernel() || isShader) && !slices.ContainsFunc(f.Module.Funcs, calls)
}

func (h *habits) note(m *ir.Module, in *ir.Value) {
	h.leeway |= in.Flags & ir.FastMath
	h.inexact = h.inexact || in.Meta() != nil && m.AttachedNamed(in, "fpmath") != nil
	h.freezes = h.freezes || in.Op == ir.Freeze
	callee := in.Callee()
	if callee != nil {
		name, _ := opencl.BaseName(callee.Name())
		h.hasMinimum = h.hasMinimum || strings.Contains(string(callee.Intrinsic), "imum")
		h.fuses = h.fuses || name == "fma" || callee.Intrinsic == "llvm.fma"
		h.mayFuse = h.mayFuse || name == "mad" || callee.Intrinsic == "llvm.fmuladd"
	}
}

// refuseClaims gives up on an attachment that changes what an instruction does and, in the other
// module, on whatever may claim something which a machine does not check.
func refuseClaims(m *ir.Module, in *ir.Value, isOther bool) {
	if isOther && in.Op == ir.PtrToAddr {
		semantics.Stuck("a proof does not cover that ptrtoaddr gives no provenance")
	}
	for kind, node := range in.Attachments() {
		name := m.AttachNames()[kind]
		switch name {
		case "range", "nonnull", "noundef", "fpmath": // a machine checks these
		case "dbg", "DIAssignID", "prof", "nontemporal", "unpredictable", "annotation", "srcloc":
		case "llvm.loop":
			if isOther && slices.ContainsFunc(node.Operands(), semantics.IsLoopClaim) {
				semantics.Stuck("a proof does not cover what the other module claims of a loop")
			}
		default:
			if isOther || name == "spirv.Decorations" {
				semantics.Stuck("a proof does not cover !%s", name)
			}
		}
	}
}

// refusePromises gives up on a new function that promises what a glance at it does not bear out.
func refusePromises(f *ir.Func) {
	isPure := !f.HasInst(func(in *ir.Value) bool {
		callee := in.Callee()
		if callee != nil {
			builtin, _ := opencl.Lookup(callee)
			return builtin.Family == 0 || builtin.Family >= opencl.Effect
		}
		return in.Op == ir.Call || in.Op >= ir.Load && in.Op <= ir.AtomicRMW && in.Op != ir.GetElementPtr
	})
	for at := -2; at < len(f.Params); at++ {
		for _, a := range attributesAt(f.Attrs, at) {
			if semantics.MakesPromise(a) && (a.Kind != ir.AttrMemory || !isPure) {
				semantics.Stuck("a proof does not cover %s on @%s", a.Kind, f.Name())
			}
		}
	}
}

// attributesAt returns the attributes of a parameter, of the result for -1, and of the function for -2.
func attributesAt(list *ir.AttrList, at int) ir.AttrSet {
	switch at {
	case -2:
		return list.OfFunc()
	case -1:
		return list.OfResult()
	}
	return list.OfParam(at)
}

// refuseNewPromises gives up on a call that promises more than some lists of attributes do.
func refuseNewPromises(call *ir.Value, made ...*ir.AttrList) {
	for at := -2; at < len(call.CallArgs()); at++ {
		for _, a := range attributesAt(call.Attrs, at) {
			isMade := func(list *ir.AttrList) bool {
				old := attributesAt(list, at).Get(a.Kind)
				return old != nil && old.Int == a.Int && len(a.Ranges) == 0
			}
			if semantics.MakesPromise(a) && !slices.ContainsFunc(made, isMade) {
				semantics.Stuck("a proof does not cover %s on a call", a.Kind)
			}
		}
	}
}

// strategy says which loops of the two functions themselves are cut. Those of their callees are always unrolled.
type strategy struct {
	cuts       bool
	afterTest  bool // a loop that starts with its test is cut after that, where a rotated loop starts
	exceptTiny bool // the other's loops of one small block are unrolled, since they may stand for one instruction
}

func (s *survey) strategies() []strategy {
	a, b := s.flowOf(s.Original.Func), s.flowOf(s.Other.Func)
	if len(a.loops) == 0 || len(b.loops) == 0 {
		return []strategy{{}}
	}
	first := strategy{cuts: true, exceptTiny: len(b.loops) > len(a.loops)}
	all := []strategy{first}
	startsWithTest := func(l *loop) bool { return l.afterTest() != nil }
	if slices.ContainsFunc(a.loops, startsWithTest) || slices.ContainsFunc(b.loops, startsWithTest) {
		first.afterTest = true
		all = append(all, first)
	}
	return append(all, strategy{})
}

// cutsOf returns the blocks of a function at which a strategy stops.
func (how strategy) cutsOf(f *flow, isOther bool) []*ir.Block {
	const tiny = 16
	var cuts []*ir.Block
	for _, l := range f.loops {
		switch {
		case !how.cuts, how.exceptTiny && isOther && len(l.blocks) == 1 && len(l.blocks[0].Insts) <= tiny:
		case how.afterTest && l.afterTest() != nil:
			cuts = append(cuts, l.afterTest())
		default:
			cuts = append(cuts, l.blocks[0])
		}
	}
	return cuts
}
