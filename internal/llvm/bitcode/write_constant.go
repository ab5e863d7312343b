package bitcode

import (
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// valueTable numbers the globals, the module's constants, and the values of the current function.
type valueTable struct {
	constants       []*ir.Value // with the globals, in order; each comes after its operands
	constantNumbers []uint32    // by ID: 1 + the id in the file, or 0
	localIDs        []uint32    // by ID; a label's is its block's index
	results         []int32     // the IDs of the instructions that have a value, in order
	nextID          uint32
	blockIndex      map[*ir.Value]uint64 // of the functions that a blockaddress names
}

func (w *writer) number(c *ir.Value) {
	w.constants = append(w.constants, c)
	w.nextID++
	*ir.ByID(&w.constantNumbers, c.ID) = w.nextID
}

func (w *writer) isNumbered(c *ir.Value) bool {
	return int(c.ID) < len(w.constantNumbers) && w.constantNumbers[c.ID] != 0
}

func (w *writer) valueID(v *ir.Value) uint64 {
	if v.IsLocal() {
		return uint64(w.localIDs[v.ID])
	}
	return uint64(w.constantNumbers[v.ID] - 1)
}

func (w *writer) addConstant(c *ir.Value) {
	if w.isNumbered(c) {
		return
	}
	if c.IsGlobal() {
		w.refuse("this use of @%s, which is no global of the module as written", c.Name())
	}
	if !isNumbers(c) {
		for _, arg := range w.operandsOf(c) {
			if arg.Op != ir.Label {
				w.addConstant(arg)
			}
		}
	}
	w.number(c)
}

// isNumbers reports whether c is a vector whose lanes one record can hold.
func isNumbers(c *ir.Value) bool {
	return c.Op == ir.ConstAggregate && c.Type.IsVector() && !c.Type.Scalable && c.Type.Elem.IsDataElement() &&
		!slices.ContainsFunc(c.Args, func(lane *ir.Value) bool {
			return lane.Op != ir.ConstInt && lane.Op != ir.ConstFloat
		})
}

// operandsOf returns a constant's operands. A scalable splat has those of the shuffle that stands for it.
func (w *writer) operandsOf(c *ir.Value) []*ir.Value {
	if c.Op != ir.ConstAggregate || !c.Type.Scalable {
		return c.Args
	}
	poison := w.m.Poison(c.Type)
	first := w.m.Expr(ir.Value{Op: ir.InsertElement, Type: c.Type,
		Args: []*ir.Value{poison, c.Args[0], w.m.Zero(w.m.I64)}})
	return []*ir.Value{first, poison, w.m.Zero(w.m.Like(c.Type, w.m.I32))}
}

// writeConstants writes w.constants from an index on.
func (w *writer) writeConstants(from int) {
	var current *ir.Type
	for _, c := range w.constants[from:] {
		w.within(blockConstants)
		if c.Type != current {
			current = c.Type
			w.emit(constType, w.typeID(current))
		}
		w.emit(w.constantRecord(c))
	}
	w.close(blockConstants)
}

// constantRecord adds a constant's operands and returns its code.
func (w *writer) constantRecord(c *ir.Value) code {
	if c.IsZero() {
		return constNull
	}
	switch c.Op {
	case ir.Undef:
		return constUndef
	case ir.Poison:
		return constPoison
	case ir.ConstInt:
		if c.Type.Bits > 64 {
			w.addWide(c.Big())
			return codeIf(c.Type.Kind == ir.ByteKind, constWideByte, constWideInt)
		}
		w.add1(rotate(uint64(c.Signed())))
		return codeIf(c.Type.Kind == ir.ByteKind, constByte, constInt)
	case ir.ConstFloat:
		w.addFloat(c)
		return constFloat
	case ir.ConstData:
		for i := range int(c.Type.Len) {
			w.add1(c.DataBits(i))
		}
		return codeIf(c.Type.Elem.Bits == 8, constString, constData)
	case ir.ConstAggregate:
		return w.aggregateRecord(c)
	case ir.InlineAsm:
		asm := c.Asm()
		w.add(w.typeID(c.Elem), bit(asm.SideEffect)|bit(asm.AlignStack)<<1|bit(asm.IntelSyntax)<<2|bit(asm.Unwind)<<3)
		for _, text := range [...]string{asm.Text, asm.Constraints} {
			w.add1(uint64(len(text)))
			w.addText(text)
		}
		return constAsm
	case ir.BlockAddress:
		w.addParts("tv", c.Args)
		w.add1(w.addressedBlock(c.Args[0].Func(), c.Args[1]))
		return constBlockAddress
	default:
		return w.expressionRecord(c)
	}
}

func (w *writer) addFloat(c *ir.Value) {
	if c.Type.Bits <= 64 {
		w.add1(c.Bits())
		return
	}
	words := toWords(c.Big(), 2)
	if c.Type.Kind == ir.X86FP80Kind {
		words[0], words[1] = words[1]<<48|words[0]>>16, words[0]&0xffff
	}
	w.add(words...)
}

func (w *writer) aggregateRecord(c *ir.Value) code {
	switch {
	case c.Type.Scalable:
		w.addParts("vvv", w.operandsOf(c))
		return constShuffle
	case isNumbers(c):
		for _, lane := range c.Args {
			w.add1(lane.Bits())
		}
		return constData
	}
	for _, member := range c.Args {
		w.add1(w.valueID(member))
	}
	return constAggregate
}

// addParts adds operands as the table shapes spells them.
func (w *writer) addParts(operands string, args []*ir.Value) {
	for _, operand := range []byte(operands) {
		if operand == 't' {
			w.add1(w.typeID(args[0].Type))
		} else {
			w.add1(w.valueID(args[0]))
			args = args[1:]
		}
	}
}

func (w *writer) addressedBlock(f *ir.Func, label *ir.Value) uint64 {
	_, known := w.blockIndex[label]
	if !known {
		if w.blockIndex == nil {
			w.blockIndex = map[*ir.Value]uint64{}
		}
		for i, block := range f.Blocks {
			w.blockIndex[&block.Value] = uint64(i)
		}
	}
	index, known := w.blockIndex[label]
	if !known {
		w.refuse("the address of a block that @%s no longer has", f.Name())
	}
	return index
}

func (w *writer) expressionRecord(c *ir.Value) code {
	var record code
	switch {
	case c.Op == ir.GetElementPtr:
		return w.gepRecord(c)
	case c.Op.IsCast():
		w.add1(castCode(c.Op))
		w.addParts("tv", c.Args)
		if flagsOf(c) != 0 {
			w.refuse("flags on a %s constant", c.Op)
		}
		return constCast
	case c.Op.IsBinary():
		w.add1(binaryCode(c.Op))
		w.addParts("vv", c.Args)
		w.addFlags(c)
		return constBinary
	case c.Op == ir.FNeg:
		w.add(0, w.valueID(c.Args[0]))
		return constUnary
	case c.Op == ir.ICmp || c.Op == ir.FCmp:
		w.addParts("tvv", c.Args)
		w.add1(uint64(c.Pred))
		return constCompare
	case c.Op == ir.ShuffleVector && !ir.Same(c.Type, c.Args[0].Type):
		record = constResizeShuffle
	case c.Op == ir.PtrAuth && len(c.Args) > 4 && !c.Args[4].IsZero():
		record = constPtrAuthSymbol
	case c.Op == ir.PtrAuth:
		record = constPtrAuth
	default:
		at := slices.IndexFunc(shapes[:], func(s constantShape) bool { return s.op == c.Op })
		if at <= 0 {
			w.refuse("%s as a constant", c.Op)
		}
		record = code(at)
	}
	w.addParts(shapes[record].operands, c.Args)
	return record
}

func (w *writer) gepRecord(c *ir.Value) (record code) {
	const flagsSince = 19
	w.add1(w.typeID(c.Elem))
	flags, mark := flagsOf(c), c.InRange()
	switch {
	case mark != nil && mark.Index != 0:
		w.add1(uint64(mark.Index-1)<<1 | flags)
		record = constIndexRangeGEP
	case mark != nil:
		w.add(flags, uint64(w.m.Layout().IndexBits(c.Type.Scalar().Space)), rotate(uint64(mark.Start)),
			rotate(uint64(mark.End)))
		record = constRangeGEP
	case w.target >= flagsSince:
		w.add1(flags)
		record = constGEP
	default:
		record = codeIf(c.Flags.Has(ir.InBounds), constInBoundsGEP, constPlainGEP)
	}
	for i := range c.Args {
		w.addParts("tv", c.Args[i:])
	}
	return record
}

func binaryCode(op ir.Op) (n uint64) {
	for binaryOps[n][0] != op && binaryOps[n][1] != op {
		n++
	}
	return n
}

func castCode(op ir.Op) uint64 { return uint64(slices.Index(castOps[:], op)) }

// flagsOf encodes the flags operand of an instruction or expression.
func flagsOf(v *ir.Value) (n uint64) {
	if v.Flags == 0 {
		return 0
	}
	for i, flag := range flagBits[v.Op] {
		if v.Flags&flag != 0 && bits.OnesCount32(uint32(flag)) == 1 {
			n |= 1 << i
		}
	}
	return n
}

// addFlags adds the flags that may end a record.
func (w *writer) addFlags(v *ir.Value) {
	n := flagsOf(v)
	if n != 0 {
		w.add1(n)
	}
}
