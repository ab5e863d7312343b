package main

/*
#include <stdlib.h>
#include "llspv.h"

// Go has no const, so these make cgo's prototypes agree with the header's.
typedef const void llspv_input;
typedef const char *const llspv_flag;

struct llspv_canceller { uintptr_t handle; };
*/
import "C"

import (
	"context"
	"errors"
	"runtime/cgo"
	"unsafe"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/roundtrip"
)

//export llspv_translate
func llspv_translate(input *C.llspv_input, size C.size_t, flags *C.llspv_flag, c *C.llspv_canceller) *C.llspv_result {
	return serve(toSPIRV, input, size, flags, c)
}

//export llspv_reverse
func llspv_reverse(input *C.llspv_input, size C.size_t, flags *C.llspv_flag, c *C.llspv_canceller) *C.llspv_result {
	return serve(toLLVM, input, size, flags, c)
}

//export llspv_check
func llspv_check(input *C.llspv_input, size C.size_t, flags *C.llspv_flag, c *C.llspv_canceller) *C.llspv_result {
	return serve(checkRoundTrip, input, size, flags, c)
}

//export llspv_free
func llspv_free(result *C.llspv_result) {
	if result == nil {
		return
	}
	for _, d := range unsafe.Slice(result.diagnostics, result.diagnostic_count) {
		for _, text := range [...]*C.char{d.kind, d.code, d.function, d.cause, d.hint, d.text} {
			C.free(unsafe.Pointer(text))
		}
	}
	C.free(unsafe.Pointer(result.diagnostics))
	C.free(result.data)
	C.free(unsafe.Pointer(result))
}

// canceller is what the handle in an llspv_canceller leads to.
type canceller struct {
	ctx    context.Context
	cancel context.CancelFunc
}

//export llspv_canceller_new
func llspv_canceller_new() *C.llspv_canceller {
	ctx, cancel := context.WithCancel(context.Background())
	c := &allocate[C.llspv_canceller](1)[0]
	c.handle = C.uintptr_t(cgo.NewHandle(canceller{ctx, cancel}))
	return c
}

//export llspv_cancel
func llspv_cancel(c *C.llspv_canceller) {
	if c != nil {
		cancellerOf(c).cancel()
	}
}

//export llspv_canceller_free
func llspv_canceller_free(c *C.llspv_canceller) {
	if c != nil {
		cgo.Handle(c.handle).Delete()
		C.free(unsafe.Pointer(c))
	}
}

func cancellerOf(c *C.llspv_canceller) canceller {
	own, _ := cgo.Handle(c.handle).Value().(canceller)
	return own
}

// allocate returns zeroed values in C's memory.
func allocate[T any](count int) []T {
	var value T
	size := count * int(unsafe.Sizeof(value))
	memory := C.malloc(C.size_t(size))
	clear(unsafe.Slice((*byte)(memory), size)) // as bytes, lest the collector take what was there for pointers
	return unsafe.Slice((*T)(memory), count)
}

func serve(op operation, input *C.llspv_input, size C.size_t, flags *C.llspv_flag,
	c *C.llspv_canceller) *C.llspv_result {
	ctx := context.Background()
	if c != nil {
		ctx = cancellerOf(c).ctx
	}
	var data []byte
	if input != nil { // one byte past the limit is enough to be refused, and a slice cannot have every size_t
		data = unsafe.Slice((*byte)(unsafe.Pointer(input)), min(uint64(size), uint64(forward.MaxInputBytes())+1))
	}
	made, err := op.run(ctx, data, flagsOf(flags))
	result := &allocate[C.llspv_result](1)[0]
	switch {
	case errors.Is(err, context.Canceled):
		result.status = C.LLSPV_CANCELLED
	case err != nil:
		result.status = C.LLSPV_FAILED
		setDiagnostics(result, asDiagnostic(err))
	default:
		output := allocate[byte](len(made.data) + 1)
		copy(output, made.data)
		result.data, result.size = unsafe.Pointer(&output[0]), C.size_t(len(made.data))
		result.verdict = verdictOf(made.report)
		setDiagnostics(result, made.warnings...)
	}
	return result
}

func flagsOf(list *C.llspv_flag) (flags []string) {
	for list != nil && *list != nil {
		flags = append(flags, C.GoString((*C.char)(*list)))
		list = (*C.llspv_flag)(unsafe.Add(unsafe.Pointer(list), unsafe.Sizeof(*list)))
	}
	return flags
}

func verdictOf(report *roundtrip.Report) C.llspv_verdict {
	if report == nil {
		return C.LLSPV_NO_VERDICT
	}
	return [...]C.llspv_verdict{
		roundtrip.Identical: C.LLSPV_IDENTICAL, roundtrip.Equivalent: C.LLSPV_EQUIVALENT,
		roundtrip.Unproven: C.LLSPV_UNPROVEN, roundtrip.Different: C.LLSPV_DIFFERENT,
	}[report.Verdict]
}

func setDiagnostics(result *C.llspv_result, all ...*diagnostic.Error) {
	if len(all) == 0 {
		return
	}
	list := allocate[C.llspv_diagnostic](len(all))
	for i, d := range all {
		list[i] = C.llspv_diagnostic{
			kind: C.CString(d.Kind.String()), code: C.CString(string(d.Code)), function: C.CString(d.Function),
			cause: C.CString(d.Cause), hint: C.CString(d.Hint), text: C.CString(d.Error()),
			offset: C.int64_t(d.Offset), line: C.int32_t(d.Line), column: C.int32_t(d.Column),
		}
		if d.Warning {
			list[i].is_warning = 1
		}
	}
	result.diagnostics, result.diagnostic_count = &list[0], C.size_t(len(list))
}
