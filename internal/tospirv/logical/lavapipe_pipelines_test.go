//go:build linux && (amd64 || arm64)

package logical_test

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"testing"
	"unsafe"
)

// stageBits gives the VkShaderStageFlagBits of each extension that glslang knows a stage by.
var stageBits = map[string]int{
	"vert": 0x1, "tesc": 0x2, "tese": 0x4, "geom": 0x8, "frag": 0x10, "comp": 0x20, "task": 0x40, "mesh": 0x80,
	"rgen": 0x100, "rahit": 0x200, "rchit": 0x400, "rmiss": 0x800, "rint": 0x1000, "rcall": 0x2000,
}

// job is one dispatch, one triangle that is drawn, or one row of rays.
type job struct {
	stages    map[string][]byte // by the keys of stageBits
	entry     map[string]string // the names of those entry points that are not "main"
	corners   []uint32          // four floats for each vertex, at location 0
	groups    uint32
	push      []uint32
	pushLast  bool     // the push constants are the address of the last buffer
	constants []uint32 // by SpecId
	resources []resource
}

// dispatch runs a compute shader.
func dispatch(t *testing.T, module []byte, groups uint32, push []uint32, resources []resource) {
	t.Helper()
	job{stages: map[string][]byte{"comp": module}, groups: groups, push: push, resources: resources}.run(t)
}

// run does the job on lavapipe, and returns the picture if it draws one. What it creates lives until the tests end.
func (j job) run(t *testing.T) (picture []uint32) {
	t.Helper()
	const anyStage = 0x7fffffff
	r := &recording{device: needDevice(t)}
	r.begin(j.resources)
	mapped := make([][]uint32, len(j.resources))
	for i, given := range j.resources {
		mapped[i] = r.bind(given)
		copy(mapped[i], given.words)
	}
	r.barrier()
	if j.pushLast {
		j.push = []uint32{uint32(r.lastAddress), uint32(r.lastAddress >> 32)}
	}
	if len(j.push) > 0 {
		r.call("vkCmdPushConstants", r.commands, r.layout, anyStage, 0, 4*len(j.push), unsafe.Pointer(&j.push[0]))
	}
	switch {
	case j.stages["comp"] != nil:
		info := slices.Concat(record{29, null, 0, 0}, r.stages(j, "comp"), record{r.layout, null, 0})
		r.use(1, r.create("vkCreateComputePipelines", r.logical, null, 1, info, null))
		r.call("vkCmdDispatch", r.commands, j.groups, 1, 1)
	case j.stages["rgen"] != nil:
		r.trace(j)
	default:
		picture = r.draw(j)
	}
	r.call("vkEndCommandBuffer", r.commands)
	r.call("vkQueueSubmit", r.queue, 1, record{4, null, 0, null, null, 1, record{r.commands}, 0, null}, null)
	result := int32(r.call("vkQueueWaitIdle", r.queue))
	if result != 0 {
		t.Fatalf("the device failed with %d", result)
	}
	for i, given := range j.resources {
		copy(given.words, mapped[i])
	}
	return picture
}

// begin makes the layout and the set for some resources, and starts the commands.
func (r *recording) begin(resources []resource) {
	const anyStage, pushBytes = 0x7fffffff, 128
	counts := map[uint32]uint32{}
	for _, given := range resources {
		counts[given.binding]++
	}
	var bindings, sizes record
	for _, given := range resources {
		if given.element == 0 {
			bindings = append(bindings, given.binding, uint32(given.kind), counts[given.binding], anyStage, null)
			sizes = append(sizes, uint32(given.kind), counts[given.binding])
		}
	}
	setLayout := r.create("vkCreateDescriptorSetLayout", r.logical, record{32, null, 0, len(counts), bindings}, null)
	r.layout = r.create("vkCreatePipelineLayout", r.logical,
		record{30, null, 0, 1, record{setLayout}, 1, record{anyStage, 0, pushBytes}}, null)
	pool := r.create("vkCreateDescriptorPool", r.logical, record{33, null, 0, 1, len(counts), sizes}, null)
	r.set = r.create("vkAllocateDescriptorSets", r.logical, record{34, null, pool, 1, record{setLayout}})
	r.commands = r.create("vkAllocateCommandBuffers", r.logical, record{40, null, r.pool, 0, 1})
	r.call("vkBeginCommandBuffer", r.commands, record{42, null, 0, null})
}

