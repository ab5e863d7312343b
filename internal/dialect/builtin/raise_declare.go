package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// declare returns the declaration of a symbol, or nil if the module has given that name to something else.
func (r *Raiser) declare(symbol string, signature *ir.Type, effect effect) *ir.Func {
	g := r.m.Lookup(symbol)
	if g != nil {
		f := g.Func()
		switch {
		case g.Linkage.IsLocal():
			r.m.Rename(g, symbol+".local")
		case f != nil && f.IsDeclaration() && ir.Same(f.Elem, signature) && returnsThrough(f, signature) &&
			(r.style.Defines == nil || !r.style.Defines(f)):
			return f
		default:
			return nil
		}
	}
	return r.newDeclaration(symbol, signature, effect)
}

func (r *Raiser) newDeclaration(symbol string, signature *ir.Type, effect effect) *ir.Func {
	f := r.m.NewFunc(symbol, signature, 0)
	f.SetCallConv(ir.SPIRFunc)
	f.Attrs = r.attributesOf(effect)
	return f
}

// returnsThrough reports whether f's sret parameter, if it has one, is to what the signature's hint says.
func returnsThrough(f *ir.Func, signature *ir.Type) bool {
	t := returnedThrough(f)
	return t == nil || t == signature.Fields[0].Elem
}

// declareAnyway is declare for a last resort. The name gets a suffix if it is taken, and Lower reads past that.
func (r *Raiser) declareAnyway(symbol string, signature *ir.Type, effect effect) *ir.Func {
	f := r.declare(symbol, signature, effect)
	if f != nil {
		return f
	}
	return r.newDeclaration(symbol, signature, effect)
}

// extend marks the narrow integers of a new declaration as clang does, since a library of builtins may rely on it.
// Calls need no marks of their own. isUnsigned is asked of each parameter, and of the result as none.
func extend(f *ir.Func, isUnsigned func(int) bool) {
	for i := none; i < len(f.Params); i++ {
		t := f.Result()
		if i != none {
			t = f.Params[i].Type
		}
		if !t.IsInteger() || t.Bits >= 32 {
			continue
		}
		mark := ir.Attr{Kind: ir.AttrSignExt}
		if t.Bits == 1 || isUnsigned(i) {
			mark.Kind = ir.AttrZeroExt
		}
		f.Attrs = f.Attrs.Clone(len(f.Params))
		if i == none {
			f.Attrs.Ret = f.Attrs.Ret.Without(ir.AttrSignExt, ir.AttrZeroExt).With(mark)
		} else {
			f.Attrs.Params[i] = f.Attrs.Params[i].Without(ir.AttrSignExt, ir.AttrZeroExt).With(mark)
		}
	}
}

// effect is what an optimiser must know of a call.
type effect uint8

const (
	ordinary effect = iota // it may touch memory, or hold a barrier
	solitary               // it may touch memory, but waits for no other thread
	pure
	numEffects
)

func (r *Raiser) effectOf(op spvop.Op, signature *ir.Type) effect {
	takesPointer := slices.ContainsFunc(signature.Fields, (*ir.Type).IsPointer)
	switch code := op.Opcode; {
	case op.Set != 0 && !takesPointer:
		return pure
	case !r.style.Shader:
		return ordinary
	case code == spvbin.OpAccessChain, computesInShader(op) && !takesPointer:
		return pure
	case spvop.IsConvergent(code) || vulkan.JoinsThreads(code) ||
		op.Set != 0 && signature.Fields[0].Space == ir.InputSpace:
		return ordinary
	}
	return solitary
}

// computesInShader reports whether a core instruction of a shader gives a result that depends only on its operands.
func computesInShader(op spvop.Op) bool {
	code := op.Opcode
	return code >= spvbin.OpConvertFToU && code <= spvbin.OpBitCount || isIntegerDot(op) ||
		code == spvbin.OpSpecConstant || code == spvbin.OpCooperativeMatrixLengthKHR
}

func (r *Raiser) attributesOf(e effect) *ir.AttrList {
	if r.attributes[e] == nil {
		attrs := []ir.Attr{{Kind: ir.AttrNoUnwind}}
		switch e {
		case ordinary:
			attrs = append(attrs, ir.Attr{Kind: ir.AttrConvergent})
		case pure:
			attrs = append(attrs, ir.Attr{Kind: ir.AttrWillReturn},
				ir.Attr{Kind: ir.AttrMemory, Int: uint64(ir.Everywhere(ir.NoAccess))})
		}
		if r.style.Shader && e != pure { // merging two calls would make a phi of an operand that must be a constant
			attrs = append(attrs, ir.Attr{Kind: ir.AttrNoMerge})
		}
		r.attributes[e] = &ir.AttrList{Fn: ir.NewAttrSet(attrs...)}
	}
	return r.attributes[e]
}
