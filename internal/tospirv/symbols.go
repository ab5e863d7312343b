package tospirv

import (
	"errors"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// namingSymbols runs stages, and has a refusal at the place of a global say which one that is.
// An offset in bitcode tells a user little, and what refuses a type or a constant does not know whose it is.
func namingSymbols(m *ir.Module, stages func()) {
	err := func() (err error) {
		defer diag.Catch(&err)
		stages()
		return nil
	}()
	refusal, isLocated := errors.AsType[*diag.Error](err)
	if isLocated && refusal.Pos != 0 {
		nameSymbol(m, refusal)
	}
	diag.Check(err)
}

func nameSymbol(m *ir.Module, refusal *diag.Error) {
	for g := range m.Globals() {
		if g.Pos != refusal.Pos || g.Name() == "" {
			continue
		}
		switch {
		case strings.Contains(refusal.Cause, "@"+g.Name()):
		case g.Op == ir.Function:
			refusal.In(g.Name())
		default:
			refusal.Function = "" // at most a helper that a pass made for the variable
			refusal.Cause = "in @" + diagnostic.Printable(g.Name()) + ": " + refusal.Cause
		}
		return
	}
}
