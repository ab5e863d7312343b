package stress

import (
	"context"
	"sync"
	"testing"
	"time"
)

// stopwatch is a context that finds the longest time for which nothing asked it.
type stopwatch struct {
	context.Context

	mutex   sync.Mutex
	last    time.Time
	longest time.Duration
}

func (s *stopwatch) Err() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := time.Now()
	s.longest, s.last = max(s.longest, now.Sub(s.last)), now
	return s.Context.Err()
}

// BenchmarkStopping gives, for each odd shape, the longest that a call may go on after its context has ended.
//
//	go test ./internal/testing/stress -run '^$' -bench Stopping -benchtime 1x
func BenchmarkStopping(b *testing.B) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			in := prepare(b, s.text(1))
			for _, op := range operations {
				watch := &stopwatch{Context: b.Context(), last: time.Now()}
				_, err := op.run(watch, in)
				if err != nil || watch.Err() != nil {
					b.Fatal(err)
				}
				b.ReportMetric(watch.longest.Seconds()*1000, op.name+"-ms")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
