package tospirv

import (
	"errors"
	"strconv"
	"strings"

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
	for _, f := range m.Funcs {
		if f.Pos == refusal.Pos && !strings.Contains(refusal.Cause, "@"+f.Name()) {
			refusal.In(f.Name())
		}
	}
	unnamed := 0
	for _, g := range m.Vars {
		name := g.Name()
		if name == "" {
			name = strconv.Itoa(unnamed)
			unnamed++
		}
		if g.Pos == refusal.Pos {
			refusal.Function = "" // at most a helper that a pass made for the variable
			refusal.Cause = strings.ReplaceAll(refusal.Cause, "@ ", "@"+name+" ")
			refusal.About(name)
			return
		}
	}
}
