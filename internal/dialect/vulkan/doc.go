// Package vulkan holds the conventions by which LLVM IR describes a shader. It serves both directions.
//
// Stages, execution modes, built-in variables, storage classes, decorations and the instructions that only some
// stages have are rows in tables, each in its own file. The rest reads and writes what LLVM has no words for:
// an [Entry], the [Shape] of an interface variable, an [Expr] over specialization constants, the [Device]
// that a module was written for, and its [Memory] model. docs/reference/vulkan.md shows each in IR.
package vulkan
