package ir

import (
	"iter"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
)

// MDKind is the sort of a piece of metadata.
type MDKind uint8

// The kinds. Those from DILocation on have the fields that [MDKind.Schema] lists.
const (
	MDTuple      MDKind = iota // Ops, in which nil is null
	MDString                   // Text
	MDValue                    // Value: a constant or, only as a call's operand or in a DIArgList, a local value
	DIArgList                  // Ops, each an MDValue
	DIExpression               // Ints
	DILocation
	GenericDINode
	DISubrange
	DIGenericSubrange
	DISubrangeType
	DIEnumerator
	DIBasicType
	DIFixedPointType
	DIStringType
	DIDerivedType
	DICompositeType
	DISubroutineType
	DIFile
	DICompileUnit
	DISubprogram
	DILexicalBlock
	DILexicalBlockFile
	DINamespace
	DIModule
	DICommonBlock
	DITemplateTypeParameter
	DITemplateValueParameter
	DIGlobalVariable
	DIGlobalVariableExpression
	DILocalVariable
	DILabel
	DIObjCProperty
	DIImportedEntity
	DIMacro
	DIMacroFile
	DIAssignID
	NumMDKinds
)

// Metadata is a node, a string or a wrapped value. Strings are interned; nodes
// are not, so two that are not distinct may be equal, and LLVM merges them on reading.
type Metadata struct {
	Kind     MDKind
	Distinct bool
	ID       int32 // nearly dense, below Module.NumMetadata
	Pos      diag.Pos
	Ops      []*Metadata // all the metadata that this refers to; a debug node's are placed by its schema
	Ints     []uint64    // a debug node's are placed by its schema, and read by IntAt
	leaf     *leaf       // nil unless it is an MDString or an MDValue
}

// leaf is what a string or a wrapped value holds. Nearly all metadata is locations, which are smaller without it.
type leaf struct {
	text  string
	value *Value
}

// NamedMetadata is a module-level list such as !llvm.ident.
type NamedMetadata struct {
	Name string
	Ops  []*Metadata
}

// nodeTable hands out the IDs of metadata.
type nodeTable struct {
	next   int32       // the next ID
	end    int32       // in a view, the end of the IDs that it has taken from the whole module
	listed []*Metadata // all but what NewLocation has made

	lastScopes []*Metadata // the Ops of the last that it has
}

// NumMetadata bounds the IDs of metadata.
func (m *Module) NumMetadata() int { return int(m.nodes.next) }

// NewMetadata returns empty metadata of a kind. A debug node gets its fields from [Module.NewDebugNode].
func (m *Module) NewMetadata(kind MDKind) *Metadata {
	md := m.newNode(kind)
	m.nodes.listed = grow.Append(m.nodes.listed, md)
	return md
}

func (m *Module) newNode(kind MDKind) *Metadata {
	if m.shared != nil && m.nodes.next == m.nodes.end {
		m.takeNodeIDs()
	}
	md := m.slabs.nodes.one()
	md.Kind, md.ID = kind, m.nodes.next
	m.nodes.next++
	return md
}

func (m *Module) takeNodeIDs() {
	const atOnce = 256
	m.nodes.end = inWhole(m, func(whole *Module) int32 {
		whole.nodes.next += atOnce
		return whole.nodes.next
	})
	m.nodes.next = m.nodes.end - atOnce
}

// Tuple returns the node !{ops...}. It keeps the slice.
func (m *Module) Tuple(ops ...*Metadata) *Metadata {
	md := m.NewMetadata(MDTuple)
	md.Ops = ops
	return md
}

// MDString returns the string !"s".
func (m *Module) MDString(s string) *Metadata {
	if m.shared != nil {
		return inWhole(m, func(whole *Module) *Metadata { return whole.MDString(s) })
	}
	md := m.strings[s]
	if md == nil {
		md = m.NewMetadata(MDString)
		md.leaf = m.slabs.leaves.one()
		md.leaf.text = s
		m.strings[s] = md
	}
	return md
}

// MDValue wraps a value as metadata.
func (m *Module) MDValue(v *Value) *Metadata {
	md := m.NewMetadata(MDValue)
	md.leaf = m.slabs.leaves.one()
	md.leaf.value = v
	return md
}

// MDInt32 returns an i32 as metadata.
func (m *Module) MDInt32(n int) *Metadata { return m.MDValue(m.Int32(n)) }

// ArgList returns !DIArgList(values...).
func (m *Module) ArgList(values []*Value) *Metadata {
	md := m.NewMetadata(DIArgList)
	for _, v := range values {
		md.Ops = append(md.Ops, m.MDValue(v))
	}
	return md
}

// AsValue wraps metadata as a call's operand.
func (m *Module) AsValue(md *Metadata) *Value {
	v := m.slabs.values.one()
	v.Op, v.Type = MetadataValue, m.Metadata
	m.detail(v).payload = md
	return v
}

