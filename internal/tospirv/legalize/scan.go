package legalize

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// needs is a set of reasons to run a pass.
type needs uint64

const (
	known needs = 1 << iota // tells a cached empty set from no entry

	// Traits of types, which an instruction has if any of its values does.
	oddVector
	wideInt
	narrowInt
	emptyArray
	holdsByte
	holdsBool

	needsBlockOrder
	needsPhiEdges
	needsAllocas
	needsAllocaSpace
	needsFlatMemory
	needsUnfolding
	needsFreeze
	needsIntrinsic
	needsTrap
	needsRefusal
	needsAtomic
	needsAccess
	needsBitcast
	needsConversion
	needsLayout
	needsWideOperation
	needsBool
	needsPointerComparison
	needsSelect
	needsTrivial
	needsVectorAddress
	needsFunctionPointers
	needsVariadic
	needsPrintf
	needsConstantCast
	needsLongSwitch

	oddType = oddVector | wideInt | narrowInt | emptyArray | holdsByte
)

// scanner holds what the scan has found, and its scratch space.
type scanner struct {
	funcNeeds     []needs  // by the function's ID
	callNeeds     []needs  // by an intrinsic's ID
	exprs         []answer // by constant ID; see holdsExpression
	withFunctions []answer // by constant ID; see holdsFunction
	lastPred      []uint32 // by label ID: the serial of the last block seen to branch there
	serial        uint32   // counts the blocks scanned, so lastPred is never cleared
}

// answer is a cached truth.
type answer uint8

const (
	unasked answer = iota
	no
	yes
)

func (s *scanner) forget(f *ir.Func) { *ir.ByID(&s.funcNeeds, f.ID) = 0 }

func (c *Context) needsOfFunc(f *ir.Func) needs {
	if n := *ir.ByID(&c.funcNeeds, f.ID); n != 0 {
		return n
	}
	n := known | c.scan(f)
	c.funcNeeds[f.ID] = n
	return n
}

func (c *Context) scan(f *ir.Func) needs {
	var n needs
	if f.Intrinsic == "" {
		n = c.traitsOf(f.Elem)&oddType | c.needsOfAttrs(f.Attrs) | when(f.Elem.Variadic && !f.IsDeclaration(), needsVariadic)
	}
	ir.ByID(&c.lastPred, int32(f.NumValues()))
	entry := c.serial + 1
	for i, b := range f.Blocks {
		// If every block follows a predecessor, every block follows its dominators.
		if c.serial++; i > 0 && c.lastPred[b.ID] < entry {
			n |= needsBlockOrder
		}
		for _, in := range b.Insts {
			if i > 0 && isStaticAlloca(in) {
				n |= needsAllocas
			}
			n |= c.needsOf(in)
		}
		for next := range b.Succs() {
			if c.lastPred[next.ID] == c.serial && next.Insts[0].Op == ir.Phi {
				n |= needsPhiEdges
			}
			c.lastPred[next.ID] = c.serial
		}
	}
	return n
}

// needsOf returns the passes that an instruction needs, whatever its place.
func (c *Context) needsOf(in *ir.Value) needs {
	var n needs
	traits := c.traitsOf(in.Type)
	for i, arg := range in.Args {
		traits |= c.traitsOf(arg.Type)
		hasParts := arg.IsConstExpr() || arg.Op == ir.ConstAggregate
		if hasParts && c.mustUnfold(in, i) {
			n |= needsUnfolding
		}
		if (hasParts || arg.Op == ir.Function) && c.usesFunctionPointer(in, i) {
			n |= needsFunctionPointers
		}
	}
	if traits != known {
		n |= traits&oddType | c.needsByType(in, traits)
	}
	return n | c.needsByOp(in)
}

