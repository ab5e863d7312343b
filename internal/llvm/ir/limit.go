package ir

// The limits on lists that are searched from end to end. Real ones are a tenth as long, or less.
const (
	// MaxAttachments is how many attachments one instruction may have.
	MaxAttachments = 128
	// MaxAttrs is how many attributes one function, result or parameter may have.
	MaxAttrs = 1024
	// MaxLayoutEntries is how many entries a data layout may have.
	MaxLayoutEntries = 1024
)
