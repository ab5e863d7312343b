package build

import (
	"slices"

	"github.com/llspv/llspv/spvbin"
)

// Assemble joins the sections behind the capabilities and extensions that they needed. Nothing may be written after it.
func (b *Builder) Assemble(addressing spvbin.AddressingModel, memory spvbin.MemoryModel) *spvbin.Module {
	var head Section
	slices.Sort(b.Capabilities)
	for _, c := range b.Capabilities {
		b.Put(&head, spvbin.OpCapability, word(c))
	}
	slices.Sort(b.Extensions)
	for _, ext := range b.Extensions {
		b.PutText(&head, spvbin.OpExtension, nil, ext.String())
	}
	head = append(head, b.imports...)
	b.Put(&head, spvbin.OpMemoryModel, word(addressing), word(memory))

	front := []Section{head, b.EntryPoints, b.Modes, b.strings, b.Source, b.names, b.Processed, b.Aliasing}
	b.decorationsAt = sizeOf(front)
	front = append(front, b.Decorations, b.ForwardPointers, b.IntTypes, b.IntConstants, b.Types)
	front = append(front, b.Globals, b.Assembly, b.DebugInfo)
	return &spvbin.Module{Version: b.Version, Bound: spvbin.ID(b.bound), Words: joined(b.Code, front...)}
}

func sizeOf(sections []Section) (words int) {
	for _, s := range sections {
		words += len(s)
	}
	return words
}

// joined puts sections in front of the code, in its own memory if there is room.
func joined(code Section, front ...Section) []word {
	size := sizeOf(front)
	if len(code)+size > cap(code) {
		return slices.Concat(append(front, code)...)
	}
	words := code[:size+len(code)]
	copy(words[size:], code)
	at := 0
	for _, s := range front {
		at += copy(words[at:], s)
	}
	return words
}
