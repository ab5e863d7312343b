package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/debuginfo"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// debugWriter joins the emitter to the writer of debug information, whose output it is.
type debugWriter struct {
	e      *emitter
	writer *debuginfo.Writer
	set    spvbin.Set

	block      *ir.Block
	start, end int // where the last location is in the code
	warning    *diag.Error
	lost       int // how many losses the warning lists
}

// startDebug writes the debug information at module scope, if the module has any.
func (e *emitter) startDebug() {
	if !debuginfo.Present(e.m) {
		return
	}
	d := &debugWriter{e: e, set: e.env.DebugSet}
	if e.env.API == target.Vulkan && d.set != spvbin.SetShaderDebug200 { // Vulkan drivers take only non-semantic sets
		d.set = spvbin.SetShaderDebug100
	}
	// To choose a non-semantic set is to allow its extension.
	if strings.HasPrefix(d.set.String(), "NonSemantic.") &&
		!slices.Contains(e.Extensions, spvbin.ExtKHRNonSemanticInfo) {
		e.Extensions = append(e.Extensions, spvbin.ExtKHRNonSemanticInfo)
	}
	e.debug, e.Pos = d, 0
	d.writer = debuginfo.NewWriter(e.m, d, d.set, e.env.ExtraDIExpressions)
	d.warn()
}

// debugInstruction writes the location of an instruction. It reports true for a debug record, which it writes whole.
func (e *functionWriter) debugInstruction(in *ir.Value) bool {
	d := e.debug
	if d.block != e.block {
		d.block = e.block
		d.writer.StartBlock(e.f, e.block)
	} else if len(e.Code) == d.end { // the last instruction came to nothing
		e.Code = e.Code[:d.start]
		d.writer.Retract()
	}
	isRecord := in.Intrinsic().IsDebug()
	d.start, d.end = len(e.Code), -1
	if isRecord {
		d.writer.Record(in)
	} else {
		d.writer.Locate(in)
		d.end = len(e.Code)
	}
	d.warn()
	return isRecord
}

// warn keeps one warning up to date with all that has been lost.
func (d *debugWriter) warn() {
	lost := d.writer.Lost()
	if len(lost) == d.lost || d.e.env.Lossless {
		return
	}
	w := diag.New(0, diagnostic.DebugInfoDropped, "debug information that %s cannot express was dropped: %s",
		d.set, strings.Join(lost, "; "))
	d.lost = len(lost)
	if d.warning == nil {
		d.warning = w.Hint("docs/reference/debug-info.md says what each set keeps; --lossless keeps all of it for the way back")
		d.e.env.Warn(w)
	}
	d.warning.Cause = w.Cause
}

func (d *debugWriter) NewID() word               { return d.e.NewID() }
func (d *debugWriter) StringID(text string) word { return d.e.StringID(text) }
func (d *debugWriter) Name(id word, name string) { d.e.Name(id, name) }

func (d *debugWriter) ValueID(v *ir.Value) word {
	switch e := d.e; {
	case v.Op == ir.Function:
		return e.functionID(v.Func())
	case v.IsLocal():
		return e.locals[v.ID]
	case v.StripCasts().Op == ir.GlobalVar && *ir.ByID(&e.constants, v.StripCasts().ID) == 0:
		return 0
	case v.Op == ir.ConstZero && v.Type.IsPointer(): // the pointer's type might need a capability, or have no pointee
		return e.id(e.m.Number(e.m.IntType(e.env.PointerBits), 0))
	default:
		return e.id(v)
	}
}

func (d *debugWriter) IsVariable(v *ir.Value) bool {
	return v.Op == ir.Param || (v.Op == ir.Alloca && isPlainAlloca(v) || v.Op == ir.GlobalVar) && !d.e.untypedPointers
}

func (d *debugWriter) UseClass(class spvbin.StorageClass) bool {
	if !d.e.Allowed(spvbin.KindStorageClass, word(class)) {
		return false
	}
	d.e.NeedEnum(spvbin.KindStorageClass, word(class))
	return true
}

func (d *debugWriter) Declare(id word, op spvbin.DebugOp, operands []word) {
	d.put(&d.e.DebugInfo, id, op, operands)
}

func (d *debugWriter) State(id word, op spvbin.DebugOp, operands []word) {
	d.put(&d.e.Code, id, op, operands)
}

func (d *debugWriter) put(s *build.Section, id word, op spvbin.DebugOp, operands []word) {
	void, set := d.e.typeID(d.e.m.Void), d.e.SetID(d.set)
	start := d.e.Open(s, spvbin.OpExtInst)
	*s = append(append(*s, void, id, set, word(op)), operands...)
	d.e.Close(s, start)
}

func (d *debugWriter) Line(file, line, column word) {
	if file == 0 {
		d.e.Put(&d.e.Code, spvbin.OpNoLine)
	} else {
		d.e.Put(&d.e.Code, spvbin.OpLine, file, line, column)
	}
}

func (d *debugWriter) Processed(text string) {
	if d.e.UseVersion(spvbin.Version11) {
		d.e.PutText(&d.e.Processed, spvbin.OpModuleProcessed, nil, text)
	}
}
