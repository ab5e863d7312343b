package text

import (
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// localNames says what each value of one function is called.
type localNames struct {
	numbers []int32 // by ID: the number of an unnamed value, 0 for a named one, or ^index into renamed
	renamed []string
	taken   map[string]bool
	clashes []*ir.Value
}

// assign numbers the unnamed values. Of several with one name the first keeps it, and the others get a suffix.
func (n *localNames) assign(f *ir.Func) {
	n.numbers = append(n.numbers[:0], make([]int32, f.NumValues())...)
	n.renamed, n.clashes, n.taken = n.renamed[:0], n.clashes[:0], emptied(n.taken)
	var next int32
	add := func(v *ir.Value) {
		if v.Name() == "" {
			n.numbers[v.ID] = next
			next++
		} else if !n.take(v.Name()) {
			n.clashes = append(n.clashes, v)
		}
	}
	for _, param := range f.Params {
		add(param)
	}
	for _, b := range f.Blocks {
		add(&b.Value)
		for _, in := range b.Insts {
			if !in.Type.IsVoid() {
				add(in)
			}
		}
	}
	suffix := 0
	for _, v := range n.clashes {
		name := v.Name()
		for !n.take(name) {
			suffix++
			name = v.Name() + strconv.Itoa(suffix)
		}
		n.numbers[v.ID], n.renamed = ^int32(len(n.renamed)), append(n.renamed, name)
	}
}

// take reserves a name, and reports whether it was free.
func (n *localNames) take(name string) bool {
	before := len(n.taken)
	put(&n.taken, name, true)
	return len(n.taken) > before
}

func (w *printer) localName(names *localNames, v *ir.Value) {
	switch number := names.numbers[v.ID]; {
	case number < 0:
		w.name(names.renamed[^number])
	case v.Name() == "":
		w.uint(uint64(number))
	default:
		w.name(v.Name())
	}
}

// edgeLists holds the predecessors of each block as linked lists, last edge first.
type edgeLists struct {
	first []int32 // by the block's ID: 1 + an index into edges
	edges []edge
}

type edge struct {
	from *ir.Block
	next int32
}

func (e *edgeLists) find(f *ir.Func) {
	e.first, e.edges = append(e.first[:0], make([]int32, f.NumValues())...), e.edges[:0]
	for _, b := range f.Blocks {
		for to := range b.Succs() {
			e.edges = append(e.edges, edge{b, e.first[to.ID]})
			e.first[to.ID] = int32(len(e.edges))
		}
	}
}

func (w *printer) function(f *ir.Func) {
	w.char('\n')
	w.f = f
	if f.IsDeclaration() {
		w.attrComment(f.Attrs)
		w.str("declare")
		w.attachments(&f.Value, " !")
		w.functionHeader(f)
		w.char('\n')
		return
	}
	w.locals.assign(f)
	w.edges.find(f)
	w.attrComment(f.Attrs)
	w.str("define")
	w.functionHeader(f)
	w.attachments(&f.Value, " !")
	w.str(" {\n")
	for i, b := range f.Blocks {
		w.strIf(i > 0, "\n")
		if i > 0 || b.Name() != "" {
			w.blockHeader(b, i == 0)
		}
		for _, in := range b.Insts {
			w.statement(in)
		}
	}
	w.str("}\n")
}

func (w *printer) functionHeader(f *ir.Func) {
	w.char(' ')
	w.prefixes(&f.Global)
	w.callConv(f.CallConv())
	w.valueAttrs(f.Attrs, resultAttrs)
	w.typ(f.Result())
	w.char(' ')
	w.globalName(&f.Value)
	w.parameterList(f.Elem, func(i int) {
		w.typ(f.Elem.Fields[i])
		w.char(' ')
		w.valueAttrs(f.Attrs, i)
		if f.IsDeclaration() {
			w.out = w.out[:len(w.out)-1]
		} else {
			w.value(f.Params[i])
		}
	})
	w.strIf(f.UnnamedAddr != 0, " ")
	w.str(unnamedAddrWords[f.UnnamedAddr])
	if w.needsCodeSpace(f.Type) {
		w.numberIn(" addrspace(", uint64(f.Type.Space))
	}
	w.groupReference(f.Attrs)
	w.placement(&f.Global, " ")
	if f.PreferredAlign != 0 {
		w.numberIn(" prefalign(", f.PreferredAlign.Bytes())
	}
	w.property(" gc ", f.GC)
	for i, c := range [...]*ir.Value{f.Prefix, f.Prologue, f.Personality} {
		if c != nil {
			w.str([...]string{" prefix ", " prologue ", " personality "}[i])
			w.operand(c)
		}
	}
}

func (w *printer) needsCodeSpace(address *ir.Type) bool {
	return address.Space != 0 || w.m.Layout().ProgramSpace != 0
}

// callConv writes any convention but the default, and a space.
func (w *printer) callConv(conv ir.CallConv) {
	const firstWithVectorLength = 21
	switch {
	case conv == ir.CCall:
		return
	case int(conv) < len(callConvs) && callConvs[conv].word != "" && ir.Release(callConvs[conv].since) <= w.target:
		w.str(callConvs[conv].word)
	case conv >= firstVectorLengthConv && conv <= lastVectorLengthConv && w.target >= firstWithVectorLength:
		w.numberIn("riscv_vls_cc(", leastVectorLength<<(conv-firstVectorLengthConv))
	default:
		w.str("cc")
		w.uint(uint64(conv))
	}
	w.char(' ')
}

func (w *printer) blockHeader(b *ir.Block, isEntry bool) {
	const padding = "                                                  "
	start := len(w.out)
	w.localName(&w.locals, &b.Value)
	w.char(':')
	if !isEntry {
		w.str(padding[min(len(w.out)-start, len(padding)-1):])
		at := w.edges.first[b.ID]
		w.strIf(at == 0, "; No predecessors!")
		for before := "; preds = "; at != 0; at, before = w.edges.edges[at-1].next, ", " {
			w.str(before)
			w.value(&w.edges.edges[at-1].from.Value)
		}
	}
	w.char('\n')
}
