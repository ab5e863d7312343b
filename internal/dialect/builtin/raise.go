package builtin

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Env is the language of the calls that a Raiser writes.
type Env uint8

// The languages.
const (
	CL12 Env = iota
	CL20
	SPVIR
)

// Style says how a Raiser spells calls and types.
type Style struct {
	Env     Env
	Typed   bool // the IR will have typed pointers
	Globals bool // in SPVIR, built-in variables stay variables
	Shader  bool // vectors of bools stay so, and only what joins threads is convergent

	HandlePointers bool // outside SPVIR, OpenCL C's handles are pointers even where those are opaque

	// Driver is the release of llvm-spirv whose names the __spirv_* functions get. Zero gives OpenCL C's qualifiers.
	Driver ir.Release

	// Table, if not nil, gives the cases of a function that only switches on its argument to return a constant.
	Table func(*ir.Func) map[uint32]uint32

	Defines func(*ir.Func) bool // if not nil, knows the functions whose bodies are still to come
}

// Raiser writes SPIR-V instructions as calls. What OpenCL C has no builtin for
// becomes a __spirv_* call in every Env.
type Raiser struct {
	m        *ir.Module
	style    Style
	spelling bool // for Spell, and not for a module that was SPIR-V

	candidates map[spvop.Op][]candidate
	named      map[string][]candidate
	callees    map[calleeKey]*ir.Func
	ops        map[*ir.Func]spvop.Op // of the __spirv_* declarations
	attributes [numEffects]*ir.AttrList
	helpers    helpers
	lookedInto []*ir.Func // declarations whose calls another builtin may have made needless
	added      []additions
	current    raising
	params     []*ir.Type // scratch for callRow
}

// calleeKey identifies a declaration without mangling its name.
type calleeKey struct {
	row       *row
	op        spvop.Op
	variant   string
	signature *ir.Type
}

// raising is one instruction that is being raised.
type raising struct {
	*ir.Builder
	binding

	raiser   *Raiser
	tried    *candidate
	op       spvop.Op
	result   *ir.Type
	operands []*ir.Value
}

// NewRaiser returns a Raiser for m.
func NewRaiser(m *ir.Module, style Style) *Raiser {
	return &Raiser{
		m: m, style: style, candidates: map[spvop.Op][]candidate{}, named: map[string][]candidate{},
		callees: map[calleeKey]*ir.Func{}, ops: map[*ir.Func]spvop.Op{},
	}
}

// Type spells an opaque type. Libraries for OpenCL C know those of motion estimation only as pointers.
// A pipe storage must be one too, since it may stand in an initializer.
func (r *Raiser) Type(o Opaque) *ir.Type {
	friendly := r.style.Env == SPVIR
	if r.style.Typed || o.Opcode == spvbin.OpTypePipeStorage || isAVCType(o.Opcode) && !friendly {
		return o.Pointer(r.m, friendly)
	}
	if r.style.HandlePointers && !friendly && isOpenCLHandle(o.Opcode) {
		hasSampledType := o.Opcode == spvbin.OpTypeImage && !o.Types[0].IsVoid() // OpenCL C's names leave that out
		return o.Pointer(r.m, hasSampledType)
	}
	return o.Target(r.m)
}

// isOpenCLHandle reports whether the builtins of OpenCL C take a type, which those of a matrix, say, do not.
func isOpenCLHandle(opcode spvbin.Op) bool {
	switch opcode {
	case spvbin.OpTypeImage, spvbin.OpTypeSampledImage, spvbin.OpTypeSampler, spvbin.OpTypeEvent,
		spvbin.OpTypeDeviceEvent, spvbin.OpTypeQueue, spvbin.OpTypeReserveId, spvbin.OpTypePipe:
		return true
	default:
		return false
	}
}

// Call adds the calls that do what the instruction does, and returns its result.
func (r *Raiser) Call(b *ir.Builder, op spvop.Op, result *ir.Type, operands []*ir.Value) (_ *ir.Value, err error) {
	defer diag.Catch(&err)
	r.current = raising{Builder: b, binding: binding{m: r.m}, raiser: r, op: op, result: result, operands: operands}
	if spvop.IsAtomic(op.Opcode) && r.style.Env != SPVIR {
		return r.current.raiseFenced(), nil
	}
	return r.current.raise(), nil
}

