package forward

import (
	"slices"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/spvbin"
)

// layoutState finds IR that was compiled for another data layout than the target's. A kernel's
// SPIR-V states no sizes or offsets: a driver lays types out as OpenCL C does.
type layoutState struct {
	device   *ir.Layout  // nil for a shader, whose types state their layout
	conflict *diag.Error // the first that checkLayout found
}

const layoutHint = "compile the source for the SPIR target that it is to run on"

// startLayout prepares checkLayout, and refuses a byte order that devices do not have.
func (e *emitter) startLayout() {
	if e.m.Layout().BigEndian {
		e.refuse(layoutHint, "the data layout is big-endian, and SPIR targets are little-endian")
	}
	device, err := ir.ParseLayout(target.Layout(e.env.PointerBits))
	diag.Check(err)
	e.layout.device = device
}

// checkLayout notes a type in memory that a driver would lay out otherwise than the module does.
func (e *emitter) checkLayout(t *ir.Type) {
	if e.layout.device != nil && *ir.ByID(&e.marks, t.ID)&markLaidOut == 0 {
		e.marks[t.ID] |= markLaidOut
		e.compareLayouts(t)
	}
}

func (e *emitter) compareLayouts(t *ir.Type) {
	own, device := e.m.Layout(), e.layout.device
	if t.Kind == ir.ArrayKind {
		e.checkLayout(t.Elem)
	}
	for i := 0; t.Kind == ir.StructKind && i < len(t.Fields); i++ {
		e.checkLayout(t.Fields[i])
		if was, is := own.Offset(t, uint64(i)), device.Offset(t, uint64(i)); was != is && e.layout.conflict == nil {
			e.layout.conflict = lossy(e.pos, "the data layout puts member %d of %s at byte %d, and a driver will put it at %d", i, t.Plain(), was, is)
		}
	}
	if was, is := own.Size(t), device.Size(t); was != is && e.layout.conflict == nil {
		e.layout.conflict = lossy(e.pos, "the data layout gives %s %d bytes, and a driver will give it %d", t.Plain(), was, is)
	}
}

// finishLayout reports a conflict. Code that reaches memory only through its types holds under
// any layout, and gets a warning. Any other may have the old offsets built in, and is refused.
func (e *emitter) finishLayout() {
	conflict := e.layout.conflict
	if conflict == nil {
		return
	}
	reinterpreting := []spvbin.Op{spvbin.OpBitcast, spvbin.OpConvertPtrToU, spvbin.OpConvertUToPtr, spvbin.OpCopyMemorySized}
	if conflict.Hint(layoutHint); e.untypedPointers || slices.ContainsFunc(reinterpreting, func(op spvbin.Op) bool { return e.seenOps[op] }) {
		conflict.Kind = diag.Unsupported
		diag.Bail(conflict)
	}
	e.env.Warn(conflict)
}
