package bitcode

import (
	"context"
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// writer numbers types, attributes and tags as records mention them. Those
// tables come first in the file, so it writes the rest of the module before them.
type writer struct {
	emitter

	m      *ir.Module
	target ir.Release
	pos    diag.Pos
	strtab []byte

	typeTable
	attrTable
	valueTable
	nodeTable
	usedKinds  []bool
	bundleTags numbering[string]

	defined  []*ir.Func // the functions that have a body
	surveyed []bool     // by the ID of a constant: its types are numbered
	inBodies bool       // this is a copy that writes bodies, and only reads the tables of types and attributes
}

// numbering gives each key a number, from 1 in order of first mention.
type numbering[K comparable] struct {
	keys    []K
	numbers map[K]uint64
}

func (n *numbering[K]) of(key K) uint64 {
	if n.numbers[key] == 0 {
		if n.numbers == nil {
			n.numbers = map[K]uint64{}
		}
		n.keys = append(n.keys, key)
		n.numbers[key] = uint64(len(n.keys))
	}
	return n.numbers[key]
}

// optional is of, with 0 for the zero key.
func (n *numbering[K]) optional(key K) uint64 {
	var none K
	if key == none {
		return 0
	}
	return n.of(key)
}

// Write returns m as the bitcode of the target release. It writes typed
// pointers if m.Typed is set, and ignores pointee hints otherwise.
func Write(ctx context.Context, m *ir.Module, target ir.Release) (_ []byte, err error) {
	defer diag.Catch(&err)
	w := &writer{m: m, target: target, usedKinds: make([]bool, len(m.AttachNames()))}
	w.typeNumbers, w.constantNumbers = make([]int32, len(m.Types())), make([]uint32, m.NumConstants())
	w.block, w.buffer = blockModule, make([]byte, 1024+32*len(m.Funcs)+4*m.NumConstants())
	w.writeContents()
	parts := append([][]byte{w.written()}, w.writeBodies(ctx)...)
	size := len(w.strtab) + 16*len(w.types) + 4096
	for _, part := range parts {
		size += len(part)
	}

	w.emitter = emitter{block: outside, buffer: make([]byte, size)}
	w.raw([]byte(magic))
	w.enter(blockIdentity)
	w.emitText(identityProducer, "LLVM"+strconv.Itoa(int(target))+".0.0 (llspv)")
	w.emit(identityEpoch, 0)
	w.leave()
	w.enter(blockModule)
	w.writeTables()
	for _, part := range parts {
		w.raw(part)
	}
	w.leave()
	w.enter(blockStrings)
	w.emitBlob(soleRecord, w.strtab)
	w.leave()
	return w.written(), nil
}

// writeContents writes what stands between the tables and the bodies. It ends with a block, and so on a word.
func (w *writer) writeContents() {
	for c, text := range [...]string{moduleTriple: w.m.Triple, moduleLayout: w.m.DataLayout} {
		if text != "" {
			w.emitText(code(c), text)
		}
	}
	for target, part := range w.m.AsmParts() {
		for _, property := range target.Properties() {
			if property.Value != "" {
				w.addTerminated(property.Name)
				w.emitText(moduleAsmProperty, property.Value)
			}
		}
		w.emitText(moduleAsm, part)
	}
	w.emitText(moduleSource, w.m.SourceName)
	globals := slices.DeleteFunc(slices.Collect(w.m.Globals()), func(g *ir.Global) bool {
		return g.Op == ir.Function && w.recordFor(g.Func()) != nil
	})
	w.writeGlobals(globals)
	w.collectMetadata(globals)
	w.defined = slices.DeleteFunc(slices.Clone(w.m.Funcs), func(f *ir.Func) bool { return len(f.Blocks) == 0 })
	w.surveyBodies()
	w.writeConstants(len(globals))
	w.writeMetadata(globals)
}

// writeTables ends with a block, so that what follows starts on a word.
func (w *writer) writeTables() {
	w.emit(moduleFormat, moduleVersion)
	w.writeBlockInfo()
	w.writeTypes()
	w.writeAttrs()
	for kind, name := range w.m.AttachNames() {
		if w.usedKinds[kind] {
			w.within(blockKinds)
			w.add1(uint64(kind))
			w.emitText(mdKind, name)
		}
	}
	w.close(blockKinds)
	w.writeTexts(blockBundleTags, w.bundleTags.keys)
	scopes := w.m.ScopeNames()
	w.writeTexts(blockScopes, append([]string{scopes[ir.SingleThread], scopes[ir.SystemScope]}, scopes[2:]...))
}

func (w *writer) writeTexts(block blockID, texts []string) {
	for _, text := range texts {
		w.within(block)
		w.emitText(soleRecord, text)
	}
	w.close(block)
}

// refuse reports something that no bitcode can hold.
func (w *writer) refuse(format string, args ...any) {
	diag.Bail(diag.Errorf(w.pos, diag.Unsupported, "bitcode cannot hold "+format, args...).
		Hint("write text instead, with -S"))
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// codeIf chooses between two records that have the same operands.
func codeIf(condition bool, then, otherwise code) code {
	if condition {
		return then
	}
	return otherwise
}
