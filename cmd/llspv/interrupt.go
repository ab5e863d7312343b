package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"
)

// untidy is held for reading while temporary files exist. An interrupt waits for it, so that none is left behind.
var untidy sync.RWMutex

// watchInterrupts returns a context that an interrupt ends. Once all is tidy, the interrupt ends the program as it would have.
func watchInterrupts() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	untidy.Lock()
	go func() { // setting up starts threads, which takes as long as a small translation
		caught := make(chan os.Signal, 1)
		signal.Notify(caught, append(slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored),
			syscall.SIGTERM)...)
		untidy.Unlock()
		interrupt := <-caught
		cancel()
		untidy.Lock()
		signal.Stop(caught)
		self, err := os.FindProcess(os.Getpid())
		if err == nil && self.Signal(interrupt) == nil {
			time.Sleep(time.Second) // for it to arrive
		}
		os.Exit(130)
	}()
	return ctx
}
