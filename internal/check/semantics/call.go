package semantics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// call is a call of something that has no body here.
type call struct {
	in    *ir.Value
	name  string // of an intrinsic without "llvm.", or of a builtin
	args  []Value
	types []*ir.Type // of args
}

// number returns an argument that must be a constant.
func (c *call) number(i int) uint64 {
	if !c.args[i][0].Bits.IsConst() {
		Stuck("%s has an argument that is no constant", c.in.Describe())
	}
	return c.args[i][0].Bits.Value.Low()
}

// need refuses an intrinsic that was declared with other parameters than its own, of which each has a value.
func (c *call) need(args int) {
	if len(c.args) != args || slices.ContainsFunc(c.args, func(arg Value) bool { return len(arg) == 0 }) {
		Stuck("%s has the wrong arguments", c.in.Describe())
	}
}

func (m *Machine) call(in *ir.Value, args []Value) Value {
	callee := in.Callee()
	switch {
	case callee != nil && callee.Intrinsic.IsDebug():
		return nil
	case in.Args[0].Op == ir.InlineAsm:
		Stuck("it has inline assembly")
	case callee != nil && !ir.Same(callee.Elem, in.Elem):
		Stuck("it calls @%s with other arguments than its parameters", callee.Name())
	}
	for _, bundle := range in.Bundles() {
		if bundle.Tag != "convergencectrl" && (m.Generous || in.Intrinsic() != "llvm.assume") {
			Stuck("%s has the bundle %q", in.Describe(), bundle.Tag)
		}
	}
	c := &call{in: in, args: m.Arguments(in, args)}
	for _, arg := range in.CallArgs() {
		c.types = append(c.types, arg.Type)
	}
	switch {
	case callee == nil:
		c.args = append(c.args, args[0])
		return m.Returned(in, m.opaque(c, fmt.Sprint("a call through a pointer, by convention ", in.CallConv())))
	case callee.Intrinsic != "":
		c.name = strings.TrimPrefix(string(callee.Intrinsic), "llvm.")
		return m.Returned(in, m.underFlags(c, m.intrinsic(c)))
	}
	m.World.UndefinedIf(m.Bool(in.CallConv() != callee.CallConv()), "calls a function by another convention")
	builtin, ok := m.builtinOf(callee)
	if ok {
		c.name = builtin.Name
		return m.Returned(in, m.underFlags(c, m.builtin(c, builtin)))
	}
	if opencl.IsReserved(callee.Name()) && callee.IsDeclaration() {
		return m.Returned(in, m.underFlags(c, m.undefinedFunction(c, callee.Name())))
	}
	e := &Effect{Sort: External, Callee: callee, Args: slices.Concat(c.args...), Result: in.Type, Source: in}
	return m.Returned(in, m.World.Perform(e))
}

// underFlags applies nnan and ninf to the result of a call, whatever it computes.
func (m *Machine) underFlags(c *call, result Value) Value {
	if !c.in.Flags.Has(ir.NoNaNs|ir.NoInfs) || !c.in.Type.Scalar().IsFloat() {
		return result
	}
	result = slices.Clone(result)
	for i, x := range result {
		result[i] = m.assumeFinite(c.in, x, formatOf(c.in.Type), x)
		for j, arg := range c.args {
			if len(arg) == len(result) {
				arg = arg[i : i+1]
			}
			if c.types[j].Scalar().IsFloat() {
				result[i] = m.assumeFinite(c.in, result[i], formatOf(c.types[j]), arg...)
			}
		}
	}
	return result
}

func (m *Machine) builtinOf(f *ir.Func) (opencl.Builtin, bool) {
	known := ir.ByID(&m.builtins, f.ID)
	if *known == nil {
		builtin, _ := opencl.Lookup(f)
		*known = &builtin
	}
	return **known, (*known).Family != 0
}

// undefinedFunction calls a builtin or an intrinsic that is known only by its name and its attributes.
func (m *Machine) undefinedFunction(c *call, name string) Value {
	instruction, _ := opencl.BaseName(name)
	switch {
	case instruction == "__spirv_ControlBarrier" && m.controlBarrier(c):
		return nil
	case m.Concrete && m.isShader && IsSpecConstant(c.in.Callee()):
		return c.args[1] // the default is one of the values that a pipeline may choose
	case instruction == "__spirv_VectorExtractDynamic" && len(c.args) == 2 && ir.Same(c.in.Type, c.types[0].Scalar()):
		return Value{m.extractElement(c.args[0], c.args[1][0])}
	case instruction == "__spirv_VectorInsertDynamic" && len(c.args) == 3 && ir.Same(c.types[1], c.types[0].Scalar()):
		return m.insertElement(c.args[0], c.args[1][0], c.args[2][0])
	}
	attrs := c.in.Callee().Attrs.OfFunc()
	if attrs.Memory() == 0 && attrs.Has(ir.AttrWillReturn) && !attrs.Has(ir.AttrConvergent) ||
		name == "__translate_sampler_initializer" {
		return m.pure(c, name)
	}
	return m.opaque(c, name)
}

// IsSpecConstant reports whether f gives a specialization constant, by its number and its default.
func IsSpecConstant(f *ir.Func) bool {
	name, _ := opencl.BaseName(f.Name())
	return name == "__spirv_SpecConstant" && f.IsDeclaration() && len(f.Params) == 2 &&
		ir.Same(f.Params[1].Type, f.Result())
}

// pure returns an unknown function of all the lanes of the arguments.
func (m *Machine) pure(c *call, name string) Value {
	operands := slices.Concat(c.args...)
	return m.Make(c.in.Type, func(i, width int) Lane {
		return m.derived(m.World.Unknown(fmt.Sprint(name, " ", i, m.leeway(c.in, 0)), width, bitsOf(operands)...),
			operands...)
	})
}

// opaque performs a call of which nothing is known.
func (m *Machine) opaque(c *call, name string) Value {
	if m.Generous && c.in.Flags.Has(ir.FastMath) {
		name += fmt.Sprint(" with flags ", c.in.Flags&ir.FastMath)
	}
	return m.World.Perform(&Effect{Sort: Opaque, Name: name, Args: slices.Concat(c.args...), Result: c.in.Type,
		Source: c.in})
}

// lanewise applies an operation to each lane of a call's first arguments.
func (m *Machine) lanewise(c *call, args int, operation func([]Lane) Lane) Value {
	return m.eachLane(c.in.Type.Lanes(), c.args[:args], operation)
}

// integerCall applies an integerFunction to the first arguments. It returns nil if there is none of that name.
func (m *Machine) integerCall(c *call, name string, signed bool, args int) Value {
	known := true
	result := m.lanewise(c, args, func(x []Lane) Lane {
		bits := m.integerFunction(name, signed, bitsOf(x))
		known = known && bits != nil && bits.Width == c.in.Type.Scalar().Bits
		return m.derived(bits, x...)
	})
	if !known {
		return nil
	}
	return result
}
