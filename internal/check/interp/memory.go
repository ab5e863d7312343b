package interp

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Addresses fit 32 bits. Each object that outlives the call has a slot below the stack, and starts in its middle.
const (
	largestObject = 1 << 20
	slotSize      = 4 * largestObject
	stackStart    = 1 << 31
	mostSlots     = stackStart/slotSize - 1
	bufferReach   = 1 << 17 // how far a buffer goes in each direction
	pageSize      = 64
)

// places gives the objects that outlive a call the same numbers, and so the same addresses, on both sides.
type places struct {
	numbers map[string]int  // from 1; a buffer's key is "%" and its parameter's index
	unset   map[string]bool // the variables whose first contents the original leaves undefined
}

func (p *places) number(key string) int {
	if p.numbers[key] == 0 {
		if len(p.numbers) == mostSlots {
			semantics.Stuck("it uses more than %d variables", mostSlots)
		}
		p.numbers[key] = len(p.numbers) + 1
	}
	return p.numbers[key]
}

func newPlaces(original semantics.Side) *places {
	p := &places{numbers: map[string]int{}, unset: map[string]bool{}}
	for _, g := range original.Module.Vars {
		if !g.IsDeclaration() && g.Init.IsUndefined() {
			p.unset["@"+original.Key(g)] = true
		}
	}
	return p
}

// object is one allocation.
type object struct {
	key       string     // empty for a variable of the stack
	global    *ir.Global // or nil
	space     ir.AddrSpace
	start     uint64 // the address of offset 0
	low, high int64  // the offsets that it spans
	dead      bool
	readOnly  bool
	visible   bool // its contents at the end are a part of what the run did
	exclusive bool // nothing else may look at it during the call

	initial []semantics.Lane // nil if the input, or for the stack undef, gives its first contents
	pages   map[int64]*page

	reached span // the offsets that must exist for what has run
	touched span // those that were read or written
}

type page struct {
	bytes   [pageSize]semantics.Lane // with nil Bits until first read or written
	written uint64                   // a bit for each byte
}

// span is a range of offsets that holds 0.
type span struct{ from, to int64 }

func (s *span) include(from, to int64) { s.from, s.to = min(s.from, from), max(s.to, to) }

// memory is all the objects of a run.
type memory struct {
	shared map[int]*object // by number
	stack  []*object       // with numbers above mostSlots, which are never used again
	live   []*object       // those of the calls that have not returned
	given  map[Place]byte  // the bytes of the input that were read
}

func (r *run) pointer(number int, address uint64, width int) semantics.Lane {
	p := r.Defined(r.Uint(width, address))
	p.Object = r.Uint(semantics.ObjectBits, uint64(number))
	return p
}

// share returns the object that has a key, and says whether it is new.
func (r *run) share(key string) (o *object, number int, isNew bool) {
	number = r.places.number(key)
	if r.shared == nil {
		r.shared, r.given = map[int]*object{}, map[Place]byte{}
	}
	if r.shared[number] != nil {
		return r.shared[number], number, false
	}
	r.shared[number] = &object{key: key, start: uint64(number)*slotSize + slotSize/2}
	return r.shared[number], number, true
}

// BufferKey returns the Object of the places that a parameter points to.
func BufferKey(param int) string { return "%" + strconv.Itoa(param) }

// buffer returns the argument for a pointer parameter.
func (r *run) buffer(param, width int) semantics.Lane {
	f, pointer := r.side.Func, r.input.Pointers[param]
	o, number, isNew := r.share(BufferKey(pointer.Buffer))
	if isNew {
		attrs := f.Attrs.OfParam(param)
		o.low, o.high, o.space = -bufferReach, bufferReach, f.Params[param].Type.Space
		o.visible, o.exclusive = !attrs.Has(ir.AttrByVal), attrs.Has(ir.AttrNoAlias)
		o.start += r.input.Pointers[pointer.Buffer].Skew
	}
	o.reached.include(pointer.Offset, pointer.Offset)
	return r.pointer(number, o.start+uint64(pointer.Offset), width)
}

// ownKey starts the key of a variable that has no counterpart.
const ownKey = "own "

