package ir

import (
	"hash/maphash"
	"math/bits"
)

// hasher mixes the parts of a type or a constant. Its seed is random, so that no file can choose collisions.
type hasher struct {
	seed  maphash.Seed
	start hash
}

func newHasher() hasher {
	seed := maphash.MakeSeed()
	return hasher{seed, hash(maphash.String(seed, "start"))}
}

type hash uint64

func (h hash) add(n uint64) hash {
	high, low := bits.Mul64(uint64(h)^n, 0x9e3779b97f4a7c15)
	return hash(high ^ low)
}

func (h *hasher) addText(sum hash, text string) hash {
	if text == "" {
		return sum
	}
	return sum.add(maphash.String(h.seed, text))
}

// internTable is a hash set with open addressing. Unlike a map, it needs no key beside the item itself.
type internTable[T any] struct {
	slots []internSlot[T]
	count int
}

const leastSlots = 64

type internSlot[T any] struct {
	sum  hash
	item *T
}

// find returns the item with this hash that matches, or nil.
func (t *internTable[T]) find(sum hash, matches func(*T) bool) *T {
	for at, mask := int(sum>>1), len(t.slots)-1; mask > 0 && t.slots[at&mask].item != nil; at++ {
		slot := &t.slots[at&mask]
		if slot.sum == sum && matches(slot.item) {
			return slot.item
		}
	}
	return nil
}

func (t *internTable[T]) add(sum hash, item *T) {
	t.count++
	if 2*t.count > len(t.slots) {
		old := t.slots
		t.slots = make([]internSlot[T], max(2*len(old), leastSlots))
		for _, slot := range old {
			if slot.item != nil {
				t.place(slot)
			}
		}
	}
	t.place(internSlot[T]{sum, item})
}

func (t *internTable[T]) place(slot internSlot[T]) {
	at, mask := int(slot.sum>>1), len(t.slots)-1
	for t.slots[at&mask].item != nil {
		at++
	}
	t.slots[at&mask] = slot
}
