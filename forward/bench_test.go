package forward

import (
	"testing"

	"github.com/llspv/llspv/internal/judge"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/lower"
	"github.com/llspv/llspv/internal/pointee"
	"github.com/llspv/llspv/internal/target"
)

var benchModules = [...]string{"saxpy", "darktable", "hashcat", "libclc"}

func BenchmarkTranslate(b *testing.B) {
	for _, name := range benchModules {
		b.Run(name, func(b *testing.B) {
			input := judge.Bench(b, name+".bc")
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Translate(b.Context(), input, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkStage times one stage. Each changes the module, so those before it run anew, off the clock.
func BenchmarkStage(b *testing.B) {
	var (
		input []byte
		m     *ir.Module
		env   *target.Env
		opts  Options
	)
	stages := [...]struct {
		name string
		run  func() error
	}{
		{"read", func() error { m, env = read(b.Context(), input, &opts); return nil }},
		{"lower", func() error { return lower.Run(b.Context(), m, env) }},
		{"pointees", func() error { return pointee.Apply(m) }},
		{"emit", func() error { newEmitter(b.Context(), m, env, &opts).module(); return nil }},
	}
	for last, timed := range stages {
		for _, name := range benchModules {
			b.Run(timed.name+"/"+name, func(b *testing.B) {
				input = judge.Bench(b, name+".bc")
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
