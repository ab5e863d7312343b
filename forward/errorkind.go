package forward

import "github.com/llspv/llspv/diagnostic"

// ErrorKind is the type of an [Error]'s Kind. Packages reverse, spvbin and roundtrip have the same errors, of these kinds.
type ErrorKind = diagnostic.Kind

// The kinds.
const (
	Invalid        = diagnostic.Invalid        // the input is damaged or breaks its format's rules
	Unsupported    = diagnostic.Unsupported    // the input is valid but has no translation
	NeedsExtension = diagnostic.NeedsExtension // a SPIR-V extension that is not allowed would translate it
	NeedsVersion   = diagnostic.NeedsVersion   // a later SPIR-V version or LLVM release would hold it
	TooLarge       = diagnostic.TooLarge       // the input is past a stated limit
	BadOption      = diagnostic.BadOption      // an option is wrong, or does not fit the input
	Lossy          = diagnostic.Lossy          // a warning: the output does not keep something
	Internal       = diagnostic.Internal       // a bug in llspv
)
