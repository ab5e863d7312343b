package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/builtin/mangle"
	"github.com/llspv/llspv/internal/cfg"
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/marks"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/spvbin"
)

// plan is how to lower the calls to one declaration.
type plan struct {
	lower func(*lowering) *ir.Value
	op    Op
	row   *row // nil for what has no row
	sig   signature
	binding

	result    *ir.Type   // with the hints that the name gives
	params    []*ir.Type // likewise; without an sret
	sret      *ir.Type   // the result, if the first parameter points to it
	symbol    []*mangle.Type
	returned  *mangle.Type // what a template's symbol says of the result
	postfix   string       // of a __spirv_* name
	variable  spvbin.BuiltIn
}

// lowerer is the state of one run of Lower.
type lowerer struct {
	hinter

	env     *target.Env
	plans   []*plan // by the ID of a function
	rows    map[string][]*row
	helpers helpers
	used uses

	samplerFuncs []*ir.Func // have an integer parameter that has become a sampler
}

// lowering is one call that is being lowered.
type lowering struct {
	*ir.Builder
	*plan

	lowerer *lowerer
	call    *ir.Value
	args    []*ir.Value // without an sret
	scratch []*ir.Value
}

// Lower turns calls to builtins into instruction calls. It removes the declarations
// that nothing else refers to. A shader has only __spirv_* builtins.
func Lower(m *ir.Module, env *target.Env) (err error) {
	defer diag.Catch(&err)
	l := &lowerer{hinter: newHinter(m), env: env, plans: make([]*plan, m.NumConstants()), rows: map[string][]*row{}}
	if !env.Shader {
		l.hintKernels()
		lowerVariables(m)
		dropBlockPointers(m, env)
		lowerNullHandles(m)
	}
	found := false
	for _, f := range m.Funcs {
		if f.IsDeclaration() && f.Intrinsic == "" && f.Bits == 0 {
			if l.plans[f.ID] = l.planFor(f); l.plans[f.ID] != nil {
				found = true
			} else {
				l.hintFromSymbol(f, onlyHandles)
			}
		}
	}
	if !found {
		return nil
	}
	l.used.marked = make([]bool, m.NumConstants())
	for _, f := range slices.Clip(m.Funcs) {
		if l.callsBuiltins(f) {
			l.lowerFunc(f)
		}
	}
	l.passSamplers()
	l.removeUnused()
	return nil
}

func (l *lowerer) planOf(callee *ir.Value) *plan {
	if callee.Op != ir.Function || int(callee.ID) >= len(l.plans) {
		return nil
	}
	return l.plans[callee.ID]
}

func (l *lowerer) planOfCall(in *ir.Value) *plan {
	if in.Op != ir.Call || in.Args[0].Op != ir.Function || !ir.Same(in.Elem, in.Args[0].Elem) {
		return nil
	}
	return l.planOf(in.Args[0])
}

func (l *lowerer) lowerFunc(f *ir.Func) {
	var pos diag.Pos
	defer diag.Within(f.Name, &pos)
	c := &lowering{lowerer: l}
	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		if c.plan = l.planOfCall(in); c.plan == nil {
			return in
		}
		pos, c.Builder, c.call, c.args = in.Pos, b, in, in.CallArgs()
		if c.sret != nil {
			c.args = c.args[1:]
		}
		v := c.plan.lower(c)
		if token := cfg.ControlToken(in); token != nil && l.env.Shader && v != nil && v.Op == ir.Call {
			cfg.SetControlToken(v, token)
		}
		switch {
		case v == nil:
			l.used.note(in.Args[0])
			return in
		case c.sret != nil:
			return b.Store(v, in.Args[1], 0)
		}
		return v
	})
}

// callsBuiltins reports whether f has calls to lower. On the same walk it notes every other use of a constant.
func (l *lowerer) callsBuiltins(f *ir.Func) (found bool) {
	l.used.note(f.Prefix, f.Prologue, f.Personality)
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			args := in.Args
			if l.planOfCall(in) != nil {
				found, args = true, args[1:]
			}
			l.used.note(args...)
		}
	}
	return found
}

