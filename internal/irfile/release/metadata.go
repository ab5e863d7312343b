package release

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

func (c *converter) fitMetadata() {
	c.fitModuleFlags()
	if c.has(keyInstruction) {
		c.fitLocations()
	}
	if !c.m.MayHaveNode(func(md *ir.Metadata) bool {
		return md.Kind >= ir.DIExpression || md.Value() != nil && isCompound(md.Value())
	}) {
		return
	}
	var files []*ir.Metadata
	for md := range c.m.Nodes() {
		switch {
		case md.Kind == ir.DIFile:
			files = append(files, md)
		case md.Kind == ir.MDValue && c.mustExpand(md.Value()) && !c.surveying:
			md.SetValue(c.m.Poison(md.Value().Type))
		case md.Kind >= ir.DIExpression:
			c.fitDebugNode(md)
		}
	}
	c.fitSources(files)
}

func (c *converter) fitLocations() {
	for _, f := range c.m.Funcs {
		for in := range f.Insts() {
			if in.Loc != nil {
				c.fitFields(in.Loc)
			}
		}
	}
}

// fitModuleFlags replaces the merge behaviour Min with the one that those flags had before it.
func (c *converter) fitModuleFlags() {
	const mergeError, mergeMax, mergeMin = 1, 7, 8
	for _, flag := range c.m.NamedOps("llvm.module.flags") {
		behaviour, _ := flag.At(0).Uint()
		if behaviour == mergeMin && c.lacks(15) {
			flag.Ops[0] = c.m.MDInt32(mergeError)
			if flag.At(1).Text() == "PIC Level" {
				flag.Ops[0] = c.m.MDInt32(mergeMax)
			}
		}
	}
}

// fitAttachments drops the attachments that an older verifier rejects. One that it does not know is harmless.
func (c *converter) fitAttachments(in *ir.Value) {
	for kind, node := range in.Attachments() {
		switch {
		case kind == ir.AttachProf && node.At(1).Text() == "expected" && c.lacks(19):
			c.m.Detach(in, kind)
			c.m.Attach(in, kind, c.m.Tuple(slices.Delete(slices.Clone(node.Ops), 1, 2)...))
		case kind == ir.AttachProf && node.At(0).Text() == "unknown" && c.lacks(21),
			kind == ir.AttachRange && in.Type.IsVector() && c.lacks(17),
			node.Kind == ir.DIAssignID && c.lacks(ir.DbgAssign.Since()),
			c.m.AttachNames()[kind] == "annotation" && slices.ContainsFunc(node.Ops, isTuple) && c.lacks(17):
			c.m.Detach(in, kind)
		}
	}
}

func isTuple(md *ir.Metadata) bool { return md != nil && md.Kind == ir.MDTuple }
