package interp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
)

// programRelease is the release of LLVM that programs are written for.
const programRelease = 22

// Programs returns two modules for the host. Each has one side's code, and a main function that calls it on the
// input and prints its result and its memory. If there are none, it says why.
//
// It prints both modules, which changes their caches, so no other goroutine may be using them.
func (c *Counterexample) Programs(ctx context.Context) (original, other []byte, whyNot string) {
	switch f := c.finding; {
	case !f.plain:
		return nil, nil, "the difference is in poison, undefined behaviour or timing, which lli does not show"
	case f.a.readsPlace || f.b.readsPlace || semantics.IsShader(f.a.Module):
		return nil, nil, "the host has no built-in variables, and no shader's buffers"
	case f.input.Answers != 0:
		return nil, nil, "it depends on the results of other modules' functions"
	}
	whyNot = semantics.Try(func() {
		original, other = c.program(ctx, c.finding.a), c.program(ctx, c.finding.b)
	})
	if whyNot != "" {
		return nil, nil, whyNot
	}
	return original, other, ""
}

// programWriter writes what is added to a module to make a program of it.
type programWriter struct {
	*Counterexample

	run     *run
	module  *ir.Module                // a copy of the run's
	copies  map[*ir.Global]*ir.Global // by the globals of the run's module
	globals strings.Builder
	main    strings.Builder
}

func (c *Counterexample) program(ctx context.Context, r *run) []byte {
	w := &programWriter{Counterexample: c, run: r}
	w.copyModule(ctx)
	w.prepare()
	w.writeMain()

	var out strings.Builder
	out.WriteString("; Run this with lli. It prints the result and the memory of one call, in hexadecimal.\n")
	defined := w.defineDeclarations()
	printed, err := text.Print(ctx, w.module, programRelease)
	diag.Check(err)
	for line := range strings.Lines(string(printed)) {
		_, rest, _ := strings.Cut(line, " @")
		name, _, _ := strings.Cut(rest, "(")
		if !strings.HasPrefix(line, "declare") || !defined[name] {
			out.WriteString(line)
		}
	}
	fmt.Fprintf(&out, "\n%s%s\ndefine i32 @main() {\n%s  ret i32 0\n}\n", &w.globals, printers, &w.main)
	return []byte(out.String())
}

// printers are the functions by which a program prints.
const printers = `
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
@host.hex = private constant [6 x i8] c" %02x\00"
@host.newline = private constant [1 x i8] zeroinitializer

define void @host.print(ptr %label, ptr %bytes, i64 %count) {
entry:
  call i32 @puts(ptr %label)
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %body, label %done
body:
  %at = getelementptr i8, ptr %bytes, i64 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  call i32 (ptr, ...) @printf(ptr @host.hex, i32 %wide)
  %next = add i64 %i, 1
  br label %test
done:
  call i32 @puts(ptr @host.newline)
  ret void
}
`

func (w *programWriter) copyModule(ctx context.Context) {
	from := w.run.Module
	printed, err := text.Print(ctx, from, programRelease)
	diag.Check(err)
	w.module, err = text.Parse(ctx, printed)
	diag.Check(err)
	w.copies = map[*ir.Global]*ir.Global{}
	var unnamed []*ir.Global
	for g := range w.module.Globals() {
		if g.Name() == "" {
			unnamed = append(unnamed, g)
		}
	}
	for g := range from.Globals() {
		w.copies[g] = w.module.Lookup(g.Name())
		if g.Name() == "" {
			w.copies[g], unnamed = unnamed[0], unnamed[1:]
		}
	}
}

