package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// want is what an instruction asks of its result or of one operand. The bits of one group
// are alternatives, and a group with none asks nothing. T is the type of the result,
// unless an operand has setsT. The top bits hold the opcode of a handle's type.
type want uint64

const (
	tInt want = 1 << iota // kinds, of a scalar or of a vector's lanes
	tFloat
	tBool
	tPointer
	tAggregate

	w8 // widths
	w16
	w32
	w64
	wSize // that of a pointer

	n1 // numbers of lanes
	n2
	n3
	n4
	nMore

	asT // the same type as T
	laneOfT
	lanesAsT
	widthAsT

	pointsTo // a pointer, whose pointee the groups above describe
	writable // to memory that is not constant
	private
	generic
	specific // to memory that a generic pointer can reach

	isConst
	aFunction
	setsT
	andOn // the operands that follow are the same

	handleShift = 32

	anything want = 0

	kindGroup  = tInt | tFloat | tBool | tPointer | tAggregate
	widthGroup = w8 | w16 | w32 | w64 | wSize
	lanesGroup = n1 | nVector

	nVector = n2 | n3 | n4 | nMore
	tNumber = tInt | tFloat
	tPlain  = tNumber | tBool
	aBool   = tBool | n1
	anInt   = tInt | n1
	aWord   = anInt | w32
	aSize   = anInt | wSize
	aFloat  = tFloat | n1 | w32
	aBallot = tInt | w32 | n4

	anImage       = want(spvbin.OpTypeImage) << handleShift
	aSampler      = want(spvbin.OpTypeSampler) << handleShift
	aSampledImage = want(spvbin.OpTypeSampledImage) << handleShift
	anEvent       = want(spvbin.OpTypeEvent) << handleShift
	aDeviceEvent  = want(spvbin.OpTypeDeviceEvent) << handleShift
	aQueue        = want(spvbin.OpTypeQueue) << handleShift
	aPipe         = want(spvbin.OpTypePipe) << handleShift
	aReservation  = want(spvbin.OpTypeReserveId) << handleShift
	aPipeStorage  = want(spvbin.OpTypePipeStorage) << handleShift
	aMatrix       = want(spvbin.OpTypeCooperativeMatrixKHR) << handleShift
	aNamedBarrier = want(spvbin.OpTypeNamedBarrier) << handleShift
)

func (w want) handle() spvbin.Op { return spvbin.Op(w >> handleShift) }

// meets reports whether a type is what w asks for.
func (c *checker) meets(w want, t *ir.Type) bool {
	if w&^andOn == asT && t == c.t || w == anything { // the commonest
		return true
	}
	if w&pointsTo != 0 {
		switch {
		case !t.IsPointer() || c.handleOf(t) != 0 || !w.allowsSpace(t.Space):
			return false
		case !c.settled || t.Elem == nil:
			return true
		}
		t = t.Elem
	}
	lane := t.Scalar()
	switch {
	case w.handle() != 0:
		return c.handleOf(t) == w.handle() || !c.settled && t.IsPointer()
	case w&asT != 0 && !c.same(t, c.t), w&laneOfT != 0 && !c.same(t, c.t.Scalar()):
		return false
	case w&lanesAsT != 0 && t.Lanes() != c.t.Lanes(), w&widthAsT != 0 && lane.Bits != c.t.Scalar().Bits:
		return false
	default:
		return (w&kindGroup == 0 || w&c.kindOf(lane) != 0) && (w&widthGroup == 0 || w&c.widthOf(lane) != 0) &&
			(w&lanesGroup == 0 || w&(n1<<min(t.Lanes()-1, 4)) != 0)
	}
}

func (w want) allowsSpace(space ir.AddrSpace) bool {
	isReadOnly := space == ir.ConstantSpace || space == ir.InputSpace
	return (w&writable == 0 || !isReadOnly) && (w&private == 0 || space == ir.PrivateSpace) &&
		(w&generic == 0 || space == ir.GenericSpace) &&
		(w&specific == 0 || space == ir.PrivateSpace || space == ir.GlobalSpace || space == ir.LocalSpace)
}

func (c *checker) kindOf(t *ir.Type) want {
	switch {
	case t.IsInt(1):
		return tBool
	case t.IsInteger():
		return tInt
	case t.IsFloat():
		return tFloat
	case t.IsAggregate():
		return tAggregate
	case t.IsPointer() && c.handleOf(t) == 0:
		return tPointer
	}
	return 0
}

func (c *checker) widthOf(t *ir.Type) (w want) {
	at := slices.Index([]int{8, 16, 32, 64}, t.Bits)
	if at >= 0 {
		w = w8 << at
	}
	if t.Bits == c.env.PointerBits {
		w |= wSize
	}
	return w
}

// words joins the names of a group's bits, the first of which is given.
func (w want) words(first want, names ...string) string {
	var chosen []string
	for i, name := range names {
		if w&(first<<i) != 0 {
			chosen = append(chosen, name)
		}
	}
	return strings.Join(chosen, " or ")
}

// describe says in words what w asks for.
func (c *checker) describe(w want) string {
	what := c.describeValue(w)
	if w&pointsTo == 0 {
		return what
	}
	pointer := strings.Join(strings.Fields("a "+w.words(writable, "non-constant", "private", "generic",
		"private, local or global")+" pointer"), " ")
	if what == "" {
		return pointer
	}
	return pointer + " to " + what
}

func (c *checker) describeValue(w want) string {
	switch {
	case w.handle() != 0:
		return "of the type " + w.handle().String()
	case w&asT != 0:
		return c.t.Plain().String()
	case w&laneOfT != 0:
		return c.t.Scalar().Plain().String()
	case w&kindGroup == 0:
		return ""
	}
	what := w.words(tInt, "integer", "float", "bool", "pointer", "aggregate")
	if w&widthAsT != 0 {
		what = strconv.Itoa(c.t.Scalar().Bits) + "-bit " + what
	} else if w&widthGroup != 0 {
		what = w.words(w8, "8-bit", "16-bit", "32-bit", "64-bit", strconv.Itoa(c.env.PointerBits)+"-bit") + " " + what
	}
	switch lanes := w & lanesGroup; {
	case lanes == n1, w&lanesAsT != 0 && !c.t.IsVector():
		return "a scalar " + what
	case w&lanesAsT != 0:
		return "a vector of " + strconv.Itoa(c.t.Lanes()) + " " + what + "s"
	case lanes == nVector:
		return "a vector of " + what + "s"
	case lanes != 0:
		return w.words(n1, "1", "2", "3", "4", "more") + " lanes of " + what
	}
	return "a scalar or vector of " + what + "s"
}
