package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var GenericArithmetic = Pass{
	name:     "insert-generic-ptr-arithmetic-metadata",
	doc:      "mark each cast to the generic address space whose pointer becomes an integer that arithmetic uses",
	function: markGenericArithmetic,
}

// markGenericArithmetic walks back from the operands of arithmetic, first through integers and then through pointers.
func markGenericArithmetic(c *Context, f *ir.Func) (changed bool) {
	const name = "generic.arith"
	generic := ir.GenericSpace
	if isAMDGPU(c.Module) {
		generic = amdgpuFlat
	}
	seen := make([]bool, f.NumValues())
	var work []*ir.Value
	follow := func(values ...*ir.Value) {
		for _, v := range values {
			if v.IsInst() && !seen[v.ID] {
				seen[v.ID], work = true, append(work, v)
			}
		}
	}
	for in := range f.Insts() {
		if in.Op.IsBinary() {
			follow(in.Args...)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		switch v.Op {
		case ir.PtrToInt, ir.PtrToAddr, ir.GetElementPtr, ir.BitCast, ir.Trunc, ir.ZExt, ir.SExt, ir.Freeze:
			follow(v.Args[0])
		case ir.Phi:
			follow(v.Args...)
		case ir.Select:
			follow(v.Args[1:]...)
		case ir.AddrSpaceCast:
			if v.Type.Scalar().Space == generic && c.AttachedNamed(v, name) == nil {
				c.Attach(v, c.AttachKind(name), c.Tuple(c.MDString(name)))
				changed = true
			}
		default:
			if v.Intrinsic() == "llvm.structured.gep" && len(v.Args) > 1 {
				follow(v.Args[1])
			}
		}
	}
	return changed
}
