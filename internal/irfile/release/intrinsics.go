package release

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// shortFormsSince is the release in which lifetime markers lost their size, and masked operations their alignment.
const shortFormsSince = 22

// maskedPointer returns which argument of a masked load or store is its pointer; its alignment followed that.
func maskedPointer(i ir.Intrinsic) (at int, ok bool) {
	switch i {
	case "llvm.masked.load", "llvm.masked.gather":
		return 0, true
	case "llvm.masked.store", "llvm.masked.scatter":
		return 1, true
	}
	return 0, false
}

// signatureSince returns the first release in which an intrinsic may have the type that f has.
func signatureSince(f *ir.Func) ir.Release {
	_, masked := maskedPointer(f.Intrinsic)
	if masked && len(f.Params) == 3 || f.Intrinsic.IsLifetime() && len(f.Params) == 1 {
		return shortFormsSince
	}
	if f.Intrinsic == "llvm.coro.end" && len(f.Params) == 3 {
		return coroEndSince(f)
	}
	late := lateOverloads(f.Intrinsic)
	if late.since != 0 {
		for i, t := range overloadCandidates(f.Elem) {
			if t.IsPointer() && t.Space != 0 && !slices.Contains(late.before, i) && !late.follows(i) {
				return late.since
			}
		}
	}
	return First
}

// llvm.coro.end gained a third parameter, and later lost its result. LLVM upgrades only the first change.
const coroEndTokenSince, coroEndVoidSince = 18, 22

func coroEndSince(f *ir.Func) ir.Release {
	if f.Result().IsVoid() {
		return coroEndVoidSince
	}
	return coroEndTokenSince
}

func (c *converter) fitCoroEnd(f *ir.Func, since ir.Release) {
	c.function, c.pos = "", f.Pos
	c.require(since, "@%s of type %s", f.Name(), f.Elem)
	if !f.Result().IsVoid() && c.target >= coroEndVoidSince {
		c.refuseRemoved(coroEndVoidSince-1, "a result from @"+f.Name())
	}
}

// convertCalls gives intrinsics the target's signatures, and replaces those that it lacks.
func (c *converter) convertCalls() {
	edits := callEdits{m: c.m}
	for _, f := range c.m.Funcs {
		if f.Intrinsic == "" {
			continue
		}
		since := f.Intrinsic.Since()
		if c.lacks(since) {
			edits.replace(f, c.standIn(f.Intrinsic, since))
		} else if edits.change(f, c.convertSignature) {
			c.reshaped = append(c.reshaped, f)
		}
	}
	edits.apply()
}

// standIn returns the edit that does without an intrinsic.
func (c *converter) standIn(intrinsic ir.Intrinsic, since ir.Release) callEdit {
	return func(b *ir.Builder, call *ir.Value) *ir.Value {
		args := call.CallArgs()
		switch {
		case call.Op != ir.Call:
		case intrinsic == "llvm.fake.use" || intrinsic == ir.DbgDeclareValue:
			return nil
		case intrinsic == "llvm.threadlocal.address":
			return args[0]
		case strings.HasPrefix(string(intrinsic), "llvm.allow."):
			return b.Bool(true)
		case intrinsic == ir.DbgAssign:
			return b.CallIntrinsic(ir.DbgValue, b.Void, nil, args[:3]...)
		case intrinsic == "llvm.scmp":
			return threeWay(b, ir.SGT, ir.SLT, call)
		case intrinsic == "llvm.ucmp":
			return threeWay(b, ir.UGT, ir.ULT, call)
		}
		c.function, c.pos = b.Func.Name(), call.Pos
		c.require(since, "intrinsic @%s", intrinsic)
		return call
	}
}

func threeWay(b *ir.Builder, above, below ir.Pred, call *ir.Value) *ir.Value {
	x, y := call.Args[1], call.Args[2]
	return b.Binary(ir.Sub, b.Cast(ir.ZExt, b.Compare(above, x, y), call.Type),
		b.Cast(ir.ZExt, b.Compare(below, x, y), call.Type))
}

// convertSignature gives an intrinsic the target's parameters, and returns what its calls need, if anything.
func (c *converter) convertSignature(f *ir.Func) callEdit {
	pointer, masked := maskedPointer(f.Intrinsic)
	short, since := c.target >= shortFormsSince, signatureSince(f)
	switch {
	case f.Intrinsic == "llvm.coro.end":
		c.fitCoroEnd(f, since)
	case masked && short && since < shortFormsSince:
		return alignmentToAttrs(f, pointer+1, pointer)
	case masked && c.lacks(since):
		return alignmentToArg(f, pointer)
	case f.Intrinsic.IsLifetime() && short && since < shortFormsSince:
		removeParam(f, 0)
		return markAlloca
	case f.Intrinsic.IsLifetime() && short && c.has(strayMarker):
		return markAlloca
	case f.Intrinsic.IsLifetime() && c.lacks(since):
		insertParam(f, 0, c.m.I64)
		return addLifetimeSize
	case c.lacks(since):
		return c.castToDefaultSpace(f, since)
	}
	return nil
}

