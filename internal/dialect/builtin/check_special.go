package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// These are the checks that a rule's wants cannot say. Each may rely on those.

func (c *checker) needsMatrix() {
	c.fail("it needs a matrix, and LLVM has only cooperative ones")
}

// needsShader leaves it to the passes for shaders to know which stages have the instruction.
func (c *checker) needsShader() {
	c.require(c.env.API == target.Vulkan, "only a graphics shader can use it")
}

func (c *checker) reserved() { c.fail("the instruction is reserved") }

func (c *checker) changesType() {
	c.require(!ir.Same(c.result, c.args[0].Type), "the operand and the result must differ in type")
}

func (c *checker) bitcast() {
	from, to := c.args[0].Type, c.result
	size := func(t *ir.Type) int {
		if t.Scalar().IsPointer() {
			return c.env.PointerBits * t.Lanes()
		}
		return t.Scalar().Bits * t.Lanes()
	}
	c.require(size(from) == size(to), "the operand and the result must have one size")
	switch {
	case from.IsPointer() && to.IsPointer():
		c.require(from.Space == to.Space, "the pointers must have one address space")
	case from.IsPointer() || to.IsPointer():
		c.require(from.Scalar().IsInteger() || to.Scalar().IsInteger(), "a pointer has the bits only of integers")
	default:
		c.changesType()
	}
}

func (c *checker) castClass() {
	if len(c.args) > 1 {
		c.require(!c.settled || spvop.IsInt(c.args[1], uint64(kernel.StorageClasses[c.result.Space])),
			"the storage class must be that of the result")
	}
}

// accessChain leaves the indices into a cooperative matrix, or a class around one, to the emitter.
func (c *checker) accessChain() {
	base, indices := c.args[0].Type, c.args[1:]
	if c.op.Opcode == spvbin.OpPtrAccessChain || c.op.Opcode == spvbin.OpInBoundsPtrAccessChain {
		indices = indices[1:]
	}
	if !c.settled || base.Elem == nil {
		return
	}
	t := base.Elem
	for i := range indices {
		if c.holdsMatrix(t) {
			return
		}
		t = t.Indexed(indices[i : i+1])
		c.require(t != nil, "the indices must fit what operand 1 points to")
	}
	c.require(base.Space == c.result.Space && c.same(t, c.result.Elem),
		"its result must point to what the indices reach")
}

func (c *checker) vectorShuffle() {
	x, y, picks := c.args[0].Type, c.args[1].Type, c.args[2:]
	c.require(x.Elem == c.result.Elem && y.Elem == x.Elem, "the vectors must have one type of lane")
	c.require(len(picks) == c.result.Lanes(), "it must pick each lane of the result")
	for _, pick := range picks {
		c.require(pick.Bits() < x.Len+y.Len || int32(pick.Bits()) == -1, "it picks a lane that the operands lack")
	}
}

func (c *checker) construct() {
	const problem = "the operands must be the members of the result"
	count := uint64(0)
	for _, v := range c.args {
		member, lanes := v.Type, uint64(1)
		if c.result.IsVector() {
			member, lanes = member.Scalar(), uint64(member.Lanes())
		}
		c.require(c.result.Member(count) != nil && c.same(member, c.result.Member(count)), problem)
		count += lanes
	}
	c.require(count == c.result.NumMembers() && count > 0 && (len(c.args) > 1 || !c.result.IsVector()), problem)
}

// member checks OpCompositeExtract and OpCompositeInsert.
func (c *checker) member() {
	member, rest := c.result, c.args
	if c.op.Opcode == spvbin.OpCompositeInsert {
		member, rest = rest[0].Type, rest[1:]
	}
	t := rest[0].Type
	for _, index := range rest[1:] {
		t = t.Member(index.Bits())
		c.require(t != nil, "the indices must fit the composite")
	}
	c.require(len(rest) > 1 && c.same(t, member), "the indices must lead to a member of the type that it moves")
}

func (c *checker) pair() {
	second := c.t
	if c.op == spvop.GLSL450(spvbin.GLSLFrexpStruct) {
		second = c.m.Like(c.t, c.m.I32)
	}
	if !slices.Equal(c.result.Fields, []*ir.Type{c.t, second}) {
		c.fail("its result must be a struct of %s and %s", c.t, second)
	}
}

func (c *checker) choice() {
	c.require(!c.args[0].Type.IsVector() || c.args[0].Type.Lanes() == c.result.Lanes(),
		"the condition must have the lanes of the result")
}

func (c *checker) asyncCopy() {
	to, from := c.args[1].Type.Space, c.args[2].Type.Space
	c.require(to == ir.LocalSpace && from == ir.GlobalSpace || to == ir.GlobalSpace && from == ir.LocalSpace,
		"it copies between local and global memory")
}

