package release

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// The DWARF numbers that conversion looks for.
const (
	tagArray         = 0x01
	tagMember        = 0x0d
	tagTypedef       = 0x16
	tagVariable      = 0x34
	tagTemplateAlias = 0x43
	tagPtrAuth       = 0x4300

	opDeref           = 0x06
	opFragment        = 0x1000
	opExtractSigned   = 0x1006
	opExtractUnsigned = 0x1007

	appleNameTable = 3
)

// computedSizesSince is the release that added computed sizes, subrange types and fixed-point types.
const computedSizesSince = 21

func (c *converter) fitDebugNode(md *ir.Metadata) {
	switch md.Kind {
	case ir.DIExpression:
		c.fitExpression(md)
	case ir.DICompileUnit:
		c.fitCompileUnit(md)
	case ir.DISubprogram:
		c.fitRetainedNodes(md)
	case ir.DIGlobalVariable:
		if md.TextOf(ir.FieldName) == "" && c.lacks(15) { // the variable of a string literal
			c.m.SetText(md, ir.FieldName, ".str")
		}
	case ir.DIDerivedType:
		tag := md.Int(ir.FieldTag)
		switch {
		case tag == tagVariable && c.lacks(18):
			md.SetInt(ir.FieldTag, tagMember)
		case (tag == tagTemplateAlias || tag == tagPtrAuth) && c.lacks(19):
			md.SetInt(ir.FieldTag, tagTypedef)
			md.SetRef(ir.FieldExtraData, nil)
		}
	case ir.DICompositeType:
		c.fitDimensions(md)
	case ir.DIFixedPointType:
		if c.lacks(computedSizesSince) {
			c.recast(md, ir.DIBasicType)
		}
	case ir.DISubrangeType:
		if c.lacks(computedSizesSince) {
			c.recast(md, ir.DIDerivedType)
			md.SetInt(ir.FieldTag, tagTypedef)
		}
	}
	c.fitFields(md)
}

// fitFields resets the fields that the target lacks.
func (c *converter) fitFields(md *ir.Metadata) {
	schema := md.Kind.Schema()
	for i := range schema {
		spec := &schema[i]
		if spec.Class == ir.SizeClass && md.Ops[spec.Op] != nil && c.lacks(computedSizesSince) {
			md.Ops[spec.Op] = nil
		}
		if spec.Since == 0 {
			continue
		}
		if spec.Class.InOps() && md.Ops[spec.Op] != nil && c.lacks(ir.Release(spec.Since)) {
			md.Ops[spec.Op] = nil
		}
		if spec.Class.InInts() && md.IntAt(spec) != spec.Default && c.lacks(ir.Release(spec.Since)) {
			md.Ints[spec.Int] = spec.Default
		}
	}
}

// recast makes md a node of another kind, with the fields that the two share.
func (c *converter) recast(md *ir.Metadata, kind ir.MDKind) {
	old := *md
	c.m.Reset(md, kind)
	for _, spec := range kind.Schema() {
		if old.Kind.Spec(spec.Field) != nil {
			md.SetRef(spec.Field, old.Ref(spec.Field))
			md.SetInt(spec.Field, old.Int(spec.Field))
		}
	}
}

// fitSources drops the text of source files if only some have it, for which an older verifier discards all debug information.
func (c *converter) fitSources(files []*ir.Metadata) {
	has := func(file *ir.Metadata) bool { return file.Ref(ir.FieldSource) != nil }
	lacks := func(file *ir.Metadata) bool { return !has(file) }
	if slices.ContainsFunc(files, has) && slices.ContainsFunc(files, lacks) && c.lacks(17) {
		for _, file := range files {
			file.SetRef(ir.FieldSource, nil)
		}
	}
}

// fitDimensions runs before the dimensions themselves are fitted, since an array's must become subranges and not types.
func (c *converter) fitDimensions(array *ir.Metadata) {
	if array.Int(ir.FieldTag) != tagArray {
		return
	}
	dimensions := array.Ref(ir.FieldElements).Operands()
	for i, dimension := range dimensions {
		if dimension != nil && dimension.Kind == ir.DISubrangeType && c.lacks(computedSizesSince) {
			subrange := c.m.NewDebugNode(ir.DISubrange)
			for _, field := range [...]ir.Field{ir.FieldLowerBound, ir.FieldUpperBound, ir.FieldStride} {
				subrange.SetRef(field, dimension.Ref(field))
			}
			dimensions[i] = subrange
		}
	}
}

// languageOf gives the DW_LANG code for each DW_LNAME code.
var languageOf = [...]uint8{
	0x01: 0x0d, 0x25, 0x02, 0x04, 0x06, 0x28, 0x13, 0x20, 0x08, 0x16, 0x18, 0x0b, 0x1f, 0x26, 0x0a,
	0x10: 0x17, 0x10, 0x11, 0x1b, 0x15, 0x09, 0x0f, 0x14, 0x24, 0x1c, 0x1e, 0x12, 0x27, 0x31, 0x32, 0x33,
	0x20: 0x34, 0x35, 0x36, 0x37, 0x38, 0x39, 0x40, 0x41, 0x42,
	0x2c: 0x3d,
}

