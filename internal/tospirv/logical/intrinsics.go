package logical

import (
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/spvbin"
)

// call is a call to one of the llvm.spv.* intrinsics, with vectors of one lane as scalars.
type call struct {
	name   string // after the prefix
	result *ir.Type
	args   []*ir.Value
}

// fits reports whether the call has a signature. F is floating-point numbers, I integers, N either and B truth
// values, all as many as in the first; f is one floating-point number, w one i32, b one i1, v void, and * anything.
func (c call) fits(signature string) bool {
	types := []*ir.Type{c.result}
	for _, arg := range c.args {
		types = append(types, arg.Type)
	}
	if len(types) != len(signature) {
		return false
	}
	var first *ir.Type
	for i, t := range types {
		letter, scalar := signature[i], t.Scalar()
		if strings.IndexByte("FIN", letter) >= 0 {
			if first == nil {
				first = t
			}
			if t != first || !isPlain(t) {
				return false
			}
		}
		switch {
		case letter == 'F' && !scalar.IsFloat(), letter == 'I' && !scalar.IsInteger(),
			letter == 'B' && !scalar.IsInt(1),
			letter == 'f' && !t.IsFloat(), letter == 'w' && !t.IsInt(32),
			letter == 'b' && !t.IsInt(1), letter == 'v' && !t.IsVoid():
			return false
		}
	}
	return true
}

// intrinsicName returns what follows "llvm.spv." in the name of an intrinsic, or "".
func intrinsicName(in *ir.Value) string {
	callee := in.Callee()
	switch {
	case in.Op != ir.Call || callee == nil || !callee.IsDeclaration():
		return ""
	case callee.Name() == "__hlsl_wave_get_lane_index":
		return "subgroup.local.invocation.id"
	case callee.Intrinsic == "llvm.spv.dot4add": // its last word looks like a type
		return strings.TrimPrefix(callee.Name(), "llvm.spv.")
	case callee.Intrinsic == "llvm.matrix.multiply" || callee.Intrinsic == "llvm.matrix.transpose":
		return strings.TrimPrefix(string(callee.Intrinsic), "llvm.")
	case callee.Intrinsic != getPointer && strings.HasPrefix(string(callee.Intrinsic), "llvm.spv."):
		return strings.TrimPrefix(string(callee.Intrinsic), "llvm.spv.")
	}
	return ""
}

// Intrinsics turns the intrinsics that clang writes for HLSL into SPIR-V's instructions.
func (l *Legalizer) Intrinsics() {
	l.readVariables()
	nonUniform := false
	l.EachFunc(func(f *ir.Func) {
		l.raiseDerivatives(f)
		l.expand(f, func(b builder, in *ir.Value) *ir.Value {
			_, ok := vulkan.Decoration(l.Module, in, spvbin.DecorationNonUniform)
			if ok {
				nonUniform = true
			}
			c := call{name: intrinsicName(in), result: in.Type}
			if c.name == "" {
				return in
			}
			nonUniform = nonUniform || c.name == "resource.nonuniformindex"
			return b.intrinsic(in, c)
		})
		l.expand(f, fixOperands)
		l.expand(f, fusedMultiplyAdd)
	})
	for _, g := range l.Vars {
		if nonUniform && vulkan.IsDescriptorArray(&g.Value) {
			vulkan.MarkNonUniform(l.Module, &g.Value)
		}
	}
	l.keepSpecialFloats()
	l.checkSequentialConsistency()
	l.markCoherent()
	l.checkWaveSize()
}

// staged translates the intrinsics that only a fragment shader has. Vulkan takes derivatives only of 32 bits.
func (b builder) staged(c call) *ir.Value {
	for _, row := range vulkan.StagedIntrinsics {
		switch {
		case string(row.Name) != "llvm.spv."+c.name:
		case !vulkan.NeedsDerivatives(row.Op) && c.fits("v"):
			return b.op(row.Op, b.Void)
		case vulkan.NeedsDerivatives(row.Op) && c.fits("FF") && c.result.Scalar().Bits <= 32:
			wide := b.Like(c.result, b.Float)
			return b.Cast(ir.FPTrunc, b.op(row.Op, wide, b.Cast(ir.FPExt, c.args[0], wide)), c.result)
		}
	}
	return nil
}

// intrinsic offers a call to each family in turn. A family returns nil for what is not its own, or is not
// called as it should be.
func (b builder) intrinsic(in *ir.Value, c call) *ir.Value {
	single := func(t *ir.Type) bool { return t.IsVector() && t.Len == 1 && !strings.HasPrefix(c.name, "matrix.") }
	for _, arg := range in.CallArgs() {
		if single(arg.Type) {
			arg = b.member(arg, 0)
		}
		c.args = append(c.args, arg)
	}
	if single(c.result) {
		c.result = c.result.Elem
	}
	first := len(b.Block.Insts)
	var result *ir.Value
	for _, family := range [...]func(builder, call) *ir.Value{
		builder.input, builder.direct, builder.arithmetic, builder.matrix, builder.synchronize, builder.wave,
		builder.image,
		builder.staged,
	} {
		result = family(b, c)
		if result != nil {
			break
		}
	}
	if result == nil {
		b.l.Refuse("docs/reference/vulkan.md lists the intrinsics that a shader may call",
			"%s, called as %s, has no translation", in.Describe(), in.Elem)
	}
	for _, made := range b.Block.Insts[first:] {
		if spvop.IsConvergent(opOf(made)) || vulkan.JoinsThreads(opOf(made)) {
			ssa.SetControlToken(made, ssa.ControlToken(in))
		}
		if opOf(made) == spvbin.OpDot {
			made.Flags |= in.Flags & ir.Reassoc
		}
	}
	if single(in.Type) {
		return b.Insert(b.Poison(in.Type), result, 0)
	}
	return result
}
