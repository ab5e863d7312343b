package lower

import (
	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const (
	dispatchPacket    ir.Intrinsic = "llvm.amdgcn.dispatch.ptr"
	implicitArguments ir.Intrinsic = "llvm.amdgcn.implicitarg.ptr"
)

// launchFields gives where AMDGPU keeps the x, y and z of each fact about a launch. The
// implicit arguments are those of code object version 5.
var launchFields = [...]struct {
	in           ir.Intrinsic
	offset, size uint64
	variable     spvbin.BuiltIn
}{
	{dispatchPacket, 4, 2, spvbin.BuiltInEnqueuedWorkgroupSize},
	{dispatchPacket, 12, 4, spvbin.BuiltInGlobalSize},
	{implicitArguments, 0, 4, spvbin.BuiltInNumWorkgroups},
	{implicitArguments, 12, 2, spvbin.BuiltInWorkgroupSize},
	{implicitArguments, 40, 8, spvbin.BuiltInGlobalOffset},
}

// launchPointer returns the record that v points into at a constant offset, or "".
func (c *Context) launchPointer(v *ir.Value) (record ir.Intrinsic, offset uint64) {
	for range maxLookBack {
		switch {
		case v.Intrinsic() == dispatchPacket || v.Intrinsic() == implicitArguments:
			return v.Intrinsic(), offset
		case v.Op == ir.GetElementPtr && len(v.Args) == 2 && v.Args[1].Op == ir.ConstInt:
			offset += c.Layout().Size(v.Elem) * uint64(v.Args[1].Signed())
		case v.Op != ir.BitCast:
			return "", 0
		}
		v = v.Args[0]
	}
	return "", 0
}

// readLaunch turns a load from those records into a read of a built-in variable, and drops the pointers into them.
func readLaunch(b builder, in *ir.Value) *ir.Value {
	if record, _ := b.c.launchPointer(in); record != "" {
		return nil
	}
	for _, arg := range in.Args {
		record, offset := b.c.launchPointer(arg)
		if record == "" {
			continue
		}
		for _, field := range launchFields {
			if at := offset - field.offset; in.Op == ir.Load && field.in == record && in.Type.IsInt(int(8*field.size)) && at < 3*field.size && at%field.size == 0 {
				return b.launchLane(field.variable, int(at/field.size), in.Type)
			}
		}
		b.c.Refuse("load only the sizes and the offset of the launch, one number at a time", "this %s of what %s points to has no SPIR-V form", in.Op, record)
	}
	return in
}

func (b builder) launchLane(variable spvbin.BuiltIn, lane int, t *ir.Type) *ir.Value {
	all := b.Vector(b.I64, 3)
	return b.Cast(ir.Trunc, b.Extract(b.Load(all, &builtin.Variable(b.Module, variable, all).Value, b.Layout().Align(all)), lane), t)
}
