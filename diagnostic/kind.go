package diagnostic

// Kind says what sort of problem a diagnostic reports.
type Kind uint8

// The kinds. New ones go at the end.
const (
	Invalid        Kind = iota + 1 // the input is damaged or breaks its format's rules
	Unsupported                    // the input is valid but has no translation
	NeedsExtension                 // a SPIR-V extension that is not enabled would translate it
	NeedsVersion                   // a later SPIR-V version or LLVM release would hold it
	TooLarge                       // the input is past a stated limit
	BadOption                      // an option is wrong, or does not fit the input
	Lossy                          // a warning: the output does not keep something
	Internal                       // a bug in llspv
)

// String returns the kind's name in reports.
func (k Kind) String() string {
	names := [...]string{
		"unknown", "invalid", "unsupported", "needs-extension", "needs-version",
		"too-large", "bad-option", "lossy", "internal",
	}
	if int(k) >= len(names) {
		k = 0
	}
	return names[k]
}
