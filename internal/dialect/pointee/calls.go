package pointee

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// calleeRule says where a call gets its parameter and result types from.
type calleeRule uint8

const (
	// byPointer: from what the callee points to, if that fits the call; else the callee is cast.
	byPointer calleeRule = iota
	// byCallee: from the function, which all its calls inform.
	byCallee
	// byBytes: from the function, whose pointers say nothing about their arguments.
	byBytes

	// With the remaining rules, each call has its own type, in which a plain pointer takes any pointee.

	ownFree
	ownBytes      // but plain pointers are to i8
	ownCopy       // the first two arguments have one pointee
	ownGroupCopy  // so have the second and third
	ownPassOn     // the result has the first argument's pointee
	ownStructured // the result points to what the indices select in the first argument's element type
)

func (p *pass) ruleOf(f *ir.Func) calleeRule {
	switch {
	case len(f.Blocks) > 0:
		return byCallee
	case f.Intrinsic == "llvm.structured.gep":
		return ownStructured
	case p.rules == llvmRules && f.Intrinsic != "":
		return byBytes
	case p.rules == llvmRules:
		return byCallee
	}
	switch f.Intrinsic {
	case "llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove":
		return ownCopy
	case "llvm.ptr.annotation":
		return ownPassOn
	case "llvm.var.annotation", "llvm.annotation", "llvm.lifetime.start", "llvm.lifetime.end":
		return ownFree
	case "llvm.stacksave", "llvm.stackrestore":
		return ownBytes
	}
	op, ok := spvop.Resolve(f)
	if ok {
		return builtinRule(op.Opcode)
	}
	return byCallee
}

func builtinRule(op spvbin.Op) calleeRule {
	switch op {
	case spvbin.OpGenericCastToPtr, spvbin.OpGenericCastToPtrExplicit, spvbin.OpPtrCastToGeneric,
		spvbin.OpPtrCastToCrossWorkgroupINTEL, spvbin.OpCrossWorkgroupCastToPtrINTEL, spvbin.OpCopyObject:
		return ownPassOn
	case spvbin.OpPtrEqual, spvbin.OpPtrNotEqual, spvbin.OpPtrDiff, spvbin.OpCopyMemory:
		return ownCopy
	case spvbin.OpGroupAsyncCopy:
		return ownGroupCopy
	default:
		return ownFree
	}
}

func (p *pass) ruleOfCall(call *ir.Value) calleeRule {
	callee := call.Args[0]
	if callee.Op == ir.InlineAsm {
		return ownFree
	}
	if callee.Op == ir.Function {
		rule := p.callees[callee.ID]
		if rule >= ownFree || ir.Same(call.Elem, callee.Elem) {
			return rule
		}
	}
	return byPointer
}

// tied returns the argument that must share its pointee with the one before it, or 0.
func (rule calleeRule) tied(args []*ir.Value) int {
	at := 0
	switch rule {
	case ownCopy:
		at = 1
	case ownGroupCopy:
		at = 2
	default:
		return 0
	}
	if at >= len(args) || !args[at].Type.IsPointer() || !args[at-1].Type.IsPointer() {
		return 0
	}
	return at
}

// passesOn reports whether the result of a call has the pointee of its first argument.
func (rule calleeRule) passesOn(call *ir.Value) bool {
	return rule == ownPassOn && call.Type.IsPointer() && len(call.Args) > 1 && call.Args[1].Type.IsPointer()
}

// statedPointee returns the type that an attribute such as byval gives a pointer's pointee, or nil.
func statedPointee(attrs ir.AttrSet) *ir.Type {
	for i := range attrs {
		if attrs[i].Type != nil {
			return attrs[i].Type
		}
	}
	return nil
}

// stated returns a parameter's type with the pointee that its attributes give, if they do.
func (p *pass) stated(t *ir.Type, attrs ir.AttrSet) *ir.Type {
	pointee := statedPointee(attrs)
	if pointee != nil && t.IsPointer() {
		return p.withPointee(t, p.fill(pointee))
	}
	return t
}

// declareFunc returns the term of a function's type.
func (p *pass) declareFunc(f *ir.Func) term {
	rule := p.ruleOf(f)
	p.callees[f.ID] = rule
	signature := f.Elem
	if rule == byBytes {
		signature = p.fill(signature)
	}
	var room [8]term
	parts := append(room[:0], p.fresh(signature.Elem))
	for i, param := range f.Params {
		if rule == byBytes {
			param.Type = signature.Fields[i]
		}
		parts = append(parts, p.hinted(p.stated(param.Type, f.Attrs.OfParam(i)), signature.Fields[i]))
	}
	return p.function(signature, parts)
}

func (p *pass) freshSignature(signature *ir.Type) term {
	var room [8]term
	parts := append(room[:0], p.fresh(signature.Elem))
	for _, param := range signature.Fields {
		parts = append(parts, p.fresh(param))
	}
	return p.function(signature, parts)
}

func (p *pass) callResult(call *ir.Value) term {
	switch p.ruleOfCall(call) {
	case byCallee, byBytes:
		return p.part(p.constants[call.Args[0].ID].elem, 0)
	case ownBytes:
		return exact(p.fill(call.Elem.Elem))
	case ownStructured:
		base := statedPointee(call.Attrs.OfParam(0))
		if base != nil && call.Type.IsPointer() && len(call.Args) > 1 {
			reached := p.fill(base).Indexed(call.CallArgs()[1:])
			if reached != nil {
				return exact(p.withPointee(call.Type, reached))
			}
		}
	}
	return p.hinted(call.Elem.Elem, call.Type)
}

