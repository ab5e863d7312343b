package compare

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel does n pieces of work on all cores, and tells of its progress. A panic, such as that of
// diag.Bail, goes on in the caller.
func (c *comparison) inParallel(n int, work func(i int)) {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		lock    sync.Mutex // guards the two below, and the calls of progress
		done    int
		failure any
	)
	if n > 0 {
		c.progress(0, n)
	}
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				caught := recover()
				if caught != nil {
					next.Store(int64(n))
					lock.Lock()
					defer lock.Unlock()
					failure = caught
				}
			}()
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				work(i)
				lock.Lock()
				done++
				c.progress(done, n)
				lock.Unlock()
			}
		})
	}
	workers.Wait()
	if failure != nil {
		panic(failure)
	}
}
