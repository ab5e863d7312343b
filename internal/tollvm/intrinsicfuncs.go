package tollvm

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Translators write some intrinsics as functions, such as llvm_bswap_i32. A name only says which body to look for:
// calls become the intrinsic again if the body is one that is known to compute it.

// emulation is how the function for an intrinsic looks.
type emulation struct {
	intrinsic ir.Intrinsic
	params    int
}

var emulations = [...]emulation{{"llvm.bswap", 1}, {"llvm.fshl", 3}, {"llvm.fshr", 3}, {"llvm.memset", 4}}

// longestEmulation is more words than any of those bodies has, with its debug information.
const longestEmulation = 1000

// namedEmulation returns what a function's name claims that it is, or nil.
func (t *bodyReader) namedEmulation(fn *function) *emulation {
	e := t.entry(fn.id())
	if fn.isEntry || fn.blocks == 0 || e.Calls == 0 || t.verbatim || t.addressed[fn.id()] {
		return nil
	}
	name, ok := strings.CutPrefix(t.symbolOf(e).name, "spirv.llvm_") // such a one is exported, but for no user
	if !ok && !t.has(e, spvbin.DecorationLinkageAttributes) {
		name, ok = strings.CutPrefix(name, "llvm_")
	}
	if !ok {
		return nil
	}
	base, _, _ := strings.Cut(name, "_")
	for i := range emulations {
		if string(emulations[i].intrinsic) == "llvm."+base {
			return &emulations[i]
		}
	}
	return nil
}

// emulatedIntrinsic returns the intrinsic that a function is named for and computes, or "".
func (t *translator) emulatedIntrinsic(fn *function) ir.Intrinsic {
	e := t.namedEmulation(fn)
	if e == nil || fn.end-fn.def.At > longestEmulation {
		return ""
	}
	t.expect(fn.def.Operands[3], spvbin.OpTypeFunction)
	width := e.widthIn(t.typ(fn.def.Operands[3]))
	if width < 8 || width > 64 || !t.computes(fn, e.intrinsic, width) {
		return ""
	}
	return e.intrinsic
}

func (t *translator) computes(fn *function, intrinsic ir.Intrinsic, width int) bool {
	const left, right = "ShiftLeftLogical", "ShiftRightLogical"
	switch intrinsic {
	case "llvm.bswap":
		return t.swapsBytes(fn, width)
	case "llvm.fshl":
		return isListed(t.listing(fn), funnelShifts[:], width, left, "a", right, "b", width-1)
	case "llvm.fshr":
		return isListed(t.listing(fn), funnelShifts[:], width, right, "b", left, "a", width-1)
	}
	return t.setsMemory(fn, width)
}

// widthIn returns the width of the lanes, or of memset's count. It is 0 if the intrinsic has no such type.
func (e *emulation) widthIn(signature *ir.Type) int {
	result, params := signature.Elem, signature.Fields
	differs := func(t *ir.Type) bool { return t != result }
	switch {
	case len(params) != e.params:
	case e.intrinsic == "llvm.memset":
		if result.IsVoid() && params[0].IsPointer() && params[1].IsInt(8) && params[2].IsInteger() &&
			params[3].IsInt(1) {
			return params[2].Bits
		}
	case result.Scalar().IsInteger() && !slices.ContainsFunc(params, differs):
		return result.Scalar().Bits
	}
	return 0
}

// steps returns a function's parameters, labels and instructions, without debug information.
func (t *translator) steps(fn *function) []spvbin.Inst {
	var steps []spvbin.Inst
	for in := t.next(fn.def); in.At < fn.end; in = t.next(in) {
		if !isDebugOnly(in.Op) || in.Op == spvbin.OpExtInst && t.isSemantic(in) {
			steps = append(steps, in)
		}
	}
	return steps
}

