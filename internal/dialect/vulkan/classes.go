package vulkan

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The address spaces of a shader, beside ir.LocalSpace, ir.InputSpace and ir.OutputSpace. They are clang's.
// A storage class that clang lacks has its own number as its space.
const (
	FunctionSpace     ir.AddrSpace = 0
	HandleSpace       ir.AddrSpace = 2
	PrivateSpace      ir.AddrSpace = 10
	StorageSpace      ir.AddrSpace = 11
	UniformSpace      ir.AddrSpace = 12
	PushConstantSpace ir.AddrSpace = 13

	AddressSpace      = ir.AddrSpace(spvbin.StorageClassPhysicalStorageBuffer)
	ShaderRecordSpace = ir.AddrSpace(spvbin.StorageClassShaderRecordBufferKHR)
	TaskPayloadSpace  = ir.AddrSpace(spvbin.StorageClassTaskPayloadWorkgroupEXT)
)

// Traits is a set of facts about a storage class.
type Traits uint8

// The facts.
const (
	Bound     Traits = 1 << iota // a variable has a set and a binding
	LaidOut                      // the host sees the memory, so offsets are explicit
	Interface                    // another stage sees the memory, so types must stay as they are
	ReadOnly
	Shared // other invocations may write the memory meanwhile
)

// Class is one row of the table of storage classes.
type Class struct {
	Space  ir.AddrSpace
	Class  spvbin.StorageClass
	Traits Traits
	Stages Stages // those that may use it
	// Small is what the memory needs if it holds numbers of 8 and of 16 bits. Zero means their arithmetic.
	Small [2]spvbin.Capability
}

type small = [2]spvbin.Capability

var (
	smallInBuffers  = small{spvbin.CapabilityStorageBuffer8BitAccess, spvbin.CapabilityStorageBuffer16BitAccess}
	smallInUniforms = small{
		spvbin.CapabilityUniformAndStorageBuffer8BitAccess, spvbin.CapabilityUniformAndStorageBuffer16BitAccess,
	}
	smallInPushes   = small{spvbin.CapabilityStoragePushConstant8, spvbin.CapabilityStoragePushConstant16}
	smallInVaryings = small{1: spvbin.CapabilityStorageInputOutput16}
)

func payload(class spvbin.StorageClass, traits Traits, stages Stages) Class {
	return Class{Space: ir.AddrSpace(class), Class: class, Traits: Interface | traits, Stages: stages}
}

var classes = [...]Class{
	{FunctionSpace, spvbin.StorageClassFunction, 0, AllStages, small{}},
	{PrivateSpace, spvbin.StorageClassPrivate, 0, AllStages, small{}},
	{ir.LocalSpace, spvbin.StorageClassWorkgroup, Shared, Grouped, small{}},
	{HandleSpace, spvbin.StorageClassUniformConstant, Bound, AllStages, small{}},
	{StorageSpace, spvbin.StorageClassStorageBuffer, Bound | LaidOut | Shared, AllStages, smallInBuffers},
	{UniformSpace, spvbin.StorageClassUniform, Bound | LaidOut | ReadOnly, AllStages, smallInUniforms},
	{PushConstantSpace, spvbin.StorageClassPushConstant, LaidOut | ReadOnly, AllStages, smallInPushes},
	{ShaderRecordSpace, spvbin.StorageClassShaderRecordBufferKHR, LaidOut | ReadOnly, rayTracing, small{}},
	{AddressSpace, spvbin.StorageClassPhysicalStorageBuffer, Shared, AllStages, smallInBuffers},
	{ir.InputSpace, spvbin.StorageClassInput, Interface | ReadOnly, AllStages, smallInVaryings},
	{ir.OutputSpace, spvbin.StorageClassOutput, Interface, perVertex | Fragment, smallInVaryings},
	payload(spvbin.StorageClassTaskPayloadWorkgroupEXT, Shared, Task|Mesh),
	payload(spvbin.StorageClassRayPayloadKHR, 0, tracers),
	payload(spvbin.StorageClassIncomingRayPayloadKHR, 0, AnyHit|ClosestHit|Miss),
	payload(spvbin.StorageClassHitAttributeKHR, 0, hits),
	payload(spvbin.StorageClassCallableDataKHR, 0, tracers|Callable),
	payload(spvbin.StorageClassIncomingCallableDataKHR, 0, Callable),
}

// ClassOf returns the row of an address space.
func ClassOf(space ir.AddrSpace) (Class, bool) {
	for i := range classes {
		if classes[i].Space == space {
			return classes[i], true
		}
	}
	return Class{}, false
}

// SpaceOf returns the address space of a storage class.
func SpaceOf(class spvbin.StorageClass) (ir.AddrSpace, bool) {
	for i := range classes {
		if classes[i].Class == class {
			return classes[i].Space, true
		}
	}
	return 0, false
}

// Is reports whether a space has any of some traits.
func Is(space ir.AddrSpace, traits Traits) bool {
	class, _ := ClassOf(space)
	return class.Traits&traits != 0
}

// IsLaidOut reports whether a space has the trait [LaidOut].
func IsLaidOut(space ir.AddrSpace) bool { return Is(space, LaidOut) }

// IsAddress reports whether t is a buffer's address. Unlike a shader's other pointers, that is a number.
func IsAddress(t *ir.Type) bool { return t.IsPointer() && t.Space == AddressSpace }

// StorageOf returns the capabilities that let some memory hold numbers of 8 or of 16 bits.
func StorageOf(bits int) (capabilities []spvbin.Capability) {
	for i := range classes {
		capability := classes[i].Small[bits/16]
		if capability != 0 {
			capabilities = append(capabilities, capability)
		}
	}
	return capabilities
}
