// Package builtin maps between function calls and the SPIR-V instructions that
// LLVM has no counterpart for.
//
// [Lower] turns calls to OpenCL C builtins and to __spirv_* declarations into
// instruction calls: calls to a declaration that [Resolve] knows, whose arguments
// are the instruction's operands in SPIR-V order, with literals as integer
// constants. [Raiser] goes the other way. One table of rows serves both: row.go
// explains it, and each family of builtins has a file. Only a declaration can be a
// builtin, and only if its type fits a row.
//
// [Check] holds an instruction call to the types that rules.go gives its instruction.
// [Opaque] is an image or another handle, in each of its spellings.
package builtin

import (
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Op names one SPIR-V instruction, with the decorations that are part of its meaning.
type Op struct {
	Opcode    spvbin.Op
	Set       spvbin.Set // of an OpExtInst
	Rounding  Rounding
	Saturated bool
	ExtInst   uint32
}

// Rounding is a rounding mode. Zero is the instruction's default.
type Rounding uint8

// RoundingOf returns the Rounding of a mode.
func RoundingOf(mode spvbin.FPRoundingMode) Rounding { return Rounding(mode&3) + 1 }

// Mode returns the mode, if one is given.
func (r Rounding) Mode() (spvbin.FPRoundingMode, bool) { return spvbin.FPRoundingMode(r - 1), r != 0 }

// Core returns an instruction of SPIR-V itself or of an extension.
func Core(opcode spvbin.Op) Op { return Op{Opcode: opcode} }

// CL returns an instruction of OpenCL.std.
func CL(inst spvbin.CLOp) Op {
	return Op{Opcode: spvbin.OpExtInst, Set: spvbin.SetOpenCL, ExtInst: uint32(inst)}
}

// GLSL450 returns an instruction of GLSL.std.450.
func GLSL450(inst spvbin.GLSLOp) Op {
	return Op{Opcode: spvbin.OpExtInst, Set: spvbin.SetGLSL, ExtInst: uint32(inst)}
}

// Info returns what the grammar says of the instruction, or nil.
func (op Op) Info() *spvbin.Info {
	if op.Opcode == spvbin.OpExtInst {
		return op.Set.Inst(op.ExtInst)
	}
	return op.Opcode.Info()
}

func (op Op) String() string {
	if op.Opcode != spvbin.OpExtInst {
		return op.Opcode.String()
	}
	if info := op.Info(); info != nil {
		return op.Set.String() + " " + info.Name
	}
	return "extended instruction " + strconv.FormatUint(uint64(op.ExtInst), 10)
}

// cl returns the instruction's number if it is one of OpenCL.std.
func (op Op) cl() (spvbin.CLOp, bool) { return spvbin.CLOp(op.ExtInst), op.Set == spvbin.SetOpenCL }

// pack returns op as the number that its declaration holds in Bits, which a function has no other use for.
func (op Op) pack() uint64 {
	bits := uint64(op.Opcode) | uint64(op.Set)<<16 | uint64(op.Rounding)<<24 | uint64(op.ExtInst)<<32
	if op.Saturated {
		bits |= 1 << 31
	}
	return bits
}

// Resolve returns the instruction that calls to f stand for. f may be nil.
func Resolve(f *ir.Func) (Op, bool) {
	if f == nil || f.Bits == 0 {
		return Op{}, false
	}
	return Op{
		Opcode: spvbin.Op(f.Bits), Set: spvbin.Set(f.Bits >> 16), Rounding: Rounding(f.Bits >> 24 & 7),
		Saturated: f.Bits>>31&1 != 0, ExtInst: uint32(f.Bits >> 32),
	}, true
}

// byName is a bit beside a packed Op.
const byName = 1 << 30

// IsCalledByName reports whether the input named the instruction of a call to f itself, as __spirv_ocl_fmax does and fmax does not.
// It is known only for calls with fast-math flags.
func IsCalledByName(f *ir.Func) bool { return f.Bits&byName != 0 }

// declaration returns the one function that stands for a packed Op, whatever the types.
func declaration(m *ir.Module, packed uint64) *ir.Func {
	name := strconv.AppendUint(append(make([]byte, 0, 32), "spirv.op."...), packed, 36)
	if f := m.LookupFunc(string(name)); f != nil && f.Bits == packed {
		return f
	}
	f := m.NewFunc(string(name), m.FuncType(m.Void, nil, true), 0)
	f.Bits, f.CallConv = packed, ir.SPIRFunc
	return f
}

// Emit adds an instruction call. Its function type has the pointee hints that SPIR-V demands.
func Emit(b *ir.Builder, op Op, result *ir.Type, args ...*ir.Value) *ir.Value {
	return emitTyped(b, op, result, appendTypes(make([]*ir.Type, 0, 8), args), args)
}

// emitTyped is Emit with the parameter types to start from, which it may change.
func emitTyped(b *ir.Builder, op Op, result *ir.Type, params []*ir.Type, args []*ir.Value) *ir.Value {
	for i, t := range params {
		if t.IsPointer() {
			if pointee := demanded(b.Module, op, result, params, i); pointee != nil {
				params[i] = b.PointerTo(pointee, t.Space)
			}
		}
	}
	call := b.Call(declaration(b.Module, op.pack()), args...)
	call.Type, call.Elem = result, b.FuncType(result, params, false)
	return call
}

func appendTypes(types []*ir.Type, values []*ir.Value) []*ir.Type {
	for _, v := range values {
		types = append(types, v.Type)
	}
	return types
}
