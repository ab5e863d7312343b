package ir_test

import (
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/llvm/ir"
)

func TestMalformedLayoutsAreRefused(t *testing.T) {
	for layout, cause := range map[string]string{
		"e-q":                 "unknown specifier",
		"i32:24":              "not a power of two",
		"p:0:8":               "size is zero",
		"p:32:32:32:64":       "less than that of its offsets",
		"p1(global:64:64":     "one pair of parentheses",
		"p1():64:64":          "one pair of parentheses",
		"p1(a)b):64:64":       "one pair of parentheses",
		"p1((:64:64":          "one pair of parentheses",
		"p1:64(global):64":    "not a number",
		"i64(long):64":        "not a number",
		"p16777216:64:64":     "not a number",
		"po1(global):64:64":   "all ones",
		"e-p1(global):64:64-": "unknown specifier",
	} {
		_, err := ir.ParseLayout(layout)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v, not %q", layout, err, cause)
		}
	}
}

func TestAnAddressSpaceMayHaveAName(t *testing.T) {
	layout, err := ir.ParseLayout("e-p1(global):32:32")
	if err != nil || layout.PointerBits(1) != 32 {
		t.Errorf("pointers have %d bits (%v)", layout.PointerBits(1), err)
	}
}
