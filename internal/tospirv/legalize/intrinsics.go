package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var Intrinsics = Pass{
	name:   "intrinsics",
	doc:    "replace each intrinsic by its SPIR-V instruction or by an expansion",
	when:   &expandedCall,
	module: lowerIntrinsics,
}

var expandedCall = trigger{
	ops:   []ir.Op{ir.Call},
	wants: func(c *Context, in *ir.Value) bool { return c.isExpanded(in.Callee()) },
}

// expandedIntrinsics is reported beside the pass's name for a function in which an intrinsic took more than one instruction.
const expandedIntrinsics = "intrinsic-expansions"

// call is a call to an intrinsic, or one lane of it.
type call struct {
	in     *ir.Value
	name   string // without "llvm." and the overloads
	result *ir.Type
	args   []*ir.Value
}

// expander computes an intrinsic. It may return nil if there is no value.
type expander func(builder, call) *ir.Value

// expansion is a row of a table of intrinsics. The verifier has checked their types by their rows in package ir.
type expansion struct {
	names  string // apart by spaces, without "llvm."
	expand expander
}

// find returns what computes an intrinsic, or nil if none of the tables has it.
func find(name string, tables ...[]expansion) expander {
	for _, table := range tables {
		for _, row := range table {
			if strings.Contains(row.names, name) && slices.Contains(strings.Fields(row.names), name) {
				return row.expand
			}
		}
	}
	return nil
}

// recipe says how to compute one intrinsic.
type recipe struct {
	expand   expander // nil for one that is left to the emitter
	lanewise bool     // each lane of the result depends on that lane of the arguments alone
}

func (c *Context) recipeFor(name string) recipe {
	operation, isConstrained := strings.CutPrefix(name, constrainedPrefix)
	if isConstrained {
		return recipe{constrainedExpander(operation), true}
	}
	if c.isLeftToEmitter(name) {
		return recipe{}
	}
	expand := floatExpander(name)
	if expand == nil {
		expand = find(name, integerExpansions, bitExpansions)
	}
	if expand != nil {
		return recipe{expand, true}
	}
	return recipe{expand: find(name, vectorExpansions, memoryExpansions, hintExpansions)}
}

func shortName(f *ir.Func) string { return strings.TrimPrefix(string(f.Intrinsic), "llvm.") }

// recipeOf returns the recipe for calls to f, which may be nil or no intrinsic.
func (c *Context) recipeOf(f *ir.Func) recipe {
	if f == nil || f.Intrinsic == "" {
		return recipe{}
	}
	cached := ir.ByID(&c.recipes, f.ID)
	if *cached == nil {
		found := c.recipeFor(shortName(f))
		*cached = &found
	}
	return **cached
}

func (c *Context) isExpanded(f *ir.Func) bool { return c.recipeOf(f).expand != nil }

func lowerIntrinsics(c *Context) {
	c.forEachWanted(&expandedCall, func(f *ir.Func) {
		expanded := false
		firstNew := int32(f.NumValues())
		c.expand(f, func(b builder, in *ir.Value) *ir.Value {
			switch {
			case in.Op == ir.ExtractValue && in.Args[0].ID >= firstNew && isConstruction(in.Args[0]):
				return in.Args[0].CallArgs()[in.Args[1].Bits()]
			case !c.isExpanded(in.Callee()):
				return c.withoutConvergenceToken(in)
			}
			before := f.NumValues()
			result := b.lowerIntrinsic(in)
			expanded = expanded || f.NumValues() > before+1
			return result
		})
		c.Rewrote(f)
		if expanded {
			c.Report(f, expandedIntrinsics)
		}
	})
	c.RemoveGlobals(func(g *ir.Global) bool { return g.IsDeclaration() && c.isExpanded(g.Func()) })
}

func isConstruction(v *ir.Value) bool {
	op, _ := spvop.Resolve(v.Callee())
	return op.Opcode == spvbin.OpCompositeConstruct
}

