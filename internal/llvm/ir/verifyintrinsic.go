package ir

import (
	"slices"
	"strings"
)

func (v *verifier) checkIntrinsicCall(callee *Func, args []*Value) {
	facts := &v.constants[callee.ID]
	if !facts.matched {
		facts.matched, facts.immediates = true, v.matchIntrinsic(callee)
	}
	for i, arg := range args {
		immediate := facts.immediates>>i&1 != 0 || callee.Attrs.OfParam(i).Has(AttrImmArg)
		if immediate && (!arg.IsConstant() || arg.IsUndefined() || arg.IsGlobal() || arg.IsConstExpr()) {
			v.fail("argument %d of @%s must be a number, not %s", i+1, callee.Name(), spell(arg))
		}
	}
	if !sizesAgree(callee, args) {
		v.fail("the sizes and places that this call gives do not fit the types of @%s", callee.Name())
	}
}

// sizesAgree checks what a form cannot say: how the numbers in a call and the lengths of its vectors go together.
func sizesAgree(f *Func, args []*Value) bool {
	name, result := strings.TrimPrefix(string(f.Intrinsic), "llvm."), f.Result()
	number := func(i int) uint64 { return args[i].Bits() }
	holds := func(whole, part *Type, at uint64) bool {
		return at%part.Len == 0 && (whole.Scalable != part.Scalable || at < whole.Len && part.Len <= whole.Len-at)
	}
	isMatrix := func(t *Type, rows, columns int) bool { return !t.Scalable && t.Len == number(rows)*number(columns) }
	n := uint64(interleaved(name, "vector.interleave"))
	if n > 0 {
		return result.Len == n*args[0].Type.Len && !slices.ContainsFunc(args, func(arg *Value) bool {
			return !Same(arg.Type, args[0].Type)
		})
	}
	n = uint64(interleaved(name, "vector.deinterleave"))
	if n > 0 {
		return args[0].Type.Len == n*result.Fields[0].Len
	}
	switch name {
	case "vector.extract":
		return holds(args[0].Type, result, number(1))
	case "vector.insert":
		return holds(result, args[1].Type, number(2))
	case "vector.splice":
		return result.Scalable || args[2].Signed() >= -int64(result.Len) && args[2].Signed() < int64(result.Len)
	case "vector.partial.reduce.add", "vector.partial.reduce.fadd":
		return args[1].Type.Len%result.Len == 0
	case "get.active.lane.mask":
		return args[0].Type == args[1].Type
	case "matrix.transpose":
		return isMatrix(result, 1, 2)
	case "matrix.multiply":
		return isMatrix(args[0].Type, 2, 3) && isMatrix(args[1].Type, 3, 4) && isMatrix(result, 2, 4)
	case "matrix.column.major.load":
		return isMatrix(result, 3, 4)
	case "matrix.column.major.store":
		return isMatrix(args[0].Type, 4, 5)
	case "smul.fix", "sdiv.fix", "smul.fix.sat", "sdiv.fix.sat":
		return number(2) < uint64(result.Scalar().Bits)
	case "umul.fix", "udiv.fix", "umul.fix.sat", "udiv.fix.sat":
		return number(2) <= uint64(result.Scalar().Bits)
	case "masked.load", "masked.gather": // with four arguments, one is the alignment
		return len(args) < 4 || number(1)&(number(1)-1) == 0
	case "masked.store", "masked.scatter":
		return len(args) < 4 || number(2)&(number(2)-1) == 0
	case "is.fpclass":
		return number(1) < 1<<10
	}
	return true
}

// interleaved returns the digit, from 2 to 8, that follows stem to make name, or 0.
func interleaved(name, stem string) int {
	digit, ok := strings.CutPrefix(name, stem)
	if ok && len(digit) == 1 && digit >= "2" && digit <= "8" {
		return int(digit[0] - '0')
	}
	return 0
}

// matchIntrinsic checks the type of an intrinsic, and returns a bit for each argument that must be a number.
func (v *verifier) matchIntrinsic(f *Func) uint8 {
	forms := f.Intrinsic.Forms()
	if forms == "" {
		return 0
	}
	for form := range strings.SplitSeq(forms, "|") {
		immediates, ok := matchForm(form, f.Elem)
		if ok && (f.Intrinsic != "llvm.bswap" || f.Result().Scalar().Bits%16 == 0) {
			return immediates
		}
	}
	v.fail("the intrinsic @%s cannot have type %s", f.Name(), f.Elem)
	return 0
}

func matchForm(form string, signature *Type) (immediates uint8, ok bool) {
	result, params, _ := strings.Cut(strings.TrimSuffix(form, ")"), "(")
	params, variadic := strings.CutSuffix(params, "...")
	letters := append(make([]byte, 0, 8), strings.Trim(result, "{}")...)
	types := append(make([]*Type, 0, 8), signature.Elem)
	if result[0] == '{' {
		if signature.Elem.Kind != StructKind || len(signature.Elem.Fields) != len(letters) {
			return 0, false
		}
		types = append(types[:0], signature.Elem.Fields...)
	}
	results := len(letters)
	for _, letter := range []byte(params) {
		if letter == '#' {
			immediates |= 1 << (len(letters) - results)
		} else {
			letters = append(letters, letter)
		}
	}
	types = append(types, signature.Fields...)
	if len(types) != len(letters) || signature.Variadic != variadic {
		return 0, false
	}
	var overloaded *Type
	at := strings.IndexAny(string(letters), "IFPVWXA")
	if at >= 0 {
		overloaded = types[at]
	}
	for i, t := range types {
		if !matchLetter(letters[i], t, overloaded) {
			return 0, false
		}
	}
	return immediates, true
}

func matchLetter(letter byte, t, overloaded *Type) bool {
	if strings.IndexByte("IFPVWXA", letter) >= 0 && !Same(t, overloaded) ||
		strings.IndexByte("BJGQ", letter) >= 0 && !sameShape(t, overloaded) ||
		strings.IndexByte("VWXjny", letter) >= 0 && !t.IsVector() ||
		strings.IndexByte("bchwldip", letter) >= 0 && t.IsVector() {
		return false
	}
	scalar := t.Scalar()
	switch letter {
	case 'b', 'B', 'n':
		return scalar.IsInt(1)
	case 'c', 'h', 'w', 'l':
		return scalar.IsInt(8 << strings.IndexByte("chwl", letter))
	case 'i', 'k', 'I', 'J', 'V', 'j':
		return scalar.IsInteger()
	case 'F', 'G', 'W':
		return scalar.IsFloat()
	case 'p', 'P', 'Q':
		return scalar.IsPointer()
	case 'd':
		return t.Kind == DoubleKind
	case 'v', 'm', 't':
		return t.Kind == [...]TypeKind{VoidKind, MetadataKind, TokenKind}[strings.IndexByte("vmt", letter)]
	case 'e':
		return Same(t, overloaded.Scalar())
	case 'y':
		return Same(scalar, overloaded.Scalar())
	default:
		return true
	}
}
