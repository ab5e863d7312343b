// Package term is expressions over words of a fixed number of bits. A truth value is a word of one bit.
//
// A [Builder] simplifies as it builds, and gives equal expressions one pointer. Operations on
// constants give constants, so code that is written over terms both runs and reasons.
package term

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Op says what a term computes.
type Op uint8

// The operators. Those from And to LShr take two operands of the result's width.
const (
	Const Op = iota
	Apply    // a function of which only its name is known; with no operands, a variable
	Not
	And
	Or
	Xor
	Add
	Sub
	Mul
	UDiv
	URem
	Shl // by the width or more, it gives zero
	LShr
	Eq
	Ult
	Ite     // condition, if true, if false
	Concat  // two or more pieces, the lowest first
	Extract // Width bits of its operand, from Low up
)

// Term is an expression. It never changes.
type Term struct {
	Op    Op
	ID    int32 // dense in its builder, and above those of its operands
	Width int
	Args  []*Term
	Low   int       // of an Extract
	Value Word      // of a Const
	Func  *Function // of an Apply

	// Max is no less than the term's value. Unbounded says nothing, for a term of any width.
	Max uint64
}

// Unbounded is the Max of a term that may not fit 64 bits.
const Unbounded = math.MaxUint64

// Function is what an Apply applies. A proof knows only that equal operands give equal results.
type Function struct {
	Name    string
	Compute func(args []Word) Word // nil if it is an input, which may be anything

	Commutes bool // its first two operands may change places
}

// IsConst reports whether t is a constant.
func (t *Term) IsConst() bool { return t.Op == Const }

// Is reports whether t is this constant.
func (t *Term) Is(n uint64) bool { return t.Op == Const && t.Value.Is(n) }

// IsOnes reports whether t is the constant with every bit set.
func (t *Term) IsOnes() bool { return t.Op == Const && t.Value.Equal(Ones(t.Width)) }

// Commutes reports whether t's first two operands may change places.
func (t *Term) Commutes() bool {
	return t.Op >= And && t.Op <= Add || t.Op == Mul || t.Op == Eq || t.Op == Apply && t.Func.Commutes
}

// Eval returns the value of t, given those of its operands. It must not be an input.
func (t *Term) Eval(args []Word) Word {
	switch t.Op {
	case Const:
		return t.Value
	case Apply:
		return t.Func.Compute(args)
	case Not:
		return compute(Xor, t.Width, args[0], Ones(t.Width))
	case Ite:
		return args[2-args[0].low]
	case Extract:
		return args[0].Slice(t.Low, t.Width)
	case Concat:
		var whole Word
		at := 0
		for i, piece := range args {
			whole = whole.Above(at, piece)
			at += t.Args[i].Width
		}
		return whole
	}
	return compute(t.Op, t.Args[0].Width, args[0], args[1])
}

// String spells the top levels of a term, for tests and debugging.
func (t *Term) String() string { return t.Spell(4) }

// Spell spells a term down to a depth, and below that by numbers.
func (t *Term) Spell(depth int) string {
	names := strings.Fields("const apply not and or xor add sub mul udiv urem shl lshr eq ult ite concat extract")
	name := names[t.Op]
	switch {
	case t.Op == Const:
		return fmt.Sprintf("%#x:%d", t.Value.Big(), t.Width)
	case t.Op == Apply:
		name = t.Func.Name
	case t.Op == Extract:
		name = fmt.Sprint("from", t.Low)
	}
	name = fmt.Sprintf("%s:%d#%d", name, t.Width, t.ID)
	if depth == 0 || len(t.Args) == 0 {
		return name
	}
	for _, arg := range t.Args {
		name += " " + arg.Spell(depth-1)
	}
	return "(" + name + ")"
}

// Builder makes terms. One goroutine may use it at a time.
type Builder struct {
	True, False *Term

	all       []*Term // by ID
	table     map[uint64][]*Term
	functions map[string]*Function
	bytes     [256]*Term
	transient bool // constants are not kept, and have no ID
}

// NewBuilder returns a builder for proofs.
func NewBuilder() *Builder {
	b := &Builder{table: map[uint64][]*Term{}, functions: map[string]*Function{}}
	b.False = b.intern(Term{Op: Const, Width: 1})
	b.True = b.intern(Term{Op: Const, Width: 1, Value: Uint(1)})
	return b
}

// NewCalculator returns a builder that is only given constants. It keeps none, so that a long run needs no memory.
func NewCalculator() *Builder {
	b := NewBuilder()
	b.transient = true
	return b
}

// Terms returns all the terms so far, by ID.
func (b *Builder) Terms() []*Term { return b.all }

func (b *Builder) intern(t Term, args ...*Term) *Term {
	h := t.Value.Hash(uint64(t.Op) | uint64(t.Width)<<8 | uint64(t.Low)<<32)
	if t.Func != nil {
		h = Mix(h, HashText(t.Func.Name))
	}
	for _, arg := range args {
		h = Mix(h, uint64(arg.ID))
	}
	for _, old := range b.table[h] {
		sameFields := old.Op == t.Op && old.Width == t.Width && old.Low == t.Low && old.Func == t.Func
		if sameFields && old.Value.Equal(t.Value) && slices.Equal(old.Args, args) {
			return old
		}
	}
	made := new(t)
	made.ID, made.Args = int32(len(b.all)), slices.Clone(args)
	made.Max = upperBound(made)
	if made.Max == 0 && made.Op != Const {
		return b.Zero(made.Width)
	}
	b.all = append(b.all, made)
	b.table[h] = append(b.table[h], made)
	return made
}

