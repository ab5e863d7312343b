package interp

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Input is all that a run is given.
type Input struct {
	Args     [][]term.Word // the lanes of each argument; those of a pointer are not used
	Pointers []Pointer     // for each argument, if it is a pointer
	Poison   int           // if not 0, the argument that is poison, counted from 1

	Bytes  map[Place]byte // what memory holds
	filler *source        // gives the other bytes; they are zero if it is nil

	Item    [3]uint64 // the work-item's global id
	Answers uint64    // seeds the results of other modules' functions; they are zero if it is 0
}

// Pointer says where an argument points.
type Pointer struct {
	Buffer int    // the parameter whose buffer it is in: itself, or an earlier one
	Offset int64  // in that buffer
	Skew   uint64 // how far its own buffer starts from a very round address
}

// Place is a byte of a buffer or a variable.
type Place struct {
	Object string // BufferKey of a parameter, or "@" and the key of a variable
	Offset int64
}

func (in *Input) byteAt(p Place) byte {
	value, given := in.Bytes[p]
	if given || in.filler == nil {
		return value
	}
	word := in.filler.at(term.Mix(term.HashText(p.Object), uint64(p.Offset>>2))).number(32)
	return byte(word.Low() >> (8 * (p.Offset & 3)))
}

func (in *Input) clone() *Input {
	copied := *in
	copied.Pointers, copied.Bytes, copied.Args = slices.Clone(in.Pointers), maps.Clone(in.Bytes), nil
	for _, lanes := range in.Args {
		copied.Args = append(copied.Args, slices.Clone(lanes))
	}
	return &copied
}

// The range that the work-item is in has groups of groupSize, and itemCount items, in each dimension.
const (
	groupSize = 8
	itemCount = 64
)

// workItem answers one of OpenCL C's work-item functions.
func (in *Input) workItem(name string, dimension uint64) (answer uint64, known bool) {
	var id, group, count uint64 = 0, 1, 1
	if dimension < 3 {
		id, group, count = in.Item[dimension], groupSize, itemCount
	}
	switch name {
	case "get_global_id":
		return id, true
	case "get_local_id":
		return id % group, true
	case "get_group_id":
		return id / group, true
	case "get_global_size":
		return count, true
	case "get_local_size", "get_enqueued_local_size":
		return group, true
	case "get_num_groups":
		return count / group, true
	case "get_global_offset":
		return 0, true
	case "get_work_dim":
		return 3, true
	case "get_global_linear_id":
		return (in.Item[2]*itemCount+in.Item[1])*itemCount + in.Item[0], true
	case "get_local_linear_id":
		return (in.Item[2]%groupSize*groupSize+in.Item[1]%groupSize)*groupSize + in.Item[0]%groupSize, true
	}
	return 0, false
}

// source draws the numbers of one input.
type source struct {
	seed      uint64
	state     uint64
	mix       string      // a letter for each sort of number, as often as it is to be drawn; see number
	constants []term.Word // that the functions name
}

// mixes are the styles of input, from the tamest on.
var mixes = [...]string{"0", "1", "s", "r", "e", "f", "sssec", "rrre", "0001r", "dde", "ccs", "m", "rrrrd", "esdcfr",
	"p", "bs", "hhhhs", "sssn"}

func (s *source) next() uint64 {
	s.state = term.Mix(s.state, 1)
	return s.state
}

func (s *source) below(n int) int { return int(s.next() % uint64(n)) }

// at returns a source that depends only on the seed and a position.
func (s source) at(position uint64) *source {
	s.state = term.Mix(s.seed, position)
	return &s
}

func (s *source) random(width int) term.Word {
	var w term.Word
	for at := 0; at < width; at += 64 {
		w = w.Above(at, term.Uint(s.next()).Slice(0, min(64, width-at)))
	}
	return w
}

func (s *source) number(width int) term.Word {
	power := func(bit int) term.Word { return term.Word{}.Above(bit, term.Uint(1)) }
	switch s.mix[s.below(len(s.mix))] {
	case '0':
		return term.Word{}
	case '1':
		return term.Uint(1)
	case 'm':
		return term.Ones(width)
	case 's': // small
		return term.Uint(uint64(s.below(9))).Slice(0, width)
	case 'n': // small and negative
		return term.FromBig(big.NewInt(int64(-1-s.below(8))), width)
	case 'b':
		return term.Uint(s.next()).Slice(0, min(width, 8))
	case 'e': // at an edge
		return [...]term.Word{{}, term.Uint(1), term.Ones(width), power(width - 1), term.Ones(width - 1)}[s.below(5)]
	case 'p':
		return [...]term.Word{power(s.below(width)), term.Ones(s.below(width + 1))}[s.below(2)]
	case 'h':
		return s.halfway(width)
	case 'd': // one of two, so that many are equal
		return s.at(uint64(s.below(2))).random(width)
	case 'f':
		return s.float(ieee.Float).Slice(0, width)
	case 'w': // a small whole float, on which arithmetic is exact, and so leaves the device no choice
		return term.Uint(ieee.Float.Round(float64(s.below(16)))).Slice(0, width)
	case 'c':
		if len(s.constants) > 0 {
			near := new(big.Int).Add(s.constants[s.below(len(s.constants))].Big(), big.NewInt(int64(s.below(3)-1)))
			return term.FromBig(near, width)
		}
	}
	return s.random(width)
}

