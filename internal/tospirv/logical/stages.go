package logical

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// users is who may run a function.
type users struct {
	stages      vulkan.Stages
	underivable vulkan.Stages // those of them in which some entry point has no derivatives
}

// Stages refuses an instruction, a variable or a mode that is not for the stage that uses it.
// It adds what Vulkan demands and clang leaves out: a fragment shader's origin, and Flat on its integers.
func (l *Legalizer) Stages() {
	entries := vulkan.Entries(l.Module)
	all := map[*ir.Func]users{}
	for _, entry := range entries {
		l.Within(entry.Func, func(*ir.Func) { all[entry.Func] = l.checkEntry(entry) })
	}
	writesDepth := false
	for _, f := range slices.Backward(l.calleesFirst()) {
		l.Within(f, func(*ir.Func) {
			for in := range f.Insts() {
				l.At(in)
				l.checkInstruction(in, all[f])
				callee := in.Callee()
				if callee != nil && !callee.IsDeclaration() {
					all[callee] = users{all[callee].stages | all[f].stages,
						all[callee].underivable | all[f].underivable}
				}
				writesDepth = writesDepth || in.Op == ir.Store && l.isBuiltIn(in.Args[1], spvbin.BuiltInFragDepth)
			}
		})
	}
	for _, entry := range entries {
		if entry.Stage.Bit == vulkan.Fragment && writesDepth && !l.device.IsKnown() {
			entry.AddMode(spvbin.ExecutionModeDepthReplacing)
		}
	}
}

func (l *Legalizer) isBuiltIn(v *ir.Value, wanted spvbin.BuiltIn) bool {
	variable, ok := vulkan.Decoration(l.Module, v, spvbin.DecorationBuiltIn)
	return ok && spvbin.BuiltIn(variable) == wanted
}

func (l *Legalizer) checkEntry(entry *vulkan.Entry) users {
	f, stage := entry.Func, entry.Stage.Bit
	if len(f.Params) > 0 || !f.Result().IsVoid() {
		l.Refuse("pass data in buffers", "a shader's entry point cannot have the type %s", f.Elem)
	}
	if stage == vulkan.Fragment {
		entry.AddMode(spvbin.ExecutionModeOriginUpperLeft)
	}
	asked, _ := f.Attrs.OfFunc().Lookup("enable-maximal-reconvergence")
	if asked == "true" {
		entry.AddMode(spvbin.ExecutionModeMaximallyReconvergesKHR)
	}
	for _, mode := range entry.Modes {
		if vulkan.StagesWithMode(mode.Kind)&stage == 0 {
			l.Refuse("remove it from !"+vulkan.ModesName, "the execution mode %s is for another stage than %s",
				mode.Kind, stage)
		}
	}
	choices := entry.UnsettledModes()
	if choices != nil {
		l.Refuse("give it in !"+vulkan.ModesName, "the %s stage needs exactly one of the execution modes %v", stage,
			choices)
	}
	for _, g := range entry.Interface {
		l.checkVariable(g, stage, false)
	}
	derives := stage == vulkan.Fragment || entry.HasMode(spvbin.ExecutionModeDerivativeGroupQuadsKHR) ||
		entry.HasMode(spvbin.ExecutionModeDerivativeGroupLinearKHR)
	if derives {
		return users{stages: stage}
	}
	return users{stage, stage}
}

func (l *Legalizer) checkInstruction(in *ir.Value, who users) {
	op := opOf(in)
	banned := who.stages &^ vulkan.StagesWithInstruction(op)
	switch {
	case vulkan.NeedsDerivatives(op):
		banned = who.underivable
	case op == spvbin.OpControlBarrier && spvop.IsInt(in.Args[1], uint64(spvbin.ScopeWorkgroup)):
		banned = who.stages &^ (vulkan.Grouped | vulkan.Control)
	case interpolates(in):
		banned = who.stages &^ vulkan.Fragment
	}
	if banned != 0 {
		called, _ := spvop.Resolve(in.Callee())
		l.Refuse("use it only in a stage that has it", "the %s stage cannot use %s", banned, called)
	}
	for _, arg := range in.Args {
		if arg.Op == ir.GlobalVar {
			l.checkVariable(arg.Global(), who.stages, true)
		}
	}
}

