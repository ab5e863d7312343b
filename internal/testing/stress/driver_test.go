package stress

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
)

// BenchmarkDriver calls the library as a driver does: many small modules in one process, from a goroutine on each
// core, and with Go's own settings for the heap. An operation is one module.
func BenchmarkDriver(b *testing.B) {
	var bitcodes, spirvs [][]byte
	for _, bitcode := range judge.Applications(b) {
		const largest = 64 << 10
		if len(bitcode) > largest {
			continue
		}
		spirv, err := toSPIRV(b.Context(), bitcode, forward.Options{})
		if err != nil {
			b.Fatal(err)
		}
		bitcodes, spirvs = append(bitcodes, bitcode), append(spirvs, spirv)
	}
	b.Run("forward", func(b *testing.B) {
		translateInTurn(b, bitcodes, func(ctx context.Context, input []byte) error {
			_, err := forward.Translate(ctx, input, forward.Options{})
			return err
		})
	})
	b.Run("reverse", func(b *testing.B) {
		translateInTurn(b, spirvs, func(ctx context.Context, input []byte) error {
			_, err := reverse.Translate(ctx, input, reverse.Options{})
			return err
		})
	})
}

// BenchmarkLarge is the other half of the profile that guides the compiler: see CONTRIBUTING.md.
func BenchmarkLarge(b *testing.B) {
	for _, name := range [...]string{"hashcat", "hashcat-g", "libclc"} {
		bitcode, spirv := judge.Bench(b, name+".bc"), judge.Bench(b, name+".spv")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := forward.Translate(b.Context(), bitcode, forward.Options{})
				if err != nil {
					b.Fatal(err)
				}
				_, err = reverse.Translate(b.Context(), spirv, reverse.Options{})
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func translateInTurn(b *testing.B, inputs [][]byte, translate func(context.Context, []byte) error) {
	var taken atomic.Int64
	b.ReportAllocs()
	b.RunParallel(func(turns *testing.PB) {
		for turns.Next() {
			err := translate(b.Context(), inputs[int(taken.Add(1))%len(inputs)])
			if err != nil {
				b.Error(err)
			}
		}
	})
	b.ReportMetric(float64(len(inputs)), "modules")
}
