package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// plan is how to lower the calls to one declaration.
type plan struct {
	lower func(*lowering) *ir.Value
	op    spvop.Op
	row   *row // nil for what has no row
	sig   signature
	binding

	result   *ir.Type   // with the hints that the name gives
	params   []*ir.Type // likewise; without an sret
	sret     *ir.Type   // the result, if the first parameter points to it
	symbol   []*mangle.Type
	returned *mangle.Type // what a template's symbol says of the result
	postfix  string       // of a __spirv_* name
	variable spvbin.BuiltIn
	declared *ir.Global // that variable, once a call has read it
}

// planFor returns nil for a declaration that is no builtin.
func (l *lowerer) planFor(f *ir.Func) *plan {
	name, mangled := mangle.Base(f.Name())
	if !mangled {
		name, _, _ = strings.Cut(f.Name(), ".")
	}
	rest, friendly := strings.CutPrefix(name, spvop.FriendlyPrefix)
	if !friendly && (l.env.API == target.Vulkan ||
		!mangled && name != "printf" && !strings.HasPrefix(name, "__") && !strings.HasPrefix(name, arbitraryPrefix)) {
		return nil
	}
	p := &plan{binding: binding{m: l.m}, result: f.Result(), params: f.Elem.Fields}
	p.sret = returnedThrough(f)
	if p.sret != nil {
		p.result, p.params = p.sret, p.params[1:]
	}
	var declared mangle.Signature
	declared, p.params = l.hinted(f.Name(), p.params, allPointers)
	p.symbol, p.returned = declared.Params, declared.Result
	switch {
	case friendly:
		return l.planFriendly(p, rest)
	case p.planConversion(name), p.planWorkItem(name), !mangled && p.planArbitrary(name):
		return p
	}
	rows, known := l.rows[name]
	if !known {
		rows = rowsNamed(name)
		l.rows[name] = rows
	}
	for _, r := range rows {
		if (mangled || r.traits&unmangled != 0) && l.planRow(p, r, f.Elem.Variadic) {
			return p
		}
	}
	return nil
}

// returnedThrough returns the type of an sret parameter.
func returnedThrough(f *ir.Func) *ir.Type {
	sret := f.Attrs.OfParam(0).Get(ir.AttrSRet)
	if sret != nil && f.Result().IsVoid() && len(f.Params) > 0 {
		return sret.Type
	}
	return nil
}

// planRow reports whether the row fits the declaration, and if so makes it the plan.
func (l *lowerer) planRow(p *plan, r *row, variadic bool) bool {
	sig := parseSignature(r.sig)
	if len(sig.params) != len(p.params) || sig.variadic != variadic {
		return false
	}
	signs := integers
	p.generic = nil
	p.bind(&sig.result, p.result)
	for i := range slices.Backward(sig.params) {
		s := &sig.params[i]
		p.bind(s, p.params[i])
		if (s.form == genericForm || s.form == scalarForm) && p.symbol != nil {
			signs = signOf(p.symbol[i])
		}
	}
	if r.on != 0 && !r.on.has(p.generic, signs) || p.sret == nil && !p.fits(&sig.result, p.result) ||
		isIntegerDot(r.op) && !p.fitsSymbol(&sig) {
		return false
	}
	for i := range sig.params {
		if !p.fits(&sig.params[i], p.params[i]) {
			return false
		}
	}
	for i := range sig.params {
		p.params[i] = l.hintedBy(p, &sig.params[i], p.params[i])
	}
	p.result, p.row, p.sig, p.op, p.lower = l.hintedBy(p, &sig.result, p.result), r, sig, r.op, r.lower
	if p.lower == nil {
		p.lower = (*lowering).byOperands
	}
	return true
}

func signOf(t *mangle.Type) class {
	if t.IsUnsigned() {
		return unsigned
	}
	return signed
}

// fitsSymbol tells overloads apart that differ in the sign of a vector, and that LLVM's types do not.
func (p *plan) fitsSymbol(sig *signature) bool {
	for i, declared := range p.symbol {
		s := &sig.params[i]
		if s.form == fixedForm && s.lanes > 1 && s.scalar.unsigned() != declared.IsUnsigned() {
			return false
		}
	}
	return true
}

// hintedBy gives a pointer the hint that its shape asks for.
func (l *lowerer) hintedBy(p *plan, s *shape, t *ir.Type) *ir.Type {
	_, isHandle := OpaqueOf(l.m, t)
	if isHandle || !t.IsPointer() {
		return t
	}
	if s.pointer && s.form == handleForm && t.Elem != nil {
		_, ok := OpaqueOf(l.m, t.Elem)
		if ok {
			return t
		}
	}
	switch {
	case s.pointer && p.pointee(s, l.handleType) != nil:
		return l.m.PointerTo(p.pointee(s, l.handleType), t.Space)
	case s.pointer && s.form == fixedForm:
		return l.m.PointerTo(l.m.I8, t.Space)
	case !s.pointer && s.form == handleForm:
		return l.m.PointerTo(s.handle.opaque().pointee(l.m, false), t.Space)
	}
	return t
}
