package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// LLVM lets a product and a sum fuse only if both have the contract flag. A kernel's SPIR-V can only forbid
// fusing as a whole. A driver's optimiser may bring any product to any sum, through negations, casts, phis,
// calls and memory, so what counts is which operations a kernel may run, and not how they are connected.

// fusing is the sorts of operation that some code has.
type fusing uint8

const (
	anySum        fusing = 1 << iota
	strictSum            // one that may not be fused
	strictProduct        // likewise; a quotient counts, since it may become a product
)

func (f fusing) isForbidden() bool { return f&strictSum != 0 || f&anySum != 0 && f&strictProduct != 0 }

// noteFusing records that the current function has an instruction, which may also be a call that stands for one.
func (e *functionWriter) noteFusing(in *ir.Value, op spvbin.Op) {
	var always, ifStrict fusing
	switch op {
	case spvbin.OpFAdd, spvbin.OpFSub:
		always, ifStrict = anySum, strictSum
	case spvbin.OpFMul, spvbin.OpFDiv, spvbin.OpVectorTimesScalar:
		ifStrict = strictProduct
	default:
		return
	}
	e.symbols[e.f.ID].fusing |= always
	// A call that gives a matrix can have no flags. It asks for the instruction as SPIR-V defines it, which may fuse.
	if !in.Flags.Has(ir.AllowContract) && in.Type.Scalar().IsFloat() {
		e.symbols[e.f.ID].fusing |= ifStrict
	}
}

// spreadFusing returns, by constant ID, what each function has or leads to. All functions must have been written.
func (e *emitter) spreadFusing() []fusing {
	found := make([]fusing, e.m.NumConstants())
	var changed []*ir.Value
	for _, f := range e.m.Funcs {
		own := e.symbols[f.ID].fusing
		if own != 0 {
			found[f.ID] = own
			changed = append(changed, &f.Value)
		}
	}
	if len(changed) == 0 {
		return found
	}
	users := e.findUsers()
	for len(changed) > 0 { // a value comes back at most once for each bit
		c := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		for _, user := range users[c.ID] {
			if found[c.ID]&^found[user.ID] != 0 {
				found[user.ID] |= found[c.ID]
				changed = append(changed, user)
			}
		}
	}
	return found
}

// findUsers returns, by constant ID, the functions, variables and constants that lead straight to each.
func (e *emitter) findUsers() [][]*ir.Value {
	users := make([][]*ir.Value, e.m.NumConstants())
	work := make([]*ir.Value, len(e.m.Funcs))
	for i, f := range e.m.Funcs {
		work[i] = &f.Value
	}
	for len(work) > 0 {
		c := work[len(work)-1]
		work = work[:len(work)-1]
		for _, next := range e.usage.leadsTo(c) {
			if !mayReach(next) {
				continue
			}
			if users[next.ID] == nil && next.Op != ir.Function {
				work = append(work, next)
			}
			users[next.ID] = append(users[next.ID], c)
		}
	}
	return users
}
