package forward_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

var linkageCases = [...]struct {
	source   string
	extended bool   // with SPV_KHR_linkonce_odr
	spirv    string // the linkage type, if any
	back     string
	warning  string
}{
	{source: "@x = addrspace(1) global i32 1", spirv: "Export", back: "@x = addrspace(1) global i32 1"},
	{source: "@x = addrspace(1) global i32 undef", spirv: "Export", back: "@x = addrspace(1) global i32 0"},
	{source: "@x = external addrspace(1) global i32", spirv: "Import", back: "@x = external addrspace(1) global i32"},
	{source: "@x = internal addrspace(1) global i32 1", back: "@x = internal addrspace(1) global i32 1"},
	{source: "@x = private addrspace(1) global i32 1", back: "@x = internal addrspace(1) global i32 1"},
	{source: "@x = common addrspace(1) global i32 0", spirv: "Export", back: "@x = addrspace(1) global i32 0",
		warning: "common .* became external"},
	{source: "@x = appending addrspace(1) global [1 x i32] [i32 1]", spirv: "Export",
		back: "@x = addrspace(1) global [1 x i32] [i32 1]", warning: "appending .* became external"},
	{source: "@x = extern_weak addrspace(1) global i32", spirv: "Import", back: "@x = external addrspace(1) global i32",
		warning: "extern_weak .* became external"},
	{source: "@x = available_externally addrspace(1) global i32 1", spirv: "Import",
		back: "@x = external addrspace(1) global i32"},
	{source: "@x = available_externally addrspace(2) constant i32 1",
		back: "@x = internal addrspace(2) constant i32 1"},
	{source: "@x = available_externally addrspace(2) constant i32 1 define ptr addrspace(2) @y() { ret ptr addrspace(2) @x }", spirv: "Import", back: "@x = external addrspace(2) constant i32"},
	{source: "declare spir_func void @x()", back: "target triple"},
	{source: "declare spir_func void @x() define void @y() { call spir_func void @x() ret void }", spirv: "Import",
		back: "declare spir_func void @x()"},
	{source: "define spir_func void @x() { ret void }", spirv: "Export", back: "define spir_func void @x()"},
	{source: "define internal spir_func void @x() { ret void } define void @y() { call spir_func void @x() ret void }",
		back: "define internal spir_func void @x()"},
	{source: "define available_externally spir_func void @x() { ret void }",
		back: "define internal spir_func void @x()"},
	{source: "define weak spir_func void @x() { ret void }", extended: true, spirv: "Export",
		back: "define spir_func void @x()", warning: "(?s)weak .* became external.*--lossless"},
	{source: "define linkonce spir_func void @x() { ret void }", extended: true, spirv: "Export",
		back: "define spir_func void @x()", warning: "linkonce .* became external"},
	{source: "define linkonce_odr spir_func void @x() { ret void }", spirv: "Export",
		back: "define spir_func void @x()", warning: `--spirv-ext=\+SPV_KHR_linkonce_odr`},
	{source: "define linkonce_odr spir_func void @x() { ret void }", extended: true, spirv: "LinkOnceODR",
		back: "define linkonce_odr spir_func void @x()"},
	{source: "define linkonce_odr spir_func void @x() { ret void } define void @y() { call spir_func void @x() ret void }", back: "define internal spir_func void @x()"},
	{source: "@x = linkonce_odr addrspace(2) constant i32 1 define i32 @y() { %v = load i32, ptr addrspace(2) @x ret i32 %v }", back: "@x = internal addrspace(2) constant i32 1"},
	{source: "@x = linkonce_odr unnamed_addr addrspace(2) constant i32 1 define ptr addrspace(2) @y() { ret ptr addrspace(2) @x }", back: "@x = internal addrspace(2) constant i32 1"},
	{source: "@x = linkonce_odr addrspace(2) constant i32 1 define ptr addrspace(2) @y() { ret ptr addrspace(2) @x }",
		spirv: "Export", back: "@x = addrspace(2) constant i32 1", warning: "became external"},
	{source: "@x = linkonce_odr addrspace(1) global i32 1 define i32 @y() { %v = load i32, ptr addrspace(1) @x ret i32 %v }", spirv: "Export", back: "@x = addrspace(1) global i32 1", warning: "became external"},
	{source: "define weak_odr spir_func void @x() { ret void }", spirv: "Export", back: "define spir_func void @x()",
		warning: "weak_odr .* became external"},
	{source: "define weak_odr spir_func void @x() { ret void }", extended: true, spirv: "LinkOnceODR",
		back: "define linkonce_odr spir_func void @x()", warning: "weak_odr .* became linkonce_odr"},
}

func TestLinkageBothWays(t *testing.T) {
	var sources string
	for _, c := range linkageCases {
		sources += c.source + " "
		t.Run(c.source, func(t *testing.T) {
			var opts forward.Options
			if c.extended {
				opts.Extensions = []spvbin.Extension{spvbin.ExtKHRLinkonceOdr}
			}
			result := translate(t, c.source, opts)
			var got string
			found := regexp.MustCompile(`LinkageAttributes "x" (\w+)`).FindSubmatch(result.Module.Text())
			if found != nil {
				got = string(found[1])
			}
			if got != c.spirv {
				t.Errorf("the linkage type is %q, want %q", got, c.spirv)
			}
			warned := fmt.Sprint(result.Warnings)
			if (len(result.Warnings) == 1) != (c.warning != "") || !regexp.MustCompile(c.warning).MatchString(warned) {
				t.Errorf("the warnings are %s, want %q", warned, c.warning)
			}
			back := translateBack(t, result.Module.Binary(), reverse.Options{})
			if !strings.Contains(back, c.back) {
				t.Errorf("want %q in\n%s", c.back, back)
			}
			judge.Run(t, result.Module.Binary(), "spirv-val", "-")
		})
	}
	for linkage := range ir.NumLinkages {
		if !strings.Contains(sources, " "+linkage.String()+" ") {
			t.Errorf("no case has the linkage %s", linkage)
		}
	}
}

func TestOneWarningForAllLinkages(t *testing.T) {
	result := translate(t, "@a = weak addrspace(1) global i8 1\n@b = weak addrspace(1) global i8 1\n@c = linkonce addrspace(1) global i8 1", forward.Options{})
	if len(result.Warnings) != 1 ||
		!strings.Contains(result.Warnings[0].Cause, "weak (first on @a) became external; linkonce (first on @c)") {
		t.Errorf("the warnings are %s", result.Warnings)
	}
}
