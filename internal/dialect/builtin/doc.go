// Package builtin maps between function calls and the SPIR-V instructions that
// LLVM has no counterpart for.
//
// [Lower] turns calls to OpenCL C builtins and to __spirv_* declarations into
// instruction calls: calls to a declaration that [spvop.Resolve] knows, whose arguments
// are the instruction's operands in SPIR-V order, with literals as integer
// constants. [Raiser] goes the other way. One table of rows serves both: row.go
// explains it, and each family of builtins has a file. Only a declaration can be a
// builtin, and only if its type fits a row.
//
// [Check] holds an instruction call to the types that rules.go gives its instruction.
// [Opaque] is an image or another handle, in each of its spellings.
package builtin