func alignmentToArg(f *ir.Func, pointer int) callEdit {
	insertParam(f, pointer+1, f.Module.I32)
	return func(b *ir.Builder, call *ir.Value) *ir.Value {
		bytes := uint64(1)
		attr := call.Attrs.OfParam(pointer).Get(ir.AttrAlign)
		if attr != nil {
			bytes, call.Attrs = min(attr.Int, 1<<30), call.Attrs.Clone(0)
			call.Attrs.Params[pointer] = call.Attrs.Params[pointer].Without(ir.AttrAlign)
		}
		insertArg(call, pointer+1, b.Number(b.I32, bytes))
		return call
	}
}

// markAlloca gives a lifetime marker the short form, or drops one that is not on an alloca, which that form demands.
func markAlloca(b *ir.Builder, call *ir.Value) *ir.Value {
	object, marker := call.Args[len(call.Elem.Fields)].StripCasts(), call.Callee()
	for steps := 0; object.Op == ir.GetElementPtr && !slices.ContainsFunc(object.Args[1:], isNotZero) &&
		steps < 64; steps++ {
		object = object.Args[0].StripCasts()
	}
	switch {
	case object.Op != ir.Alloca:
		return nil
	case ir.Same(object.Type, marker.Params[0].Type):
		return b.Call(marker, object)
	}
	return b.CallIntrinsic(marker.Intrinsic, b.Void, []*ir.Type{object.Type.Plain()}, object)
}

func isNotZero(v *ir.Value) bool { return !v.IsZero() }

func addLifetimeSize(b *ir.Builder, call *ir.Value) *ir.Value {
	size := int64(-1) // the whole object
	object := call.Args[1]
	if object.Op == ir.Alloca && !object.Elem.Scalable {
		count, ok := object.Args[0].Uint()
		if ok && count == 1 {
			size = int64(b.Layout().Size(object.Elem))
		}
	}
	insertArg(call, 0, b.Int(b.I64, size))
	return call
}

// castToDefaultSpace serves an annotation in a release where its strings are in address space 0.
func (c *converter) castToDefaultSpace(f *ir.Func, since ir.Release) callEdit {
	if !strings.HasSuffix(string(f.Intrinsic), ".annotation") {
		c.function, c.pos = "", f.Pos
		c.require(since, "@%s outside address space 0", f.Intrinsic)
	}
	params := slices.Clone(f.Elem.Fields)
	for i, t := range params {
		if t.IsPointer() && !lateOverloads(f.Intrinsic).follows(1+i) {
			params[i] = c.m.PointerTo(t.Elem, 0)
		}
	}
	setParams(f, params)
	return func(b *ir.Builder, call *ir.Value) *ir.Value {
		call.Elem = f.Elem
		for i, t := range params {
			switch arg := call.Args[1+i]; {
			case ir.Same(arg.Type, t):
			case arg.IsZero():
				call.Args[1+i] = b.Zero(t)
			case arg.IsConstant():
				call.Args[1+i] = b.Expr(ir.Value{Op: ir.AddrSpaceCast, Type: t, Args: []*ir.Value{arg}})
			default:
				call.Args[1+i] = b.Cast(ir.AddrSpaceCast, arg, t)
			}
		}
		return call
	}
}

// hintIntrinsics states the pointees, other than i8, that intrinsics demand of typed pointers.
func (c *converter) hintIntrinsics() {
	for _, f := range c.m.Funcs {
		if f.Intrinsic == "" || len(f.Params) == 0 {
			continue
		}
		at, pointee := 0, f.Result()
		if pointee.IsVoid() {
			at, pointee = min(1, len(f.Params)-1), f.Params[0].Type
		}
		switch f.Intrinsic {
		case "llvm.masked.load", "llvm.masked.store", "llvm.vp.load", "llvm.vp.store":
		case "llvm.masked.gather", "llvm.masked.scatter", "llvm.masked.expandload", "llvm.masked.compressstore",
			"llvm.vp.gather", "llvm.vp.scatter", "llvm.matrix.column.major.load", "llvm.matrix.column.major.store":
			pointee = pointee.Scalar()
		case "llvm.invariant.start":
			f.Elem = c.m.FuncType(c.m.PointerTo(c.m.Struct(false), f.Result().Space), f.Elem.Fields, false)
			continue
		case "llvm.invariant.end":
			at, pointee = 0, c.m.Struct(false)
		case "llvm.stackprotector":
			pointee = c.m.Pointer(0)
		default:
			continue
		}
		t := f.Params[at].Type
		if t.Scalar().IsPointer() {
			params := slices.Clone(f.Elem.Fields)
			params[at] = c.m.Like(t, c.m.PointerTo(pointee, t.Scalar().Space))
			f.Elem = c.m.FuncType(f.Result(), params, f.Elem.Variadic)
		}
	}
}
