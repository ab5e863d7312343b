package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/spirv/variants"
)

// variantSettings choose among the variants of SPV_INTEL_function_variants.
type variantSettings struct {
	enabled bool
	device  variants.Device
	output  string
}

func variantFlags() []option {
	numbers := func(name, value, usage string, field func(*variants.Device) *[]uint32) option {
		return option{name: "fnvar-" + name, value: value, usage: usage, set: func(s *settings, list string) error {
			var all []uint32
			for item := range strings.SplitSeq(list, ",") {
				n, err := strconv.ParseUint(item, 10, 32)
				if all = append(all, uint32(n)); err != nil || value == "N" && len(all) > 1 {
					return errors.New("expected " + value + ", where N is a number")
				}
			}
			*field(&s.variants.device) = all
			return nil
		}}
	}
	return []option{
		{
			name: "fnvar-spec-enable", usage: "with -r, keep the function variants for the device that the --fnvar flags describe; one left out matches any",
			set: toggle(func(s *settings, on bool) { s.variants.enabled = on }),
		},
		numbers("category", "N", "the device's category", func(d *variants.Device) *[]uint32 { return &d.Category }),
		numbers("family", "N", "the device's family", func(d *variants.Device) *[]uint32 { return &d.Family }),
		numbers("arch", "N", "the device's architecture", func(d *variants.Device) *[]uint32 { return &d.Architecture }),
		numbers("target", "N", "the device's target", func(d *variants.Device) *[]uint32 { return &d.Target }),
		numbers("features", "N,...", "the features of that target", func(d *variants.Device) *[]uint32 { return &d.Features }),
		numbers("capabilities", "N,...", "the device's capabilities", func(d *variants.Device) *[]uint32 { return &d.Capabilities }),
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
		return badUsage("the --fnvar flags act only on the way from SPIR-V to LLVM IR").Hint("give both -r and --fnvar-spec-enable")
	case v.enabled && s.specConstants != "":
		return badUsage("Cannot use --fnvar-spec-enable with --spec-const").Hint("write the variant with --fnvar-spv-out, and translate that")
	case v.output != "" && len(s.inputs) > 1:
		return badUsage("--fnvar-spv-out names one file, and there are several inputs").Hint("give one input at a time")
	}
	return nil
}

// chooseVariants makes the input the module for one device, if the flags ask for that.
func (j *job) chooseVariants() {
	if !j.variants.enabled {
		return
	}
	m, err := variants.Specialize(j.decode(), j.variants.device)
	diag.Check(err)
	if j.input = m.Binary(); j.variants.output != "" {
		diag.Check(writeOutput(j.variants.output, j.input))
	}
}
