package spvbin_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/llspv/llspv/spvbin"
)

const library = `119734787 65536 0 3 0
2 Capability Kernel
2 Capability Linkage
3 MemoryModel 2 2
4 Name 2 "answer"
4 TypeInt 1 32 0
4 Constant 1 2 42
`

func ExampleDecode() {
	m, err := spvbin.Decode([]byte(library)) // or the bytes of a .spv file
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("SPIR-V", m.Version)
	for in := range m.Insts() {
		if in.Op == spvbin.OpCapability && len(in.Operands) == 1 {
			fmt.Println(spvbin.Capability(in.Operands[0]))
		}
	}
	// Output:
	// SPIR-V 1.0
	// Kernel
	// Linkage
}

func ExampleError() {
	_, err := spvbin.Decode([]byte("119734787 65536 0 3 0\n2 Capability Colonel\n"))
	located, ok := errors.AsType[*spvbin.Error](err)
	if ok {
		fmt.Println(located.Line, located.Column)
	}
	// Output: 2 14
}

func ExampleModule_Disassemble() {
	m, err := spvbin.Decode([]byte(library))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", m.Disassemble())
	// Output:
	// OpCapability Kernel
	// OpCapability Linkage
	// OpMemoryModel Physical64 OpenCL
	// OpName %answer "answer"
	// %uint = OpTypeInt 32 0
	// %answer = OpConstant %uint 42
}

func ExampleInfo_Walk() {
	operands := spvbin.AppendString([]uint32{7, uint32(spvbin.DecorationLinkageAttributes)}, "main")
	operands = append(operands, uint32(spvbin.LinkageTypeExport))
	spvbin.OpDecorate.Info().Walk(operands, 1, func(kind spvbin.Kind, words []uint32) {
		if kind == spvbin.KindLiteralString {
			text, _ := spvbin.String(words)
			fmt.Println(kind, text)
		} else {
			fmt.Println(kind, kind.Format(words[0]))
		}
	})
	// Output:
	// IdRef 7
	// Decoration LinkageAttributes
	// LiteralString main
	// LinkageType Export
}

func ExampleLookupOp() {
	op, _ := spvbin.LookupOp("ExpectKHR")
	fmt.Println(uint16(op), op.Info().Capabilities, op.Info().Extensions)
	// Output: 5631 [ExpectAssumeKHR] [SPV_KHR_expect_assume]
}
