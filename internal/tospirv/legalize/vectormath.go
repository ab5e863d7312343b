package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// vectorExpansions has the intrinsics that move or combine lanes.
var vectorExpansions = []expansion{
	{"vector.reverse", func(b builder, k call) *ir.Value {
		return b.permute(k, func(i int) int { return k.result.Lanes() - 1 - i })
	}},
	{"vector.splice vector.splice.left vector.splice.right", splice},
	{"vector.extract", func(b builder, k call) *ir.Value {
		return b.permute(k, func(i int) int { return int(k.args[1].Bits()) + i })
	}},
	{"vector.insert", func(b builder, k call) *ir.Value {
		return b.permute(k, func(i int) int {
			at := i - int(k.args[2].Bits())
			return pick(at >= 0 && at < k.args[1].Type.Lanes(), k.result.Lanes()+at, i)
		})
	}},
	{"vector.interleave2 vector.interleave3 vector.interleave4 vector.interleave5", interleave},
	{"vector.interleave6 vector.interleave7 vector.interleave8", interleave},
	{"matrix.transpose", func(b builder, k call) *ir.Value {
		return b.permute(k, func(i int) int {
			rows, columns := int(k.args[1].Bits()), max(int(k.args[2].Bits()), 1)
			return i%columns*rows + i/columns
		})
	}},
	{"vector.deinterleave2 vector.deinterleave3 vector.deinterleave4 vector.deinterleave5", deinterleave},
	{"vector.deinterleave6 vector.deinterleave7 vector.deinterleave8", deinterleave},
	{"stepvector", func(b builder, k call) *ir.Value {
		return b.build(k.result, func(i int) *ir.Value { return b.Int(k.result.Elem, int64(i)) })
	}},
	{"get.active.lane.mask", activeLanes},
	{"experimental.cttz.elts", firstSetLane},
	{"experimental.vector.extract.last.active", lastActiveLane},
	{"vector.partial.reduce.add vector.partial.reduce.fadd", addPartially},
	{"experimental.vector.compress", compress},
	{"matrix.multiply", multiplyMatrices},
	{"vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor", reduce},
	{"vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin", reduce},
	{"vector.reduce.fadd vector.reduce.fmul vector.reduce.fmax vector.reduce.fmin", reduce},
	{"vector.reduce.fmaximum vector.reduce.fminimum", reduce},
}

// permute makes lane i of the result from the lane that source gives, counted through all the vector arguments.
func (b builder) permute(k call, source func(i int) int) *ir.Value {
	var lanes []*ir.Value
	for _, arg := range k.args {
		if arg.Type.IsVector() {
			lanes = append(lanes, b.members(arg)...)
		}
	}
	return b.build(k.result, func(i int) *ir.Value {
		from := source(i)
		if from < 0 || from >= len(lanes) {
			return b.Poison(k.result.Elem)
		}
		return lanes[from]
	})
}

func interleave(b builder, k call) *ir.Value {
	return b.permute(k, func(i int) int { return i%len(k.args)*k.args[0].Type.Lanes() + i/len(k.args) })
}

func splice(b builder, k call) *ir.Value {
	lanes, offset := slices.Concat(b.members(k.args[0]), b.members(k.args[1])), k.args[2]
	size := b.like(offset, k.result.Lanes())
	switch {
	case strings.HasSuffix(k.name, "right"):
		offset = b.sub(size, offset)
	case strings.HasSuffix(k.name, "splice") && offset.Signed() < 0:
		offset = b.add(size, offset)
	}
	return b.build(k.result, func(i int) *ir.Value { return b.laneAt(lanes[i:][:len(lanes)/2+1], offset) })
}

// laneAt returns the lane that an index selects, or any for an index past the end.
func (b builder) laneAt(lanes []*ir.Value, index *ir.Value) *ir.Value {
	result := lanes[0]
	for i, lane := range lanes[1:] {
		result = b.choose(b.isLane(index, i+1), lane, result)
	}
	return result
}

func (b builder) isLane(index *ir.Value, i int) *ir.Value {
	if widthOf(index) < 32 && i>>widthOf(index) != 0 {
		return b.Bool(false)
	}
	return b.cmp(ir.EQ, index, b.like(index, i))
}

func deinterleave(b builder, k call) *ir.Value {
	return b.build(k.result, func(field int) *ir.Value {
		return b.build(k.result.Fields[field], func(i int) *ir.Value {
			return b.member(k.args[0], i*len(k.result.Fields)+field)
		})
	})
}

