package ir

import (
	"iter"
	"slices"
)

// Release is a major version of LLVM. Zero means unknown.
type Release int

// Module is one LLVM module.
type Module struct {
	Release    Release // of the producer, when the input names it
	SourceName string
	Triple     string
	DataLayout string
	Asm        string      // module-level assembly; each line ends in a newline
	AsmTargets []AsmTarget // in order; see Module.AsmParts

	// Typed says that the input had typed pointers: every pointer type had a
	// pointee, and uses agreed exactly. Passes may have broken that since.
	Typed bool

	// Unaligned says that the input left out the alignment of some access or alloca.
	Unaligned bool

	Vars    []*Global
	Funcs   []*Func
	Aliases []*Global
	IFuncs  []*Global
	Comdats []*Comdat
	Structs []*Type // identified structs, in order of creation
	Named   []*NamedMetadata

	Void, Label, Metadata, Token *Type
	I1, I8, I16, I32, I64        *Type
	Half, Float, Double          *Type

	hasher    hasher
	types     typeTable
	constants constantTable
	symbols   map[string]*Global
	renames   int
	scopes    []string
	kinds     names
	strings   map[string]*Metadata
	nodes     nodeTable
	layout    *Layout

	slabs  slabs
	shared *sharedModule // nil unless this is a view; see InParallel
}

// NewModule returns an empty module.
func NewModule() *Module {
	m := &Module{hasher: newHasher(), symbols: map[string]*Global{}, strings: map[string]*Metadata{},
		scopes: []string{"", "singlethread"}}
	m.initTypes()
	m.initKinds()
	return m
}

// Globals yields the variables, functions, aliases and ifuncs, in that order.
func (m *Module) Globals() iter.Seq[*Global] {
	return func(yield func(*Global) bool) {
		for _, g := range m.Vars {
			if !yield(g) {
				return
			}
		}
		for _, f := range m.Funcs {
			if !yield(&f.Global) {
				return
			}
		}
		for _, g := range slices.Concat(m.Aliases, m.IFuncs) {
			if !yield(g) {
				return
			}
		}
	}
}

// SyncScope is the set of threads that an atomic operation synchronises with.
type SyncScope uint8

// The scopes that every module has.
const (
	SystemScope SyncScope = iota
	SingleThread
)

// Scope returns the scope with this name. It fails when the module has 256 others.
func (m *Module) Scope(name string) (SyncScope, bool) {
	at := slices.Index(m.scopes, name)
	if at < 0 {
		at = len(m.scopes)
		if at > 255 {
			return 0, false
		}
		m.scopes = append(m.scopes, name)
	}
	return SyncScope(at), true
}

// ScopeNames returns the scopes' names, indexed by SyncScope. The system scope's is empty.
func (m *Module) ScopeNames() []string { return m.scopes }
