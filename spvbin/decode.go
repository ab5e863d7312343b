package spvbin

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
)

// Decode reads a module: words in either byte order, or llvm-spirv's text form.
// It checks the header and that each instruction fits, but not the
// instructions' operands. Its errors are of type [*Error].
func Decode(data []byte) (*Module, error) { return decode(data, copyWords) }

// View is [Decode] without its copy: the module may share data's memory, so neither may change while the other is in use.
func View(data []byte) (*Module, error) { return decode(data, viewWords) }

func decode(data []byte, wordsOf func([]byte) []uint32) (_ *Module, err error) {
	text := IsText(data)
	defer diag.Source{Data: data, Text: text}.Guard(&err)
	switch {
	case len(data) > limit.InputBytes:
		return nil, limit.Exceeded(0, "the size of the input", uint64(len(data)), limit.InputBytes)
	case text:
		return decodeText(data)
	case IsBinary(data):
		return decodeBinary(data, wordsOf)
	}
	return nil, diag.New(diag.At(0), diagnostic.NotSPIRV, "the input does not start with SPIR-V's magic number").
		Hint("give SPIR-V as a binary, or as the text that -spirv-text writes")
}
