package forward

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderState is what only the translation of a shader needs.
type shaderState struct{}

func (e *emitter) shaderModule() *spvbin.Module {
	e.refuse("compile for a spir target", "shaders are not translated yet")
	return nil
}

func (e *emitter) shaderType(*ir.Type) word         { return 0 }
func (e *emitter) shaderMerges(*ir.Func)            {}
func (e *emitter) shaderInstruction(*ir.Value) bool { return false }
