//go:build linux && (amd64 || arm64)

package logical_test

import (
	"math"
	"slices"
	"unsafe"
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
	inputAttachment descriptorType = 10
	scene           descriptorType = 1000150000 // one box, from (0, -1, 1) to (8, 1, 3)
)

// The values of VkFormat that the tests use.
const (
	r32Uint     = 98
	r32Sint     = 99
	rg32Sint    = 102
	rgba32Float = 109
	d32Float    = 126 // also marks a sampler that compares, by less than
)

// The values of VkImageViewType.
const (
	view1D = iota
	view2D
	view3D
	viewCube
	_
	view2DArray
	viewCubeArray
)

const (
	// imageSide is the width and the height of every image. A row takes 16 words, whatever the format.
	imageSide     = 4
	generalLayout = 1
)

// resource is one descriptor of set 0. A run copies its words to the device and back.
type resource struct {
	binding, element uint32
	kind             descriptorType
	format           uint32
	words            []uint32
	painted          *painted // of an image that has no words
}

// painted is an image of floats in which each texel is 10 times its level, plus its layer, plus 1.
type painted struct {
	view, levels, layers, samples int
	sparse                        bool
}

// recording is the commands of one run, and what they use.
type recording struct {
	*device

	commands, set, layout handle
	attachment            handle  // the view of the input attachment, if there is one
	lastAddress           uintptr // of the latest buffer
}

func (r *recording) allocate(bytes uintptr) (memory handle, words []uint32) {
	const withAddress = 2
	memory = r.create("vkAllocateMemory", r.logical,
		record{5, record{1000060000, null, withAddress, 0}, bytes + 4096, 0}, null)
	start := new(*uint32)
	r.call("vkMapMemory", r.logical, memory, null, wholeSize, 0, unsafe.Pointer(start))
	words = unsafe.Slice(*start, bytes/4)
	clear(words)
	return memory, words
}

func (r *recording) newBuffer(size int) (buffer handle, words []uint32) {
	const anyUse = 0x1a04bc
	memory, words := r.allocate(uintptr(4 * size))
	buffer = r.create("vkCreateBuffer", r.logical, record{12, null, 0, uintptr(4 * size), anyUse, 0, 0, null}, null)
	r.call("vkBindBufferMemory", r.logical, buffer, memory, null)
	r.lastAddress = r.call("vkGetBufferDeviceAddress", r.logical, record{1000244001, null, buffer})
	return buffer, words
}

// barrier makes the commands that follow see all that those before have done.
func (r *recording) barrier(images ...any) {
	const allStages, anyAccess = 0x10000, 0x18000
	r.call("vkCmdPipelineBarrier", r.commands, allStages, allStages, 0, 1, record{46, null, anyAccess, anyAccess},
		0, null, min(len(images), 1), record(images))
}

// newImage returns the view of an image whose rows the host can read and write.
func (r *recording) newImage(format uint32) (view handle, words []uint32) {
	const linear, preinitialized = 1, 8
	aspect, use := 1, 0x9c
	if format == d32Float {
		aspect, use = 2, 4
	}
	memory, words := r.allocate(4 * 16 * imageSide)
	image := r.create("vkCreateImage", r.logical,
		record{14, null, 0, 1, format, imageSide, imageSide, 1, 1, 1, 1, linear, use, 0, 0, null, preinitialized}, null)
	r.call("vkBindImageMemory", r.logical, image, memory, null)
	r.barrier(45, null, 0, 0, preinitialized, generalLayout, 0, 0, image, aspect, 0, 1, 0, 1)
	return r.create("vkCreateImageView", r.logical,
		record{15, null, 0, image, view2D, format, 0, 0, 0, 0, aspect, 0, 1, 0, 1}, null), words
}

