package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

func isSPIRV(data []byte) bool { return spvbin.IsBinary(data) || spvbin.IsText(data) }

// reformat serves -to-text and -to-binary. Like llvm-spirv, it refuses a module
// whose version or extensions the flags rule out, or that it cannot know to be sound.
func reformat(ctx context.Context, j *job) (content, error) {
	m, err := reverse.Decode(j.input)
	if err == nil {
		err = reverse.Check(ctx, m, j.Reverse)
	}
	if err != nil {
		return nil, err
	}
	return j.encode(m), nil
}

func firstString(words []uint32) string {
	s, _ := spvbin.String(words)
	return s
}

// describeModule serves --spirv-print-report, in llvm-spirv's words.
func describeModule(_ context.Context, j *job) (content, error) {
	m, err := reverse.Decode(j.input)
	if err != nil {
		return nil, err
	}
	var capabilities, extensions, sets []string
	addressing, memory := "none", "none"
	for in := range m.Insts() {
		switch ops := in.Operands; {
		case in.Op == spvbin.OpCapability && len(ops) == 1:
			name := spvbin.KindCapability.TextName(ops[0])
			if name == "" {
				name = spvbin.KindCapability.Format(ops[0])
			}
			capabilities = append(capabilities, name)
		case in.Op == spvbin.OpExtension:
			extensions = append(extensions, firstString(ops))
		case in.Op == spvbin.OpExtInstImport && len(ops) > 1:
			sets = append(sets, firstString(ops[1:]))
		case in.Op == spvbin.OpMemoryModel && len(ops) == 2:
			addressing, memory = spvbin.KindAddressingModel.Format(ops[0]), spvbin.KindMemoryModel.Format(ops[1])
		}
	}
	out := fmt.Appendf(nil, "SPIR-V module report:\n Version: %s\n Memory model: %s\n Addressing model: %s\n",
		m.Version, memory, addressing)
	list := func(plural, singular string, names []string) {
		out = fmt.Appendf(out, " Number of %s: %d\n", plural, len(names))
		for _, name := range names {
			out = fmt.Appendf(out, "  %s: %s\n", singular, name)
		}
	}
	list("capabilities", "Capability", capabilities)
	list("extensions", "Extension", extensions)
	list("extended instruction sets", "Extended Instruction Set", sets)
	return bytes.NewReader(out), nil
}
