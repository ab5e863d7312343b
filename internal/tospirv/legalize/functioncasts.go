package legalize

import (
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// clang keeps the functions of a virtual table as pointers to global memory. SPIR-V
// casts only to and from the generic space, so such an address goes through an integer.
var FunctionCasts = Pass{
	name: "function-casts",
	doc:  "cast the address of a function between named address spaces through an integer",
	enabled: func(env *target.Env) bool {
		return emulatesForKernels(env) && env.Allows(spvbin.ExtINTELFunctionPointers)
	},
	when:   &functionAddress,
	module: lowerFunctionCasts,
}

func lowerFunctionCasts(c *Context) {
	c.replaceConstants(func(v *ir.Value) *ir.Value {
		if !joinsNamedSpaces(v) || v.StripCasts().Op != ir.Function {
			return v
		}
		word := c.IntType(c.Layout().PointerBits(v.Type.Space))
		address := c.Expr(ir.Value{Op: ir.PtrToInt, Type: word, Args: v.Args})
		return c.Expr(ir.Value{Op: ir.IntToPtr, Type: v.Type, Args: []*ir.Value{address}})
	})
	c.forEachWanted(&functionAddress, func(f *ir.Func) {
		casts := castsOfFunctions(c, f)
		before := f.NumValues()
		c.expand(f, func(b builder, in *ir.Value) *ir.Value {
			if casts[in] && joinsNamedSpaces(in) {
				return b.throughInteger(in)
			}
			return in
		})
		if f.NumValues() > before {
			c.Rewrote(f)
		}
	})
}

func joinsNamedSpaces(v *ir.Value) bool {
	return v.Op == ir.AddrSpaceCast && v.Type.IsPointer() &&
		v.Type.Space != ir.GenericSpace && v.Args[0].Type.Space != ir.GenericSpace
}

// throughInteger returns the result of a cast of a pointer, with its bits unchanged.
func (b builder) throughInteger(cast *ir.Value) *ir.Value {
	return b.Cast(ir.IntToPtr, b.addressOf(cast.Args[0]), cast.Type)
}

// castsOfFunctions marks the instructions that are known to take the address of a function: it is their operand, or they lead to a callee.
func castsOfFunctions(c *Context, f *ir.Func) map[*ir.Value]bool {
	marked := map[*ir.Value]bool{}
	var work []*ir.Value
	for in := range f.Insts() {
		if in.Op == ir.Call && c.usesFunctionPointer(in, 0) {
			work = append(work, in.Args[0])
		} else if in.Op == ir.AddrSpaceCast && c.holdsFunction(in.Args[0]) {
			work = append(work, in)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		v := work[0]
		passesOn := v.Op == ir.AddrSpaceCast || v.Op == ir.BitCast || v.Op == ir.Phi || v.Op == ir.Select
		if v.IsInst() && passesOn && !marked[v] {
			marked[v] = true
			work = append(work, v.Args...)
		}
	}
	return marked
}