// halfway returns an integer that is halfway between two floats, or just above that.
func (s *source) halfway(width int) term.Word {
	format := [...]ieee.Format{ieee.Half, ieee.Float, ieee.Double}[s.below(3)]
	digits := format.Fraction + 2 // the leading one, the fraction and the half
	if width < digits {
		return s.random(width)
	}
	highest := width - digits
	last := min(s.below(2*highest+1), highest) // often at the top, where the most bits are lost
	above := term.Uint(s.next()).Slice(0, min(last, 1))
	return above.Above(last, term.Uint(1<<(digits-1)|1))
}

// float returns a special value, a short one, or one with a full fraction and a modest exponent.
func (s *source) float(f ieee.Format) term.Word {
	sign := s.next() & f.Sign()
	switch s.below(4) {
	case 0:
		special := [...]uint64{0, 1, f.Infinity(), f.Infinity() - 1, f.QuietNaN(), f.Round(1), f.Round(0.5)}
		return term.Uint(sign | special[s.below(len(special))])
	case 1:
		return term.Uint(sign | f.Round(float64(s.below(16))/2))
	}
	return term.Uint(sign | f.Round(math.Ldexp(1+float64(s.next()>>11)/(1<<53), s.below(24)-8)))
}

// constantsOf returns the first integers that some functions name.
func constantsOf(functions []*ir.Func) []term.Word {
	const most = 256
	var words []term.Word
	seen := map[*ir.Value]bool{}
	for _, f := range functions {
		for in := range f.Insts() {
			for _, arg := range in.Args {
				if arg.Op == ir.ConstInt && !seen[arg] && len(words) < most {
					words, seen[arg] = append(words, term.FromBig(arg.Big(), arg.Type.Bits)), true
				}
			}
		}
	}
	return words
}

// newInput returns the input of a trial.
func (p *Pair) newInput(trial int) *Input {
	s := (&source{seed: uint64(trial), mix: mixes[trial%len(mixes)], constants: p.constants}).at(0)
	if trial >= len(mixes) && (s.mix == "0" || s.mix == "1" || s.mix == "m") {
		s.mix += "re" // those alone would give the same input again
	}
	in := &Input{filler: s, Answers: uint64(trial), Bytes: map[Place]byte{}}
	for i := range in.Item {
		in.Item[i] = s.number(8).Low() % itemCount
	}
	f := p.a.side.Func
	for i, param := range f.Params {
		var lanes []term.Word
		for _, t := range semantics.LaneTypes(param.Type) {
			lanes = append(lanes, p.draw(s, t))
		}
		in.Args, in.Pointers = append(in.Args, lanes), append(in.Pointers, p.place(s, trial, i))
	}
	if trial%31 == 30 && len(f.Params) > 0 && !f.CallConv().IsKernel() {
		in.Poison = 1 + s.below(len(f.Params))
	}
	return in
}

func (p *Pair) draw(s *source, t *ir.Type) term.Word {
	f, ok := formatOf(t)
	if ok && s.mix != "0" && s.below(8) > 0 {
		return s.float(f)
	}
	if t.IsPointer() {
		return term.Word{}
	}
	return s.number(p.a.machine.Width(t))
}

// place lets a pointer in some trials be badly aligned, or be in the buffer of an earlier one.
func (p *Pair) place(s *source, trial, param int) Pointer {
	f := p.a.side.Func
	pointer, attrs := Pointer{Buffer: param}, f.Attrs.OfParam(param)
	isPlain := func(i int) bool {
		return !f.Attrs.OfParam(i).Has(ir.AttrNoAlias) && !f.Attrs.OfParam(i).Has(ir.AttrByVal)
	}
	earlier := s.below(param + 1)
	switch {
	case !f.Params[param].Type.IsPointer():
	case trial%7 == 6 && !attrs.Has(ir.AttrByVal):
		pointer.Skew = max(attrs.Align().Bytes(), 1<<s.below(5)) % largestObject
	case trial%7 == 5 && earlier < param && ir.Same(f.Params[earlier].Type, f.Params[param].Type):
		if isPlain(earlier) && isPlain(param) {
			pointer.Buffer, pointer.Offset = earlier, int64(s.below(3))*int64(max(attrs.Align().Bytes(), 4))
		}
	}
	return pointer
}
