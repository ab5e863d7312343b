package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// annotations holds what the llvm.*.annotation intrinsics and llvm.global.annotations share.
type annotations struct {
	texts   map[string]*ir.Value
	globals []*ir.Value // the entries of llvm.global.annotations
}

const metadataSection = "llvm.metadata"

// annotationsOf returns the texts that the decorations of an id, or of one of its members, become.
func (t *translator) annotationsOf(e entry, member int32) (texts []string) {
	var hardware []decoration
	for l := range t.linksOf(e) {
		if l.Member != member {
			continue
		}
		d := t.decode(l)
		switch {
		case d.kind == spvbin.DecorationUserSemantic:
			text, _ := t.text(d.words)
			texts = append(texts, text)
		case isAnnotation(d.kind):
			hardware = append(hardware, d)
		}
	}
	if hardware != nil {
		texts = append([]string{t.hardwareAnnotation(hardware)}, texts...)
	}
	return texts
}

// annotationText returns the address of a constant that holds a text.
func (t *translator) annotationText(text string) *ir.Value {
	if t.annotations.texts[text] == nil {
		if t.annotations.texts == nil {
			t.annotations.texts = map[string]*ir.Value{}
		}
		t.annotations.texts[text] = t.newText(text)
	}
	return t.annotations.texts[text]
}

func (t *translator) newText(text string) *ir.Value {
	g := t.m.NewGlobal(ir.GlobalVar, "", t.m.Array(t.m.I8, uint64(len(text)+1)), 0)
	g.Init, g.Constant, g.Section = t.m.Data(g.Elem, text+"\x00"), true, metadataSection
	g.Linkage, g.UnnamedAddr = ir.Private, ir.GloballyUnnamed
	if !t.typed {
		return &g.Value
	}
	start := []*ir.Value{&g.Value, t.m.Int32(0), t.m.Int32(0)}
	return t.m.Expr(ir.Value{Op: ir.GetElementPtr, Flags: ir.InBounds, Type: t.m.PointerTo(t.m.I8, 0), Elem: g.Elem,
		Args: start})
}

// annotationArguments adds the file, the line and the text's own arguments, none of which SPIR-V keeps.
func (t *translator) annotationArguments(v, text *ir.Value) []*ir.Value {
	const firstWithPoisonArguments = 21
	unknown, pointer := t.m.Undef, t.m.PointerTo(t.m.I8, 0)
	if t.release >= firstWithPoisonArguments {
		unknown = t.m.Poison
	}
	return []*ir.Value{v, text, unknown(pointer), unknown(t.m.I32), unknown(pointer)}
}

// annotate annotates a pointer, and returns the value that then stands for it.
func (t *translator) annotate(e entry, v *ir.Value) *ir.Value {
	if !v.Type.IsPointer() || v.Op == ir.Phi {
		return v
	}
	for _, text := range t.annotationsOf(e, index.Whole) {
		if v.StripCasts().Op == ir.Alloca {
			pointer, address := t.bytePointer(v), t.annotationText(text)
			t.intrinsic("llvm.var.annotation", t.m.Void, []*ir.Type{pointer.Type, address.Type},
				t.annotationArguments(pointer, address)...)
		} else {
			v = t.annotatePointer(v, t.annotationText(text))
		}
	}
	return v
}

func (t *translator) annotatePointer(v, text *ir.Value) *ir.Value {
	pointer := v
	if v.Type.Elem == nil || !v.Type.Elem.IsInteger() {
		pointer = t.bytePointer(v)
	}
	call := t.intrinsic("llvm.ptr.annotation", pointer.Type, []*ir.Type{pointer.Type, text.Type},
		t.annotationArguments(pointer, text)...)
	return t.b.Cast(ir.BitCast, call, v.Type)
}

// annotateMembers annotates the members of a variable that its struct type decorates.
func (t *translator) annotateMembers(slot *ir.Value, def spvbin.Inst) {
	if slot.Elem.Kind != ir.StructKind {
		return
	}
	typeID := def.Operands[len(def.Operands)-1]
	if def.Op == spvbin.OpVariable {
		typeID = t.expect(def.Operands[0], spvbin.OpTypePointer).Operands[2]
	} else if len(def.Operands) > 3 {
		typeID = def.Operands[3]
	}
	e := t.entry(spvbin.ID(typeID))
	var members []int32
	for l := range t.linksOf(e) {
		t.expand(1)
		if l.Member >= 0 && int(l.Member) < len(slot.Elem.Fields) && t.decode(l).kind != spvbin.DecorationOffset {
			members = append(members, l.Member)
		}
	}
	slices.Sort(members)
	for _, member := range slices.Compact(members) {
		t.expand(uint64(len(members)))
		texts := t.annotationsOf(e, member)
		if texts != nil {
			address := t.b.GEP(ir.InBounds, slot.Elem, slot, t.m.Int32(0), t.m.Int32(int(member)))
			for _, text := range texts {
				address = t.annotatePointer(address, t.annotationText(text))
			}
		}
	}
}

func (t *translator) annotateGlobal(e entry, g *ir.Global) {
	for _, text := range t.annotationsOf(e, index.Whole) {
		fields := t.annotationArguments(t.retyped(&g.Value, t.m.PointerTo(t.m.I8, 0)), t.newText(text))
		pointer := fields[2].Type
		record := t.m.Struct(false, pointer, pointer, pointer, t.m.I32, pointer)
		t.annotations.globals = append(t.annotations.globals, t.m.Aggregate(record, fields))
	}
}

func (t *translator) addGlobalAnnotations() {
	entries := t.annotations.globals
	if entries != nil {
		g := t.m.NewGlobal(ir.GlobalVar, "llvm.global.annotations", t.m.Array(entries[0].Type, uint64(len(entries))), 0)
		g.Init, g.Linkage, g.Section = t.m.Aggregate(g.Elem, entries), ir.Appending, metadataSection
	}
}
