//go:build linux && (amd64 || arm64)

package forward_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

// Each module in testdata/device has a kernel test(out, in). Its comments give the words of in, and those that out must get.
func TestKernelsGiveTheirValuesOnPoCL(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/device/*.ll")
	if len(paths) == 0 {
		t.Fatal("testdata/device has no modules")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			source := string(data)
			in, want := wordsAfter(t, source, "IN"), wordsAfter(t, source, "OUT")
			for _, stage := range []string{"forward", "after a round trip"} {
				result := translate(t, source, forward.Options{MaxVersion: spvbin.Version14})
				spirv := result.Module.Binary()
				judge.Run(t, spirv, "spirv-val", "-")
				got := runOnPoCL(t, spirv, in)[:len(want)]
				if !slices.Equal(got, want) || len(result.Warnings) > 0 {
					t.Fatalf("%s: got %#x and the warnings %v, want %#x", stage, got, result.Warnings, want)
				}
				source = translateBack(t, spirv, reverse.Options{})
			}
		})
	}
}

func wordsAfter(t *testing.T, source, key string) (words []uint32) {
	t.Helper()
	line := regexp.MustCompile(`(?m)^; ` + key + `: (.*)`).FindStringSubmatch(source)
	if line == nil {
		t.Fatalf("the module has no %s line", key)
	}
	for text := range strings.FieldsSeq(line[1]) {
		word, err := strconv.ParseUint(text, 0, 32)
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, uint32(word))
	}
	return words
}

// bufferWords is the size of both buffers.
const bufferWords = 64

// runOnPoCL runs one work-item of test(out, in), and returns out.
func runOnPoCL(t *testing.T, spirv []byte, in []uint32) []uint32 {
	t.Helper()
	t.Setenv("OCL_ICD_VENDORS", judge.File(t, "opencl/etc/OpenCL/vendors"))
	t.Setenv("POCL_KERNEL_CACHE", "0")
	t.Setenv("POCL_SIGFPE_HANDLER", "0") // Go's runtime owns the signals
	library, err := purego.Dlopen(judge.File(t, "opencl/lib/libOpenCL.so.1"), purego.RTLD_NOW)
	if err != nil {
		t.Fatal(err)
	}
	cl := openCL{t, library}
	const cpu, copyHostMemory, handleSize = 2, 32, unsafe.Sizeof(uintptr(0))
	platform, device, one := new(uintptr), new(uintptr), &[1]uintptr{1}
	cl.call("clGetPlatformIDs", 1, uintptr(unsafe.Pointer(platform)), 0)
	cl.call("clGetDeviceIDs", *platform, cpu, 1, uintptr(unsafe.Pointer(device)), 0)
	context := cl.create("clCreateContext", 0, 1, uintptr(unsafe.Pointer(device)), 0, 0)
	queue := cl.create("clCreateCommandQueue", context, *device, 0)
	program := cl.create("clCreateProgramWithIL", context, uintptr(unsafe.Pointer(&spirv[0])), uintptr(len(spirv)))
	cl.call("clBuildProgram", program, 0, 0, 0, 0, 0)
	kernel := cl.create("clCreateKernel", program, uintptr(unsafe.Pointer(&[]byte("test\x00")[0])))
	words, buffers := new([2][bufferWords]uint32), new([2]uintptr)
	copy(words[1][:], in)
	for i := range buffers {
		buffers[i] = cl.create("clCreateBuffer", context, copyHostMemory, 4*bufferWords,
			uintptr(unsafe.Pointer(&words[i])))
		cl.call("clSetKernelArg", kernel, uintptr(i), handleSize, uintptr(unsafe.Pointer(&buffers[i])))
	}
	cl.call("clEnqueueNDRangeKernel", queue, kernel, 1, 0, uintptr(unsafe.Pointer(one)), uintptr(unsafe.Pointer(one)),
		0, 0, 0)
	cl.call("clEnqueueReadBuffer", queue, buffers[0], 1, 0, 4*bufferWords, uintptr(unsafe.Pointer(&words[0])), 0, 0, 0)
	return words[0][:]
}

// openCL calls the functions of the OpenCL loader.
type openCL struct {
	t       *testing.T
	library uintptr
}

// call calls a function that returns a status.
//
//go:uintptrescapes
func (cl openCL) call(name string, args ...uintptr) {
	status := int32(cl.invoke(name, args))
	if status != 0 {
		cl.t.Fatalf("%s gave %d", name, status)
	}
}

// create calls a function that returns a handle, and whose last parameter may receive a status.
//
//go:uintptrescapes
func (cl openCL) create(name string, args ...uintptr) uintptr {
	handle := cl.invoke(name, append(args, 0))
	if handle == 0 {
		cl.t.Fatalf("%s failed", name)
	}
	return handle
}

func (cl openCL) invoke(name string, args []uintptr) uintptr {
	function, err := purego.Dlsym(cl.library, name)
	if err != nil {
		cl.t.Fatal(fmt.Errorf("%s: %w", name, err))
	}
	result, _, _ := purego.SyscallN(function, args...)
	return result
}
