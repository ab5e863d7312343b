// Libllspv is the C library that llspv.h declares. From the repository's root, this builds and installs it:
//
//	go run ./internal/tools/dist -prefix DIR
//
// exports.go moves data between C and Go, and calls.go does the work.
package main

// main is never called, but a library must be a main package.
func main() {}