func (p *pass) constrainCall(call *ir.Value) {
	hint, result := call.Type, exact(call.Type)
	facts := p.of(hint)
	if facts.carrier || hint.IsAggregate() || facts.open {
		result = p.termOf(call)
	}
	rule := p.ruleOfCall(call)
	switch rule {
	case byBytes, ownBytes:
	case byCallee:
		signature := p.constants[call.Args[0].ID].elem
		for i, arg := range call.Args[1 : 1+len(call.Elem.Fields)] {
			p.use(arg, p.part(signature, 1+i))
		}
		if hint != hint.Plain() {
			p.equal(result, p.fresh(hint))
		}
	case byPointer:
		var room [8]term
		parts := append(room[:0], result)
		for i, t := range call.Elem.Fields {
			parts = append(parts, p.fresh(p.stated(t, call.Attrs.OfParam(i))))
			p.use(call.Args[1+i], parts[1+i])
		}
		p.equal(p.pointee(p.termOf(call.Args[0])), p.function(call.Elem, parts))
	default:
		p.constrainOwnCall(call, rule, result)
	}
}

func (p *pass) constrainOwnCall(call *ir.Value, rule calleeRule, result term) {
	args := call.CallArgs()
	for i, t := range call.Elem.Fields {
		t = p.stated(t, call.Attrs.OfParam(i))
		if t != t.Plain() {
			p.use(args[i], p.fresh(t))
		}
	}
	at := rule.tied(args)
	if at > 0 {
		p.equal(p.pointee(p.termOf(args[at-1])), p.pointee(p.termOf(args[at])))
	}
	if rule.passesOn(call) {
		p.equal(p.pointee(p.termOf(args[0])), p.pointee(result))
	}
}

func (r *rewriter) rewriteCall(call *ir.Value) {
	call.Attrs = r.fillAttrs(call.Attrs)
	rule, callee := r.ruleOfCall(call), call.Args[0]
	if rule >= ownFree {
		r.rewriteOwnCall(call, rule)
		return
	}
	signature := callee.Type.Elem
	if r.serves(signature, call) {
		call.Elem = signature
	} else if r.rules == llvmRules && call.Intrinsic() != "" {
		diag.Bail(diag.New(call.Pos, diagnostic.LLVMRelease,
			"with typed pointers, this %s would need another type than the intrinsic has", call.Describe()).
			In(r.b.Func.Name()).Hint("keep the pointers opaque with --llvm-version=16 or later"))
	} else {
		r.retypeCall(call, byPointer)
	}
	r.need(call, 0, r.withPointee(callee.Type, call.Elem))
	for i, t := range call.Elem.Fields {
		r.need(call, 1+i, t)
	}
}

// serves reports whether a call can take this signature without a cast of the callee.
func (r *rewriter) serves(signature *ir.Type, call *ir.Value) bool {
	if !ir.Same(signature, call.Elem) || signature.Elem != call.Type {
		return false
	}
	if r.rules == llvmRules && call.Attrs != nil {
		for i, t := range signature.Fields {
			if r.stated(t, call.Attrs.OfParam(i)) != t {
				return false
			}
		}
	}
	return true
}

func (r *rewriter) rewriteOwnCall(call *ir.Value, rule calleeRule) {
	r.retypeCall(call, rule)
	callee := call.Args[0]
	if callee.Op == ir.InlineAsm && callee.Type.Elem != call.Elem {
		call.Args[0] = r.m.NewAsm(call.Elem, *callee.Asm())
	}
}

// retypeCall casts the arguments to what the call's own type asks, and makes that type exact.
func (r *rewriter) retypeCall(call *ir.Value, rule calleeRule) {
	params := call.Elem.Fields
	args := call.Args[1 : 1+len(params)]
	tied, changed := rule.tied(args), call.Elem.Elem != call.Type
	for i, param := range params {
		want := r.stated(param, call.Attrs.OfParam(i))
		switch {
		case i == 0 && rule.passesOn(call):
			want = r.withPointee(want, call.Type.Elem)
		case i == tied && i > 0:
			want = r.withPointee(want, args[i-1].Type.Elem)
		case rule == ownBytes:
			want = r.fill(want)
		}
		if !fits(args[i].Type, want) {
			r.need(call, 1+i, r.fill(want))
		}
		changed = changed || args[i].Type != param
	}
	if changed {
		call.Elem = r.signatureOf(call.Type, args, call.Elem.Variadic)
	}
}

// fillAttrs returns the list with a hint for every pointer in the types of its attributes.
func (r *rewriter) fillAttrs(list *ir.AttrList) *ir.AttrList {
	if list == nil {
		return nil
	}
	filled := list
	for i, set := range list.Params {
		for at := range set {
			t := set[at].Type
			if t != nil && r.isOpen(t) {
				if filled == list {
					filled = list.Clone(0)
				}
				filled.Params[i] = slices.Clone(filled.Params[i])
				filled.Params[i][at].Type = r.fill(t)
			}
		}
	}
	return filled
}
