package opencl

// Scope is a set of work-items that an atomic operation or a fence orders memory for. A greater one holds the lesser.
type Scope uint8

// The scopes.
const (
	UnknownScope Scope = iota
	WorkItem
	SubGroup
	WorkGroup
	Device
	AllDevices
)

// ScopeNamed returns the scope that a syncscope names.
func ScopeNamed(name string) Scope {
	switch name {
	case "singlethread", "work_item":
		return WorkItem
	case "subgroup", "sub_group", "wavefront":
		return SubGroup
	case "workgroup", "work_group":
		return WorkGroup
	case "device", "agent":
		return Device
	case "", "all_svm_devices":
		return AllDevices
	}
	return UnknownScope
}

// ScopeNumbered returns the scope that a value of memory_scope stands for.
func ScopeNumbered(n uint64) Scope {
	scopes := [...]Scope{WorkItem, WorkGroup, Device, AllDevices, SubGroup}
	if n >= uint64(len(scopes)) {
		return UnknownScope
	}
	return scopes[n]
}

// Covers reports whether s is known to hold all of another scope.
func (s Scope) Covers(other Scope) bool { return other != UnknownScope && s >= other }
