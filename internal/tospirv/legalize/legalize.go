// Package legalize holds the passes that rewrite an LLVM module until all of it has a direct
// form in SPIR-V, keeping its meaning. Package tospirv puts them in order.
//
// After them, i1 is only a truth value, and integers and vectors have sizes that SPIR-V or an enabled
// extension has. Atomics and most intrinsics are instruction calls (see package spvop). Function bodies
// hold no constant expressions, blocks follow their dominators, and allocas are in the entry block.
// What no pass can rewrite is left for the emitter to refuse.
//
// Each pass has a file that starts with its [Pass] and its trigger. selects.go is a short example.
package legalize
