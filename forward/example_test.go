package forward_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/spvbin"
)

func ExampleTranslate() {
	const source = `
target triple = "spir64"
define spir_kernel void @clear(ptr addrspace(1) %out) {
  store i32 0, ptr addrspace(1) %out
  ret void
}`
	result, err := forward.Translate(context.Background(), []byte(source), forward.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// result.Module.Binary() is what a driver takes.
	fmt.Println("SPIR-V", result.Module.Version)
	for in := range result.Module.Insts() {
		if in.Op == spvbin.OpCapability {
			fmt.Println(spvbin.Capability(in.Operands[0]))
		}
	}
	// Output:
	// SPIR-V 1.0
	// Addresses
	// Kernel
}

func ExampleError() {
	const source = `define spir_func void @run(ptr %callback) {
  call spir_func void %callback()
  ret void
}`
	_, err := forward.Translate(context.Background(), []byte(source), forward.Options{Name: "run.ll"})
	e, ok := errors.AsType[*forward.Error](err)
	if ok {
		fmt.Printf("%s, in %s: %s\n", e.File, e.Function, e.Hint)
	}

	opts := forward.Options{Extensions: []spvbin.Extension{spvbin.ExtINTELFunctionPointers}}
	_, err = forward.Translate(context.Background(), []byte(source), opts)
	fmt.Println(err)
	// Output:
	// run.ll, in run: link the modules with llvm-link first, or pass --spirv-ext=+SPV_INTEL_function_pointers
	// <nil>
}
