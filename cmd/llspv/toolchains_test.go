//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

func TestToolchainRecipesRun(t *testing.T) {
	tools := t.TempDir()
	for _, name := range []string{"clang-19", "clang-22", "clang-23"} {
		writeProgram(t, filepath.Join(tools, name), `exec "`+judge.Find(t, name)+`" "$@"`)
	}
	// Clang 23 is installed without its llvm-link, and has only one module to link.
	writeProgram(t, filepath.Join(tools, "llvm-link"), `exec cp "$3" "$2"`)
	program := filepath.Join(tools, "llspv")
	build := exec.Command("go", "build", "-o", program, ".")
	mustRun(t, build)

	folder := folderWithExamples(t)
	path := "PATH=" + tools + ":" + os.Getenv("PATH")
	said := shell(t, folder, "exec 2>&1\n"+commandsOf(t, "docs/reference/toolchains.md"), path, "LLSPV_LLVM_VERSION=")
	for line := range strings.Lines(said) {
		if strings.Contains(line, "warning") && !strings.HasPrefix(line, "omp.bc") {
			t.Errorf("a recipe warns: %s", line)
		}
	}
	for _, name := range strings.Fields(`amd-19 amd-22 amd-23 hip-19 hip-22 hip-23 cl-19 cl-22 cl-23
		omp-22 omp-23 sycl-22 sycl-23`) {
		file := filepath.Join(folder, name+".spv")
		judge.Run(t, nil, "spirv-val", file)
		m, err := spvbin.Decode([]byte(readFile(t, file)))
		check(t, err)
		if m.Generator>>16 != 0 {
			t.Errorf("%s was made by another translator, with the number %d", name, m.Generator>>16)
		}
		back := mustRun(t, exec.Command(program, "-r", "-S", file, "-o", "-"))
		if !regexp.MustCompile(`(?m)^define .*spir_kernel void @\w*scale`).MatchString(back) {
			t.Errorf("%s came back without its kernel:\n%s", name, back)
		}
	}
}

func writeProgram(t *testing.T, path, script string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o777))
}
