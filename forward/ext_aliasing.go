package forward

import (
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
		if list := e.scopeList(in.Attached(row.kind)); list != 0 {
			operands[mask] |= word(row.access)
			operands = append(operands, list)
		}
	}
	return operands
}

func (e *emitter) decorateAliasing(id word, call *ir.Value) {
	for _, row := range aliasMarks {
		if list := e.scopeList(call.Attached(row.kind)); list != 0 {
			e.decorate(id, row.decoration, list)
		}
	}
}

// scopeList returns the id of a list of scopes, or 0 if it is empty or cannot be kept.
func (e *emitter) scopeList(list *ir.Metadata) word {
	if len(list.Operands()) == 0 || !e.env.Allows(spvbin.ExtINTELMemoryAccessAliasing) {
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
