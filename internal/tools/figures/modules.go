package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// realModules takes each application kernel there and back, and prints how many the judges accept.
func (l lab) realModules() error {
	paths, _ := filepath.Glob(corpus("apps", "*.bc"))
	if len(paths) == 0 {
		return errors.New("there are no real modules; run tools/install-judges")
	}
	passed := 0
	for _, path := range paths {
		err := l.thereAndBack(path)
		if err != nil {
			fmt.Println(err)
			continue
		}
		passed++
	}
	fmt.Printf("%d of %d real modules go there and back.\n", passed, len(paths))
	if passed < len(paths) {
		return errors.New("some did not")
	}
	return nil
}

// thereAndBack takes a file named NAME.RELEASE.bc.
func (l lab) thereAndBack(path string) error {
	release := strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(path, ".bc")), ".")
	spirv, back := filepath.Join(l.scratch, "there.spv"), filepath.Join(l.scratch, "back.bc")
	for _, step := range [][]string{
		{l.llspv, path, "-o", spirv},
		{"spirv-val", spirv},
		{peer, "-r", spirv, "-o", back},
		{l.llspv, "-r", spirv, "--llvm-version=" + release, "-o", back},
		{"opt-" + release, "-passes=verify", "-disable-output", back},
	} {
		_, err := run(step[0], step[1:]...)
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
	}
	return nil
}
