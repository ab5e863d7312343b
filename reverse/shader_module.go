package reverse

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderState is what only the translation of a shader needs.
type shaderState struct{}

func (t *translator) isShader() bool                                  { return false }
func (t *translator) translateShader()                                {}
func (t *translator) shaderType(spvbin.Op, []uint32) *ir.Type         { return nil }
func (t *translator) shaderStatement(spvbin.Inst) bool                { return false }
func (t *translator) shaderOperation(*ir.Type, spvbin.Inst) *ir.Value { return nil }
