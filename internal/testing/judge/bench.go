package judge

import (
	"strings"
	"testing"
	"time"
)

// Trace is told how long a stage of a translation took.
type Trace = func(stage string, took time.Duration)

// BenchStages times a translation of each module of the benchmark corpus that has the suffix.
// It also reports each stage that takes over a twentieth of the time.
func BenchStages(b *testing.B, suffix string, translate func(input []byte, trace Trace) error) {
	for _, name := range [...]string{"saxpy", "darktable", "hashcat", "libclc"} {
		b.Run(name, func(b *testing.B) {
			input := Bench(b, name+suffix)
			stages := map[string]time.Duration{}
			b.ReportAllocs()
			for b.Loop() {
				err := translate(input, func(stage string, took time.Duration) { stages[stage] += took })
				if err != nil {
					b.Fatal(err)
				}
			}
			for stage, took := range stages {
				if took > b.Elapsed()/20 {
					b.ReportMetric(float64(took)/float64(b.N), strings.ReplaceAll(stage, " ", "-")+"-ns/op")
				}
			}
		})
	}
}
