package ir

type constantFacts struct {
	depth      int32 // how deeply it nests, from 1; 0 before it is checked
	lastSwitch int32 // the number of the last switch that had it as a case

	attrs *AttrList // those of the last call to it that was checked

	following, followed bool // by followAlias

	matched    bool  // an intrinsic whose signature is checked
	immediates uint8 // a bit for each of its arguments that must be a number
}

// checkConstant checks c and its parts, once, and returns how deeply it nests.
func (v *verifier) checkConstant(c *Value, above int) int32 {
	if depth := v.constants[c.ID].depth; depth > 0 {
		return depth
	}
	v.checkDepth(above, "a constant")
	switch {
	case c.IsGlobal():
		v.fail("@%s is used, but is not in the module", c.Name())
	case c.Op == ConstZero && c.Type.Kind == TargetKind &&
		(c.Type.Name == "spirv.Image" || c.Type.Name == "spirv.SignedImage"):
		v.fail("an image has no null value")
	case !isValueType(c.Type):
		v.fail("there is no constant of type %s", c.Type)
	}
	var depth int32
	for i, arg := range c.Args {
		if c.Op == BlockAddress && i == 1 {
			continue
		}
		if !arg.IsConstant() {
			v.fail("a constant refers to %s, which is not a constant", spell(arg))
		}
		v.needAddress(arg)
		depth = max(depth, v.checkConstant(arg, above+1))
	}
	depth++
	v.checkDepth(int(depth), "a constant")
	if c.IsConstExpr() {
		v.checkExpression(c)
	} else if !v.isWellFormed(c) {
		v.fail("this %s does not fit its type, %s", c.Op, c.Type)
	}
	v.constants[c.ID].depth = depth
	return depth
}

// needAddress fails if x is inline assembly or an intrinsic.
func (v *verifier) needAddress(x *Value) {
	if x.Op == InlineAsm || x.Op == Function && x.Func().Intrinsic != "" {
		v.fail("%s can only be called: it has no address", spell(x))
	}
}

func (v *verifier) checkExpression(c *Value) {
	if !c.Op.HasConstantForm() {
		v.fail("%s cannot be a constant expression", c.Op)
	}
	v.checkShape(c)
	v.checkOperation(c)
}

func (v *verifier) isWellFormed(c *Value) bool {
	t, args := c.Type, c.Args
	switch c.Op {
	case ConstInt:
		return t.IsInteger() || t.Kind == ByteKind
	case ConstFloat:
		return t.IsFloat()
	case ConstData:
		if t.Kind != ArrayKind || !t.Elem.IsDataElement() {
			return false
		}
		return saturatingMul(t.Len, uint64(t.Elem.Bits/8)) == uint64(len(c.Data()))
	case ConstAggregate:
		return membersFit(t, args)
	case BlockAddress:
		return t.IsPointer() && len(args) == 2 && args[0].Op == Function && t.Space == args[0].Type.Space &&
			v.owner(args[1].Block()) == args[0].Func()
	case DSOLocalEquivalent, NoCFI:
		return t.IsPointer() && len(args) == 1 && args[0].IsGlobal() && t.Space == args[0].Type.Space
	case PtrAuth:
		return t.IsPointer() && (len(args) == 4 || len(args) == 5) && Same(t, args[0].Type) &&
			args[1].Type.IsInt(32) && args[2].Type.IsInt(64) && args[3].Type.IsPointer()
	case InlineAsm:
		return t.IsPointer() && c.Elem != nil && c.Elem.Kind == FuncKind
	default:
		return true
	}
}

func membersFit(t *Type, members []*Value) bool {
	want := t.NumMembers()
	if t.Scalable {
		want = 1
	}
	if uint64(len(members)) != want {
		return false
	}
	for i, member := range members {
		if !Same(member.Type, t.Member(uint64(i))) {
			return false
		}
	}
	return true
}

// owner returns the function that holds a block, or nil.
func (v *verifier) owner(b *Block) *Func {
	if v.owners == nil {
		v.owners = map[*Block]*Func{}
		for _, f := range v.m.Funcs {
			for _, block := range f.Blocks {
				v.owners[block] = f
			}
		}
	}
	return v.owners[b]
}
