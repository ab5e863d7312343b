package semantics

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Claimed returns an argument or a result as it is under its attributes: poison where it breaks one.
func (m *Machine) Claimed(value Value, t *ir.Type, sets ...ir.AttrSet) Value {
	demanded := false
	for _, set := range sets {
		for i := range set {
			value = m.underAttribute(value, t, &set[i])
		}
		demanded = demanded || set.Has(ir.AttrNoUndef)
	}
	if demanded {
		return m.demand(value)
	}
	return value
}

func (m *Machine) underAttribute(value Value, t *ir.Type, a *ir.Attr) Value {
	switch a.Kind {
	case ir.AttrNonNull:
		return m.narrowed(value, func(x *term.Term) *term.Term { return m.Not(m.IsZero(x)) })
	case ir.AttrAlign:
		return m.narrowed(value, func(x *term.Term) *term.Term { return m.IsAligned(x, a.Int) })
	case ir.AttrNoFPClass:
		return m.narrowed(value, func(x *term.Term) *term.Term { return m.Not(m.isInClasses(formatOf(t), x, a.Int)) })
	case ir.AttrRange:
		return m.narrowed(value, func(x *term.Term) *term.Term {
			low, high := term.FromBig(a.Ranges[0].Low, x.Width), term.FromBig(a.Ranges[0].High, x.Width)
			return m.isInRange(x, m.Word(x.Width, low), m.Word(x.Width, high))
		})
	case ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
		p := value[0]
		when := m.Or(m.Bool(a.Kind == ir.AttrDereferenceable), m.Not(m.IsZero(p.Bits)))
		m.reach(when, p, m.Uint(p.Bits.Width, a.Int), 0, false)
	}
	return value
}

func (m *Machine) isInRange(x, low, high *term.Term) *term.Term {
	return m.Ult(m.Sub(x, low), m.Sub(high, low))
}

func (m *Machine) narrowed(value Value, holds func(*term.Term) *term.Term) Value {
	value = slices.Clone(value)
	for i, x := range value {
		value[i] = m.poisonIf(x, m.Not(holds(x.Bits)))
	}
	return value
}

// demand is noundef.
func (m *Machine) demand(value Value) Value {
	value = slices.Clone(value)
	for i, x := range value {
		m.Use(x, "has poison or undef where it says noundef")
		value[i].Poison, value[i].Undef = m.False, m.False
	}
	return value
}

// annotated returns the result of a load or a call as it is under its metadata.
func (m *Machine) annotated(in *ir.Value, value Value) Value {
	if in.Meta() == nil {
		return value
	}
	bounds := m.Module.AttachedNamed(in, "range").Operands()
	if len(bounds) > 0 {
		value = m.narrowed(value, func(x *term.Term) *term.Term {
			inside := m.False
			for pair := range slices.Chunk(bounds, 2) {
				inside = m.Or(inside, m.isInRange(x, m.Constant(pair[0].Value())[0].Bits,
					m.Constant(pair[1].Value())[0].Bits))
			}
			return inside
		})
	}
	if m.Module.AttachedNamed(in, "nonnull") != nil {
		value = m.underAttribute(value, in.Type, &ir.Attr{Kind: ir.AttrNonNull})
	}
	if m.Module.AttachedNamed(in, "noundef") != nil {
		value = m.demand(value)
	}
	return value
}

// Arguments returns the arguments of a call as its callee gets them, given the values of its Args.
func (m *Machine) Arguments(call *ir.Value, args []Value) []Value {
	passed := make([]Value, len(call.CallArgs()))
	for i, arg := range call.CallArgs() {
		site, own := call.Attrs.OfParam(i), calleeAttrs(call).OfParam(i)
		switch {
		case call.Intrinsic() != "" && arg.Type.Scalar().IsPointer(): // their alignment counts only with an access
			site, own = site.Without(ir.AttrAlign), own.Without(ir.AttrAlign)
		case site.Has(ir.AttrByVal) || own.Has(ir.AttrByVal): // it is that of the copy
			site, own = site.Without(ir.AttrAlign), own.Without(ir.AttrAlign)
		}
		passed[i] = m.Claimed(args[1+i], arg.Type, site, own)
	}
	return passed
}

// Returns is the fault of a function that says that it never does.
const Returns = "returns from a function that says noreturn"

// Returned returns the result of a call as its caller gets it.
func (m *Machine) Returned(call *ir.Value, result Value) Value {
	if call.Attrs.OfFunc().Has(ir.AttrNoReturn) || calleeAttrs(call).OfFunc().Has(ir.AttrNoReturn) {
		m.World.UndefinedIf(m.True, Returns)
	}
	return m.annotated(call, m.Claimed(result, call.Type, call.Attrs.OfResult(), calleeAttrs(call).OfResult()))
}

func calleeAttrs(call *ir.Value) *ir.AttrList {
	callee := call.Callee()
	if callee != nil {
		return callee.Attrs
	}
	return nil
}

// Copied returns the type and the alignment of the copy that a function gets for a parameter, or nil.
func (m *Machine) Copied(f *ir.Func, param int) (*ir.Type, ir.Align) {
	attrs := f.Attrs.OfParam(param)
	byValue := attrs.Get(ir.AttrByVal)
	switch {
	case byValue == nil:
		return nil, 0
	case attrs.Align() != 0:
		return byValue.Type, attrs.Align()
	}
	return byValue.Type, m.Layout.Align(byValue.Type)
}

// Enters returns the definition that a call runs, or nil if the callee is not known.
func (m *Machine) Enters(call *ir.Value) *ir.Func {
	callee := call.Callee()
	if callee == nil || IsReplaceable(&callee.Global) {
		return nil
	}
	if !ir.Same(callee.Elem, call.Elem) || callee.Elem.Variadic || len(call.Bundles()) > 0 {
		Stuck("it calls @%s with other arguments than its parameters", callee.Name())
	}
	m.World.UndefinedIf(m.Bool(call.CallConv() != callee.CallConv()), "calls a function by another convention")
	return callee
}

// MakesPromise reports whether an attribute claims something that a machine does not check.
func MakesPromise(a ir.Attr) bool {
	switch a.Kind {
	case ir.AttrMemory, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly, ir.AttrNoAlias, ir.AttrCaptures,
		ir.AttrNoCapture, ir.AttrReturned, ir.AttrSpeculatable, ir.AttrWillReturn, ir.AttrMustProgress, ir.AttrNoFree,
		ir.AttrNoSync, ir.AttrNoRecurse, ir.AttrNoCallback, ir.AttrWritable, ir.AttrInitializes, ir.AttrDeadOnUnwind,
		ir.AttrAllocSize, ir.AttrAllocKind, ir.AttrAllocAlign, ir.AttrNoCreateUndefOrPoison:
		return true
	}
	return false
}

// IsLoopClaim reports whether a loop's property promises something, and does not just ask for a transformation.
func IsLoopClaim(property *ir.Metadata) bool {
	name := property.At(0).Text()
	return name != "" && !strings.HasPrefix(name, "llvm.loop.unroll")
}
