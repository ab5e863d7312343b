package lossless

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// All in this file is a part of the format: a note holds only where the original differs from what is read here.

// reading is what the instructions say by themselves of a module's types and constants.
type reading struct {
	*code

	m         *ir.Module
	globals   []*ir.Global // by place in code.symbols; nil for one with no note
	types     []*ir.Type   // by id
	constants map[typedID]*ir.Value
}

type typedID struct {
	id  uint32
	typ *ir.Type
}

func newReading(c *code, m *ir.Module) *reading {
	return &reading{
		code: c, m: m, globals: make([]*ir.Global, len(c.symbols)), types: make([]*ir.Type, len(c.ids)),
		constants: map[typedID]*ir.Value{},
	}
}

var spaces = [...]struct {
	class spvbin.StorageClass
	space ir.AddrSpace
}{
	{spvbin.StorageClassFunction, 0}, {spvbin.StorageClassCrossWorkgroup, 1}, {spvbin.StorageClassUniformConstant, 2},
	{spvbin.StorageClassWorkgroup, 3}, {spvbin.StorageClassGeneric, 4},
}

// typeOf returns void, a number, a vector of numbers or an opaque pointer, and nil for any other type.
func (r *reading) typeOf(id uint32) *ir.Type {
	def := r.def(id)
	if r.types[id] != nil {
		return r.types[id]
	}
	if def.Op != spvbin.OpTypeVector {
		r.types[id] = r.scalarType(def)
		return r.types[id]
	}
	lane := r.scalarType(r.def(word(def, 1)))
	lanes := word(def, 2)
	if lane != nil && !lane.IsVoid() && lanes > 0 && lanes <= 1<<16 {
		r.types[id] = r.m.Vector(lane, int(lanes))
	}
	return r.types[id]
}

func (r *reading) scalarType(def spvbin.Inst) *ir.Type {
	width := word(def, 1)
	switch def.Op {
	case spvbin.OpTypeVoid:
		return r.m.Void
	case spvbin.OpTypeBool:
		return r.m.I1
	case spvbin.OpTypeInt:
		if width > 0 && width <= limit.IntBits {
			return r.m.IntType(int(width))
		}
	case spvbin.OpTypeFloat:
		for _, t := range [...]*ir.Type{r.m.Half, r.m.Float, r.m.Double} {
			if t.Bits == int(width) && len(def.Operands) == 2 {
				return t
			}
		}
	case spvbin.OpTypePointer, spvbin.OpTypeUntypedPointerKHR:
		for _, row := range spaces {
			if uint32(row.class) == word(def, 1) && !r.m.Typed {
				return r.m.Pointer(row.space)
			}
		}
	}
	return nil
}

// constantOf returns an id at module scope as a constant of type t, or nil if it is not plainly one.
func (r *reading) constantOf(id uint32, t *ir.Type, depth int) *ir.Value {
	owner := r.facts(id).owner
	if owner != 0 {
		g := r.globals[owner-1]
		if g != nil && !r.facts(id).local && (t == nil || g.Type == t) {
			return &g.Value
		}
		return nil
	}
	if t == nil || t.IsVoid() || t.Opaque || depth > limit.Nesting {
		return nil
	}
	c, known := r.constants[typedID{id, t}]
	if !known {
		r.constants[typedID{id, t}] = nil
		c = r.newConstant(r.def(id), t, depth)
		r.constants[typedID{id, t}] = c
	}
	return c
}

