package spvbin_test

import (
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
)

func TestMain(m *testing.M) { judge.RunSeeded(m) }
