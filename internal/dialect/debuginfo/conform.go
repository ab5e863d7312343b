package debuginfo

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// conform returns what is written for an instruction: itself, or a stand-in that
// says as much as it can and that both spirv-val and llvm-spirv take.
func (w *Writer) conform(in *inst) *inst {
	if in == nil {
		return nil
	}
	if in.written != nil {
		return in.written
	}
	if in.busy || w.conforming > limit.Nesting {
		w.lose(lostChains)
		return newInst(spvbin.DebugInfoNone)
	}
	in.busy = true
	w.conforming++
	out := conformParameters(conformValue(in))
	if w.dialect != shader200 { // spirv-val does not know this set
		out = w.conformScope(w.standIn(out))
	}
	w.conforming--
	in.busy, in.written = false, out
	return out
}

const lostChains = "nodes in cycles or in very long chains"

// conformValue keeps the value of a template parameter or of a member to an OpConstant.
func conformValue(in *inst) *inst {
	field := ir.FieldValue
	if in.op == spvbin.DebugTypeMember {
		field = ir.FieldExtraData
	} else if in.op != spvbin.DebugTypeTemplateParameter {
		return in
	}
	c := in.get(field).value
	switch {
	case in.op == spvbin.DebugTypeTemplateParameter && in.get(field).kind == isAbsent, c != nil && c.IsGlobal():
		return in.clone().set(field, none())
	case c == nil:
	case c.Op == ir.ConstZero || c.Type.IsInt(1):
		return in.clone().set(field, number(c.Bits()))
	}
	return in
}

// conformScope moves an instruction out of a parent that is not a lexical scope, such as an enumeration.
func (w *Writer) conformScope(in *inst) *inst {
	at := in.slot(ir.FieldScope)
	if at >= 0 && layoutOf(in.op).slots[at].form == asScope {
		parent := w.lexical(in.args[at].inst)
		if parent != in.args[at].inst {
			return in.clone().set(ir.FieldScope, ref(parent))
		}
	}
	return in
}

func (w *Writer) lexical(scope *inst) *inst {
	for steps := 0; scope != nil && steps < limit.Nesting; steps++ {
		if scope.is(spvbin.DebugCompilationUnit, spvbin.DebugFunction, spvbin.DebugLexicalBlock,
			spvbin.DebugTypeComposite,
			spvbin.DebugLexicalBlockDiscriminator, spvbin.DebugModule) { // the last two stand in as blocks
			return scope
		}
		scope = scope.get(ir.FieldScope).inst
	}
	return w.unit
}

func (w *Writer) standIn(in *inst) *inst {
	switch in.op {
	case spvbin.DebugTypePointer:
		if in.get(ir.FieldDWARFAddressSpace).n == noClass {
			return in.clone().set(ir.FieldDWARFAddressSpace, number(uint64(spvbin.StorageClassFunction)))
		}
	case spvbin.DebugTypedef:
		return w.typedefStandIn(in)
	case spvbin.DebugTypeVector:
		return w.vectorStandIn(in)
	case spvbin.DebugTypeArray:
		return w.arrayStandIn(in)
	case spvbin.DebugTypeEnum:
		if in.get(ir.FieldSize).n == 0 {
			return in.clone().set(ir.FieldSize, number(32))
		}
	case spvbin.DebugTypeMember, spvbin.DebugTypeInheritance:
		return w.memberStandIn(in)
	case spvbin.DebugTypeTemplate:
		if in.get(fieldTarget).inst.is(spvbin.DebugFunctionDeclaration) {
			return newInst(spvbin.DebugInfoNone)
		}
	case spvbin.DebugGlobalVariable:
		return w.globalStandIn(in)
	case spvbin.DebugLexicalBlockDiscriminator: // llvm-spirv fails on a block without a line
		return in.as(spvbin.DebugLexicalBlock).set(ir.FieldLine, number(1))
	case spvbin.DebugModule:
		return in.as(spvbin.DebugLexicalBlock)
	case spvbin.DebugImportedEntity:
		if w.dialect == openCL { // llvm-spirv reads one operand more than the set has
			return newInst(spvbin.DebugInfoNone)
		}
	case spvbin.DebugTypeSubrange:
		return newInst(spvbin.DebugInfoNone)
	}
	return in
}

// basicOf returns the basic type that a type is or names, or nil.
func (w *Writer) basicOf(in *inst) *inst {
	written := w.conform(in)
	if written.is(spvbin.DebugTypedef) {
		return written.get(ir.FieldBaseType).inst
	}
	if in.is(spvbin.DebugTypeBasic) {
		return in
	}
	return nil
}

// typedefStandIn writes the base once more, unless it is a basic type: spirv-val takes a typedef of no other.
func (w *Writer) typedefStandIn(in *inst) *inst {
	base := in.get(ir.FieldBaseType).inst
	basic := w.basicOf(base)
	switch {
	case base == nil:
		return newInst(spvbin.DebugInfoNone)
	case basic == base:
		return in
	case basic != nil:
		return in.clone().set(ir.FieldBaseType, ref(basic))
	case base.op == spvbin.DebugTypeComposite: // a template without parameters is its target, and repeats no members
		return newInst(spvbin.DebugTypeTemplate, ref(base))
	}
	return w.conform(base).clone()
}

