package reverse_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/llspv/llspv/reverse"
)

// answer is a module in llvm-spirv's text form. Translate takes a binary just as well.
const answer = `119734787 65536 0 6 0
2 Capability Addresses
2 Capability Linkage
2 Capability Kernel
3 MemoryModel 2 2
6 Decorate 4 LinkageAttributes "answer" Export
4 Decorate 2 SpecId 7
4 TypeInt 1 32 0
4 SpecConstant 1 2 41
3 TypeFunction 3 1
5 Function 1 4 0 3
2 Label 5
2 ReturnValue 2
1 FunctionEnd
`

func ExampleTranslate() {
	opts := reverse.Options{Text: true, LLVMVersion: 19, SpecValues: map[uint32]uint64{7: 42}}
	result, err := reverse.Translate(context.Background(), []byte(answer), opts)
	if err != nil {
		log.Fatal(err)
	}
	text := string(result.IR)
	fmt.Println(text[strings.Index(text, "define") : strings.Index(text, "}")+1])
	// Output:
	// define spir_func i32 @answer() #0 {
	//   ret i32 42
	// }
}

func ExampleError() {
	damaged := strings.Replace(answer, "ReturnValue 2", "ReturnValue 3", 1)
	_, err := reverse.Translate(context.Background(), []byte(damaged), reverse.Options{})
	e, ok := errors.AsType[*reverse.Error](err)
	if ok {
		fmt.Printf("in %s: %s\n", e.Function, e.Cause)
	}
	// Output:
	// in answer: OpReturnValue needs a value, but %3 is the result of OpTypeFunction
}
