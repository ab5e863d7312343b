package main

import (
	"os"
	"path/filepath"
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
	expected, certain := 0, 1536<<10
	if len(inputs) == 1 {
		info, err := os.Stat(inputs[0])
		if err == nil {
			expected = int(min(perInputByte*info.Size(), most))
			certain += int(min(leastPerByte(inputs[0])*info.Size(), most))
		}
	}
	usual := debug.SetGCPercent(-1)
	if expected >= worthHugePages {
		useHugePages(expected)
	}
	faultAhead(certain)
	debug.SetGCPercent(max(expected, least) / firstGoalAtOnePercent)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// leastPerByte guesses, on the low side, how much memory each byte of an input takes. A wrong guess costs only time.
func leastPerByte(path string) int64 {
	switch filepath.Ext(path) {
	case ".bc":
		return 20
	case ".spv":
		return 7
	default:
		return 3
	}
}
