package ir

import (
	"iter"
	"slices"
)

// Func is a function. Elem is its type; CallConv and Attrs are in its Value.
// A declaration has parameters but no blocks.
type Func struct {
	Global

	Module    *Module
	Params    []*Value
	Blocks    []*Block
	Intrinsic Intrinsic // kept in step with the name; empty for an ordinary function
	Native    NativeOp  // 0 for an ordinary function

	GC                            string
	Prefix, Prologue, Personality *Value
	PreferredAlign                Align

	numValues int32
}

// NativeOp names the instruction of a target that calls to a declaration stand for. The package that knows the
// target gives the number its meaning. No file holds one, so such calls must be spelled out before a module is written.
type NativeOp uint64

// Block is a basic block. Its Value is its label. Phis come first and a terminator last.
type Block struct {
	Value

	Insts []*Value
}

// NewFunc adds a declaration. A name in use gets a numeric suffix.
func (m *Module) NewFunc(name string, signature *Type, space AddrSpace) *Func {
	f := m.slabs.funcs.one()
	f.Module, f.Params = m, m.Operands(len(signature.Fields))
	m.detail(&f.Value).payload = f
	m.initGlobal(&f.Global, Function, name, signature, space)
	for i, t := range signature.Fields {
		f.Params[i] = f.NewValue(Param, t)
		if i > 0 {
			m.detail(f.Params[i]).bits = uint64(i)
		}
	}
	m.Funcs = append(m.Funcs, f)
	return f
}

// Result returns the type that f returns.
func (f *Func) Result() *Type { return f.Elem.Elem }

// NumValues bounds the IDs of f's parameters, labels and instructions. IDs are
// not reused, and their order means nothing.
func (f *Func) NumValues() int { return int(f.numValues) }

// NewValue returns a local value that is in no block yet. It copies args.
func (f *Func) NewValue(op Op, t *Type, args ...*Value) *Value {
	v := f.Module.slabs.values.one()
	v.Op, v.Type, v.ID = op, t, f.numValues
	f.numValues++
	if len(args) > 0 {
		v.Args = f.Module.CopyOperands(args)
	}
	return v
}

// Clone returns an instruction of f, in no block yet, that is a copy of the
// instruction or constant expression v.
func (f *Func) Clone(v *Value) *Value {
	c := f.NewValue(v.Op, v.Type, v.Args...)
	id, args := c.ID, c.Args
	*c = *v
	c.ID, c.Args, c.Flags, c.details = id, args, v.Flags&^ConstExpr, nil
	if v.details != nil && !v.IsConstExpr() {
		*f.Module.detail(c) = *v.details
	}
	return c
}

// NewBlock returns a block that is not in f.Blocks yet.
func (f *Func) NewBlock(name string) *Block {
	b := f.Module.slabs.blocks.one()
	b.Op, b.Type, b.ID = Label, f.Module.Label, f.numValues
	*f.Module.detail(&b.Value) = details{name: name, payload: b}
	f.numValues++
	return b
}

// AddBlock returns a new block at the end of f.
func (f *Func) AddBlock(name string) *Block {
	b := f.NewBlock(name)
	f.Blocks = append(f.Blocks, b)
	return b
}

// AddParam gives f one more parameter, after the others. Calls to f are left as they are.
func (f *Func) AddParam(t *Type) *Value {
	param := f.NewValue(Param, t)
	param.SetBits(uint64(len(f.Params)))
	param.Pos = f.Pos
	f.Params = append(slices.Clip(f.Params), param)
	f.Elem = f.Module.FuncType(f.Result(), append(slices.Clip(f.Elem.Fields), t), f.Elem.Variadic)
	f.Type = f.Module.addressType(f.Elem, f.Type.Space)
	return param
}

// MoveBody hands f's blocks and debug information to a new internal function of the same type, which it returns.
// f keeps its name, its uses and the rest, and is a declaration until it gets new blocks.
func (f *Func) MoveBody(name string) *Func {
	m := f.Module
	body := m.NewFunc(name, f.Elem, f.Type.Space)
	body.Linkage = Internal
	body.SetCallConv(f.CallConv())
	body.Attrs, body.Pos = f.Attrs, f.Pos
	body.Params, f.Params = f.Params, body.Params
	body.numValues, f.numValues = f.numValues, body.numValues
	body.Blocks, f.Blocks = f.Blocks, nil
	for i, param := range f.Params {
		param.SetName(body.Params[i].Name())
		param.Pos = body.Params[i].Pos
	}
	subprogram := f.Attached(AttachDbg)
	if subprogram != nil {
		m.Attach(&body.Value, AttachDbg, subprogram)
		m.Detach(&f.Value, AttachDbg)
	}
	return body
}

// Insts yields f's instructions in layout order.
func (f *Func) Insts() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, b := range f.Blocks {
			for _, in := range b.Insts {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// HasInst reports whether wanted selects any of f's instructions.
func (f *Func) HasInst(wanted func(*Value) bool) bool {
	for _, b := range f.Blocks {
		if slices.ContainsFunc(b.Insts, wanted) {
			return true
		}
	}
	return false
}

// Terminator returns the block's last instruction.
func (b *Block) Terminator() *Value { return b.Insts[len(b.Insts)-1] }

// Phis returns the phis that start the block, as a view of Insts.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.Insts) && b.Insts[n].Op == Phi {
		n++
	}
	return b.Insts[:n:n]
}

// Succs yields the target of each edge out of the block; one block may come more than once.
func (b *Block) Succs() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for _, arg := range b.Terminator().Args {
			if arg.Op == Label && !yield(arg.Block()) {
				return
			}
		}
	}
}
