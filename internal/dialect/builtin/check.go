package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// checker holds an instruction call to the rule for its types. It fails by [diag.Bail].
type checker struct {
	m    *ir.Module
	env  *target.Env
	pos  diag.Pos
	op   spvop.Op
	args []*ir.Value

	result  *ir.Type
	t       *ir.Type // what the rule calls T
	settled bool     // pointers have their last pointees; until then, one may still turn out to be a handle
}

// Check refuses, by [diag.Bail], an instruction call whose types the instruction cannot have.
// It is for the emitter, which has counted the operands, and comes after pointers have their pointees.
func Check(m *ir.Module, env *target.Env, op spvop.Op, call *ir.Value) {
	c := checker{m: m, env: env, pos: call.Pos, op: op, args: call.CallArgs(), result: call.Type, settled: true}
	c.check()
}

// checkEarly is Check for a __spirv_* call, before any pass relies on its types.
func (c *lowering) checkEarly(op spvop.Op, result *ir.Type, operands []*ir.Value) {
	if spvop.Takes(op.Info(), len(operands)) {
		early := checker{m: c.Module, env: c.lowerer.env, pos: c.Pos, op: op, args: operands, result: result}
		early.check()
	}
}

func ruleFor[Number ~uint16 | ~uint32](rules []rule[Number], n Number) (wants, func(*checker)) {
	for i := range rules {
		r := &rules[i]
		if n >= r.first && n <= max(r.first, r.last) {
			return r.wants, r.more
		}
	}
	return nil, nil
}

func ruleOf(op spvop.Op) (wants, func(*checker)) {
	switch op.Set {
	case spvbin.SetOpenCL:
		return ruleFor(openCLRules[:], spvbin.CLOp(op.ExtInst))
	case spvbin.SetGLSL:
		return ruleFor(glslRules[:], spvbin.GLSLOp(op.ExtInst))
	default:
		list, more := ruleFor(coreRules[:], op.Opcode)
		if list == nil && more == nil {
			return ruleFor(shaderRules[:], op.Opcode)
		}
		return list, more
	}
}

func (c *checker) check() {
	plain := withoutResidency(c.op.Opcode)
	if plain != c.op.Opcode {
		c.require(len(c.result.Fields) == 2 && c.kindOf(c.result.Fields[0]) == tInt,
			"its result must be a struct of an integer and a texel")
		c.op.Opcode, c.result = plain, c.result.Fields[1]
	}
	list, more := ruleOf(c.op)
	if list == nil && more == nil {
		c.checkUnruled()
		return
	}
	takesMatrix := c.holdsMatrix(c.result) || len(c.args) > 0 && c.holdsMatrix(c.args[0].Type)
	if takesMatrix && !slices.ContainsFunc(list, func(w want) bool { return w == aMatrix }) {
		return // the emitter knows what other instructions may do with cooperative matrices
	}
	gives := givesValue(c.op)
	if gives == c.result.IsVoid() {
		c.require(gives, "it gives no value")
		c.fail("it gives a value")
	}
	c.t = c.result
	at := slices.IndexFunc(list, func(w want) bool { return w&setsT != 0 })
	if at > 0 {
		c.t = c.args[at-1].Type
		c.operand(at-1, list[at])
	}
	if len(list) > 0 && !c.meets(list[0], c.result) {
		c.fail("its result must be %s", c.describe(list[0]))
	}
	for i := range c.args {
		if i+1 < len(list) {
			c.operand(i, list[i+1])
		} else if len(list) > 0 && list[len(list)-1]&andOn != 0 {
			c.operand(i, list[len(list)-1])
		}
	}
	if more != nil {
		detailed := *c // so that the common rules allocate nothing
		more(&detailed)
	}
}