func (c *converter) fitCompileUnit(unit *ir.Metadata) {
	const languageC = 0x02
	name := unit.Int(ir.FieldSourceLanguageName)
	if name != 0 && c.lacks(22) {
		unit.SetInt(ir.FieldLanguage, languageC)
		if name < uint64(len(languageOf)) && languageOf[name] != 0 {
			unit.SetInt(ir.FieldLanguage, uint64(languageOf[name]))
		}
	}
	if unit.Int(ir.FieldNameTableKind) == appleNameTable && c.lacks(17) {
		unit.SetInt(ir.FieldNameTableKind, 0)
	}
	if c.target >= localsRetainedSince && !c.surveying {
		for _, list := range [...]ir.Field{ir.FieldGlobals, ir.FieldEnums, ir.FieldImports} {
			c.retainLocals(unit, list)
		}
	}
}

// localsRetainedSince is the release in which a function, and not its unit, lists the variables and types in its scope.
const localsRetainedSince = 23

// retainLocals moves each member of a unit's list that is in a function's scope to that function.
func (c *converter) retainLocals(unit *ir.Metadata, list ir.Field) {
	nodes := unit.Ref(list).Operands()
	kept := slices.DeleteFunc(slices.Clone(nodes), func(node *ir.Metadata) bool {
		function := enclosingFunction(cmp.Or(node.Ref(ir.FieldVar), node))
		if function != nil {
			c.appendToList(function, ir.FieldRetainedNodes, node)
		}
		return function != nil
	})
	if len(kept) < len(nodes) {
		unit.SetRef(list, c.m.Tuple(kept...))
	}
}

// enclosingFunction follows blocks to the subprogram that a node is in, if it is in one.
func enclosingFunction(node *ir.Metadata) *ir.Metadata {
	for range limit.Nesting { // damaged scopes may form a cycle
		node = node.Ref(ir.FieldScope)
		switch {
		case node == nil || node.Kind == ir.DISubprogram:
			return node
		case node.Kind != ir.DILexicalBlock && node.Kind != ir.DILexicalBlockFile:
			return nil
		}
	}
	return nil
}

// fitRetainedNodes moves to the compile unit what the target does not let a function retain.
func (c *converter) fitRetainedNodes(function *ir.Metadata) {
	nodes, unit := function.Ref(ir.FieldRetainedNodes).Operands(), function.Ref(ir.FieldUnit)
	home := func(node *ir.Metadata) (list ir.Field, moves bool) {
		switch {
		case node == nil || node.Kind == ir.DILocalVariable || node.Kind == ir.DILabel:
			return 0, false
		case node.Kind == ir.DIImportedEntity:
			return ir.FieldImports, c.lacks(17)
		case node.Kind == ir.DIGlobalVariableExpression:
			return ir.FieldGlobals, c.lacks(localsRetainedSince)
		}
		return ir.FieldRetainedTypes, c.lacks(localsRetainedSince)
	}
	moves := func(node *ir.Metadata) bool { _, moves := home(node); return moves }
	if !slices.ContainsFunc(nodes, moves) {
		return
	}
	for _, node := range nodes {
		list, moves := home(node)
		if moves {
			c.appendToList(unit, list, node)
		}
	}
	function.SetRef(ir.FieldRetainedNodes, c.m.Tuple(slices.DeleteFunc(slices.Clone(nodes), moves)...))
}

// appendToList copies a list the first time, because other nodes may share it.
func (c *converter) appendToList(owner *ir.Metadata, field ir.Field, node *ir.Metadata) {
	list := owner.Ref(field)
	if list == nil || int(list.ID) < c.numMetadata {
		list = c.m.Tuple(slices.Clone(list.Operands())...)
		owner.SetRef(field, list)
	}
	list.Ops = append(list.Ops, node)
}

// fitExpression spells each extraction of bits as a shift and two conversions.
func (c *converter) fitExpression(expression *ir.Metadata) {
	const opConstu, opShr, opConvert, signed, unsigned = 0x10, 0x25, 0x1001, 0x05, 0x08
	for at := 0; ; {
		words := expression.Ints
		at += findOperator(words[at:], opExtractSigned, opExtractUnsigned)
		if at+2 >= len(words) || !c.lacks(19) {
			return
		}
		offset, bits, encoding := words[at+1], words[at+2], uint64(unsigned)
		if words[at] == opExtractSigned {
			encoding = signed
		}
		expression.Ints = slices.Concat(words[:at],
			[]uint64{opConstu, offset, opShr, opConvert, bits, encoding, opConvert, 64, encoding}, words[at+3:])
	}
}

// findOperator returns the place of the first operator from low to high in an expression, or its length.
func findOperator(words []uint64, low, high uint64) int {
	for at := 0; at < len(words); at += 1 + ir.ExpressionOperands(words[at]) {
		if words[at] >= low && words[at] <= high {
			return at
		}
	}
	return len(words)
}
