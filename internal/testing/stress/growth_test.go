//go:build unix

package stress

import (
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"testing"
	"time"
)

// cpuTime is that of all threads. Unlike the clock, it does not count other programs.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measure returns the least CPU time of some runs, and the bytes that one allocates. As in the command,
// each starts on fresh pages and puts off collection; else the small module would run in the large one's warm heap.
func (op operation) measure(b *testing.B, in *inputs, runs int) (seconds, bytes float64) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(4 << 30))
	var before, after runtime.MemStats
	seconds = math.Inf(1)
	for range runs {
		debug.FreeOSMemory()
		runtime.ReadMemStats(&before)
		start := cpuTime()
		_, err := op.run(b.Context(), in)
		if err != nil {
			b.Fatal(err)
		}
		seconds = min(seconds, (cpuTime() - start).Seconds())
		runtime.ReadMemStats(&after)
	}
	return seconds, float64(after.TotalAlloc - before.TotalAlloc)
}

// BenchmarkGrowth gives the cost of each shape, and how many times that of one a tenth its size it is. Linear growth gives 10.
//
//	go test ./internal/testing/stress -run '^$' -bench Growth -benchtime 1x
func BenchmarkGrowth(b *testing.B) {
	for _, s := range shapes {
		var once sync.Once
		var tenth, full *inputs
		for _, op := range operations {
			b.Run(s.name+"/"+op.name, func(b *testing.B) {
				once.Do(func() { tenth, full = prepare(b, s.text(10)), prepare(b, s.text(1)) })
				if full == nil {
					b.FailNow() // the first operation said why
				}
				smallTime, smallBytes := op.measure(b, tenth, 3*b.N)
				seconds, bytes := op.measure(b, full, 2*b.N)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(seconds*1000, "cpu-ms/op")
				b.ReportMetric(bytes/(1<<20), "MiB/op")
				b.ReportMetric(seconds/smallTime, "x-time")
				b.ReportMetric(bytes/smallBytes, "x-memory")
			})
		}
	}
}
