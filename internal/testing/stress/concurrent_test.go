package stress

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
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

func testdata(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// results runs some operations. It may be called from any goroutine.
func results(t *testing.T, ops []operation, in *inputs) (all [][]byte) {
	for _, op := range ops {
		output, err := op.run(t.Context(), in)
		if err != nil {
			t.Errorf("%s: %v", op.name, err)
		}
		all = append(all, output)
	}
	return all
}

func wantSame(t *testing.T, ops []operation, got, want [][]byte) {
	for i, op := range ops {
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
		text := testdata(t, "mixed.ll")
		var group sync.WaitGroup
		for i := range all {
			group.Go(func() { t.Run("caller", func(t *testing.T) { all[i] = results(t, operations, prepare(t, text)) }) })
		}
		group.Wait()
	})
	for i := 1; i < len(all) && !t.Failed(); i++ {
		wantSame(t, operations, all[i], all[0])
	}
}

// sameOnAnyNumberOfCores runs some operations on one core and on eight.
func sameOnAnyNumberOfCores(t *testing.T, ops []operation, in *inputs) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := results(t, ops, in)
	runtime.GOMAXPROCS(8)
	wantSame(t, ops, results(t, ops, in), want)
}

// The module is large enough for each stage that can to share its functions among goroutines.
func TestGoroutinesWithinOneModule(t *testing.T) {
	text, member := testdata(t, "members.ll"), testdata(t, "member.ll")
	for number := range 1000 {
		text = append(text, bytes.ReplaceAll(member, []byte("NUMBER"), []byte(strconv.Itoa(number)))...)
	}
	translations := slices.DeleteFunc(slices.Clone(operations), func(op operation) bool { return op.name == "diff" })
	sameOnAnyNumberOfCores(t, translations, prepare(t, text))
}

func TestSameBytesOnAnyNumberOfCores(t *testing.T) {
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) { sameOnAnyNumberOfCores(t, operations, prepare(t, s.text(100))) })
	}
	for _, name := range []string{"darktable.bc", "libclc.bc"} {
		t.Run(name, func(t *testing.T) { sameOnAnyNumberOfCores(t, operations, prepare(t, judge.Bench(t, name))) })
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
