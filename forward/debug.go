package forward

import (
	"context"

	"github.com/llspv/llspv/internal/llvm/ir"
)

type debugWriter struct{}

func (e *emitter) startDebug() {}

func (e *emitter) debugInstruction(*ir.Value) bool { return false }

func addSourceLine(context.Context, []byte, *error) {}
