package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// prepareHeap tunes memory for a run that ends soon. Nearly all that a
// translation allocates lives to its end, so the first collection waits until
// the heap outgrows what the input should need. It then grows at the usual rate.
func prepareHeap(inputs []string) {
	const (
		perInputByte          = 48 // a module in memory, over its bitcode
		least, most           = 64 << 20, 512 << 20
		worthHugePages        = 8 << 20
		firstGoalAtOnePercent = 4 << 20 / 100 // the runtime scales its smallest heap goal by the percentage
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	expected := 0
	if len(inputs) == 1 {
		if info, err := os.Stat(inputs[0]); err == nil {
			expected = int(min(perInputByte*info.Size(), most))
		}
	}
	usual := debug.SetGCPercent(-1)
	if expected >= worthHugePages {
		useHugePages(expected)
	}
	debug.SetGCPercent(max(expected, least) / firstGoalAtOnePercent)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
