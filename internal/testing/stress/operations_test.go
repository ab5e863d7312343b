package stress

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/roundtrip"
)

// inputs is one module in each form.
type inputs struct{ text, bitcode, spirv, regenerated []byte }

func prepare(t testing.TB, text []byte) *inputs {
	t.Helper()
	in := &inputs{text: text}
	var errs [3]error
	in.bitcode, errs[0] = convert(t.Context(), text, irfile.Output{})
	in.spirv, errs[1] = toSPIRV(t.Context(), text, forward.Options{})
	in.regenerated, errs[2] = toLLVM(t.Context(), in)
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
	return in
}

type operation struct {
	name string
	run  func(ctx context.Context, in *inputs) ([]byte, error)
}

var operations = []operation{
	{"text", func(ctx context.Context, in *inputs) ([]byte, error) {
		return convert(ctx, in.text, irfile.Output{Text: true})
	}},
	{"bitcode", func(ctx context.Context, in *inputs) ([]byte, error) {
		return convert(ctx, in.bitcode, irfile.Output{})
	}},
	{"forward", func(ctx context.Context, in *inputs) ([]byte, error) {
		return toSPIRV(ctx, in.bitcode, forward.Options{})
	}},
	{"reverse", toLLVM},
	{"lossless", losslessTrip},
	{"structurize", structurize},
	{"diff", compare},
}

func convert(ctx context.Context, input []byte, out irfile.Output) ([]byte, error) {
	m, err := irfile.Read(ctx, input)
	if err != nil {
		return nil, err
	}
	return irfile.Write(ctx, m, out)
}

func toSPIRV(ctx context.Context, input []byte, opts forward.Options) ([]byte, error) {
	result, err := forward.Translate(ctx, input, opts)
	if err != nil {
		return nil, err
	}
	return result.Module.Binary(), nil
}

func toLLVM(ctx context.Context, in *inputs) ([]byte, error) {
	result, err := reverse.Translate(ctx, in.spirv, reverse.Options{})
	if err != nil {
		return nil, err
	}
	return result.IR, nil
}

func losslessTrip(ctx context.Context, in *inputs) ([]byte, error) {
	spirv, err := toSPIRV(ctx, in.bitcode, forward.Options{Lossless: true})
	if err != nil {
		return nil, err
	}
	back, err := toLLVM(ctx, &inputs{spirv: spirv})
	return append(spirv, back...), err
}

func structurize(ctx context.Context, in *inputs) ([]byte, error) {
	result, err := forward.RunPasses(ctx, in.bitcode, []string{"structurize"}, forward.RegularizeOptions{})
	if err != nil {
		return nil, err
	}
	return result.IR, nil
}

func compare(ctx context.Context, in *inputs) ([]byte, error) {
	report, err := roundtrip.Compare(ctx, in.bitcode, in.regenerated, roundtrip.Options{})
	if err != nil {
		return nil, err
	}
	return json.Marshal(report)
}
