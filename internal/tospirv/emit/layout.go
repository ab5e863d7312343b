package emit

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// layoutState finds IR that was compiled for another data layout than the target's. A kernel's
// SPIR-V states no sizes or offsets: a driver lays types out as OpenCL C does.
type layoutState struct {
	device    *ir.Layout  // nil for a shader, whose types state their layout
	conflict  *diag.Error // the first that checkLayout found in the module's own memory
	conflicts map[*ir.Type]*diag.Error
}

const layoutHint = "compile the source for the SPIR target that it is to run on"

// startLayout prepares checkLayout, and refuses a byte order that devices do not have.
func (e *emitter) startLayout() {
	if e.m.Layout().BigEndian {
		e.refuse(layoutHint, "the data layout is big-endian, and SPIR targets are little-endian")
	}
	device, err := ir.ParseLayout(target.Layout(e.env.PointerBits))
	diag.Check(err)
	e.layout.device, e.layout.conflicts = device, map[*ir.Type]*diag.Error{}
}

// checkLayout looks at a type in the memory at an address. If a driver would lay it out otherwise than the module
// does, it refuses memory that the host or another module may share, and leaves the rest to finishLayout.
func (e *emitter) checkLayout(t *ir.Type, address *ir.Value) {
	if e.layout.device == nil || *ir.ByID(&e.marks, t.ID)&markLaidOut != 0 {
		return
	}
	conflict := e.findConflict(t)
	switch {
	case conflict == nil:
	case isShared(address):
		diag.Bail(conflict)
	case e.layout.conflict == nil:
		e.layout.conflict = conflict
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
func (e *emitter) checkArguments(f *ir.Func) {
	for i, t := range f.Elem.Fields {
		attrs := f.Attrs.OfParam(i)
		isCopy := t.IsPointer() && t.Elem != nil && (attrs.Has(ir.AttrByVal) || attrs.Has(ir.AttrSRet))
		switch {
		case isCopy && isKernel(f):
			e.checkLayout(t.Elem, &f.Value)
		case isCopy:
			e.checkLayout(t.Elem, f.Params[i])
		case t.IsAggregate() && isKernel(f):
			e.checkLayout(t, &f.Value)
		}
	}
}

// findConflict returns where the two layouts first differ on a type, or nil.
func (e *emitter) findConflict(t *ir.Type) *diag.Error {
	if *ir.ByID(&e.marks, t.ID)&markLaidOut != 0 {
		return nil
	}
	conflict, done := e.layout.conflicts[t]
	if done {
		return conflict
	}
	conflict = e.compareLayouts(t)
	if conflict == nil {
		e.marks[t.ID] |= markLaidOut
	} else {
		e.layout.conflicts[t] = conflict
	}
	return conflict
}

func (e *emitter) compareLayouts(t *ir.Type) *diag.Error {
	own, device := e.m.Layout(), e.layout.device
	differs := func(format string, args ...any) *diag.Error {
		return diag.New(e.pos, diagnostic.NoSPIRVForm, format, args...).Hint(layoutHint)
	}
	if t.Kind == ir.ArrayKind {
		return e.findConflict(t.Elem)
	}
	for i := 0; t.Kind == ir.StructKind && i < len(t.Fields); i++ {
		if inner := e.findConflict(t.Fields[i]); inner != nil {
			return inner
		}
		if was, is := own.Offset(t, uint64(i)), device.Offset(t, uint64(i)); was != is {
			return differs("the data layout puts member %d of %s at byte %d, and a driver will put it at %d", i, t.Plain(), was, is)
		}
	}
	if was, is := own.Size(t), device.Size(t); was != is {
		return differs("the data layout gives %s %d bytes, and a driver will give it %d", t.Plain(), was, is)
	}
	return nil
}

// finishLayout settles a conflict in the module's own memory. Code that reaches that only through its types
// holds under any layout. Any other may have the old offsets built in, and is refused.
func (e *emitter) finishLayout() {
	reinterpreting := []spvbin.Op{spvbin.OpBitcast, spvbin.OpConvertPtrToU, spvbin.OpConvertUToPtr, spvbin.OpCopyMemorySized}
	isSeen := func(op spvbin.Op) bool { return e.seenOps[op] }
	if e.layout.conflict != nil && (e.untypedPointers || slices.ContainsFunc(reinterpreting, isSeen)) {
		diag.Bail(e.layout.conflict)
	}
}
