// Translate shows the library at work. It takes a module of LLVM IR to SPIR-V and back, and checks the trip:
//
//	go run ./examples/translate examples/saxpy.ll
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/roundtrip"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: translate MODULE")
	}
	err := translate(context.Background(), os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
}

func translate(ctx context.Context, name string) error {
	input, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	there, err := forward.Translate(ctx, input, forward.Options{Name: name})
	if err != nil {
		return err
	}
	spirv := there.Module.Binary()
	back, err := reverse.Translate(ctx, spirv, reverse.Options{LLVMVersion: 19})
	if err != nil {
		return err
	}
	report, err := roundtrip.Compare(ctx, input, back.IR, roundtrip.Options{})
	if err != nil {
		return err
	}
	fmt.Printf("SPIR-V %s: %s\n", there.Module.Version, report.Verdict)
	return nil
}
