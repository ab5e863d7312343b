// Package ir is LLVM IR in memory: all of the language, for every release.
// Package llvm reads it from files and writes it back.
//
// # Values
//
// One struct, [Value], is every instruction, constant, parameter, block label
// and global. [Op] says which it is, and lists the Args and fields of each. A
// [Module] makes and interns types and constants, so equal ones are one pointer
// and never change. A [Builder] adds instructions.
//
// There are no use lists and no parent links. A pass keeps side facts in slices
// indexed by ID ([ByID]), and replaces values in one sweep: [Func.Expand],
// [Func.Replace] or [Module.ReplaceConstants]. Local values are numbered in
// their function, and constants and globals in the module, so ask
// [Value.IsLocal] before using an ID. This turns x - y into x + -y:
//
//	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
//		if in.Op != ir.FSub {
//			return in
//		}
//		return b.Binary(ir.FAdd, in.Args[0], b.Inst(ir.FNeg, in.Type, in.Args[1]))
//	})
//
// A constant expression has the Op of its instruction; [Value.IsInst] tells them apart.
//
// # Pointers
//
// No meaning depends on what a pointer type points to. It may still carry a
// pointee as a hint, so that typed input comes back typed. Compare types with
// [Same], which ignores hints; a pass may freely mix hinted and plain pointers.
//
// # Releases
//
// The IR is a superset of the releases. Readers keep what the input said and
// only settle spellings: the memory and captures attributes take their newest
// form, and a debug record is a call to its llvm.dbg intrinsic. Package release
// does the rest. The fields of a debug node are placed by a schema, and are
// reached with [Metadata.Ref], [Metadata.Int] and their like.
//
// # Analyses
//
// [Verify] checks the rules of the language, which all other code relies on.
// [NewGraph] finds predecessors and dominators, and [Module.Layout] gives sizes.
//
// Several goroutines may read a Module, but to ask for a type, a constant or a size changes it.
// [Module.InParallel] gives each a view through which it may.
package ir
