package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// id returns the id of any value. A local value gets its id on first mention,
// so a phi can name a later one; a constant is written on first mention.
func (e *valueWriter) id(v *ir.Value) word {
	if v.IsLocal() {
		id := e.locals[v.ID]
		if id == 0 {
			id = e.NewID()
			e.locals[v.ID] = id
			e.Name(id, v.Name())
		}
		return id
	}
	if v.Op == ir.MetadataValue {
		e.refuse("remove the call", "metadata as an argument has no SPIR-V form")
	}
	if v.Op <= ir.IFunc || len(v.Args) > 0 {
		e.usage.note(e.f, v)
	}
	id := *ir.ByID(&e.constants, v.ID)
	if id != 0 {
		return id
	}
	id = e.newConstant(v)
	e.constants[v.ID] = id
	return id
}

func (e *valueWriter) newConstant(c *ir.Value) word {
	switch c.Op {
	case ir.GlobalVar:
		return e.variable(c.Global())
	case ir.Function:
		return e.functionPointer(c.Func())
	case ir.ConstInt, ir.ConstFloat:
		return e.number(c)
	case ir.ConstZero:
		return e.zero(c.Type)
	case ir.Undef, ir.Poison:
		return e.Intern(&e.Globals, spvbin.OpUndef, e.typeID(c.Type))
	case ir.ConstAggregate, ir.ConstData:
		return e.composite(c)
	default:
		if !c.IsConstExpr() {
			e.refuse("remove its use from device code", "%s has no SPIR-V form", c.Describe())
		}
		return e.constantExpression(c)
	}
}

// constantSection keeps integers ahead of the types, which may need them as lengths.
func (e *valueWriter) constantSection(t *ir.Type) *build.Section {
	if t.IsInteger() && t.Bits > 1 {
		return &e.IntConstants
	}
	return &e.Globals
}

func (e *valueWriter) number(c *ir.Value) word {
	typeID := e.typeID(c.Type)
	if c.Type.IsInt(1) {
		return e.Intern(&e.Globals, [...]spvbin.Op{spvbin.OpConstantFalse, spvbin.OpConstantTrue}[c.Bits()], typeID)
	}
	id := e.NewID()
	e.scratch = appendLiteral(e.scratch[:0], c)
	e.Define(e.constantSection(c.Type), spvbin.OpConstant, typeID, id, e.scratch)
	return id
}

// appendLiteral appends a number's bits, low word first.
func appendLiteral(words []word, c *ir.Value) []word {
	switch bits := c.Type.Bits; {
	case bits <= 32:
		return append(words, word(c.Bits()))
	case bits <= 64:
		return append(words, word(c.Bits()), word(c.Bits()>>32))
	}
	bytes := c.Big().FillBytes(make([]byte, (c.Type.Bits+31)/32*4))
	for end := len(bytes); end > 0; end -= 4 {
		words = append(words, word(bytes[end-1])|word(bytes[end-2])<<8|word(bytes[end-3])<<16|word(bytes[end-4])<<24)
	}
	return words
}

func (e *valueWriter) zero(t *ir.Type) word {
	if t.Opaque {
		e.refuse("give the type its members", "a zero of the opaque type %s has no SPIR-V form", t)
	}
	if !e.hasNull(t) {
		// An image or a sampler has no null. Using a null one is undefined, so nothing is lost.
		return e.zeroWithoutNull(t)
	}
	return e.Intern(&e.Globals, spvbin.OpConstantNull, e.typeID(t))
}

func (e *valueWriter) zeroWithoutNull(t *ir.Type) word {
	if !t.IsAggregate() {
		return e.id(e.m.Undef(t))
	}
	return e.composite(e.m.Zero(t))
}

func (e *valueWriter) hasNull(t *ir.Type) bool {
	switch {
	case t.Kind == ir.ArrayKind:
		return e.hasNull(t.Elem)
	case t.Kind == ir.StructKind:
		if *ir.ByID(&e.marks, t.ID)&markNullable == 0 {
			if slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return !e.hasNull(field) }) {
				return false
			}
			e.marks[t.ID] |= markNullable
		}
		return true
	}
	return !slices.Contains([]spvbin.Op{spvbin.OpTypeImage, spvbin.OpTypeSampledImage, spvbin.OpTypeSampler,
		spvbin.OpTypePipe}, e.opaqueOp(t))
}

