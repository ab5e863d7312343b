package bitcode

import (
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// globalNames numbers what the records of globals refer to.
type globalNames struct {
	comdats              numbering[*ir.Comdat]
	sections, collectors numbering[string]
}

func (w *writer) writeGlobals(globals []*ir.Global) {
	var names globalNames
	nameBytes := 0
	for _, g := range globals {
		nameBytes += len(g.Name())
		w.number(&g.Value)
		w.typeID(g.Type) // LLVM 15 tells typed pointers from opaque ones by the type table
		names.comdats.optional(g.Comdat)
		names.sections.optional(g.Section)
		f := g.Func()
		if f != nil {
			names.collectors.optional(f.GC)
		}
	}
	w.strtab = make([]byte, 0, nameBytes)
	for _, comdat := range names.comdats.keys {
		w.addSymbol(comdat.Name)
		w.emit(moduleComdat, uint64(comdat.Kind))
	}
	for _, section := range names.sections.keys {
		w.emitText(moduleSection, section)
	}
	for _, collector := range names.collectors.keys {
		w.emitText(moduleGC, collector)
	}
	for _, g := range globals {
		w.pos = g.Pos
		w.addSymbol(g.Name())
		w.add1(w.typeID(g.Elem))
		switch g.Op {
		case ir.GlobalVar:
			w.writeVar(g, &names)
		case ir.Function:
			w.writeFunc(g.Func(), &names)
		default:
			w.writeIndirect(g)
		}
	}
}

func (w *writer) addSymbol(name string) {
	if name == "" {
		w.add(0, 0)
		return
	}
	w.checkName(name)
	w.add(uint64(len(w.strtab)), uint64(len(name)))
	w.strtab = append(w.strtab, name...)
}

func (w *writer) checkName(name string) {
	if strings.IndexByte(name, 0) >= 0 {
		w.refuse("the zero byte in %q", name)
	}
}

// constantNumber numbers a constant of the module from 1, with 0 for none.
func (w *writer) constantNumber(c *ir.Value) uint64 {
	if c == nil {
		return 0
	}
	w.addConstant(c)
	return w.valueID(c) + 1
}

func (w *writer) writeVar(g *ir.Global, names *globalNames) {
	w.add(uint64(g.Type.Space)<<2|varHasType|bit(g.Constant), w.constantNumber(g.Init), linkageCodes[g.Linkage],
		uint64(g.Align),
		names.sections.optional(g.Section), uint64(g.Visibility), uint64(g.TLS), uint64(g.UnnamedAddr),
		bit(g.ExternallyInitialized),
		uint64(g.DLL), names.comdats.optional(g.Comdat), w.attrsNumber(g.Attrs), bit(g.DSOLocal))
	w.addSymbol(g.Partition)
	w.emit(moduleVar, uint64(g.Sanitizer), uint64(g.CodeModel))
}

func (w *writer) writeFunc(f *ir.Func, names *globalNames) {
	w.add(uint64(f.CallConv()), bit(f.IsDeclaration()), linkageCodes[f.Linkage], w.attrsNumber(f.Attrs),
		uint64(f.Align),
		names.sections.optional(f.Section), uint64(f.Visibility), names.collectors.optional(f.GC),
		uint64(f.UnnamedAddr),
		w.constantNumber(f.Prologue), uint64(f.DLL), names.comdats.optional(f.Comdat), w.constantNumber(f.Prefix),
		w.constantNumber(f.Personality), bit(f.DSOLocal), uint64(f.Type.Space))
	w.addSymbol(f.Partition)
	if f.PreferredAlign != 0 {
		w.add1(uint64(f.PreferredAlign))
	}
	w.emit(moduleFunc)
}

// writeIndirect writes an alias or an ifunc.
func (w *writer) writeIndirect(g *ir.Global) {
	record := moduleIFunc
	w.add(uint64(g.Type.Space), w.constantNumber(g.Init)-1, linkageCodes[g.Linkage], uint64(g.Visibility))
	if g.Op == ir.Alias {
		record = moduleAlias
		w.add(uint64(g.DLL), uint64(g.TLS), uint64(g.UnnamedAddr))
	}
	w.add1(bit(g.DSOLocal))
	w.addSymbol(g.Partition)
	w.emit(record)
}
