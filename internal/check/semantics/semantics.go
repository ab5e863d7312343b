// Package semantics says what each instruction, intrinsic and OpenCL builtin means, in terms over words.
//
// It is the one definition that the interpreter and the prover share: given constants it
// computes, and given unknowns it builds formulas. Each supplies a [World] for memory and
// effects, and follows the control flow itself. It is written from LLVM's language reference
// and the OpenCL C specification, and shares nothing with the translators.
package semantics

import (
	"fmt"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Lane is a scalar, or a byte of memory. Poison and Undef are truth values; where one holds, Bits mean nothing.
type Lane struct {
	Bits, Poison, Undef *term.Term

	// Object numbers the allocation that a pointer, or a byte of one, may access. It is nil for a number.
	Object *term.Term

	// These two are set only by a generous machine that runs on constants.
	AnyNaN  bool  // it is a NaN whose sign and payload are open
	Padding uint8 // how many top bits of a byte a store left open
}

// ObjectBits is the width of a lane's Object.
const ObjectBits = 32

// Value is the lanes of a scalar, a vector or an aggregate, in order. It never changes.
type Value []Lane

// World is what instructions need beyond their operands.
type World interface {
	// UndefinedIf says that the program's behaviour is undefined if the condition holds.
	UndefinedIf(condition *term.Term, why string)

	// Address returns a pointer to a variable or a function.
	Address(g *ir.Global) Lane
	// Buffer returns a pointer to a shader's buffer, which is aligned to 16 bytes.
	Buffer(name string, width int) Lane
	// InBounds returns the truth of p and p+step being in p's object, or just past its end.
	InBounds(p Lane, step *term.Term) *term.Term
	// Access makes the behaviour undefined if when holds, and size bytes at p may not be read or written.
	Access(when *term.Term, p Lane, size *term.Term, writes bool)
	// Read and Write move bytes at an address that Access has seen.
	Read(p Lane, size int) []Lane
	Write(when *term.Term, p Lane, bytes []Lane)
	// Copy and Fill write size bytes. Copy reads all before it writes any.
	Copy(to, from Lane, size *term.Term)
	Fill(to, value Lane, size *term.Term)
	// SetAlive starts or ends the life of a variable.
	SetAlive(p Lane, alive bool)
	// Expose notes that a pointer was turned into a number, and ObjectAt finds the object of such a number.
	Expose(p Lane, space ir.AddrSpace)
	ObjectAt(address *term.Term, space ir.AddrSpace) *term.Term

	// Frozen returns a value that stands for a lane if it is poison or undef.
	Frozen(x Lane) Lane
	// Choice returns a truth value that the language leaves to the device.
	Choice(name string, args ...*term.Term) *term.Term
	// Rounded returns the result of a floating-point operation. Unless leeway is empty, it need not be exact.
	Rounded(name, leeway string, exact *term.Term, args []*term.Term) Lane
	// Unknown returns the result of a pure function that has no definition here.
	Unknown(name string, width int, args ...*term.Term) *term.Term
	// Perform carries out what others may see.
	Perform(e *Effect) Value
}

// Machine gives meaning to the instructions of one module. Its methods fail by [Stuck].
type Machine struct {
	*term.Builder

	Module *ir.Module
	Layout *ir.Layout
	World  World

	// Generous chooses what happens where a lane cannot say just which values are possible. A generous machine
	// allows all that the program may do, and perhaps more. Any other does only what the program may do.
	// A proof needs the other module run generously, and a counterexample needs the original so.
	Generous bool
	// Concrete says that all operands are constants.
	Concrete bool
	// Leeway holds the fast-math flags that are made use of, and Inexact says the same of !fpmath.
	Leeway  ir.Flags
	Inexact bool

	isShader  bool
	constants []Value           // by ID
	builtins  []*opencl.Builtin // by the ID of a function
}

// Side is one of two functions that are compared.
type Side struct {
	Module     *ir.Module
	Func       *ir.Func
	DataLayout string // under which its module runs

	// Key returns a name that a global shares with its counterpart in the other module, or "" if it has none.
	Key func(*ir.Global) string
}

// NewMachine returns a machine for the module of a side.
func NewMachine(b *term.Builder, side Side, w World) *Machine {
	m := &Machine{Builder: b, Module: side.Module, World: w, Leeway: ir.FastMath, Inexact: true,
		isShader: IsShader(side.Module)}
	spelled := side.DataLayout
	if m.isShader {
		spelled = strings.TrimPrefix(spelled+logicalPointers, "-")
	}
	m.Layout, _ = ir.ParseLayout(spelled) // a layout caches, so each machine has its own; it has been verified
	return m
}

// stuck is the panic of Stuck.
type stuck string

// Stuck abandons a run or a proof that has met something it cannot handle.
func Stuck(format string, args ...any) { panic(stuck(fmt.Sprintf(format, args...))) }

// Try runs work, and returns what it was stuck on, if anything.
func Try(work func()) (reason string) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case stuck:
			reason = string(r)
		default:
			panic(r)
		}
	}()
	work()
	return ""
}

