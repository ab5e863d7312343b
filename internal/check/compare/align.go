package compare

// pairByFlow pairs the blocks that the same branches lead to. If the two graphs have
// another shape, it returns the last pair that it got to.
func pairByFlow(a, b *graph) (stuck *block) {
	unpair(a, b)
	pairBlocks(a.blocks[0], b.blocks[0], 0)
	queue := []*block{a.blocks[0]}
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		if len(from.succs) != len(from.partner.succs) {
			return from
		}
		for j, next := range from.succs {
			switch other := from.partner.succs[j]; {
			case next.partner == nil && other.partner == nil:
				pairBlocks(next, other, len(queue))
				queue = append(queue, next)
			case next.partner != other:
				return from
			}
		}
	}
	return nil
}

// pairByPlace pairs the blocks in layout order, which shows a branch that was led elsewhere as just that.
func pairByPlace(a, b *graph) bool {
	if len(a.blocks) != len(b.blocks) {
		return false
	}
	for i, from := range a.blocks {
		pairBlocks(from, b.blocks[i], i)
	}
	return true
}

func unpair(graphs ...*graph) {
	for _, g := range graphs {
		for _, b := range g.blocks {
			b.partner = nil
		}
	}
}

func pairBlocks(a, b *block, number int) {
	a.partner, b.partner, a.number, b.number = b, a, uint64(number), uint64(number)
}

// likeness is a test for pairing anchors.
type likeness func(a, b *node) bool

func sameHash(a, b *node) bool { return a.hash == b.hash }

// largestTable bounds the work of aligning one run of anchors.
const largestTable = 1 << 16

// align pairs two runs of anchors in order, by each test in turn, and gives gap what is left between the pairs.
func align(a, b []*node, tests []likeness, pair func(a, b *node), gap func(a, b []*node)) {
	if len(a) == 0 || len(b) == 0 || len(tests) == 0 {
		if len(a)+len(b) > 0 {
			gap(a, b)
		}
		return
	}
	like := tests[0]
	for len(a) > 0 && len(b) > 0 && like(a[0], b[0]) {
		pair(a[0], b[0])
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && like(a[len(a)-1], b[len(b)-1]) {
		pair(a[len(a)-1], b[len(b)-1])
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	var doneA, doneB int
	if len(a)*len(b) <= largestTable {
		for _, at := range commonSubsequence(a, b, like) {
			align(a[doneA:at[0]], b[doneB:at[1]], tests[1:], pair, gap)
			pair(a[at[0]], b[at[1]])
			doneA, doneB = at[0]+1, at[1]+1
		}
	}
	align(a[doneA:], b[doneB:], tests[1:], pair, gap)
}

// commonSubsequence returns the places of a longest run of pairs.
func commonSubsequence(a, b []*node, like likeness) [][2]int {
	width := len(b) + 1
	longest := make([]uint16, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			at := i*width + j
			if like(a[i], b[j]) {
				longest[at] = longest[at+width+1] + 1
			} else {
				longest[at] = max(longest[at+width], longest[at+1])
			}
		}
	}
	var places [][2]int
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*width + j; {
		case like(a[i], b[j]):
			places, i, j = append(places, [2]int{i, j}), i+1, j+1
		case longest[at+width] >= longest[at+1]:
			i++
		default:
			j++
		}
	}
	return places
}
