package text

import (
	"sync"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// flagWords lists the flags in the order they are written.
var flagWords = [...]struct {
	flag ir.Flags
	word string
}{
	{ir.FastMath, "fast"}, {ir.Reassoc, "reassoc"}, {ir.NoNaNs, "nnan"}, {ir.NoInfs, "ninf"}, {ir.NoSignedZeros, "nsz"},
	{ir.AllowReciprocal, "arcp"}, {ir.AllowContract, "contract"}, {ir.ApproxFunc, "afn"},
	{ir.InBounds, "inbounds"}, {ir.NUSW, "nusw"}, {ir.NUW, "nuw"}, {ir.NSW, "nsw"}, {ir.Exact, "exact"},
	{ir.Disjoint, "disjoint"}, {ir.NonNeg, "nneg"}, {ir.SameSign, "samesign"},
	{ir.Weak, "weak"}, {ir.Volatile, "volatile"}, {ir.Elementwise, "elementwise"},
	{ir.InAlloca, "inalloca"}, {ir.SwiftError, "swifterror"},
}

// tailWords spells the flags from ir.Tail on.
var tailWords = [...]string{"tail", "musttail", "notail"}

// placedFlags are those that flagWords lacks, because they do not follow the opcode.
const placedFlags = ir.Tail | ir.MustTail | ir.NoTail | ir.Cleanup | ir.HasUnwind

// The conventions riscv_vls_cc(32) to riscv_vls_cc(65536) have consecutive numbers.
const (
	firstVectorLengthConv = 112
	lastVectorLengthConv  = 123
	leastVectorLength     = 32
)

// callConvs gives each convention's keyword, and the first release that reads it.
var callConvs = [...]struct {
	word  string
	since uint8
}{
	0: {"ccc", 0}, 8: {"fastcc", 0}, {"coldcc", 0}, {"ghccc", 0}, 12: {"webkit_jscc", unwritten}, {"anyregcc", 0},
	{"preserve_mostcc", 0}, {"preserve_allcc", 0}, {"swiftcc", 0}, {"cxx_fast_tlscc", 0}, {"tailcc", 0},
	{"cfguard_checkcc", 0}, {"swifttailcc", 0}, {"preserve_nonecc", 19},
	64: {"x86_stdcallcc", 0}, {"x86_fastcallcc", 0}, {"arm_apcscc", 0}, {"arm_aapcscc", 0}, {"arm_aapcs_vfpcc", 0},
	{"msp430_intrcc", 0}, {"x86_thiscallcc", 0}, {"ptx_kernel", 0}, {"ptx_device", 0},
	75: {"spir_func", 0}, {"spir_kernel", 0}, {"intel_ocl_bicc", 0}, {"x86_64_sysvcc", 0}, {"win64cc", 0},
	{"x86_vectorcallcc", 0}, {"hhvmcc", 0}, {"hhvm_ccc", 0}, {"x86_intrcc", 0}, {"avr_intrcc", 0}, {"avr_signalcc", 0},
	87: {"amdgpu_vs", 0}, {"amdgpu_gs", 0}, {"amdgpu_ps", 0}, {"amdgpu_cs", 0}, {"amdgpu_kernel", 0},
	{"x86_regcallcc", 0}, {"amdgpu_hs", 0},
	95: {"amdgpu_ls", 0}, {"amdgpu_es", 0}, {"aarch64_vector_pcs", 0}, {"aarch64_sve_vector_pcs", 0},
	100: {"amdgpu_gfx", 0},
	102: {"aarch64_sme_preservemost_from_x0", 16}, {"aarch64_sme_preservemost_from_x2", 16},
	{"amdgpu_cs_chain", 17}, {"amdgpu_cs_chain_preserve", 17}, {"m68k_rtdcc", 18}, {"graalcc", 18},
	110: {"riscv_vector_cc", 19}, {"aarch64_sme_preservemost_from_x1", 19},
	124: {"amdgpu_gfx_whole_wave", 22}, {"cheriot_compartmentcallcc", 22}, {"cheriot_compartmentcalleecc", 22},
	{"cheriot_librarycallcc", 22},
}

// The words for the properties of globals, indexed by their values.
var (
	visibilityWords = [...]string{"default", "hidden", "protected"}
	dllWords        = [...]string{ir.DLLImport: "dllimport", ir.DLLExport: "dllexport"}
	tlsWords        = [...]string{ir.LocalDynamic: "localdynamic", ir.InitialExec: "initialexec",
		ir.LocalExec: "localexec"}
	unnamedAddrWords = [...]string{ir.GloballyUnnamed: "unnamed_addr", ir.LocallyUnnamed: "local_unnamed_addr"}
	codeModelWords   = [...]string{ir.TinyModel: "tiny", "small", "kernel", "medium", "large"}
	comdatWords      = [...]string{ir.ComdatAny: "any", "exactmatch", "largest", "nodeduplicate", "samesize"}
)

// sanitizerWords is indexed by bit.
var sanitizerWords = [...]string{"no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag",
	"sanitize_address_dyninit"}

// keyword gives all that one word can mean, so that a single look-up in the lexer serves the parser.
type keyword struct {
	flag        ir.Flags
	op          ir.Op
	attr        ir.AttrKind
	primitive   ir.TypeKind
	conv        uint8
	isPrimitive bool
	isConv      bool
}

// keywordTable is a hash table with open addressing, which is quicker than a map to build and to search.
type keywordTable struct {
	slots   [2048]uint16 // an index into entries, whose first is empty
	entries []keywordEntry
}

type keywordEntry struct {
	keyword

	word string
}

var keywords = sync.OnceValue(func() *keywordTable {
	table := &keywordTable{entries: make([]keywordEntry, 1, 300)}
	add := func(word string) *keyword {
		slot := table.slot(word)
		if *slot == 0 {
			*slot, table.entries = uint16(len(table.entries)), append(table.entries, keywordEntry{word: word})
		}
		return &table.entries[*slot].keyword
	}
	for op := ir.Ret; op < ir.NumOps; op++ {
		if op != ir.CondBr {
			add(op.String()).op = op
		}
	}
	for kind := ir.AttrKind(1); kind < ir.NumAttrKinds; kind++ {
		add(kind.String()).attr = kind
	}
	for _, f := range flagWords {
		add(f.word).flag = f.flag
	}
	for kind := range ir.IntKind {
		k := add(kind.Keyword())
		k.primitive, k.isPrimitive = kind, true
	}
	for number, conv := range callConvs {
		if conv.word != "" {
			k := add(conv.word)
			k.conv, k.isConv = uint8(number), true
		}
	}
	return table
})

// slot returns the place of a word, or the empty place where it would go.
func (t *keywordTable) slot(word string) *uint16 {
	n := len(word)
	for at := uint(word[0])*131 + uint(word[n/2])*37 + uint(word[n-1])*11 + uint(n)*257; ; at++ {
		slot := &t.slots[at%uint(len(t.slots))]
		if *slot == 0 || t.entries[*slot].word == word {
			return slot
		}
	}
}

func (t *keywordTable) lookup(word string) keyword { return t.entries[*t.slot(word)].keyword }
