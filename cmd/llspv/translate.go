package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/llspv/llspv/cmd/internal/options"
	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/roundtrip"
	"github.com/llspv/llspv/spvbin"
)

const translateExamples = `Flags take one dash or two, before or after INPUT. With no INPUT, or -, llspv reads
standard input. The kind of input comes from its first bytes.

Examples:
  llspv kernel.bc -o kernel.spv                     LLVM IR, bitcode or text, to SPIR-V
  llspv kernel.ll -spirv-text -o -                  look at the result
  llspv kernel.bc --spirv-ext=+SPV_KHR_linkonce_odr allow an extension
  llspv -r -S kernel.spv --llvm-version=19          back to kernel.ll, for LLVM 19
  llspv --output-dir out *.bc                       many modules at once`

func translateCommand() command {
	return command{
		inputs: "[flags] INPUT", summary: "translate LLVM IR to SPIR-V and back", details: func() string {
			return translateExamples
		},
		flags: [][]option{
			outputFlags(), modeFlags(), shared(options.TranslatorFlags()), variantFlags(),
		},
		trouble: 1,
		run: func(ctx context.Context, s *settings) error {
			how, err := s.conversion()
			if err != nil {
				return err
			}
			return convertFiles(ctx, s, how)
		},
	}
}

// conversion returns the one thing that the flags ask to be done to each input.
func (s *settings) conversion() (conversion, error) {
	chosen, chosenFlag := conversion{suffix: s.spirvSuffix(), run: toSPIRV}, ""
	for _, mode := range [...]struct {
		flag string
		on   bool
		conversion
	}{
		{"-to-text", s.toText, conversion{suffix: ".spt", run: reformat, inPlace: true}},
		{"-to-binary", s.toBinary, conversion{suffix: ".spv", run: reformat, inPlace: true}},
		{"-r", s.toLLVM, conversion{suffix: s.irSuffix(), run: toLLVM}},
		{"-s", s.regularize, conversion{suffix: ".regularized" + s.irSuffix(), run: regularize, rewrites: true}},
		{"--spec-const-info", s.listSpecConstants, conversion{suffix: ".txt", run: listSpecConstants, prints: true}},
		{"--spirv-print-report", s.report, conversion{suffix: ".txt", run: describeModule, prints: true}},
	} {
		switch {
		case mode.on && chosenFlag != "":
			return chosen, badUsage("Cannot use %s with %s", chosenFlag, mode.flag).Hint("give one of them at a time")
		case mode.on:
			chosen, chosenFlag = mode.conversion, mode.flag
		}
	}
	switch {
	case s.Reverse.Text && !s.toLLVM && !s.regularize:
		return chosen, badUsage("-S asks for LLVM IR as text, which only -r, -s and opt write").
			Hint("for SPIR-V as text, use -spirv-text")
	case s.Verify && chosenFlag != "":
		return chosen, badUsage("--verify checks a translation to SPIR-V, which %s does not make", chosenFlag).
			Hint("leave one of them out")
	case s.SpecConstants != "" && !s.toLLVM:
		return chosen, badUsage("--spec-const acts only on the way from SPIR-V to LLVM IR").Hint("add -r")
	case s.Disassemble && (s.SPIRVText || chosenFlag != "" && !s.toText):
		return chosen, badUsage("--spirv-tools-dis chooses the form of the output, and so does another flag").
			Hint("give it alone for LLVM IR, or with -to-text for SPIR-V")
	}
	return chosen, s.checkVariants()
}

func (s *settings) spirvSuffix() string {
	if s.SPIRVText {
		return ".spt"
	}
	return ".spv"
}

func (s *settings) irSuffix() string {
	if s.Reverse.Text {
		return ".ll"
	}
	return ".bc"
}

// encode returns a module in the form that the flags choose.
func (s *settings) encode(m *spvbin.Module) content {
	switch {
	case s.toText && !s.Disassemble:
		return bytes.NewReader(m.Text())
	case s.toBinary || !s.Disassemble && !s.SPIRVText:
		return m
	}
	return bytes.NewReader(s.Encode(m))
}

func (j *job) forwardOptions() forward.Options {
	opts := j.Forward
	opts.Name, opts.Trace = j.name, j.trace()
	return opts
}

func (j *job) regularizeOptions() forward.RegularizeOptions {
	return forward.RegularizeOptions{Options: j.forwardOptions(), LLVMVersion: j.Reverse.LLVMVersion,
		Text: j.Reverse.Text}
}

// printAfterPasses serves --print-after. It runs the passes anew for each, since printing spells the IR another way.
func (j *job) printAfterPasses(ctx context.Context) error {
	for _, pass := range j.printAfter {
		opts := j.regularizeOptions()
		opts.StopAfter, opts.Text, opts.Trace = pass, true, nil
		result, err := forward.Regularize(ctx, j.input, opts)
		if err != nil {
			return err
		}
		j.printIR(pass, result.IR)
	}
	return nil
}

func (j *job) printIR(pass string, text []byte) {
	fmt.Fprintf(&j.messages, "; IR after %s\n%s", pass, text)
}

func toSPIRV(ctx context.Context, j *job) (content, error) {
	err := j.printAfterPasses(ctx)
	if err != nil {
		return nil, err
	}
	result, err := j.translate(ctx)
	if err != nil {
		return nil, err
	}
	j.warn(result.Warnings)
	return j.encode(result.Module), nil
}

// translate is the way to SPIR-V, with the way back and the check if --verify asks for them.
func (j *job) translate(ctx context.Context) (*forward.Result, error) {
	if !j.Verify {
		return forward.Translate(ctx, j.input, j.forwardOptions())
	}
	opts := roundtrip.Options{Name: j.name, Forward: j.forwardOptions(), Reverse: j.Reverse, Budget: j.Budget}
	if len(j.inputs) == 1 {
		opts.Progress = functionProgress()
	}
	result, _, err := roundtrip.Verify(ctx, j.input, opts)
	return result, err
}

func regularize(ctx context.Context, j *job) (content, error) {
	err := j.printAfterPasses(ctx)
	if err != nil {
		return nil, err
	}
	result, err := forward.Regularize(ctx, j.input, j.regularizeOptions())
	if err != nil {
		return nil, err
	}
	j.warn(result.Warnings)
	return bytes.NewReader(result.IR), nil
}

func toLLVM(ctx context.Context, j *job) (content, error) {
	err := j.chooseVariants(ctx)
	if err != nil {
		return nil, err
	}
	opts := j.Reverse
	opts.Name, opts.Trace = j.name, j.trace()
	opts.SpecValues, err = j.SpecValues(ctx, j.input)
	if err != nil {
		return nil, err
	}
	result, err := reverse.Translate(ctx, j.input, opts)
	if err != nil {
		return nil, err
	}
	j.warn(result.Warnings)
	return bytes.NewReader(result.IR), nil
}
