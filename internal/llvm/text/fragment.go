package text

import (
	"context"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// FunctionAttribute spells a function's attribute that holds no type, such as "memory(none)".
func FunctionAttribute(m *ir.Module, attr ir.Attr) string {
	w := &printer{m: m, target: ir.DebugRecordsSince}
	w.attribute(&attr, false)
	return strings.TrimSpace(string(w.out))
}

// ParseFunctionAttribute is the reverse of [FunctionAttribute].
func ParseFunctionAttribute(ctx context.Context, spelling string) (ir.Attr, bool) {
	m, err := Parse(ctx, []byte("declare void @f() "+spelling))
	if err != nil || len(m.Funcs) != 1 || len(m.Funcs[0].Attrs.OfFunc()) != 1 {
		return ir.Attr{}, false
	}
	attr := m.Funcs[0].Attrs.Fn[0]
	return attr, attr.Type == nil
}

// Variable returns the line that defines a variable, for a message.
func Variable(m *ir.Module, g *ir.Global) string {
	w := &printer{m: m, target: ir.DebugRecordsSince}
	w.numberGlobals()
	w.globals([]*ir.Global{g})
	return strings.TrimSpace(string(w.out))
}
