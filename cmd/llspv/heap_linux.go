package main

import (
	"runtime"
	"syscall"
)

// useHugePages has the next bytes of heap backed by huge pages, since faults on
// small ones take a third of a large run. It marks a block that it never
// touches and frees it, so that later allocations fall inside.
func useHugePages(bytes int) {
	_ = syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) // only advice: a kernel may decline
	runtime.GC()
}
