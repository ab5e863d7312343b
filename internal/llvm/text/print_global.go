package text

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// numberGlobals numbers the unnamed globals, and the attribute groups of all.
func (w *printer) numberGlobals() {
	number := func(g *ir.Global) {
		w.attrGroup(g.Attrs)
		if g.Name() == "" {
			put(&w.unnamed, &g.Value, len(w.unnamed))
		}
	}
	for _, g := range slices.Concat(w.m.Vars, w.m.Aliases, w.m.IFuncs) {
		number(g)
	}
	for _, f := range w.m.Funcs {
		if !w.isRecordIntrinsic(f) {
			number(&f.Global)
		}
	}
}

func (w *printer) globalName(v *ir.Value) {
	w.char('@')
	if v.Name() == "" {
		w.int(int64(w.unnamed[v]))
	} else {
		w.name(v.Name())
	}
}

// comdats writes those that are in use.
func (w *printer) comdats() {
	var written map[*ir.Comdat]bool
	write := func(c *ir.Comdat) {
		if c != nil && !written[c] {
			put(&written, c, true)
			w.str("\n$")
			w.name(c.Name)
			w.str(" = comdat ")
			w.str(comdatWords[c.Kind])
			w.char('\n')
		}
	}
	for _, f := range w.m.Funcs {
		write(f.Comdat)
	}
	for _, g := range w.m.Vars {
		write(g.Comdat)
	}
}

// prefixes writes the words from the linkage to dllimport.
func (w *printer) prefixes(g *ir.Global) {
	if g.Linkage != ir.External || g.Op == ir.GlobalVar && g.Init == nil {
		w.word(g.Linkage.String())
	}
	w.strIf(g.DSOLocal && !impliesDSOLocal(g), "dso_local ")
	if g.Visibility != ir.DefaultVisibility {
		w.word(visibilityWords[g.Visibility])
	}
	w.word(dllWords[g.DLL])
}

func (w *printer) globals(list []*ir.Global) {
	w.strIf(len(list) > 0, "\n")
	for _, g := range list {
		w.globalName(&g.Value)
		w.str(" = ")
		w.prefixes(g)
		if g.TLS == ir.GeneralDynamic {
			w.word("thread_local")
		} else if g.TLS != 0 {
			w.word("thread_local(" + tlsWords[g.TLS] + ")")
		}
		w.word(unnamedAddrWords[g.UnnamedAddr])
		if g.Op == ir.GlobalVar {
			w.variable(g)
		} else {
			w.alias(g)
		}
		w.attachments(&g.Value, ", !")
		w.groupReference(g.Attrs)
		w.char('\n')
	}
}

func (w *printer) variable(g *ir.Global) {
	if g.Type.Space != 0 {
		w.numberIn("addrspace(", uint64(g.Type.Space))
		w.char(' ')
	}
	w.strIf(g.ExternallyInitialized, "externally_initialized ")
	w.strIf(g.Constant, "constant ")
	w.strIf(!g.Constant, "global ")
	w.typ(g.Elem)
	if g.Init != nil {
		w.char(' ')
		w.value(g.Init)
	}
	w.placement(g, ", ")
}

func (w *printer) alias(g *ir.Global) {
	w.word(g.Op.String())
	w.typ(g.Elem)
	w.str(", ")
	op := g.Init.Op
	if op == ir.BitCast || op == ir.GetElementPtr || op == ir.AddrSpaceCast || op == ir.IntToPtr {
		w.value(g.Init)
	} else {
		w.operand(g.Init)
	}
	w.property(", partition ", g.Partition)
}

// placement writes the properties from section to align, each after a separator.
func (w *printer) placement(g *ir.Global, separator string) {
	for _, property := range [...][2]string{
		{"section ", g.Section}, {"partition ", g.Partition}, {"code_model ", codeModelWords[g.CodeModel]},
	} {
		w.strIf(property[1] != "", separator)
		w.property(property[0], property[1])
	}
	for bit, word := range sanitizerWords {
		if g.Sanitizer>>bit&1 != 0 {
			w.str(separator + word)
		}
	}
	if g.Comdat != nil {
		w.str(separator)
		w.str("comdat")
		if g.Comdat.Name != g.Name() {
			w.str("($")
			w.name(g.Comdat.Name)
			w.char(')')
		}
	}
	w.align(separator, g.Align)
}

func (w *printer) align(separator string, align ir.Align) {
	if align != 0 {
		w.str(separator)
		w.str("align ")
		w.uint(align.Bytes())
	}
}
