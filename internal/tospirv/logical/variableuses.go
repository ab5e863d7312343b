package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// variableUses is what a module does with its allocas, its pointer parameters and its functions.
type variableUses struct {
	of        map[*ir.Value]*variableUse // by alloca or parameter
	calls     map[*ir.Func][]*ir.Value   // of each definition
	addressed *ir.Reach                  // has the functions that are used in some other way
}

// variableUse is what one function does with an alloca or a pointer parameter.
type variableUse struct {
	t         *ir.Type    // of the whole; nil for a parameter that is not used
	passedAs  []*ir.Value // the parameters that get its address
	isWritten bool
	isUnruly  bool // something is done but to pass it, to select parts by their types, and to load and store those
}

// part is a pointer into a variable.
type part struct {
	use *variableUse
	t   *ir.Type // nil for the whole
}

// needs notes that the part is taken for a t.
func (p part) needs(t *ir.Type) {
	if p.t == nil && p.use.t == nil {
		p.use.t = t
	}
	if p.t == nil {
		p.t = p.use.t
	}
	p.use.isUnruly = p.use.isUnruly || !ir.Same(p.t, t)
}

// isConfined reports whether only its own function, and callees while they run, reach an alloca, and only by its types.
func (u *variableUses) isConfined(alloca *ir.Value) bool {
	use := u.of[alloca]
	if use == nil || use.isUnruly {
		return false
	}
	isLoose := func(param *ir.Value) bool {
		inner := u.of[param]
		return inner.isUnruly || inner.passedAs != nil || inner.t != nil && !ir.Same(inner.t, use.t)
	}
	use.isUnruly = slices.ContainsFunc(use.passedAs, isLoose)
	use.passedAs = nil // the answer is now known
	return !use.isUnruly
}

func (l *Legalizer) findVariableUses() *variableUses {
	u := &variableUses{
		of: map[*ir.Value]*variableUse{}, calls: map[*ir.Func][]*ir.Value{},
		addressed: l.NewReach(func(*ir.Func, func(*ir.Value)) {}),
	}
	for g := range l.Globals() {
		if g.Init != nil {
			u.addressed.Add(g.Init)
		}
	}
	l.EachFunc(func(f *ir.Func) {
		for in := range f.Insts() {
			u.noteFunctions(in)
		}
		u.noteVariables(f)
	})
	return u
}

// definitionCalled returns the function with a body that in calls with its own type, or nil.
func definitionCalled(in *ir.Value) *ir.Func {
	callee := in.Callee()
	if in.Op != ir.Call || callee == nil || callee.IsDeclaration() || !ir.Same(callee.Elem, in.Elem) {
		return nil
	}
	return callee
}

func (u *variableUses) noteFunctions(in *ir.Value) {
	args := in.Args
	callee := definitionCalled(in)
	if callee != nil && !in.Flags.Has(ir.MustTail) {
		u.calls[callee] = append(u.calls[callee], in)
		args = args[1:]
	}
	for _, arg := range args {
		if arg.IsConstant() {
			u.addressed.Add(arg)
		}
	}
}

func (u *variableUses) noteVariables(f *ir.Func) {
	parts := make([]part, f.NumValues())
	add := func(v *ir.Value, t *ir.Type) {
		u.of[v] = &variableUse{t: t, isUnruly: v.Type.Plain() != f.Module.Pointer(vulkan.FunctionSpace)}
		parts[v.ID] = part{use: u.of[v]}
	}
	for _, param := range f.Params {
		add(param, nil)
	}
	var phis []*ir.Value // their operands may come later
	for _, b := range ir.NewGraph(f).Order {
		phis = append(phis, b.Phis()...)
		for _, in := range b.Insts {
			if in.Op == ir.Alloca && in.Args[0].Op == ir.ConstInt && in.Args[0].Bits() == 1 {
				add(in, in.Elem)
			}
			noteParts(in, parts)
		}
	}
	for _, phi := range phis {
		noteParts(phi, parts)
	}
}

// noteParts notes what an instruction does with those of its operands that point into variables.
func noteParts(in *ir.Value, parts []part) {
	for i, arg := range in.Args {
		if !arg.IsLocal() || parts[arg.ID].use == nil {
			continue
		}
		p := parts[arg.ID]
		isPlainAccess := in.Order() == ir.NotAtomic && !in.Flags.Has(ir.Volatile)
		callee := definitionCalled(in)
		switch {
		case in.Op == ir.Load && isPlainAccess:
			p.needs(in.Type)
		case in.Op == ir.Store && i == 1 && isPlainAccess:
			p.needs(in.Args[0].Type)
			p.use.isWritten = true
		case in.Op == ir.GetElementPtr && i == 0 && len(in.Args) > 1 && in.Args[1].IsZero() && in.Type.IsPointer():
			p.needs(in.Elem)
			parts[in.ID] = part{p.use, in.Elem.Indexed(in.Args[2:])}
		case i == 1 && vulkan.ChainType(in) != nil:
			p.needs(vulkan.ChainType(in))
			parts[in.ID] = part{p.use, vulkan.ChainType(in).Indexed(in.CallArgs()[1:])}
		case callee != nil && p.t == nil && i <= len(callee.Params):
			p.use.passedAs = append(p.use.passedAs, callee.Params[i-1])
		default:
			p.use.isUnruly = true
		}
	}
}
