package main

import (
	"os"
	"syscall"
)

// reserve allots a new file's blocks at once. Otherwise ext4 does it, slowly, when the file replaces another.
func reserve(file *os.File, size int64) {
	_ = syscall.Fallocate(int(file.Fd()), 0, 0, size) // if there is no room, the write says so
}