func (r *recording) paint(p *painted) (view handle) {
	const cubeCompatible, sparseResidency, use, page = 0x10, 3, 0x16, uintptr(1 << 16)
	flags, dimensions, height, depth := 0, 1, imageSide, 1
	switch p.view {
	case view1D:
		dimensions, height = 0, 1
	case view3D:
		dimensions, depth = 2, imageSide
	case viewCube, viewCubeArray:
		flags = cubeCompatible
	}
	if p.sparse {
		flags = sparseResidency
	}
	image := r.create("vkCreateImage", r.logical,
		record{14, null, flags, dimensions, rgba32Float, imageSide, height, depth, p.levels, p.layers, p.samples, 0,
			use, 0, 0, null, 0}, null)
	memory, _ := r.allocate(16 * page)
	if p.sparse {
		pages := record{image, 1, record{null, page, memory, null, 0}}
		r.call("vkQueueBindSparse", r.queue, 1, record{7, null, 0, null, 0, null, 1, pages, 0, null, 0, null}, null)
	} else {
		r.call("vkBindImageMemory", r.logical, image, memory, null)
	}
	r.barrier(45, null, 0, 0, 0, generalLayout, 0, 0, image, 1, 0, p.levels, 0, p.layers)
	for level := range p.levels {
		for layer := range p.layers {
			shade := float32(10*level + layer + 1)
			r.call("vkCmdClearColorImage", r.commands, image, generalLayout, record{shade, shade, shade, shade}, 1,
				record{1, level, 1, layer, 1})
		}
	}
	return r.create("vkCreateImageView", r.logical,
		record{15, null, 0, image, p.view, rgba32Float, 0, 0, 0, 0, 1, 0, p.levels, 0, p.layers}, null)
}

// bind creates a resource, puts it in the set, and returns its memory.
func (r *recording) bind(given resource) (words []uint32) {
	var next, images, buffers, texels any = null, null, null, null
	switch {
	case given.kind == scene:
		next = record{1000150007, null, 1, record{r.buildScene()}}
	case given.kind <= storageImage || given.kind == inputAttachment:
		less, view := truth(given.format == d32Float), null
		nearest := r.create("vkCreateSampler", r.logical,
			record{31, null, 0, 0, 0, 0, 2, 2, 2, 0, 0, 0, int(less), int(less), 0, float32(8), 0, 0}, null)
		if given.painted != nil {
			view = r.paint(given.painted)
		} else if given.kind != sampler {
			view, words = r.newImage(given.format)
		}
		if given.kind == inputAttachment {
			r.attachment = view
		}
		images = record{nearest, view, generalLayout}
	default:
		var buffer handle
		buffer, words = r.newBuffer(len(given.words))
		buffers = record{buffer, null, wholeSize}
		if given.kind <= storageTexels {
			texels = record{r.create("vkCreateBufferView", r.logical,
				record{13, null, 0, buffer, given.format, null, wholeSize}, null)}
		}
	}
	write := record{35, next, r.set, given.binding, given.element, 1, uint32(given.kind), images, buffers, texels}
	r.call("vkUpdateDescriptorSets", r.logical, 1, write, 0, null)
	return words
}

// withWords returns the address of a new buffer that holds some words.
func (r *recording) withWords(words ...uint32) uintptr {
	_, held := r.newBuffer(len(words))
	copy(held, words)
	return r.lastAddress
}

func (r *recording) buildScene() handle {
	const bottom, top, boxes, instances, anyMask = 1, 0, 1, 2, 0xff << 24
	f := math.Float32bits
	box := r.withWords(f(0), f(-1), f(1), f(8), f(1), f(3))
	inner := r.build(bottom, boxes, record{1000150003, null, box, uintptr(24)})
	at := r.call("vkGetAccelerationStructureDeviceAddressKHR", r.logical, record{1000150002, null, inner})
	instance := r.withWords(f(1), 0, 0, 0, 0, f(1), 0, 0, 0, 0, f(1), 0, anyMask|5, 0, uint32(at), uint32(at>>32))
	return r.build(top, instances, record{1000150004, null, 0, instance})
}

// build returns an acceleration structure of one box or instance. The data take half of their union.
func (r *recording) build(level, geometryType int, data record) handle {
	const plenty = 1 << 16
	buffer, _ := r.newBuffer(plenty)
	made := r.create("vkCreateAccelerationStructureKHR", r.logical,
		record{1000150017, null, 0, buffer, null, uintptr(4 * plenty), level, null}, null)
	r.newBuffer(plenty)
	geometry := slices.Concat(record{1000150006, null, geometryType, 0}, data, record{null, null, null, null, 0})
	info := record{1000150000, null, level, 0, 0, null, made, 1, geometry, null, r.lastAddress}
	r.call("vkCmdBuildAccelerationStructuresKHR", r.commands, 1, info, record{record{1, 0, 0, 0}})
	r.barrier()
	return made
}
