package reverse_test

import (
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
)

func BenchmarkTranslate(b *testing.B) {
	judge.BenchStages(b, ".spv", func(input []byte, trace judge.Trace) error {
		_, err := reverse.Translate(b.Context(), input, reverse.Options{Trace: trace})
		return err
	})
}