// Word returns a constant, which must fit the width.
func (b *Builder) Word(width int, value Word) *Term {
	switch {
	case width == 1:
		return b.Bool(value.Is(1))
	case !b.transient:
		return b.intern(Term{Op: Const, Width: width, Value: value})
	case width == 8 && b.bytes[value.low] != nil:
		return b.bytes[value.low]
	}
	t := &Term{Op: Const, Width: width, Value: value}
	t.Max = upperBound(t)
	if width == 8 {
		b.bytes[value.low] = t
	}
	return t
}

// Uint returns the low bits of a number as a constant.
func (b *Builder) Uint(width int, n uint64) *Term { return b.Word(width, Uint(n&mask(width))) }

// Zero returns the constant with no bit set.
func (b *Builder) Zero(width int) *Term { return b.Word(width, Word{}) }

// Ones returns the constant with every bit set.
func (b *Builder) Ones(width int) *Term { return b.Word(width, Ones(width)) }

// Power returns the constant with one bit set.
func (b *Builder) Power(width, bit int) *Term { return b.Word(width, Word{}.Above(bit, Uint(1))) }

// Bool returns a truth value.
func (b *Builder) Bool(value bool) *Term {
	if value {
		return b.True
	}
	return b.False
}

// Input returns the unknown that a name and operands stand for.
func (b *Builder) Input(name string, width int, args ...*Term) *Term {
	return b.Apply(name, width, nil, args...)
}

// Apply returns a function of operands. The name must say all of what compute does.
func (b *Builder) Apply(name string, width int, compute func([]Word) Word, args ...*Term) *Term {
	if compute != nil && allConstant(args) {
		values := make([]Word, len(args))
		for i, arg := range args {
			values[i] = arg.Value
		}
		return b.Word(width, compute(values))
	}
	f := b.functions[name]
	if f == nil {
		f = &Function{Name: name, Compute: compute}
		b.functions[name] = f
	}
	return b.intern(Term{Op: Apply, Width: width, Func: f}, args...)
}

// ApplyCommuting is Apply for a function whose first two operands may change places.
func (b *Builder) ApplyCommuting(name string, width int, compute func([]Word) Word, args ...*Term) *Term {
	args = slices.Clone(args)
	args[0], args[1] = ordered(args[0], args[1])
	t := b.Apply(name, width, compute, args...)
	if t.Op == Apply {
		t.Func.Commutes = true
	}
	return t
}

func allConstant(terms []*Term) bool {
	return !slices.ContainsFunc(terms, func(t *Term) bool { return t.Op != Const })
}

// Rebuild returns what t does, done to other operands of the same widths.
func (b *Builder) Rebuild(t *Term, args []*Term) *Term {
	switch {
	case slices.Equal(t.Args, args):
		return t
	case t.Op == Apply && t.Func.Commutes:
		return b.ApplyCommuting(t.Func.Name, t.Width, t.Func.Compute, args...)
	case t.Op == Apply:
		return b.Apply(t.Func.Name, t.Width, t.Func.Compute, args...)
	case t.Op == Not:
		return b.Not(args[0])
	case t.Op == Ite:
		return b.Ite(args[0], args[1], args[2])
	case t.Op == Concat:
		return b.Concat(args...)
	case t.Op == Extract:
		return b.Extract(args[0], t.Low, t.Width)
	}
	return b.Binary(t.Op, args[0], args[1])
}

// Binary applies an operator from And to Ult.
func (b *Builder) Binary(op Op, x, y *Term) *Term {
	if x.Width != y.Width {
		panic(fmt.Sprintf("operands of %d and %d bits", x.Width, y.Width))
	}
	if x.Op == Const && y.Op == Const {
		value := compute(op, x.Width, x.Value, y.Value)
		if op >= Eq {
			return b.Word(1, value)
		}
		return b.Word(x.Width, value)
	}
	switch op {
	case And, Or, Xor:
		return b.bitwise(op, x, y)
	case Add:
		return b.add(x, y)
	case Sub:
		return b.sub(x, y)
	case Mul:
		return b.mul(x, y)
	case UDiv, URem:
		return b.divide(op, x, y)
	case Shl, LShr:
		return b.shift(op, x, y)
	case Eq:
		return b.equal(x, y)
	}
	return b.less(x, y)
}

// node returns an operator on operands as they are.
func (b *Builder) node(op Op, width int, args ...*Term) *Term {
	return b.intern(Term{Op: op, Width: width}, args...)
}

// ordered returns the operands of a commutative operator in one order, with any constant last.
func ordered(x, y *Term) (*Term, *Term) {
	if x.Op == Const || y.Op != Const && y.ID < x.ID {
		return y, x
	}
	return x, y
}
