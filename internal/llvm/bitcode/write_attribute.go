package bitcode

import (
	"encoding/binary"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// attrTable numbers attribute groups and lists by their contents, which it keeps packed as varints.
type attrTable struct {
	groups, lists numbering[string]
	listNumbers   map[*ir.AttrList]uint64
	packed        []byte
}

// attrsNumber returns a list's number, or 0 if it is empty. It leaves the record being built as it is.
func (w *writer) attrsNumber(list *ir.AttrList) uint64 {
	if list == nil {
		return 0
	}
	number, known := w.listNumbers[list]
	if known {
		return number
	}
	w.checkSurveyed()
	start := len(w.ops)
	w.addGroup(functionSlot, list.Fn)
	w.addGroup(0, list.Ret)
	for i, set := range list.Params {
		w.addGroup(uint64(i+1), set)
	}
	if len(w.ops) > start {
		number = w.numberOps(&w.lists, start)
	}
	if w.listNumbers == nil {
		w.listNumbers = map[*ir.AttrList]uint64{}
	}
	w.listNumbers[list] = number
	return number
}

// numberOps takes the operands from start on out of the record, and returns their number in a table.
func (w *writer) numberOps(table *numbering[string], start int) uint64 {
	w.packed = w.packed[:0]
	for _, n := range w.ops[start:] {
		w.packed = binary.AppendUvarint(w.packed, n)
	}
	w.ops = w.ops[:start]
	number := table.numbers[string(w.packed)]
	if number != 0 {
		return number
	}
	return table.of(string(w.packed))
}

func (w *writer) addGroup(slot uint64, set ir.AttrSet) {
	if len(set) == 0 {
		return
	}
	start := len(w.ops)
	w.add1(slot)
	for i := range set {
		w.addAttr(&set[i])
	}
	w.add1(w.numberOps(&w.groups, start))
}

func (w *writer) addAttr(a *ir.Attr) {
	kind := uint64(a.Kind)
	switch a.Kind.Form() {
	case ir.FlagForm:
		w.add(attrFlag, kind)
	case ir.IntForm:
		w.addIntAttr(a)
	case ir.TypeForm:
		w.add(attrType, kind, w.typeID(a.Type))
	case ir.RangeForm:
		w.add(attrRange, kind, uint64(a.Ranges[0].Bits))
		w.addInterval(a.Ranges[0])
	case ir.RangeListForm:
		w.add(attrRangeList, kind, uint64(len(a.Ranges)), uint64(a.Ranges[0].Bits))
		for _, bounds := range a.Ranges {
			w.addInterval(bounds)
		}
	case ir.StringForm:
		w.add1(attrKey + bit(a.Val != ""))
		w.addTerminated(a.Key)
		if a.Val != "" {
			w.addTerminated(a.Val)
		}
	}
}

func (w *writer) addTerminated(text string) {
	w.checkName(text)
	w.addText(text)
	w.add1(0)
}

func (w *writer) addIntAttr(a *ir.Attr) {
	const tableKindSince, deadBytesSince = 15, 23
	kind := uint64(a.Kind)
	switch {
	case a.Kind == ir.AttrMemory:
		w.add(attrInt, kind, w.memory(ir.Memory(a.Int)))
	case a.Kind == ir.AttrUWTable && w.target < tableKindSince,
		a.Kind == ir.AttrDeadOnReturn && w.target < deadBytesSince:
		w.add(attrFlag, kind)
	case a.Kind == ir.AttrDeadOnReturn && a.Int == 0:
		w.add(attrInt, kind, wholeObject)
	default:
		w.add(attrInt, kind, a.Int)
	}
}

// memory encodes a memory attribute, without the places that the target lacks.
func (w *writer) memory(effects ir.Memory) uint64 {
	if w.target >= ir.TargetMemSince {
		return (1+bit(w.target > ir.TargetMemSince))<<memoryVersionShift | uint64(effects)
	}
	effects = effects.With(ir.TargetMem0, ir.NoAccess).With(ir.TargetMem1, ir.NoAccess)
	if w.target >= ir.ErrnoMemSince {
		return 1<<memoryVersionShift | uint64(effects)
	}
	return uint64(effects.With(ir.ErrnoMem, effects.At(ir.OtherMem)).With(ir.OtherMem, ir.NoAccess))
}

func (w *writer) addInterval(bounds ir.Range) {
	if bounds.Bits <= 64 {
		w.add(rotate(uint64(signExtend(bounds.Low, bounds.Bits))), rotate(uint64(signExtend(bounds.High, bounds.Bits))))
		return
	}
	at := len(w.ops)
	w.add1(0)
	counts := w.addWide(bounds.Low) | w.addWide(bounds.High)<<32
	w.ops[at] = counts
}

func (w *writer) writeAttrs() {
	for i, group := range w.groups.keys {
		w.within(blockAttrGroups)
		w.add1(uint64(i + 1))
		w.emitPacked(attrGroup, group)
	}
	w.close(blockAttrGroups)
	for _, list := range w.lists.keys {
		w.within(blockAttrLists)
		w.emitPacked(attrList, list)
	}
	w.close(blockAttrLists)
}

func (w *writer) emitPacked(c code, packed string) {
	w.packed = append(w.packed[:0], packed...)
	for rest := w.packed; len(rest) > 0; {
		n, size := binary.Uvarint(rest)
		w.add1(n)
		rest = rest[size:]
	}
	w.emit(c)
}
