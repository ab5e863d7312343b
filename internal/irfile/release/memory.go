package release

import "github.com/llspv/llspv/internal/llvm/ir"

// fitMemory folds the places that the target lacks into those that held them, which never allows less.
func (c *converter) fitMemory(memory ir.Memory) (instead []ir.Attr, changed bool) {
	fitted := memory
	for _, place := range [...]ir.MemoryPlace{ir.TargetMem0, ir.TargetMem1} {
		// Input from before these places leaves them like the other memory.
		access, hidden := memory.At(place), fitted.At(ir.InaccessibleMem)
		if access != memory.At(ir.OtherMem) && c.lacks(ir.TargetMemSince) {
			fitted = fitted.With(ir.InaccessibleMem, hidden|access)
		}
	}
	errno, other := memory.At(ir.ErrnoMem), memory.At(ir.OtherMem)
	if errno != other && c.lacks(ir.ErrnoMemSince) {
		fitted = fitted.With(ir.OtherMem, errno|other).With(ir.ErrnoMem, errno|other)
	}
	if c.target < ir.TargetMemSince {
		fitted = withTargetMem(fitted, fitted.At(ir.OtherMem))
	}
	old, allowed := spellForerunners(withTargetMem(fitted, fitted.At(ir.OtherMem)))
	if withTargetMem(allowed, 0) != withTargetMem(fitted, 0) {
		c.lacks(ir.AttrMemory.Since())
	}
	if c.target < ir.AttrMemory.Since() {
		return old, true
	}
	return []ir.Attr{{Kind: ir.AttrMemory, Int: uint64(fitted)}}, fitted != memory
}

func withTargetMem(memory ir.Memory, access ir.Access) ir.Memory {
	return memory.With(ir.TargetMem0, access).With(ir.TargetMem1, access)
}

// spellForerunners returns the narrowest old attributes that allow memory, and all that they allow.
func spellForerunners(memory ir.Memory) (attrs []ir.Attr, allowed ir.Memory) {
	allowed = ir.Everywhere(ir.ReadWriteAccess)
	for _, group := range ir.Forerunners() {
		for _, old := range group {
			if memory&^old.Allows == 0 && allowed != 0 {
				attrs, allowed = append(attrs, ir.Attr{Kind: old.Kind}), allowed&old.Allows
				break
			}
		}
	}
	return attrs, allowed
}