// fixedNumber returns the value of an integer that no specialization changes, or of each lane of a vector of them.
func (t *translator) fixedNumber(id uint32) (uint64, bool) {
	def := t.lookup(id)
	if def.Op == spvbin.OpConstantComposite && len(def.Operands) > 2 {
		lanes := def.Operands[2:]
		if slices.Min(lanes) != slices.Max(lanes) {
			return 0, false
		}
		def = t.lookup(lanes[0])
	}
	if def.Op != spvbin.OpConstant {
		return 0, false
	}
	return t.constant(def.Operands[1]).Uint()
}

// swapsBytes tries each single bit. That is a proof, since moveBits takes only steps that distribute over "or".
func (t *translator) swapsBytes(fn *function, width int) bool {
	steps := t.steps(fn)
	for bit := range width {
		moved, ok := t.moveBits(steps, 1<<bit, width)
		if !ok || moved != bits.ReverseBytes64(1<<bit)>>(64-width) {
			return false
		}
	}
	return width%16 == 0
}

// moveBits runs a body of one block that only shifts and masks by constants, and joins the results.
func (t *translator) moveBits(steps []spvbin.Inst, argument uint64, width int) (uint64, bool) {
	values := map[uint32]uint64{}
	for _, in := range steps {
		switch in.Op {
		case spvbin.OpLabel:
			continue
		case spvbin.OpFunctionParameter:
			values[in.Operands[1]] = argument
			continue
		case spvbin.OpReturnValue:
			result, ok := values[in.Operands[0]]
			return result, ok
		case spvbin.OpBitwiseOr, spvbin.OpBitwiseAnd, spvbin.OpShiftLeftLogical, spvbin.OpShiftRightLogical:
		default:
			return 0, false
		}
		x, hasX := values[in.Operands[2]]
		y, hasY := values[in.Operands[3]]
		if in.Op != spvbin.OpBitwiseOr {
			y, hasY = t.fixedNumber(in.Operands[3])
		}
		if !hasX || !hasY {
			return 0, false
		}
		values[in.Operands[1]] = bitwise(in.Op, x, y) << (64 - width) >> (64 - width)
	}
	return 0, false
}

func bitwise(op spvbin.Op, x, y uint64) uint64 {
	switch op {
	case spvbin.OpBitwiseOr:
		return x | y
	case spvbin.OpBitwiseAnd:
		return x & y
	case spvbin.OpShiftLeftLogical:
		return x << y
	default:
		return x >> y
	}
}

// The bodies of a funnel shift, as listing gives them. The fields are the width, the shift of the operand that
// is kept, that operand, the opposite shift, the other operand, and the width less one.
var funnelShifts = [...]string{
	"d:; e=UMod c %[1]d; f=IEqual e 0; BranchConditional f g h; h:; i=%[2]s %[3]s e; j=ISub %[1]d e; k=%[4]s %[5]s j; " +
		"l=BitwiseOr i k; ReturnValue l; g:; ReturnValue %[3]s",
	"d:; e=UMod c %[1]d; f=ISub %[6]d e; g=%[2]s %[3]s e; h=%[4]s %[5]s 1; i=%[4]s h f; j=BitwiseOr g i; ReturnValue j",
	// llvm-spirv's leaves a shift by 0 undefined, so the intrinsic may stand for it.
	"d:; e=UMod c %[1]d; f=%[2]s %[3]s e; g=ISub %[1]d e; h=%[4]s %[5]s g; i=BitwiseOr f h; ReturnValue i",
}

func isListed(listing string, formats []string, fields ...any) bool {
	return slices.ContainsFunc(formats, func(format string) bool { return listing == fmt.Sprintf(format, fields...) })
}

