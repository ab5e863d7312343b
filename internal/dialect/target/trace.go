package target

import "time"

// Trace, if not nil, is told how long each stage of a translation took.
type Trace func(stage string, took time.Duration)

// Stage runs one stage, and times it.
func (t Trace) Stage(name string, run func() error) error {
	if t != nil {
		defer func(start time.Time) { t(name, time.Since(start)) }(time.Now())
	}
	return run()
}
