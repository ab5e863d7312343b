package tollvm

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// constantReader is the part of the translator that makes constants, each on first use, and metadata.
type constantReader struct {
	typeReader

	computeConstant func(def spvbin.Inst) *ir.Value // gives the value of an OpSpecConstantOp
	typed           bool                            // the output has typed pointers
	retypedAny      bool                            // some constant is a cast that only changes the pointee
}

// constant returns the constant or the global that an operand names.
func (t *constantReader) constant(id uint32) *ir.Value {
	e := t.defined(id)
	if e.value == nil {
		t.flavor.checkConstant(id)
		def, use := t.enter(e)
		c := t.newConstant(e, def)
		t.leave(e, use)
		e.value = c
	}
	if e.value == nil || !e.value.IsConstant() {
		t.invalid("needs a constant, but %%%d is the result of %s", id, t.definition(e).Op)
	}
	return e.value
}

// integer returns the value of the integer constant that an operand names.
func (t *constantReader) integer(id uint32) uint64 {
	n, ok := t.constant(id).Uint()
	if !ok {
		t.invalid("needs an integer constant, and %%%d is none", id)
	}
	return n
}

// newConstant returns nil if in defines no constant.
func (t *constantReader) newConstant(e entry, in spvbin.Inst) *ir.Value {
	if !in.Op.Info().HasType() {
		return nil
	}
	typ, words := t.typ(in.Operands[0]), in.Operands[2:]
	switch in.Op {
	case spvbin.OpConstantTrue, spvbin.OpConstantFalse, spvbin.OpSpecConstantTrue, spvbin.OpSpecConstantFalse:
		return t.boolConstant(e, typ, in.Op == spvbin.OpConstantTrue || in.Op == spvbin.OpSpecConstantTrue)
	case spvbin.OpConstant:
		return t.literal(typ, words)
	case spvbin.OpSpecConstant:
		c := t.literal(typ, words)
		bits, ok := t.specValue(e)
		if ok {
			return t.m.Number(typ, bits)
		}
		return c
	case spvbin.OpConstantNull:
		return t.m.Zero(t.valueType(typ))
	case spvbin.OpUndef:
		return t.m.Undef(t.valueType(typ))
	case spvbin.OpPoisonKHR:
		return t.m.Poison(t.valueType(typ))
	case spvbin.OpConstantComposite:
		return t.compositeConstant(typ, t.continued(in, 2, spvbin.OpConstantCompositeContinuedINTEL))
	case spvbin.OpSpecConstantComposite:
		return t.compositeConstant(typ, t.continued(in, 2, spvbin.OpSpecConstantCompositeContinuedINTEL))
	case spvbin.OpConstantCompositeReplicateEXT, spvbin.OpSpecConstantCompositeReplicateEXT:
		return t.compositeConstant(typ, t.replicate(typ, words[0]))
	case spvbin.OpSpecConstantOp:
		return t.computeConstant(in)
	case spvbin.OpConstantFunctionPointerINTEL:
		return t.retyped(&t.callee(words[0]).Value, typ)
	case spvbin.OpConstantPipeStorage:
		return t.pipeStorage(e, typ, words)
	case spvbin.OpAsmINTEL:
		return t.inlineAsm(e, words)
	case spvbin.OpConstantSampler:
		t.unsupported("a sampler inside another constant")
	}
	return nil
}

// valueType checks that there are values of a type.
func (t *constantReader) valueType(typ *ir.Type) *ir.Type {
	if typ.IsVoid() || typ.Kind == ir.FuncKind {
		t.invalid("cannot have type %s", typ)
	}
	return typ
}

// specValue returns the bits that the caller chose for a specialization constant.
func (t *constantReader) specValue(e entry) (uint64, bool) {
	words, ok := t.decorated(e, spvbin.DecorationSpecId)
	if !ok {
		return 0, false
	}
	bits, ok := t.opts.SpecValues[words[0]]
	return bits, ok
}

func (t *constantReader) boolConstant(e entry, typ *ir.Type, value bool) *ir.Value {
	if typ != t.m.I1 {
		t.invalid("cannot have type %s", typ)
	}
	bits, ok := t.specValue(e)
	if ok {
		value = bits != 0
	}
	return t.m.Bool(value)
}

// literal returns the number of a type that words hold, lowest first.
func (t *constantReader) literal(typ *ir.Type, words []uint32) *ir.Value {
	if !typ.IsInteger() && !typ.IsFloat() {
		t.invalid("cannot have a number of type %s", typ)
	}
	if len(words) > (typ.Bits+63)/64*2 || len(words) < (typ.Bits+31)/32 {
		t.invalid("has %d words for a number of type %s", len(words), typ)
	}
	switch len(words) {
	case 1:
		return t.m.Number(typ, uint64(words[0]))
	case 2:
		return t.m.Number(typ, uint64(words[1])<<32|uint64(words[0]))
	}
	bytes := make([]byte, 0, 4*len(words))
	for _, word := range slices.Backward(words) {
		bytes = binary.BigEndian.AppendUint32(bytes, word)
	}
	return t.m.BigNumber(typ, new(big.Int).SetBytes(bytes))
}