func (r *reading) newConstant(def spvbin.Inst, t *ir.Type, depth int) *ir.Value {
	switch def.Op {
	case spvbin.OpConstantNull:
		return r.m.Zero(t)
	case spvbin.OpUndef:
		return r.m.Undef(t)
	case spvbin.OpConstantTrue, spvbin.OpConstantFalse:
		if t == r.m.I1 {
			return r.m.Bool(def.Op == spvbin.OpConstantTrue)
		}
	case spvbin.OpConstant:
		if r.typeOf(def.Operands[0]) == t && (t.IsInteger() || t.IsFloat()) {
			return r.literal(t, def.Operands[2:])
		}
	case spvbin.OpConstantComposite, spvbin.OpSpecConstantComposite:
		ids := def.Operands[2:]
		if len(ids) == 0 || t.NumMembers() != uint64(len(ids)) {
			return nil
		}
		members := make([]*ir.Value, len(ids))
		for i, id := range ids {
			members[i] = r.constantOf(id, t.Member(uint64(i)), depth+1)
			if members[i] == nil {
				return nil
			}
		}
		return r.m.Aggregate(t, members)
	}
	return nil
}

func (r *reading) literal(t *ir.Type, words []uint32) *ir.Value {
	if t.Bits <= 64 {
		in := spvbin.Inst{Operands: words}
		return r.m.Number(t, uint64(word(in, 1))<<32|uint64(word(in, 0)))
	}
	n := new(big.Int)
	for _, w := range slices.Backward(words[:min(len(words), (t.Bits+31)/32)]) {
		n.Lsh(n, 32).Or(n, big.NewInt(int64(w)))
	}
	return r.m.BigNumber(t, n)
}

// operand is a constant, metadata, or a parameter or entry of the function, by its number. The zero operand is unknown.
type operand struct {
	value *ir.Value
	local int // 1 + its number: the parameters come first
}

// draft is what a run says of its LLVM instruction. What it does not say is zero.
type draft struct {
	op       ir.Op
	pred     ir.Pred
	align    ir.Align
	typ      *ir.Type
	name     string
	operands []operand
}

