package text

import "github.com/llspv/llspv/internal/llvm/ir"

// maskWord names some bits. In a list, a word for several bits comes before those for its parts.
type maskWord struct {
	word string
	mask uint64
}

var (
	floatClassWords = [...]maskWord{
		{"all", 0x3ff}, {"nan", 0x3}, {"snan", 0x1}, {"qnan", 0x2}, {"inf", 0x204}, {"ninf", 0x4}, {"pinf", 0x200},
		{"zero", 0x60}, {"nzero", 0x20}, {"pzero", 0x40}, {"sub", 0x90}, {"nsub", 0x10}, {"psub", 0x80},
		{"norm", 0x108}, {"nnorm", 0x8}, {"pnorm", 0x100},
	}
	captureWords = [...]maskWord{
		{"address", 0x3}, {"address_is_null", 0x1}, {"provenance", 0xc}, {"read_provenance", 0x4}, {"none", 0},
	}
	allocKindWords = [...]maskWord{
		{"alloc", 1}, {"realloc", 2}, {"free", 4}, {"uninitialized", 8}, {"zeroed", 16}, {"aligned", 32},
	}

	accessWords = [...]string{"none", "read", "write", "readwrite"}
	placeWords  = [ir.NumMemoryPlaces]string{
		ir.ArgMem: "argmem", ir.InaccessibleMem: "inaccessiblemem", ir.ErrnoMem: "errnomem",
		ir.TargetMem0: "target_mem0", ir.TargetMem1: "target_mem1",
	}
	denormalWords    = [...]string{"ieee", "preservesign", "positivezero", "dynamic"}
	unwindTableWords = [...]string{1: "sync", asyncUnwindTable: "async"}
)

const (
	asyncUnwindTable = 2
	noCountArgument  = 1<<32 - 1 // in the low half of allocsize
)

func lookupMask(words []maskWord, word string) (uint64, bool) {
	for _, w := range words {
		if w.word == word {
			return w.mask, true
		}
	}
	return 0, false
}
