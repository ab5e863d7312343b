package bitcode

import "github.com/llspv/llspv/internal/llvm/ir"

// typeTable numbers types, each after its parts unless those lead back to a struct.
type typeTable struct {
	types       []*ir.Type
	typeNumbers []int32 // by ID: 1 + the id in the file, 0 if unseen, or openStruct
}

const openStruct = -1

func (w *writer) typeID(t *ir.Type) uint64 {
	if int(t.ID) >= len(w.typeNumbers) || w.typeNumbers[t.ID] == 0 {
		w.addType(t)
	}
	return uint64(w.typeNumbers[t.ID] - 1)
}

func (w *writer) addType(t *ir.Type) {
	if *ir.ByID(&w.typeNumbers, t.ID) != 0 {
		return
	}
	w.checkSurveyed()
	plain := t.Plain()
	if !w.m.Typed && plain != t {
		w.addType(plain)
		w.typeNumbers[t.ID] = w.typeNumbers[plain.ID]
		return
	}
	if w.m.Typed && t.IsPointer() && t.Elem == nil {
		w.refuse("an opaque pointer among typed ones")
	}
	if t.Identified {
		w.typeNumbers[t.ID] = openStruct
	}
	if t.Elem != nil {
		w.addType(t.Elem)
	}
	for _, field := range t.Fields {
		w.addType(field)
	}
	if w.typeNumbers[t.ID] <= 0 { // a struct among the parts may have led back to t
		w.types = append(w.types, t)
		w.typeNumbers[t.ID] = int32(len(w.types))
	}
}

func (w *writer) addTypes(types []*ir.Type) {
	for _, t := range types {
		w.add1(w.typeID(t))
	}
}

func (w *writer) writeTypes() {
	w.enter(blockTypes)
	w.emit(typeCount, uint64(len(w.types)))
	for _, t := range w.types {
		if t.Name != "" {
			w.emitText(typeName, t.Name)
		}
		w.emit(w.typeRecord(t))
	}
	w.leave()
}

// typeRecord adds a type's operands and returns its code.
func (w *writer) typeRecord(t *ir.Type) code {
	switch t.Kind {
	case ir.IntKind:
		w.add1(uint64(t.Bits))
		return typeInt
	case ir.ByteKind:
		w.add1(uint64(t.Bits))
		return typeByte
	case ir.PointerKind:
		if t.Elem == nil {
			w.add1(uint64(t.Space))
			return typePointer
		}
		w.add(w.typeID(t.Elem), uint64(t.Space))
		return typeTypedPointer
	case ir.ArrayKind:
		w.add(t.Len, w.typeID(t.Elem))
		return typeArray
	case ir.VectorKind:
		w.add(t.Len, w.typeID(t.Elem))
		if t.Scalable {
			w.add1(1)
		}
		return typeVector
	case ir.FuncKind:
		w.add(bit(t.Variadic), w.typeID(t.Elem))
		w.addTypes(t.Fields)
		return typeFunc
	case ir.StructKind:
		w.add1(bit(t.Packed))
		w.addTypes(t.Fields)
		return codeIf(t.Opaque, typeOpaque, codeIf(t.Identified, typeStruct, typeLiteral))
	case ir.TargetKind:
		w.add1(uint64(len(t.Fields)))
		w.addTypes(t.Fields)
		for _, n := range t.Ints {
			w.add1(uint64(n))
		}
		return typeTarget
	default:
		return primitiveCodes[t.Kind]
	}
}
