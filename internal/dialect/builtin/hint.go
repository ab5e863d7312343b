package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// hinter recovers what opaque pointers no longer say from mangled names and kernel metadata.
type hinter struct {
	m       *ir.Module
	targets bool // the module spells handles as target types
}

func newHinter(m *ir.Module) hinter {
	return hinter{m, slices.ContainsFunc(m.Types(), func(t *ir.Type) bool { return t.Kind == ir.TargetKind })}
}

// reach says which parameters get hints.
type reach bool

const (
	onlyHandles reach = false
	allPointers reach = true
)

// Hint gives pointee hints to the parameters of kernels and of mangled
// declarations, so that IR with typed pointers can be linked to a library of builtins.
func Hint(m *ir.Module) {
	h := newHinter(m)
	h.hintKernels()
	for _, f := range m.Funcs {
		if f.IsDeclaration() {
			h.hintFromSymbol(f, allPointers)
		}
	}
}

// handleType returns the type as the module spells it.
func (h hinter) handleType(o Opaque) *ir.Type {
	if h.targets {
		return o.Target(h.m)
	}
	return o.Pointer(h.m, false)
}

func isUnhinted(t *ir.Type) bool { return t.IsPointer() && t.Elem == nil }

// hintKernels marks the parameters that kernel metadata calls images, samplers, queues or pipes.
func (h hinter) hintKernels() {
	for _, f := range h.m.Funcs {
		if f.Meta() == nil || f.CallConv() != ir.SPIRKernel || h.m.Typed {
			continue
		}
		names, access := h.m.AttachedNamed(&f.Value, "kernel_arg_base_type"),
			h.m.AttachedNamed(&f.Value, "kernel_arg_access_qual")
		qualifiers := h.m.AttachedNamed(&f.Value, "kernel_arg_type_qual")
		for i, param := range f.Params {
			name, isNamed := strings.CutSuffix(names.At(i).Text(), "_t")
			if qualifiers.At(i).Text() == "pipe" {
				name, isNamed = "pipe", true
			}
			if !isNamed || !isUnhinted(param.Type) {
				continue
			}
			at := slices.Index([]string{"read_only", "write_only", "read_write"}, access.At(i).Text())
			if at >= 0 {
				name += imageAccesses[at]
			}
			o, ok := openCLOpaque(h.m, name)
			if ok {
				param.Type = h.m.PointerTo(o.pointee(h.m, false), param.Type.Space)
			}
		}
	}
}

func (h hinter) hintFromSymbol(f *ir.Func, reach reach) {
	if !slices.ContainsFunc(f.Elem.Fields, isUnhinted) {
		return
	}
	first := 0
	if returnedThrough(f) != nil {
		first = 1
	}
	_, params := h.hinted(f.Name(), f.Elem.Fields[first:], reach)
	for i, t := range params {
		f.Params[first+i].Type = t
	}
}

// hinted returns what a symbol says of the parameters, and a copy of their types with the hints that follow from it.
func (h hinter) hinted(symbol string, params []*ir.Type, reach reach) (mangle.Signature, []*ir.Type) {
	params = slices.Clone(params)
	sig, ok := mangle.Parse(symbol)
	n := len(sig.Params)
	if n > 0 && sig.Params[n-1].Kind == mangle.Ellipsis {
		sig.Params = sig.Params[:n-1]
	}
	if !ok || len(sig.Params) != len(params) {
		return mangle.Signature{}, params
	}
	for i, t := range params {
		if !isUnhinted(t) {
			continue
		}
		declared := sig.Params[i]
		o, ok := h.handleOf(declared)
		if ok {
			params[i] = h.m.PointerTo(o.pointee(h.m, declared.Kind == mangle.Pointer), t.Space)
		} else if declared.Kind == mangle.Pointer && reach == allPointers {
			params[i] = h.m.PointerTo(h.typeOf(declared.Elem), t.Space)
		}
	}
	return sig, params
}

// handleOf knows both "ocl_event" and a pointer to "__spirv_Event". A symbol does not tell which way a pipe goes.
func (h hinter) handleOf(t *mangle.Type) (Opaque, bool) {
	switch {
	case t.Kind == mangle.Named && strings.HasPrefix(t.Name, "ocl_") && t.Name != "ocl_pipe":
		return mangledOpaque(h.m, t.Name)
	case t.Kind == mangle.Pointer && strings.HasPrefix(t.Elem.Name, spvop.FriendlyPrefix):
		return mangledOpaque(h.m, t.Elem.Name)
	}
	return Opaque{}, false
}

// typeOf returns the LLVM type of what a pointer points to, or nil if the symbol does not tell.
func (h hinter) typeOf(t *mangle.Type) *ir.Type {
	o, ok := h.handleOf(t)
	if ok {
		return h.handleType(o)
	}
	switch t.Kind {
	case mangle.Void, mangle.Other:
		return nil
	case mangle.Bool:
		return h.m.I8
	case mangle.Atomic:
		return h.typeOf(t.Elem)
	case mangle.Pointer:
		return h.m.PointerTo(h.typeOf(t.Elem), ir.AddrSpace(t.Space))
	case mangle.Named:
		return h.m.LookupStruct("struct." + t.Name)
	case mangle.Vector:
		elem := h.typeOf(t.Elem)
		if elem != nil && t.Lanes > 0 && (elem.IsInteger() || elem.IsFloat()) {
			return h.m.Vector(elem, t.Lanes)
		}
		return nil
	default:
		s := findScalar(func(s *scalar) bool { return s.mangled == t.Kind })
		if s != nil {
			return s.llvm(h.m)
		}
		return nil
	}
}
