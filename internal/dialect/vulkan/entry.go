package vulkan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// How IR describes an entry point.
const (
	StageAttribute   = "hlsl.shader"
	ThreadsAttribute = "hlsl.numthreads"

	// ModesName is named metadata with a node for each mode: the function, the mode and its operands.
	ModesName = "spirv.ExecutionMode"

	nameAttribute        = "spirv.entry"      // the name that the host knows, where that is not the function's
	openThreadsAttribute = "spirv.numthreads" // three expressions, which override ThreadsAttribute
	interfaceName        = "spirv.interface"
)

// Entry is an entry point.
type Entry struct {
	Func  *ir.Func
	Name  string
	Stage Stage

	// GroupSize has three expressions in a stage with work-groups, and is nil in any other.
	GroupSize []*Expr
	// Modes are the others, without the operands that are not numbers.
	Modes []Mode
	// Interface lists inputs, outputs and payloads that stay even if no code uses them.
	Interface []*ir.Global
}

// IsEntry reports whether f is an entry point.
func IsEntry(f *ir.Func) bool {
	_, staged := f.Attrs.OfFunc().Lookup(StageAttribute)
	return (staged || f.CallConv() == ir.SPIRKernel) && !f.IsDeclaration()
}

// IsForLinker reports whether a module has no entry point, so that no driver gets it as it is.
func IsForLinker(m *ir.Module) bool { return !slices.ContainsFunc(m.Funcs, IsEntry) }

// IsLibrary reports whether a module may import and export functions.
func IsLibrary(m *ir.Module) bool { return strings.Contains(m.Triple, "-library") || IsForLinker(m) }

// Entries returns the module's entry points. It fails by diag.Bail.
func Entries(m *ir.Module) []*Entry {
	var entries []*Entry
	byFunc := map[*ir.Func]*Entry{}
	for _, f := range m.Funcs {
		if IsEntry(f) {
			byFunc[f] = readEntry(f)
			entries = append(entries, byFunc[f])
		}
	}
	for _, node := range m.NamedOps(ModesName) {
		if node.At(0) == nil || node.At(0).Value() == nil {
			continue
		}
		entry := byFunc[node.At(0).Value().StripCasts().Func()]
		words := numbersOf(node.Ops[1:])
		if entry != nil && len(words) > 0 {
			entry.Modes = append(entry.Modes, Mode{spvbin.ExecutionMode(words[0]), words[1:]})
		}
	}
	return entries
}

// numbersOf returns the numbers at the start of a list.
func numbersOf(nodes []*ir.Metadata) (words []uint32) {
	for _, node := range nodes {
		n, ok := node.Uint()
		if !ok {
			break
		}
		words = append(words, uint32(n))
	}
	return words
}

func readEntry(f *ir.Func) *Entry {
	name, _ := f.Attrs.OfFunc().Lookup(nameAttribute)
	stageName, _ := f.Attrs.OfFunc().Lookup(StageAttribute)
	stage, known := StageNamed(cmp.Or(stageName, "compute"))
	if !known {
		diag.Bail(diag.Errorf(f.Pos, diag.Unsupported, "Vulkan has no %s stage", stageName).In(f.Name()).
			Hint("docs/reference/vulkan.md lists the values of %q", StageAttribute))
	}
	entry := &Entry{Func: f, Name: cmp.Or(name, f.Name()), Stage: stage, Interface: InterfaceOf(f)}
	if stage.Bit&Grouped != 0 {
		entry.GroupSize = groupSize(f)
	}
	return entry
}

// InterfaceOf returns the variables that an entry point lists.
func InterfaceOf(f *ir.Func) (listed []*ir.Global) {
	for _, node := range f.Module.AttachedNamed(&f.Value, interfaceName).Operands() {
		if node != nil && node.Value() != nil && node.Value().Op == ir.GlobalVar {
			listed = append(listed, node.Value().Global())
		}
	}
	return listed
}

func groupSize(f *ir.Func) []*Expr {
	text, open := f.Attrs.OfFunc().Lookup(openThreadsAttribute)
	if !open {
		text, _ = f.Attrs.OfFunc().Lookup(ThreadsAttribute)
	}
	size, ok := ParseExprs(strings.ReplaceAll(text, " ", ""))
	if !ok {
		size = nil
		for _, n := range numbersOf(f.Module.AttachedNamed(&f.Value, "reqd_work_group_size").Operands()) {
			size = append(size, Number(n))
		}
	}
	isNoSize := func(x *Expr) bool { return x.Width != 32 || x.Op == spvbin.OpConstant && x.Bits == 0 }
	if len(size) != 3 || slices.ContainsFunc(size, isNoSize) {
		diag.Bail(diag.Errorf(f.Pos, diag.Invalid, "the entry point has no valid work-group size").In(f.Name()).
			Hint("give it [numthreads(x, y, z)], which is the attribute %q=\"x,y,z\"", ThreadsAttribute))
	}
	return size
}

// Describe gives the entry point's function the attributes and the metadata that say all but its modes.
func (e *Entry) Describe() {
	f, m := e.Func, e.Func.Module
	f.Attrs = f.Attrs.Clone(0)
	set := func(key, value string) {
		f.Attrs.Fn = f.Attrs.Fn.With(ir.Attr{Kind: ir.AttrString, Key: key, Val: value})
	}
	set(StageAttribute, e.Stage.Name)
	if e.Name != f.Name() {
		set(nameAttribute, e.Name)
	}
	size := e.GroupSize
	if size != nil {
		set(ThreadsAttribute, fmt.Sprintf("%s,%s,%s", usualSize(size[0]), usualSize(size[1]), usualSize(size[2])))
	}
	if slices.ContainsFunc(e.GroupSize, (*Expr).IsOpen) {
		set(openThreadsAttribute, FormatExprs(e.GroupSize))
	}
	var listed []*ir.Metadata
	for _, g := range e.Interface {
		listed = append(listed, m.MDValue(&g.Value))
	}
	if listed != nil {
		m.Attach(&f.Value, m.AttachKind(interfaceName), m.Tuple(listed...))
	}
}

// usualSize is what ThreadsAttribute says of a dimension: the number, the default, or else 1.
func usualSize(x *Expr) string { return strconv.FormatUint(max(x.Bits, 1), 10) }

// HasMode reports whether the entry point has an execution mode.
func (e *Entry) HasMode(kind spvbin.ExecutionMode) bool {
	return slices.ContainsFunc(e.Modes, func(m Mode) bool { return m.Kind == kind })
}

// AddMode gives the entry point an execution mode, in the IR too, unless it has that already.
func (e *Entry) AddMode(kind spvbin.ExecutionMode, operands ...uint32) {
	if slices.ContainsFunc(e.Modes, func(m Mode) bool { return m.Kind == kind && slices.Equal(m.Operands, operands) }) {
		return
	}
	m := e.Func.Module
	e.Modes = append(e.Modes, Mode{kind, operands})
	ops := []*ir.Metadata{m.MDValue(&e.Func.Value), m.MDInt32(int(kind))}
	for _, operand := range operands {
		ops = append(ops, m.MDInt32(int(operand)))
	}
	m.AddNamed(ModesName, m.Tuple(ops...))
}
