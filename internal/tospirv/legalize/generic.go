package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

func pick[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}

func mapped[From, To any](list []From, change func(From) To) []To {
	result := make([]To, len(list))
	for i, item := range list {
		result[i] = change(item)
	}
	return result
}

func generate(n int, value func(int) *ir.Value) []*ir.Value {
	values := make([]*ir.Value, n)
	for i := range values {
		values[i] = value(i)
	}
	return values
}
