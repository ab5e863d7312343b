package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// aliasing has the hook of SPV_INTEL_memory_access_aliasing. Loads and stores take their scopes from appendAliasing.
func aliasing() extension {
	return extension{only: spvbin.ExtINTELMemoryAccessAliasing, instruction: (*functionWriter).decorateAliasing}
}

// scopeWriter declares the scopes of alias.scope and noalias metadata. Its maps are made on first use.
type scopeWriter struct {
	*build.Builder

	m        *ir.Module
	enabled  bool
	ids      map[aliasKey]word
	repeated map[*ir.Metadata]bool // see isRepeatedScope
}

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
func (e *functionWriter) appendAliasing(operands []word, mask int, in *ir.Value) []word {
	for _, row := range aliasMarks {
		list := e.scopes.scopeList(in, row.kind)
		if list != 0 {
			operands[mask] |= word(row.access)
			operands = append(operands, list)
		}
	}
	return operands
}

func (e *functionWriter) decorateAliasing(id word, call *ir.Value) {
	if call.Op != ir.Call {
		return
	}
	for _, row := range aliasMarks {
		list := e.scopes.scopeList(call, row.kind)
		if list != 0 {
			e.Decorate(id, row.decoration, list)
		}
	}
}

// scopeList returns the id of an instruction's list of scopes, or 0 if it is empty or cannot be kept.
func (w *scopeWriter) scopeList(in *ir.Value, kind ir.AttachKind) word {
	list := in.Attached(kind)
	if len(list.Operands()) == 0 || !w.enabled {
		return 0
	}
	if kind == ir.AttachNoAlias && slices.ContainsFunc(list.Ops, w.isRepeatedScope) {
		return 0
	}
	id := w.ids[aliasKey{spvbin.OpAliasScopeListDeclINTEL, list}]
	if id != 0 {
		return id
	}
	var scopes []word
	for _, scope := range list.Ops {
		domain := scope.At(1)
		if domain == nil {
			return 0
		}
		scopes = append(scopes, w.aliasID(spvbin.OpAliasScopeDeclINTEL, scope,
			w.aliasID(spvbin.OpAliasDomainDeclINTEL, domain)))
	}
	return w.aliasID(spvbin.OpAliasScopeListDeclINTEL, list, scopes...)
}

// isRepeatedScope reports whether a scope may start anew in each round of a loop, as that of an inlined call does.
// SPIR-V cannot say so, and a driver that unrolls the loop would take its promise to hold between rounds.
func (w *scopeWriter) isRepeatedScope(scope *ir.Metadata) bool {
	if w.repeated == nil {
		w.repeated = map[*ir.Metadata]bool{}
		for _, f := range w.m.Funcs {
			for _, b := range f.Blocks[min(1, len(f.Blocks)):] { // only the entry is surely in no loop
				w.noteScopes(b)
			}
		}
	}
	return w.repeated[scope]
}

func (w *scopeWriter) noteScopes(b *ir.Block) {
	for _, in := range b.Insts {
		if in.Intrinsic() == "llvm.experimental.noalias.scope.decl" {
			w.repeated[in.Args[1].Metadata().At(0)] = true
		}
	}
}

func (w *scopeWriter) aliasID(op spvbin.Op, node *ir.Metadata, operands ...word) word {
	key := aliasKey{op, node}
	if w.ids[key] == 0 {
		if w.ids == nil {
			w.ids = map[aliasKey]word{}
		}
		w.ids[key] = w.NewID()
		w.Define(&w.Aliasing, op, 0, w.ids[key], operands)
	}
	return w.ids[key]
}