// opcodes gives each opcode's LLVM instruction, unless that is a call.
var opcodes = [...]struct {
	op   ir.Op
	pred ir.Pred
}{
	spvbin.OpLabel: {op: ir.Label}, spvbin.OpReturn: {op: ir.Ret}, spvbin.OpReturnValue: {op: ir.Ret},
	spvbin.OpBranch:            {op: ir.Br},
	spvbin.OpBranchConditional: {op: ir.CondBr}, spvbin.OpSwitch: {op: ir.Switch},
	spvbin.OpUnreachable: {op: ir.Unreachable},
	spvbin.OpPhi:         {op: ir.Phi}, spvbin.OpSelect: {op: ir.Select}, spvbin.OpVariable: {op: ir.Alloca},
	spvbin.OpLoad:  {op: ir.Load},
	spvbin.OpStore: {op: ir.Store}, spvbin.OpPtrAccessChain: {op: ir.GetElementPtr},
	spvbin.OpInBoundsPtrAccessChain: {op: ir.GetElementPtr},
	spvbin.OpFNegate:                {op: ir.FNeg}, spvbin.OpIAdd: {op: ir.Add}, spvbin.OpFAdd: {op: ir.FAdd},
	spvbin.OpISub: {op: ir.Sub},
	spvbin.OpFSub: {op: ir.FSub}, spvbin.OpIMul: {op: ir.Mul}, spvbin.OpFMul: {op: ir.FMul},
	spvbin.OpUDiv: {op: ir.UDiv},
	spvbin.OpSDiv: {op: ir.SDiv}, spvbin.OpFDiv: {op: ir.FDiv}, spvbin.OpUMod: {op: ir.URem},
	spvbin.OpSRem: {op: ir.SRem},
	spvbin.OpFRem: {op: ir.FRem}, spvbin.OpShiftLeftLogical: {op: ir.Shl}, spvbin.OpShiftRightLogical: {op: ir.LShr},
	spvbin.OpShiftRightArithmetic: {op: ir.AShr}, spvbin.OpBitwiseAnd: {op: ir.And}, spvbin.OpBitwiseOr: {op: ir.Or},
	spvbin.OpBitwiseXor: {op: ir.Xor}, spvbin.OpLogicalAnd: {op: ir.And}, spvbin.OpLogicalOr: {op: ir.Or},
	spvbin.OpLogicalNotEqual: {op: ir.Xor}, spvbin.OpUConvert: {op: ir.ZExt}, spvbin.OpSConvert: {op: ir.SExt},
	spvbin.OpFConvert: {op: ir.FPExt}, spvbin.OpConvertFToU: {op: ir.FPToUI}, spvbin.OpConvertFToS: {op: ir.FPToSI},
	spvbin.OpConvertUToF: {op: ir.UIToFP}, spvbin.OpConvertSToF: {op: ir.SIToFP},
	spvbin.OpConvertPtrToU: {op: ir.PtrToInt},
	spvbin.OpConvertUToPtr: {op: ir.IntToPtr}, spvbin.OpBitcast: {op: ir.BitCast},
	spvbin.OpPtrCastToGeneric: {op: ir.AddrSpaceCast},
	spvbin.OpGenericCastToPtr: {op: ir.AddrSpaceCast}, spvbin.OpVectorExtractDynamic: {op: ir.ExtractElement},
	spvbin.OpVectorInsertDynamic: {op: ir.InsertElement}, spvbin.OpCompositeExtract: {op: ir.ExtractElement},
	spvbin.OpCompositeInsert: {op: ir.InsertElement}, spvbin.OpVectorShuffle: {op: ir.ShuffleVector},

	spvbin.OpIEqual: {ir.ICmp, ir.EQ}, spvbin.OpLogicalEqual: {ir.ICmp, ir.EQ}, spvbin.OpINotEqual: {ir.ICmp, ir.NE},
	spvbin.OpUGreaterThan: {ir.ICmp, ir.UGT}, spvbin.OpUGreaterThanEqual: {ir.ICmp, ir.UGE},
	spvbin.OpULessThan:      {ir.ICmp, ir.ULT},
	spvbin.OpULessThanEqual: {ir.ICmp, ir.ULE}, spvbin.OpSGreaterThan: {ir.ICmp, ir.SGT},
	spvbin.OpSGreaterThanEqual: {ir.ICmp, ir.SGE},
	spvbin.OpSLessThan:         {ir.ICmp, ir.SLT}, spvbin.OpSLessThanEqual: {ir.ICmp, ir.SLE},
	spvbin.OpOrdered:   {ir.FCmp, ir.FORD},
	spvbin.OpFOrdEqual: {ir.FCmp, ir.FOEQ}, spvbin.OpFOrdNotEqual: {ir.FCmp, ir.FONE},
	spvbin.OpFOrdLessThan:      {ir.FCmp, ir.FOLT},
	spvbin.OpFOrdLessThanEqual: {ir.FCmp, ir.FOLE}, spvbin.OpFOrdGreaterThan: {ir.FCmp, ir.FOGT},
	spvbin.OpFOrdGreaterThanEqual: {ir.FCmp, ir.FOGE}, spvbin.OpUnordered: {ir.FCmp, ir.FUNO},
	spvbin.OpFUnordEqual:    {ir.FCmp, ir.FUEQ},
	spvbin.OpFUnordNotEqual: {ir.FCmp, ir.FUNE}, spvbin.OpFUnordLessThan: {ir.FCmp, ir.FULT},
	spvbin.OpFUnordLessThanEqual: {ir.FCmp, ir.FULE}, spvbin.OpFUnordGreaterThan: {ir.FCmp, ir.FUGT},
	spvbin.OpFUnordGreaterThanEqual: {ir.FCmp, ir.FUGE},
}

// draftOf reads the last instruction of a run. It reuses the operands of into.
func (r *reading) draftOf(b *body, at *run, into *draft) {
	*into = draft{operands: into.operands[:0]}
	if at == nil {
		return
	}
	in := b.instAt(at.start + at.length - 1)
	into.op = ir.Call
	if int(in.Op) < len(opcodes) && opcodes[in.Op].op != 0 {
		into.op, into.pred = opcodes[in.Op].op, opcodes[in.Op].pred
	}
	skip := 0 // of the ids: the result's type, and an instruction set
	into.typ = r.m.Void
	if in.Op.Info().HasType() {
		into.typ, skip = r.typeOf(in.Operands[0]), 1
	}
	if in.Op == spvbin.OpExtInst {
		skip++
	}
	id := index.Result(in)
	if id != 0 {
		into.name = r.nameOf(id)
	}
	r.walk(in, func(w uint32, isID bool) {
		if isID {
			skip--
			if skip < 0 {
				into.operands = append(into.operands, r.operandOf(b, at, w))
			}
		}
	})
	r.adjust(in, into)
}