// Address makes a variable when it is first used. One that has no counterpart belongs to its side alone.
func (r *run) Address(g *ir.Global) semantics.Lane {
	key := "@" + r.side.Key(g)
	private := key == "@"
	if private {
		key = ownKey + strconv.FormatBool(r.Generous) + strconv.Itoa(int(g.ID))
	}
	o, number, isNew := r.share(key)
	if isNew && g.Op == ir.GlobalVar {
		if g.IsDeclaration() && (private || opencl.IsReserved(g.Name())) || r.Layout.Size(g.Elem) > largestObject {
			semantics.Stuck("it uses @%s", g.Name())
		}
		o.global, o.space, o.high = g, g.Type.Space, int64(r.Layout.Size(g.Elem))
		// Local memory ends with the work-group, and nothing links to a shader's.
		isScratch := g.Type.Space == ir.LocalSpace && (g.Linkage.IsLocal() || semantics.IsShader(r.side.Module))
		o.readOnly, o.visible = g.Constant, !private && !isScratch
		if g.IsDeclaration() && (o.high == 0 || !r.Generous) { // its definition has the true size
			o.high = largestObject
		}
	}
	return r.pointer(number, o.start, r.Width(g.Type))
}

// Buffer makes a buffer when it is first used.
func (r *run) Buffer(name string, width int) semantics.Lane {
	o, number, _ := r.share(name)
	o.high, o.visible, o.space = bufferReach, true, ir.GlobalSpace
	return r.pointer(number, o.start, width)
}

func (r *run) enterFrame() int { return len(r.live) }

func (r *run) leaveFrame(frame int) {
	for _, o := range r.live[frame:] {
		o.dead, o.pages = true, nil
	}
	r.live = r.live[:frame]
}

// allocate puts a variable on the stack, at an address that is no more aligned than it must be.
func (r *run) allocate(size uint64, align ir.Align, width int) semantics.Lane {
	top := stackStart + r.shift
	if len(r.live) > 0 {
		last := r.live[len(r.live)-1]
		top = last.start + uint64(last.high) + 1
	}
	bytes := max(align.Bytes(), 1)
	start := (top+2*bytes-1)&^(2*bytes-1) + bytes
	if size > largestObject || start+size >= 2*stackStart {
		semantics.Stuck("it allocates too much")
	}
	o := &object{start: start, high: int64(size)}
	r.stack, r.live = append(r.stack, o), append(r.live, o)
	return r.pointer(mostSlots+len(r.stack), start, width)
}

// copyOf makes the copy that a byval parameter points to.
func (r *run) copyOf(p semantics.Lane, size uint64, align ir.Align) semantics.Lane {
	r.Use(p, "copies an argument from poison or undef")
	copied, length := r.allocate(size, align, p.Bits.Width), r.Uint(p.Bits.Width, size)
	r.Access(r.Bool(size > 0), p, length, false)
	r.Copy(copied, p, length)
	return copied
}

// locate returns the object of a pointer, or nil, and its offset there.
func (r *run) locate(p semantics.Lane) (*object, int64) {
	number := int(p.Object.Value.Low())
	o := r.shared[number]
	if number > mostSlots {
		o = r.stack[number-mostSlots-1]
	}
	if o == nil {
		return nil, 0
	}
	return o, int64(p.Bits.Value.Low() - o.start)
}

// InBounds also notes how large a buffer must be for that to hold.
func (r *run) InBounds(p semantics.Lane, step *term.Term) *term.Term {
	o, from := r.locate(p)
	to := from + step.Value.Signed(step.Width).Int64()
	if o == nil || min(from, to) < o.low || max(from, to) > o.high {
		return r.False
	}
	o.reached.include(min(from, to), max(from, to))
	return r.True
}

// Access checks the bounds, the life and the constancy of an object.
func (r *run) Access(when *term.Term, p semantics.Lane, size *term.Term, writes bool) {
	if when == r.False {
		return
	}
	o, at := r.locate(p)
	switch {
	case o == nil:
		r.end(unfinished, "it follows a pointer that the input made up")
	case r.isInLastWord(o, at, size.Max):
		r.end(unfinished, "an atomic access takes the bytes that follow a variable")
	case at < o.low || at > o.high || size.Max > uint64(o.high-at):
		r.end(undefined, "accesses memory out of bounds")
	case o.dead && writes:
		r.end(undefined, "writes to a variable whose life is over")
	case o.readOnly && writes:
		r.end(undefined, "writes to a constant")
	}
	o.reached.include(at, at+int64(size.Max))
	o.touched.include(at, at+int64(size.Max))
	r.spend(int(size.Max / 4))
}

// isInLastWord reports whether a call accesses the aligned word in which a variable ends, as an atomic builtin does
// that stands for a narrower access. A device has memory in whole words.
func (r *run) isInLastWord(o *object, at int64, size uint64) bool {
	const word = 4
	return size == word && at >= 0 && at < o.high && at+word > o.high && (o.start+uint64(at))%word == 0 &&
		r.at.Callee() != nil && strings.Contains(strings.ToLower(r.at.Callee().Name()), "atom")
}

