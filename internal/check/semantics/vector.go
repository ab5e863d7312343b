package semantics

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// vectorIntrinsic returns the result of an intrinsic that moves or counts lanes, or nil for another.
// The verifier has checked that the lengths and places agree.
func (m *Machine) vectorIntrinsic(c *call) Value {
	switch strings.TrimRight(c.name, "2345678") {
	case "vector.reverse":
		result := slices.Clone(c.args[0])
		slices.Reverse(result)
		return result
	case "vector.extract":
		return c.args[0][c.number(1):][:countLanes(c.in.Type)]
	case "vector.insert":
		result := slices.Clone(c.args[0])
		copy(result[c.number(2):], c.args[1])
		return result
	case "vector.splice", "vector.splice.left", "vector.splice.right":
		return splice(c)
	case "vector.interleave":
		return transpose(slices.Concat(c.args...), len(c.args[0]))
	case "vector.deinterleave":
		return transpose(c.args[0], len(c.in.Type.Fields))
	case "matrix.transpose":
		return transpose(c.args[0], int(c.number(1)))
	case "matrix.multiply":
		return m.matrixProduct(c)
	case "stepvector":
		return m.Make(c.in.Type, func(i, width int) Lane { return m.Defined(m.Uint(width, uint64(i))) })
	case "get.active.lane.mask":
		return m.activeLanes(c)
	case "experimental.cttz.elts":
		return Value{m.firstSetLane(c)}
	case "experimental.vector.extract.last.active":
		return Value{m.lastActiveLane(c)}
	case "experimental.vector.compress":
		return m.compress(c)
	}
	return nil
}

// splice returns a window on two vectors that lie end to end.
func splice(c *call) Value {
	lanes, start := len(c.args[0]), int(int32(c.number(2)))
	switch {
	case c.name == "vector.splice.right":
		start = lanes - start
	case c.name == "vector.splice" && start < 0:
		start += lanes
	}
	if start < 0 || start > lanes {
		Stuck("%s splices past the end", c.in.Describe())
	}
	return slices.Concat(c.args[0], c.args[1])[start:][:lanes]
}

// transpose takes a matrix column by column, and returns it row by row.
func transpose(matrix Value, rows int) Value {
	result := make(Value, 0, len(matrix))
	for row := range rows {
		for at := row; at < len(matrix); at += rows {
			result = append(result, matrix[at])
		}
	}
	return result
}

// matrixProduct returns nil for floats, since the order of their sum is open.
func (m *Machine) matrixProduct(c *call) Value {
	if c.in.Type.Scalar().Kind != ir.IntKind {
		return nil
	}
	rows, inner := int(c.number(2)), int(c.number(3))
	return m.Make(c.in.Type, func(i, width int) Lane {
		row, column := i%rows, i/rows
		sum := m.Defined(m.Zero(width))
		for k := range inner {
			x, y := c.args[0][k*rows+row], c.args[1][column*inner+k]
			sum = m.derived(m.Add(sum.Bits, m.Mul(x.Bits, y.Bits)), sum, x, y)
		}
		return sum
	})
}

// activeLanes compares each lane's number, counted from a base that does not wrap, with an end.
func (m *Machine) activeLanes(c *call) Value {
	base, end := c.args[0][0], c.args[1][0]
	width := max(base.Bits.Width, 32) + 1
	return m.Make(c.in.Type, func(i, _ int) Lane {
		number := m.Plus(m.Resize(base.Bits, width), uint64(i))
		return m.derived(m.Ult(number, m.Resize(end.Bits, width)), base, end)
	})
}

func (m *Machine) lastActiveLane(c *call) Lane {
	last, mask := c.args[2][0], c.args[1]
	for i, x := range c.args[0] {
		last = m.selectLane(c.in, mask[i], x, last)
	}
	if m.Generous {
		return m.underMask(last, mask)
	}
	return last
}

// compress puts the lanes whose mask is set first, over those of its third argument.
func (m *Machine) compress(c *call) Value {
	result, mask := slices.Clone(c.args[2]), c.args[1]
	next := m.Zero(bits.Len(uint(len(mask))))
	for i, x := range c.args[0] {
		for to := range i + 1 {
			result[to] = m.Choose(m.And(mask[i].Bits, m.isNumber(next, to)), x, result[to])
		}
		next = m.Add(next, m.Resize(mask[i].Bits, next.Width))
	}
	for i, x := range result {
		result[i] = m.underMask(x, mask)
	}
	return result
}

// underMask makes a lane poison or undef if any lane of a mask is.
func (m *Machine) underMask(x Lane, mask Value) Lane {
	whole := m.derived(x.Bits, mask...)
	x.Poison, x.Undef = m.Or(x.Poison, whole.Poison), m.Or(x.Undef, whole.Undef)
	return x
}

func (m *Machine) firstSetLane(c *call) Lane {
	lanes, width := c.args[0], m.Width(c.in.Type)
	count := m.Uint(width, uint64(len(lanes)))
	for i, x := range slices.Backward(lanes) {
		count = m.Ite(m.IsZero(x.Bits), count, m.Uint(width, uint64(i)))
	}
	result := m.derived(count, lanes...)
	if c.number(1) == 1 {
		result = m.poisonIf(result, m.isNumber(count, len(lanes)))
	}
	return result
}

// reduce folds the lanes of the arguments, in order.
func (m *Machine) reduce(c *call, name string) Lane {
	lanes := slices.Concat(c.args...)
	signed := name[0] == 's'
	switch {
	case name == "smin", name == "smax", name == "umin", name == "umax", name == "fminimum", name == "fmaximum":
		name = name[1:]
	case len(lanes) == 0:
		Stuck("%s has the wrong arguments", c.in.Describe())
	}
	result := lanes[0]
	for _, x := range lanes[1:] {
		if c.in.Type.IsFloat() {
			result = m.floatFunction(c.in, name, []Lane{result, x})
			continue
		}
		bits := m.binaryFunction(name, signed, result.Bits, x.Bits)
		if bits == nil {
			Stuck("it calls llvm.%s", c.name)
		}
		result = m.derived(bits, result, x)
	}
	return result
}
