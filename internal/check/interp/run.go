// Package interp runs LLVM IR, to find an input on which one function does what another may not.
//
// A run is one work-item alone. Package semantics says what its instructions mean; this
// package adds control flow, memory with provenance, and the search for inputs. All of
// it is deterministic, and bounded by a number of steps.
package interp

import (
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// ending is how a run ended.
type ending uint8

const (
	returned   ending = iota
	undefined         // its behaviour is
	trapped           // by llvm.trap
	unfinished        // it ran out of steps, or met something that has no definition
)

// run is one call of a function, and what came of it.
type run struct {
	*semantics.Machine

	side  semantics.Side
	input *Input
	setting

	ending ending
	why    string    // unless it returned
	at     *ir.Value // the last instruction that ran
	result semantics.Value
	steps  int
	trail  []*ir.Block // each block that it entered by a branch, in order

	memory
	device
	depth      int  // of calls
	readsPlace bool // it has used one of SPIR-V's built-in variables
}

// setting is what a run depends on beside its input.
type setting struct {
	places    *places
	mostSteps int
	shift     uint64  // moves every variable of the stack
	peer      *device // if not nil, the device has made these choices already
	choices   uint    // a bit for each other choice, in order
	rival     rival
}

// halt is the panic that ends a run early.
type halt struct{}

const deepestCalls = 200

// execute runs a function. The machine serves one run at a time.
func execute(m *semantics.Machine, side semantics.Side, input *Input, s setting) *run {
	r := &run{Machine: m, side: side, input: input, setting: s}
	m.World = r
	m.Forget()
	stuck := semantics.Try(func() {
		defer func() {
			caught := recover()
			if caught != nil && caught != (halt{}) {
				panic(caught)
			}
		}()
		f := side.Func
		r.result = r.Claimed(r.call(f, r.arguments()), f.Result(), f.Attrs.OfResult())
		r.letRivalIn()
	})
	if stuck != "" {
		r.ending, r.why = unfinished, stuck
	}
	return r
}

func (r *run) end(how ending, why string) {
	r.ending, r.why = how, why
	panic(halt{})
}

// UndefinedIf ends the run if the condition holds.
func (r *run) UndefinedIf(condition *term.Term, why string) {
	if condition == r.True {
		r.end(undefined, why)
	}
}

// spend counts work.
func (r *run) spend(steps int) {
	r.steps += steps
	if r.steps > r.mostSteps {
		r.end(unfinished, "")
	}
}

// arguments returns what the input passes to the function.
func (r *run) arguments() []semantics.Value {
	f := r.side.Func
	args := make([]semantics.Value, len(f.Params))
	for i, p := range f.Params {
		value := r.Make(p.Type, func(lane, width int) semantics.Lane {
			if p.Type.IsPointer() {
				return r.buffer(i, width)
			}
			return r.Defined(r.Word(width, r.input.Args[i][lane]))
		})
		if r.input.Poison == 1+i {
			for lane := range value {
				value[lane].Poison = r.True
			}
		}
		args[i] = r.Claimed(value, p.Type, f.Attrs.OfParam(i))
	}
	return args
}

func (r *run) call(f *ir.Func, args []semantics.Value) semantics.Value {
	r.depth++
	if r.depth > deepestCalls {
		semantics.Stuck("its calls nest more than %d deep", deepestCalls)
	}
	frame := r.enterFrame()
	locals := make([]semantics.Value, f.NumValues())
	r.spend(len(locals) / 16)
	for i, p := range f.Params {
		locals[p.ID] = args[i]
		t, align := r.Copied(f, i)
		if t != nil {
			locals[p.ID] = semantics.Value{r.copyOf(args[i][0], r.Layout.Size(t), align)}
		}
	}
	var operands []semantics.Value
	for block := f.Blocks[0]; ; {
		for _, in := range block.Insts[len(block.Phis()):] {
			r.at = in
			operands = r.Operands(operands, in, locals)
			if !in.Op.IsTerminator() {
				locals[in.ID] = r.instruction(in, operands)
			}
			r.spend(1 + len(locals[in.ID])/2)
		}
		last := block.Terminator()
		if last.Op == ir.Ret {
			r.leaveFrame(frame)
			r.depth--
			if len(operands) == 0 {
				return nil
			}
			return operands[0]
		}
		next := r.successor(last, operands)
		operands = operands[:0]
		for _, phi := range next.Phis() {
			operands = append(operands, r.Incoming(phi, block, locals))
		}
		for i, phi := range next.Phis() {
			locals[phi.ID] = operands[i]
		}
		block, r.trail = next, append(r.trail, next)
	}
}

func (r *run) instruction(in *ir.Value, operands []semantics.Value) semantics.Value {
	switch in.Op {
	case ir.Alloca:
		count := r.Use(operands[0][0], "allocates poison or undef").Max
		size := r.Layout.Size(in.Elem)
		if count|size > largestObject || in.Elem.Scalable {
			semantics.Stuck("it allocates too much")
		}
		p := r.allocate(count*size, in.Align, r.Width(in.Type))
		return semantics.Value{p}
	case ir.Call:
		callee := r.Enters(in)
		if callee != nil {
			return r.Returned(in, r.call(callee, r.Arguments(in, operands)))
		}
		r.noteCall(in.Callee())
	}
	return r.Execute(in, operands)
}

func (r *run) successor(in *ir.Value, operands []semantics.Value) *ir.Block {
	const why = "branches on poison or undef"
	switch in.Op {
	case ir.Br:
		return in.Args[0].Block()
	case ir.CondBr:
		if r.Use(operands[0][0], why) == r.True {
			return in.Args[1].Block()
		}
		return in.Args[2].Block()
	case ir.Switch:
		value := r.Use(operands[0][0], why).Value
		for i := 2; i < len(in.Args); i += 2 {
			if operands[i][0].Bits.Value.Equal(value) {
				return in.Args[i+1].Block()
			}
		}
		return in.Args[1].Block()
	case ir.Unreachable:
		r.end(undefined, "reaches unreachable")
	}
	semantics.Stuck("it has a %s", in.Op)
	return nil
}
