package legalize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// checkSignature gives the expansions what they take for granted, where the verifier does not.
func (c *Context) checkSignature(f *ir.Func) {
	if !c.fits(shortName(f), f.Elem) {
		diag.Bail(diag.Errorf(f.Pos, diag.Invalid, "the intrinsic @%s cannot have type %s", f.Name, f.Elem).Hint("declare it as LLVM's reference does"))
	}
}

func (c *Context) fits(name string, t *ir.Type) bool {
	if operation, ok := strings.CutPrefix(name, constrainedPrefix); ok {
		params := slices.DeleteFunc(slices.Clone(t.Fields), func(param *ir.Type) bool { return param == c.Metadata })
		return ir.Intrinsic("llvm."+name).Forms() != "" || ir.Intrinsic("llvm."+operation).Forms() != "" && c.fits(operation, c.FuncType(t.Elem, params, false))
	}
	name = vectorOperation(name)
	if forms := cmp.Or(otherForms(name), ir.Intrinsic("llvm."+name).Forms()); forms != "" && !t.HasForm(forms) {
		return false
	}
	// lanesOf reports whether the types are all vectors of the same element.
	lanesOf := func(types ...*ir.Type) bool {
		return !slices.ContainsFunc(types, func(v *ir.Type) bool { return !v.IsVector() || !ir.Same(v.Elem, types[0].Elem) })
	}
	// divides reports whether whole has the lanes of all the parts, which are alike.
	divides := func(whole *ir.Type, parts []*ir.Type) bool {
		return len(parts) > 1 && lanesOf(whole, parts[0]) && whole.Len == uint64(len(parts))*parts[0].Len &&
			!slices.ContainsFunc(parts, func(part *ir.Type) bool { return !ir.Same(part, parts[0]) })
	}
	switch name {
	case "vector.extract":
		return lanesOf(t.Elem, t.Fields[0])
	case "vector.insert", "vector.partial.reduce.add":
		return lanesOf(t.Elem, t.Fields[0], t.Fields[1])
	case "matrix.multiply":
		return lanesOf(t.Elem, t.Fields[0], t.Fields[1]) && !t.Elem.Elem.IsPointer()
	case "vector.interleave":
		return divides(t.Elem, t.Fields)
	case "vector.deinterleave":
		return len(t.Fields) == 1 && t.Elem.Kind == ir.StructKind && divides(t.Fields[0], t.Elem.Fields)
	case "get.active.lane.mask":
		return isBool(t.Elem) && t.Fields[0] == t.Fields[1]
	case "memset.pattern":
		return t.Fields[1].IsInteger() || t.Fields[1].IsFloat() || t.Fields[1].IsPointer() || t.Fields[1].IsVector()
	}
	return true
}

// otherForms uses x for a type that fits checks.
func otherForms(name string) string {
	switch name {
	case "sinpi", "cospi":
		return "F(F)"
	case "powi", "ldexp":
		return "F(Fi)|F(FJ)"
	case "frexp":
		return "{FJ}(F)"
	case "pdep", "pext":
		return "I(II)"
	case "masked.sdiv", "masked.udiv", "masked.srem", "masked.urem":
		return "I(IIB)"
	case "masked.expandload":
		return "X(pBX)"
	case "masked.compressstore":
		return "v(XpB)"
	case "memset.pattern":
		return "v(pxib)"
	case "matrix.column.major.load":
		return "X(pibww)"
	case "matrix.column.major.store":
		return "v(Xpibww)"
	case "matrix.transpose":
		return "X(Xww)"
	case "matrix.multiply":
		return "X(xxwww)"
	case "vector.reduce.fmaximumnum", "vector.reduce.fminimumnum":
		return "e(W)"
	case "vector.splice", "vector.splice.left", "vector.splice.right":
		return "X(XXw)"
	case "vector.extract":
		return "X(xl)"
	case "vector.insert":
		return "X(Xxl)"
	case "vector.partial.reduce.add":
		return "V(Vx)"
	case "vector.compress":
		return "X(XBX)"
	case "vector.extract.last.active":
		return "e(XBe)"
	case "stepvector":
		return "V()"
	case "get.active.lane.mask":
		return "V(ii)"
	case "cttz.elts":
		return "i(Vb)"
	case "preserve.static.offset":
		return "P(P)"
	case "allow.runtime.check", "allow.ubsan.check", "widenable.condition":
		return "b(x)|b()"
	case "get.rounding", "flt.rounds":
		return "w()"
	}
	return ""
}
