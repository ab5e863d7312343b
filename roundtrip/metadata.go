package roundtrip

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// classOfAttachment returns the class of an attachment, and the rule that excuses its safe changes.
func classOfAttachment(name string) (class, rule) {
	switch {
	case name == "dbg", name == "DIAssignID", name == "heapallocsite":
		return free, ruleDebugInfo
	case strings.HasPrefix(name, "kernel_arg_"):
		return free, ruleDescription
	case listed(" prof nontemporal unpredictable annotation srcloc work_group_size_hint vec_type_hint generic.arith ", name):
		return free, ruleHint
	case listed(" reqd_work_group_size intel_reqd_sub_group_size max_work_group_size ", name):
		return fixed, ruleHint
	case listed(" tbaa tbaa.struct range nonnull noundef align dereferenceable dereferenceable_or_null noalias alias.scope fpmath "+
		"invariant.load invariant.group llvm.access.group callees noalias.addrspace nofpclass ", name):
		return claim, ruleClaim
	}
	return unknown, ruleHint
}

func (c *comparison) compareAttachments(p place, a, b *ir.Value) {
	for kind, was := range a.Attachments() {
		name := c.a.m.AttachNames()[kind]
		is := c.b.m.AttachedNamed(b, name)
		switch {
		case is == nil:
			p.counts.Metadata.Lost++
		case c.hasAttachment(b, name, was):
			p.counts.Metadata.Kept++
			continue
		default:
			p.counts.Metadata.Changed++
		}
		c.changedAttachment(p, name, was, is)
	}
	for kind, is := range b.Attachments() {
		if name := c.b.m.AttachNames()[kind]; c.a.m.AttachedNamed(a, name) == nil {
			c.changedAttachment(p, name, nil, is)
		}
	}
}

// hasAttachment reports whether b, which may have several of one name, has one that equals was.
func (c *comparison) hasAttachment(b *ir.Value, name string, was *ir.Metadata) bool {
	for kind, is := range b.Attachments() {
		if c.b.m.AttachNames()[kind] == name && c.sameMetadata(was, is) {
			return true
		}
	}
	return false
}

// changedAttachment judges an attachment that came, went or changed.
func (c *comparison) changedAttachment(p place, name string, was, is *ir.Metadata) {
	verb := "has another"
	if was == nil {
		verb = "gained"
	} else if is == nil {
		verb = "lost"
	}
	class, excuse := classOfAttachment(name)
	var safe bool
	switch name {
	case "llvm.loop":
		safe = c.keepsAll(is.Operands(), was.Operands(), isLoopClaim, true)
	case "spirv.Decorations":
		safe, excuse = c.sameDecorations(was, is), ruleDescription
	case "spirv.ParameterDecorations":
		safe, excuse = true, ruleDescription
		for i := range max(len(was.Operands()), len(is.Operands())) {
			safe = safe && c.sameDecorations(was.At(i), is.At(i))
		}
	default:
		safe = class == free || is == nil && class != fixed || class == fixed && sameNumbers(was, is)
	}
	switch {
	case safe:
		p.use(excuse)
	case class == unknown:
		p.doubt(Metadata, "%s %s !%s, and no rule covers that", p.a.Describe(), verb, name)
	default:
		p.differ(Metadata, "%s %s !%s", p.a.Describe(), verb, name)
	}
}

// sameNumbers compares lists of sizes, whatever their types. A size that is not given is 1.
func sameNumbers(a, b *ir.Metadata) bool {
	size := func(list *ir.Metadata, i int) (uint64, bool) {
		if list != nil && i >= len(list.Operands()) {
			return 1, true
		}
		return list.At(i).Uint()
	}
	for i := range max(len(a.Operands()), len(b.Operands())) {
		x, okA := size(a, i)
		if y, okB := size(b, i); !okA || !okB || x != y {
			return false
		}
	}
	return true
}

// keepsAll reports whether each node of some that matters is among all. swapped says that some is the other module's.
func (c *comparison) keepsAll(some, all []*ir.Metadata, matters func(*ir.Metadata) bool, swapped bool) bool {
	for i, wanted := range some {
		same := func(md *ir.Metadata) bool {
			if swapped {
				return c.sameMetadata(md, wanted)
			}
			return c.sameMetadata(wanted, md)
		}
		if matters(wanted) && (i >= len(all) || !same(all[i])) && !slices.ContainsFunc(all, same) {
			return false
		}
	}
	return true
}

// isLoopClaim reports whether a loop's property promises something, and does not just ask for a transformation.
func isLoopClaim(property *ir.Metadata) bool {
	name := property.At(0).Text()
	return name != "" && !strings.HasPrefix(name, "llvm.loop.unroll")
}

func (c *comparison) sameDecorations(a, b *ir.Metadata) bool {
	return c.keepsAll(a.Operands(), b.Operands(), isOwnDecoration, false) && c.keepsAll(b.Operands(), a.Operands(), isOwnDecoration, true)
}

// isOwnDecoration reports whether a decoration says something that the IR around it does not.
func isOwnDecoration(decoration *ir.Metadata) bool {
	kind, _ := decoration.At(0).Uint()
	switch spvbin.Decoration(kind) {
	case spvbin.DecorationAlignment, spvbin.DecorationConstant, spvbin.DecorationLinkageAttributes, spvbin.DecorationFuncParamAttr,
		spvbin.DecorationMaxByteOffset, spvbin.DecorationBuiltIn, spvbin.DecorationVolatile, spvbin.DecorationUserSemantic:
		return false
	default:
		return true
	}
}

// compareNamedMetadata judges the module's own lists. Only execution modes do more than describe.
func (c *comparison) compareNamedMetadata(p place) {
	const modes = "spirv.ExecutionMode"
	others := map[string][]*ir.Metadata{}
	for _, named := range c.b.m.Named {
		others[named.Name] = named.Ops
	}
	for _, named := range c.a.m.Named {
		ops, found := others[named.Name]
		switch delete(others, named.Name); {
		case !found:
			p.counts.Metadata.Lost++
		case slices.EqualFunc(named.Ops, ops, c.sameMetadata):
			p.counts.Metadata.Kept++
			continue
		default:
			p.counts.Metadata.Changed++
		}
		if named.Name == "llvm.dbg.cu" {
			p.use(ruleDebugInfo)
		} else {
			p.use(ruleDescription)
		}
	}
	p.rules[ruleDescription] += int32(len(others))
	was, is := c.a.m.NamedOps(modes), c.b.m.NamedOps(modes)
	if !c.keepsAll(was, is, isBindingMode, false) || !c.keepsAll(is, was, isBindingMode, true) {
		p.doubt(Metadata, "!%s has other modes, and no rule covers that", modes)
	}
}

// isBindingMode reports whether an execution mode says something that the kernel's own attachments and instructions do not.
func isBindingMode(mode *ir.Metadata) bool {
	kind, _ := mode.At(1).Uint()
	switch spvbin.ExecutionMode(kind) {
	case spvbin.ExecutionModeContractionOff, spvbin.ExecutionModeLocalSizeHint, spvbin.ExecutionModeVecTypeHint:
		return false
	default:
		return true
	}
}
