package emit

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// layoutChecker finds IR that was compiled for another data layout than the target's. A kernel's
// SPIR-V states no sizes or offsets: a driver lays types out as OpenCL C does.
// A nil checker checks nothing, which suits a shader, whose types state their layout.
type layoutChecker struct {
	own, device *ir.Layout
	pos         *diag.Pos // of what is being translated

	agreed    []bool // by type ID: both lay it out alike
	conflicts map[*ir.Type]*diag.Error
	private   *diag.Error // the first conflict in memory that only this module sees
}

const layoutHint = "compile the source for the SPIR target that it is to run on"

// newLayoutChecker refuses a byte order that devices do not have.
func newLayoutChecker(m *ir.Module, pointerBits int, pos *diag.Pos) *layoutChecker {
	if m.Layout().BigEndian {
		const cause = "the data layout is big-endian, and SPIR targets are little-endian"
		diag.Bail(diag.New(*pos, diagnostic.NoSPIRVForm, cause).Hint(layoutHint))
	}
	device, err := ir.ParseLayout(target.Layout(pointerBits))
	diag.Check(err)
	return &layoutChecker{own: m.Layout(), device: device, pos: pos, conflicts: map[*ir.Type]*diag.Error{}}
}

// check looks at a type in the memory at an address. If a driver would lay it out otherwise than the module
// does, it refuses memory that the host or another module may share, and leaves the rest to finish.
func (c *layoutChecker) check(t *ir.Type, address *ir.Value) {
	if c == nil || *ir.ByID(&c.agreed, t.ID) {
		return
	}
	conflict := c.findConflict(t)
	switch {
	case conflict == nil:
	case isShared(address):
		diag.Bail(conflict)
	case c.private == nil:
		c.private = conflict
	}
}

// isShared reports whether the host or another module may have laid out what is at an address.
// A kernel stands for the memory of its arguments.
func isShared(address *ir.Value) bool {
	const most = 64 // keeps a long chain from taking quadratic time
	for range most {
		if address.Op == ir.GetElementPtr || address.Op == ir.BitCast {
			address = address.Args[0]
		}
	}
	if address.Op == ir.GlobalVar {
		return !address.Global().Linkage.IsLocal() || address.Global().ExternallyInitialized
	}
	return address.Op == ir.Function || address.Type.Scalar().Space != ir.PrivateSpace
}

// checkArguments looks at what a function gets or gives as a whole. A kernel gets it from the host.
func (c *layoutChecker) checkArguments(f *ir.Func) {
	for i, t := range f.Elem.Fields {
		attrs := f.Attrs.OfParam(i)
		isCopy := t.IsPointer() && t.Elem != nil && (attrs.Has(ir.AttrByVal) || attrs.Has(ir.AttrSRet))
		switch {
		case isCopy && isKernel(f):
			c.check(t.Elem, &f.Value)
		case isCopy:
			c.check(t.Elem, f.Params[i])
		case t.IsAggregate() && isKernel(f):
			c.check(t, &f.Value)
		}
	}
}

// findConflict returns where the two layouts first differ on a type, or nil.
func (c *layoutChecker) findConflict(t *ir.Type) *diag.Error {
	if *ir.ByID(&c.agreed, t.ID) {
		return nil
	}
	conflict, done := c.conflicts[t]
	if done {
		return conflict
	}
	conflict = c.compareLayouts(t)
	if conflict == nil {
		c.agreed[t.ID] = true
	} else {
		c.conflicts[t] = conflict
	}
	return conflict
}

func (c *layoutChecker) compareLayouts(t *ir.Type) *diag.Error {
	own, device := c.own, c.device
	differs := func(format string, args ...any) *diag.Error {
		return diag.New(*c.pos, diagnostic.NoSPIRVForm, format, args...).Hint(layoutHint)
	}
	if t.Kind == ir.ArrayKind {
		return c.findConflict(t.Elem)
	}
	for i := 0; t.Kind == ir.StructKind && i < len(t.Fields); i++ {
		inner := c.findConflict(t.Fields[i])
		if inner != nil {
			return inner
		}
		was, is := own.Offset(t, uint64(i)), device.Offset(t, uint64(i))
		if was != is {
			return differs("the data layout puts member %d of %s at byte %d, and a driver will put it at %d", i,
				t.Plain(), was, is)
		}
	}
	was, is := own.Size(t), device.Size(t)
	if was != is {
		return differs("the data layout gives %s %d bytes, and a driver will give it %d", t.Plain(), was, is)
	}
	return nil
}

// finish settles a conflict in the module's own memory. Code that reaches that only through its types
// holds under any layout. Code that reinterprets memory may have the old offsets built in, and is refused.
func (c *layoutChecker) finish(reinterprets bool) {
	if c.private != nil && reinterprets {
		diag.Bail(c.private)
	}
}

// reinterpretingOps see memory or a pointer otherwise than by its type.
var reinterpretingOps = []spvbin.Op{
	spvbin.OpBitcast, spvbin.OpConvertPtrToU, spvbin.OpConvertUToPtr, spvbin.OpCopyMemorySized,
}