// Defined returns a number that is neither poison nor undef.
func (m *Machine) Defined(bits *term.Term) Lane {
	return Lane{Bits: bits, Poison: m.False, Undef: m.False}
}

// Undefined returns undef.
func (m *Machine) Undefined(width int) Lane {
	return Lane{Bits: m.Zero(width), Poison: m.False, Undef: m.True}
}

// Poisoned returns poison.
func (m *Machine) Poisoned(width int) Lane {
	return Lane{Bits: m.Zero(width), Poison: m.True, Undef: m.False}
}

// NoObject returns the Object of a null pointer.
func (m *Machine) NoObject() *term.Term { return m.Zero(ObjectBits) }

// IsUnusable returns the truth of a lane being poison or undef.
func (m *Machine) IsUnusable(x Lane) *term.Term { return m.Or(x.Poison, x.Undef) }

// Use returns the bits of a lane on which control or an address depends.
func (m *Machine) Use(x Lane, why string) *term.Term {
	m.World.UndefinedIf(m.IsUnusable(x), why)
	return x.Bits
}

// derived returns a result that is poison if any operand is. With an operand that is undef, a generous
// machine calls it undef, and any other has taken the operand's bits for its value.
func (m *Machine) derived(bits *term.Term, operands ...Lane) Lane {
	result := m.Defined(bits)
	for _, x := range operands {
		result.Poison = m.Or(result.Poison, x.Poison)
		if m.Generous {
			result.Undef = m.Or(result.Undef, x.Undef)
		}
	}
	return result
}

// poisonIf makes a result poison if a condition on its operands holds, as it might where one of them is undef.
func (m *Machine) poisonIf(x Lane, condition *term.Term) Lane {
	x.Poison = m.Or(x.Poison, condition)
	if m.Generous {
		x.Poison = m.Or(x.Poison, x.Undef)
	}
	return x
}

// Observed returns a lane whose bits are about to be looked at.
func (m *Machine) Observed(x Lane) Lane {
	if x.AnyNaN {
		x.AnyNaN, x.Undef = false, m.True
	}
	return x
}

// Choose returns x if the condition holds, and else y.
func (m *Machine) Choose(condition *term.Term, x, y Lane) Lane {
	switch {
	case condition == m.True, x == y:
		return x
	case condition == m.False:
		return y
	}
	choose := m.Ite
	if x.Object != nil && x.Bits.Width > 8 {
		choose = m.IteOfSums
	}
	result := Lane{
		Bits:   choose(condition, x.Bits, y.Bits),
		Poison: m.Ite(condition, x.Poison, y.Poison),
		Undef:  m.Ite(condition, x.Undef, y.Undef),
	}
	if x.Object != nil || y.Object != nil {
		result.Object = m.Ite(condition, m.objectOf(x), m.objectOf(y))
	}
	return result
}

func (m *Machine) objectOf(x Lane) *term.Term {
	if x.Object == nil {
		return m.NoObject()
	}
	return x.Object
}

// Refines returns the truth of is being one of the values that was allows.
func (m *Machine) Refines(was, is Lane) *term.Term {
	same := m.And(m.Not(is.Undef), m.Eq(was.Bits, is.Bits))
	if was.Object != nil && is.Object != nil {
		same = m.And(same, m.Eq(was.Object, is.Object))
	}
	return m.Or(was.Poison, m.And(m.Not(is.Poison), m.Or(was.Undef, same)))
}