// prepare takes from the copy what only a device knows, and gives each global a name that needs no quotes.
func (w *programWriter) prepare() {
	m := w.module
	m.Triple, m.DataLayout = "", ""
	isOdd := func(r rune) bool {
		return !strings.ContainsRune("_.$", r) && (r > 'z' || !unicode.IsLetter(r) && !unicode.IsDigit(r))
	}
	for _, g := range slices.Collect(m.Globals()) {
		taken := slices.Contains([]string{"", "main", "printf", "puts"}, g.Name()) ||
			strings.HasPrefix(g.Name(), "host.")
		if taken || strings.ContainsFunc(g.Name(), isOdd) || unicode.IsDigit(rune(g.Name()[0])) {
			m.Rename(g, fmt.Sprint("renamed.", g.ID))
		}
		if g.Linkage == ir.AvailableExternally || g.Linkage == ir.ExternWeak {
			g.Linkage = ir.External
		}
		if g.Op == ir.GlobalVar && (g.IsDeclaration() || g.Init.IsUndefined()) {
			g.Init, g.Constant = m.Zero(g.Elem), false
		}
	}
	reached := semantics.Reach(w.copies[&w.run.side.Func.Global].Func(), func(*ir.Func) bool { return true })
	for _, f := range m.Funcs {
		f.SetCallConv(ir.CCall)
		if !f.IsDeclaration() && !slices.Contains(reached, f) { // it may need what the host lacks
			b := ir.NewBuilder(f)
			f.Blocks = nil
			b.Start(f.AddBlock(""))
			b.Inst(ir.Unreachable, m.Void)
		}
		for in := range f.Insts() {
			in.SetCallConv(ir.CCall)
			in.SetScope(systemScope(m, in))
		}
	}
}

// systemScope returns the scope that holds all others, for an instruction that has a scope.
func systemScope(m *ir.Module, in *ir.Value) ir.SyncScope {
	if in.Order() == ir.NotAtomic {
		return in.Scope()
	}
	scope, _ := m.Scope("")
	return scope
}

// label returns a constant that holds some text.
func (w *programWriter) label(words string) string {
	name := fmt.Sprint("@host.label", w.globals.Len())
	fmt.Fprintf(&w.globals, "%s = private constant [%d x i8] c\"", name, len(words)+1)
	for _, b := range []byte(words + "\x00") {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&w.globals, `\%02X`, b)
		} else {
			w.globals.WriteByte(b)
		}
	}
	w.globals.WriteString("\"\n")
	return name
}

// region is the memory of an object in a program.
type region struct {
	symbol string
	space  ir.AddrSpace
	start  int64 // where offset 0 is in the symbol
	shown  span
}

func (r region) pointer(offset int64, space ir.AddrSpace) string {
	own := fmt.Sprintf("ptr addrspace(%d)", r.space)
	at := fmt.Sprintf("getelementptr (i8, %s @%s, i64 %d)", own, r.symbol, r.start+offset)
	if space == r.space {
		return at
	}
	return fmt.Sprintf("addrspacecast (%s %s to ptr addrspace(%d))", own, at, space)
}

// regionOf returns where an object that either side used is. Its symbol is empty if this side lacks it.
func (w *programWriter) regionOf(o *object, number int) region {
	r := region{space: o.space}
	for _, side := range [...]*run{w.finding.a, w.finding.b} {
		used := side.shared[number]
		if used != nil {
			r.shown.include(used.reached.from, used.reached.to)
		}
	}
	if o.global == nil {
		const align = 4096
		r.symbol = "host.buffer" + o.key[1:]
		r.start = (align-1-r.shown.from)&^(align-1) + int64(o.start%align)
		fmt.Fprintf(&w.globals, "@%s = addrspace(%d) global [%d x i8] zeroinitializer, align %d\n", r.symbol, r.space,
			r.start+r.shown.to+1, align)
		return r
	}
	for _, g := range w.run.Module.Vars {
		if "@"+w.run.side.Key(g) == o.key {
			r.symbol, r.space = w.copies[g].Name(), g.Type.Space
			r.shown.to = min(r.shown.to, int64(w.run.Layout.Size(g.Elem)))
		}
	}
	return r
}