func (w *Writer) vectorStandIn(in *inst) *inst {
	const widest = 4
	base, count := in.get(ir.FieldBaseType).inst, in.get(ir.FieldCount)
	basic := w.basicOf(base)
	switch {
	case basic == nil || count.n > widest:
		return in.as(spvbin.DebugTypeArray).setList(count)
	case basic != base:
		return in.clone().set(ir.FieldBaseType, ref(basic))
	}
	return in
}

// arrayStandIn nests arrays of one dimension, since llvm-spirv takes half of a list of counts for lower bounds.
func (w *Writer) arrayStandIn(in *inst) *inst {
	if len(in.list) == 0 || len(in.list) == 1 && in.list[0].kind == isNumber {
		return in
	}
	inner := in.get(ir.FieldBaseType)
	for _, dimension := range slices.Backward(in.list) {
		count, ok := dimension.integer()
		if !ok {
			count = constantCount(dimension.inst)
		}
		if count <= 0 && w.dialect == openCL { // it has no other way to say that the count is unknown
			count = -1
		} else if count < 0 {
			count = 0
		}
		inner = ref(newInst(spvbin.DebugTypeArray, inner).setList(number(uint64(count))))
	}
	return inner.inst
}

// constantCount returns how many elements a subrange has, or -1.
func constantCount(subrange *inst) int64 {
	count, ok := subrange.get(ir.FieldCount).integer()
	if ok {
		return count
	}
	lower, hasLower := subrange.get(ir.FieldLowerBound).integer()
	upper, hasUpper := subrange.get(ir.FieldUpperBound).integer()
	if hasLower && hasUpper {
		return upper - lower + 1
	}
	return -1
}

func isClass(in *inst) bool {
	return in.is(spvbin.DebugTypeComposite) && in.get(ir.FieldTag).n != uint64(spvbin.DebugCompositeTypeUnion)
}

// memberStandIn makes a base class a member without a name, where spirv-val takes no DebugTypeInheritance.
func (w *Writer) memberStandIn(in *inst) *inst {
	owner := in.get(ir.FieldScope).inst
	if w.dialect == openCL && !owner.is(spvbin.DebugTypeComposite) {
		owner = in.owner
		if owner == nil {
			return newInst(spvbin.DebugInfoNone)
		}
		in = in.clone().set(ir.FieldScope, ref(owner))
	}
	base := in.get(ir.FieldBaseType).inst
	if in.op == spvbin.DebugTypeMember || w.dialect == openCL && isClass(owner) && isClass(base) {
		return in
	}
	if !base.isType() {
		base = nil
	}
	return in.as(spvbin.DebugTypeMember).set(ir.FieldBaseType, ref(base)).set(ir.FieldFile, ref(w.file(nil).main))
}

// conformParameters writes neither packs nor template template parameters, whose numbers llvm-spirv
// exchanges. A template lists the parameters of a pack in its place.
func conformParameters(in *inst) *inst {
	isRare := func(o operand) bool {
		return o.inst.is(spvbin.DebugTypeTemplateParameterPack, spvbin.DebugTypeTemplateTemplateParameter)
	}
	if isRare(ref(in)) {
		return newInst(spvbin.DebugInfoNone)
	}
	if in.op != spvbin.DebugTypeTemplate || !slices.ContainsFunc(in.list, isRare) {
		return in
	}
	var list []operand
	for _, parameter := range in.list {
		list = append(append(list, parameter), parameter.inst.list...)
	}
	return in.as(in.op).setList(slices.DeleteFunc(list, isRare)...)
}

func (w *Writer) globalStandIn(in *inst) *inst {
	out := in
	expr := in.get(ir.FieldVar).inst
	if expr != nil {
		out = in.clone().set(ir.FieldVar, none())
		if len(expr.list) == 2 && expr.list[0].inst.list[0].n == uint64(spvbin.DebugOperationConstu) &&
			expr.list[1].inst.list[0].n == uint64(spvbin.DebugOperationStackValue) {
			out.set(ir.FieldVar, expr.list[0].inst.list[1])
		}
	}
	member := in.get(ir.FieldDeclaration).inst
	if member != nil && !w.conform(member).is(spvbin.DebugTypeMember) {
		out = out.clone().set(ir.FieldDeclaration, operand{})
	}
	return out
}

// declarationOf returns a forward declaration that stands in for a composite, or for
// another name for it, where the set allows no reference to what comes later.
func (w *Writer) declarationOf(in, composite *inst) *inst {
	if in.declaration == nil {
		out := composite.as(spvbin.DebugTypeComposite).set(ir.FieldFlags, number(flagForward)).set(ir.FieldSize,
			number(0))
		out.written, out.alias, out.unit = out, in, cmp.Or(composite.unit, w.unit)
		in.declaration = out
	}
	return in.declaration
}
