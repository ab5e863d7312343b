package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/llspv/llspv/cmd/internal/options"
	"github.com/llspv/llspv/cmd/internal/report"
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/roundtrip"
)

// inputName stands for a file's name in messages and reports.
const inputName = "input"

// outcome is what a call that finished has made.
type outcome struct {
	data     []byte
	warnings []*diagnostic.Error
	report   *roundtrip.Report // of a check
}

// operation is the work of one of the library's functions.
type operation func(ctx context.Context, input []byte, flags []string) (outcome, error)

// run turns a panic into an error, since it would end the host.
func (op operation) run(ctx context.Context, input []byte, flags []string) (made outcome, err error) {
	defer func() {
		r := recover()
		if r != nil {
			err = internalError(fmt.Sprintf("%v\n%s", r, debug.Stack()))
		}
	}()
	err = ctx.Err()
	if err != nil {
		return outcome{}, err
	}
	if len(input) == 0 {
		return outcome{}, &diagnostic.Error{
			Kind: diagnostic.Invalid, Code: diagnostic.EmptyInput, File: inputName, Offset: -1,
			Cause: "the input is empty", Hint: "check the step that should have made it",
		}
	}
	return op(ctx, input, flags)
}

func internalError(cause string) *diagnostic.Error {
	return &diagnostic.Error{
		Kind: diagnostic.Internal, Code: diagnostic.Bug, File: inputName, Offset: -1,
		Cause: "internal error: " + cause, Hint: "this is a bug in llspv; please report it with the input",
	}
}

func asDiagnostic(err error) *diagnostic.Error {
	located, ok := errors.AsType[*diagnostic.Error](err)
	if !ok {
		return internalError(err.Error())
	}
	return located
}

func parse(table []options.Flag, flags []string) (*options.Settings, error) {
	s, err := options.Parse(table, flags)
	if err != nil {
		return nil, err
	}
	s.Forward.Name, s.Reverse.Name = inputName, inputName
	return s, nil
}

func roundTripOptions(s *options.Settings) roundtrip.Options {
	return roundtrip.Options{Name: inputName, Forward: s.Forward, Reverse: s.Reverse, Budget: s.Budget}
}

func toSPIRV(ctx context.Context, input []byte, flags []string) (outcome, error) {
	s, err := parse(options.TranslatorFlags(), flags)
	if err != nil {
		return outcome{}, err
	}
	if s.Reverse.Text || s.SpecConstants != "" {
		return outcome{}, options.BadFlag("give them to llspv_reverse", "-S and --spec-const act only on the way to IR")
	}
	if s.SPIRVText && s.Disassemble {
		return outcome{}, options.BadFlag("give one of them", "--spirv-text and --spirv-tools-dis each choose a form")
	}
	var result *forward.Result
	if s.Verify {
		result, _, err = roundtrip.Verify(ctx, input, roundTripOptions(s))
	} else {
		result, err = forward.Translate(ctx, input, s.Forward)
	}
	if err != nil {
		return outcome{}, err
	}
	return outcome{data: s.Encode(result.Module), warnings: result.Warnings}, nil
}

func toLLVM(ctx context.Context, input []byte, flags []string) (outcome, error) {
	s, err := parse(options.TranslatorFlags(), flags)
	if err != nil {
		return outcome{}, err
	}
	if s.Verify || s.Disassemble {
		const cause = "--verify and --spirv-tools-dis act only on the way to SPIR-V"
		return outcome{}, options.BadFlag("give them to llspv_translate", cause)
	}
	s.Reverse.SpecValues, err = s.SpecValues(ctx, input)
	if err != nil {
		return outcome{}, err
	}
	result, err := reverse.Translate(ctx, input, s.Reverse)
	if err != nil {
		return outcome{}, err
	}
	return outcome{data: result.IR, warnings: result.Warnings}, nil
}

func checkRoundTrip(ctx context.Context, input []byte, flags []string) (outcome, error) {
	s, err := parse(slices.Concat(options.BudgetFlags(), options.RoundTripFlags()), flags)
	if err != nil {
		return outcome{}, err
	}
	result, err := roundtrip.Check(ctx, input, roundTripOptions(s))
	if err != nil {
		return outcome{}, err
	}
	data, err := report.JSON(&report.Run{Results: []report.Result{{Original: inputName, Report: result}}})
	return outcome{data: data, warnings: result.Warnings, report: result}, err
}
