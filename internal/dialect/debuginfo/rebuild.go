package debuginfo

import (
	"cmp"
	"math"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// build returns the node for an instruction, or nil if it has none that LLVM would accept. A reference
// back to an instruction that is being built is nil, so the only cycles are those that finishNodes closes.
func (r *Reader) build(in *inst) *ir.Metadata {
	in = untemplated(in)
	switch {
	case in == nil || layoutOf(in.op).kind == ir.MDTuple:
		return nil
	case in.built:
		return in.node
	case in.busy || r.depth > limit.Nesting:
		r.lose(lostChains)
		return nil
	}
	in.busy = true
	r.depth++
	in.unit = r.units[0]
	in.node = r.rebuild(in)
	r.depth--
	in.busy, in.built = false, true
	if in.node == nil {
		r.lose(lostDamaged)
	}
	return in.node
}

// buildAs is build for an operand that only some instructions may be.
func (r *Reader) buildAs(o operand, ops ...spvbin.DebugOp) *ir.Metadata {
	in := untemplated(o.inst)
	if in.is(ops...) {
		return r.build(in)
	}
	return nil
}

// newNode returns a node with the fields that go across as they are.
func (r *Reader) newNode(kind ir.MDKind, in *inst) *ir.Metadata {
	md := r.m.NewDebugNode(kind)
	for i, s := range layoutOf(in.op).slots {
		o := in.args[i]
		if s.form == asScope || s.field == ir.FieldScope {
			md.SetRef(s.field, r.parent(in, cmp.Or(in.owner, untemplated(o.inst)), kind))
			continue
		}
		if s.field >= ir.NumFields || kind.Spec(s.field) == nil {
			continue
		}
		spec := kind.Spec(s.field)
		switch {
		case s.form == asText:
			r.m.SetText(md, s.field, o.text)
		case s.field == ir.FieldFlags:
			md.SetInt(s.field, flagBits.maskToLLVM(withOneReference(o.n)))
		case s.field == ir.FieldIsDecl:
			md.SetInt(s.field, min(o.n, 1))
		case s.form == asSize, s.form == asNumber && o.n>>spec.Bits == 0:
			md.SetInt(s.field, o.n)
		case s.form == asSource && kind != ir.DIBasicType:
			md.SetRef(s.field, r.file(o))
		case s.form == asType:
			md.SetRef(s.field, r.typeOf(o))
		}
	}
	if md.Ref(ir.FieldFile) == nil && (kind == ir.DISubprogram || kind == ir.DIImportedEntity) {
		md.SetInt(ir.FieldLine, 0) // LLVM takes no line without a file
	}
	return md
}

func withOneReference(flags uint64) uint64 {
	if flags&flagLValue != 0 {
		return flags &^ flagRValue
	}
	return flags
}

// parent returns the scope of a node of some kind, and notes the unit and the function that it is in.
func (r *Reader) parent(in, parent *inst, kind ir.MDKind) *ir.Metadata {
	scope := r.buildAs(ref(parent), spvbin.DebugCompilationUnit, spvbin.DebugFunction, spvbin.DebugFunctionDeclaration,
		spvbin.DebugLexicalBlock,
		spvbin.DebugLexicalBlockDiscriminator, spvbin.DebugTypeComposite, spvbin.DebugTypeEnum, spvbin.DebugModule,
		spvbin.DebugModuleINTEL)
	parent = untemplated(parent)
	if scope != nil {
		in.unit, in.function = parent.unit, parent.function
	}
	if kind == ir.DIGlobalVariable || kind == ir.DIImportedEntity {
		return cmp.Or(scope, in.unit.node)
	}
	if scope == in.unit.node {
		return nil
	}
	return scope
}

// isLocalScope reports whether a node can be the scope of a location or a variable.
func isLocalScope(md *ir.Metadata) bool {
	return md != nil && (md.Kind == ir.DISubprogram && md.Distinct || md.Kind == ir.DILexicalBlock ||
		md.Kind == ir.DILexicalBlockFile)
}

func (r *Reader) rebuild(in *inst) *ir.Metadata {
	if in.op == spvbin.DebugLexicalBlock && in.get(ir.FieldName).kind == isText &&
		!isLocalScope(r.build(in.get(ir.FieldScope).inst)) {
		md := r.newNode(ir.DINamespace, in)
		inline, _ := in.get(ir.FieldExportSymbols).integer()
		md.SetInt(ir.FieldExportSymbols, min(uint64(inline), 1))
		return md
	}
	md := r.newNode(layoutOf(in.op).kind, in)
	switch in.op {
	case spvbin.DebugFunction, spvbin.DebugFunctionDeclaration:
		return r.rebuildFunction(in, md)
	case spvbin.DebugLexicalBlock, spvbin.DebugLexicalBlockDiscriminator, spvbin.DebugInlinedAt,
		spvbin.DebugLocalVariable:
		if !isLocalScope(md.Ref(ir.FieldScope)) {
			return nil
		}
		return r.rebuildLocal(in, md)
	case spvbin.DebugGlobalVariable:
		return r.rebuildGlobal(in, md)
	case spvbin.DebugImportedEntity:
		return r.rebuildImport(in, md)
	case spvbin.DebugModule, spvbin.DebugModuleINTEL:
		if md.Ref(ir.FieldName) == nil {
			return nil
		}
		return md
	default:
		return r.rebuildType(in, md)
	}
}

func (r *Reader) rebuildFunction(in *inst, md *ir.Metadata) *ir.Metadata {
	flags := subprogramBits.maskToLLVM(in.get(ir.FieldFlags).n) &^ spDefinition
	if in.op == spvbin.DebugFunction {
		in.function, md.Distinct = in, true
		flags |= spDefinition
		md.SetRef(ir.FieldUnit, in.unit.node)
	} else {
		md.SetInt(ir.FieldScopeLine, md.Int(ir.FieldLine))
	}
	md.SetInt(ir.FieldSPFlags, flags)
	r.unfinished = append(r.unfinished, in)
	return md
}

// finishNodes sets the fields through which a function or a composite may lead back to itself.
func (r *Reader) finishNodes() {
	for i := 0; i < len(r.unfinished); i++ {
		in := r.unfinished[i]
		md := in.node
		if in.template != nil || md.Kind == ir.DISubprogram {
			md.SetRef(ir.FieldTemplateParams, r.templateParameters(in.template))
		}
		if in.op == spvbin.DebugTypeComposite {
			r.finishComposite(in)
			continue
		}
		signature := r.buildAs(in.get(ir.FieldType), spvbin.DebugTypeFunction)
		if signature == nil {
			signature = r.m.NewDebugNode(ir.DISubroutineType)
			signature.SetRef(ir.FieldTypes, r.m.Tuple())
		}
		md.SetRef(ir.FieldType, signature)
		declaration := r.buildAs(in.get(ir.FieldDeclaration), spvbin.DebugFunctionDeclaration)
		if declaration == nil && md.Distinct && md.Ref(ir.FieldScope).Ref(ir.FieldIdentifier) != nil {
			// Where LLVM merges types by their identifiers, it takes no method without a declaration.
			declaration = r.build(in.as(spvbin.DebugFunctionDeclaration))
		}
		md.SetRef(ir.FieldDeclaration, declaration)
	}
	r.unfinished = r.unfinished[:0]
}

// rebuildLocal completes what has a scope inside a function.
func (r *Reader) rebuildLocal(in *inst, md *ir.Metadata) *ir.Metadata {
	switch in.op {
	case spvbin.DebugLexicalBlock:
		md.Distinct = true
		if md.Int(ir.FieldLine) == 0 {
			md.SetInt(ir.FieldColumn, 0)
		}
	case spvbin.DebugInlinedAt:
		md.Distinct = true
		outer := in.get(ir.FieldInlinedAt)
		if outer.present() {
			md.SetRef(ir.FieldInlinedAt, r.buildAs(outer, spvbin.DebugInlinedAt))
			if md.Ref(ir.FieldInlinedAt) == nil {
				return nil
			}
			in.function = untemplated(outer.inst).function
		}
	case spvbin.DebugLocalVariable:
		t := md.Ref(ir.FieldType)
		if t == nil || t.Kind == ir.DISubroutineType {
			md.SetRef(ir.FieldType, r.unknownType())
		}
		in.bits = r.bitsOf(in.get(ir.FieldType))
		key := (parameter{in.function, md.Int(ir.FieldArg)})
		if r.parameters[key] {
			md.SetInt(ir.FieldArg, 0)
		} else if key.number != 0 {
			r.parameters[key] = true
		}
		r.appendTo(in.function.node, ir.FieldRetainedNodes, md)
	}
	return md
}

// firstToRetainAll is the release from which a function, and not its unit, lists its static variables and types.
const firstToRetainAll = 23

func (r *Reader) rebuildGlobal(in *inst, md *ir.Metadata) *ir.Metadata {
	flags := in.get(ir.FieldFlags).n
	md.Distinct = true
	md.SetInt(ir.FieldIsLocal, min(flags&flagLocal, 1))
	md.SetInt(ir.FieldIsDefinition, min(flags&flagDefinition, 1))
	md.SetRef(ir.FieldDeclaration, r.buildAs(in.get(ir.FieldDeclaration), spvbin.DebugTypeMember))
	r.requireType(md, ir.FieldType)
	var expr *ir.Metadata
	where := in.get(ir.FieldVar)
	c := where.value
	if c != nil && (c.Op == ir.ConstInt || c.Op == ir.ConstFloat) && c.Type.Bits <= 64 {
		expr = r.newExpression([]uint64{opConstu, c.Bits(), opStackValue})
	} else {
		expr = r.expression(where.inst)
		if expr != nil {
			expr = r.fitFragment(expr, where.inst, r.bitsOf(in.get(ir.FieldType)))
		}
	}
	if expr == nil {
		expr = r.newExpression(nil)
	}
	placed := r.m.NewDebugNode(ir.DIGlobalVariableExpression)
	placed.SetRef(ir.FieldVar, md)
	placed.SetRef(ir.FieldExpr, expr)
	if where.value != nil && where.value.Op == ir.GlobalVar {
		r.m.Attach(where.value, ir.AttachDbg, placed)
	}
	if isLocalScope(md.Ref(ir.FieldScope)) && r.release >= firstToRetainAll {
		r.appendTo(in.function.node, ir.FieldRetainedNodes, placed)
	} else {
		r.appendTo(in.unit.node, ir.FieldGlobals, placed)
	}
	return md
}

func (r *Reader) rebuildImport(in *inst, md *ir.Metadata) *ir.Metadata {
	tag, ok := importTags.toLLVM(in.get(ir.FieldTag).n)
	entity := untemplated(in.get(ir.FieldEntity).inst)
	if !ok || entity.is(spvbin.DebugInlinedAt) || entity != nil && r.build(entity) == nil {
		return nil
	}
	md.SetInt(ir.FieldTag, tag)
	if entity == nil { // nothing can be said of what it imports
		return md
	}
	md.SetRef(ir.FieldEntity, entity.node)
	scope := md.Ref(ir.FieldScope)
	switch {
	case isLocalScope(scope):
		r.appendTo(in.function.node, ir.FieldRetainedNodes, md)
	case scope.Kind != ir.DISubprogram:
		r.appendTo(in.unit.node, ir.FieldImports, md)
	}
	return md
}

// bound returns a constant, a variable or an expression, or nil.
func (r *Reader) bound(o operand) *ir.Metadata {
	n, ok := o.integer()
	if ok {
		return r.m.MDValue(r.m.Int(r.m.I64, n))
	}
	return r.computed(o)
}

func (r *Reader) computed(o operand) *ir.Metadata {
	return cmp.Or(r.expression(o.inst), r.buildAs(o, spvbin.DebugLocalVariable, spvbin.DebugGlobalVariable))
}

func (r *Reader) newLocation(line, column uint64, scope, inlinedAt *ir.Metadata) *ir.Metadata {
	at := ir.Location{Scope: scope, InlinedAt: inlinedAt}
	if line <= math.MaxUint32 {
		at.Line = uint32(line)
	}
	if column <= math.MaxUint16 {
		at.Column = uint16(column)
	}
	return r.m.NewLocation(at)
}
