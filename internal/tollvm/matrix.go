package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// isMatrix reports whether a type is an array of columns.
func isMatrix(typ *ir.Type) bool {
	return typ.Kind == ir.ArrayKind && typ.Len > 0 && typ.Elem.IsVector() && typ.Elem.Elem.IsFloat()
}

// dimensions returns the size of a matrix. A vector is one column.
func (t *bodyReader) dimensions(typ *ir.Type, wantsMatrix bool) (rows, columns int) {
	if wantsMatrix && !isMatrix(typ) || !wantsMatrix && !typ.IsVector() {
		t.invalid("cannot work on %s", typ)
	}
	if !wantsMatrix {
		return typ.Lanes(), 1
	}
	t.expand(min(typ.Len, 1<<32) * typ.Elem.Len)
	return typ.Elem.Lanes(), int(typ.Len)
}

func (t *bodyReader) matrixOperation(op spvbin.Op, typ *ir.Type, words []uint32) *ir.Value {
	x := t.value(words[0])
	rows, columns := t.dimensions(x.Type, op != spvbin.OpVectorTimesMatrix && op != spvbin.OpOuterProduct)
	if op == spvbin.OpTranspose {
		return t.byColumns(typ, rows, func(i int) *ir.Value { return t.row(x, i) })
	}
	y := t.value(words[1])
	switch op {
	case spvbin.OpMatrixTimesScalar:
		factor := t.splat(y, x.Type.Elem)
		return t.byColumns(typ, columns, func(i int) *ir.Value {
			return t.b.Binary(ir.FMul, t.b.Extract(x, i), factor)
		})
	case spvbin.OpMatrixTimesVector:
		return t.combine(y, x.Type.Elem, columns, func(i int) *ir.Value { return t.b.Extract(x, i) })
	case spvbin.OpVectorTimesMatrix:
		rows, columns = t.dimensions(y.Type, true)
		return t.combine(x, t.m.Vector(y.Type.Elem.Elem, columns), rows, func(i int) *ir.Value { return t.row(y, i) })
	case spvbin.OpOuterProduct:
		columns, _ = t.dimensions(y.Type, false)
		return t.byColumns(typ, columns, func(i int) *ir.Value {
			return t.b.Binary(ir.FMul, x, t.splat(t.b.Extract(y, i), x.Type))
		})
	default:
		_, count := t.dimensions(y.Type, true)
		return t.byColumns(typ, count, func(column int) *ir.Value {
			return t.combine(t.b.Extract(y, column), x.Type.Elem, columns, func(i int) *ir.Value {
				return t.b.Extract(x, i)
			})
		})
	}
}

// byColumns builds a matrix.
func (t *bodyReader) byColumns(typ *ir.Type, count int, column func(int) *ir.Value) *ir.Value {
	_, columns := t.dimensions(typ, true)
	if columns != count {
		t.invalid("gives %d columns, not %d", count, columns)
	}
	matrix := t.blank(typ)
	for i := range count {
		matrix = t.b.Insert(matrix, column(i), i)
	}
	return matrix
}

func (t *bodyReader) row(matrix *ir.Value, row int) *ir.Value {
	columns := int(matrix.Type.Len)
	vector := t.blank(t.m.Vector(matrix.Type.Elem.Elem, columns))
	for i := range columns {
		vector = t.b.Insert(vector, t.b.Extract(t.b.Extract(matrix, i), row), i)
	}
	return vector
}

// combine sums count vectors of a type, each times its weight.
func (t *bodyReader) combine(weights *ir.Value, typ *ir.Type, count int, vector func(int) *ir.Value) *ir.Value {
	lanes, _ := t.dimensions(weights.Type, false)
	if lanes != count {
		t.invalid("needs a vector of %d components, not %s", count, weights.Type)
	}
	t.expand(uint64(count))
	sum := t.m.Zero(typ)
	for i := range count {
		weight := named(".splat", t.splat(t.b.Extract(weights, i), typ))
		sum = t.b.Binary(ir.FAdd, sum, t.b.Binary(ir.FMul, weight, vector(i)))
	}
	return sum
}
