package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// aliasKey is a node as a domain, a scope or a list of SPV_INTEL_memory_access_aliasing.
type aliasKey struct {
	op   spvbin.Op
	node *ir.Metadata
}

var aliasMarks = [...]struct {
	kind       ir.AttachKind
	access     spvbin.MemoryAccess
	decoration spvbin.Decoration
}{
	{ir.AttachAliasScope, spvbin.MemoryAccessAliasScopeINTELMask, spvbin.DecorationAliasScopeINTEL},
	{ir.AttachNoAlias, spvbin.MemoryAccessNoAliasINTELMask, spvbin.DecorationNoAliasINTEL},
}

// appendAliasing adds an access's scopes to its memory operands, whose mask is operands[mask].
func (e *emitter) appendAliasing(operands []word, mask int, in *ir.Value) []word {
	for _, row := range aliasMarks {
		if list := e.scopeList(in, row.kind); list != 0 {
			operands[mask] |= word(row.access)
			operands = append(operands, list)
		}
	}
	return operands
}

func (e *emitter) decorateAliasing(id word, call *ir.Value) {
	for _, row := range aliasMarks {
		if list := e.scopeList(call, row.kind); list != 0 {
			e.decorate(id, row.decoration, list)
		}
	}
}

// scopeList returns the id of an instruction's list of scopes, or 0 if it is empty or cannot be kept.
func (e *emitter) scopeList(in *ir.Value, kind ir.AttachKind) word {
	list := in.Attached(kind)
	if len(list.Operands()) == 0 || !e.env.Allows(spvbin.ExtINTELMemoryAccessAliasing) {
		return 0
	}
	if kind == ir.AttachNoAlias && slices.ContainsFunc(list.Ops, e.isRepeatedScope) {
		return 0
	}
	if id := e.aliasIDs[aliasKey{spvbin.OpAliasScopeListDeclINTEL, list}]; id != 0 {
		return id
	}
	var scopes []word
	for _, scope := range list.Ops {
		domain := scope.At(1)
		if domain == nil {
			return 0
		}
		scopes = append(scopes, e.aliasID(spvbin.OpAliasScopeDeclINTEL, scope, e.aliasID(spvbin.OpAliasDomainDeclINTEL, domain)))
	}
	return e.aliasID(spvbin.OpAliasScopeListDeclINTEL, list, scopes...)
}

// isRepeatedScope reports whether a scope may start anew in each round of a loop, as that of an inlined call does.
// SPIR-V cannot say so, and a driver that unrolls the loop would take its promise to hold between rounds.
func (e *emitter) isRepeatedScope(scope *ir.Metadata) bool {
	if e.repeatedScopes == nil {
		e.repeatedScopes = map[*ir.Metadata]bool{}
		for _, f := range e.m.Funcs {
			for _, b := range f.Blocks[min(1, len(f.Blocks)):] { // only the entry is surely in no loop
				e.noteScopes(b)
			}
		}
	}
	return e.repeatedScopes[scope]
}

func (e *emitter) noteScopes(b *ir.Block) {
	for _, in := range b.Insts {
		if in.Intrinsic() == "llvm.experimental.noalias.scope.decl" {
			e.repeatedScopes[in.Args[1].Metadata().At(0)] = true
		}
	}
}

func (e *emitter) aliasID(op spvbin.Op, node *ir.Metadata, operands ...word) word {
	key := aliasKey{op, node}
	if e.aliasIDs[key] == 0 {
		if e.aliasIDs == nil {
			e.aliasIDs = map[aliasKey]word{}
		}
		e.aliasIDs[key] = e.newID()
		e.define(&e.aliasing, op, 0, e.aliasIDs[key], operands)
	}
	return e.aliasIDs[key]
}
