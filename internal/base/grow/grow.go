// Package grow lengthens lists that may become long.
package grow

import "slices"

// Append is append, but doubles a full list. Go's own grows a long one by a quarter, and so leaves four times its
// final size behind as garbage.
func Append[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list)+1)
	}
	return append(list, item)
}

// Zeroed returns a list of n zeros, in the memory of the given one if that is large enough.
func Zeroed[T any](list []T, n int) []T {
	if n > cap(list) {
		return make([]T, n, n+n/8)
	}
	clear(list[:n])
	return list[:n]
}
