package ir

// Expand offers each instruction of f to expand, in layout order, with a builder
// that adds instructions before it. Expand returns the instruction to keep it,
// another value to replace it and its uses, or nil to drop it. A new instruction
// that replaces another takes over its name.
//
// Operands that were replaced earlier are up to date when expand sees them.
// Expand may start new blocks; the rest of the block moves to the last one, and
// the phis of its successors follow. New instructions are not offered.
func (f *Func) Expand(expand func(b *Builder, in *Value) *Value) {
	spare := f.Module.slabs.spare
	f.Module.slabs.spare = expansionLists{} // expand may expand another function
	replaced, scratch := Replacements{spare.replacements}, spare.insts
	var tails Replacements
	b, blocks, firstNew := NewBuilder(f), f.Blocks, f.numValues
	f.Blocks = make([]*Block, 0, len(blocks))
	for _, block := range blocks {
		scratch = append(scratch[:0], block.Insts...)
		block.Insts = block.Insts[:0:len(block.Insts)]
		b.Start(block)
		for _, in := range scratch {
			replaced.apply(f.Module, in)
			b.Pos, b.Loc = in.Pos, in.Loc
			result := expand(b, in)
			switch {
			case result == in:
				b.Append(in)
			case result != nil:
				replaced.Set(in, result)
				if result.IsInst() && result.ID >= firstNew && result.Name() == "" && !result.Type.IsVoid() {
					result.SetName(in.Name())
				}
			}
		}
		if b.Block != block {
			tails.Set(&block.Value, &b.Block.Value)
		}
	}
	f.Replace(&replaced)
	f.Module.slabs.spare = expansionLists{replaced.with[:0], scratch}
	if len(tails.with) > 0 {
		for _, block := range blocks {
			for _, phi := range block.Phis() {
				tails.apply(f.Module, phi)
			}
		}
	}
}

// expansionLists is the scratch space of [Func.Expand], which one call leaves to the next.
type expansionLists struct{ replacements, insts []*Value }

// Replacements maps local values of one function to the values that take their place.
type Replacements struct{ with []*Value }

// Set records that uses of the local value old become uses of value.
func (r *Replacements) Set(old, value *Value) {
	value = r.Get(value)
	if value == old {
		return // only a cycle in unreachable code leads a value back to itself
	}
	*ByID(&r.with, old.ID) = value
}

func (r *Replacements) direct(v *Value) *Value {
	if int(v.ID) < len(r.with) && r.with[v.ID] != nil && v.IsLocal() {
		return r.with[v.ID]
	}
	return nil
}

// Get returns what v has become, through any chain of replacements.
func (r *Replacements) Get(v *Value) *Value {
	last := v
	for next := r.direct(last); next != nil; next = r.direct(last) {
		last = next
	}
	for v != last {
		v, r.with[v.ID] = r.with[v.ID], last
	}
	return last
}

func (r *Replacements) apply(m *Module, in *Value) {
	if len(r.with) == 0 {
		return
	}
	for i, arg := range in.Args {
		if arg.Op == MetadataValue {
			in.Args[i] = m.mapWrapped(arg, r.Get)
		} else if r.direct(arg) != nil {
			in.Args[i] = r.Get(arg)
		}
	}
}

// Replace rewrites every use in f, in one sweep. It removes no instruction.
func (f *Func) Replace(r *Replacements) {
	if len(r.with) == 0 {
		return
	}
	for in := range f.Insts() {
		r.apply(f.Module, in)
	}
}

// MapOperands passes each operand of an instruction through change, also the
// values that a metadata operand wraps directly or in a DIArgList.
func (m *Module) MapOperands(in *Value, change func(*Value) *Value) {
	for i, arg := range in.Args {
		if arg.Op == MetadataValue {
			in.Args[i] = m.mapWrapped(arg, change)
			continue
		}
		changed := change(arg)
		if changed != arg {
			in.Args[i] = changed
		}
	}
}

// mapWrapped makes new wrappers, because a cloned instruction shares the old ones.
func (m *Module) mapWrapped(arg *Value, change func(*Value) *Value) *Value {
	md := arg.Metadata()
	switch md.Kind {
	case MDValue:
		changed := change(md.Value())
		if changed != md.Value() {
			return m.AsValue(m.MDValue(changed))
		}
	case DIArgList:
		values, differs := make([]*Value, len(md.Ops)), false
		for i, op := range md.Ops {
			values[i] = change(op.Value())
			differs = differs || values[i] != op.Value()
		}
		if differs {
			return m.AsValue(m.ArgList(values))
		}
	}
	return arg
}

// ReplaceConstants rewrites constants all through the module: in initializers,
// instructions and metadata. It offers each constant and global to change once,
// operands first, rebuilt if those changed; change returns it or its replacement.
func (m *Module) ReplaceConstants(change func(*Value) *Value) {
	done := make([]*Value, m.NumConstants())
	var visit func(*Value) *Value
	visit = func(c *Value) *Value {
		if c == nil || !c.IsConstant() || int(c.ID) >= len(done) {
			return c
		}
		if done[c.ID] == nil {
			done[c.ID] = change(m.mapConstantOperands(c, visit))
		}
		return done[c.ID]
	}
	for g := range m.Globals() {
		g.Init = visit(g.Init)
	}
	for _, f := range m.Funcs {
		f.Prefix, f.Prologue, f.Personality = visit(f.Prefix), visit(f.Prologue), visit(f.Personality)
		for in := range f.Insts() {
			for i, arg := range in.Args {
				if arg.IsConstant() {
					in.Args[i] = visit(arg)
				}
			}
		}
	}
	// A number has no parts, so whether it changes can be asked without knowing that the module reaches it.
	if m.MayHaveNode(func(md *Metadata) bool {
		return md.Value() != nil && (md.Value().Op != ConstInt || visit(md.Value()) != md.Value())
	}) {
		for md := range m.Nodes() {
			md.SetValue(visit(md.Value()))
		}
	}
}

func (m *Module) mapConstantOperands(c *Value, change func(*Value) *Value) *Value {
	var args []*Value
	for i, arg := range c.Args {
		changed := change(arg)
		if changed != arg {
			if args == nil {
				args = m.CopyOperands(c.Args)
			}
			args[i] = changed
		}
	}
	if args == nil {
		return c
	}
	return m.WithParts(c, c.Type, c.Elem, args)
}
