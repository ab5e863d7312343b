package text_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
)

// The samples in ../testdata/language cover what LLVM 22 writes. These are the other spellings.
func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		source string
		target ir.Release
		want   string
	}{
		{"%n = type i8 @g = global %n u0xff", 22, "@g = global i8 -1"},
		{"@g = global i16 s0x80 /* signed */", 22, "@g = global i16 -128"},
		{"@g = external global [3x <4x i8>]", 22, "[3 x <4 x i8>]"},
		{"@g = global float 0x1.8p1", 22, "float 3.000000e+00"},
		{"@g = global float 0.1", 22, "float 0x3FB99999A0000000"},
		{"@g = global float 0x3FB99999A0000000", 23, "float 1.000000e-01"},
		{"@g = global half 6.0e-8", 22, "half 0xH0001"},
		{"@g = global half 2049.0", 22, "half 0xH6800"},
		{"@g = global half 0x7FF0000000000000", 22, "half 0xH7C00"},
		{"@g = global x86_fp80 1.0", 22, "0xK3FFF8000000000000000"},
		{"@g = global fp128 -2.0", 22, "0xL0000000000000000C000000000000000"},
		{"@g = global float -snan(0x1)", 22, "float 0xFFF0000020000000"},
		{"@g = global [2 x float] [float f0x7FC00000, float -inf]", 23, "[float +qnan, float -inf]"},
		{"$c = comdat noduplicates @g = global i8 0, comdat($c)", 22, "$c = comdat nodeduplicate"},
		{"declare void @f(i8* byval)", 14, "i8* byval(i8)"},
		{"declare void @f(i8*, ptr)", 22, "@f(ptr, ptr)"},
		{"declare cc76 void @f()", 22, "spir_kernel"},
		{"declare preserve_nonecc void @f()", 14, "cc21"},
		{"declare riscv_vls_cc(64) void @f()", 22, "riscv_vls_cc(64)"},
		{"declare void @f() memory(target_mem : read)", 22, "memory(target_mem0: read, target_mem1: read)"},
		{"declare void @f() denormal_fpenv(dynamic, float: ieee|preservesign)", 23,
			"denormal_fpenv(dynamic, float: ieee|preservesign)"},
		{`target datalayout = "A5" declare void @f(ptr addrspace("A"))`, 22, "ptr addrspace(5)"},
		{"define i8 @f(i8 %7) { ret i8 %7 uselistorder i8 %7, { 1, 0 } } ^0 = module: (hash: (0))", 22, "ret i8 %0"},
		{"define void @f() { b: br label %c c: ret void } @g = global ptr blockaddress(@f, %c)", 22,
			"blockaddress(@f, %c)"},
		{
			"!a = !{!0} !0 = !DISubprogram(isLocal: true, isDefinition: false, virtuality: DW_VIRTUALITY_virtual)", 22,
			"spFlags: DISPFlagVirtual | DISPFlagLocalToUnit",
		},
	} {
		m, err := text.Parse(t.Context(), []byte(c.source))
		if err != nil {
			t.Errorf("%s: %v", c.source, err)
			continue
		}
		got, err := text.Print(t.Context(), m, c.target)
		if !strings.Contains(string(got), c.want) {
			t.Errorf("%s: want %s, got %v\n%s", c.source, c.want, err, got)
		}
	}
}

func TestErrorsGivePlaceCauseAndRemedy(t *testing.T) {
	// A ^ marks where the error should point.
	for marked, cause := range map[string]string{
		"@g = global i8 ^?":                                       "unexpected character '?'",
		`@g = global [1 x i8] c^"a`:                               "no closing quote",
		"^/* open":                                                "the comment has no end",
		"@g = global [2 x i8] [i8 1^":                             "but the file ends",
		"@g = global [2 x i8] ^[i8 1]":                            "has 1 members, but [2 x i8] has 2",
		"@g = global {i8} {^i16 1}":                               "its place needs i8",
		"@g = global i8 ^null":                                    "does not start a constant of type i8",
		"@g = global float ^0x3FB999999999999A":                   "is not exactly a float",
		"@g = global half ^1.0e9":                                 "outside the range of half",
		"@g = global i8 0, align ^3":                              "3 is not an alignment",
		"@g = global i8 0 ^@g = global i8 0":                      "@g is defined twice",
		"@g = global ptr ^@h":                                     "@h is used but never defined",
		"@g = global i8 0, ^comdat($c)":                           "$c is used but never defined",
		"@g = external global ^%t":                                "type %t is used but never defined",
		"@g = external global ^i0":                                "i0 is not a type",
		"@g = external global <2 x ^{}>":                          "cannot be a vector's element",
		"@g = external global ptr^*":                              "ptr* is not a type",
		"!a = !{^!3}":                                             "!3 is used but never defined",
		"!0 = ^!DILocation(line: 1)":                              "lacks the field scope",
		"!0 = !DIFile(^colour: 1)":                                "has no field colour",
		`module asm(^colour: "a") "b"`:                            "has no property colour",
		"declare void @f(ptr ^byval)":                             "byval needs a type",
		"define void @f() { ret ^i8 0 }":                          "ret gives i8, but the function returns void",
		"define void @f() { fence acquire ^}":                     "but the block ends",
		"define void @f() { br label ^%b }":                       "label %b is used but never defined",
		"define i8 @f(i16 %x) { ret i8 ^%x }":                     "%x has type i16, but is used as i8",
		"define void @f(i8) { ^%1 = add i8 0, 0 ret void }":       "the next free number is 2",
		"define void @f() { ^%x = fence acquire ret void }":       "gives no value to name",
		"define void @f() { call void (i8) ^@f() ret void }":      "has 0 arguments",
		"define void @f() { extractvalue {} undef, ^0 ret void }": "has no member 0",
	} {
		source := []byte(strings.Replace(marked, "^", "", 1))
		_, err := text.Parse(t.Context(), source)
		got, ok := errors.AsType[*diag.Error](err)
		if !ok || got.Pos != diag.At(strings.Index(marked, "^")) || !strings.Contains(got.Cause, cause) ||
			got.Remedy == "" {
			t.Errorf("%s: want %q, got %v", marked, cause, diag.Source{Data: source, Text: true}.Locate(err))
		}
	}
}

func TestEqualLocalNamesAreMadeUnique(t *testing.T) {
	m, err := text.Parse(t.Context(), []byte("define void @f(i8 %x, i8 %y, i8 %x1) { ret void }"))
	if err != nil {
		t.Fatal(err)
	}
	m.Funcs[0].Params[1].SetName("x")
	got, err := text.Print(t.Context(), m, 22)
	if !strings.Contains(string(got), "(i8 %x, i8 %x2, i8 %x1)") {
		t.Errorf("got %v\n%s", err, got)
	}
}
