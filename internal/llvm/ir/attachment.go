package ir

import (
	"iter"
	"slices"
)

// AttachKind stands for the name of an attachment, such as "tbaa", in one module.
type AttachKind uint32

// The kinds that have the same number in every module.
const (
	AttachDbg AttachKind = iota
	AttachTBAA
	AttachProf
	AttachFPMath
	AttachRange
	AttachAliasScope
	AttachNoAlias
	AttachNonTemporal
	AttachLoop
	AttachAccessGroup
)

var fixedAttachKinds = [...]string{
	"dbg", "tbaa", "prof", "fpmath", "range", "alias.scope", "noalias", "nontemporal", "llvm.loop", "llvm.access.group",
}

type names struct {
	list   []string
	byName map[string]AttachKind
}

func (m *Module) initKinds() {
	m.kinds.byName = make(map[string]AttachKind, 64)
	for _, name := range fixedAttachKinds {
		m.AttachKind(name)
	}
}

// AttachKind returns the kind with this name, which it registers if need be.
func (m *Module) AttachKind(name string) AttachKind {
	kind, ok := m.kinds.byName[name]
	if !ok {
		kind = AttachKind(len(m.kinds.list))
		m.kinds.list = append(m.kinds.list, name)
		m.kinds.byName[name] = kind
	}
	return kind
}

// AttachNames returns the names of the kinds, indexed by kind, in order of registration.
func (m *Module) AttachNames() []string { return m.kinds.list }

// Attachment is a link in a list of attachments. Lists never change, so values
// may share them. The newest link comes first.
type Attachment struct {
	kind  AttachKind
	node  *Metadata
	older *Attachment
}

// Attach adds an attachment to v. An instruction's !dbg goes in Loc instead.
func (m *Module) Attach(v *Value, kind AttachKind, node *Metadata) {
	link := m.slabs.attached.one()
	*link = Attachment{kind, node, v.Meta()}
	m.detail(v).meta = link
}

// Detach removes v's attachments of a kind.
func (m *Module) Detach(v *Value, kind AttachKind) {
	old := v.Meta()
	v.SetMeta(nil)
	for k, node := range old.each {
		if k != kind {
			m.Attach(v, k, node)
		}
	}
}

// Attached returns v's newest attachment of a kind, or nil.
func (v *Value) Attached(kind AttachKind) *Metadata {
	for link := v.Meta(); link != nil; link = link.older {
		if link.kind == kind {
			return link.node
		}
	}
	return nil
}

// AttachedNamed is Value.Attached for a kind given by name.
func (m *Module) AttachedNamed(v *Value, name string) *Metadata {
	if v.Meta() == nil {
		return nil
	}
	kind, ok := m.kinds.byName[name]
	if ok {
		return v.Attached(kind)
	}
	return nil
}

// Attachments yields v's attachments, oldest first. A global may have several of one kind.
func (v *Value) Attachments() iter.Seq2[AttachKind, *Metadata] {
	return func(yield func(AttachKind, *Metadata) bool) {
		if v.Meta() != nil {
			v.Meta().each(yield)
		}
	}
}

func (a *Attachment) each(yield func(AttachKind, *Metadata) bool) {
	links := make([]*Attachment, 0, 8)
	for ; a != nil; a = a.older {
		links = append(links, a)
	}
	for _, link := range slices.Backward(links) {
		if !yield(link.kind, link.node) {
			return
		}
	}
}
