//go:build linux && (amd64 || arm64)

package logical_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/llspv/llspv/internal/testing/judge"
)

// descriptorType is a VkDescriptorType.
type descriptorType uint32

const (
	sampler descriptorType = iota
	combinedImage
	sampledImage
	storageImage
	uniformTexels
	storageTexels
	uniformBuffer
	storageBuffer
)

// The values of VkFormat that the tests use.
const (
	r32Uint     = 98
	r32Sint     = 99
	rg32Sint    = 102
	rgba32Float = 109
	d32Float    = 126 // also marks a sampler that compares, by less than
)

// imageSide is the width and the height of every image. A row takes 16 words, whatever the format.
const imageSide = 4

// resource is one descriptor of set 0. A run copies its words to the device and back.
type resource struct {
	binding, element uint32
	kind             descriptorType
	format           uint32
	words            []uint32
}

// handle is any Vulkan object.
type handle = uintptr

// device is Mesa's software implementation of Vulkan.
type device struct {
	library              uintptr
	logical, queue, pool handle
}

// record lays out a C struct: a uint32 takes 4 bytes, a uintptr 8, and a nested record is a pointer to it.
type record []any

// call calls a Vulkan function, and returns its result.
func (d *device) call(name string, args ...any) int32 {
	var pins runtime.Pinner
	defer pins.Unpin()
	words := make([]uintptr, len(args))
	for i, arg := range args {
		words[i] = machineWord(&pins, arg)
	}
	address, err := purego.Dlsym(d.library, name)
	if err != nil {
		panic(err)
	}
	result, _, _ := purego.SyscallN(address, words...)
	return int32(result)
}