func (t *constantReader) compositeConstant(typ *ir.Type, ids []uint32) *ir.Value {
	members := make([]*ir.Value, len(ids))
	for i, id := range ids {
		members[i] = t.constant(id)
	}
	return t.aggregate(typ, members)
}

func (t *constantReader) aggregate(typ *ir.Type, members []*ir.Value) *ir.Value {
	t.checkMembers(typ, members)
	return t.m.Aggregate(typ, members)
}

func (t *constantReader) checkMembers(typ *ir.Type, members []*ir.Value) {
	if !typ.IsAggregate() && !typ.IsVector() || typ.Opaque || typ.NumMembers() != uint64(len(members)) {
		t.invalid("cannot make %s of %d constituents", typ, len(members))
	}
	for i, member := range members {
		t.checkType(member, typ.Member(uint64(i)))
	}
}

// checkType checks the type of a value that the verifier may never see.
func (t *constantReader) checkType(v *ir.Value, want *ir.Type) {
	if !ir.Same(v.Type, want) {
		t.invalid("has a value of type %s where it needs %s", v.Type, want)
	}
}

// replicate returns an id once for each member of a composite.
func (t *constantReader) replicate(typ *ir.Type, id uint32) []uint32 {
	t.expand(typ.NumMembers())
	return slices.Repeat([]uint32{id}, int(typ.NumMembers()))
}

// retyped returns a constant pointer as one of another type.
func (t *constantReader) retyped(pointer *ir.Value, typ *ir.Type) *ir.Value {
	switch {
	case !typ.IsPointer():
		t.unsupported("a pointer as a constant of type %s", typ)
	case pointer.Type.Space != typ.Space:
		return t.m.Expr(ir.Value{Op: ir.AddrSpaceCast, Type: typ, Args: []*ir.Value{pointer}})
	case pointer.Type != typ: // the cast carries the pointee, also where the output has none
		t.retypedAny = true
		return t.m.Expr(ir.Value{Op: ir.BitCast, Type: typ, Args: []*ir.Value{pointer}})
	}
	return pointer
}

// dropRetyping removes the casts of retyped, which mean nothing among opaque pointers.
func (t *constantReader) dropRetyping() {
	if t.retypedAny && !t.typed {
		t.m.ReplaceConstants(func(c *ir.Value) *ir.Value {
			if c.Op == ir.BitCast && ir.Same(c.Type, c.Args[0].Type) {
				return c.Args[0]
			}
			return c
		})
	}
}

// pipeStorage returns the address of a global that holds the packet size, alignment and capacity.
func (t *constantReader) pipeStorage(e entry, typ *ir.Type, words []uint32) *ir.Value {
	record := t.m.LookupStruct(builtin.PipeStorageRecord)
	if record == nil {
		record = t.m.NewStruct(builtin.PipeStorageRecord)
		record.SetBody(false, []*ir.Type{t.m.I32, t.m.I32, t.m.I32})
	}
	g := t.m.NewGlobal(ir.GlobalVar, t.localName(e), record, ir.GlobalSpace)
	g.Linkage, g.Align = ir.LinkOnceODR, ir.AlignOf(4)
	if g.Name() == "" {
		g.Linkage = ir.Internal
	}
	g.Init = t.aggregate(record, []*ir.Value{t.m.Int32(int(words[0])), t.m.Int32(int(words[1])),
		t.m.Int32(int(words[2]))})
	return t.retyped(&g.Value, typ)
}

// isCallAtEachUse reports whether a constant is of a type that LLVM has no constants of.
func (t *constantReader) isCallAtEachUse(def spvbin.Inst) bool {
	switch def.Op {
	case spvbin.OpConstantComposite, spvbin.OpSpecConstantComposite:
		return t.isCooperative(def.Operands[0])
	default:
		return def.Op == spvbin.OpConstantSampler
	}
}

// callConstant adds the call that makes such a constant.
func (t *bodyReader) callConstant(def spvbin.Inst) *ir.Value {
	var args []*ir.Value
	for _, word := range def.Operands[2:] {
		if def.Op == spvbin.OpConstantSampler {
			args = append(args, t.m.Int32(int(word)))
		} else {
			args = append(args, t.constant(word))
		}
	}
	return t.callBuiltin(spvop.Core(def.Op), t.typ(def.Operands[0]), args)
}
