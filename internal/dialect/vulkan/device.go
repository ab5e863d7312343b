package vulkan

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The named metadata that describes a module as a whole.
const (
	deviceName      = "spirv.device"
	memoryModelName = "spirv.MemoryModel"
	coherenceName   = "spirv.coherence"

	// SpecConstantsName lists each specialization constant as its SpecId and its default, used or not.
	SpecConstantsName = "spirv.SpecConstants"
	// BoundedIndicesName promises that each index of a getelementptr stays in its array.
	BoundedIndicesName = "spirv.bounded.indices"
)

// Device is what the SPIR-V that a module came from asked of the device. The way forward asks for the same.
type Device struct {
	Version      spvbin.Version // zero if the module did not come from SPIR-V
	Extensions   []spvbin.Extension
	Capabilities []spvbin.Capability
}

// DeviceOf reads what [Device.Record] wrote: a node of names each for the version, the extensions and the capabilities.
func DeviceOf(m *ir.Module) (d Device) {
	for _, node := range m.NamedOps(deviceName) {
		for _, op := range node.Operands() {
			d.add(op.Text())
		}
	}
	return d
}

func (d *Device) add(name string) {
	for version := spvbin.Version10; version <= spvbin.Version16; version += spvbin.Version11 - spvbin.Version10 {
		if name == version.String() {
			d.Version = max(d.Version, version)
		}
	}
	extension, ok := spvbin.LookupExtension(name)
	if ok {
		d.Extensions = append(d.Extensions, extension)
	}
	info := spvbin.KindCapability.Lookup(name)
	if info != nil {
		d.Capabilities = append(d.Capabilities, spvbin.Capability(info.Value))
	}
}

// Record notes d in a module.
func (d *Device) Record(m *ir.Module) {
	var extensions, capabilities []*ir.Metadata
	for _, extension := range d.Extensions {
		extensions = append(extensions, m.MDString(extension.String()))
	}
	for _, capability := range d.Capabilities {
		capabilities = append(capabilities, m.MDString(capability.String()))
	}
	m.AddNamed(deviceName, m.Tuple(m.MDString(d.Version.String())), m.Tuple(extensions...), m.Tuple(capabilities...))
}

// IsKnown reports whether the module came from SPIR-V.
func (d *Device) IsKnown() bool { return d.Version != 0 }

// Has reports whether the SPIR-V declared a capability, or one that implies it.
func (d *Device) Has(wanted spvbin.Capability) bool {
	return impliesAny(d.Capabilities, wanted)
}

// CastsAddressesToWords reports whether an address may become a vector. The first extension for addresses forbade that.
func (d *Device) CastsAddressesToWords() bool {
	return d.Version >= spvbin.Version15 || !slices.Contains(d.Extensions, spvbin.ExtEXTPhysicalStorageBuffer) ||
		slices.Contains(d.Extensions, spvbin.ExtKHRPhysicalStorageBuffer)
}

func impliesAny(capabilities []spvbin.Capability, wanted spvbin.Capability) bool {
	return slices.ContainsFunc(capabilities, func(c spvbin.Capability) bool {
		return c == wanted || impliesAny(spvbin.KindCapability.Enumerant(uint32(c)).Capabilities, wanted)
	})
}

// ArithmeticOf returns the capability that computing with a type of number needs, if it needs one.
func ArithmeticOf(t *ir.Type) (spvbin.Capability, bool) {
	switch {
	case t.IsInt(8):
		return spvbin.CapabilityInt8, true
	case t.IsInt(16):
		return spvbin.CapabilityInt16, true
	case t.IsInt(64):
		return spvbin.CapabilityInt64, true
	case t.Kind == ir.HalfKind:
		return spvbin.CapabilityFloat16, true
	}
	return 0, false
}

// Memory is a module's memory model.
type Memory struct {
	// Vulkan selects the Vulkan memory model in place of GLSL450.
	Vulkan bool
	// Coherent says that accesses through buffer addresses are, as are those to variables with that decoration.
	Coherent bool
	// Scope is the threads among which those accesses are coherent, in the Vulkan memory model.
	Scope spvbin.Scope
}

// MemoryOf reads what [Memory.Record] wrote.
func MemoryOf(m *ir.Module) Memory {
	memory := Memory{Scope: spvbin.ScopeDevice}
	for _, node := range m.NamedOps(memoryModelName) {
		model, _ := node.At(1).Uint()
		memory.Vulkan = memory.Vulkan || model == uint64(spvbin.MemoryModelVulkan)
	}
	for _, node := range m.NamedOps(coherenceName) {
		scope, _ := node.At(0).Uint()
		if !memory.Coherent && scope == uint64(spvbin.ScopeQueueFamily) {
			memory.Scope = spvbin.ScopeQueueFamily
		} else {
			memory.Scope = spvbin.ScopeDevice
		}
		memory.Coherent = true
	}
	return memory
}

// Record notes the memory model in a module, where it is not the default.
func (memory Memory) Record(m *ir.Module) {
	if memory.Vulkan {
		logical, model := m.MDInt32(int(spvbin.AddressingModelLogical)), m.MDInt32(int(spvbin.MemoryModelVulkan))
		m.AddNamed(memoryModelName, m.Tuple(logical, model))
	}
	if memory.Coherent {
		m.AddNamed(coherenceName, m.Tuple(m.MDInt32(int(memory.Scope))))
	}
}
