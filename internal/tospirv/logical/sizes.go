package logical

import (
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// holdsReference reports whether t is or holds a pointer or a handle.
func (l *Legalizer) holdsReference(t *ir.Type) bool {
	if !t.IsAggregate() {
		return vulkan.IsReference(t)
	}
	holds, known := l.holds[t]
	if !known {
		holds = t.Kind == ir.ArrayKind && l.holdsReference(t.Elem)
		for _, field := range t.Fields {
			holds = holds || l.holdsReference(field)
		}
		l.holds[t] = holds
	}
	return holds
}

func (l *Legalizer) checked(bytes uint64, t *ir.Type) int64 {
	if bytes > vulkan.LargestSize {
		l.Refuse("make it smaller", "%s is larger than a shader can address", t)
	}
	return int64(bytes)
}

func (l *Legalizer) size(t *ir.Type) int64 { return l.checked(l.Layout().Size(t), t) }

func (l *Legalizer) storeSize(t *ir.Type) int64 { return l.checked(l.Layout().StoreSize(t), t) }

func (l *Legalizer) offsetOf(t *ir.Type, i int) int64 {
	return l.checked(l.Layout().Offset(t, uint64(i)), t)
}

// extent returns how many bytes from the start of a t hold its data.
func (l *Legalizer) extent(t *ir.Type) int64 {
	if vulkan.IsEndless(t) {
		return unbounded
	}
	return l.storeSize(t)
}

// grain returns the largest power of two that divides the size and the offset of each number in t.
func (l *Legalizer) grain(t *ir.Type) int64 {
	grain, known := l.grains[t]
	switch {
	case known:
		return grain
	case vulkan.IsVacant(t):
		grain = 8
	case t.Kind == ir.StructKind:
		grain = 8
		for i, field := range t.Fields {
			if !vulkan.IsVacant(field) {
				grain = gcd(gcd(grain, l.grain(field)), l.offsetOf(t, i))
			}
		}
	case t.Elem != nil && !t.IsPointer():
		grain = gcd(l.grain(t.Elem), l.size(t.Elem))
	default:
		grain = gcd(8, l.storeSize(t))
	}
	l.grains[t] = grain
	return grain
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