func (b builder) lowerIntrinsic(in *ir.Value) *ir.Value {
	whole := call{in, shortName(in.Callee()), in.Type, in.CallArgs()}
	how, firstNew := b.c.recipeOf(in.Callee()), b.Func.NumValues()
	for _, arg := range whole.args {
		b.c.checkWidth(arg.Type)
	}
	b.c.checkWidth(in.Type)
	if how.lanewise && slices.ContainsFunc(whole.args,
		func(arg *ir.Value) bool { return b.c.takesLaneByLane(arg.Type) }) {
		return b.laneByLane(whole, how)
	}
	result := how.expand(b, whole)
	if result != nil && result.IsInst() && int(result.ID) >= firstNew &&
		(result.Op == ir.Call || result.Op.IsBinary() && result.Type.Scalar().IsFloat()) {
		result.SetMeta(in.Meta())
		if result.Type.Scalar().IsFloat() && int(result.ID) == firstNew {
			result.Flags |= in.Flags & ir.FastMath
		}
	}
	return result
}

// takesLaneByLane reports whether t is a vector that OpenCL.std does not take. SPV_EXT_long_vector does not extend that set.
func (c *Context) takesLaneByLane(t *ir.Type) bool {
	return t.IsVector() && (c.isOdd(t) || !isOpenCLLength(t.Len) && c.Env.Allows(spvbin.ExtEXTLongVector))
}

func (b builder) laneByLane(whole call, how recipe) *ir.Value {
	lane, shape := whole, whole.result
	lane.result = shape.Scalar()
	if shape.Kind == ir.StructKind {
		lane.result, shape = b.Struct(false, mapped(shape.Fields, (*ir.Type).Scalar)...), shape.Fields[0]
	}
	results := b.each(shape, func(i int) *ir.Value {
		lane.args = mapped(whole.args, func(arg *ir.Value) *ir.Value { return b.c.defined(b.lane(arg, i)) })
		return how.expand(b, lane)
	})
	if whole.result.IsVector() {
		return b.join(whole.result, results...)
	}
	return b.build(whole.result, func(field int) *ir.Value {
		return b.build(whole.result.Fields[field], func(i int) *ir.Value { return b.member(results[i], field) })
	})
}

// core adds an instruction of SPIR-V itself.
func (b builder) core(opcode spvbin.Op, result *ir.Type, args ...*ir.Value) *ir.Value {
	return spvop.Emit(b.Builder, spvop.Core(opcode), result, args...)
}

// openCL adds an instruction of OpenCL.std whose result is like its first operand.
func (b builder) openCL(inst spvbin.CLOp, args ...*ir.Value) *ir.Value {
	return b.extended(spvop.CL(inst), args...)
}

func (b builder) extended(op spvop.Op, args ...*ir.Value) *ir.Value {
	if b.c.Env.NoExtInsts {
		b.c.Refuse("pass --spirv-ext-inst=OpenCL.std", "an intrinsic needs %s, and extended instructions are off", op)
	}
	in := spvop.Emit(b.Builder, op, args[0].Type, args...)
	b.c.defineOperands(in)
	return in
}

// defineOperands puts zero in place of the undef that reaches an instruction through phis. An intrinsic
// passes that on, but a driver calls a library function, and its optimiser drops a path that gives one undef.
func (c *Context) defineOperands(in *ir.Value) {
	for work := []*ir.Value{in}; len(work) > 0; {
		user := work[len(work)-1]
		work = work[:len(work)-1]
		for i, arg := range user.Args {
			if arg.IsUndefined() && user.Op == ir.Phi {
				user.Args[i] = c.Zero(arg.Type)
			} else if arg.Op == ir.Phi && !c.definedPhis[arg] {
				c.definedPhis[arg], work = true, append(work, arg)
			}
		}
	}
}

// hasOpenCL reports whether OpenCL.std may do for values like x what plain instructions could.
func (b builder) hasOpenCL(x *ir.Value) bool {
	return b.c.Env.Math == spvbin.SetOpenCL && !b.c.Env.NoExtInsts && isNativeWidth(widthOf(x))
}

// emulate calls a function that computes the intrinsic.
func (b builder) emulate(k call, body func(builder, []*ir.Value) *ir.Value) *ir.Value {
	if !b.callsHelperFor(k) {
		return body(b, k.args)
	}
	name := strings.ReplaceAll(ir.Intrinsic("llvm."+k.name).Overloaded(k.args[0].Type), ".", "_")
	return b.callHelper(helper{name, k.result, body}, k.args...)
}

func (b builder) callsHelperFor(k call) bool {
	t := k.args[0].Type
	return !b.c.Env.Logical && !b.c.isOdd(t) && !isBool(t)
}
