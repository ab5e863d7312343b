package main

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/llspv/llspv/reverse"
)

// variantSettings choose among the variants of SPV_INTEL_function_variants.
type variantSettings struct {
	enabled bool
	device  reverse.Device
	output  string
}

func variantFlags() []option {
	numbers := func(name, value, usage string, field func(*reverse.Device) *[]uint32) option {
		return option{name: "fnvar-" + name, value: value, usage: usage, set: func(s *settings, list string) error {
			var all []uint32
			for item := range strings.SplitSeq(list, ",") {
				n, err := strconv.ParseUint(item, 10, 32)
				all = append(all, uint32(n))
				if err != nil || value == "N" && len(all) > 1 {
					return errors.New("expected " + value + ", where N is a number")
				}
			}
			*field(&s.variants.device) = all
			return nil
		}}
	}
	return []option{
		{
			name:  "fnvar-spec-enable",
			usage: "with -r, keep the function variants for the device that the --fnvar flags describe; one left out matches any",
			set:   toggle(func(s *settings, on bool) { s.variants.enabled = on }),
		},
		numbers("category", "N", "the device's category", func(d *reverse.Device) *[]uint32 { return &d.Category }),
		numbers("family", "N", "the device's family", func(d *reverse.Device) *[]uint32 { return &d.Family }),
		numbers("arch", "N", "the device's architecture", func(d *reverse.Device) *[]uint32 { return &d.Architecture }),
		numbers("target", "N", "the device's target", func(d *reverse.Device) *[]uint32 { return &d.Target }),
		numbers("features", "N,...", "the features of that target",
			func(d *reverse.Device) *[]uint32 { return &d.Features }),
		numbers("capabilities", "N,...", "the device's capabilities",
			func(d *reverse.Device) *[]uint32 { return &d.Capabilities }),
		{
			name: "fnvar-spv-out", value: "FILE", usage: "also write the SPIR-V for that device",
			set: text(func(s *settings, path string) { s.variants.output = path }),
		},
	}
}

// checkVariants refuses flags for function variants that would have no effect.
func (s *settings) checkVariants() error {
	v, d := &s.variants, &s.variants.device
	described := len(d.Category)+len(d.Family)+len(d.Architecture)+len(d.Target)+len(d.Features)+len(d.Capabilities) > 0
	switch {
	case !v.enabled && (described || v.output != ""), v.enabled && !s.toLLVM:
		return badUsage("the --fnvar flags act only on the way from SPIR-V to LLVM IR").
			Hint("give both -r and --fnvar-spec-enable")
	case v.enabled && s.SpecConstants != "":
		return badUsage("Cannot use --fnvar-spec-enable with --spec-const").
			Hint("write the variant with --fnvar-spv-out, and translate that")
	case v.output != "" && len(s.inputs) > 1:
		return badUsage("--fnvar-spv-out names one file, and there are several inputs").Hint("give one input at a time")
	}
	return nil
}

// chooseVariants makes the input the module for one device, if the flags ask for that.
func (j *job) chooseVariants(ctx context.Context) error {
	if !j.variants.enabled {
		return nil
	}
	m, err := reverse.Decode(j.input)
	if err == nil {
		m, err = reverse.Specialize(ctx, m, j.variants.device)
	}
	if err != nil {
		return err
	}
	j.input = m.Binary()
	if j.variants.output == "" {
		return nil
	}
	return writeOutput(j.variants.output, j.input)
}
