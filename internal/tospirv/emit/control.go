package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

func (e *functionWriter) terminator(in *ir.Value) {
	merge, ok := e.merges[e.block]
	if ok {
		e.putMerge(merge)
	}
	switch in.Op {
	case ir.Ret:
		if len(in.Args) == 0 {
			e.Put(&e.Code, spvbin.OpReturn)
		} else {
			e.Put(&e.Code, spvbin.OpReturnValue, e.id(in.Args[0]))
		}
	case ir.Br:
		e.Put(&e.Code, spvbin.OpBranch, e.id(in.Args[0]))
	case ir.CondBr:
		e.conditionalBranch(in)
	case ir.Switch:
		e.CheckLimit(build.MostCases, len(in.Args)/2-1)
		e.args = e.appendIDs(e.args[:0], in.Args[:2])
		for i := 2; i < len(in.Args); i += 2 {
			e.args = append(appendLiteral(e.args, in.Args[i]), e.id(in.Args[i+1]))
		}
		e.Put(&e.Code, spvbin.OpSwitch, e.args...)
	default:
		n := len(e.block.Insts)
		if n > 1 && e.block.Insts[n-2].Intrinsic() == "llvm.trap" && e.env.Allows(spvbin.ExtKHRAbort) {
			e.Put(&e.Code, spvbin.OpAbortKHR, e.typeID(e.m.I32), e.id(e.m.Int32(0)))
		} else {
			e.Put(&e.Code, spvbin.OpUnreachable)
		}
	}
}

func (e *functionWriter) conditionalBranch(in *ir.Value) {
	if in.Args[1] == in.Args[2] { // from 1.6 the two targets must differ
		e.Put(&e.Code, spvbin.OpBranch, e.id(in.Args[1]))
		return
	}
	e.args = e.appendIDs(e.args[:0], in.Args)
	profile := in.Attached(ir.AttachProf).Operands()
	if len(profile) >= 3 && profile[0].Text() == "branch_weights" {
		taken, ok := profile[len(profile)-2].Uint()
		other, otherOK := profile[len(profile)-1].Uint()
		sum := taken + other
		if ok && otherOK && sum != 0 && (taken|other|sum)>>32 == 0 {
			e.args = append(e.args, word(taken), word(other))
		}
	}
	e.Put(&e.Code, spvbin.OpBranchConditional, e.args...)
}

// phi names each predecessor once. LLVM has an entry for each edge.
func (e *functionWriter) phi(in *ir.Value) {
	e.args = e.args[:0]
	for value, from := range in.Incoming() {
		namedBy := ir.ByID(&e.lastPhi, from.ID)
		if *namedBy != in {
			*namedBy = in
			e.args = append(e.args, e.id(value), e.id(&from.Value))
		}
	}
	e.result(in, spvbin.OpPhi, e.args...)
}
