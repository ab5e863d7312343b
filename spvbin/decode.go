package spvbin

import "github.com/llspv/llspv/internal/diag"

// Decode reads a module. It checks the header and that each instruction fits,
// but not the instructions' operands. Its errors are of type [*Error].
func Decode(data []byte) (_ *Module, err error) {
	defer diag.Source{Data: data}.Guard(&err)
	if !IsBinary(data) {
		return nil, diag.Errorf(diag.At(0), diag.Invalid, "Invalid SPIR-V module: invalid magic number")
	}
	return decodeBinary(data)
}
