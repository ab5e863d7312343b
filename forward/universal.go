package forward

import "github.com/llspv/llspv/internal/diag"

// universalLimit is a size that the SPIR-V specification has every consumer take. A driver may take more.
type universalLimit struct {
	what string
	most int
}

var (
	mostParameters = universalLimit{"parameters of a function", 255}
	mostMembers    = universalLimit{"members of a struct", 16383}
	mostCases      = universalLimit{"cases of a switch", 16383}
	mostIndices    = universalLimit{"indices of an address", 255}
	mostGlobals    = universalLimit{"global variables", 65535}
	mostIDs        = universalLimit{"ids", 4194303}
)

// warnPast says that the module is past a limit, which spirv-val also enforces.
func (e *emitter) warnPast(limit universalLimit, count int) {
	if count > limit.most {
		e.env.Warn(diag.Errorf(e.pos, diag.TooLarge, "SPIR-V promises only %d %s, so a driver may refuse the module", limit.most, limit.what).
			Hint("this has %d; split it into smaller parts", count))
	}
}