func (w *programWriter) writeMain() {
	objects := map[int]*object{}
	maps.Insert(objects, maps.All(w.finding.b.shared))
	maps.Insert(objects, maps.All(w.finding.a.shared))
	regions, shown := map[string]region{}, ""
	for _, number := range slices.Sorted(maps.Keys(objects)) {
		o := objects[number]
		if o.high == 0 {
			continue // it is a function
		}
		r := w.regionOf(o, number)
		regions[o.key] = r
		if o.visible && !o.readOnly && r.symbol != "" {
			label := w.label(w.pair.spellPlace(Place{o.key, r.shown.from}) + ":")
			shown += fmt.Sprintf("  call void @host.print(ptr %s, ptr %s, i64 %d)\n", label, r.pointer(r.shown.from, 0),
				r.shown.to-r.shown.from)
		}
	}
	in := w.finding.input
	for _, place := range sortedPlaces(in.Bytes) {
		r := regions[place.Object]
		if r.symbol != "" && place.Offset >= r.shown.from && place.Offset < r.shown.to {
			fmt.Fprintf(&w.main, "  store i8 %d, ptr %s\n", int8(in.Bytes[place]), r.pointer(place.Offset, 0))
		}
	}

	f := w.copies[&w.run.side.Func.Global].Func()
	var args []string
	for i, param := range f.Params {
		var arg string
		if param.Type.IsPointer() {
			arg = regions[BufferKey(in.Pointers[i].Buffer)].pointer(in.Pointers[i].Offset, param.Type.Space)
		} else {
			arg, _ = spellConstant(param.Type, in.Args[i])
		}
		args = append(args, param.Type.String()+" "+passing(f.Attrs.OfParam(i))+arg)
	}
	call := fmt.Sprintf("call %s @%s(%s)", f.Result(), f.Name(), strings.Join(args, ", "))
	t := f.Result()
	if t.IsVoid() {
		fmt.Fprintf(&w.main, "  %s\n", call)
	} else {
		fmt.Fprintf(&w.globals, "@host.result = global %s zeroinitializer\n", t)
		fmt.Fprintf(&w.main, "  %%result = %s\n  store %s %%result, ptr @host.result\n", call, t)
		size := w.module.Layout().StoreSize(t)
		fmt.Fprintf(&w.main, "  call void @host.print(ptr %s, ptr @host.result, i64 %d)\n", w.label("result:"), size)
	}
	w.main.WriteString(shown)
}

// passing spells the attributes that a call must share with its callee.
func passing(attrs ir.AttrSet) string {
	var spelled string
	for _, a := range attrs {
		switch a.Kind {
		case ir.AttrByVal, ir.AttrSRet:
			spelled += fmt.Sprintf("%s(%s) ", a.Kind, a.Type)
		case ir.AttrZeroExt, ir.AttrSignExt:
			spelled += a.Kind.String() + " "
		}
	}
	return spelled
}

// spellConstant spells the first lanes as a constant of a type, and returns the others.
func spellConstant(t *ir.Type, lanes []term.Word) (spelled string, rest []term.Word) {
	switch {
	case t.IsPointer():
		return "null", lanes[1:]
	case t.IsInteger():
		return lanes[0].Signed(t.Bits).String(), lanes[1:]
	case t.IsFloat():
		return fmt.Sprintf("bitcast (i%d %s to %s)", t.Bits, lanes[0].Signed(t.Bits), t), lanes[1:]
	case !t.IsVector() && !t.IsAggregate():
		semantics.Stuck("the host has no values of type %s", t)
	}
	members := make([]string, t.NumMembers())
	for i := range members {
		member := t.Member(uint64(i))
		spelled, lanes = spellConstant(member, lanes)
		members[i] = member.String() + " " + spelled
	}
	form := [...]string{ir.VectorKind: "<%s>", ir.ArrayKind: "[%s]", ir.StructKind: "{%s}"}[t.Kind]
	if t.Packed {
		form = "<{%s}>"
	}
	return fmt.Sprintf(form, strings.Join(members, ", ")), lanes
}
