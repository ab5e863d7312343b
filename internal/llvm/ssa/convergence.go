package ssa

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// controlTag is the tag of the operand bundle that ties a call to a convergence token.
const controlTag = "convergencectrl"

// IsConvergent reports whether in is a call whose effect depends on which threads make it together.
func IsConvergent(in *ir.Value) bool {
	if !in.Op.IsCall() || in.Type.Kind == ir.TokenKind {
		return false
	}
	callee := in.Callee()
	return in.Attrs.OfFunc().Has(ir.AttrConvergent) || callee != nil && callee.Attrs.OfFunc().Has(ir.AttrConvergent)
}

// ControlToken returns the convergence token that a call is tied to, or nil.
func ControlToken(in *ir.Value) *ir.Value {
	_, at := findControl(in)
	if at > 0 {
		return in.Args[at]
	}
	return nil
}

// SetControlToken ties a call to a convergence token or, given nil, to none.
func SetControlToken(call, token *ir.Value) {
	bundle, at := findControl(call)
	if at > 0 {
		call.Args = slices.Delete(slices.Clone(call.Args), at, at+1)
		call.SetBundles(slices.Delete(slices.Clone(call.Bundles()), bundle, bundle+1))
	}
	if token != nil {
		call.Args = append(slices.Clip(call.Args), token)
		call.SetBundles(append(slices.Clip(call.Bundles()), ir.Bundle{Tag: controlTag, Len: 1}))
	}
}

// findControl returns the place of the token among the bundles and among the operands, or zeros.
func findControl(in *ir.Value) (bundle, operand int) {
	if in.Op != ir.Call || in.Bundles() == nil {
		return 0, 0
	}
	operand = 1 + len(in.CallArgs())
	for i, b := range in.Bundles() {
		if b.Tag == controlTag && b.Len == 1 {
			return i, operand
		}
		operand += b.Len
	}
	return 0, 0
}

// IsControlIntrinsic reports whether in is one of the calls that make a convergence token.
func IsControlIntrinsic(in *ir.Value) bool {
	return strings.HasPrefix(string(in.Intrinsic()), "llvm.experimental.convergence.")
}

// dropTokens removes convergence control from f, which leaves it to the shape of the flow.
func dropTokens(f *ir.Func) {
	f.Expand(func(_ *ir.Builder, in *ir.Value) *ir.Value {
		SetControlToken(in, nil)
		if IsControlIntrinsic(in) {
			return nil
		}
		return in
	})
}
