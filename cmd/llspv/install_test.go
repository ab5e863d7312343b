//go:build unix

package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
)

var shipping = flag.Bool("shipping", judge.Required(),
	"also build a release archive and install from a git URL, which takes a minute")

// shell runs a script in a folder, and returns its output.
func shell(t *testing.T, folder, script string, env ...string) string {
	t.Helper()
	command := exec.Command("sh", "-euc", script)
	command.Dir, command.Env = folder, append(os.Environ(), env...)
	return mustRun(t, command)
}

// commandsOf returns the sh blocks of a page as one script. In it the go command
// runs in the clone, and "go test" is left to be this run.
func commandsOf(t *testing.T, page string) string {
	t.Helper()
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readFile(t, repository(t, page)), -1)
	if blocks == nil {
		t.Fatalf("%s has no commands", page)
	}
	script := `go() { [ "$1" = test ] || command go -C "$CLONE" "$@"; }` + "\n"
	for _, block := range blocks {
		script += block[1]
	}
	return script
}

// folderWithExamples stands for the root of a clone.
func folderWithExamples(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	check(t, os.CopyFS(filepath.Join(folder, "examples"), os.DirFS(repository(t, "examples"))))
	return folder
}

func TestGuidesRun(t *testing.T) {
	bin := t.TempDir() // the real program, since a guide links it under another name
	shell(t, repository(t, "."), "go install ./cmd/llspv", "GOBIN="+bin)
	for guide, judges := range map[string][]string{
		"opencl":   {"clang-19", "opt-19", "spirv-val"},
		"vulkan":   {"glslangValidator", "opt-22", "spirv-val"},
		"checking": {"lli-22"},
		"library":  nil,
	} {
		t.Run(guide, func(t *testing.T) {
			for _, name := range judges {
				judge.Find(t, name)
			}
			path := bin + ":" + os.Getenv("PATH") + ":" + filepath.Join(judge.Dir(), "bin")
			script := commandsOf(t, "docs/guide/"+guide+".md")
			shell(t, folderWithExamples(t), script, "CLONE="+repository(t, "."), "PATH="+path, "LLSPV_LLVM_VERSION=")
		})
	}
}

func TestLibraryGuideQuotesItsExample(t *testing.T) {
	guide := readFile(t, repository(t, "docs/guide/library.md"))
	quoted := regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(guide)[1]
	example := strings.ReplaceAll(readFile(t, repository(t, "examples/translate/main.go")), "\n\t", "\n")
	if !strings.Contains(example, quoted) {
		t.Errorf("the example does not have:\n%s", quoted)
	}
	printed := shell(t, repository(t, "."), "go run ./examples/translate examples/saxpy.ll")
	if !strings.Contains(guide, "It prints `"+strings.TrimSpace(printed)+"`") {
		t.Errorf("the example prints %s", printed)
	}
}

func TestREADME(t *testing.T) {
	folder, bin := folderWithExamples(t), t.TempDir()
	shell(t, folder, commandsOf(t, "README.md"), "CLONE="+repository(t, "."), "GOBIN="+bin,
		"PATH="+bin+":"+os.Getenv("PATH"))
	back := readFile(t, filepath.Join(folder, "saxpy.ll"))
	if !strings.Contains(back, "spir_kernel void @saxpy") {
		t.Errorf("the example came back without its kernel:\n%s", back)
	}
	t.Run("valid", func(t *testing.T) { judge.Run(t, nil, "spirv-val", filepath.Join(folder, "saxpy.spv")) })
	t.Run("in place of llvm-spirv", func(t *testing.T) { standInForLLVMSPIRV(t, bin) })
}

