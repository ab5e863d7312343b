//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
)

// workshop is a folder outside the clone, with the library installed under prefix/.
type workshop struct {
	folder, clone string
	inputs        []string // in the folder
}

func (w *workshop) shell(t *testing.T, script string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", append([]string{"-euc", script, "sh"}, w.inputs...)...)
	command.Dir = w.folder
	command.Env = append(os.Environ(), "CLONE="+w.clone, "CGO_ENABLED=1", "LLSPV_LLVM_VERSION=",
		"PKG_CONFIG_PATH="+filepath.Join(w.folder, "prefix/lib/pkgconfig"))
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func (w *workshop) read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(w.folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// runHost runs a build of testdata/host.c, and holds each thread's output to the command's.
func (w *workshop) runHost(t *testing.T, program string) {
	t.Helper()
	said := w.shell(t, `rm -f ./*.[0-7].spv ./*.[0-7].bc; `+program+` "$@"`)
	if said != "" {
		t.Errorf("the library printed:\n%s", said)
	}
	const threads = 8
	for _, input := range w.inputs {
		for thread := range threads {
			for _, suffix := range []string{"spv", "bc"} {
				name := fmt.Sprintf("%s.%d.%s", input, thread, suffix)
				if !bytes.Equal(w.read(t, name), w.read(t, input+".command."+suffix)) {
					t.Errorf("%s is not what the command wrote", name)
				}
			}
		}
	}
}

func TestLibrary(t *testing.T) {
	judge.Find(t, "cc")
	judge.Find(t, "pkg-config")
	clone, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	w := &workshop{folder: t.TempDir(), clone: clone, inputs: []string{"saxpy.ll", "halve.ll"}}
	w.shell(t, `go -C "$CLONE" run ./internal/tools/dist -version v9.8.7 -prefix "$PWD/prefix"
		go -C "$CLONE" build -o "$PWD/llspv" ./cmd/llspv
		cp "$CLONE"/cmd/libllspv/testdata/* "$CLONE"/examples/*.ll "$CLONE"/examples/c-library/* .
		for input; do
			./llspv "$input" -o "$input.command.spv"
			./llspv -r "$input.command.spv" -o "$input.command.bc"
		done`)
	const compile = `cc -std=gnu99 -Wall -Wextra -Werror -pthread host.c $(pkg-config --cflags llspv) `

	t.Run("shared", func(t *testing.T) {
		w.shell(t, compile+`$(pkg-config --libs 'llspv = 9.8.7') -Wl,-rpath,"$PWD/prefix/lib" -o shared`)
		w.runHost(t, "./shared")
	})
	t.Run("static", func(t *testing.T) {
		w.shell(t, compile+`prefix/lib/libllspv.a $(pkg-config --static --libs-only-other llspv) -o static`)
		w.runHost(t, "./static")
	})
	t.Run("cmake", func(t *testing.T) {
		cmake := judge.Find(t, "cmake")
		w.shell(t, fmt.Sprintf(`%[1]q -B build -DCMAKE_PREFIX_PATH="$PWD/prefix"; %[1]q --build build`, cmake))
		w.runHost(t, "build/host-shared")
		w.runHost(t, "build/host-static")
	})
	t.Run("manual", func(t *testing.T) {
		judge.Find(t, "python3")
		page := w.shell(t, `cat "$CLONE/docs/reference/c-library.md"`)
		blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1)
		w.shell(t, `ln -s "$CLONE/examples" examples`)
		for _, block := range blocks[1:] { // the first installs the library
			w.shell(t, block[1])
		}
		for _, name := range []string{"from-c.spv", "from-python.spv"} {
			if !bytes.Equal(w.read(t, name), w.read(t, "saxpy.ll.command.spv")) {
				t.Errorf("%s is not what the command wrote", name)
			}
		}
	})
}