// adjust covers the instructions whose operands LLVM has in another order or form.
func (r *reading) adjust(in spvbin.Inst, d *draft) {
	add := func(c *ir.Value) { d.operands = append(d.operands, operand{value: c}) }
	switch in.Op {
	case spvbin.OpLoad:
		d.align = alignOf(in, 3)
	case spvbin.OpStore:
		d.align = alignOf(in, 2)
		slices.Reverse(d.operands)
	case spvbin.OpVariable:
		add(r.m.Int32(1))
	case spvbin.OpCompositeExtract:
		add(r.m.Number(r.m.I64, uint64(word(in, 3))))
	case spvbin.OpCompositeInsert:
		slices.Reverse(d.operands)
		add(r.m.Number(r.m.I64, uint64(word(in, 4))))
	case spvbin.OpVectorShuffle:
		add(r.maskOf(in.Operands[min(4, len(in.Operands)):]))
	case spvbin.OpSwitch:
		r.addCases(in, d)
	case spvbin.OpUConvert, spvbin.OpFConvert:
		from := r.typeOf(word(r.def(word(in, 2)), 0))
		if from != nil && d.typ != nil && from.Scalar().Bits > d.typ.Scalar().Bits {
			d.op = ir.Trunc
			if in.Op == spvbin.OpFConvert {
				d.op = ir.FPTrunc
			}
		}
	}
}

func alignOf(in spvbin.Inst, mask int) ir.Align {
	if spvbin.MemoryAccess(word(in, mask))&spvbin.MemoryAccessAligned == 0 {
		return 0
	}
	return ir.AlignOf(uint64(word(in, mask+1)))
}

func (r *reading) maskOf(picks []uint32) *ir.Value {
	if len(picks) == 0 {
		return nil
	}
	lanes := make([]*ir.Value, len(picks))
	for i, pick := range picks {
		lanes[i] = r.m.Int32(int(pick))
		if pick == 0xffffffff {
			lanes[i] = r.m.Poison(r.m.I32)
		}
	}
	return r.m.Aggregate(r.m.Vector(r.m.I32, len(lanes)), lanes)
}

func (r *reading) addCases(in spvbin.Inst, d *draft) {
	t, width := r.typeOf(word(r.def(word(in, 0)), 0)), r.caseWords(in)
	if len(d.operands) < 2 || t == nil || !t.IsInteger() {
		return
	}
	targets := slices.Clone(d.operands[2:])
	d.operands = d.operands[:2]
	for i, target := range targets {
		d.operands = append(d.operands, operand{value: r.literal(t, in.Operands[2+i*(width+1):][:width])}, target)
	}
}

// operandOf returns what an id stands for. It looks through one OpBitcast of the run itself.
func (r *reading) operandOf(b *body, user *run, id uint32) operand {
	place, local := b.localPlace(id)
	isOwn := local && place >= user.start && place < user.start+user.length
	if isOwn && r.def(id).Op == spvbin.OpBitcast {
		id = word(r.def(id), 2)
		place, local = b.localPlace(id)
	}
	switch {
	case !local && r.facts(id).owner != 0:
		return operand{value: r.constantOf(id, nil, 0)}
	case !local:
		def := r.def(id)
		if def.Op != spvbin.OpNop && def.Op.Info().HasType() {
			return operand{value: r.constantOf(id, r.typeOf(def.Operands[0]), 0)}
		}
		return operand{}
	case place < 0:
		return operand{local: 1 + ^place}
	case b.bound[place] == none:
		return operand{}
	}
	return operand{local: 1 + int(b.bound[place])}
}