// interpolates reports whether in is one of the instructions that take the address of an input.
func interpolates(in *ir.Value) bool {
	op, _ := spvop.Resolve(in.Callee())
	inst := spvbin.GLSLOp(op.ExtInst)
	return op.Set == spvbin.SetGLSL && inst >= spvbin.GLSLInterpolateAtCentroid &&
		inst <= spvbin.GLSLInterpolateAtOffset
}

// checkVariable checks a variable that some stages use, or only list.
func (l *Legalizer) checkVariable(g *ir.Global, stages vulkan.Stages, isUsed bool) {
	space := g.Type.Space
	class, _ := vulkan.ClassOf(space)
	banned := stages &^ class.Stages
	if banned != 0 && isUsed {
		l.Refuse("put it in a buffer",
			"the %s stage has no %s memory, which %s is in", banned, class.Class, g.Describe())
	}
	if space != ir.InputSpace && space != ir.OutputSpace {
		return
	}
	variable, isBuiltIn := vulkan.Decoration(l.Module, &g.Value, spvbin.DecorationBuiltIn)
	if isBuiltIn {
		l.checkBuiltIn(g, vulkan.BuiltInOf(spvbin.BuiltIn(variable)), stages)
	} else {
		l.checkVarying(g, stages)
	}
	if space == ir.InputSpace && stages&vulkan.Fragment != 0 && !l.device.IsKnown() {
		l.markFlat(g)
	}
}

func (l *Legalizer) checkBuiltIn(g *ir.Global, row vulkan.BuiltIn, stages vulkan.Stages) {
	allowed := row.In
	if g.Type.Space == ir.OutputSpace {
		allowed = row.Out
	}
	banned := stages &^ allowed
	if banned == 0 && !row.Fits(g.Elem, stages) {
		banned = cmp.Or(stages, vulkan.Compute)
	}
	if banned != 0 {
		l.Refuse("use Vulkan's variables, whose integers have 32 bits",
			"a %s shader has no built-in variable %s of type %s", banned, row.Variable, g.Elem)
	}
}

// checkVarying checks an input or an output that is not built in, unless it is a block of those that are.
func (l *Legalizer) checkVarying(g *ir.Global, stages vulkan.Stages) {
	isBlock := vulkan.ShapeOf(l.Module, &g.Value).Form() == vulkan.Block
	banned := stages & vulkan.Grouped
	if g.Type.Space == ir.OutputSpace {
		banned = 0
	}
	switch {
	case banned != 0 || stages.IsRayTracing():
		l.Refuse("pass it in a buffer", "the input %s is not built in, and a %s shader has no others",
			g.Describe(), cmp.Or(banned, stages))
	case isBlock:
	case !vulkan.Has(l.Module, &g.Value, spvbin.DecorationLocation):
		l.Refuse("give it Location or BuiltIn in !spirv.Decorations", "%s has no place between stages", g.Describe())
	case vulkan.Holds(g.Elem, func(t *ir.Type) bool { return t.IsInt(1) }):
		l.Refuse("use an integer", "%s holds a bool, which cannot pass between stages", g.Describe())
	}
}

// markFlat marks a fragment shader's input that cannot be interpolated.
func (l *Legalizer) markFlat(g *ir.Global) {
	isExact := func(t *ir.Type) bool { return t.IsInteger() && t.Bits > 1 || t.Kind == ir.DoubleKind }
	hasMembers := vulkan.ShapeOf(l.Module, &g.Value).Form() == vulkan.Block
	if vulkan.Holds(g.Elem, isExact) && !hasMembers && !vulkan.Has(l.Module, &g.Value, spvbin.DecorationPerVertexKHR) {
		vulkan.Decorate(l.Module, &g.Value, spvbin.DecorationFlat)
	}
}
