package lossless

import (
	"slices"

	"github.com/llspv/llspv/spvbin"
)

// none stands for no run, no entry or no result.
const none = -1

// run is the adjacent instructions that one LLVM instruction or label became.
type run struct {
	start, length int
	number        int // its place in the note; none for instructions that were added since
	check         digest
	entry         int  // what claims it, or none
	failed        bool // it is translated as if it had no note
}

// body is a function, split into runs.
type body struct {
	*code

	symbol *symbol
	owner  int32 // as in idFacts
	runs   []run
	runAt  []int32 // by place in the body
	bound  []int32 // by place in the body: the entry that the result stands for, or none
}

func (c *code) newBody(place int, runs []run) *body {
	b := &body{code: c, symbol: c.symbols[place], owner: int32(place + 1)}
	b.runAt, b.bound = make([]int32, len(b.symbol.body)), slices.Repeat([]int32{none}, len(b.symbol.body))
	b.setRuns(runs)
	return b
}

// setRuns lays runs end to end. They must cover the body.
func (b *body) setRuns(runs []run) {
	b.runs = runs
	start := 0
	for i := range runs {
		runs[i].start = start
		for range runs[i].length {
			b.runAt[start] = int32(i)
			start++
		}
	}
}

func (b *body) instAt(place int) spvbin.Inst { return b.inst(b.symbol.body[place]) }

// localPlace returns the place of an id of this function: in the body or, for parameter i, ^i.
func (b *body) localPlace(id uint32) (int, bool) {
	facts := b.facts(id)
	return int(facts.place), facts.local && facts.owner == b.owner
}

// digestRun covers a run's instructions and, for each operand, its type and where it comes from.
func (b *body) digestRun(r *run) digest {
	operand := func(id uint32) digest {
		place, local := b.localPlace(id)
		if !local {
			return b.digestOf(id)
		}
		d := digest(localMark)
		def := b.def(id)
		if def.Op != spvbin.OpLabel {
			d = d.with(uint64(b.digestOf(word(def, 0))))
		}
		if place >= 0 {
			from := &b.runs[b.runAt[place]]
			d, place = d.with(uint64(from.number)), place-from.start
		}
		return d.with(uint64(place))
	}
	var d digest
	for place := r.start; place < r.start+r.length; place++ {
		d = d.with(uint64(b.digestInst(b.instAt(place), operand)))
	}
	return d.cut(runCheck)
}

// eachUse gives visit each use of a result of one run by another.
func (b *body) eachUse(visit func(user, place int)) {
	for at := range b.symbol.body {
		user := int(b.runAt[at])
		b.walk(b.instAt(at), func(w uint32, isID bool) {
			if !isID {
				return
			}
			place, local := b.localPlace(w)
			if local && place >= 0 && int(b.runAt[place]) != user {
				visit(user, place)
			}
		})
	}
}

// checkRuns marks the runs that fail, and returns how many do.
func (b *body) checkRuns() (failures int) {
	for i := range b.runs {
		r := &b.runs[i]
		r.failed = r.number == none || r.length == 0 || b.digestRun(r) != r.check
		if r.failed {
			failures++
		}
	}
	return failures
}

// fit lays the runs of a note over a body that has gained or lost instructions, in one place.
// It reports false if they cannot cover it. A wrong guess is safe, since each run still has its check.
func (b *body) fit(noted []run) bool {
	extra := len(b.symbol.body)
	for _, r := range noted {
		extra -= r.length
	}
	if extra == 0 {
		b.setRuns(noted)
		return true
	}
	var best []run
	fewest := len(noted) + 2
	try := func(runs []run) {
		if runs == nil {
			return
		}
		b.setRuns(runs)
		failures := b.checkRuns()
		if failures < fewest {
			best, fewest = runs, failures
		}
	}
	try(resized(noted, len(noted)-1, extra, true))
	if best == nil {
		return false
	}
	at := b.firstFailure()
	if extra > 0 {
		try(slices.Insert(slices.Clone(noted), at, run{length: extra, number: none, entry: none}))
	}
	try(resized(noted, at, extra, false))
	b.setRuns(best)
	return true
}

// resized returns runs with extra instructions added to one, or taken from it and its neighbours; nil if there are too few.
func resized(runs []run, at, extra int, backward bool) []run {
	runs = slices.Clone(runs)
	for extra != 0 {
		if at < 0 || at == len(runs) {
			return nil
		}
		change := max(extra, -runs[at].length)
		runs[at].length, extra = runs[at].length+change, extra-change
		if backward {
			at--
		} else {
			at++
		}
	}
	return runs
}

// firstFailure returns the first run that fails by itself, and not because what it refers to has moved.
func (b *body) firstFailure() int {
	looksAhead := make([]bool, len(b.runs))
	b.eachUse(func(user, place int) { looksAhead[user] = looksAhead[user] || int(b.runAt[place]) > user })
	for i, r := range b.runs {
		if r.failed && (!looksAhead[i] || i+1 < len(b.runs) && b.runs[i+1].failed && !looksAhead[i+1]) {
			return i
		}
	}
	return len(b.runs) - 1
}
