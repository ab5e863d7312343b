// Package spvop spells a SPIR-V instruction that LLVM lacks as a call.
//
// Such an instruction call names a declaration that [Resolve] knows. Its arguments
// are the instruction's operands in SPIR-V order, with literals as integer constants.
package spvop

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
	info := op.Info()
	if info != nil {
		return op.Set.String() + " " + info.Name
	}
	return "extended instruction " + strconv.FormatUint(uint64(op.ExtInst), 10)
}

// OpenCL returns the instruction's number if it is one of OpenCL.std.
func (op Op) OpenCL() (spvbin.CLOp, bool) { return spvbin.CLOp(op.ExtInst), op.Set == spvbin.SetOpenCL }

// pack returns op as the number that its declaration holds.
func (op Op) pack() ir.NativeOp {
	bits := uint64(op.Opcode) | uint64(op.Set)<<16 | uint64(op.Rounding)<<24 | uint64(op.ExtInst)<<32
	if op.Saturated {
		bits |= 1 << 31
	}
	return ir.NativeOp(bits)
}

// Resolve returns the instruction that calls to f stand for. f may be nil.
func Resolve(f *ir.Func) (Op, bool) {
	if f == nil || f.Native == 0 {
		return Op{}, false
	}
	return Op{
		Opcode: spvbin.Op(f.Native), Set: spvbin.Set(f.Native >> 16), Rounding: Rounding(f.Native >> 24 & 7),
		Saturated: f.Native>>31&1 != 0, ExtInst: uint32(f.Native >> 32),
	}, true
}

// ByName is a bit beside a packed Op.
const ByName = 1 << 30

// IsCalledByName reports whether the input named the instruction of a call to f itself, as __spirv_ocl_fmax does and fmax does not.
// It is known only for calls with fast-math flags.
func IsCalledByName(f *ir.Func) bool { return f.Native&ByName != 0 }

// Declaration returns the one function that stands for a packed Op, whatever the types.
func Declaration(m *ir.Module, packed ir.NativeOp) *ir.Func {
	name := strconv.AppendUint(append(make([]byte, 0, 32), "spirv.op."...), uint64(packed), 36)
	f := m.LookupFunc(string(name))
	if f != nil && f.Native == packed {
		return f
	}
	f = m.NewFunc(string(name), m.FuncType(m.Void, nil, true), 0)
	f.Native = packed
	f.SetCallConv(ir.SPIRFunc)
	return f
}

// Emit adds an instruction call. Its function type has the pointee hints that SPIR-V demands.
func Emit(b *ir.Builder, op Op, result *ir.Type, args ...*ir.Value) *ir.Value {
	return EmitTyped(b, op, result, AppendTypes(make([]*ir.Type, 0, 8), args), args)
}

// EmitTyped is Emit with the parameter types to start from, which it may change.
func EmitTyped(b *ir.Builder, op Op, result *ir.Type, params []*ir.Type, args []*ir.Value) *ir.Value {
	for i, t := range params {
		if t.IsPointer() {
			pointee := Demanded(b.Module, op, result, params, i)
			if pointee != nil {
				params[i] = b.PointerTo(pointee, t.Space)
			}
		}
	}
	call := b.Call(Declaration(b.Module, op.pack()), args...)
	call.Type, call.Elem = result, b.FuncType(result, params, false)
	return call
}

func AppendTypes(types []*ir.Type, values []*ir.Value) []*ir.Type {
	for _, v := range values {
		types = append(types, v.Type)
	}
	return types
}

func IsInt(v *ir.Value, n uint64) bool {
	value, ok := v.Uint()
	return ok && value == n
}
