package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// HintLinked gives pointee hints to the parameters of the functions that link modules. It takes them from what a
// declaration and its definition both have: a mangled name, or a kernel's metadata. Only numbers and vectors
// of them count, since a module that only passes a pointer on need not know the struct behind it.
func HintLinked(m *ir.Module) {
	for _, f := range m.Funcs {
		_, isInstruction := spvop.Resolve(f)
		switch {
		case f.Linkage.IsLocal() || isInstruction || !slices.ContainsFunc(f.Elem.Fields, isUnhinted):
		case linkage.IsCallableKernel(f):
			names := m.AttachedNamed(&f.Value, "kernel_arg_base_type")
			for i := range f.Params {
				hintParameter(f, i, spelledPointee(m, names.At(i).Text()))
			}
		case !f.CallConv.IsKernel():
			hintMangled(f)
		}
	}
}

func hintMangled(f *ir.Func) {
	signature, ok := mangle.Parse(f.Name)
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

// spelledPointee reads a type such as "uint*", "float4*" or "float __attribute__((ext_vector_type(4)))*".
func spelledPointee(m *ir.Module, spelling string) *ir.Type {
	spelling, isPointer := strings.CutSuffix(spelling, "*")
	if !isPointer {
		return nil
	}
	spelling = strings.Replace(strings.TrimSuffix(spelling, ")))"), " __attribute__((ext_vector_type(", "", 1)
	if spelling == "void" || spelling == "bool" {
		return m.I8
	}
	name := strings.TrimRight(spelling, "0123456789")
	lanes, err := strconv.Atoi(spelling[len(name):])
	if err != nil {
		lanes = 1
	}
	return numbersOf(m, scalarNamed(name), lanes)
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