func activeLanes(b builder, k call) *ir.Value {
	base, end := k.args[0], k.args[1]
	left := b.choose(b.cmp(ir.ULT, base, end), b.sub(end, base), b.Zero(end.Type))
	left = b.zext(left, b.IntType(max(widthOf(left), 32)))
	return b.build(k.result, func(i int) *ir.Value { return b.cmp(ir.UGT, left, b.like(left, i)) })
}

func firstSetLane(b builder, k call) *ir.Value {
	first := b.Int(k.result, int64(k.args[0].Type.Len))
	for i, lane := range slices.Backward(b.members(k.args[0])) {
		first = b.choose(b.isNonzero(lane), b.like(first, i), first)
	}
	return first
}

func lastActiveLane(b builder, k call) *ir.Value {
	last := k.args[2]
	for i, lane := range b.members(k.args[0]) {
		last = b.choose(b.member(k.args[1], i), lane, last)
	}
	return last
}

func addPartially(b builder, k call) *ir.Value {
	sums, add := b.members(k.args[0]), pick(k.result.Elem.IsFloat(), ir.FAdd, ir.Add)
	for i, lane := range b.members(k.args[1]) {
		sums[i%len(sums)] = b.Binary(add, sums[i%len(sums)], lane)
	}
	return b.join(k.result, sums...)
}

func compress(b builder, k call) *ir.Value {
	result, next := b.members(k.args[2]), b.Int32(0)
	for i, lane := range b.members(k.args[0]) {
		chosen := b.member(k.args[1], i)
		for to := range i + 1 {
			result[to] = b.choose(b.and(chosen, b.isLane(next, to)), lane, result[to])
		}
		next = b.add(next, b.zext(chosen, b.I32))
		b.c.Spend(i)
	}
	return b.join(k.result, result...)
}

// multiplyMatrices takes and gives matrices in column-major order.
func multiplyMatrices(b builder, k call) *ir.Value {
	x, y, rows, inner := b.members(k.args[0]), b.members(k.args[1]), int(k.args[2].Bits()), int(k.args[3].Bits())
	if k.result.Elem.IsPointer() {
		b.c.Refuse("multiply numbers", "llvm.matrix.multiply cannot multiply pointers")
	}
	floats := k.result.Elem.IsFloat()
	return b.build(k.result, func(i int) *ir.Value {
		b.c.Spend(inner)
		var sum *ir.Value
		for j := range inner {
			term := b.Binary(pick(floats, ir.FMul, ir.Mul), x[j*rows+i%rows], y[i/rows*inner+j])
			if j == 0 {
				sum = term
			} else {
				sum = b.Binary(pick(floats, ir.FAdd, ir.Add), sum, term)
			}
		}
		return sum
	})
}

func reduction(operation string) func(b builder, flags ir.Flags, x, y *ir.Value) *ir.Value {
	switch operation {
	case "smax", "smin", "umax", "umin":
		return func(b builder, _ ir.Flags, x, y *ir.Value) *ir.Value { return b.best(winner(operation), x, y) }
	case "fmax", "fmin":
		return func(b builder, flags ir.Flags, x, y *ir.Value) *ir.Value {
			return b.math(operation[1:]+"num", flags, x, y)
		}
	case "fmaximum", "fminimum":
		return func(b builder, flags ir.Flags, x, y *ir.Value) *ir.Value {
			return b.extremum(operation[1:], flags, x, y)
		}
	}
	for _, op := range [...]ir.Op{ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FMul} {
		if op.String() == operation {
			return func(b builder, flags ir.Flags, x, y *ir.Value) *ir.Value {
				result := b.Binary(op, x, y)
				result.Flags = flags
				return result
			}
		}
	}
	return nil
}

func reduce(b builder, k call) *ir.Value {
	vector, step := k.args[len(k.args)-1], reduction(strings.TrimPrefix(k.name, "vector.reduce."))
	combine := func(x, y *ir.Value) *ir.Value { return step(b, k.in.Flags&ir.FastMath, x, y) }
	lanes := b.each(vector.Type, func(i int) *ir.Value {
		if b.c.isOdd(vector.Type) || b.c.Env.Logical || vector.Type.Len == 1 {
			return b.member(vector, i)
		}
		return b.core(spvbin.OpVectorExtractDynamic, k.result, vector, b.Int32(i)) // as llvm-spirv spells it
	})
	if len(k.args) == 1 {
		return reduceTree(lanes, combine)
	}
	result := k.args[0] // a sum or product of floats is taken in order
	for _, lane := range lanes {
		result = combine(result, lane)
	}
	return result
}
