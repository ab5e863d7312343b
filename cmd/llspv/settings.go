package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

// settings is what the command line asks for.
type settings struct {
	inputs            []string
	output, outputDir string
	timePasses        bool

	forward forward.Options
	reverse reverse.Options // its LLVMVersion and Text serve all IR that is written

	toLLVM, regularize, toText, toBinary, listSpecConstants, report bool
	spirvText, disassemble                                          bool

	specConstants string
	variants      variantSettings
	passes        []string
	printAfter    []string

	exact            bool
	reports          [reportFormats]string // where each goes, if it is wanted
	keep, translator string
	counterexamples  string // the folder for them
	budget           int
	verify           bool
	relayed          []string // the flags for that translator
	audited          translator
}

func newSettings(program string, inputs []string) *settings {
	s := &settings{inputs: inputs}
	s.reverse.LLVMVersion = releaseInName(program)
	return s
}

// releaseInName returns the LLVM release in a program name such as llvm-spirv-15, or 0.
func releaseInName(program string) int {
	name := strings.TrimSuffix(filepath.Base(program), ".exe")
	n, _ := parseRelease(name[strings.LastIndexByte(name, '-')+1:])
	return n
}

func parseRelease(text string) (int, error) {
	oldest, newest := reverse.LLVMVersions()
	n, err := strconv.Atoi(text)
	if err != nil || n < oldest || n > newest {
		return 0, fmt.Errorf("choose a release from %d to %d", oldest, newest)
	}
	return n, nil
}

// setter stores the value of a flag.
type setter = func(s *settings, value string) error

// toggle returns the setter of a switch, which may also be given as =true or =false.
func toggle(store func(s *settings, on bool)) setter {
	return func(s *settings, value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("choose true or false")
		}
		store(s, on)
		return nil
	}
}

// text returns the setter of a flag that takes any value.
func text(store func(s *settings, value string)) setter {
	return func(s *settings, value string) error {
		store(s, value)
		return nil
	}
}

// choice returns the row of a flag that takes one of some names, apart by "|". It stores the name's index.
func choice(name, names, usage string, store func(s *settings, index uint8)) option {
	return option{name: name, value: names, usage: usage, set: func(s *settings, value string) error {
		index := slices.Index(strings.Split(names, "|"), value)
		if index < 0 {
			return fmt.Errorf("choose one of %s", strings.ReplaceAll(names, "|", ", "))
		}
		store(s, uint8(index))
		return nil
	}}
}

// setExtensions applies a list such as "-all,+SPV_KHR_linkonce_odr" in order.
// Forward starts with no extension allowed, and reverse with all.
func setExtensions(s *settings, list string) error {
	for item := range strings.SplitSeq(list, ",") {
		if len(item) < 2 || item[0] != '+' && item[0] != '-' {
			return errors.New("expected format is: --spirv-ext=+EXT_NAME,-EXT_NAME")
		}
		var named []spvbin.Extension
		if ext, ok := spvbin.LookupExtension(item[1:]); ok {
			named = append(named, ext)
		} else if item[1:] == "all" {
			named = spvbin.Extensions()
		} else {
			return fmt.Errorf("Unknown extension '%s' was specified via --spirv-ext option", item[1:])
		}
		gains, loses := &s.forward.Extensions, &s.reverse.DisabledExtensions
		if item[0] == '-' {
			gains, loses = loses, gains
		}
		isNamed := func(ext spvbin.Extension) bool { _, ok := slices.BinarySearch(named, ext); return ok }
		*loses = slices.DeleteFunc(*loses, isNamed)
		*gains = append(slices.DeleteFunc(*gains, isNamed), named...)
	}
	return nil
}

// allowImpliedExtension allows non-semantic instructions if a flag asks for some, unless --spirv-ext forbids them.
func (s *settings) allowImpliedExtension() {
	const ext = spvbin.ExtKHRNonSemanticInfo
	wanted := s.forward.AuxData || s.forward.DebugInfo == forward.DebugInfoShader100 || s.forward.DebugInfo == forward.DebugInfoShader200
	if wanted && !slices.Contains(s.reverse.DisabledExtensions, ext) {
		s.forward.Extensions = append(s.forward.Extensions, ext)
	}
}
