package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// HintLinked gives pointee hints to the parameters of the functions that link modules. It takes them from the mangled
// name, which a declaration and its definition both have. Only numbers and vectors of them count, since a module
// that only passes a pointer on need not know the struct behind it.
func HintLinked(m *ir.Module) {
	unhinted := slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool {
		_, isInstruction := spvop.Resolve(f)
		links := !f.Linkage.IsLocal() && !isInstruction && !f.CallConv().IsKernel()
		return !links || !slices.ContainsFunc(f.Elem.Fields, isUnhinted)
	})
	const costOfParsing = 32
	m.InParallel(unhinted, func(int) int { return costOfParsing }, func(*ir.Module) func(int) {
		return func(i int) { hintMangled(unhinted[i]) }
	})
}

func hintMangled(f *ir.Func) {
	signature, ok := mangle.Parse(f.Name())
	first := len(f.Params) - len(signature.Params) // a result in memory comes first
	if !ok || first < 0 || first > 1 || first == 1 && returnedThrough(f) == nil {
		return
	}
	for i, declared := range signature.Params {
		if declared.Kind == mangle.Pointer {
			hintParameter(f, first+i, mangledNumbers(f.Module, declared.Elem))
		}
	}
}

func hintParameter(f *ir.Func, i int, pointee *ir.Type) {
	param, attrs := f.Params[i], f.Attrs.OfParam(i)
	if pointee != nil && isUnhinted(param.Type) && !attrs.Has(ir.AttrByVal) && !attrs.Has(ir.AttrSRet) {
		param.Type = f.Module.PointerTo(pointee, param.Type.Space)
	}
}

func mangledNumbers(m *ir.Module, t *mangle.Type) *ir.Type {
	if t.Kind == mangle.Atomic {
		t = t.Elem
	}
	lanes := 1
	if t.Kind == mangle.Vector {
		t, lanes = t.Elem, t.Lanes
	}
	return numbersOf(m, findScalar(func(s *scalar) bool { return s.mangled == t.Kind }), lanes)
}

// numbersOf returns a scalar or a vector that core SPIR-V has in memory, or nil.
func numbersOf(m *ir.Module, s *scalar, lanes int) *ir.Type {
	if s == nil || s.bits < 8 || s.kind == ir.BFloatKind {
		return nil
	}
	switch lanes {
	case 1:
		return s.llvm(m)
	case 2, 3, 4, 8, 16:
		return m.Vector(s.llvm(m), lanes)
	}
	return nil
}
