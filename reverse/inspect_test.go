package reverse_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

func ExampleSpecConstants() {
	m, err := reverse.Decode([]byte(answer))
	if err != nil {
		log.Fatal(err)
	}
	constants, err := reverse.SpecConstants(context.Background(), m)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range constants {
		bits, ok := c.Type.Parse("-1")
		fmt.Printf("%d %s %#x %t\n", c.ID, c.Type, bits, ok)
	}
	// Output: 7 i32 0xffffffff true
}

func TestEachRefusalHasItsCodeAndPlainWords(t *testing.T) {
	m, err := reverse.Decode([]byte(strings.Replace(answer, "65536", "66048", 1)))
	if err != nil {
		t.Fatal(err)
	}
	cut := &spvbin.Module{Version: m.Version, Bound: m.Bound, Words: m.Words[:len(m.Words)-2]}
	_, notSPIRV := reverse.Decode([]byte("define void @f() {\n"))
	_, unlisted := reverse.SpecConstants(t.Context(), cut)
	_, unspecialized := reverse.Specialize(t.Context(), cut, reverse.Device{})
	tooNew := reverse.Check(t.Context(), m, reverse.Options{MaxVersion: spvbin.Version11})
	for _, test := range []struct {
		err   error
		code  diagnostic.Code
		cause string
	}{
		{notSPIRV, diagnostic.NotSPIRV, "the input is LLVM IR, not SPIR-V"},
		{unlisted, diagnostic.InvalidSPIRV, "OpReturnValue has a length that does not fit"},
		{unspecialized, diagnostic.InvalidSPIRV, "OpReturnValue has a length that does not fit"},
		{tooNew, diagnostic.DisabledVersion, "the module is SPIR-V 1.2, and the latest allowed is 1.1"},
	} {
		e, ok := errors.AsType[*spvbin.Error](test.err)
		if !ok || e.Code != test.code || e.Cause != test.cause {
			t.Errorf("got %#v, want %s: %s", test.err, test.code, test.cause)
		}
	}
}

func TestGoDocShowsTheFieldsOfAnError(t *testing.T) {
	for _, name := range []string{"forward", "reverse", "roundtrip", "spvbin", "diagnostic"} {
		doc, err := exec.Command("go", "doc", "../"+name, "Error").Output()
		if err != nil {
			t.Fatal(err)
		}
		for field := range reflect.TypeFor[reverse.Error]().Fields() {
			if !strings.Contains(string(doc), field.Name) {
				t.Errorf("go doc of %s.Error lacks %s", name, field.Name)
			}
		}
	}
}
