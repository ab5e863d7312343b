package text

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// value writes a value without its type.
func (w *printer) value(v *ir.Value) {
	switch {
	case v.IsLocal():
		w.char('%')
		w.localName(&w.locals, v)
	case v.Op == ir.ConstInt && v.Type.Bits <= 64:
		w.integer(v.Type, v.Bits())
	case v.IsGlobal():
		w.globalName(v)
	case v.Op == ir.MetadataValue:
		w.metadataRef(v.Metadata())
	default:
		w.constant(v)
	}
}

func (w *printer) integer(t *ir.Type, bits uint64) {
	if t.IsInt(1) {
		w.out = strconv.AppendBool(w.out, bits != 0)
	} else {
		w.int(int64(bits) << (64 - t.Bits) >> (64 - t.Bits))
	}
}

func (w *printer) constant(c *ir.Value) {
	switch t := c.Type; c.Op {
	case ir.ConstInt:
		w.signed(c.Big(), t.Bits)
	case ir.ConstFloat:
		if t.Bits > 64 {
			w.float(t, bitsOf(c.Big()))
		} else {
			w.float(t, floatBits{low: c.Bits()})
		}
	case ir.ConstZero:
		w.zero(t)
	case ir.Undef, ir.Poison:
		w.str(c.Op.String())
	case ir.ConstAggregate:
		w.aggregate(c)
	case ir.ConstData:
		w.data(c)
	case ir.BlockAddress:
		w.blockAddress(c.Args[0], c.Args[1])
	case ir.DSOLocalEquivalent, ir.NoCFI:
		w.word(c.Op.String())
		w.value(c.Args[0])
	case ir.PtrAuth:
		const required = 2
		args := c.Args
		for len(args) > required && args[len(args)-1].IsZero() {
			args = args[:len(args)-1]
		}
		w.bracketed("ptrauth (", args, ')')
	case ir.InlineAsm:
		w.inlineAsm(c.Asm())
	default:
		w.expression(c)
	}
}

func (w *printer) zero(t *ir.Type) {
	switch t.Kind {
	case ir.PointerKind:
		w.str("null")
	case ir.TokenKind:
		w.str("none")
	default:
		w.str("zeroinitializer")
	}
}

func (w *printer) aggregate(c *ir.Value) {
	switch t, first := c.Type, c.Args[0]; {
	case t.Kind == ir.StructKind:
		w.structBody(t, func(i int) { w.operand(c.Args[i]) })
	case t.Kind == ir.ArrayKind:
		w.bracketed("[", c.Args, ']')
	case t.Scalable && w.target < firstWithSplat:
		w.shuffledSplat(t, first)
	case t.Scalable || w.target >= firstWritingSplat && (first.Op == ir.ConstInt || first.Op == ir.ConstFloat) &&
		!slices.ContainsFunc(c.Args, func(lane *ir.Value) bool { return lane != first }):
		w.bracketed("splat (", c.Args[:1], ')')
	default:
		w.bracketed("<", c.Args, '>')
	}
}

// shuffledSplat writes a scalable splat as the expression that it stood for before it had a keyword.
func (w *printer) shuffledSplat(t *ir.Type, lane *ir.Value) {
	w.str("shufflevector (")
	w.typ(t)
	w.str(" insertelement (")
	w.typ(t)
	w.str(" poison, ")
	w.operand(lane)
	w.str(", i32 0), ")
	w.typ(t)
	w.str(" poison, <vscale x ")
	w.uint(t.Len)
	w.str(" x i32> zeroinitializer)")
}

func (w *printer) data(c *ir.Value) {
	elem := c.Type.Elem
	if elem.Bits == 8 {
		w.char('c')
		w.quoted(c.Data())
		return
	}
	w.char('[')
	for i := range int(c.Type.Len) {
		w.comma(i)
		w.typ(elem)
		w.char(' ')
		if elem.IsFloat() {
			w.float(elem, floatBits{low: c.DataBits(i)})
		} else {
			w.integer(elem, c.DataBits(i))
		}
	}
	w.char(']')
}

func (w *printer) blockAddress(function, label *ir.Value) {
	f := function.Func()
	if w.addressed[f] == nil {
		put(&w.addressed, f, new(localNames))
		w.addressed[f].assign(f)
	}
	w.str("blockaddress(")
	w.value(function)
	w.str(", %")
	w.localName(w.addressed[f], label)
	w.char(')')
}

func (w *printer) inlineAsm(asm *ir.Asm) {
	w.str("asm ")
	w.strIf(asm.SideEffect, "sideeffect ")
	w.strIf(asm.AlignStack, "alignstack ")
	w.strIf(asm.IntelSyntax, "inteldialect ")
	w.strIf(asm.Unwind, "unwind ")
	w.quoted(asm.Text)
	w.comma(1)
	w.quoted(asm.Constraints)
}

func (w *printer) expression(c *ir.Value) {
	w.opcode(c)
	mark := c.InRange()
	if mark != nil && mark.Index == 0 {
		w.str("inrange(")
		w.int(mark.Start)
		w.comma(1)
		w.int(mark.End)
		w.str(") ")
	}
	w.char('(')
	w.operator(c)
	w.char(')')
}

func (w *printer) float(t *ir.Type, bits floatBits) {
	format, double := floatFormats[t.Kind], bits.low
	if t.Kind == ir.FloatKind {
		double = widenFloat(uint32(bits.low))
	}
	value := math.Float64frombits(double)
	finite := !math.IsNaN(value) && !math.IsInf(value, 0)
	switch modern, common := w.target >= firstWithFloatLiterals, format.letter == 0; {
	case common && finite && modern && w.decimal(value, t.Bits), common && finite && !modern && w.decimal(value, 64):
	case common && !finite && modern:
		w.nonFinite(math.Signbit(value), bits.low&(1<<format.fractionBits-1), 1<<(format.fractionBits-1))
	case modern:
		w.str("f0x")
		w.hexBits(bits, t.Bits)
	case common:
		w.str("0x")
		w.shortHex(double)
	default:
		w.str("0x")
		w.char(format.letter)
		if t.Bits == 128 { // the low half comes first
			bits.high, bits.low = bits.low, bits.high
		}
		w.hexBits(bits, t.Bits)
	}
}

func (w *printer) hexBits(bits floatBits, width int) {
	w.hex(bits.high, max(width-64, 0)/4)
	w.hex(bits.low, min(width, 64)/4)
}

// decimal writes six significant digits if, read into so many bits, they give the value again.
func (w *printer) decimal(value float64, width int) bool {
	var buffer [32]byte
	digits := strconv.AppendFloat(buffer[:0], value, 'e', 5, 64)
	again, err := strconv.ParseFloat(string(digits), width)
	if err != nil || again != value {
		return false
	}
	exponent := bytes.IndexByte(digits, 'e')
	w.out = append(append(append(w.out, digits[:exponent]...), '0'), digits[exponent:]...)
	return true
}

func (w *printer) nonFinite(negative bool, fraction, quiet uint64) {
	w.strIf(negative, "-")
	w.strIf(!negative, "+")
	switch {
	case fraction == 0:
		w.str("inf")
	case fraction == quiet:
		w.str("qnan")
	default:
		w.strIf(fraction&quiet == 0, "s")
		w.str("nan(0x")
		w.shortHex(fraction &^ quiet)
		w.char(')')
	}
}