func (e *valueWriter) composite(c *ir.Value) word {
	count := c.Type.NumMembers()
	if c.Op == ir.ConstZero && count > limit.Expansion {
		diag.Bail(limit.Exceeded(e.Pos, "the length of a zero array of handles", count, limit.Expansion))
	}
	members, op := make([]word, count), spvbin.OpConstantComposite
	for i := range members {
		member := e.asOperand(e.m.Member(c, uint64(i)))
		members[i] = e.id(member)
		if e.isSpecial(member) {
			op = spvbin.OpSpecConstantComposite
		}
	}
	typeID, id := e.typeID(c.Type), e.NewID()
	e.defineLong(&e.Globals, op, typeID, id, members)
	*ir.ByID(&e.special, c.ID) = op == spvbin.OpSpecConstantComposite
	return id
}

// asOperand returns a constant in a form that a composite may hold: not a variable itself, but an address computed from it.
func (e *valueWriter) asOperand(c *ir.Value) *ir.Value {
	g := c
	for g.Op.IsCast() && e.isNoOp(g) {
		g = g.Args[0]
	}
	if g.Op != ir.GlobalVar {
		return c
	}
	if e.isPipeStorage(g) {
		return g
	}
	return e.m.Expr(ir.Value{Op: ir.GetElementPtr, Flags: ir.InBounds, Type: g.Type, Elem: g.Elem,
		Args: []*ir.Value{g, e.m.Int32(0)}})
}

// isSpecial reports whether a translated constant is known only once the module is loaded.
func (e *valueWriter) isSpecial(c *ir.Value) bool {
	if c.Op == ir.GlobalVar {
		return !e.isPipeStorage(c)
	}
	return c.IsConstExpr() || c.Op == ir.ConstAggregate && *ir.ByID(&e.special, c.ID)
}

// constantExpression writes OpSpecConstantOp, by way of the instruction that the expression stands for.
func (e *valueWriter) constantExpression(c *ir.Value) word {
	if c.Op.IsCast() && e.isNoOp(c) {
		return e.id(c.Args[0])
	}
	if c.Op == ir.GetElementPtr && len(c.Args) == 1 { // an access chain needs an index
		return e.id(e.m.Expr(ir.Value{Op: ir.BitCast, Type: c.Type, Args: c.Args}))
	}
	if c.Op == ir.BitCast && decays(c) {
		zero := e.m.Int32(0)
		return e.id(e.m.Expr(ir.Value{
			Op: ir.GetElementPtr, Flags: ir.InBounds, Type: c.Type, Elem: c.Args[0].Elem,
			Args: []*ir.Value{c.Args[0], zero, zero},
		}))
	}
	op, operands := e.operation(c, nil)
	if c.Op == ir.GetElementPtr && e.chainType(c) != e.typeID(c.Type) {
		op, operands = spvbin.OpBitcast, []word{e.specOperation(op, e.chainType(c), operands)}
	}
	return e.specOperation(op, e.typeID(c.Type), operands)
}

// decays reports whether a bitcast turns the address of an array into that of its first element.
func decays(cast *ir.Value) bool {
	g := cast.Args[0]
	return g.Op == ir.GlobalVar && g.Elem.Kind == ir.ArrayKind && cast.Type.IsPointer() && g.Elem.Elem == cast.Type.Elem
}

func (e *valueWriter) specOperation(op spvbin.Op, typeID word, operands []word) word {
	id := e.NewID()
	e.NeedOp(op)
	e.Define(&e.Globals, spvbin.OpSpecConstantOp, typeID, id, slices.Insert(operands, 0, word(op)))
	return id
}

var continuations = [...][2]spvbin.Op{
	{spvbin.OpTypeStruct, spvbin.OpTypeStructContinuedINTEL},
	{spvbin.OpConstantComposite, spvbin.OpConstantCompositeContinuedINTEL},
	{spvbin.OpSpecConstantComposite, spvbin.OpSpecConstantCompositeContinuedINTEL},
}

// defineLong is define for a struct or a composite, which SPV_INTEL_long_composites can continue.
func (e *valueWriter) defineLong(s *build.Section, op spvbin.Op, typeID, id word, members []word) {
	room := spvbin.MaxInstWords - 2 - int(min(typeID, 1))
	if len(members) <= room {
		e.Define(s, op, typeID, id, members)
		return
	}
	if !e.env.Allows(spvbin.ExtINTELLongComposites) {
		diag.Bail(e.TooLong(op, spvbin.MaxInstWords-room+len(members)).
			Hint("enable it with --spirv-ext=+SPV_INTEL_long_composites"))
	}
	e.Define(s, op, typeID, id, members[:room])
	continued := continuations[slices.IndexFunc(continuations[:], func(row [2]spvbin.Op) bool { return row[0] == op })][1]
	for rest := range slices.Chunk(members[room:], spvbin.MaxInstWords-1) {
		e.Put(s, continued, rest...)
	}
}