// stages returns a VkPipelineShaderStageCreateInfo for each of some stages.
func (r *recording) stages(j job, names ...string) (infos record) {
	var entries, values record
	for id, value := range j.constants {
		entries, values = append(entries, id, 4*id, uintptr(4)), append(values, value)
	}
	constants := record{len(j.constants), entries, uintptr(4 * len(j.constants)), values}
	for _, name := range names {
		code := j.stages[name]
		module := r.create("vkCreateShaderModule", r.logical,
			record{16, null, 0, uintptr(len(code)), unsafe.Pointer(&code[0])}, null)
		infos = append(infos, 18, null, 0, stageBits[name], module, text(cmp.Or(j.entry[name], "main")), constants)
	}
	return infos
}

func (r *recording) use(bindPoint int, pipeline handle) {
	r.call("vkCmdBindPipeline", r.commands, bindPoint, pipeline)
	r.call("vkCmdBindDescriptorSets", r.commands, bindPoint, r.layout, 0, 1, record{r.set}, 0, null)
}

// beginPass starts to draw into a new picture.
func (r *recording) beginPass() (pass handle, picture []uint32) {
	target, picture := r.newImage(rgba32Float)
	views, described := record{target}, record{0, rgba32Float, 1, 0, 0, 0, 0, generalLayout, generalLayout}
	if r.attachment != null {
		views, described = append(views, r.attachment), slices.Concat(described, described)
	}
	subpass := record{0, 0, len(views) - 1, record{1, generalLayout}, 1, record{0, generalLayout}, null, null, 0, null}
	pass = r.create("vkCreateRenderPass", r.logical, record{38, null, 0, len(views), described, 1, subpass, 0, null},
		null)
	frame := r.create("vkCreateFramebuffer", r.logical,
		record{37, null, 0, pass, len(views), views, imageSide, imageSide, 1}, null)
	r.call("vkCmdBeginRenderPass", r.commands, record{43, null, pass, frame, 0, 0, imageSide, imageSide, 0, null}, 0)
	return pass, picture
}

func (r *recording) draw(j job) []uint32 {
	const triangles, patches, allChannels, side = 3, 10, 15, float32(imageSide)
	topology := triangles
	if j.stages["tesc"] != nil {
		topology = patches
	}
	pass, picture := r.beginPass()
	info := record{
		28, null, 0, len(j.stages), r.stages(j, slices.Sorted(maps.Keys(j.stages))...),
		record{19, null, 0, 1, record{0, 16, 0}, min(len(j.corners), 1), record{0, 0, rgba32Float, 0}},
		record{20, null, 0, topology, 0},
		record{21, null, 0, 3},
		record{22, null, 0, 1, record{0, 0, side, side, 0, float32(1)}, 1, record{0, 0, imageSide, imageSide}},
		record{23, null, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, float32(1)},
		record{24, null, 0, 1, 0, 0, null, 0, 0},
		null,
		record{26, null, 0, 0, 0, 1, record{0, 0, 0, 0, 0, 0, 0, allChannels}, 0, 0, 0, 0},
		null, r.layout, pass, 0, null, 0,
	}
	r.use(0, r.create("vkCreateGraphicsPipelines", r.logical, null, 1, info, null))
	buffer, words := r.newBuffer(12)
	copy(words, j.corners)
	r.call("vkCmdBindVertexBuffers", r.commands, 0, 1, record{buffer}, record{null})
	if j.stages["mesh"] != nil {
		r.call("vkCmdDrawMeshTasksEXT", r.commands, 1, 1, 1)
	} else {
		r.call("vkCmdDraw", r.commands, 3, 1, 0, 0)
	}
	r.call("vkCmdEndRenderPass", r.commands)
	return picture
}

// trace runs a pipeline that has one shader of each stage.
func (r *recording) trace(j job) {
	const group, unused, procedural, bindPoint, handleBytes = 1000150016, uint32(math.MaxUint32), 2, 1000165000,
		uintptr(32)
	general := func(stage int) record { return record{group, null, 0, stage, unused, unused, unused, null} }
	groups := slices.Concat(general(0), general(1), record{group, null, procedural, unused, 2, 3, 4, null}, general(5))
	stages := r.stages(j, "rgen", "rmiss", "rchit", "rahit", "rint", "rcall")
	info := record{1000150015, null, 0, len(j.stages), stages, 4, groups, 1, null, null, null, r.layout, null, 0}
	pipeline := r.create("vkCreateRayTracingPipelinesKHR", r.logical, null, null, 1, info, null)
	table := func(i int) record {
		words := make([]uint32, handleBytes/4)
		r.call("vkGetRayTracingShaderGroupHandlesKHR", r.logical, pipeline, i, 1, handleBytes,
			unsafe.Pointer(&words[0]))
		return record{r.withWords(words...), handleBytes, handleBytes}
	}
	r.use(bindPoint, pipeline)
	r.call("vkCmdTraceRaysKHR", r.commands, table(0), table(1), table(2), table(3), threads, 1, 1)
}
