package legalize

import (
	"hash/fnv"
	"maps"
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// A function has no address in core SPIR-V, so it gets a number, and an indirect call becomes a switch:
//
//	call i32 %f(i32 %x)    switch i32 (ptrtoint %f), label %trap [i32 4096, label %call.twice ...]
var FunctionPointers = Pass{
	name: "function-pointers",
	doc:  "number the functions whose address is taken, and make a switch of each indirect call",
	enabled: func(env *target.Env) bool {
		return emulatesForKernels(env) && !env.Allows(spvbin.ExtINTELFunctionPointers)
	},
	when:   &functionAddress,
	module: lowerFunctionPointers,
}

var functionAddress = trigger{
	traits: compoundOperand | indirectCall,
	wants: func(c *Context, in *ir.Value) bool {
		for i := range in.Args {
			if c.usesFunctionPointer(in, i) {
				return true
			}
		}
		return false
	},
}

const functionPointerHint = "link the modules with llvm-link first, or pass --spirv-ext=+SPV_INTEL_function_pointers"

// numberedFunctions is the state of the pass.
type numberedFunctions struct {
	*Context

	origins  *originFinder
	numbers  map[*ir.Func]uint32
	taken    map[uint32]bool
	byType   map[*ir.Type][]*ir.Func  // the numbered functions of each signature, without its hints
	switches map[*ir.Type]*ir.Func    // for each signature, the function that may call any of those
	mapped   map[*ir.Value]*ir.Value  // constants, with numbers in the place of functions
	casts    map[*ir.Value]bool       // instructions that cast such a number
	callees  map[*ir.Value][]*ir.Func // what an indirect call may reach, if that is less than all of its signature
}

func lowerFunctionPointers(c *Context) {
	holdsFunction := func(g *ir.Global) bool { return g.Init != nil && !isCompilerData(g) && c.holdsFunction(g.Init) }
	usesPointers := c.firesIn(&functionAddress)
	if !slices.ContainsFunc(c.Vars, holdsFunction) && !slices.ContainsFunc(c.Funcs, usesPointers) {
		c.dropFunctionHints()
		return
	}
	n := &numberedFunctions{
		Context: c, origins: c.newOriginFinder(), numbers: map[*ir.Func]uint32{}, taken: map[uint32]bool{},
		byType: map[*ir.Type][]*ir.Func{}, switches: map[*ir.Type]*ir.Func{}, mapped: map[*ir.Value]*ir.Value{},
		casts: map[*ir.Value]bool{}, callees: map[*ir.Value][]*ir.Func{},
	}
	n.refuseImports()
	c.forEachWanted(&functionAddress, n.findCallees)
	for _, g := range c.Vars {
		if holdsFunction(g) {
			g.Init = n.withNumbers(g.Init)
		}
	}
	users := slices.DeleteFunc(slices.Clone(c.Funcs), func(f *ir.Func) bool { return !usesPointers(f) })
	for _, f := range users {
		c.Within(f, n.numberOperands)
	}
	for _, f := range users {
		c.Within(f, n.rewriteCalls)
	}
	c.dropFunctionHints()
	diag.Check(builtin.Lower(c.Module, c.Env)) // a builtin whose address was taken now has a call
	c.Forget(nil)
}

// usesFunctionPointer reports whether operand i makes an indirect call, or takes the address of a function.
func (c *Context) usesFunctionPointer(in *ir.Value, i int) bool {
	if in.Op != ir.Call {
		return c.holdsFunction(in.Args[i])
	}
	if i == 0 {
		return directCallee(in) == nil && in.Args[0].Op != ir.InlineAsm
	}
	op, _ := spvop.Resolve(in.Callee())
	return !spvop.TakesFunction(op.Opcode) && c.holdsFunction(in.Args[i])
}

func (c *Context) holdsFunction(v *ir.Value) bool {
	if !v.IsConstant() || len(v.Args) == 0 || v.Op == ir.BlockAddress {
		return v.Op == ir.Function
	}
	if *ir.ByID(&c.withFunctions, v.ID) == unasked {
		holds := slices.ContainsFunc(v.Args, c.holdsFunction)
		c.withFunctions[v.ID] = pick(holds, yes, no)
	}
	return c.withFunctions[v.ID] == yes
}

// dropFunctionHints keeps typed input from bringing a function type back as a pointee.
func (c *Context) dropFunctionHints() {
	pointsToFunction := func(t *ir.Type) bool { return t.IsPointer() && t.Elem != nil && t.Elem.Kind == ir.FuncKind }
	holdsOne := func(t *ir.Type) bool {
		return slices.ContainsFunc(t.Fields, pointsToFunction) || t.Elem != nil && pointsToFunction(t.Elem)
	}
	if slices.ContainsFunc(c.Types(), holdsOne) {
		c.Typed = false
		c.mapPointers(func(t *ir.Type) *ir.Type { return pick(pointsToFunction(t), t.Plain(), nil) })
	}
}

// refuseImports refuses a module that may trade pointers with another: neither would know the other's functions.
func (n *numberedFunctions) refuseImports() {
	for g := range n.Globals() {
		isUsed := n.origins.asValue[g.ID] || n.origins.calls[g.ID] != nil
		_, isVariable := builtin.VariableOf(g)
		if !g.IsDeclaration() || !isUsed || isVariable || g.Func() != nil && isInstruction(g.Func()) ||
			!holdsPointer(g.Elem) {
			continue
		}
		n.At(&g.Value)
		n.RefuseAs(diagnostic.FunctionPointer, functionPointerHint,
			"the module has pointers to functions, which may reach another module through @%s", g.Name())
	}
}

func holdsPointer(t *ir.Type) bool {
	return t.IsPointer() || slices.ContainsFunc(t.Fields, holdsPointer) || t.Elem != nil && holdsPointer(t.Elem)
}

// findCallees notes, while functions are still named, the calls whose targets are known. A switch
// over those alone leaves out cycles that no run takes, which a driver would refuse as recursion.
func (n *numberedFunctions) findCallees(f *ir.Func) {
	const mostInPlace = 16 // past this, a switch for each call would make the module quadratic
	maps.Copy(n.casts, castsOfFunctions(n.Context, f))
	for in := range f.Insts() {
		if in.Op != ir.Call || !n.usesFunctionPointer(in, 0) {
			continue
		}
		origins, known := n.origins.originsOf(f, in.Args[0])
		var callees []*ir.Func
		for _, origin := range origins {
			callee := origin.Func()
			known = known && origin.IsGlobal()
			if callee != nil && ir.Same(callee.Elem, in.Elem) {
				callees = append(callees, callee)
			}
		}
		if known && len(callees) <= mostInPlace {
			n.callees[in] = callees
		}
	}
}

// numberOf depends on the name alone, so that modules agree on a function that they share.
// The low bits are clear, since C++ keeps a flag there in a pointer to a member.
func (n *numberedFunctions) numberOf(f *ir.Func) uint32 {
	if n.numbers[f] != 0 {
		return n.numbers[f]
	}
	const step = 16
	hash := fnv.New32a()
	hash.Write([]byte(f.Name()))
	if f.Linkage.IsLocal() {
		hash.Write([]byte(n.signature()))
	}
	number := hash.Sum32() &^ (step - 1)
	for number == 0 || n.taken[number] {
		number += step
	}
	n.numbers[f], n.taken[number] = number, true
	n.byType[f.Elem.Plain()] = append(n.byType[f.Elem.Plain()], f)
	return number
}

func (n *numberedFunctions) withNumbers(v *ir.Value) *ir.Value {
	if !n.holdsFunction(v) {
		return v
	}
	if n.mapped[v] != nil {
		return n.mapped[v]
	}
	named := v.StripCasts()
	if named.Op == ir.DSOLocalEquivalent || named.Op == ir.NoCFI {
		named = named.Args[0]
	}
	if named.Op == ir.Function {
		address := n.Number(n.IntType(n.Layout().PointerBits(v.Type.Space)), uint64(n.numberOf(named.Func())))
		n.mapped[v] = n.Expr(ir.Value{Op: ir.IntToPtr, Type: v.Type, Args: []*ir.Value{address}})
	} else {
		n.mapped[v] = n.WithParts(v, v.Type, v.Elem, mapped(v.Args, n.withNumbers))
	}
	return n.mapped[v]
}

func (n *numberedFunctions) numberOperands(f *ir.Func) {
	for in := range f.Insts() {
		for i, arg := range in.Args {
			if arg.IsConstant() && n.usesFunctionPointer(in, i) {
				in.Args[i] = n.withNumbers(arg)
			}
		}
	}
}

func (n *numberedFunctions) rewriteCalls(f *ir.Func) {
	n.expand(f, func(b builder, in *ir.Value) *ir.Value {
		if in.Op == ir.AddrSpaceCast && n.casts[in] { // a number is in no address space
			return b.throughInteger(in)
		}
		if in.Op != ir.Call || !n.usesFunctionPointer(in, 0) {
			return in
		}
		number := b.Cast(ir.PtrToInt, in.Args[0], b.I32)
		callees, known := n.callees[in]
		if known {
			return n.callOneOf(b, callees, number, in.Type, in.CallArgs())
		}
		return b.Call(n.switchFor(in), slices.Concat([]*ir.Value{number}, in.CallArgs())...)
	})
	n.Rewrote(f)
}

// switchFor returns the function that takes a number and a call's arguments, and calls any function of that type.
func (n *numberedFunctions) switchFor(call *ir.Value) *ir.Func {
	callees := n.byType[call.Elem.Plain()]
	if callees == nil {
		n.RefuseAs(diagnostic.FunctionPointer, functionPointerHint,
			"this indirect call can only reach a function of another module")
	}
	params := []*ir.Type{n.I32}
	for _, arg := range call.CallArgs() {
		params = append(params, arg.Type.Plain())
	}
	signature := n.FuncType(call.Type.Plain(), params, false)
	if n.switches[signature] != nil && !call.Elem.Variadic {
		return n.switches[signature]
	}
	b := n.define("llspv.call", signature)
	b.Func.Attrs = &ir.AttrList{Fn: ir.NewAttrSet(ir.Attr{Kind: ir.AttrConvergent})}
	b.ret(n.callOneOf(b, callees, b.Func.Params[0], call.Type, b.Func.Params[1:]))
	if !call.Elem.Variadic {
		n.switches[signature] = b.Func
	}
	return b.Func
}

// callOneOf calls the function that has the number, and traps if none has. It returns nil for a void call.
func (n *numberedFunctions) callOneOf(b builder, callees []*ir.Func, number *ir.Value, result *ir.Type,
	args []*ir.Value) *ir.Value {
	none, join := b.Func.NewBlock(""), b.Func.NewBlock("")
	choice := b.Inst(ir.Switch, b.Void, number, &none.Value)
	var incoming []*ir.Value
	for _, callee := range callees {
		n.Spend(len(args))
		block := b.Func.NewBlock("")
		choice.Args = append(choice.Args, b.Number(b.I32, uint64(n.numberOf(callee))), &block.Value)
		b.Start(block)
		incoming = append(incoming, b.callAsDeclared(callee, args), &block.Value)
		b.Br(join)
	}
	b.Start(none)
	b.CallIntrinsic("llvm.trap", b.Void, nil)
	b.Inst(ir.Unreachable, b.Void)
	b.Start(join)
	switch {
	case result.IsVoid():
		return nil
	case incoming == nil:
		return b.Poison(result)
	}
	return b.Inst(ir.Phi, result, incoming...)
}