func standInForLLVMSPIRV(t *testing.T, bin string) {
	for _, name := range []string{"llvm-spirv", "llvm-spirv-14", "llvm-spirv-19"} {
		check(t, os.Symlink("llspv", filepath.Join(bin, name)))
	}
	shell(t, folderWithExamples(t), `llspv opt examples/saxpy.ll -o mine.bc; cp mine.bc kept.bc; cp mine.bc temporary.out
		llvm-spirv temporary.out -o temporary.out
		if llvm-spirv -r temporary.out -o temporary.out; then exit 1; fi
		if llvm-spirv mine.bc -o mine.bc; then exit 1; fi
		cmp mine.bc kept.bc`, "PATH="+bin+":"+os.Getenv("PATH"))
	writeFile(t, filepath.Join(bin, "kernel.cl"), `kernel void total(global const int *in, global int *out, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += abs(in[i]) * in[get_global_id(0)];
  *out = sum;
}`)
	env := []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "CLANG=" + judge.Find(t, "clang-19"),
		"LLSPV_LLVM_VERSION="}
	plan := shell(t, bin, `"$CLANG" -### --target=spirv64 -O2 -c kernel.cl 2>&1`, env...)
	if !strings.Contains(plan, bin+"/llvm-spirv") {
		t.Fatalf("clang would run another translator:\n%s", plan)
	}
	shell(t, bin, `"$CLANG" --target=spirv64 -O2 -c kernel.cl; "$CLANG" --target=spirv64 -O2 -S kernel.cl`, env...)
	judge.Run(t, nil, "spirv-val", filepath.Join(bin, "kernel.o"))
	judge.Run(t, nil, "spirv-as", filepath.Join(bin, "kernel.s"), "-o", os.DevNull)
	judge.Run(t, []byte(shell(t, bin, "llvm-spirv-14 -r kernel.o -o -", env...)), "opt-14", "-passes=verify",
		"-disable-output")
}

// worksAlone uses a program outside the clone, with an empty environment.
func worksAlone(t *testing.T, program, version string) {
	t.Helper()
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "k.ll"), readFile(t, repository(t, "examples/saxpy.ll")))
	for _, step := range [][2]string{
		{"--version", version}, {"k.ll", ""}, {"-r -S k.spv -o -", "spir_kernel void @saxpy"},
		{"roundtrip k.ll", "k.ll: equivalent"},
	} {
		command := exec.Command(program, strings.Fields(step[0])...)
		command.Dir, command.Env = folder, []string{}
		output := mustRun(t, command)
		if !strings.Contains(output, step[1]) {
			t.Errorf("%s printed %q, want %q in it", step[0], output, step[1])
		}
	}
}

func TestShipping(t *testing.T) {
	if !*shipping {
		t.Skip("run with -shipping")
	}
	clone := repository(t, ".")
	t.Run("archive", func(t *testing.T) {
		out := t.TempDir()
		name := strings.Join([]string{"llspv_v9.8.7", runtime.GOOS, runtime.GOARCH}, "_")
		shell(t, clone, `go run ./internal/tools/dist -version v9.8.7 -o "$OUT" `+runtime.GOOS+"/"+runtime.GOARCH,
			"OUT="+out)
		listed := strings.Fields(shell(t, out, "tar -xzf "+name+".tar.gz; tar -tzf "+name+".tar.gz"))
		for _, file := range []string{
			"LICENSE", "README.md", "docs/reference/cli.md", "examples/saxpy.ll",
			"include/llspv.h", "lib/libllspv.a", "lib/pkgconfig/llspv.pc", "lib/cmake/llspv/llspvConfig.cmake",
		} {
			if !slices.Contains(listed, name+"/"+file) {
				t.Errorf("the archive lacks %s", file)
			}
		}
		worksAlone(t, filepath.Join(out, name, "llspv"), "llspv version v9.8.7\n")
	})
	// Git finds the module's URL in the clone and may use no other protocol; the other modules come from Go's own cache.
	t.Run("git URL", func(t *testing.T) {
		out := t.TempDir()
		shell(t, out, `export GOPROXY="file://$(go env GOMODCACHE)/cache/download"
			export GOMODCACHE="$PWD/modules" GOBIN="$PWD" GOPRIVATE=github.com/llspv GONOSUMDB='*' GOFLAGS='-modcacherw -trimpath' CGO_ENABLED=0
			go install github.com/llspv/llspv/cmd/llspv@HEAD`,
			"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+clone+".insteadOf",
			"GIT_CONFIG_VALUE_0=https://github.com/llspv/llspv")
		worksAlone(t, filepath.Join(out, "llspv"), "llspv version v")
	})
}
