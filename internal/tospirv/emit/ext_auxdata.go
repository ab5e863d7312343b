package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
	"github.com/llspv/llspv/spvbin"
)

// needNonSemantic allows instruction sets whose names start with "NonSemantic.".
func (e *emitter) needNonSemantic(what string) {
	if e.env.Allows(spvbin.ExtKHRNonSemanticInfo) && e.env.MaxVersion < spvbin.Version16 ||
		!e.UseVersion(spvbin.Version16) {
		e.NeedExtension(spvbin.ExtKHRNonSemanticInfo, what)
	}
}

// auxData keeps the attributes and metadata of functions and variables in NonSemantic.AuxData.
func (e *emitter) auxData() {
	if !e.env.AuxData {
		return
	}
	for _, g := range e.m.Vars {
		e.auxDataOf(g, e.constants[g.ID], spvbin.AuxDataGlobalVariableAttribute, spvbin.AuxDataGlobalVariableMetadata)
	}
	for _, f := range e.m.Funcs {
		e.auxDataOf(&f.Global, e.symbols[f.ID].function, spvbin.AuxDataFunctionAttribute,
			spvbin.AuxDataFunctionMetadata)
	}
}

func (e *emitter) auxDataOf(g *ir.Global, id word, attribute, metadata spvbin.AuxDataOp) {
	if id == 0 {
		return
	}
	for _, attr := range g.Attrs.OfFunc() {
		switch {
		case attr.Kind == ir.AttrString && attr.Val != "":
			e.putAuxData(attribute, id, e.StringID(attr.Key), e.StringID(attr.Val))
		case attr.Kind == ir.AttrString:
			e.putAuxData(attribute, id, e.StringID(attr.Key))
		case attr.Type == nil:
			e.putAuxData(attribute, id, e.StringID(text.FunctionAttribute(e.m, attr)))
		default:
			e.env.Warn(lossy(g.Pos, "NonSemantic.AuxData does not keep the attribute %s", attr.Kind).
				Hint("--lossless keeps it"))
		}
	}
	for kind, node := range g.Attachments() {
		name := e.m.AttachNames()[kind]
		if kind == ir.AttachDbg || name == "spirv.Decorations" || name == "spirv.ParameterDecorations" {
			continue
		}
		if name == "type" && slices.ContainsFunc(node.Operands(), isBeyondAuxData) {
			continue // it names a local class for the optimiser of a link, which has run by now
		}
		if node.Kind != ir.MDTuple || slices.ContainsFunc(node.Ops, isBeyondAuxData) {
			e.env.Warn(lossy(g.Pos,
				"NonSemantic.AuxData does not keep the metadata %q, which holds more than text and constants", name).
				Hint("--lossless keeps it"))
			continue
		}
		operands := []word{id, e.StringID(name)}
		for _, op := range node.Ops {
			if op.Kind == ir.MDString {
				operands = append(operands, e.StringID(op.Text()))
			} else {
				operands = append(operands, e.id(op.Value()))
			}
		}
		e.putAuxData(metadata, operands...)
	}
}

// isBeyondAuxData reports whether an operand of metadata is a node, or a value that would make the module need an extension.
func isBeyondAuxData(op *ir.Metadata) bool {
	if op == nil || op.Value() == nil {
		return op == nil || op.Kind != ir.MDString
	}
	t := op.Value().Type.Scalar()
	return op.Value().StripCasts().Op == ir.Function ||
		t.IsInteger() && !slices.Contains([]int{1, 8, 16, 32, 64}, t.Bits)
}

// putAuxData writes after the last function, since an extended instruction may not name one that comes later.
func (e *emitter) putAuxData(op spvbin.AuxDataOp, operands ...word) {
	e.needNonSemantic("--spirv-preserve-auxdata")
	operands = slices.Insert(operands, 0, e.SetID(spvbin.SetAuxData), word(op))
	e.Define(&e.Code, spvbin.OpExtInst, e.typeID(e.m.Void), e.NewID(), operands)
}