// needsByType is given an instruction that touches i1 or a type that SPIR-V lacks.
func (c *Context) needsByType(in *ir.Value, traits needs) needs {
	switch in.Op {
	case ir.Load:
		return when(c.accessedAsBytes(in.Type, in.Args[0]), needsAccess)
	case ir.Store:
		return when(c.accessedAsBytes(in.Args[0].Type, in.Args[1]), needsAccess)
	case ir.BitCast:
		return needsBitcast
	case ir.GetElementPtr, ir.PtrToInt, ir.IntToPtr, ir.Alloca:
		return when(traits&^oddVector != known, needsConversion)
	case ir.ExtractElement, ir.InsertElement:
		return when(c.isOddInt(in.Args[len(in.Args)-1].Type), needsConversion)
	case ir.UIToFP, ir.SIToFP, ir.FPToUI, ir.FPToSI:
		return when(traits&wideInt != 0, needsWideOperation) | when(traits&(narrowInt|holdsBool) != 0, needsConversion)
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		return when(traits&wideInt != 0, needsWideOperation) | when(traits&holdsBool != 0, needsBool)
	case ir.Add, ir.Sub, ir.Mul, ir.Shl, ir.LShr, ir.AShr, ir.Trunc, ir.ZExt, ir.SExt, ir.Switch:
		return when(traits&holdsBool != 0, needsBool)
	case ir.ICmp:
		return when(in.Pred > ir.NE && isBool(in.Args[0].Type), needsBool)
	default:
		return 0
	}
}

func (c *Context) needsByOp(in *ir.Value) needs {
	switch in.Op {
	case ir.Call:
		return c.needsOfCall(in)
	case ir.Load, ir.Store:
		return when(in.Order != ir.NotAtomic, needsAtomic)
	case ir.Fence, ir.CmpXchg, ir.AtomicRMW:
		return needsAtomic
	case ir.Freeze:
		return needsFreeze
	case ir.Alloca:
		return when(c.isOdd(in.Elem), needsLayout) | when(in.Type.Space != ir.PrivateSpace, needsAllocaSpace)
	case ir.GetElementPtr:
		return when(c.storedAsBytes(in.Elem, in.Type.Scalar().Space), needsLayout) | when(len(in.Args) == 1, needsTrivial) |
			when(in.Type.IsVector() && c.pointerLanes, needsVectorAddress)
	case ir.AddrSpaceCast:
		from := in.Args[0].Type.Scalar().Space
		return when(in.Type.Scalar().Space == ir.PrivateSpace && (from == ir.GlobalSpace || from == ir.LocalSpace), needsFlatMemory) |
			when(crossesConstantSpace(in), needsConstantCast)
	case ir.VAArg:
		return pick(emulatesForKernels(c.Env), needsVariadic, needsRefusal)
	case ir.Switch:
		return when(isLongSwitch(in), needsLongSwitch)
	case ir.PtrToAddr:
		return needsConversion
	case ir.ICmp:
		return when(in.Args[0].Type.Scalar().IsPointer() && !c.comparesPointers(in), needsPointerComparison)
	case ir.Select:
		return when(!c.selectsDirectly(in), needsSelect)
	case ir.FCmp, ir.CondBr, ir.ExtractElement, ir.InsertElement:
		return when(isTrivial(in), needsTrivial)
	default:
		return when(remedy(in.Op) != "", needsRefusal)
	}
}

func (c *Context) needsOfCall(in *ir.Value) needs {
	callee := in.Callee()
	switch {
	case callee == nil:
		return c.needsOfAttrs(in.Attrs) | when(isVariadicCall(in), needsVariadic) | when(c.usesFunctionPointer(in, 0), needsFunctionPointers)
	case callee.Intrinsic == "":
		return c.needsOfAttrs(in.Attrs) | when(isVariadicCall(in), needsVariadic) | when(hasMisplacedFormat(in), needsPrintf)
	case callee.Intrinsic.IsDebug():
		var n needs
		c.MapOperands(in, func(v *ir.Value) *ir.Value {
			n |= c.traitsOf(v.Type)&oddType | when(isShownExpression(in, v), needsUnfolding)
			return v
		})
		return n
	}
	return c.needsOfIntrinsic(callee)
}

// needsOfAttrs looks at the types in byval, sret and the like.
func (c *Context) needsOfAttrs(list *ir.AttrList) needs {
	if list == nil {
		return 0
	}
	for _, set := range list.Params {
		for i := range set {
			if t := set[i].Type; t != nil && c.isOdd(t) {
				return needsLayout
			}
		}
	}
	return 0
}

func when(condition bool, n needs) needs {
	if condition {
		return n
	}
	return 0
}

func (c *Context) allowsVersion(v spvbin.Version) bool {
	return c.Env.MaxVersion == 0 || c.Env.MaxVersion >= v
}
