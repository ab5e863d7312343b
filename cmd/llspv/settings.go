package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/llspv/llspv/cmd/internal/options"
)

// settings is what the command line asks for.
type settings struct {
	options.Settings // what the C library takes too

	standsIn          bool // the program runs under llvm-spirv's name
	inputs            []string
	output, outputDir string
	timePasses        bool
	showVersion       bool

	toLLVM, regularize, toText, toBinary, listSpecConstants, report bool

	variants   variantSettings
	passes     []string
	printAfter []string

	exact            bool
	reports          [reportFormats]string // where each goes, if it is wanted
	keep, translator string
	counterexamples  string   // the folder for them
	relayed          []string // the flags for that translator
	audited          translator
}

func newSettings(program string, inputs []string) *settings {
	s := &settings{inputs: inputs, standsIn: strings.Contains(filepath.Base(program), "llvm-spirv")}
	s.Reverse.LLVMVersion = releaseInName(program)
	return s
}

// releaseInName returns the LLVM release in a program name such as llvm-spirv-15, or 0.
func releaseInName(program string) int {
	name := strings.TrimSuffix(filepath.Base(program), ".exe")
	n, _ := options.ParseRelease(name[strings.LastIndexByte(name, '-')+1:])
	return n
}

// setter stores the value of a flag.
type setter = func(s *settings, value string) error

func toggle(store func(s *settings, on bool)) setter { return options.Toggle(store) }

func text(store func(s *settings, value string)) setter { return options.Text(store) }

// shared returns the rows of some tables that the C library has too.
func shared(tables ...[]options.Flag) []option {
	var rows []option
	for _, f := range slices.Concat(tables...) {
		rows = append(rows, option{
			name: f.Name, value: f.Value, optional: f.Optional, env: f.Env, usage: f.Usage,
			set: func(s *settings, value string) error { return f.Set(&s.Settings, value) },
		})
	}
	return rows
}
