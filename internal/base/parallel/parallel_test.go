package parallel

import (
	"runtime"
	"slices"
	"testing"
)

func costly(int) int { return batchCost / 3 }

func TestEachTaskRunsOnceAndInOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, count := range []int{0, 1, 7, 1000} {
		plan := NewPlan(count, costly)
		done := make([][]int, plan.Workers)
		plan.Run(func(worker, task int) { done[worker] = append(done[worker], task) })
		for worker, tasks := range done {
			if !slices.IsSorted(tasks) {
				t.Errorf("worker %d did %v", worker, tasks)
			}
		}
		all := slices.Concat(done...)
		slices.Sort(all)
		if len(all) != count || len(slices.Compact(all)) != count {
			t.Errorf("of %d tasks, these ran: %v", count, all)
		}
	}
}

func TestLittleWorkStaysOnOneCore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	few, many := NewPlan(3, costly), NewPlan(1000, costly)
	if few.Workers != 1 || many.Workers != 4 {
		t.Errorf("3 tasks have %d workers, and 1000 have %d", few.Workers, many.Workers)
	}
}

func TestTheFirstFailureCountsThoughALaterOneComesSooner(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const early, late = 10, 500
	lateHasFailed := make(chan struct{})
	defer func() {
		failure := recover()
		if failure != early {
			t.Errorf("the failure is that of task %v", failure)
		}
	}()
	NewPlan(1000, costly).Run(func(_, task int) {
		switch task {
		case early:
			<-lateHasFailed
			panic(task)
		case late:
			defer close(lateHasFailed)
			panic(task)
		}
	})
}