func machineWord(pins *runtime.Pinner, arg any) uintptr {
	switch arg := arg.(type) {
	case int:
		return uintptr(arg)
	case uint32:
		return uintptr(arg)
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
			case int, uint32:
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
	if result := d.call(name, append(args, unsafe.Pointer(made))...); result != 0 && *made == 0 {
		panic(fmt.Sprintf("%s gave %d", name, result))
	}
	return *made
}

// findDrivers returns the manifests of lavapipe, best first: one that is asked for, the judges' own, the system's.
func findDrivers() []string {
	if chosen := os.Getenv("VK_ICD_FILENAMES"); chosen != "" {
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
	if d.library, err = purego.Dlopen("libvulkan.so.1", purego.RTLD_NOW); err != nil {
		return nil, err
	}
	const version13, one = 1<<22 | 3<<12, 0x3f800000
	instance := d.create("vkCreateInstance", record{1, null, 0, record{0, null, null, 0, null, 0, version13}, 0, null, 0, null}, null)
	physical := d.create("vkEnumeratePhysicalDevices", instance, record{1})
	features := unsafe.Pointer(new([55]uint32))
	d.call("vkGetPhysicalDeviceFeatures", physical, features)
	d.logical = d.create("vkCreateDevice", physical, record{3, null, 0, 1, record{2, null, 0, 0, 1, record{one}}, 0, null, 0, null, features}, null)
	d.queue = d.create("vkGetDeviceQueue", d.logical, 0, 0)
	d.pool = d.create("vkCreateCommandPool", d.logical, record{39, null, 0, 0}, null)
	return d, nil
})

// dispatch runs the entry point "main" on lavapipe. What it creates lives until the tests end.
func dispatch(t *testing.T, module []byte, groups uint32, push []uint32, resources []resource) {
	t.Helper()
	d, err := openDevice()
	if err != nil && judge.Required() {
		t.Fatalf("missing judge: %v", err)
	} else if err != nil {
		t.Skipf("missing judge: %v", err)
	}
	const compute, pushBytes = 0x20, 128
	counts := map[uint32]uint32{}
	for _, r := range resources {
		counts[r.binding]++
	}
	var bindings, sizes record
	for _, r := range resources {
		if r.element == 0 {
			bindings = append(bindings, r.binding, uint32(r.kind), counts[r.binding], compute, null)
			sizes = append(sizes, uint32(r.kind), counts[r.binding])
		}
	}
	setLayout := d.create("vkCreateDescriptorSetLayout", d.logical, record{32, null, 0, len(counts), bindings}, null)
	layout := d.create("vkCreatePipelineLayout", d.logical, record{30, null, 0, 1, record{setLayout}, 1, record{compute, 0, pushBytes}}, null)
	code := d.create("vkCreateShaderModule", d.logical, record{16, null, 0, uintptr(len(module)), unsafe.Pointer(&module[0])}, null)
	name := unsafe.Pointer(&[]byte("main\x00")[0])
	pipeline := d.create("vkCreateComputePipelines", d.logical, null, 1, record{29, null, 0, 0, 18, null, 0, compute, code, name, null, layout, null, 0}, null)
	pool := d.create("vkCreateDescriptorPool", d.logical, record{33, null, 0, 1, len(counts), sizes}, null)
	set := d.create("vkAllocateDescriptorSets", d.logical, record{34, null, pool, 1, record{setLayout}})
	commands := d.create("vkAllocateCommandBuffers", d.logical, record{40, null, d.pool, 0, 1})
	d.call("vkBeginCommandBuffer", commands, record{42, null, 0, null})
	mapped := make([][]uint32, len(resources))
	for i, r := range resources {
		mapped[i] = d.bind(commands, set, r)
		copy(mapped[i], r.words)
	}
	d.call("vkCmdBindPipeline", commands, 1, pipeline)
	d.call("vkCmdBindDescriptorSets", commands, 1, layout, 0, 1, record{set}, 0, null)
	if len(push) > 0 {
		d.call("vkCmdPushConstants", commands, layout, compute, 0, 4*len(push), unsafe.Pointer(&push[0]))
	}
	d.call("vkCmdDispatch", commands, groups, 1, 1)
	d.call("vkEndCommandBuffer", commands)
	d.call("vkQueueSubmit", d.queue, 1, record{4, null, 0, null, null, 1, record{commands}, 0, null}, null)
	if result := d.call("vkQueueWaitIdle", d.queue); result != 0 {
		t.Fatalf("the device failed with %d", result)
	}
	for i, r := range resources {
		copy(r.words, mapped[i])
	}
}

// bind creates a resource, puts it in the set, and returns its memory.
func (d *device) bind(commands, set handle, r resource) []uint32 {
	const anyBufferUse, anyImageUse, general, preinitialized, allStages = 0x3c, 0xc, 1, 8, 0x10000
	size := uintptr(4 * len(r.words))
	memory := d.create("vkAllocateMemory", d.logical, record{5, null, size + 4096, 0}, null)
	var images, buffers, texels any = null, null, null
	if r.kind <= storageImage {
		less, aspect, use := 0, 1, anyImageUse
		if r.format == d32Float {
			less, aspect, use = 1, 2, 4
		}
		nearest := d.create("vkCreateSampler", d.logical, record{31, null, 0, 0, 0, 0, 2, 2, 2, 0, 0, 0, less, less, 0, 0, 0, 0}, null)
		view := null
		if r.kind != sampler {
			image := d.create("vkCreateImage", d.logical,
				record{14, null, 0, 1, r.format, imageSide, imageSide, 1, 1, 1, 1, 1, use, 0, 0, null, preinitialized}, null)
			d.call("vkBindImageMemory", d.logical, image, memory, null)
			d.call("vkCmdPipelineBarrier", commands, allStages, allStages, 0, 0, null, 0, null, 1,
				record{45, null, 0, 0, preinitialized, general, 0, 0, image, aspect, 0, 1, 0, 1})
			view = d.create("vkCreateImageView", d.logical, record{15, null, 0, image, 1, r.format, 0, 0, 0, 0, aspect, 0, 1, 0, 1}, null)
		}
		images = record{nearest, view, general}
	} else {
		buffer := d.create("vkCreateBuffer", d.logical, record{12, null, 0, size, anyBufferUse, 0, 0, null}, null)
		d.call("vkBindBufferMemory", d.logical, buffer, memory, null)
		if buffers = (record{buffer, null, wholeSize}); r.kind <= storageTexels {
			texels = record{d.create("vkCreateBufferView", d.logical, record{13, null, 0, buffer, r.format, null, wholeSize}, null)}
		}
	}
	d.call("vkUpdateDescriptorSets", d.logical, 1, record{35, null, set, r.binding, r.element, 1, uint32(r.kind), images, buffers, texels}, 0, null)
	address := new(*uint32)
	d.call("vkMapMemory", d.logical, memory, null, wholeSize, 0, unsafe.Pointer(address))
	return unsafe.Slice(*address, len(r.words))
}
