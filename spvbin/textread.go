package spvbin

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
)

// IsText reports whether data starts as llvm-spirv's text form does: with the
// magic number in decimal, after any comments.
func IsText(data []byte) bool {
	r := newTextReader(data)
	return r.nextLine() && bytes.HasPrefix(data[r.at:], []byte("119734787"))
}

// textReader reads an instruction from each line. A semicolon starts a comment.
type textReader struct {
	data  []byte
	at    int
	words []uint32
	sets  importedSets
}

func newTextReader(data []byte) textReader {
	return textReader{data: data, at: len(data) - len(bytes.TrimPrefix(data, []byte("\ufeff")))}
}

func decodeText(data []byte) (*Module, error) {
	r := newTextReader(data)
	r.words, r.sets = make([]uint32, 0, len(data)/5), importedSets{}
	var header [headerWords]diag.Pos
	for i := range header {
		r.nextLine()
		header[i] = diag.At(r.at)
		r.words = append(r.words, r.number("a word of the header"))
	}
	if r.words[0] != Magic {
		r.fail(header[0].Offset(), "invalid magic number")
	}
	for r.nextLine() {
		r.instruction()
	}
	return fromWords(r.words, func(word int) diag.Pos { return header[word] })
}

func (r *textReader) fail(at int, format string, args ...any) {
	diag.Bail(diag.New(diag.At(at), diagnostic.InvalidSPIRV, format, args...).
		Hint("each line holds an instruction's length in words, its name without \"Op\", and its operands, as -to-text writes them"))
}

// nextToken skips blanks and a comment, and reports whether the line has more.
func (r *textReader) nextToken() bool {
	for comment := false; r.at < len(r.data) && r.data[r.at] != '\n'; r.at++ {
		c := r.data[r.at]
		comment = comment || c == ';'
		if !comment && !isBlank(c) {
			return true
		}
	}
	return false
}

// nextLine is nextToken across lines.
func (r *textReader) nextLine() bool {
	for !r.nextToken() {
		if r.at == len(r.data) {
			return false
		}
		r.at++
	}
	return true
}

func isBlank(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func (r *textReader) atNumber() bool {
	return r.nextToken() && (r.data[r.at] == '-' || r.data[r.at] >= '0' && r.data[r.at] <= '9')
}

func (r *textReader) token() []byte {
	start := r.at
	for r.at < len(r.data) && !isBlank(r.data[r.at]) && r.data[r.at] != ';' {
		r.at++
	}
	return r.data[start:r.at]
}

// number reads a word. A negative one is taken in two's complement.
func (r *textReader) number(wanted string) uint32 {
	start := r.at
	token := r.token()
	n, err := strconv.ParseInt(string(token), 10, 64)
	if err != nil || n > math.MaxUint32 || n < math.MinInt32 {
		r.fail(start, "expected %s, found %.40q", wanted, token)
	}
	return uint32(n)
}

func (r *textReader) instruction() {
	start, first := r.at, len(r.words)
	claimed := r.number("an instruction's length")
	op := r.opcode()
	r.words = append(r.words, 0)
	hasString := false
	for r.nextToken() {
		switch {
		case r.atNumber():
			r.words = append(r.words, r.number("a number of 32 bits"))
		case r.data[r.at] == '"':
			r.words, hasString = AppendString(r.words, r.quoted()), true
		default:
			r.words = append(r.words, r.named(op, r.words[first+1:]))
		}
	}
	// llvm-spirv skips an instruction of no words, and goes by the length only where nothing else gives it.
	length := len(r.words) - first
	switch {
	case claimed == 0 && length == 1:
		r.words = r.words[:first]
	case length > MaxInstWords:
		r.fail(start, "%s has %d words, and at most %d fit an instruction", op, length, MaxInstWords)
	case int(claimed) != length && !hasString && !hasOnlyRequired(op, length-1):
		r.fail(start, "%s claims %d words, and its line has %d", op, claimed, length)
	default:
		r.words[first] = uint32(length)<<16 | uint32(op)
		r.sets.note(op, r.words[first+1:])
		r.raiseBound(op, r.words[first+1:])
	}
}

// raiseBound keeps the header's bound above each result, since people who edit the text leave it as it was.
func (r *textReader) raiseBound(op Op, operands []uint32) {
	const boundWord = 3
	info := op.Info()
	if info != nil && info.HasType() && len(operands) > 0 {
		operands = operands[1:]
	}
	if info != nil && info.HasResult() && len(operands) > 0 && operands[0] < limit.IDBound {
		r.words[boundWord] = max(r.words[boundWord], operands[0]+1)
	}
}

// hasOnlyRequired reports whether op always has exactly this many operands.
func hasOnlyRequired(op Op, operands int) bool {
	info := op.Info()
	return info != nil && len(info.Operands) == operands &&
		!slices.ContainsFunc(info.Operands, func(o Operand) bool {
			return o.Count != One || o.Kind == KindLiteralContextDependentNumber
		})
}

func (r *textReader) opcode() Op {
	numeric := r.atNumber()
	start := r.at
	if numeric {
		n := r.number("an opcode")
		if n <= math.MaxUint16 {
			return Op(n)
		}
	} else {
		op, ok := LookupOp(string(r.token()))
		if ok {
			return op
		}
	}
	r.fail(start, "%.40q is not the name of an instruction", r.data[start:r.at])
	return 0
}

func (r *textReader) quoted() string {
	start := r.at
	for r.at++; r.at < len(r.data); r.at++ {
		switch c := r.data[r.at]; {
		case c == 0:
			r.fail(r.at, "a string cannot hold a zero byte")
		case c == '"' && r.data[r.at-1] != '\\':
			r.at++
			return strings.ReplaceAll(string(r.data[start+1:r.at-1]), `\"`, `"`)
		}
	}
	r.fail(start, "this string does not end")
	return ""
}

// named reads an operand that is given by name. What the name means depends on the operands before it.
func (r *textReader) named(op Op, before []uint32) uint32 {
	start := r.at
	name := string(r.token())
	index := len(before)
	switch {
	case isExtInst(op) && index == extInstNumber:
		set := r.sets[before[index-1]]
		info := set.Lookup(strings.TrimPrefix(name, set.textPrefix()))
		if info != nil {
			return info.Value
		}
	case op == OpSpecConstantArchitectureINTEL && index == architectureOpcode:
		inner, ok := LookupOp(name)
		if ok {
			return uint32(inner)
		}
	default:
		value, ok := nextKind(op, before).textValue(name, r.atNumber())
		if ok {
			return value
		}
	}
	r.fail(start, "%.40q is not a name that %s takes here", name, op)
	return 0
}

// nextKind returns the kind of the operand that follows these, or 0.
func nextKind(op Op, before []uint32) (next Kind) {
	// Only a list can have more enumerants than this; it is written as numbers, and names would take quadratic time.
	const mostNames = 16
	info, seen, names := op.Info(), 0, 0
	if info == nil {
		return 0
	}
	info.Walk(append(before, 0), 1, func(kind Kind, words []uint32) {
		if kind.Category() == CategoryValueEnum {
			names++
		}
		if seen == len(before) && names <= mostNames {
			next = kind
		}
		seen += len(words)
	})
	return next
}