func (o *object) page(offset int64) (*page, int) {
	number := offset >> 6
	if o.pages[number] == nil {
		if o.pages == nil {
			o.pages = map[int64]*page{}
		}
		o.pages[number] = new(page)
	}
	return o.pages[number], int(offset & (pageSize - 1))
}

// byteAt returns what an object holds now.
func (r *run) byteAt(o *object, offset int64) semantics.Lane {
	if o.dead {
		return r.Poisoned(8)
	}
	p, i := o.page(offset)
	if p.bytes[i].Bits == nil {
		p.bytes[i] = r.firstByte(o, offset)
	}
	return p.bytes[i]
}

// firstByte returns what an object held when the run began. What is undef in a variable is up to the input.
func (r *run) firstByte(o *object, offset int64) semantics.Lane {
	if o.key == "" {
		return r.Undefined(8)
	}
	g := o.global
	if g != nil && !g.IsDeclaration() && (g.Constant || !g.Init.IsUndefined() && !r.places.unset[o.key]) {
		if o.initial == nil {
			r.steps += int(o.high / 4)
			o.initial = r.Initial(g)
		}
		return o.initial[offset]
	}
	if strings.HasPrefix(o.key, ownKey) { // the input cannot give the other side the same
		return r.Undefined(8)
	}
	place := Place{o.key, offset}
	r.given[place] = r.input.byteAt(place)
	return r.Defined(r.Uint(8, uint64(r.given[place])))
}

// Read returns the bytes at p.
func (r *run) Read(p semantics.Lane, size int) []semantics.Lane {
	o, at := r.locate(p)
	bytes := make([]semantics.Lane, size)
	for i := range bytes {
		bytes[i] = r.byteAt(o, at+int64(i))
	}
	return bytes
}

// Write sets the bytes at p.
func (r *run) Write(when *term.Term, p semantics.Lane, bytes []semantics.Lane) {
	if when == r.False {
		return
	}
	o, at := r.locate(p)
	for i, value := range bytes {
		page, place := o.page(at + int64(i))
		page.bytes[place] = value
		page.written |= 1 << place
	}
}

// Copy is llvm.memmove.
func (r *run) Copy(to, from semantics.Lane, size *term.Term) {
	r.Write(r.True, to, r.Read(from, int(size.Max)))
}

// Fill is llvm.memset.
func (r *run) Fill(to, value semantics.Lane, size *term.Term) {
	r.Write(r.True, to, slices.Repeat([]semantics.Lane{value}, int(size.Max)))
}

// SetAlive also forgets what a variable held.
func (r *run) SetAlive(p semantics.Lane, alive bool) {
	o, _ := r.locate(p)
	if o != nil && o.key == "" {
		o.dead, o.pages = !alive, nil
	}
}

// Expose has nothing to do, since ObjectAt finds any object.
func (r *run) Expose(semantics.Lane, ir.AddrSpace) {}

// ObjectAt returns the object that holds an address, or ends at it.
func (r *run) ObjectAt(address *term.Term, _ ir.AddrSpace) *term.Term {
	at, number := address.Max, 0
	if at < stackStart && r.shared[int(at/slotSize)] != nil {
		number = int(at / slotSize)
	}
	for _, o := range r.live {
		if at >= o.start && at <= o.start+uint64(o.high) {
			number = mostSlots + 1 + slices.Index(r.stack, o)
		}
	}
	return r.Uint(semantics.ObjectBits, uint64(number))
}

// cell is a byte of a shared object.
type cell struct {
	number int
	offset int64
}

// written returns what the run has written so far to the objects that wanted selects.
func (r *run) written(wanted func(*object) bool) map[cell]semantics.Lane {
	bytes := map[cell]semantics.Lane{}
	for number, o := range r.shared {
		if !wanted(o) {
			continue
		}
		for at, page := range o.pages {
			for i, value := range page.bytes {
				if page.written>>i&1 == 1 {
					bytes[cell{number, at*pageSize + int64(i)}] = value
				}
			}
		}
	}
	return bytes
}

func sortedCells(sets ...map[cell]semantics.Lane) []cell {
	var cells []cell
	for _, set := range sets {
		cells = slices.AppendSeq(cells, maps.Keys(set))
	}
	slices.SortFunc(cells, func(x, y cell) int {
		return cmp.Or(cmp.Compare(x.number, y.number), cmp.Compare(x.offset, y.offset))
	})
	return slices.Compact(cells)
}
