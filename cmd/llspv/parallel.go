package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/term"
)

// inParallel does n pieces of work on all cores, with a progress bar if
// standard error is a terminal. Each returns a function that reports on it;
// those run one at a time and in order. Once ctx has ended, no more start.
func inParallel(ctx context.Context, n int, work func(i int) (report func())) {
	if n == 1 {
		report := work(0)
		if ctx.Err() == nil {
			report()
		}
		return
	}
	type outcome struct {
		index  int
		report func()
	}
	var next atomic.Int64
	outcomes := make(chan outcome)
	for range min(n, runtime.GOMAXPROCS(0)) {
		go func() {
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				o := outcome{index: i}
				if ctx.Err() == nil {
					o.report = work(i)
				}
				outcomes <- o
			}
		}()
	}
	reports, reported := make([]func(), n), 0
	bar := progressBar{shown: term.IsTerminal(int(os.Stderr.Fd()))}
	for done := range n {
		bar.draw(done, n)
		o := <-outcomes
		bar.erase()
		for reports[o.index] = o.report; reported < n && reports[reported] != nil && ctx.Err() == nil; reported++ {
			reports[reported]()
			reports[reported] = nil
		}
	}
}

type progressBar struct{ shown bool }

func (b progressBar) draw(done, total int) {
	const width = 30
	filled := width * done / total
	if b.shown {
		fmt.Fprintf(os.Stderr, "[%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat(".", width-filled),
			done, total)
	}
}

func (b progressBar) erase() {
	if b.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
