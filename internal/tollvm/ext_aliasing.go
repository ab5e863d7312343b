package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// attachScopes translates the memory operands of SPV_INTEL_memory_access_aliasing.
func (t *translator) attachScopes(in *ir.Value, a access) {
	if a.scopes != 0 {
		t.m.Attach(in, ir.AttachAliasScope, t.aliasNode(a.scopes, spvbin.OpAliasScopeListDeclINTEL))
	}
	if a.otherScopes != 0 {
		t.m.Attach(in, ir.AttachNoAlias, t.aliasNode(a.otherScopes, spvbin.OpAliasScopeListDeclINTEL))
	}
}

// aliasNode returns the domain, the scope or the list of scopes that op defines.
func (t *translator) aliasNode(id uint32, op spvbin.Op) *ir.Metadata {
	parts := t.expect(id, op).Operands[1:]
	node := t.aliasing[spvbin.ID(id)]
	if node != nil {
		return node
	}
	node = t.m.Tuple()
	switch op {
	case spvbin.OpAliasDomainDeclINTEL:
		node.Distinct, node.Ops = true, []*ir.Metadata{node}
	case spvbin.OpAliasScopeDeclINTEL:
		node.Distinct, node.Ops = true, []*ir.Metadata{node, t.aliasNode(parts[0], spvbin.OpAliasDomainDeclINTEL)}
	default:
		for _, scope := range parts {
			node.Ops = append(node.Ops, t.aliasNode(scope, spvbin.OpAliasScopeDeclINTEL))
		}
	}
	if t.aliasing == nil {
		t.aliasing = map[spvbin.ID]*ir.Metadata{}
	}
	t.aliasing[spvbin.ID(id)] = node
	return node
}
