package emit

import (
	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// localVariables writes the variables of the entry block, which SPIR-V wants before all else.
func (e *functionWriter) localVariables(entry *ir.Block) {
	for _, in := range entry.Insts {
		if in.Op != ir.Alloca {
			continue
		}
		e.Pos = in.Pos
		e.localCount++
		e.CheckLimit(build.MostLocals, e.localCount)
		e.layout.check(in.Elem, in)
		if isPlainAlloca(in) {
			typeID := e.typeID(in.Type)
			e.putVariable(&e.Code, typeID, e.id(in), spvbin.StorageClassFunction, in.Type, 0)
		} else {
			e.arrayVariable(in)
		}
	}
}

func isPlainAlloca(in *ir.Value) bool {
	count, ok := in.Args[0].Uint()
	return ok && count == 1 && in.Type.Space == ir.PrivateSpace
}

// arrayVariable writes the array behind an alloca whose count is a constant or a specialization constant.
func (e *functionWriter) arrayVariable(in *ir.Value) {
	var length word
	switch count := in.Args[0]; {
	case count.Op == ir.ConstInt:
		length = e.id(e.m.Number(e.m.IntType(e.env.PointerBits), max(count.Bits(), 1)))
	case e.isSpecConstant(count):
		length = e.specConstant(count)
	default:
		return
	}
	e.typeID(in.Type)
	array := e.internType(spvbin.OpTypeArray, e.typeID(in.Elem), length)
	id := e.NewID()
	pointer := e.internType(spvbin.OpTypePointer, word(spvbin.StorageClassFunction), array)
	e.Put(&e.Code, spvbin.OpVariable, pointer, id, word(spvbin.StorageClassFunction))
	e.align(id, in.Align)
	if e.arrays == nil {
		e.arrays = map[*ir.Value]word{}
	}
	e.arrays[in] = id
}

// alloca finishes what localVariables began.
func (e *functionWriter) alloca(in *ir.Value) {
	array, isArray := e.arrays[in]
	switch {
	case in.Type.Space != ir.PrivateSpace:
		e.refuseInstruction(in, "allocate in address space 0, and cast the pointer",
			"outside the private address space has no SPIR-V form")
	case isArray:
		e.result(in, spvbin.OpBitcast, array)
	case !isPlainAlloca(in) || e.block != e.f.Blocks[0]:
		e.variableLengthArray(in)
	default:
		e.alignVariable(e.id(in), in.Align)
	}
}

// alignVariable is align without the look-up of what the decoration needs, which slows code that is mostly variables.
func (e *functionWriter) alignVariable(id word, align ir.Align) {
	if align != 0 && !e.env.Logical {
		e.Put(&e.Decorations, spvbin.OpDecorate, id, word(spvbin.DecorationAlignment), alignment(align))
	}
}

func (e *functionWriter) load(in *ir.Value) {
	e.layout.check(in.Type, in.Args[0])
	e.args = e.appendAccess(append(e.args[:0], e.argument(in, 0)), in, in.Flags.Has(ir.Volatile), in.Align)
	e.result(in, spvbin.OpLoad, e.args...)
}

func (e *functionWriter) store(in *ir.Value) {
	e.checkWritable(in, in.Args[1])
	e.layout.check(in.Args[0].Type, in.Args[1])
	value := e.id(in.Args[0])
	e.args = e.appendAccess(append(e.args[:0], e.argument(in, 1), value), in, in.Flags.Has(ir.Volatile), in.Align)
	e.Put(&e.Code, spvbin.OpStore, e.args...)
}

func (e *functionWriter) checkWritable(in, pointer *ir.Value) {
	space := pointer.Type.Space
	if space == ir.ConstantSpace || space == ir.InputSpace {
		e.refuseInstruction(in, "keep what changes in the global, local or private address space",
			"writes to "+kernel.StorageClasses[space].String()+" memory, which is read-only")
	}
}

// appendAccess appends the memory operands of an instruction, if it has any.
func (e *functionWriter) appendAccess(operands []word, in *ir.Value, volatile bool, align ir.Align) []word {
	if in.Order() != ir.NotAtomic {
		e.refuseInstruction(in, "use a type that atomic operations take", "of this type cannot be atomic")
	}
	at := len(operands)
	operands = append(operands, 0)
	if volatile {
		operands[at] |= word(spvbin.MemoryAccessVolatile)
	}
	if align != 0 {
		operands[at] |= word(spvbin.MemoryAccessAligned)
		operands = append(operands, alignment(align))
	}
	if in.Meta() != nil {
		if in.Attached(ir.AttachNonTemporal) != nil {
			operands[at] |= word(spvbin.MemoryAccessNontemporal)
		}
		operands = e.appendAliasing(operands, at, in)
	}
	if operands[at] == 0 {
		return operands[:at]
	}
	return operands
}

// alignment returns an alignment as a literal; one past 32 bits implies the largest that fits.
func alignment(align ir.Align) word { return word(min(align.Bytes(), 1<<31)) }

// accessChains is indexed by whether the pointer is untyped, and then by whether it stays in bounds.
var accessChains = [2][2]spvbin.Op{
	{spvbin.OpPtrAccessChain, spvbin.OpInBoundsPtrAccessChain},
	{spvbin.OpUntypedPtrAccessChainKHR, spvbin.OpUntypedInBoundsPtrAccessChainKHR},
}

func (e *valueWriter) accessChain(v *ir.Value, operands []word) (spvbin.Op, []word) {
	e.layout.check(v.Elem, v.Args[0])
	e.CheckLimit(build.MostIndices, len(v.Args)-2)
	ops := accessChains[0]
	if e.isUntyped(v.Args[0].Type) || e.isUntyped(v.Type) {
		ops, operands = accessChains[1], append(operands, e.baseType(v.Elem))
	}
	if v.Flags.Has(ir.InBounds) {
		return ops[1], e.appendIDs(operands, v.Args)
	}
	return ops[0], e.appendIDs(operands, v.Args)
}

// copyMemory translates llvm.memcpy.
func (e *functionWriter) copyMemory(in *ir.Value) {
	args := in.CallArgs()
	if args[2].IsZero() {
		return // a size of constant zero is invalid
	}
	e.checkWritable(in, args[0])
	to, from, volatile := in.Attrs.OfParam(0).Align(), in.Attrs.OfParam(1).Align(), !args[3].IsZero()
	operands := e.appendIDs(e.args[:0], args[:3])
	if to != from && to != 0 && from != 0 && e.UseVersion(spvbin.Version14) {
		operands = e.appendAccess(e.appendAccess(operands, in, volatile, to), in, volatile, from)
	} else {
		operands = e.appendAccess(operands, in, volatile, min(to, from)) // one mask speaks for both pointers
	}
	e.Put(&e.Code, spvbin.OpCopyMemorySized, operands...)
}

// lifetime translates llvm.lifetime.start and end. Before LLVM 22 a size comes before the pointer.
func (e *functionWriter) lifetime(in *ir.Value) {
	args := in.CallArgs()
	pointer := args[len(args)-1]
	if pointer.Type.Space != ir.PrivateSpace {
		pointer = pointer.StripCasts()
	}
	if pointer.Type.Space != ir.PrivateSpace || !pointer.IsLocal() || e.opaqueOp(pointer.Type) != spvbin.OpNop {
		return // the marker only lets memory be reused
	}
	op, size := spvbin.OpLifetimeStop, word(0)
	if in.Intrinsic() == "llvm.lifetime.start" {
		op = spvbin.OpLifetimeStart
	}
	if pointer.Type.Elem.IsInt(8) && len(args) == 2 && args[0].Bits()>>31 == 0 { // only a pointer to bytes may have a size
		size = word(args[0].Bits())
	}
	e.Put(&e.Code, op, e.typedID(pointer), size)
}
