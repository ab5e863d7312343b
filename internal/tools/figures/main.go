// Figures measures what the README says of speed and of real modules. It builds llspv, and
// needs what tools/install-judges installs. From the repository's root, on a quiet machine:
//
//	go run ./internal/tools/figures [-runs 5] [-shaders FOLDER]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/llspv/llspv/internal/testing/judge"
)

const peer = "llvm-spirv-19"

// lab is where the measurements run.
type lab struct {
	scratch string // a folder for the outputs
	llspv   string // the program that was built
	runs    int    // how often each translation is timed
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 5, "how often to time each translation")
	shaders := flag.String("shaders", "", "also time the .spv files under this `folder` beside spirv-opt")
	flag.Parse()
	err := measure(max(*runs, 1), *shaders)
	if err != nil {
		log.Fatal("figures: ", err)
	}
}

func measure(runs int, shaders string) error {
	scratch, err := os.MkdirTemp("", "llspv-figures")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	l := lab{scratch, filepath.Join(scratch, "llspv"), runs}
	_, err = run("go", "build", "-o", l.llspv, "./cmd/llspv")
	if err != nil {
		return err
	}
	err = l.speed()
	if err != nil {
		return err
	}
	if shaders != "" {
		err = l.shaders(shaders)
	}
	if err != nil {
		return err
	}
	return l.realModules()
}

// corpus returns a path in the folder of real modules.
func corpus(parts ...string) string {
	return filepath.Join(judge.Dir(), "corpus", filepath.Join(parts...))
}

// locate returns the path of a judge, and a whole path as it is.
func locate(program string) (string, error) {
	if filepath.IsAbs(program) {
		return program, nil
	}
	path, err := judge.Lookup(program)
	if err != nil {
		return "", fmt.Errorf("%w; run tools/install-judges", err)
	}
	return path, nil
}

// run runs a program that must succeed, and returns what it printed.
func run(program string, args ...string) (string, error) {
	path, err := locate(program)
	if err != nil {
		return "", err
	}
	output, err := exec.Command(path, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %v: %w\n%s", program, args, err, output)
	}
	return string(output), nil
}
