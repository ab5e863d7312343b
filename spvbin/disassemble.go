package spvbin

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// Disassemble returns the module in the syntax of spirv-dis, with no header and
// no indentation. IDs take their names from OpName, types and constants. What
// the grammar does not know is written as raw words, which spirv-as also reads.
func (m *Module) Disassemble() []byte {
	d := disassembler{
		out: make([]byte, 0, 10*len(m.Words)), sets: importedSets{},
		numbers: map[uint32]numberType{}, names: map[uint32]string{}, taken: map[string]int{},
	}
	for in := range m.Insts() {
		d.noteNumberType(in)
		d.noteName(in)
	}
	for in := range m.Insts() {
		d.sets.note(in.Op, in.Operands)
		start := len(d.out)
		if !d.instruction(in) {
			d.out = strconv.AppendUint(append(d.out[:start], '!'), uint64(m.Words[in.At]), 10)
			for _, word := range in.Operands {
				d.out = strconv.AppendUint(append(d.out, " !"...), uint64(word), 10)
			}
		}
		d.out = append(d.out, '\n')
	}
	return d.out
}

type disassembler struct {
	out     []byte
	sets    importedSets
	numbers map[uint32]numberType // of each scalar number type, and of each value of one
	names   map[uint32]string
	taken   map[string]int // for each name, the next suffix to try
}

type numberType struct {
	bits          uint32
	signed, float bool
	fraction      uint32 // a float's bits after the point; 0 for an encoding that is written as raw words
}

func (t numberType) words() int { return int(t.bits+31) / 32 }

func (d *disassembler) noteNumberType(in Inst) {
	ops, info := in.Operands, in.Op.Info()
	switch {
	case len(ops) < 2:
	case in.Op == OpTypeInt && len(ops) == 3:
		d.numbers[ops[0]] = numberType{bits: min(ops[1], 32*MaxInstWords), signed: ops[2] != 0}
	case in.Op == OpTypeFloat:
		t := numberType{bits: min(ops[1], 32*MaxInstWords), float: true}
		if len(ops) == 2 && bits.OnesCount32(t.bits) == 1 && t.bits >= 16 && t.bits <= 64 {
			t.fraction = [...]uint32{10, 23, 52}[t.bits/32]
		}
		d.numbers[ops[0]] = t
	case info != nil && info.HasType():
		t, ok := d.numbers[ops[0]]
		if ok {
			d.numbers[ops[1]] = t
		}
	}
}

// instruction writes one line, and reports whether the grammar knows all of it.
func (d *disassembler) instruction(in Inst) bool {
	info, ops := in.Op.Info(), in.Operands
	if info == nil {
		return false
	}
	result := 0
	if info.HasType() {
		result = 1
	}
	if info.HasResult() && result < len(ops) {
		d.out = append(append(append(d.out, '%'), d.nameOf(ops[result])...), " = "...)
	}
	d.out = append(append(d.out, "Op"...), info.Name...)
	var literal numberType
	if len(ops) > 0 && (in.Op == OpConstant || in.Op == OpSpecConstant || in.Op == OpSwitch) {
		literal = d.numbers[ops[0]]
	}
	visit := func(kind Kind, words []uint32) { d.operand(kind, words, literal) }
	if isExtInst(in.Op) && len(ops) > extInstNumber {
		inner := d.sets[ops[extInstNumber-1]].Inst(ops[extInstNumber])
		if inner != nil {
			visit(KindIDRef, ops[:1])
			visit(KindIDRef, ops[extInstNumber-1:])
			d.out = append(append(d.out, ' '), inner.Name...)
			info, ops = inner, ops[extInstNumber+1:]
		}
	}
	rest, ok := info.Walk(ops, literal.words(), visit)
	return ok && len(rest) == 0
}

func (d *disassembler) operand(kind Kind, words []uint32, literal numberType) {
	if kind == KindIDResult {
		return
	}
	d.out = append(d.out, ' ')
	category := kind.Category()
	switch {
	case category == CategoryID:
		d.out = append(append(d.out, '%'), d.nameOf(words[0])...)
	case category != CategoryLiteral:
		d.out = append(d.out, kind.Format(words[0])...)
	case kind == KindLiteralString:
		text, _ := String(words)
		text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`)
		d.out = append(append(append(d.out, '"'), text...), '"')
	case kind == KindLiteralSpecConstantOpInteger:
		d.out = append(d.out, strings.TrimPrefix(Op(words[0]).String(), "Op")...)
	case kind == KindLiteralFloat:
		d.out = appendNumber(d.out, words, numberType{bits: 32, float: true, fraction: 23})
	case literal.bits == 0 && len(words) == 1:
		d.out = strconv.AppendUint(d.out, uint64(words[0]), 10)
	default:
		d.out = appendNumber(d.out, words, literal)
	}
}

func appendNumber(out []byte, words []uint32, t numberType) []byte {
	if len(words) != t.words() || len(words) > 2 || t.float && t.fraction == 0 {
		for _, word := range words {
			out = append(strconv.AppendUint(append(out, '!'), uint64(word), 10), ' ')
		}
		return out[:len(out)-1]
	}
	n := uint64(words[0])
	if len(words) == 2 {
		n |= uint64(words[1]) << 32
	}
	switch {
	case t.float:
		return appendFloat(out, n, t)
	case t.signed:
		return strconv.AppendInt(out, int64(n)<<(64-t.bits)>>(64-t.bits), 10)
	}
	return strconv.AppendUint(out, n, 10)
}

// appendFloat writes a float or double that is normal or zero in decimal, and
// all else in hexadecimal, where infinities and NaNs have the exponent past the largest.
func appendFloat(out []byte, n uint64, t numberType) []byte {
	largest := uint64(1)<<(t.bits-1-t.fraction) - 1
	fraction, exponent := n&(1<<t.fraction-1), n>>t.fraction&largest
	zero := exponent == 0 && fraction == 0
	switch decimal := zero || exponent != 0 && exponent != largest; {
	case decimal && t.bits == 32:
		return strconv.AppendFloat(out, float64(math.Float32frombits(uint32(n))), 'g', 9, 64)
	case decimal && t.bits == 64:
		return strconv.AppendFloat(out, math.Float64frombits(n), 'g', 17, 64)
	}
	if n>>(t.bits-1)&1 != 0 {
		out = append(out, '-')
	}
	if zero {
		return append(out, "0x0p+0"...)
	}
	power := int(exponent) - int(largest>>1)
	if exponent == 0 {
		shift := int(t.fraction) + 1 - bits.Len64(fraction)
		fraction, power = fraction<<shift&(1<<t.fraction-1), power+1-shift
	}
	out = append(out, "0x1"...)
	if fraction != 0 {
		out = append(out, '.')
	}
	for fraction <<= 64 - t.fraction; fraction != 0; fraction <<= 4 {
		out = append(out, "0123456789abcdef"[fraction>>60])
	}
	out = append(out, 'p')
	if power >= 0 {
		out = append(out, '+')
	}
	return strconv.AppendInt(out, int64(power), 10)
}
