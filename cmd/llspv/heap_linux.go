package main

import (
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"
)

// Faults on fresh memory take a third of a run. All here is only advice, which a kernel may decline.

// useHugePages has the next bytes of heap backed by huge pages. It marks a block that it never
// touches and frees it, so that later allocations fall inside.
func useHugePages(bytes int) {
	_ = syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE)
	debug.FreeOSMemory() // unlike a mere collection, it tells the runtime that the block needs no clearing
}

// faultAhead has another core map the next bytes of heap before they are needed. It changes no byte.
func faultAhead(bytes int) {
	const (
		populateWrite = 23       // MADV_POPULATE_WRITE
		ownSpan       = 40 << 10 // an object this large comes from the end of the heap
		step          = 2 << 20  // so that the kernel's lock is never held for long
	)
	if runtime.GOMAXPROCS(0) == 1 {
		return
	}
	marker = make([]byte, ownSpan)
	start := uintptr(unsafe.Pointer(unsafe.SliceData(marker)))
	go func() {
		for done := 0; done < bytes; done += step {
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start+uintptr(done), uintptr(min(step, bytes-done)),
				populateWrite)
		}
	}()
}

// marker is global so that it is on the heap.
var marker []byte
