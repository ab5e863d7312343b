package compare

import (
	"testing"

	"github.com/llspv/llspv/internal/judge"
)

func TestMain(m *testing.M) { judge.RunSeeded(m) }