func (c *checker) cluster() {
	const sizeAt = 3
	operation, known := c.args[1].Uint()
	if known && spvbin.GroupOperation(operation) <= spvbin.GroupOperationClusteredReduce {
		isClustered := spvbin.GroupOperation(operation) == spvbin.GroupOperationClusteredReduce
		c.require(isClustered == (len(c.args) > sizeAt), "a clustered reduction, and no other, has a cluster size")
		if isClustered {
			c.operand(sizeAt, anInt|isConst)
		}
	}
}

func (c *checker) integerDot() {
	values := 2
	if c.op.Opcode >= spvbin.OpSDotAccSat {
		values = 3
		c.require(c.args[2].Type == c.result, "the accumulator must have the type of the result")
	}
	if c.t.IsVector() {
		c.require(len(c.args) == values && c.result.Bits >= c.t.Elem.Bits,
			"vectors have no packing, and lanes no wider than the result")
	} else {
		c.require(len(c.args) > values && c.t.IsInt(32),
			"a packed vector is an i32, with its format as the last operand")
	}
}

func (c *checker) clock() {
	c.require(c.result.Scalar().Bits*c.result.Lanes() == 64, "its result must be i64 or <2 x i32>")
}

func (c *checker) upsample() {
	c.require(c.result.Scalar().Bits == 2*c.t.Scalar().Bits, "its result must be twice as wide as the operands")
}

func (c *checker) loadCount() {
	c.require(!c.settled || spvop.IsInt(c.args[2], c.result.Len), "operand 3 must be the number of lanes of the result")
}

func (c *checker) shuffle() {
	x, y := c.args[0].Type, c.args[len(c.args)-2].Type
	c.require(x == y && x.Elem == c.result.Elem, "the vectors must have one type, with the type of lane of the result")
}

func (c *checker) prefetch() {
	c.require(c.args[0].Type.Space == ir.GlobalSpace, "operand 1 must point to global memory")
}

func (c *checker) squareMatrix() {
	t := c.t
	c.require(t.Kind == ir.ArrayKind && t.Elem.IsVector() && t.Elem.Elem.IsFloat() && t.Len == t.Elem.Len,
		"operand 1 must be a square array of vectors of floats")
	if c.op == spvop.GLSL450(spvbin.GLSLDeterminant) {
		t = t.Elem.Elem
	}
	if c.result != t {
		c.fail("its result must be %s", t)
	}
}

func (c *checker) copySize() {
	if c.op.Opcode == spvbin.OpCopyMemorySized {
		c.operand(2, anInt)
		c.require(!c.args[2].IsZero(), "the size cannot be the constant 0")
	}
}

func (c *checker) copyLogical() {
	c.changesType()
	c.require(matchLogically(c.args[0].Type, c.result), "the operand and the result must have the same members")
}

func matchLogically(a, b *ir.Type) bool {
	switch {
	case a == b || a.Kind != b.Kind || !a.IsAggregate():
		return ir.Same(a, b)
	case a.Kind == ir.ArrayKind:
		return a.Len == b.Len && matchLogically(a.Elem, b.Elem)
	}
	return slices.EqualFunc(a.Fields, b.Fields, matchLogically)
}

func (c *checker) bitField() {
	if c.env.API == target.Vulkan && c.settled {
		c.operand(0, tInt|w32)
	}
}

func (c *checker) pipeAccess() {
	access := spvbin.AccessQualifierReadOnly
	if strings.Contains(c.op.Info().Name, "Write") {
		access = spvbin.AccessQualifierWriteOnly
	}
	for _, v := range c.args {
		pipe, _ := OpaqueOf(c.m, v.Type)
		if pipe.Opcode == spvbin.OpTypePipe && pipe.Ints[0] != uint32(access) {
			c.fail("the pipe must be %s", access)
		}
	}
}

func (c *checker) replicate() {
	members := c.result.Fields
	if c.result.IsVector() || c.result.Kind == ir.ArrayKind {
		members = []*ir.Type{c.result.Elem}
	}
	differs := func(t *ir.Type) bool { return !c.same(t, c.args[0].Type) }
	c.require(len(members) > 0 && !slices.ContainsFunc(members, differs),
		"each member of the result must have the operand's type")
}

func (c *checker) matrixProduct() {
	const scope, rows, columns, use = 0, 1, 2, 3
	var shapes [4][]uint32
	for i, t := range [...]*ir.Type{c.args[0].Type, c.args[1].Type, c.args[2].Type, c.result} {
		matrix, _ := OpaqueOf(c.m, t)
		if len(matrix.Ints) <= use {
			return // the emitter refuses the type
		}
		shapes[i] = matrix.Ints
	}
	a, b := shapes[0], shapes[1]
	sum := []uint32{a[scope], a[rows], b[columns], uint32(spvbin.CooperativeMatrixUseMatrixAccumulatorKHR)}
	c.require(a[scope] == b[scope] && a[columns] == b[rows] && slices.Equal(shapes[2], sum) &&
		slices.Equal(shapes[3], sum),
		"it multiplies an M by K and a K by N matrix, and adds an M by N accumulator, all of one scope")
}
