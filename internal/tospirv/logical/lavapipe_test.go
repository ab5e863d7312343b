//go:build linux && (amd64 || arm64)

package logical_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/llspv/llspv/internal/testing/judge"
)

// handle is any Vulkan object.
type handle = uintptr

// device is Mesa's software implementation of Vulkan.
type device struct {
	library              uintptr
	logical, queue, pool handle
	extensions           []string // those of wantedExtensions that it has
}

// record lays out a C struct: a number takes 4 bytes, a uintptr 8, and a nested record is a pointer to it.
type record []any

// call calls a Vulkan function, and returns its result.
func (d *device) call(name string, args ...any) uintptr {
	var pins runtime.Pinner
	defer pins.Unpin()
	words := make([]uintptr, len(args))
	for i, arg := range args {
		words[i] = machineWord(&pins, arg)
	}
	address, err := purego.Dlsym(d.library, name)
	if err != nil { // the loader exports no function of an extension
		address = d.call("vkGetDeviceProcAddr", d.logical, text(name))
	}
	result, _, _ := purego.SyscallN(address, words...)
	return result
}

func text(s string) unsafe.Pointer { return unsafe.Pointer(&[]byte(s + "\x00")[0]) }

func machineWord(pins *runtime.Pinner, arg any) uintptr {
	switch arg := arg.(type) {
	case int:
		return uintptr(arg)
	case uint32:
		return uintptr(arg)
	case float32:
		return uintptr(math.Float32bits(arg))
	case uintptr:
		return arg
	case unsafe.Pointer:
		pins.Pin(arg)
		return uintptr(arg)
	case record:
		memory, at := make([]uint32, 2*len(arg)+4), 0
		for _, field := range arg {
			word := machineWord(pins, field)
			switch field.(type) {
			case int, uint32, float32:
				memory[at], at = uint32(word), at+1
			default:
				at += at & 1
				memory[at], memory[at+1], at = uint32(word), uint32(word>>32), at+2
			}
		}
		return machineWord(pins, unsafe.Pointer(&memory[0]))
	}
	panic(fmt.Sprintf("no C form for %T", arg))
}

const (
	null      = uintptr(0)
	wholeSize = ^uintptr(0)
)

// create calls a function whose last parameter receives a handle.
func (d *device) create(name string, args ...any) handle {
	made := new(handle)
	result := int32(d.call(name, append(args, unsafe.Pointer(made))...))
	if result != 0 && *made == 0 {
		panic(fmt.Sprintf("%s gave %d", name, result))
	}
	return *made
}

// findDrivers returns the manifests of lavapipe, best first: one that is asked for, the judges' own, the system's.
func findDrivers() []string {
	chosen := os.Getenv("VK_ICD_FILENAMES")
	if chosen != "" {
		return []string{chosen}
	}
	const manifests = "share/vulkan/icd.d/lvp_icd*.json"
	own, _ := filepath.Glob(filepath.Join(judge.Dir(), "lavapipe", manifests))
	system, _ := filepath.Glob(filepath.Join("/usr", manifests))
	return append(own, system...)
}

var openDevice = sync.OnceValues(func() (*device, error) {
	drivers := findDrivers()
	if len(drivers) == 0 {
		return nil, fmt.Errorf("lavapipe: %w", os.ErrNotExist)
	}
	libc, err := purego.Dlopen("libc.so.6", purego.RTLD_NOW)
	if err != nil {
		return nil, err
	}
	var setenv func(name, value string, overwrite int32) int32 // the loader reads C's environment, not Go's
	purego.RegisterLibFunc(&setenv, libc, "setenv")
	setenv("VK_ICD_FILENAMES", drivers[0], 1)
	setenv("MESA_SHADER_CACHE_DISABLE", "true", 1)
	d := &device{}
	d.library, err = purego.Dlopen("libvulkan.so.1", purego.RTLD_NOW)
	if err != nil {
		return nil, err
	}
	const version13 = 1<<22 | 3<<12
	instance := d.create("vkCreateInstance",
		record{1, null, 0, record{0, null, null, 0, null, 0, version13}, 0, null, 0, null}, null)
	physical := d.create("vkEnumeratePhysicalDevices", instance, record{1})
	d.createLogical(physical)
	d.queue = d.create("vkGetDeviceQueue", d.logical, 0, 0)
	d.pool = d.create("vkCreateCommandPool", d.logical, record{39, null, 0, 0}, null)
	return d, nil
})

// wantedExtensions gives each the sType of its features, if it has any.
var wantedExtensions = []struct {
	name     string
	features uint64
}{
	{"VK_EXT_mesh_shader", 1000328000},
	{"VK_KHR_deferred_host_operations", 0},
	{"VK_KHR_acceleration_structure", 1000150013},
	{"VK_KHR_ray_tracing_pipeline", 1000347000},
	{"VK_KHR_ray_query", 1000348013},
	{"VK_KHR_cooperative_matrix", 1000506000},
}

// createLogical enables every feature that the device has.
func (d *device) createLogical(physical handle) {
	const mostExtensions, propertyBytes = 512, 260
	properties := make([]byte, mostExtensions*propertyBytes)
	d.call("vkEnumerateDeviceExtensionProperties", physical, null, record{mostExtensions},
		unsafe.Pointer(&properties[0]))
	sTypes, names := []uint64{1000059000, 49, 51, 53}, record{}
	for _, extension := range wantedExtensions {
		if bytes.Contains(properties, []byte(extension.name+"\x00")) {
			d.extensions, names = append(d.extensions, extension.name), append(names, text(extension.name))
			sTypes = append(sTypes, extension.features)
		}
	}
	sTypes = slices.DeleteFunc(sTypes, func(sType uint64) bool { return sType == 0 })
	var pins runtime.Pinner
	defer pins.Unpin()
	features := make([][32]uint64, len(sTypes))
	pins.Pin(&features[0])
	for i, sType := range sTypes {
		features[i][0] = sType
		if i > 0 {
			features[i-1][1] = uint64(uintptr(unsafe.Pointer(&features[i])))
		}
	}
	chain, queue := unsafe.Pointer(&features[0]), record{2, null, 0, 0, 1, record{float32(1)}}
	d.call("vkGetPhysicalDeviceFeatures2", physical, chain)
	d.logical = d.create("vkCreateDevice", physical, record{3, chain, 0, 1, queue, 0, null, len(names), names, null},
		null)
}

// needDevice ends the test unless there is a lavapipe with some extensions.
func needDevice(t *testing.T, extensions ...string) *device {
	t.Helper()
	d, err := openDevice()
	for i := 0; err == nil && i < len(extensions); i++ {
		if !slices.Contains(d.extensions, extensions[i]) {
			err = fmt.Errorf("a lavapipe with %s: %w", extensions[i], os.ErrNotExist)
		}
	}
	if err != nil && judge.Required() {
		t.Fatalf("missing judge: %v", err)
	} else if err != nil {
		t.Skipf("missing judge: %v", err)
	}
	return d
}
