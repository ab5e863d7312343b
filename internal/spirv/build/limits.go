package build

import "github.com/llspv/llspv/internal/base/diag"

// Limit is a size that the SPIR-V specification has every consumer take. A module past one is not valid.
type Limit struct {
	what string
	most int
}

// The limits.
var (
	MostParameters = Limit{"parameters of a function", 255}
	MostArguments  = Limit{"operands of an extended instruction", 255}
	MostMembers    = Limit{"members of a struct", 16383}
	MostNesting    = Limit{"levels of nested structs", 255}
	MostCases      = Limit{"cases of a switch", 16383}
	MostIndices    = Limit{"indices into an aggregate", 255}
	MostGlobals    = Limit{"global variables", 65535}
	MostLocals     = Limit{"local variables", 524287}
	MostCharacters = Limit{"characters of a name", 65535}
)

const mostIDs = 4194303

// CheckLimit refuses a count past a limit.
func (b *Builder) CheckLimit(limit Limit, count int) {
	if count > limit.most {
		b.refusePast(limit, count)
	}
}

func (b *Builder) refusePast(limit Limit, count int) {
	diag.Bail(diag.Errorf(b.Pos, diag.TooLarge, "SPIR-V promises only %d %s, and this needs %d", limit.most,
		limit.what, count).
		Hint("split it into smaller parts"))
}
