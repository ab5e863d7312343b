package tollvm

import (
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
	"github.com/llspv/llspv/spvbin"
)

// restoreAuxData gives functions and variables the attributes and metadata that NonSemantic.AuxData holds.
func (t *translator) restoreAuxData() {
	if !t.opts.AuxData && !t.isForAMD() { // AMD's compiler needs each function's target features
		return
	}
	for _, t.at = range t.extInsts {
		if t.setOf(t.at) != spvbin.SetAuxData {
			continue
		}
		words := t.at.Operands[4:]
		t.need(words, 2)
		target := t.defined(words[0]).value
		if target == nil || !target.IsGlobal() { // it became an intrinsic or a sampler
			continue
		}
		g := target.Global()
		switch spvbin.AuxDataOp(t.at.Operands[3]) {
		case spvbin.AuxDataFunctionAttribute, spvbin.AuxDataGlobalVariableAttribute:
			t.restoreAttribute(g, words[1:])
		case spvbin.AuxDataFunctionMetadata, spvbin.AuxDataGlobalVariableMetadata:
			t.restoreMetadata(g, t.stringOf(words[1]), words[2:])
		}
	}
}

func (t *translator) restoreAttribute(g *ir.Global, words []uint32) {
	attr := stringAttribute(t.stringOf(words[0]), "")
	if len(words) > 1 {
		attr.Val = t.stringOf(words[1])
	}
	name, _, hasValue := strings.Cut(attr.Key, "(")
	for kind := ir.AttrKind(1); len(words) == 1 && name != "" && kind < ir.NumAttrKinds; kind++ {
		switch {
		case kind.String() != name:
		case kind.Form() == ir.FlagForm && !hasValue:
			attr = ir.Attr{Kind: kind}
		default:
			parsed, ok := text.ParseFunctionAttribute(t.ctx, attr.Key)
			if ok {
				attr = parsed
			}
		}
	}
	t.expand(uint64(len(g.Attrs.OfFunc())))
	g.Attrs = g.Attrs.Clone(0)
	g.Attrs.Fn = g.Attrs.Fn.With(attr)
}

// restoreMetadata leaves what the module's instructions already say.
func (t *translator) restoreMetadata(g *ir.Global, name string, ids []uint32) {
	if name == "" || name == "dbg" {
		t.invalid("cannot hold the metadata %q", name)
	}
	if t.m.AttachedNamed(&g.Value, name) != nil {
		return
	}
	ops := make([]*ir.Metadata, len(ids))
	for i, id := range ids {
		if t.lookup(id).Op == spvbin.OpString {
			ops[i] = t.m.MDString(t.stringOf(id))
		} else {
			ops[i] = t.m.MDValue(t.constant(id))
		}
	}
	t.attach(&g.Value, name, t.m.Tuple(ops...))
}
