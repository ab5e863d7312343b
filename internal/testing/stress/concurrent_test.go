package stress

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
)

func example(t *testing.T) *inputs {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "..", "examples", "saxpy.ll"))
	if err != nil {
		t.Fatal(err)
	}
	return prepare(t, text)
}

// results runs every operation. It may be called from any goroutine.
func results(t *testing.T, in *inputs) (all [][]byte) {
	for _, op := range operations {
		output, err := op.run(t.Context(), in)
		if err != nil {
			t.Errorf("%s: %v", op.name, err)
		}
		all = append(all, output)
	}
	return all
}

func wantSame(t *testing.T, got, want [][]byte) {
	for i, op := range operations {
		if !bytes.Equal(got[i], want[i]) {
			t.Errorf("%s gave other bytes", op.name)
		}
	}
}

// This comes first, so that under -race the goroutines also meet in the tables that are built on first use.
func TestManyGoroutines(t *testing.T) {
	var all [16][][]byte
	t.Run("at once", func(t *testing.T) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
		text, err := os.ReadFile(filepath.Join("testdata", "mixed.ll"))
		if err != nil {
			t.Fatal(err)
		}
		var group sync.WaitGroup
		for i := range all {
			group.Go(func() { t.Run("caller", func(t *testing.T) { all[i] = results(t, prepare(t, text)) }) })
		}
		group.Wait()
	})
	for i := 1; i < len(all) && !t.Failed(); i++ {
		wantSame(t, all[i], all[0])
	}
}

func TestSameBytesOnAnyNumberOfCores(t *testing.T) {
	check := func(t *testing.T, in *inputs) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		want := results(t, in)
		runtime.GOMAXPROCS(8)
		wantSame(t, results(t, in), want)
	}
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) { check(t, prepare(t, s.text(100))) })
	}
	for _, name := range []string{"darktable.bc", "libclc.bc"} {
		t.Run(name, func(t *testing.T) { check(t, prepare(t, judge.Bench(t, name))) })
	}
}

// countdown is a context that ends when it has been asked some number of times.
type countdown struct {
	context.Context

	left   atomic.Int64
	cancel func()
}

func newCountdown(parent context.Context, polls int64) *countdown {
	c := &countdown{}
	c.Context, c.cancel = context.WithCancel(parent)
	c.left.Store(polls)
	return c
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func (op operation) polls(t *testing.T, in *inputs) int64 {
	t.Helper()
	const never = 1 << 60
	ctx := newCountdown(t.Context(), never)
	_, err := op.run(ctx, in)
	if err != nil {
		t.Fatal(err)
	}
	return never - ctx.left.Load()
}

func TestEndedContextStopsEveryStage(t *testing.T) {
	in := example(t)
	for _, op := range operations {
		for polls := range max(1, op.polls(t, in)) {
			_, err := op.run(newCountdown(t.Context(), polls), in)
			if !errors.Is(err, context.Canceled) {
				t.Errorf("%s with a context that ends at poll %d: got %v", op.name, polls, err)
			}
		}
	}
}

// A call that does not ask at least once for each function would be slow to stop.
func TestLongWorkPollsTheContext(t *testing.T) {
	const functions = 2000
	in := prepare(t, shape{size: functions, write: manyFunctions}.text(1))
	for _, op := range operations {
		polls := op.polls(t, in)
		if polls < functions {
			t.Errorf("%s asked %d times in %d functions", op.name, polls, functions)
		}
	}
}
