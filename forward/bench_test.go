package forward_test

import (
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/testing/judge"
)

func BenchmarkTranslate(b *testing.B) {
	judge.BenchStages(b, ".bc", func(input []byte, trace judge.Trace) error {
		_, err := forward.Translate(b.Context(), input, forward.Options{Trace: trace})
		return err
	})
}
