package tollvm

import (
	"errors"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/debuginfo"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// debugReader joins the translator to the reader of debug information, whose input it is.
type debugReader struct {
	t      *translator
	reader *debuginfo.Reader
}

// startDebug reads the debug information at module scope, if the module has any.
func (t *translator) startDebug() {
	if len(t.strings) == 0 { // each line and each source names its file by one
		return
	}
	d := &debugReader{t: t}
	d.reader = debuginfo.NewReader(t.m, t.spv, d, t.extInsts, t.release)
	if d.reader != nil {
		t.debug = d
	}
}

func (t *translator) debugBody(fn *function) {
	if !fn.copied { // LLVM lets only one function have a subprogram
		t.debug.reader.ReadBody(fn.Func, fn.def.At, fn.end)
	}
}

func (t *translator) finishDebug() {
	if t.debug == nil {
		return
	}
	t.debug.reader.Finish()
	lost := t.debug.reader.Lost()
	if len(lost) > 0 {
		const cause = "debug information that LLVM would not take was dropped: %s"
		t.warnings.Add(diag.New(0, diagnostic.DebugInfoDropped, cause, strings.Join(lost, "; ")).
			Hint("docs/reference/debug-info.md says what is kept; spirv-val may say more"))
	}
}

// addSourceLine, when deferred, adds the source line to an error.
func (t *translator) addSourceLine(err *error) {
	e, ok := errors.AsType[*diag.Error](*err)
	if !ok || t.debug == nil || e.Pos == 0 {
		return
	}
	var ignored error // a damaged line is no reason to hide the first error
	defer diag.Catch(&ignored)
	e.Cause += t.debug.reader.RemarkOnSPIRV(e.Pos)
}

// entry reports false for an id that nothing defines.
func (d *debugReader) entry(id uint32) (entry, bool) {
	if spvbin.ID(id) >= d.t.spv.Bound {
		return entry{}, false
	}
	e := d.t.entry(spvbin.ID(id))
	return e, e.Def != 0
}

func (d *debugReader) Definition(id uint32) spvbin.Inst { return d.t.index.Definition(id) }

func (d *debugReader) Set(id uint32) spvbin.Set {
	e, isDefined := d.entry(id)
	if !isDefined {
		return 0
	}
	return e.set
}

func (d *debugReader) Name(id uint32) string {
	e, isDefined := d.entry(id)
	if !isDefined {
		return ""
	}
	return d.t.nameOf(e)
}

func (d *debugReader) Value(id uint32) *ir.Value {
	t := d.t
	e, isDefined := d.entry(id)
	if !isDefined {
		return nil
	}
	v := e.value
	if v == nil {
		switch t.definition(e).Op {
		case spvbin.OpConstant, spvbin.OpConstantTrue, spvbin.OpConstantFalse, spvbin.OpConstantNull,
			spvbin.OpConstantComposite, spvbin.OpUndef:
			v = t.constant(id)
		case spvbin.OpSpecConstant, spvbin.OpSpecConstantTrue, spvbin.OpSpecConstantFalse:
			v = t.newConstant(e, t.definition(e)) // one that stays open is described by its default
		case spvbin.OpSpecConstantOp:
			if spvbin.Op(t.definition(e).Operands[2]) != spvbin.OpPtrCastToGeneric {
				return nil // it may need instructions
			}
			v = t.constant(id)
		default:
			return nil
		}
	}
	if v.IsLocal() && (t.fn == nil || !t.isLocal(e) || !v.IsInst() && v.Op != ir.Param) || v.Type.IsVoid() ||
		v.Op == ir.InlineAsm {
		return nil
	}
	return v
}