// uses is the set of constants that something refers to.
type uses struct {
	marked  []bool // by ID
	pending []*ir.Value // whose own operands are not yet marked
}

func (u *uses) note(values ...*ir.Value) {
	for _, v := range values {
		if v != nil && v.IsConstant() && int(v.ID) < len(u.marked) && !u.marked[v.ID] {
			if u.marked[v.ID] = true; len(v.Args) > 0 {
				u.pending = append(u.pending, v)
			}
		}
	}
}

func (l *lowerer) removeUnused() {
	for g := range l.m.Globals() {
		l.used.note(g.Init)
	}
	for i := 0; i < len(l.used.pending); i++ {
		l.used.note(l.used.pending[i].Args...)
	}
	l.m.RemoveGlobals(func(g *ir.Global) bool { return l.planOf(&g.Value) != nil && !l.used.marked[g.ID] })
}

// planFor returns nil for a declaration that is no builtin.
func (l *lowerer) planFor(f *ir.Func) *plan {
	name, mangled := mangle.Base(f.Name)
	if !mangled {
		name, _, _ = strings.Cut(f.Name, ".")
	}
	rest, friendly := strings.CutPrefix(name, friendlyPrefix)
	if !friendly && (l.env.Shader || !mangled && name != "printf" && !strings.HasPrefix(name, "__") && !strings.HasPrefix(name, arbitraryPrefix)) {
		return nil
	}
	p := &plan{binding: binding{m: l.m}, result: f.Result(), params: f.Elem.Fields}
	if p.sret = returnedThrough(f); p.sret != nil {
		p.result, p.params = p.sret, p.params[1:]
	}
	var declared mangle.Signature
	declared, p.params = l.hinted(f.Name, p.params, allPointers)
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
	if sret := f.Attrs.OfParam(0).Get(ir.AttrSRet); sret != nil && f.Result().IsVoid() && len(f.Params) > 0 {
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
		if s := &sig.params[i]; s.form == fixedForm && s.lanes > 1 && s.scalar.unsigned() != declared.IsUnsigned() {
			return false
		}
	}
	return true
}

