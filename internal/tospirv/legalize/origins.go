package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

// maxOriginSteps bounds one search for origins, which keeps all of them together linear.
const maxOriginSteps = 1 << 12

// originFinder finds the constants that a pointer may be equal to. It follows casts, phis, selects,
// the arguments of internal functions, constant tables and variables whose address stays in their function.
type originFinder struct {
	*references

	uses map[*ir.Func]useLists // made when a search first needs them
}

func (c *Context) newOriginFinder() *originFinder {
	return &originFinder{references: c.findReferences(), uses: map[*ir.Func]useLists{}}
}

// originSearch is the state of one question to an originFinder.
type originSearch struct {
	*originFinder

	seen    map[originStep]bool
	found   []*ir.Value
	unknown bool // some source could not be followed
}

// originStep is a value, and whether the search wants it or what is in the memory that it points into.
type originStep struct {
	value    *ir.Value
	contents bool
}

// originsOf returns every constant that v, a value of f, may be. It fails if v may be anything else.
func (o *originFinder) originsOf(f *ir.Func, v *ir.Value) ([]*ir.Value, bool) {
	s := originSearch{originFinder: o, seen: map[originStep]bool{}}
	s.visit(f, originStep{value: v})
	return s.found, !s.unknown
}

func (s *originSearch) visit(f *ir.Func, step originStep) {
	s.unknown = s.unknown || len(s.seen) > maxOriginSteps
	if s.unknown || s.seen[step] {
		return
	}
	s.seen[step] = true
	v := step.value
	follow := func(f *ir.Func, source *ir.Value) { s.visit(f, originStep{source, step.contents}) }
	switch {
	case isNullOrUndefined(v):
	case v.Op == ir.BitCast, v.Op == ir.AddrSpaceCast, v.Op == ir.Freeze, v.Op == ir.GetElementPtr && step.contents:
		follow(f, v.Args[0])
	case v.Op == ir.Select:
		follow(f, v.Args[1])
		follow(f, v.Args[2])
	case v.Op == ir.Phi:
		for value := range v.Incoming() {
			follow(f, value)
		}
	case v.Op == ir.Param && !s.hasUnknownCallers(f):
		for _, site := range s.calls[f.ID] {
			s.unknown = s.unknown || !ir.Same(site.call.Elem, f.Elem)
			if !s.unknown {
				follow(site.caller, site.call.CallArgs()[v.Bits()])
			}
		}
	case v.Op == ir.Call && v.Callee() != nil && hasFinalBody(v.Callee()):
		for in := range v.Callee().Insts() {
			if in.Op == ir.Ret && len(in.Args) > 0 {
				follow(v.Callee(), in.Args[0])
			}
		}
	case step.contents:
		s.visitMemory(f, v)
	case v.Op == ir.Load && v.Type.IsPointer():
		s.visit(f, originStep{v.Args[0], true})
	case v.Op == ir.ConstAggregate:
		for _, member := range v.Args {
			follow(f, member)
		}
	case v.IsConstant() && v.Type.IsPointer():
		s.found = append(s.found, v)
	case v.IsConstant() && !v.IsConstExpr(): // a number beside the pointers in a table
	default:
		s.unknown = true
	}
}

// visitMemory visits all that may be stored in an object.
func (s *originSearch) visitMemory(f *ir.Func, object *ir.Value) {
	switch {
	case object.Op == ir.GlobalVar && hasFinalValue(object.Global()):
		s.visit(f, originStep{value: object.Global().Init})
	case object.Op == ir.Alloca:
		if s.uses[f] == nil {
			s.uses[f] = usesIn(f)
		}
		for u := range s.uses[f].ofAddress(object) {
			s.visitWrite(f, u)
		}
	default:
		s.unknown = true
	}
}

// visitWrite visits what a use of an alloca's address may put there.
func (s *originSearch) visitWrite(f *ir.Func, u use) {
	in := u.in
	copies := in.Intrinsic() == "llvm.memcpy" || in.Intrinsic() == "llvm.memmove"
	switch {
	case in.Op == ir.Store && u.operand == 1:
		s.visit(f, originStep{value: in.Args[0]})
	case copies && u.operand == 1:
		s.visit(f, originStep{in.Args[2], true})
	case copies, in.Op == ir.Load, isArithmetic(in.Op), in.Intrinsic().IsLifetime():
	default:
		s.unknown = true
	}
}

// isReplaceable reports whether a linker may put another definition, which does something else, in the place of g.
func isReplaceable(g *ir.Global) bool {
	return g.IsDeclaration() || g.Linkage == ir.LinkOnce || g.Linkage == ir.WeakAny || g.Linkage == ir.Common
}

func hasFinalBody(f *ir.Func) bool { return !isReplaceable(&f.Global) }

// hasFinalValue reports whether a variable always holds its initializer.
func hasFinalValue(g *ir.Global) bool {
	return g.Constant && !g.ExternallyInitialized && !isReplaceable(g)
}

// constantAddress splits a constant pointer into a global and an offset in bytes. The global is nil if it has no such form.
func (c *Context) constantAddress(v *ir.Value) (g *ir.Global, offset int64) {
	folding := builder{&ir.Builder{Module: c.Module}, c}
	for v = v.StripCasts(); v.Op == ir.GetElementPtr && v.IsConstExpr(); v = v.Args[0].StripCasts() {
		if !hasNumbersForIndices(v) {
			return nil, 0
		}
		offset += folding.byteOffset(v).Signed()
	}
	return v.Global(), offset
}

func hasNumbersForIndices(gep *ir.Value) bool {
	for _, index := range gep.Args[1:] {
		if index.Op != ir.ConstInt {
			return false
		}
	}
	return !gep.Type.IsVector()
}
