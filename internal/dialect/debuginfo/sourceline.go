package debuginfo

import (
	"fmt"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// remark ends the cause of an error. It has a line of its own, as the hint has.
func remark(path string, line, column uint64) string {
	switch {
	case line == 0:
		return ""
	case column == 0:
		return fmt.Sprintf("\n  source: %s:%d", path, line)
	}
	return fmt.Sprintf("\n  source: %s:%d:%d", path, line, column)
}

// RemarkOnIR returns what an error at a position in a module adds to name the source line, or "".
func RemarkOnIR(m *ir.Module, pos diag.Pos) string {
	for g := range m.Globals() {
		md := g.Attached(ir.AttachDbg)
		if g.Pos == pos && md != nil {
			if md.Kind == ir.DIGlobalVariableExpression {
				md = md.Ref(ir.FieldVar)
			}
			return remark(pathOf(md.Ref(ir.FieldFile)), md.Int(ir.FieldLine), 0)
		}
	}
	for _, f := range m.Funcs {
		for in := range f.Insts() {
			if in.Pos == pos && in.Loc != nil && !in.Intrinsic().IsDebug() {
				return remark(pathOf(in.Loc.Ref(ir.FieldScope).Ref(ir.FieldFile)), in.Loc.Int(ir.FieldLine),
					in.Loc.Int(ir.FieldColumn))
			}
		}
	}
	return ""
}

// RemarkOnSPIRV is RemarkOnIR for a position in SPIR-V.
func (r *Reader) RemarkOnSPIRV(pos diag.Pos) string {
	r.blockState = blockState{}
	for in := range r.spv.Insts() {
		if in.Offset() >= pos.Offset() {
			break
		}
		if !r.readLine(in) && (in.Op == spvbin.OpLabel || in.Op == spvbin.OpFunctionEnd) {
			r.blockState = blockState{}
		}
	}
	at := r.line()
	return remark(pathOf(at.file), at.line, at.column)
}