// hintedBy gives a pointer the hint that its shape asks for.
func (l *lowerer) hintedBy(p *plan, s *shape, t *ir.Type) *ir.Type {
	if _, isHandle := OpaqueOf(l.m, t); isHandle || !t.IsPointer() {
		return t
	}
	if s.pointer && s.form == handleForm && t.Elem != nil {
		if _, ok := OpaqueOf(l.m, t.Elem); ok {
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

// byOperands lowers a row that has no code.
func (c *lowering) byOperands() *ir.Value { return c.finish(c.op, c.operands()...) }

// operands returns the row's operands. They last until the next call.
func (c *lowering) operands() []*ir.Value {
	list := c.scratch[:0]
	if c.row.operands == nil {
		for i := range c.args {
			list = append(list, c.argument(i))
		}
	}
	for _, o := range c.row.operands {
		switch o.source {
		case fromArgument:
			list = append(list, c.argument(o.arg))
		case fromLiteral, fromFixedScope:
			list = append(list, c.Int32(int(o.value)))
		case fromSemantics:
			list = append(list, c.semantics(o))
		}
	}
	c.scratch = list
	return list
}

// argument returns an argument as SPIR-V wants it.
func (c *lowering) argument(i int) *ir.Value {
	v := c.args[i]
	if i >= len(c.sig.params) {
		return v
	}
	switch s := &c.sig.params[i]; {
	case s.form == splatForm:
		return c.splat(v, c.Like(c.generic, v.Type))
	case s.form == truthForm && v.Op == ir.ConstInt:
		return c.Bool(!v.IsZero())
	case s.form == truthForm:
		return c.Compare(ir.NE, v, c.Zero(v.Type))
	case s.form == scopeForm:
		return c.lowerer.helpers.translate(c.Builder, &scopeToSPIRV, v)
	case s.form == handleForm && v.Type.IsInteger():
		return c.samplerOf(v)
	}
	return v
}

func (c *lowering) splat(v *ir.Value, t *ir.Type) *ir.Value {
	if v.Type == t {
		return v
	}
	return c.Shuffle(c.Insert(c.Undef(t), v, 0), c.Undef(t), make([]int, t.Lanes()))
}

// finish emits the instruction that gives the builtin's result.
func (c *lowering) finish(op Op, operands ...*ir.Value) *ir.Value {
	if form := c.sig.result.form; form == truthForm || form == maskForm {
		return c.widenBool(c.emitMain(op, c.Like(c.result, c.I1), operands...))
	}
	return c.emitMain(op, c.result, operands...)
}

// widenBool returns a bool as the builtin's result: 1, or -1 in a vector.
func (c *lowering) widenBool(v *ir.Value) *ir.Value {
	set := int64(1)
	if c.result.IsVector() {
		set = -1
	}
	return c.Select(v, c.Int(c.result, set), c.Zero(c.result))
}

// emitMain is emit for the instruction that takes over the call's flags and metadata.
func (c *lowering) emitMain(op Op, result *ir.Type, operands ...*ir.Value) *ir.Value {
	if op == CL(spvbin.CLFma) && c.lowerer.env.Allows(spvbin.ExtKHRFma) {
		op = Core(spvbin.OpFmaKHR)
	}
	v := c.emit(op, result, operands...)
	if ir.Same(result, c.call.Type) {
		v.Flags, v.Meta = c.call.Flags&ir.FastMath|c.excludedClasses(), c.call.Meta
		if ulps, ok := c.call.Attrs.OfFunc().Lookup(marks.MaxError); ok {
			c.Attach(v, c.AttachKind(marks.MaxError), c.Tuple(c.MDString(ulps)))
		}
	}
	return v
}

// excludedClasses returns the fast-math flags that nofpclass on the result and on every number passed amounts to.
func (c *lowering) excludedClasses() ir.Flags {
	const nans, infinities = 0x3, 0x204
	excluded := func(set ir.AttrSet) uint64 {
		if a := set.Get(ir.AttrNoFPClass); a != nil {
			return a.Int
		}
		return 0
	}
	declared := c.call.Callee().Attrs
	classes := excluded(c.call.Attrs.OfResult()) | excluded(declared.OfResult())
	for i, v := range c.call.CallArgs() {
		if v.Type.Scalar().IsFloat() {
			classes &= excluded(c.call.Attrs.OfParam(i)) | excluded(declared.OfParam(i))
		}
	}
	var flags ir.Flags
	if classes&nans == nans {
		flags |= ir.NoNaNs
	}
	if classes&infinities == infinities {
		flags |= ir.NoInfs
	}
	return flags
}

// emit is Emit with the hints that the declaration gives its arguments.
func (c *lowering) emit(op Op, result *ir.Type, operands ...*ir.Value) *ir.Value {
	params := appendTypes(make([]*ir.Type, 0, 8), operands)
	for i, v := range operands {
		if v.Type.IsPointer() {
			params[i] = c.typeOfArgument(v, i)
		}
	}
	return emitTyped(c.Builder, op, result, params, operands)
}

// typeOfArgument returns the declared type of v, if it is an argument. One value, such as null, can
// be several arguments; the search starts where that is likeliest.
func (c *lowering) typeOfArgument(v *ir.Value, near int) *ir.Type {
	if _, isHandle := OpaqueOf(c.Module, v.Type); isHandle || v.Op == ir.Function {
		return v.Type
	}
	for step := range c.params {
		if i := (near + step) % len(c.params); c.args[i] == v && c.params[i].Elem != nil {
			return c.params[i]
		}
	}
	return v.Type
}

// refuse ends the translation at the call.
func (c *lowering) refuse(hint, format string, args ...any) {
	diag.Bail(diag.Errorf(c.Pos, diag.Unsupported, format, args...).Hint("%s", hint))
}
