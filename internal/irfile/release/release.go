// Package release knows how the IR differs between LLVM releases, other than in how files spell it.
//
// [Upgrade] brings what a reader found to the one form that passes expect.
// [Convert] rewrites a module to what one release can hold: it drops a hint that
// the release lacks, and rewrites or refuses anything else. [Oldest] asks
// Convert's questions without acting on them, so the two cannot disagree.
package release

import (
	"fmt"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/pointee"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// The releases that can be written.
const (
	First ir.Release = 14
	Last  ir.Release = 23
)

// converter fits a module to a release. When it surveys, the target is Last and its fit methods change nothing.
type converter struct {
	m         *ir.Module
	target    ir.Release
	surveying bool       // nothing is written, so nothing is refused
	newest    ir.Release // the most that any construct met so far needs

	function string // where the converter is, for messages
	pos      diag.Pos

	attrs       attrMapper
	constants   []constantState // by ID
	reshaped    []*ir.Func      // the intrinsics whose signatures changed, in module order
	numMetadata int             // how much there was at the start

	met           findings // by fit, so that the later steps can be skipped
	floatClasses  bool     // some list that attrs has mapped has the attribute nofpclass
	callBrResults bool     // the current function has a callbr with a result
}

// findings is a set of things that a module may have.
type findings uint8

const (
	anyExpression     findings = 1 << iota // a constant expression
	foreignMark                            // one with a flag that must go
	removedExpression                      // one that must become instructions
	mmxValue                               // an x86_mmx
	strayMarker                            // a lifetime marker with no size that is not on an alloca
	keyInstruction                         // a location in an atom group
)

func (c *converter) note(what findings, holds bool) {
	if holds {
		c.met |= what
	}
}

func (c *converter) has(what findings) bool { return c.met&what != 0 }

func newConverter(m *ir.Module, target ir.Release) *converter {
	c := &converter{m: m, target: target, newest: First, numMetadata: m.NumMetadata(),
		constants: make([]constantState, m.NumConstants())}
	c.attrs.change = c.fitAttrs
	return c
}

// Convert rewrites a verified module to what target can hold, with typed
// pointers or opaque ones, and sets m.Typed to say which.
func Convert(m *ir.Module, target ir.Release, typed bool) (err error) {
	if target < First || target > Last {
		return diag.Errorf(0, diag.BadOption, "cannot write for LLVM %d", target).
			Hint("use --llvm-version with %d to %d", First, Last)
	}
	defer diag.Catch(&err)
	c := newConverter(m, target)
	c.fit()
	c.convertConstants()
	c.convertCalls()
	overloads := c.findOverloads()
	if typed && !m.Typed {
		builtin.Hint(m)
	}
	c.convertTypes()
	m.Typed = typed
	if typed {
		c.hintIntrinsics()
		diag.Check(pointee.ApplyForLLVM(m))
	}
	c.renameIntrinsics(overloads)
	return nil
}

// Oldest returns the oldest release, from First on, that holds all of a verified module.
func Oldest(m *ir.Module) ir.Release {
	c := newConverter(m, Last)
	c.surveying = true
	c.fit()
	if !m.Typed && c.usesPointers() {
		c.lacks(ir.OpaquePointersSince)
	}
	for _, t := range m.Types() {
		c.lacks(t.Kind.Since())
	}
	for _, f := range m.Funcs {
		if f.Intrinsic != "" {
			c.lacks(max(f.Intrinsic.Since(), signatureSince(f), nameSince(f)))
		}
	}
	return c.newest
}

// fit drops or refuses what the target lacks, and notes the work left for the later steps.
func (c *converter) fit() {
	c.fitLayout()
	if c.m.AsmTargets != nil && c.lacks(ir.AsmPartsSince) {
		c.m.AsmTargets = nil
	}
	for g := range c.m.Globals() {
		c.fitGlobal(g)
	}
	c.fitFuncs()
	c.function = ""
	c.fitMetadata()
}

// fitFuncs fits the functions on several cores if they are large, each with a converter of its own.
func (c *converter) fitFuncs() {
	var others []*converter
	c.m.EachInParallel(func(view *ir.Module) func(*ir.Func) {
		if view == c.m {
			return c.fitFunc
		}
		own := newConverter(view, c.target)
		own.surveying, own.floatClasses, own.attrs.inherited = c.surveying, c.floatClasses, c.attrs.done
		others = append(others, own)
		return own.fitFunc
	})
	for _, own := range others {
		c.newest = max(c.newest, own.newest)
		c.met |= own.met
	}
}

// lacks reports whether the target is older than since, which the module is noted to need.
func (c *converter) lacks(since ir.Release) bool {
	c.newest = max(c.newest, since)
	return since > c.target
}

// require refuses the module if the target is older than since.
func (c *converter) require(since ir.Release, format string, args ...any) {
	if c.lacks(since) {
		diag.Bail(diag.New(c.pos, diagnostic.LLVMRelease, "LLVM %d has no %s", c.target, fmt.Sprintf(format, args...)).
			In(c.function).Hint("use --llvm-version=%d or later", since))
	}
}

// refuseRemoved refuses something that no release after last has.
func (c *converter) refuseRemoved(last ir.Release, what string) {
	if c.surveying {
		return
	}
	diag.Bail(diag.New(c.pos, diagnostic.LLVMRelease, "LLVM %d no longer has %s", c.target, what).
		In(c.function).Hint("use --llvm-version=%d or earlier", last))
}
