package interp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// formatOf returns the format of a floating-point type of up to 64 bits.
func formatOf(t *ir.Type) (ieee.Format, bool) {
	formats := [...]ieee.Format{
		ir.HalfKind: ieee.Half, ir.BFloatKind: ieee.BFloat, ir.FloatKind: ieee.Float, ir.DoubleKind: ieee.Double,
	}
	if !t.IsFloat() || int(t.Kind) >= len(formats) {
		return ieee.Format{}, false
	}
	return formats[t.Kind], true
}

// isNaN reports whether a float is a NaN. For 16 bits, it is one as a half.
func isNaN(bits *term.Term) bool {
	f := [...]ieee.Format{1: ieee.Half, 2: ieee.Float, 4: ieee.Double}[bits.Width/16]
	return bits.Value.Low()&^f.Sign() > f.Infinity()
}

func spellNumber(t *ir.Type, w term.Word) string {
	f, ok := formatOf(t)
	if ok {
		return fmt.Sprintf("%s (%#x)", strconv.FormatFloat(f.Value(w.Low()), 'g', -1, max(t.Bits, 32)), w.Low())
	}
	switch {
	case t.IsInt(1):
		return strconv.FormatBool(w.Is(1))
	case t.IsInteger() && w.Signed(t.Bits).BitLen() <= 16:
		return w.Signed(t.Bits).String()
	}
	return fmt.Sprintf("%#x", w.Big())
}

func spellLane(t *ir.Type, x semantics.Lane) string {
	switch {
	case x.Poison.Is(1):
		return "poison"
	case x.Undef.Is(1):
		return "undef"
	}
	return spellNumber(t, x.Bits.Value)
}

func spellByte(x semantics.Lane) string {
	if !isDefinite(x) {
		return spellLane(nil, x)
	}
	return fmt.Sprintf("%02x", x.Bits.Max)
}

func spellList(t *ir.Type, lanes []string) string {
	if !t.IsVector() && !t.IsAggregate() {
		return lanes[0]
	}
	return "<" + strings.Join(lanes, ", ") + ">"
}

func spellValue(t *ir.Type, value semantics.Value) string {
	var lanes []string
	for i, scalar := range semantics.LaneTypes(t) {
		lanes = append(lanes, spellLane(scalar, value[i]))
	}
	return spellList(t, lanes)
}

// spellCall says what call number i of another module's function is.
func spellCall(calls []event, i int) string {
	if i >= len(calls) {
		return "makes no such call"
	}
	e := calls[i].effect
	var args []string
	lanes := e.Args
	for _, arg := range e.Source.CallArgs() {
		count := len(semantics.LaneTypes(arg.Type))
		if count > 0 {
			args, lanes = append(args, spellValue(arg.Type, lanes)), lanes[count:]
		}
	}
	return fmt.Sprintf("calls @%s(%s)", e.Callee.Name(), strings.Join(args, ", "))
}

// paramName returns what the original's text calls a parameter.
func (p *Pair) paramName(i int) string {
	params := p.a.side.Func.Params
	if params[i].Name() != "" {
		return "%" + params[i].Name()
	}
	named := len(slices.DeleteFunc(slices.Clone(params[:i]), func(v *ir.Value) bool { return v.Name() == "" }))
	return "%" + strconv.Itoa(i-named)
}

func (p *Pair) spellObject(key string) string {
	param, err := strconv.Atoi(key[1:])
	if err == nil && key[0] == '%' {
		return p.paramName(param)
	}
	return key
}

func (p *Pair) spellPlace(place Place) string {
	if place.Offset == 0 {
		return p.spellObject(place.Object)
	}
	return fmt.Sprintf("%s%+d", p.spellObject(place.Object), place.Offset)
}

func sortedPlaces(bytes map[Place]byte) []Place {
	return slices.SortedFunc(maps.Keys(bytes), func(x, y Place) int {
		return cmp.Or(cmp.Compare(x.Object, y.Object), cmp.Compare(x.Offset, y.Offset))
	})
}

// spellInput returns a line for each argument, and for each stretch of memory that is not zero.
func (p *Pair) spellInput(in *Input) []string {
	var lines []string
	for i, param := range p.a.side.Func.Params {
		value := p.spellArgument(in, i, param.Type)
		if value != "" {
			lines = append(lines, p.paramName(i)+" = "+value)
		}
	}
	if in.Item != [3]uint64{} {
		lines = append(lines, fmt.Sprintf("global id = %d, %d, %d", in.Item[0], in.Item[1], in.Item[2]))
	}
	const perLine, mostLines = 16, 32
	var start, next Place
	for _, place := range sortedPlaces(in.Bytes) {
		if place != next || place.Offset-start.Offset == perLine {
			if len(lines) >= mostLines+len(in.Args) {
				return append(lines, "and more memory")
			}
			start, lines = place, append(lines, "bytes at "+p.spellPlace(place)+" =")
		}
		lines[len(lines)-1] += fmt.Sprintf(" %02x", in.Bytes[place])
		next = Place{place.Object, place.Offset + 1}
	}
	return lines
}

// spellArgument returns "" for a pointer to a buffer of its own at a round address.
func (p *Pair) spellArgument(in *Input, i int, t *ir.Type) string {
	switch pointer := in.Pointers[i]; {
	case in.Poison == 1+i:
		return "poison"
	case pointer.Buffer != i:
		return p.spellPlace(Place{BufferKey(pointer.Buffer), pointer.Offset})
	case pointer.Skew != 0:
		return fmt.Sprint("an address that is aligned to only ", pointer.Skew)
	case t.IsPointer() || len(in.Args[i]) == 0:
		return ""
	}
	var lanes []string
	for lane, scalar := range semantics.LaneTypes(t) {
		lanes = append(lanes, spellNumber(scalar, in.Args[i][lane]))
	}
	return spellList(t, lanes)
}
