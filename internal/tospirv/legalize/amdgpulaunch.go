package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// An AMDGPU kernel loads the facts about its launch from two records.
const (
	dispatchPacket    ir.Intrinsic = "llvm.amdgcn.dispatch.ptr"
	implicitArguments ir.Intrinsic = "llvm.amdgcn.implicitarg.ptr"
)

// launchField is a number in such a record, or one each for x, y and z.
type launchField struct {
	record              ir.Intrinsic
	offset, size, lanes uint64
	value               func(b builder, lane int) *ir.Value
}

// launchFields returns the fields that SPIR-V has a value for. Version 5 of the code object moved the implicit arguments.
func launchFields(m *ir.Module) []launchField {
	variable := func(v spvbin.BuiltIn) func(builder, int) *ir.Value {
		return func(b builder, lane int) *ir.Value { return b.launchLane(v, lane) }
	}
	groupSize, gridSize, gridOffset := variable(spvbin.BuiltInEnqueuedWorkgroupSize),
		variable(spvbin.BuiltInGlobalSize), variable(spvbin.BuiltInGlobalOffset)
	divided := func(op ir.Op) func(builder, int) *ir.Value {
		return func(b builder, lane int) *ir.Value { return b.op(op, gridSize(b, lane), groupSize(b, lane)) }
	}
	fields := []launchField{{dispatchPacket, 4, 2, 3, groupSize}, {dispatchPacket, 12, 4, 3, gridSize}}
	if codeObjectVersion(m) < 500 {
		return append(fields, launchField{implicitArguments, 0, 8, 3, gridOffset})
	}
	return append(fields, []launchField{
		{implicitArguments, 0, 4, 3, divided(ir.UDiv)}, // how many groups are full
		{implicitArguments, 12, 2, 3, groupSize},
		{implicitArguments, 18, 2, 3, divided(ir.URem)}, // the size of a last group that is not
		{implicitArguments, 40, 8, 3, gridOffset},
		{implicitArguments, 64, 2, 1,
			func(b builder, _ int) *ir.Value { return b.readVariable(spvbin.BuiltInWorkDim, b.I32) }},
	}...)
}

func codeObjectVersion(m *ir.Module) uint64 {
	for _, flag := range m.NamedOps("llvm.module.flags") {
		version, ok := flag.At(2).Uint()
		if ok && strings.HasSuffix(flag.At(1).Text(), "_code_object_version") {
			return version
		}
	}
	return pick[uint64](m.Typed, 400, 500) // LLVM 14 wrote no flag
}

// launchReader is a builder for what stands for one load from those records.
type launchReader struct {
	builder

	fields []launchField
	steps  int // bounds the search for the record
}

// readLaunch turns such loads into reads of built-in variables, and drops the pointers into the records.
func (c *Context) readLaunch(f *ir.Func, fields []launchField) {
	inside := make([]bool, f.NumValues())
	isInside := func(v *ir.Value) bool { return v.IsInst() && int(v.ID) < len(inside) && inside[v.ID] }
	for in := range f.Insts() {
		derives := in.Op == ir.GetElementPtr || in.Op == ir.BitCast || in.Op == ir.Select
		inside[in.ID] = in.Intrinsic() == dispatchPacket || in.Intrinsic() == implicitArguments ||
			derives && slices.ContainsFunc(in.Args, isInside)
	}
	var gone ir.Replacements // debug records may still name these
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		r := launchReader{builder: b, fields: fields}
		switch {
		case isInside(in):
			gone.Set(in, b.Poison(in.Type))
			return nil
		case !slices.ContainsFunc(in.Args, isInside):
			return in
		case in.Op != ir.Load:
			return r.refuse()
		case in.Type.IsVector():
			return b.build(in.Type, func(i int) *ir.Value {
				return r.load(in.Type.Elem, in.Args[0], c.memberOffset(in.Type, i))
			})
		default:
			return r.load(in.Type, in.Args[0], 0)
		}
	})
	f.Replace(&gone)
}

// load returns the t at an offset from p. Clang chooses among fields by a select of pointers or of offsets.
func (r *launchReader) load(t *ir.Type, p *ir.Value, offset uint64) *ir.Value {
	r.steps++
	switch {
	case r.steps > maxLookBack:
	case p.Op == ir.Call:
		return r.field(t, p.Intrinsic(), offset)
	case p.Op == ir.BitCast:
		return r.load(t, p.Args[0], offset)
	case p.Op == ir.Select:
		return r.Select(p.Args[0], r.load(t, p.Args[1], offset), r.load(t, p.Args[2], offset))
	case p.Op == ir.GetElementPtr && len(p.Args) == 2:
		at := func(index *ir.Value) *ir.Value {
			if index.Op != ir.ConstInt {
				return r.refuse()
			}
			return r.load(t, p.Args[0], offset+r.Layout().Size(p.Elem)*uint64(index.Signed()))
		}
		index := p.Args[1]
		if index.Op == ir.Select {
			return r.Select(index.Args[0], at(index.Args[1]), at(index.Args[2]))
		}
		return at(p.Args[1])
	}
	return r.refuse()
}

func (r *launchReader) field(t *ir.Type, record ir.Intrinsic, offset uint64) *ir.Value {
	for _, field := range r.fields {
		at := offset - field.offset
		if field.record == record && t.IsInt(int(8*field.size)) && at < field.lanes*field.size && at%field.size == 0 {
			return r.zext(field.value(r.builder, int(at/field.size)), t)
		}
	}
	return r.refuse()
}

func (r *launchReader) refuse() *ir.Value {
	r.c.Refuse("load only the sizes and the offset of the launch, each in its own type",
		"this use of what %s or %s points to has no SPIR-V form", dispatchPacket, implicitArguments)
	return nil
}

func (b builder) launchLane(variable spvbin.BuiltIn, lane int) *ir.Value {
	return b.Extract(b.readVariable(variable, b.Vector(b.I64, 3)), lane)
}

func (b builder) readVariable(variable spvbin.BuiltIn, t *ir.Type) *ir.Value {
	return b.Load(t, &builtin.Variable(b.Module, variable, t).Value, b.Layout().Align(t))
}
