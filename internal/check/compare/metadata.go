package compare

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// classOfAttachment returns the class of an attachment, and the rule that excuses its safe changes.
func classOfAttachment(name string) (class, rule) {
	switch {
	case name == "dbg", name == "DIAssignID", name == "heapallocsite":
		return free, ruleDebugInfo
	case strings.HasPrefix(name, "kernel_arg_"), name == "spirv.interface":
		return free, ruleDescription
	case listed(" prof nontemporal unpredictable annotation srcloc work_group_size_hint vec_type_hint generic.arith ",
		name):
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
		name := c.b.m.AttachNames()[kind]
		if c.a.m.AttachedNamed(a, name) == nil {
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
	if class == fixed && p.a.Op == ir.Function && !p.a.CallConv().IsKernel() {
		class = free // clang repeats a kernel's sizes on the function that has its body
	}
	var safe bool
	switch name {
	case "llvm.loop":
		safe = c.gainsNone(was.Operands(), is.Operands(), semantics.IsLoopClaim)
	case "spirv.Decorations":
		safe, excuse = c.sameDecorations(was, is, p.b.Align), ruleDescription
	case "spirv.shape", "spirv.signed", "spirv.count", "spirv.length": // each is part of a shader's type
	case "spirv.interface":
		safe = is != nil && c.losesNone(was.Operands(), is.Operands(), func(*ir.Metadata) bool { return true })
		excuse = ruleDescription
	case "spirv.ParameterDecorations":
		safe, excuse = true, ruleDescription
		for i := range max(len(was.Operands()), len(is.Operands())) {
			safe = safe && c.sameDecorations(was.At(i), is.At(i), p.b.Attrs.OfParam(i).Align())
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
		y, okB := size(b, i)
		if !okA || !okB || x != y {
			return false
		}
	}
	return true
}

// losesNone reports whether each node of the original's list that matters is in the other's.
func (c *comparison) losesNone(was, is []*ir.Metadata, matters func(*ir.Metadata) bool) bool {
	return isAmong(was, is, matters, c.sameMetadata)
}

// gainsNone reports whether each node of the other's list that matters is in the original's.
func (c *comparison) gainsNone(was, is []*ir.Metadata, matters func(*ir.Metadata) bool) bool {
	return isAmong(is, was, matters, func(b, a *ir.Metadata) bool { return c.sameMetadata(a, b) })
}

// isAmong looks only at the nodes that start with the same symbol, since a module's lists have some for each kernel.
func isAmong(some, all []*ir.Metadata, matters func(*ir.Metadata) bool, same func(one, other *ir.Metadata) bool) bool {
	symbolOf := func(md *ir.Metadata) string {
		first := md.At(0)
		if first != nil && first.Value() != nil {
			return first.Value().StripCasts().Name()
		}
		return ""
	}
	bySymbol := map[string][]*ir.Metadata{}
	for _, md := range all {
		bySymbol[symbolOf(md)] = append(bySymbol[symbolOf(md)], md)
	}
	return !slices.ContainsFunc(some, func(wanted *ir.Metadata) bool {
		return matters(wanted) && !slices.ContainsFunc(bySymbol[symbolOf(wanted)], func(md *ir.Metadata) bool {
			return same(wanted, md)
		})
	})
}

// sameDecorations compares two lists of decorations. Translators add those that repeat what the IR says, and a claim
// may go. The other module's IR says that what they decorate is aligned so.
func (c *comparison) sameDecorations(a, b *ir.Metadata, aligned ir.Align) bool {
	was, is := a.Operands(), b.Operands()
	isNew := func(decoration *ir.Metadata) bool {
		kind := decorationKind(decoration)
		switch kind {
		case spvbin.DecorationConstant, spvbin.DecorationVolatile, spvbin.DecorationFuncParamAttr,
			spvbin.DecorationUserSemantic:
			return false
		case spvbin.DecorationAlignment:
			bytes, _ := decoration.At(1).Uint()
			return bytes > aligned.Bytes()
		case spvbin.DecorationLinkageAttributes, spvbin.DecorationBuiltIn:
			return slices.ContainsFunc(was, func(old *ir.Metadata) bool { return decorationKind(old) == kind })
		default:
			return true
		}
	}
	return c.losesNone(was, is, isBindingDecoration) && c.gainsNone(was, is, isNew)
}

func decorationKind(decoration *ir.Metadata) spvbin.Decoration {
	kind, _ := decoration.At(0).Uint()
	return spvbin.Decoration(kind)
}

func isBindingDecoration(decoration *ir.Metadata) bool {
	switch decorationKind(decoration) {
	case spvbin.DecorationAlignment, spvbin.DecorationConstant, spvbin.DecorationFuncParamAttr,
		spvbin.DecorationMaxByteOffset,
		spvbin.DecorationUserSemantic:
		return false
	default:
		return true
	}
}

// compareNamedMetadata judges the module's own lists. Most only describe it.
func (c *comparison) compareNamedMetadata(p place) {
	others := map[string][]*ir.Metadata{}
	for _, named := range c.b.m.Named {
		others[named.Name] = named.Ops
	}
	for _, named := range c.a.m.Named {
		ops, found := others[named.Name]
		delete(others, named.Name)
		switch {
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
	c.compareBindingLists(p)
}

// compareBindingLists checks the entries of named metadata that give a kernel a meaning.
func (c *comparison) compareBindingLists(p place) {
	const memoryModel = "spirv.MemoryModel" // a module that gives none has that of its triple
	haveModels := c.a.m.NamedOps(memoryModel) != nil && c.b.m.NamedOps(memoryModel) != nil
	isModel := func(*ir.Metadata) bool { return haveModels }
	always := func(*ir.Metadata) bool { return true }
	isNoConstraint := func(mode *ir.Metadata) bool {
		kind := modeKind(mode) // Vulkan has only one origin
		return isBindingMode(mode) && kind != spvbin.ExecutionModeContractionOff &&
			kind != spvbin.ExecutionModeOriginUpperLeft
	}
	for _, list := range [...]struct {
		name                  string
		mustStay, mustNotCome func(*ir.Metadata) bool
	}{
		{"spirv.ExecutionMode", isBindingMode, isNoConstraint},
		{memoryModel, isModel, isModel},
		{"opencl.kernels", requiresSize, requiresSize},
		{"nvvm.annotations", always, always},
		{"spirv.coherence", always, func(*ir.Metadata) bool { return false }},
	} {
		was, is := c.a.m.NamedOps(list.name), c.b.m.NamedOps(list.name)
		if !c.losesNone(was, is, list.mustStay) || !c.gainsNone(was, is, list.mustNotCome) {
			p.doubt(Metadata, "!%s has changed, and no rule covers that", list.name)
		}
	}
}

func modeKind(mode *ir.Metadata) spvbin.ExecutionMode {
	kind, _ := mode.At(1).Uint()
	return spvbin.ExecutionMode(kind)
}

func isBindingMode(mode *ir.Metadata) bool {
	return modeKind(mode) != spvbin.ExecutionModeLocalSizeHint && modeKind(mode) != spvbin.ExecutionModeVecTypeHint
}

// requiresSize reports whether a kernel's entry in the list of SPIR 1.2 holds what is now a fixed attachment.
func requiresSize(kernel *ir.Metadata) bool {
	return slices.ContainsFunc(kernel.Operands(), func(property *ir.Metadata) bool {
		class, _ := classOfAttachment(property.At(0).Text())
		return class == fixed
	})
}
