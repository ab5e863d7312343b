// Package pointee chooses a pointee type for every LLVM pointer, which SPIR-V
// and LLVM 14 need and opaque pointers no longer record.
//
// It works in three steps. It gives each value a term, a type with unknowns in
// it, and lists the terms that uses would like to be equal. It unifies those in
// program order, skipping any pair that cannot agree. Last it types every value
// and adds a bitcast wherever an operand is not what its user needs. The last
// step relies on nothing that the others decided, so a poor choice costs a
// cast and never changes the meaning.
//
// Hints win over inference, except where an instruction fixes its own type.
// Images, samplers and their like, which SPIR-V cannot cast, spread before any
// other evidence. A pointer that nothing constrains points to i8, as does a
// member of a struct that has no hint. In SPIR-V so does one in a linked variable
// or in a linked function's result, so that two modules agree on it.
package pointee

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Apply makes m exactly typed, by the rules of SPIR-V, and sets m.Typed. An
// addrspacecast keeps its pointee. A call to a builtin or to an intrinsic that
// becomes an instruction has a function type of its own, which may differ from
// its callee's. The casts that Apply adds have no name, and in function bodies
// they are instructions.
func Apply(m *ir.Module) error { return run(m, spirvRules) }

// ApplyForLLVM makes m exactly typed, by the rules of LLVM's typed pointers, and
// sets m.Typed. It leaves a module that obeys those as it is. It does not rename intrinsics.
func ApplyForLLVM(m *ir.Module) error { return run(m, llvmRules) }

// rules says whose type system the result must satisfy.
type rules bool

const (
	spirvRules rules = false
	llvmRules  rules = true
)

// pass is the state that the three steps share.
type pass struct {
	solver

	rules     rules
	constants []valueTerms // by ID, globals included
	callees   []calleeRule // by the ID of a function
	locals    []valueTerms // by ID, of the function at hand
	pending   []pendingValue
}

// valueTerms describes a value's type and, if it has one, its element type.
type valueTerms struct{ typ, elem term }

// pendingValue is a local value whose type waits for the solution.
type pendingValue struct {
	value *ir.Value
	terms valueTerms
}

func run(m *ir.Module, rules rules) (err error) {
	defer diag.Catch(&err)
	p := &pass{
		solver:    newSolver(m),
		rules:     rules,
		constants: make([]valueTerms, m.NumConstants()),
		callees:   make([]calleeRule, m.NumConstants()),
	}
	p.constrainModule()
	p.solve()
	wasTyped := m.Typed
	m.Typed = true
	p.settleModule()
	if rules == spirvRules && !wasTyped {
		for _, f := range m.Funcs {
			p.linkKernel(f)
		}
	}
	newRewriter(p).rewriteModule()
	return nil
}

// settleModule gives every global, parameter and instruction its final type.
func (p *pass) settleModule() {
	for _, v := range p.pending {
		p.settle(v.value, v.terms)
	}
	for g := range p.m.Globals() {
		f := g.Func()
		if f != nil {
			p.settleSignature(f)
		} else {
			g.Elem = p.resolve(p.constants[g.ID].elem)
		}
		g.Type = p.withPointee(g.Type, g.Elem)
	}
}

func (p *pass) settle(v *ir.Value, terms valueTerms) {
	if terms.elem != noTerm {
		v.Elem = p.resolve(terms.elem)
	}
	switch v.Op {
	case ir.Alloca:
		v.Type = p.withPointee(v.Type, v.Elem)
	case ir.GetElementPtr:
		v.Type = p.withPointee(v.Type, v.Elem.Indexed(innerIndices(v)))
	default:
		v.Type = p.resolve(terms.typ)
	}
}

// settleSignature builds the type from its parts, since the solution of the
// whole may be cut elsewhere than theirs when a function takes its own address.
func (p *pass) settleSignature(f *ir.Func) {
	signature := p.constants[f.ID].elem
	if signature.isExact() {
		f.Elem = p.resolve(signature)
		return
	}
	f.Elem = p.signatureOf(p.resolve(p.part(signature, 0)), f.Params, f.Elem.Variadic)
}

// innerIndices returns the indices of a getelementptr that step into its element type.
func innerIndices(gep *ir.Value) []*ir.Value { return gep.Args[min(2, len(gep.Args)):] }
