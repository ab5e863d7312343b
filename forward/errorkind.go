package forward

import "github.com/llspv/llspv/internal/base/diag"

// ErrorKind is the type of an [Error]'s Kind. Packages reverse, spvbin and roundtrip have the same errors, of these kinds.
type ErrorKind = diag.Kind

// The kinds.
const (
	Invalid        = diag.Invalid        // the input is damaged or breaks its format's rules
	Unsupported    = diag.Unsupported    // the input is valid but has no translation
	NeedsExtension = diag.NeedsExtension // a SPIR-V extension that is not allowed would translate it
	NeedsVersion   = diag.NeedsVersion   // a later SPIR-V version or LLVM release would hold it
	TooLarge       = diag.TooLarge       // the input is past a stated limit
	BadOption      = diag.BadOption      // an option is wrong, or does not fit the input
	Lossy          = diag.Lossy          // a warning: the output does not keep something
	Internal       = diag.Internal       // a bug in llspv
)
