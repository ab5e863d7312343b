package builtin

import "github.com/llspv/llspv/internal/llvm/ir"

// promoted returns printf's operands with each scalar at least 32 bits wide, as the OpenCL environment demands.
// C has done that for a variadic call, but SYCL's printf is a template.
func (c *lowering) promoted(operands []*ir.Value) []*ir.Value {
	for i, v := range operands {
		unsigned := c.call.Attrs.OfParam(i).Has(ir.AttrZeroExt) || c.call.Callee().Attrs.OfParam(i).Has(ir.AttrZeroExt)
		switch t := v.Type; {
		case t.IsFloat() && t.Bits < 32:
			operands[i] = c.Cast(ir.FPExt, v, c.Float)
		case t.IsInteger() && t.Bits < 32 && (unsigned || t.Bits == 1):
			operands[i] = c.Cast(ir.ZExt, v, c.I32)
		case t.IsInteger() && t.Bits < 32:
			operands[i] = c.Cast(ir.SExt, v, c.I32)
		}
	}
	return operands
}