// The loops that store each byte. An index is signed, so those that do not resize it need a count as wide as a pointer.
const (
	resizingFill = "e:; f=IEqual c 0; BranchConditional f g h; h:; Branch i; i:; j=Phi 0 h k i; l=UConvert.i%d j; " +
		"m=byte a l; Store m b 2 1; k=IAdd j 1; n=ULessThan k c; BranchConditional n i o; o:; Branch g; g:; Return"
	plainFill = "e:; f=IEqual c 0; BranchConditional f g h; h:; Branch i; i:; j=Phi 0 h k i; " +
		"l=byte a j; Store l b 2 1; k=IAdd j 1; m=ULessThan k c; BranchConditional m i n; n:; Branch g; g:; Return"
	khronosFill = "e:; f=IEqual 0 c; BranchConditional f g h; h:; i=Phi 0 e j h; " +
		"k=byte a i; Store k b 2 1; j=IAdd i 1; l=ULessThan j c; BranchConditional l h g; g:; Return"
)

func (t *translator) setsMemory(fn *function, width int) bool {
	listing := t.listing(fn)
	pointerBits := t.m.Layout().PointerBits(ir.GlobalSpace)
	if width == pointerBits {
		return listing == plainFill || listing == khronosFill
	}
	return listing == fmt.Sprintf(resizingFill, pointerBits)
}

// listing spells a body, so that it can be compared. Its values and labels are letters in order of first mention,
// from the parameters on. Constants and literals are numbers. A cast of a pointer is that pointer.
func (t *translator) listing(fn *function) string {
	names, letters := map[uint32]string{}, 0
	name := func(id uint32) string {
		n, isNumber := t.fixedNumber(id)
		at := t.lookup(id).At
		switch {
		case isNumber:
			return strconv.FormatUint(n, 10)
		case at < fn.def.At || at > fn.end:
			return "?"
		case names[id] == "":
			names[id] = string(rune('a' + letters))
			letters++
		}
		return names[id]
	}
	var lines []string
	for _, in := range t.steps(fn) {
		switch {
		case in.Op == spvbin.OpFunctionParameter:
			name(in.Operands[1])
		case in.Op == spvbin.OpLabel:
			lines = append(lines, name(in.Operands[0])+":")
		case in.Op == spvbin.OpBitcast && t.typ(in.Operands[0]).IsPointer() && names[in.Operands[1]] == "":
			names[in.Operands[1]] = name(in.Operands[2])
		default:
			lines = append(lines, t.spellStep(in, name))
		}
	}
	return strings.Join(lines, "; ")
}

func (t *translator) spellStep(in spvbin.Inst, name func(uint32) string) string {
	info := in.Op.Info()
	if info == nil {
		return "?"
	}
	line, words := info.Name, in.Operands
	switch {
	case in.Op == spvbin.OpUConvert:
		line += "." + t.typ(words[0]).String()
	case in.Op == spvbin.OpInBoundsPtrAccessChain: // the store through it settles the type
		line = "byte"
	case in.Op == spvbin.OpUntypedInBoundsPtrAccessChainKHR && t.typ(words[2]).IsInt(8):
		line, words = "byte", slices.Concat(words[:2], words[3:])
	}
	if info.HasType() {
		line, words = name(words[1])+"="+line, words[2:]
	}
	literals := 0 // in the bodies that are looked for, they come last
	info.Walk(in.Operands, 1, func(kind spvbin.Kind, operand []uint32) {
		if kind.Category() != spvbin.CategoryID {
			literals += len(operand)
		}
	})
	for i, word := range words {
		if i < len(words)-literals {
			line += " " + name(word)
		} else {
			line += " " + strconv.Itoa(int(word))
		}
	}
	return line
}

// callEmulated calls the intrinsic in place of a function that emulatedIntrinsic has kept from being declared.
func (t *bodyReader) callEmulated(e *emulation, typ *ir.Type, args []*ir.Value) *ir.Value {
	if e.intrinsic == "llvm.memset" && len(args) == e.params {
		args[0], args[3] = t.bytePointer(args[0]), t.m.Bool(false) // the body is never volatile
		return t.intrinsic(e.intrinsic, typ, []*ir.Type{args[0].Type, args[2].Type}, args...)
	}
	return t.intrinsic(e.intrinsic, typ, []*ir.Type{typ}, args...)
}
