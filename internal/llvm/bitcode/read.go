// Package bitcode reads the bitcode of LLVM 9 to 23, and writes that of 14 to 23.
//
// Read gives a module as the file spells it, except that a debug record becomes
// a call to its llvm.dbg intrinsic. It checks every id, count and type that it
// relies on, and leaves the rules of the language to ir.Verify. What only
// serves LLVM's own tools is skipped: use-list orders, indexes, summaries and hashes.
//
// Write takes a verified module that package release has converted, and so holds
// nothing that the target lacks. It refuses the few things that only text can say.
package bitcode

import (
	"bytes"
	"context"
	"encoding/binary"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

const (
	oldestRead ir.Release = 9
	newest     ir.Release = 23
)

// reader holds the tables that records refer to by number.
type reader struct {
	cursor

	ctx    context.Context
	m      *ir.Module
	budget *atomic.Int64 // see spend

	strtab     string
	types      []*ir.Type
	values     []*ir.Value // globals, the module's constants, then those of the current function
	nodes      []*ir.Metadata
	groups     map[uint64]placedAttrs
	attrLists  []*ir.AttrList
	kinds      map[uint64]ir.AttachKind
	named      map[string]*ir.NamedMetadata
	sections   []string
	collectors []string
	bundleTags []string
	scopes     []ir.SyncScope
	asmTarget  ir.AsmTarget // of the next piece of assembly

	typelessAttrs bool // some byval or the like has no type, as before LLVM 13
	hasDebugInfo  bool // known once the bodies are next

	defined     []*ir.Func  // the functions that have a body, in order
	bodies      []bodyBlock // those found so far
	inits       []valueRef
	earlyBlocks map[blockKey]*ir.Block // addressed before their functions were read

	constantBlock
	metadataBlock
	body
}

// Is reports whether data starts as bitcode does, bare or wrapped.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(wrapperMagic))
}

// Read returns the module in a bitcode file. It keeps no reference to data.
func Read(ctx context.Context, data []byte) (_ *ir.Module, err error) {
	defer diag.Catch(&err)
	r := &reader{ctx: ctx, m: ir.NewModule(), budget: new(atomic.Int64)}
	r.budget.Store(limit.Expansion + 16*int64(len(data)))
	r.scopes = []ir.SyncScope{ir.SingleThread, ir.SystemScope}
	r.open(r.unwrap(data))
	r.bit = r.findModule()
	r.advance()
	r.readModule()
	return r.m, nil
}

// unwrap returns the bitstream and its offset. Apple's targets put a header before it.
func (r *reader) unwrap(data []byte) (stream []byte, offset int) {
	if bytes.HasPrefix(data, []byte(wrapperMagic)) {
		const headerSize = 20
		if len(data) < headerSize {
			r.fail("the wrapper is cut off")
		}
		start, size := uint64(binary.LittleEndian.Uint32(data[8:])), uint64(binary.LittleEndian.Uint32(data[12:]))
		if start+size > uint64(len(data)) {
			r.fail("the wrapper holds %d bytes at offset %d, but the file has %d", size, start, len(data))
		}
		data, offset = data[start:start+size], int(start)
	}
	if !bytes.HasPrefix(data, []byte(magic)) {
		r.fail("the magic number is missing")
	}
	return data, offset
}

// findModule reads the blocks around the module, and returns the bit at which it starts.
func (r *reader) findModule() (start uint64) {
	hasStrings := false
	// Linkers and archivers pad the end.
	for r.bit = 8 * uint64(len(magic)); r.bitsLeft() > 64 && r.peek(r.bit)&3 == enterBlock; {
		r.advance()
		switch r.inner {
		case blockIdentity:
			r.records(r.readIdentity)
		case blockInfo:
			r.readBlockInfo()
		case blockModule:
			if start != 0 {
				diag.Bail(diag.New(r.pos(), diagnostic.SeveralModules, "the bitcode holds more than one module").
					Hint("take one out with llvm-modextract, or compile without -fsplit-lto-unit"))
			}
			start = r.start
			r.skip()
		case blockStrings:
			r.records(func() { r.strtab, hasStrings = r.takeBlob(), true })
		default:
			r.skip()
		}
	}
	r.start = min(r.bit, r.end)
	if start == 0 {
		r.fail("the file ends without a module")
	}
	if !hasStrings && (r.m.Release == 0 || r.m.Release >= oldestRead) {
		r.fail("the file ends without a string table")
	}
	return start
}

