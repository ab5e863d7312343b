package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// trigger says which instructions a pass wants. One walk of a function tries the triggers
// of all passes, and a pass never sees a function in which its own found nothing.
type trigger struct {
	// ops are those of the instructions. With none, any op will do, and there must be traits.
	ops []ir.Op
	// traits, unless empty, must meet those of the instruction. If the trigger
	// says nothing else, they may also be those of the function as a whole.
	traits traits
	// wants, unless nil, chooses among the instructions that are left. It may have only a view of the module.
	wants func(*Context, *ir.Value) bool
	// wantsSignature, unless nil, chooses functions for their type or attributes, also declarations.
	wantsSignature func(*Context, *ir.Func) bool
}

// onlyTraits reports whether the traits of a function tell if the trigger fires in it.
func (t *trigger) onlyTraits() bool { return t.ops == nil && t.wants == nil }

// triggerSet has a bit for each of a scanner's triggers.
type triggerSet uint64

// findings is what the walk of a function found.
type findings struct {
	traits traits // zero until the function is walked
	fired  triggerSet

	localCallees []*ir.Value // of each call to a function that only this module can name
}

// scanner holds what the walks have found, and their scratch space.
type scanner struct {
	triggers    []*trigger         // at most 64, by their bit
	byOp        [ir.NumOps][]uint8 // the bits of those that may fire on each op
	anyOp       []uint8            // the bits of those that may fire on any instruction with their traits
	found       []findings         // by the ID of a function
	hasFindings bool               // some function has been walked since all were forgotten
	lastPred    []uint32           // by the ID of a label: the serial of the last block seen to branch there
	serial      uint32             // counts the blocks walked, so that lastPred is never cleared

	recipes       []*recipe // by the ID of an intrinsic; see recipeOf
	exprs         []answer  // by the ID of a constant; see holdsExpression
	withFunctions []answer  // by the ID of a constant; see holdsFunction
}

// answer is a cached truth.
type answer uint8

const (
	unasked answer = iota
	no
	yes
)

// Forget has a function walked anew, or every function if f is nil.
func (s *scanner) Forget(f *ir.Func) {
	if f == nil {
		clear(s.found)
		s.hasFindings = false
		return
	}
	*ir.ByID(&s.found, f.ID) = findings{}
}

// watch has the walks try a trigger, and returns its bit.
func (s *scanner) watch(t *trigger) triggerSet {
	bit := slices.Index(s.triggers, t)
	if bit >= 0 {
		return 1 << bit
	}
	bit = len(s.triggers)
	if bit == 64 {
		panic("too many triggers for a triggerSet")
	}
	s.triggers = append(s.triggers, t)
	for _, op := range t.ops {
		s.byOp[op] = append(s.byOp[op], uint8(bit))
	}
	if t.ops == nil {
		s.anyOp = append(s.anyOp, uint8(bit))
	}
	s.Forget(nil)
	return 1 << bit
}

// firesIn returns the test of whether a trigger fires in a function.
func (c *Context) firesIn(t *trigger) func(*ir.Func) bool {
	if t.onlyTraits() {
		return func(f *ir.Func) bool { return c.findingsOf(f).traits&t.traits != 0 }
	}
	bit := c.watch(t)
	return func(f *ir.Func) bool { return c.findingsOf(f).fired&bit != 0 }
}

// firesOn reports whether a trigger wants an instruction.
func (c *Context) firesOn(t *trigger, in *ir.Value) bool {
	if t.ops != nil && !slices.Contains(t.ops, in.Op) {
		return false
	}
	if t.traits != 0 && c.traitsOfInst(in)&t.traits == 0 {
		return false
	}
	return t.wants == nil || t.wants(c, in)
}

func (c *Context) findingsOf(f *ir.Func) findings {
	if ir.ByID(&c.found, f.ID).traits == 0 {
		c.walk(f)
	}
	return c.found[f.ID]
}

