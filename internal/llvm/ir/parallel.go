package ir

import (
	"slices"
	"sync"

	"github.com/llspv/llspv/internal/base/parallel"
)

// InParallel works on some functions of m, on as many cores as pays. cost says how many instructions each is worth.
// It calls start for each worker, before any begins. A worker calls what that returned for each function that it takes.
//
// A worker gets a view of the module, which its function also has as its Module meanwhile. Through that it may ask
// for types, constants and sizes, and make instructions and metadata. It may not add globals, structs or kinds of
// attachment, nor look at another function's body. The IDs of what the views make depend on timing, so no output
// may depend on the order of IDs.
func (m *Module) InParallel(funcs []*Func, cost func(i int) int, start func(view *Module) (work func(i int))) {
	plan := parallel.NewPlan(len(funcs), cost)
	if plan.Workers == 1 {
		work := start(m)
		for i := range funcs {
			work(i)
		}
		return
	}
	shared := &sharedModule{whole: m}
	views, works := make([]*Module, plan.Workers), make([]func(int), plan.Workers)
	for worker := range views {
		views[worker] = shared.newView()
		works[worker] = start(views[worker])
	}
	defer m.join(views, funcs)
	plan.Run(func(worker, i int) {
		funcs[i].Module = views[worker]
		works[worker](i)
	})
}

// EachInParallel is InParallel for all of m's functions.
func (m *Module) EachInParallel(start func(view *Module) (work func(*Func))) {
	funcs := m.Funcs
	m.InParallel(funcs, m.costOfWalk, func(view *Module) func(int) {
		work := start(view)
		return func(i int) { work(funcs[i]) }
	})
}

// FuncsWith returns the functions that have an instruction which wanted selects, in order. It calls wanted on
// several cores, so that may only read.
func (m *Module) FuncsWith(wanted func(*Value) bool) []*Func {
	found := slices.Clone(m.Funcs)
	m.planWalk().Run(func(_, i int) {
		if !found[i].HasInst(wanted) {
			found[i] = nil
		}
	})
	return slices.DeleteFunc(found, func(f *Func) bool { return f == nil })
}

// InstsWith is FuncsWith for the instructions themselves. It returns a list for each of m.Funcs.
func (m *Module) InstsWith(wanted func(*Value) bool) [][]*Value {
	plan := m.planWalk()
	found := make([][]*Value, len(m.Funcs))
	lists := make([]listStore[*Value], plan.Workers)
	plan.Run(func(worker, i int) {
		for _, b := range m.Funcs[i].Blocks {
			for _, in := range b.Insts {
				if wanted(in) {
					lists[worker].add(in)
				}
			}
		}
		found[i] = lists[worker].finish()
	})
	return found
}

func (m *Module) planWalk() parallel.Plan { return parallel.NewPlan(len(m.Funcs), m.costOfWalk) }

func (m *Module) costOfWalk(i int) int { return 1 + m.Funcs[i].NumValues() }

// sharedModule is a module while it has views. Their tables of types and constants only cache its own.
type sharedModule struct {
	sync.Mutex
	whole *Module
}

func (s *sharedModule) newView() *Module {
	view := *s.whole
	view.shared, view.slabs, view.layout = s, slabs{}, nil
	view.types.literal, view.constants.all = internTable[Type]{}, internTable[Value]{}
	view.nodes = nodeTable{}
	return &view
}

// inWhole runs find on the module that m is a view of.
func inWhole[T any](m *Module, find func(whole *Module) T) T {
	m.shared.Lock()
	defer m.shared.Unlock()
	return find(m.shared.whole)
}

// join takes over what the views have made.
func (m *Module) join(views []*Module, funcs []*Func) {
	for _, f := range funcs {
		f.Module = m
	}
	for _, view := range views {
		m.nodes.listed = append(m.nodes.listed, view.nodes.listed...)
		m.Unaligned = m.Unaligned || view.Unaligned
	}
}
