package bitcode

import (
	"math/big"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// hasComputedSize reports whether md's record must give its sizes as metadata.
func hasComputedSize(md *ir.Metadata) bool {
	return debugLayouts[md.Kind].sizeRef != 0 && (md.Ref(ir.FieldSize) != nil || md.Ref(ir.FieldOffset) != nil)
}

// sizeNode returns a size or an offset as metadata.
func (w *writer) sizeNode(md *ir.Metadata, field ir.Field) *ir.Metadata {
	computed := md.Ref(field)
	if computed != nil || md.Int(field) == 0 {
		return computed
	}
	wrapper := w.m.MDValue(w.m.Number(w.m.I64, md.Int(field)))
	w.open(wrapper)
	return wrapper
}

// addSizes numbers the constants that stand beside a computed size.
func (w *writer) addSizes(md *ir.Metadata) {
	if hasComputedSize(md) {
		w.sizeNode(md, ir.FieldSize)
		w.sizeNode(md, ir.FieldOffset)
	}
}

func (w *writer) writeDebugNode(md *ir.Metadata) {
	layout, sizeIsRef := &debugLayouts[md.Kind], hasComputedSize(md)
	first := layout.version | bit(md.Distinct)
	for _, field := range layout.flag {
		first |= md.Int(field) << 1
	}
	if sizeIsRef {
		first |= layout.sizeRef
	}
	w.add1(first)
	if md.Kind == ir.DIEnumerator {
		width, pattern := twosComplement(md.Big(ir.FieldValue), md.Int(ir.FieldIsUnsigned) == 0)
		w.add(width, w.nodeNumber(md.Ref(ir.FieldName)))
		w.addWide(pattern)
	}
	for _, field := range layout.fields {
		if field >= ir.NumFields {
			w.addPacked(md, field)
			continue
		}
		spec := md.Kind.Spec(field)
		if ir.Release(spec.Since) <= w.target {
			w.addField(md, spec, sizeIsRef)
		}
	}
	w.emit(layout.code)
}

// twosComplement returns a width that holds n, and its bit pattern in that width.
func twosComplement(n *big.Int, signed bool) (width uint64, pattern *big.Int) {
	if n.Sign() >= 0 {
		return max(uint64(n.BitLen())+bit(signed), 64), n
	}
	width = max(uint64(new(big.Int).Not(n).BitLen())+1, 64)
	return width, n.Add(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
}

func (w *writer) addField(md *ir.Metadata, spec *ir.FieldSpec, sizeIsRef bool) {
	switch {
	case spec.Class == ir.ListClass:
		w.addNodeNumbers(md.Ops[spec.Op:])
	case spec.Class == ir.WideClass:
		width, pattern := twosComplement(md.Big(spec.Field), md.Int(ir.FieldEncoding) == signedFixed)
		at := len(w.ops)
		w.add1(width)
		words := w.addWide(pattern)
		w.ops[at] |= words << 32
	case spec.Class == ir.SizeClass && sizeIsRef:
		w.add1(w.nodeNumber(w.sizeNode(md, spec.Field)))
	case spec.Field == ir.FieldSource && md.Ops[spec.Op] == nil: // older releases tell its absence by the record's length
	case !spec.Class.InInts():
		w.add1(w.nodeNumber(md.Ops[spec.Op]))
	case spec.Field == ir.FieldDWARFAddressSpace:
		w.add1(md.IntAt(spec) + 1)
	case spec.Field == ir.FieldEnumKind:
		w.add1(md.IntAt(spec) & noEnumKind)
	default:
		w.add1(md.IntAt(spec))
	}
}

func (w *writer) addPacked(md *ir.Metadata, operand ir.Field) {
	var n uint64
	switch operand {
	case localScopeOperand:
		n = w.nodeID(w.scopeOf(md))
	case languageOperand:
		n = md.Int(ir.FieldLanguage)
		if md.Int(ir.FieldSourceLanguageName) != 0 {
			n = namedLanguage | md.Int(ir.FieldSourceLanguageName)
		}
	case ptrAuthOperand:
		if ir.Release(md.Kind.Spec(ir.FieldPtrAuthKey).Since) > w.target {
			return
		}
		for _, part := range ptrAuthFields {
			n |= md.Int(part.field) << part.shift
		}
	}
	w.add1(n)
}

func (w *writer) scopeOf(loc *ir.Metadata) *ir.Metadata {
	scope := loc.Ref(ir.FieldScope)
	if scope == nil || loc.Kind != ir.DILocation {
		w.refuse("a debug location that is no DILocation with a scope")
	}
	return scope
}

// writeLoc gives the last instruction its location.
func (w *writer) writeLoc(loc *ir.Metadata) {
	at := loc.Location()
	if at.Scope == nil {
		w.scopeOf(loc) // refuses it
	}
	w.add(uint64(at.Line), uint64(at.Column), w.nodeNumber(at.Scope), w.nodeNumber(at.InlinedAt),
		bit(at.IsImplicitCode))
	if at.AtomGroup != 0 || at.AtomRank != 0 {
		w.add(at.AtomGroup, uint64(at.AtomRank))
	}
	w.emit(funcLoc)
}

// recordFor returns the debug record that stands for calls to f in the target, or nil.
func (w *writer) recordFor(f *ir.Func) *debugRecord {
	if f == nil || f.Intrinsic == "" || w.target < ir.DebugRecordsSince {
		return nil
	}
	for i := range debugRecords {
		if debugRecords[i].intrinsic == f.Intrinsic {
			return &debugRecords[i]
		}
	}
	return nil
}

func (w *writer) recordOf(in *ir.Value) *debugRecord {
	if in.Op != ir.Call || in.Args[0].Op != ir.Function {
		return nil
	}
	return w.recordFor(in.Args[0].Func())
}

// simpleValue returns the value of a dbg.value if the record can name it directly, as one of the first count values.
func (w *writer) simpleValue(call *ir.Value, count uint32) *ir.Value {
	record := w.recordOf(call)
	if record == nil || record.code != debugValue || len(call.Args) < 2 {
		return nil
	}
	md := call.Args[1].Metadata()
	if md != nil && md.Kind == ir.MDValue && md.Value().IsLocal() && w.localIDs[md.Value().ID] < count {
		return md.Value()
	}
	return nil
}

// writeDebugRecord follows the instruction that the call stood before. count values came before the call.
func (w *writer) writeDebugRecord(call *ir.Value, count uint32) {
	w.pos = call.Pos
	record, simple := w.recordOf(call), w.simpleValue(call, count)
	w.scopeOf(call.Loc)
	if len(call.Args) != 1+len(record.args) {
		w.refuse("a call to %s with %d arguments", record.intrinsic, len(call.Args)-1)
	}
	w.add1(w.nodeID(call.Loc))
	for _, arg := range record.args {
		md := call.Args[1+arg].Metadata()
		switch {
		case md == nil:
			w.refuse("a call to %s with an argument that is not metadata", record.intrinsic)
		case arg == 0 && simple != nil:
			w.addOperand(simple)
		default:
			w.add1(w.nodeID(md))
		}
	}
	if simple != nil {
		w.emit(debugSimpleValue)
	} else {
		w.emit(record.code)
	}
}
