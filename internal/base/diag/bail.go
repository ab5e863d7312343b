package diag

import "context"

// bailout marks a panic that Bail raised, as opposed to a bug.
type bailout struct{ err error }

// Bail abandons the current stage with err. Recursive readers and emitters use
// it in place of an error result on every call; their entry point defers [Catch].
func Bail(err error) { panic(bailout{err}) }

// Check bails out if err is not nil.
func Check(err error) {
	if err != nil {
		Bail(err)
	}
}

// Poll bails out if ctx has ended. Long loops call it once per function or so.
func Poll(ctx context.Context) { Check(ctx.Err()) }

// Catch, when deferred, stores the error given to [Bail]. Other panics go on.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case bailout:
		*err = r.err
	default:
		panic(r)
	}
}

// Within, when deferred, names the function in an [Error] given to [Bail], and
// gives it *pos if it has no place of its own.
func Within(function string, pos *Pos) {
	r := recover()
	if r == nil {
		return
	}
	b, ok := r.(bailout)
	if ok {
		e, ok := b.err.(*Error) //nolint:errorlint // Bail is given the Error itself.
		if ok {
			if e.In(function).Pos == 0 {
				e.Pos = *pos
			}
		}
	}
	panic(r)
}