// checkUnruled refuses an instruction that has no rule, unless the grammar and the emitter know enough of it.
// The others declare things, end blocks, or need types and stages that IR cannot spell.
func (c *checker) checkUnruled() {
	if !c.settled {
		return
	}
	name := c.op.Info().Name
	known := strings.HasSuffix(name, "INTEL") || strings.HasSuffix(name, "ALTERA")
	switch c.op.Opcode {
	case spvbin.OpControlBarrier, spvbin.OpMemoryBarrier, spvbin.OpUntypedAccessChainKHR,
		spvbin.OpUntypedInBoundsAccessChainKHR:
		known = true
	case spvbin.OpAsmTargetINTEL, spvbin.OpAsmINTEL, spvbin.OpAsmCallINTEL, spvbin.OpLoopControlINTEL,
		spvbin.OpAliasDomainDeclINTEL, spvbin.OpAliasScopeDeclINTEL, spvbin.OpAliasScopeListDeclINTEL,
		spvbin.OpCompositeConstructContinuedINTEL, spvbin.OpConditionalExtensionINTEL,
		spvbin.OpConditionalEntryPointINTEL, spvbin.OpConditionalCapabilityINTEL:
		known = false
	}
	if !known && !c.wasValid() {
		diag.Bail(diag.Errorf(c.pos, diag.Unsupported, "no call can stand for %s", c.op).
			Hint("compute it with other instructions"))
	}
	if givesValue(c.op) && c.op.Opcode != spvbin.OpTaskSequenceGetINTEL { // a task may give nothing
		c.require(!c.result.IsVoid(), "it gives a value")
	}
}

func givesValue(op spvop.Op) bool {
	inst, ok := op.OpenCL()
	if ok {
		return inst != spvbin.CLPrefetch && (inst < spvbin.CLVstoren || inst > spvbin.CLVstoreaHalfnR ||
			inst == spvbin.CLVloadHalf || inst == spvbin.CLVloadHalfn || inst == spvbin.CLVloadaHalfn)
	}
	return op.Opcode.Info().HasType()
}

func (c *checker) operand(i int, w want) {
	switch v := c.args[i]; {
	case w&aFunction != 0 && v.StripCasts().Op != ir.Function:
		c.fail("operand %d must be a function", i+1)
	case !c.meets(w, v.Type):
		c.fail("operand %d must be %s", i+1, c.describe(w))
	case w&isConst != 0 && c.settled && !isConstant(v) && (c.env.API != target.Vulkan || !IsSpecialized(v)):
		c.fail("operand %d must be a constant", i+1)
	}
}

func isConstant(v *ir.Value) bool {
	op, _ := spvop.Resolve(v.Callee())
	return v.IsConstant() && !v.IsUndefined() || op.Opcode == spvbin.OpSpecConstant ||
		op.Opcode == spvbin.OpSpecConstantComposite
}

func (c *checker) fail(format string, args ...any) {
	called := c.m.FuncType(c.result, spvop.AppendTypes(nil, c.args), false).Plain()
	diag.Bail(diag.New(c.pos, diagnostic.InvalidOperands, "%s cannot be called as %s: %s", c.op, called,
		fmt.Sprintf(format, args...)).
		Hint("give it the operands and the result that the SPIR-V specification lists"))
}

func (c *checker) require(holds bool, problem string) {
	if !holds {
		c.fail("%s", problem)
	}
}

func (c *checker) same(a, b *ir.Type) bool {
	if a == b || !c.settled || c.env.Logical {
		return ir.Same(a, b)
	}
	x, xIsHandle := OpaqueOf(c.m, a) // a handle has several spellings
	y, yIsHandle := OpaqueOf(c.m, b)
	return xIsHandle && yIsHandle && x.Target(c.m) == y.Target(c.m)
}

// handleOf returns the opcode of a handle's type, and zero for any other type.
func (c *checker) handleOf(t *ir.Type) spvbin.Op {
	switch {
	case t.Kind != ir.TargetKind && !t.IsPointer():
		return 0
	case t.Name == "spirv.SampledImage": // which OpaqueOf is slow to take apart
		return spvbin.OpTypeSampledImage
	case vulkan.IsCooperativeMatrix(t): // whose operands may be open
		return spvbin.OpTypeCooperativeMatrixKHR
	}
	o, _ := OpaqueOf(c.m, t)
	return o.Opcode
}

func (c *checker) holdsMatrix(t *ir.Type) bool {
	if c.env.API == target.Vulkan {
		return vulkan.HoldsSizeless(t)
	}
	opcode := c.handleOf(t)
	return opcode == spvbin.OpTypeCooperativeMatrixKHR || opcode == spvbin.OpTypeJointMatrixINTEL
}
