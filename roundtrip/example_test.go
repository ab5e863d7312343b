package roundtrip_test

import (
	"context"
	"fmt"
	"log"

	"github.com/llspv/llspv/roundtrip"
)

const increment = `target triple = "spir64"
define spir_func i32 @increment(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}`

func ExampleCheck() {
	report, err := roundtrip.Check(context.Background(), []byte(increment), roundtrip.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict)
	// Output: equivalent
}

func ExampleCompare() {
	const other = `target triple = "spir64"
define spir_func i32 @increment(i32 %x) {
  %y = add nsw i32 %x, 1
  ret i32 %y
}`
	report, err := roundtrip.Compare(context.Background(), []byte(increment), []byte(other), roundtrip.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Printf("%s in @%s: %s\n", finding.Verdict, finding.Function, finding.Message)
	}
	// Output: different in @increment: add gained nsw
}
