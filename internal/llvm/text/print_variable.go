package text

import (
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// Variable returns the line that defines a variable, for a message.
func Variable(m *ir.Module, g *ir.Global) string {
	w := &printer{m: m, target: firstWithRecords}
	w.numberGlobals()
	w.globals([]*ir.Global{g})
	return strings.TrimSpace(string(w.out))
}
