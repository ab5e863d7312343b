package ir

import (
	"runtime"
	"sync"
)

// runs splits m.Funcs, in order, into runs of about equal work: one for each core, or fewer if they would be short.
func (m *Module) runs() [][]*Func {
	const leastValues, mostRuns = 8192, 8
	total := 0
	for _, f := range m.Funcs {
		total += f.NumValues()
	}
	count := max(min(total/leastValues, runtime.GOMAXPROCS(0), mostRuns), 1)
	runs, from, done := make([][]*Func, 0, count), 0, 0
	for i, f := range m.Funcs {
		done += f.NumValues()
		if len(runs)+1 < count && done >= total/count*(len(runs)+1) {
			runs, from = append(runs, m.Funcs[from:i+1]), i+1
		}
	}
	return append(runs, m.Funcs[from:])
}

// inParallel calls work for each index below n at once. Work may read a module, but not add to it.
// If any panic or bail out, the caller does so as the lowest of them did.
func inParallel(n int, work func(i int)) {
	if n == 1 {
		work(0)
		return
	}
	panics := make([]any, n)
	run := func(i int) {
		defer func() { panics[i] = recover() }()
		work(i)
	}
	var others sync.WaitGroup
	for i := 1; i < n; i++ {
		others.Go(func() { run(i) })
	}
	run(0)
	others.Wait()
	for _, p := range panics {
		if p != nil {
			panic(p)
		}
	}
}
