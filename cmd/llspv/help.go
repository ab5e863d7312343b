package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/llspv/llspv/reverse"
)

// version is stamped in by the release build.
var version string

// help returns what --help prints.
func (c command) help() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n\nUsage: %s %s\n\n%s\n", c.invocation(), c.summary, c.invocation(), c.inputs,
		c.details())
	if c.name == "" {
		text.WriteString("\nCommands:\n")
		for _, other := range commands()[1:] {
			fmt.Fprintf(&text, "  %-12s%s\n", other.name, other.summary)
		}
	}
	text.WriteString("\nFlags:\n")
	describe := func(spelling, usage string) { fmt.Fprintf(&text, "  %s\n      %s\n", spelling, usage) }
	for o := range c.options() {
		if o.env == "" {
			describe(o.spelling(), o.usage)
		} else {
			describe(o.spelling(), o.usage+" [$"+o.env+"]")
		}
	}
	if c.name == "" {
		describe("--version, -v", "print the version")
	}
	describe("--help, -h", "print this text")
	return text.String()
}

// versionText also names a release of LLVM, in the line of llvm-spirv's that build scripts look for.
func versionText(release int) string {
	const firstToStartAtMinorOne = 18
	if release == 0 {
		_, release = reverse.LLVMVersions()
	}
	minor := 0
	if release >= firstToStartAtMinorOne {
		minor = 1
	}
	return fmt.Sprintf("llspv version %s\n  LLVM version %d.%d.0\n", buildVersion(), release, minor)
}

func buildVersion() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
