package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/llspv/llspv/cmd/internal/options"
)

func listSpecConstants(ctx context.Context, j *job) (content, error) {
	constants, err := options.SpecConstantsOf(ctx, j.input)
	if err != nil {
		return nil, err
	}
	out := fmt.Appendf(nil, "Number of scalar specialization constants in the module = %d\n", len(constants))
	for _, c := range constants {
		out = fmt.Appendf(out, "Spec const id = %d, size in bytes = %d, type = %s\n",
			c.ID, options.SpecSize(c.Type), c.Type)
	}
	return bytes.NewReader(out), nil
}