// CallNamed adds a call to a function that is no instruction, mangled as a __spirv_* one is.
func (r *Raiser) CallNamed(b *ir.Builder, name string, result *ir.Type, args []*ir.Value) *ir.Value {
	key := calleeKey{variant: name, signature: r.m.FuncType(result, spvop.AppendTypes(nil, args), false)}
	if r.callees[key] == nil {
		mangled := make([]mangle.Type, len(args))
		for i, v := range args {
			mangled[i] = mangledType(r.m, v.Type, false)
		}
		r.callees[key] = r.declareAnyway(mangle.Name(name, mangled), key.signature, ordinary)
	}
	x := raising{Builder: b, raiser: r}
	return x.call(r.callees[key], result, args)
}

func (x *raising) raise() *ir.Value {
	x.normalize()
	if x.raiser.style.Env == SPVIR && !x.keepsOpenCLName() {
		return x.friendly()
	}
	v := cmp.Or(x.conversion(), x.arbitrary(), x.exchangeOfWords())
	if v != nil {
		return v
	}
	candidates := x.raiser.candidatesOf(x.op)
	for i := range candidates {
		x.tried = &candidates[i]
		if x.tried.traits&legacy != 0 && x.raiser.style.Env != CL12 {
			continue
		}
		raise, kept := x.tried.raise, len(x.Block.Insts)
		if raise == nil {
			raise = (*raising).byOperands
		}
		v := raise(x)
		if v != nil {
			return v
		}
		x.Block.Insts = x.Block.Insts[:kept]
	}
	return x.friendly()
}

// normalize replaces an instruction that no compiler has a function for by one that does the same.
func (x *raising) normalize() {
	operands := x.operands
	switch x.op.Opcode {
	case spvbin.OpAtomicCompareExchangeWeak:
		x.op.Opcode = spvbin.OpAtomicCompareExchange
	case spvbin.OpUntypedPrefetchKHR: // the operands after the size are hints
		if operands[0].Type.IsPointer() {
			x.op, x.operands = spvop.CL(spvbin.CLPrefetch), []*ir.Value{x.pointingTo(x.I8, operands[0]), operands[1]}
		}
	case spvbin.OpUntypedGroupAsyncCopyKHR:
		const plain = 7
		element := elementOfSize(x.m, operands[3])
		if element != nil && len(operands) == plain && operands[1].Type.IsPointer() && operands[2].Type.IsPointer() {
			x.op.Opcode = spvbin.OpGroupAsyncCopy
			x.operands = append([]*ir.Value{operands[0], x.pointingTo(element, operands[1]),
				x.pointingTo(element, operands[2])}, operands[4:]...)
		}
	}
}

// pointingTo returns a pointer with this hint. One with none stands for bytes.
func (x *raising) pointingTo(t *ir.Type, pointer *ir.Value) *ir.Value {
	if pointer.Type.Elem == nil && t == x.I8 {
		return pointer
	}
	return x.Cast(ir.BitCast, pointer, x.PointerTo(t, pointer.Type.Space))
}

// elementOfSize returns a type of OpenCL C that has so many bytes, or nil.
func elementOfSize(m *ir.Module, size *ir.Value) *ir.Type {
	bytes, _ := size.Uint()
	switch {
	case size.Op != ir.ConstInt || bytes == 0 || bytes&(bytes-1) != 0 || bytes > 128:
		return nil
	case bytes > 8:
		return m.Vector(m.I64, int(bytes/8))
	default:
		return m.IntType(8 * int(bytes))
	}
}

// as raises another instruction in this one's place.
func (x *raising) as(opcode spvbin.Op, result *ir.Type, operands ...*ir.Value) *ir.Value {
	other := raising{Builder: x.Builder, binding: binding{m: x.m}, raiser: x.raiser, op: spvop.Core(opcode),
		result: result, operands: operands}
	return other.raise()
}

// call adds a call. Where pointers are typed it casts them to and from the declaration's.
func (x *raising) call(f *ir.Func, result *ir.Type, args []*ir.Value) *ir.Value {
	if x.raiser.style.Typed {
		args = slices.Clone(args)
		for i, t := range f.Elem.Fields {
			args[i] = x.Cast(ir.BitCast, args[i], t)
		}
	}
	v := x.Call(f, args...)
	if f.Attrs != nil && len(f.Attrs.Ret)+len(f.Attrs.Params) > 0 {
		v.Attrs = &ir.AttrList{Fn: f.Attrs.Fn}
	}
	if x.raiser.style.Typed {
		return x.Cast(ir.BitCast, v, result)
	}
	v.Type = result
	return v
}