func (r *reader) readIdentity() {
	switch r.code {
	case identityProducer:
		r.producer = r.restText()
		version, ok := strings.CutPrefix(r.producer, "LLVM")
		if ok {
			major, _, _ := strings.Cut(version, ".")
			n, err := strconv.ParseUint(major, 10, 8)
			if err == nil {
				r.m.Release = ir.Release(n)
			}
		}
	case identityEpoch:
		r.upTo(r.next(), 0, "epoch")
	default:
		r.unknown("identification record %d", r.code)
	}
}

// spend accounts for n things that a record stands for without holding them,
// such as the lanes of a splat, so that memory stays in proportion to the file.
func (r *reader) spend(n uint64, what string) {
	left := r.budget.Add(-int64(min(n, 1<<48)))
	if left < 0 {
		diag.Bail(diag.Errorf(r.pos(), diag.TooLarge, "the module has too many %s for a file of its size", what).
			Hint("use smaller types, or make the file again if it is damaged"))
	}
}

func (r *reader) readModule() {
	r.enter()
	for reached := r.advance(); reached != atEnd; reached = r.advance() {
		if reached == atBlock {
			diag.Poll(r.ctx)
			r.readModuleBlock()
		} else {
			r.readModuleRecord()
			r.finish()
		}
	}
	if len(r.bodies) < len(r.defined) {
		r.fail("@%s has no body", r.defined[len(r.bodies)].Name())
	}
	if len(r.earlyBlocks) > 0 {
		r.fail("a blockaddress names a block that its function lacks")
	}
	r.readBodies()
	for _, ref := range r.inits {
		r.start = ref.start
		*ref.slot = pick(&r.cursor, r.values, ref.id, "constant")
	}
}

func (r *reader) readModuleBlock() {
	switch r.inner {
	case blockInfo:
		r.readBlockInfo()
	case blockTypes:
		r.readTypes()
	case blockAttrGroups:
		r.records(r.readAttrGroup)
	case blockAttrLists:
		r.records(r.readAttrList)
	case blockConstants:
		r.readConstants()
	case blockKinds:
		r.records(r.readKind)
	case blockMetadata:
		r.readMetadata()
	case blockBundleTags:
		r.records(func() {
			r.expect(soleRecord)
			r.bundleTags = append(r.bundleTags, r.restText())
		})
	case blockScopes:
		r.scopes = r.scopes[:0]
		r.records(r.readScope)
	case blockFunction:
		r.findBody()
	case blockNames, blockUseLists, blockSummary, blockLTOSummary:
		r.skip()
	default:
		r.unknown("block %d", r.inner)
	}
}

func (r *reader) readScope() {
	r.expect(soleRecord)
	scope, ok := r.m.Scope(r.restText())
	if !ok {
		r.fail("the module has more than 256 sync scopes")
	}
	r.scopes = append(r.scopes, scope)
}

func (r *reader) readModuleRecord() {
	switch r.code {
	case moduleFormat:
		version := r.next()
		if version != moduleVersion {
			r.unknown("module version (%d)", version)
		}
	case moduleTriple:
		r.m.Triple = r.restText()
	case moduleLayout:
		r.m.DataLayout = r.restText()
	case moduleSource:
		r.m.SourceName = r.restText()
	case moduleAsm:
		text := r.restText()
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		r.spend(uint64(len(r.m.Asm)), "pieces of assembly")
		r.m.StartAsmPart(r.asmTarget)
		r.m.Asm, r.asmTarget = r.m.Asm+text, ir.AsmTarget{}
	case moduleSection:
		r.sections = append(r.sections, r.restText())
	case moduleGC:
		r.collectors = append(r.collectors, r.restText())
	case moduleComdat:
		r.m.Comdats = append(r.m.Comdats, &ir.Comdat{Name: r.symbol(), Kind: r.comdatKind()})
	case moduleVar:
		r.readVar()
	case moduleFunc:
		r.readFunc()
	case moduleAlias:
		r.readIndirect(ir.Alias)
	case moduleIFunc:
		r.readIndirect(ir.IFunc)
	case moduleAsmProperty:
		name := r.terminatedText()
		if !r.asmTarget.Set(name, r.restText()) {
			r.unknown("property of module assembly (%.80q)", name)
		}
	case moduleNamesOffset, moduleHash, moduleGUIDs:
		r.rest()
	default:
		r.unknown("module record %d", r.code)
	}
}
