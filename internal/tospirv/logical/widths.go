package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Widths takes out the numbers of 8, 16 and 64 bits that an optimiser has brought in, since each is a feature that
// a device may lack. It is a best effort: the emitter asks for whatever is left.
// A library is left as it is written: it goes to a linker, not to a device.
func (l *Legalizer) Widths() {
	if !l.device.IsKnown() && vulkan.IsForLinker(l.Module) {
		return
	}
	small := widener{Legalizer: l, exact: map[*ir.Value]bool{}}
	for _, t := range [...]*ir.Type{l.I8, l.I16, l.Half} {
		if l.lacks(t) {
			small.lacked = append(small.lacked, t)
		}
	}
	l.EachFunc(small.function)
	l.EachFunc(func(f *ir.Func) {
		if f.HasInst(hasLongIndex) {
			l.expand(f, shortenIndices)
			l.sweep(f, isNotLong)
		}
	})
	isStuck := func(f *ir.Func) bool { return f.HasInst(staysLong) || holdsLong(f.Elem) && !f.IsDeclaration() }
	if l.lacks(l.I64) && !slices.ContainsFunc(l.Funcs, isStuck) {
		l.EachFunc(l.halveLongs)
	}
}

// lacks reports whether a module should do without computing with a type of number: if the SPIR-V that it came from
// did, or else if that is an integer which no buffer, input or output holds.
func (l *Legalizer) lacks(t *ir.Type) bool {
	if t == l.I64 && !l.device.CastsAddressesToWords() {
		return false
	}
	capability, optional := vulkan.ArithmeticOf(t)
	if !optional || l.device.IsKnown() {
		return optional && !l.device.Has(capability)
	}
	isSeen := func(g *ir.Global) bool {
		return vulkan.Is(g.Type.Space, vulkan.LaidOut|vulkan.Interface) && vulkan.HoldsType(g.Elem, t)
	}
	return t.IsInteger() && !slices.ContainsFunc(l.Vars, isSeen)
}

// convertPhi replaces each value of a phi by what convert makes of it at the end of its predecessor.
func (l *Legalizer) convertPhi(f *ir.Func, phi *ir.Value, convert func(builder, *ir.Value) *ir.Value) {
	given := map[*ir.Value]*ir.Value{} // a block that comes twice must give one value
	for i := 0; i < len(phi.Args); i += 2 {
		from := phi.Args[i+1]
		if given[from] == nil {
			b, done := l.before(f, from.Block())
			given[from] = convert(b, phi.Args[i])
			done()
		}
		phi.Args[i] = given[from]
	}
}
