package bitcode

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// valueRef is a global's reference to a constant, which the file defines later.
type valueRef struct {
	slot  **ir.Value
	id    uint64
	start uint64
}

// refer fills slot at the end of the module. The number counts from 1, with 0 for none.
func (r *reader) refer(slot **ir.Value, number uint64) {
	if number != 0 {
		r.inits = append(r.inits, valueRef{slot, number - 1, r.start})
	}
}

// symbol takes an offset and a size in the string table.
func (r *reader) symbol() string {
	offset, size := r.optional(), r.optional()
	if offset > uint64(len(r.strtab)) || size > uint64(len(r.strtab))-offset {
		r.fail("a name of %d bytes at offset %d is outside the string table", size, offset)
	}
	r.spend(size, "long names")
	return r.name(r.strtab[offset:][:size])
}

func (r *reader) comdatKind() ir.ComdatKind {
	kind := enum(&r.cursor, r.next(), ir.ComdatSameSize, "comdat kind")
	if kind == 0 {
		r.unknown("comdat kind (0)")
	}
	return kind
}

func (r *reader) linkage() ir.Linkage {
	n := r.next()
	at := slices.Index(linkageCodes[:], n)
	if at < 0 {
		r.unknown("linkage (%d)", n)
	}
	return ir.Linkage(at)
}

func (r *reader) visibility() ir.Visibility {
	return enum(&r.cursor, r.optional(), ir.Protected, "visibility")
}

func (r *reader) dll() ir.DLLStorage {
	return enum(&r.cursor, r.optional(), ir.DLLExport, "DLL storage class")
}

func (r *reader) tls() ir.TLSModel {
	return enum(&r.cursor, r.optional(), ir.LocalExec, "thread-local model")
}

func (r *reader) unnamedAddr() ir.UnnamedAddr {
	return enum(&r.cursor, r.optional(), ir.LocallyUnnamed, "kind of unnamed_addr")
}

func (r *reader) section() string { return pickOptional(&r.cursor, r.sections, r.next(), "section") }

func (r *reader) comdat() *ir.Comdat {
	return pickOptional(&r.cursor, r.m.Comdats, r.optional(), "comdat")
}

func (r *reader) attrs(number uint64) *ir.AttrList {
	return pickOptional(&r.cursor, r.attrLists, number, "attribute list")
}

// define numbers a new global, which was asked to have this name.
func (r *reader) define(g *ir.Global, name string) {
	if g.Name() != name {
		r.fail("two globals are named @%s", name)
	}
	g.Pos = r.pos()
	r.values = append(r.values, &g.Value)
}

func (r *reader) readVar() {
	name, t, packed := r.symbol(), r.typ(), r.next()
	if packed&varHasType == 0 {
		r.unknown("form of global variable, without a type")
	}
	g := r.m.NewGlobal(ir.GlobalVar, name, t, r.space(packed>>2))
	r.define(g, name)
	r.refer(&g.Init, r.next())
	g.Constant, g.Linkage, g.Align, g.Section = packed&varConstant != 0, r.linkage(), r.alignment(r.next()), r.section()
	g.Visibility, g.TLS, g.UnnamedAddr, g.ExternallyInitialized = r.visibility(), r.tls(), r.unnamedAddr(),
		r.optional() != 0
	g.DLL, g.Comdat, g.Attrs, g.DSOLocal, g.Partition = r.dll(), r.comdat(), r.attrs(r.optional()), r.optional() != 0,
		r.symbol()
	g.Sanitizer = enum(&r.cursor, r.optional(), 2*ir.SanitizeAddressDynInit-1, "sanitizer mark")
	g.CodeModel = enum(&r.cursor, r.optional(), ir.LargeModel, "code model")
}

func (r *reader) readFunc() {
	const spaceOperand = 18
	name, signature, space := r.symbol(), r.signature(), r.m.Layout().ProgramSpace
	if len(r.ops) > spaceOperand {
		space = r.space(r.ops[spaceOperand])
	}
	r.spend(uint64(len(signature.Fields)), "parameters")
	f := r.m.NewFunc(name, signature, space)
	r.define(&f.Global, name)
	f.SetCallConv(ir.CallConv(r.upTo(r.next(), callConvMask, "calling convention")))
	declared := r.next()
	if declared == 0 {
		r.defined = append(r.defined, f)
	}
	f.Linkage, f.Attrs, f.Align = r.linkage(), r.fitAttrs(r.attrs(r.next()), f.Result(), f.Params),
		r.alignment(r.next())
	f.Section, f.Visibility = r.section(), r.visibility()
	f.GC, f.UnnamedAddr = pickOptional(&r.cursor, r.collectors, r.optional(), "garbage collector"), r.unnamedAddr()
	r.refer(&f.Prologue, r.optional())
	f.DLL, f.Comdat = r.dll(), r.comdat()
	r.refer(&f.Prefix, r.optional())
	r.refer(&f.Personality, r.optional())
	f.DSOLocal = r.optional() != 0
	r.optional() // the address space
	f.Partition, f.PreferredAlign = r.symbol(), r.alignment(r.optional())
}

// readIndirect reads an alias or an ifunc.
func (r *reader) readIndirect(op ir.Op) {
	name := r.symbol()
	g := r.m.NewGlobal(op, name, r.typ(), r.space(r.next()))
	r.define(g, name)
	r.inits = append(r.inits, valueRef{&g.Init, r.next(), r.start})
	g.Linkage, g.Visibility = r.linkage(), r.visibility()
	if op == ir.Alias {
		g.DLL, g.TLS, g.UnnamedAddr = r.dll(), r.tls(), r.unnamedAddr()
	}
	g.DSOLocal, g.Partition = r.optional() != 0, r.symbol()
}
