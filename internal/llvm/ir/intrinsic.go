package ir

import (
	"strconv"
	"strings"
)

// Intrinsic is an intrinsic's name without its overload suffixes, such as "llvm.memcpy".
type Intrinsic string

// The intrinsics that stand for debug records.
const (
	DbgDeclare      Intrinsic = "llvm.dbg.declare"
	DbgDeclareValue Intrinsic = "llvm.dbg.declare_value"
	DbgValue        Intrinsic = "llvm.dbg.value"
	DbgAssign       Intrinsic = "llvm.dbg.assign"
	DbgLabel        Intrinsic = "llvm.dbg.label"
)

// The markers of an alloca's life. Before LLVM 22 a size comes before the pointer.
const (
	LifetimeStart Intrinsic = "llvm.lifetime.start"
	LifetimeEnd   Intrinsic = "llvm.lifetime.end"
)

// IntrinsicOf returns the intrinsic that a function name overloads, or "" for an ordinary name.
func IntrinsicOf(name string) Intrinsic {
	const prefix = "llvm."
	if !strings.HasPrefix(name, prefix) {
		return ""
	}
	for at := len(prefix); at < len(name); at++ {
		if name[at] == '.' && startsWithMangledType(name[at+1:]) {
			return Intrinsic(name[:at])
		}
	}
	return Intrinsic(name)
}

func startsWithMangledType(s string) bool {
	for _, prefix := range [...]string{"i", "f", "bf", "b", "v", "nxv", "p", "a"} {
		rest, ok := strings.CutPrefix(s, prefix)
		if ok && rest != "" && rest[0] >= '0' && rest[0] <= '9' {
			return true
		}
	}
	for _, prefix := range [...]string{"s_", "sl_", "f_", "ppcf128", "isVoid", "Metadata", "tspirv.", "tdx."} {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// Intrinsic returns the intrinsic that v calls, or "" if v is no such call.
func (v *Value) Intrinsic() Intrinsic {
	f := v.Callee()
	if f != nil {
		return f.Intrinsic
	}
	return ""
}

// IsDebug reports whether i only describes the source, as a debug record does.
func (i Intrinsic) IsDebug() bool { return strings.HasPrefix(string(i), "llvm.dbg.") }

// IsLifetime reports whether i marks the start or the end of an alloca's life.
func (i Intrinsic) IsLifetime() bool { return i == LifetimeStart || i == LifetimeEnd }

// Overloaded returns the name of the intrinsic's overload for these types. A
// pointer's hint is part of it, as in releases with typed pointers.
func (i Intrinsic) Overloaded(types ...*Type) string {
	name := []byte(i)
	for _, t := range types {
		name = t.appendMangled(append(name, '.'))
	}
	return string(name)
}

var mangledPrimitives = [...]string{
	VoidKind: "isVoid", LabelKind: "label", MetadataKind: "Metadata", TokenKind: "token",
	X86MMXKind: "x86mmx", X86AMXKind: "x86amx", HalfKind: "f16", BFloatKind: "bf16", FloatKind: "f32",
	DoubleKind: "f64", X86FP80Kind: "f80", FP128Kind: "f128", PPCFP128Kind: "ppcf128",
}

func (t *Type) appendMangled(s []byte) []byte {
	counted := func(prefix string, n uint64) []byte {
		s = strconv.AppendUint(append(s, prefix...), n, 10)
		if t.Elem != nil {
			return t.Elem.appendMangled(s)
		}
		return s
	}
	fields := func(before string) {
		for _, field := range t.Fields {
			s = field.appendMangled(append(s, before...))
		}
	}
	switch t.Kind {
	case IntKind:
		return counted("i", uint64(t.Bits))
	case ByteKind:
		return counted("b", uint64(t.Bits))
	case PointerKind:
		return counted("p", uint64(t.Space))
	case ArrayKind:
		return counted("a", t.Len)
	case VectorKind:
		if t.Scalable {
			return counted("nxv", t.Len)
		}
		return counted("v", t.Len)
	case StructKind:
		if t.Identified {
			return append(s, "s_"+t.Name+"s"...)
		}
		s = append(s, "sl_"...)
		fields("")
		return append(s, 's')
	case FuncKind:
		s = t.Elem.appendMangled(append(s, "f_"...))
		fields("")
		if t.Variadic {
			s = append(s, "vararg"...)
		}
		return append(s, 'f')
	case TargetKind:
		s = append(s, "t"+t.Name...)
		fields("_")
		for _, n := range t.Ints {
			s = strconv.AppendUint(append(s, '_'), uint64(n), 10)
		}
		return append(s, 't')
	default:
		return append(s, mangledPrimitives[t.Kind]...)
	}
}

// DeclareIntrinsic returns the intrinsic's overload for these types, which it declares if need be.
func (m *Module) DeclareIntrinsic(i Intrinsic, signature *Type, overloads ...*Type) *Func {
	name := i.Overloaded(overloads...)
	f := m.LookupFunc(name)
	if f != nil && Same(f.Elem, signature) {
		return f
	}
	return m.NewFunc(name, signature, 0)
}

// CallIntrinsic adds a call to the intrinsic's overload for these types.
func (b *Builder) CallIntrinsic(i Intrinsic, result *Type, overloads []*Type, args ...*Value) *Value {
	params := make([]*Type, len(args))
	for at, arg := range args {
		params[at] = arg.Type
	}
	return b.Call(b.DeclareIntrinsic(i, b.FuncType(result, params, false), overloads...), args...)
}
