package reverse

import (
	"testing"

	"github.com/llspv/llspv/internal/judge"
	"github.com/llspv/llspv/internal/llvm"
	"github.com/llspv/llspv/spvbin"
)

var benchModules = [...]string{"saxpy", "darktable", "hashcat", "libclc"}

func BenchmarkTranslate(b *testing.B) {
	for _, name := range benchModules {
		b.Run(name, func(b *testing.B) {
			input := judge.Bench(b, name+".spv")
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Translate(b.Context(), input, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkStage times one stage. Those before it run anew, off the clock.
func BenchmarkStage(b *testing.B) {
	var (
		input []byte
		spv   *spvbin.Module
		t     *translator
	)
	stages := [...]struct {
		name string
		run  func() error
	}{
		{"decode", func() (err error) { spv, err = spvbin.Decode(input); return err }},
		{"reverse", func() error { t = newTranslator(b.Context(), spv, &Options{}); return t.translate() }},
		{"write", func() error { _, err := llvm.Write(b.Context(), t.m, llvm.Output{Release: t.release}); return err }},
	}
	for last, timed := range stages {
		for _, name := range benchModules {
			b.Run(timed.name+"/"+name, func(b *testing.B) {
				input = judge.Bench(b, name+".spv")
				b.ReportAllocs()
				for b.Loop() {
					b.StopTimer()
					for i, stage := range stages[:last+1] {
						if i == last {
							b.StartTimer()
						}
						if err := stage.run(); err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
	}
}
