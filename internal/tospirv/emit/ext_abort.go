package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// abort has the hook of SPV_KHR_abort. The passes leave each trap before an unreachable, which becomes the abort.
func abort() extension {
	return extension{
		only:       spvbin.ExtKHRAbort,
		intrinsics: map[ir.Intrinsic]callWriter{"llvm.trap": writeNothing},
	}
}
