// Package parallel shares a list of tasks among the cores. What comes of it, failure included, is what would
// have come of doing the tasks in order, as long as none depends on another.
package parallel

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// A cost counts instructions, or steps that take about as long.
const (
	batchCost   = 2048 // of the tasks that a worker takes at once
	workerCost  = 8192 // the least that pays for waking a core
	mostWorkers = 8
)

// Plan is how some tasks are shared out.
type Plan struct {
	Workers int   // at least one
	ends    []int // of each batch of tasks
}

// NewPlan plans the tasks from 0 to count.
func NewPlan(count int, cost func(task int) int) Plan {
	var plan Plan
	total, batch := 0, 0
	for task := range count {
		batch += cost(task)
		if batch >= batchCost || task == count-1 {
			plan.ends = append(plan.ends, task+1)
			total, batch = total+batch, 0
		}
	}
	plan.Workers = max(1, min(total/workerCost, len(plan.ends), runtime.GOMAXPROCS(0), mostWorkers))
	return plan
}

// Run calls do for each task, with the number of the worker whose it is. A worker does its tasks in rising order.
// If tasks panic or bail out, Run does as the first of them did.
func (p Plan) Run(do func(worker, task int)) {
	if p.Workers == 1 {
		for batch := range p.ends {
			p.runBatch(batch, 0, do)
		}
		return
	}
	r := &run{Plan: p, do: do, failedBatch: math.MaxInt}
	var others sync.WaitGroup
	for worker := 1; worker < p.Workers; worker++ {
		others.Go(func() { r.work(worker) })
	}
	r.work(0)
	others.Wait()
	if r.failure != nil {
		panic(r.failure)
	}
}

func (p Plan) runBatch(batch, worker int, do func(worker, task int)) {
	first := 0
	if batch > 0 {
		first = p.ends[batch-1]
	}
	for task := first; task < p.ends[batch]; task++ {
		do(worker, task)
	}
}

// run is a plan that several workers are carrying out.
type run struct {
	Plan
	do    func(worker, task int)
	taken atomic.Int64 // how many batches; they are taken in order, so all before a failed one will be done

	failing     sync.Mutex
	failedBatch int
	failure     any // what recover gave
}

func (r *run) work(worker int) {
	var batch int
	defer func() { r.fail(batch, recover()) }()
	for batch = r.take(); batch < len(r.ends); batch = r.take() {
		r.runBatch(batch, worker, r.do)
	}
}

func (r *run) take() int { return int(r.taken.Add(1) - 1) }

func (r *run) fail(batch int, failure any) {
	if failure == nil {
		return
	}
	r.taken.Store(int64(len(r.ends)))
	r.failing.Lock()
	defer r.failing.Unlock()
	if batch < r.failedBatch {
		r.failedBatch, r.failure = batch, failure
	}
}