// Operands returns a tuple's operands. Like At, Text and Uint, it takes any
// metadata and nil, so that reading metadata of an unexpected shape is safe.
func (md *Metadata) Operands() []*Metadata {
	if md == nil || md.Kind != MDTuple {
		return nil
	}
	return md.Ops
}

// At returns a tuple's operand i, or nil.
func (md *Metadata) At(i int) *Metadata {
	ops := md.Operands()
	if i < len(ops) {
		return ops[i]
	}
	return nil
}

// Text returns the text of a string, or "".
func (md *Metadata) Text() string {
	if md == nil || md.leaf == nil {
		return ""
	}
	return md.leaf.text
}

// Value returns the value that md wraps, or nil.
func (md *Metadata) Value() *Value {
	if md == nil || md.leaf == nil {
		return nil
	}
	return md.leaf.value
}

// SetValue gives an MDValue another value. For other metadata it takes only nil.
func (md *Metadata) SetValue(v *Value) {
	if v != md.Value() {
		md.leaf = &leaf{value: v}
	}
}

// Uint returns the value of a wrapped integer constant.
func (md *Metadata) Uint() (uint64, bool) {
	if md.Value() == nil {
		return 0, false
	}
	return md.Value().Uint()
}

// NamedOps returns the operands of the named metadata, or nil.
func (m *Module) NamedOps(name string) []*Metadata {
	named := m.lookupNamed(name)
	if named != nil {
		return named.Ops
	}
	return nil
}

// AddNamed appends to the named metadata, which it creates if need be.
func (m *Module) AddNamed(name string, ops ...*Metadata) {
	named := m.lookupNamed(name)
	if named == nil {
		named = &NamedMetadata{Name: name}
		m.Named = append(m.Named, named)
	}
	named.Ops = append(named.Ops, ops...)
}

func (m *Module) lookupNamed(name string) *NamedMetadata {
	at := slices.IndexFunc(m.Named, func(n *NamedMetadata) bool { return n.Name == name })
	if at >= 0 {
		return m.Named[at]
	}
	return nil
}

// MayHaveNode reports whether wanted selects any metadata made so far, reached or not. It may pass over locations.
// It visits no instruction, so it is a cheap test of whether [Module.Nodes] is worth its walk.
func (m *Module) MayHaveNode(wanted func(*Metadata) bool) bool {
	return slices.ContainsFunc(m.nodes.listed, wanted)
}

// NodeList returns a list of n nils from the module's slab. Appending to it copies.
func (m *Module) NodeList(n int) []*Metadata { return m.slabs.nodeLists.take(n) }

// Nodes yields, once each, all the metadata that the module reaches, strings and wrapped values included.
// It leaves out the DILocations that only instructions have as their Loc.
func (m *Module) Nodes() iter.Seq[*Metadata] {
	return func(yield func(*Metadata) bool) {
		seen := make([]bool, m.NumMetadata())
		var found []*Metadata
		add := func(md *Metadata) {
			if md != nil && !seen[md.ID] {
				seen[md.ID] = true
				found = grow.Append(found, md)
			}
		}
		m.metadataRoots(add)
		for i := 0; i < len(found); i++ {
			for _, op := range found[i].Ops {
				add(op)
			}
		}
		slices.Values(found)(yield)
	}
}

func (m *Module) metadataRoots(add func(*Metadata)) {
	for _, named := range m.Named {
		for _, op := range named.Ops {
			add(op)
		}
	}
	for g := range m.Globals() {
		for _, md := range g.Attachments() {
			add(md)
		}
	}
	for _, roots := range m.bodyRoots() {
		for _, md := range roots {
			add(md)
		}
	}
}

// bodyRoots lists the metadata that the instructions of each function name, but for some that an earlier one names.
func (m *Module) bodyRoots() [][]*Metadata {
	plan := m.planWalk()
	roots := make([][]*Metadata, len(m.Funcs))
	lists := make([]listStore[*Metadata], plan.Workers)
	seen := make([][]bool, plan.Workers)
	for worker := range seen {
		seen[worker] = make([]bool, m.NumMetadata())
	}
	plan.Run(func(worker, i int) {
		add := func(md *Metadata) {
			if md != nil && !seen[worker][md.ID] {
				seen[worker][md.ID] = true
				lists[worker].add(md)
			}
		}
		for in := range m.Funcs[i].Insts() {
			in.eachRoot(add)
		}
		roots[i] = lists[worker].finish()
	})
	return roots
}

// eachRoot passes on the metadata that an instruction names, some of it nil, and for a location what that names.
func (v *Value) eachRoot(add func(*Metadata)) {
	if v.Loc != nil && v.Loc.Kind == DILocation {
		add(v.Loc.Ops[scopeSlot])
		add(v.Loc.Ops[inlinedAtSlot])
	} else {
		add(v.Loc)
	}
	for _, md := range v.Attachments() {
		add(md)
	}
	if v.Op.IsCall() {
		for _, arg := range v.Args {
			add(arg.Metadata())
		}
	}
}
