package ir

import (
	"slices"
	"strconv"
)

// Linkage says how a global is linked.
type Linkage uint8

// The linkages.
const (
	External Linkage = iota
	AvailableExternally
	LinkOnce
	LinkOnceODR
	WeakAny
	WeakODR
	Appending
	Internal
	Private
	ExternWeak
	Common
	NumLinkages
)

var linkageNames = [NumLinkages]string{
	"external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
	"appending", "internal", "private", "extern_weak", "common",
}

func (l Linkage) String() string { return enumName(linkageNames[:], l) }

// IsLocal reports whether other modules cannot see the global.
func (l Linkage) IsLocal() bool { return l == Internal || l == Private }

// The other properties of a global, numbered as in bitcode.
type (
	// Visibility is a symbol's ELF-style visibility.
	Visibility uint8
	// DLLStorage says whether a symbol is imported from or exported by a DLL.
	DLLStorage uint8
	// TLSModel is the model of a thread-local variable.
	TLSModel uint8
	// UnnamedAddr says whether a global's address is significant.
	UnnamedAddr uint8
	// CodeModel is a variable's code model.
	CodeModel uint8
	// Sanitizer holds a variable's sanitizer marks.
	Sanitizer uint8
	// ComdatKind says how the linker chooses among comdats of one name.
	ComdatKind uint8
)

// The visibilities.
const (
	DefaultVisibility Visibility = iota
	Hidden
	Protected
)

// The DLL storage classes.
const (
	DLLImport DLLStorage = iota + 1
	DLLExport
)

// The thread-local models.
const (
	GeneralDynamic TLSModel = iota + 1
	LocalDynamic
	InitialExec
	LocalExec
)

// unnamed_addr and local_unnamed_addr.
const (
	GloballyUnnamed UnnamedAddr = iota + 1
	LocallyUnnamed
)

// The code models.
const (
	TinyModel CodeModel = iota + 1
	SmallModel
	KernelModel
	MediumModel
	LargeModel
)

// The sanitizer marks.
const (
	NoSanitizeAddress Sanitizer = 1 << iota
	NoSanitizeHWAddress
	SanitizeMemtag
	SanitizeAddressDynInit
)

// The comdat selection kinds.
const (
	ComdatAny ComdatKind = iota + 1
	ComdatExactMatch
	ComdatLargest
	ComdatNoDeduplicate
	ComdatSameSize
)

// Comdat is a group of globals that the linker keeps or drops together.
type Comdat struct {
	Name string
	Kind ComdatKind
}

// Global is a variable, an alias or an ifunc, or the part of a function that is
// like them. Its Value is its address, and holds its name, alignment and
// attachments; Elem is the type at that address. A variable's attributes are Attrs.Fn.
type Global struct {
	Value

	Linkage               Linkage
	Visibility            Visibility
	DLL                   DLLStorage
	TLS                   TLSModel
	UnnamedAddr           UnnamedAddr
	CodeModel             CodeModel
	Sanitizer             Sanitizer
	DSOLocal              bool
	Constant              bool
	ExternallyInitialized bool

	Init               *Value // a variable's initializer (nil if it is declared), an aliasee or a resolver
	Comdat             *Comdat
	Section, Partition string
}

// IsDeclaration reports whether another module defines g.
func (g *Global) IsDeclaration() bool {
	f := g.Func()
	if f != nil {
		return len(f.Blocks) == 0
	}
	return g.Init == nil
}

// addressType is the type of a pointer to t: hinted only if the module is typed.
func (m *Module) addressType(t *Type, space AddrSpace) *Type {
	if m.Typed {
		return m.PointerTo(t, space)
	}
	return m.Pointer(space)
}

func (m *Module) initGlobal(g *Global, op Op, name string, t *Type, space AddrSpace) {
	if m.shared != nil {
		panic("a view of a module cannot add a global")
	}
	g.Op, g.ID, g.Elem, g.Type = op, m.constantID(), t, m.addressType(t, space)
	m.Rename(g, name)
}

// NewGlobal adds a GlobalVar, Alias or IFunc that holds a t. A name in use gets a numeric suffix.
func (m *Module) NewGlobal(op Op, name string, t *Type, space AddrSpace) *Global {
	g := &Global{}
	m.detail(&g.Value).payload = g
	m.initGlobal(g, op, name, t, space)
	switch op {
	case Alias:
		m.Aliases = append(m.Aliases, g)
	case IFunc:
		m.IFuncs = append(m.IFuncs, g)
	default:
		m.Vars = append(m.Vars, g)
	}
	return g
}

// Lookup returns the global with this name, or nil.
func (m *Module) Lookup(name string) *Global { return m.symbols[name] }

// LookupFunc returns the function with this name, or nil.
func (m *Module) LookupFunc(name string) *Func {
	g := m.symbols[name]
	if g != nil {
		return g.Func()
	}
	return nil
}

// Rename gives g a name. A name in use gets a numeric suffix.
func (m *Module) Rename(g *Global, name string) {
	if g.Name() != "" {
		delete(m.symbols, g.Name())
	}
	for g.SetName(name); m.symbols[g.Name()] != nil; g.SetName(name + "." + strconv.Itoa(m.renames)) {
		m.renames++
	}
	if name != "" {
		m.symbols[g.Name()] = g
	}
	f := g.Func()
	if f != nil {
		f.Intrinsic = IntrinsicOf(name)
	}
}

// RemoveGlobals deletes the globals of any sort that dead selects. Nothing may still use them.
func (m *Module) RemoveGlobals(dead func(*Global) bool) {
	remove := func(g *Global) bool {
		if !dead(g) {
			return false
		}
		delete(m.symbols, g.Name())
		return true
	}
	m.Vars = slices.DeleteFunc(m.Vars, remove)
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *Func) bool { return remove(&f.Global) })
	m.Aliases = slices.DeleteFunc(m.Aliases, remove)
	m.IFuncs = slices.DeleteFunc(m.IFuncs, remove)
}