// walk scans a function. If no findings are left, all will soon be wanted, and several cores scan all the functions.
func (c *Context) walk(f *ir.Func) {
	if c.hasFindings {
		c.found[f.ID] = c.scan(f)
		return
	}
	c.hasFindings = true
	for _, each := range c.Funcs {
		ir.ByID(&c.found, each.ID)
	}
	c.EachInParallel(func(view *ir.Module) func(*ir.Func) {
		own := c.forScanning(view)
		return func(each *ir.Func) { c.found[each.ID] = own.scan(each) }
	})
}

// forScanning returns a context for a view, which has c's triggers and nothing that they may change.
func (c *Context) forScanning(view *ir.Module) *Context {
	if view == c.Module {
		return c
	}
	driver := *c.Driver
	driver.Module = view
	return &Context{
		Driver: &driver, typeFacts: newTypeFacts(c.Env),
		scanner: scanner{triggers: c.triggers, byOp: c.byOp, anyOp: c.anyOp},
	}
}

func (c *Context) scan(f *ir.Func) findings {
	found := c.scanSignature(f)
	ir.ByID(&c.lastPred, int32(f.NumValues()))
	entry := c.serial + 1
	for i, b := range f.Blocks {
		c.serial++
		// If every block follows a predecessor, every block follows its dominators.
		if i > 0 && c.lastPred[b.ID] < entry {
			found.traits |= blocksOutOfOrder
		}
		for _, in := range b.Insts {
			if i > 0 && isStaticAlloca(in) {
				found.traits |= lateAlloca
			}
			if in.Op == ir.Call && in.Args[0].Op == ir.Function && in.Args[0].Func().Linkage.IsLocal() {
				found.localCallees = append(found.localCallees, in.Args[0])
			}
			own := c.traitsOfInst(in)
			found.traits |= own
			found.fired = c.try(c.byOp[in.Op], in, own, found.fired)
			if own != known {
				found.fired = c.try(c.anyOp, in, own, found.fired)
			}
		}
		for next := range b.Succs() {
			c.lastPred[next.ID] = c.serial
		}
	}
	return found
}

func (c *Context) scanSignature(f *ir.Func) findings {
	found := findings{traits: known}
	if f.Intrinsic != "" {
		return found
	}
	found.traits |= c.traitsOf(f.Elem)
	for bit, t := range c.triggers {
		if t.wantsSignature != nil && t.wantsSignature(c, f) {
			found.fired |= 1 << bit
		}
	}
	return found
}

// try adds to fired those of some triggers that want an instruction with these traits.
func (c *Context) try(bits []uint8, in *ir.Value, own traits, fired triggerSet) triggerSet {
	for _, bit := range bits {
		t := c.triggers[bit]
		if t.traits != 0 && own&t.traits == 0 {
			continue
		}
		if t.wants == nil || t.wants(c, in) {
			fired |= 1 << bit
		}
	}
	return fired
}

// traitsOfInst returns the traits of an instruction's result and operands, and of the values that a debug record shows.
func (c *Context) traitsOfInst(in *ir.Value) traits {
	own := c.traitsOf(in.Type)
	for i, arg := range in.Args {
		own |= c.traitsOf(arg.Type)
		switch {
		case arg.IsConstExpr(), arg.Op == ir.ConstAggregate, arg.Op == ir.Function && (i > 0 || in.Op != ir.Call):
			own |= compoundOperand
		case arg.Op == ir.MetadataValue && i == 1:
			own |= c.traitsOfRecord(in)
		}
	}
	if in.Op == ir.Call && in.Args[0].Op != ir.Function {
		own |= indirectCall
	}
	return own
}

func (c *Context) traitsOfRecord(in *ir.Value) (own traits) {
	if !in.Intrinsic().IsDebug() {
		return 0
	}
	c.MapOperands(in, func(v *ir.Value) *ir.Value {
		own |= c.traitsOf(v.Type) & oddType
		if isShownExpression(in, v) {
			own |= compoundOperand | shownExpression
		}
		return v
	})
	return own
}
