package forward

import (
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// DriverExtensions returns, in order of name, the extensions that a driver can read if it has the llvm-spirv of
// this release of LLVM. For 0 it returns every extension.
func DriverExtensions(llvmVersion int) []spvbin.Extension {
	if llvmVersion == 0 {
		return spvbin.Extensions()
	}
	return target.PeerExtensions(ir.Release(llvmVersion))
}
