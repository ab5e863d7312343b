package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderEntry is an OpEntryPoint.
type shaderEntry struct {
	vulkan.Entry

	listed []uint32 // the ids of its interface
}

// findShaders gives each entry point a function of its own.
func (t *shaderReader) findShaders() {
	t.translated, t.kernelNames = slices.Clip(t.functions), map[string]bool{}
	for _, t.at = range t.entryPoints {
		model := spvbin.ExecutionModel(t.at.Operands[0])
		stage, known := vulkan.StageOf(model)
		if !known {
			diag.Bail(t.problem(diag.Unsupported, "the %s stage has no translation to LLVM IR", model).
				Hint("docs/reference/vulkan.md lists the stages"))
		}
		fn := t.entryFunction()
		if fn.isEntry {
			fn = &function{def: fn.def, end: fn.end, blocks: fn.blocks, copied: true}
			t.translated = append(t.translated, fn)
		}
		entry := &shaderEntry{Entry: vulkan.Entry{Stage: stage}}
		entry.Name, entry.listed = t.text(t.at.Operands[2:])
		fn.isEntry, fn.kernel = true, entry.Name
		for t.kernelNames[fn.kernel] { // entry points of different stages may have one name
			t.expand(uint64(len(fn.kernel)))
			fn.kernel += "." + stage.Name
		}
		t.kernelNames[fn.kernel], t.shaders[fn] = true, entry
	}
}

func (t *shaderReader) ownMode(f *ir.Func, d decoration) bool {
	switch spvbin.ExecutionMode(d.kind) {
	case spvbin.ExecutionModeLocalSize:
		t.sizes[f] = []*vulkan.Expr{vulkan.Number(d.words[0]), vulkan.Number(d.words[1]), vulkan.Number(d.words[2])}
	case spvbin.ExecutionModeLocalSizeId:
		t.sizes[f] = []*vulkan.Expr{t.exprOf(d.words[0], whole), t.exprOf(d.words[1], whole),
			t.exprOf(d.words[2], whole)}
	default:
		return false
	}
	return true
}

// describeShaderFunction gives an entry point the attributes that clang would.
func (t *shaderReader) describeShaderFunction(fn *function) {
	if fn.Func == nil {
		return
	}
	if fn.Intrinsic == "" {
		fn.Attrs = convergent(fn.Attrs)
	}
	entry := t.shaders[fn]
	if entry == nil {
		return
	}
	entry.Func = fn.Func
	fn.SetCallConv(ir.CCall)
	fn.SetMeta(nil)
	if entry.Stage.Bit&vulkan.Grouped != 0 {
		entry.GroupSize = t.groupSizeOf(fn)
	}
	for _, id := range entry.listed {
		t.expect(id, spvbin.OpVariable)
		v := t.entry(spvbin.ID(id)).value
		if v != nil && vulkan.Is(v.Type.Space, vulkan.Interface) {
			entry.Interface = append(entry.Interface, v.Global())
		}
	}
	entry.Describe()
}

func (t *shaderReader) groupSizeOf(fn *function) []*vulkan.Expr {
	size := t.groupSize
	if size == nil {
		size = t.sizes[fn.Func]
	}
	isNoSize := func(x *vulkan.Expr) bool { return !x.IsOpen() && x.Bits == 0 || x.Width != 32 }
	if size == nil || slices.ContainsFunc(size, isNoSize) {
		t.invalid("is an entry point with no work-group size")
	}
	return size
}

// keepInterfaces stops LLVM from dropping the inputs and outputs that no code uses. The next stage may expect them.
func (t *shaderReader) keepInterfaces() {
	var used []*ir.Value
	listed := map[*ir.Global]bool{}
	for _, fn := range t.translated {
		entry := t.shaders[fn]
		if entry != nil {
			for _, g := range entry.Interface {
				if !listed[g] {
					listed[g], used = true, append(used, t.retyped(&g.Value, t.m.PointerTo(t.m.I8, 0)))
				}
			}
		}
	}
	if used != nil && !t.verbatim {
		list := t.m.NewGlobal(ir.GlobalVar, "llvm.compiler.used", t.m.Array(used[0].Type, uint64(len(used))), 0)
		list.Init, list.Linkage, list.Section = t.m.Aggregate(list.Elem, used), ir.Appending, "llvm.metadata"
	}
}

// startingValue is an initializer that the IR cannot give its variable, so that entry points store it.
type startingValue struct {
	variable *ir.Global
	id       uint32
}

// translateShaderBody translates a function, and starts it with what the module has outside any function.
func (t *shaderReader) translateShaderBody(fn *function) {
	if fn.Func == nil || fn.blocks == 0 {
		return
	}
	t.prologue, t.computed = &ir.Block{}, map[uint32]*ir.Value{}
	t.translateBody(fn)
	entry := t.shaders[fn]
	if entry != nil {
		t.body = body{fn: fn, b: ir.NewBuilder(fn.Func)}
		t.at, t.b.Block, t.b.Pos = fn.def, t.prologue, fn.Pos
		t.storeStartingValues(entry)
		t.body = body{}
	}
	first := fn.Blocks[0]
	first.Insts = slices.Concat(t.prologue.Insts, first.Insts)
}

func (t *shaderReader) storeStartingValues(entry *shaderEntry) {
	for _, start := range t.started {
		g := start.variable
		t.expand(1)
		if g.Type.Space == ir.OutputSpace && !slices.Contains(entry.Interface, g) {
			continue
		}
		if g.Type.Space == ir.OutputSpace && entry.Stage.Bit&(vulkan.Control|vulkan.Mesh) != 0 {
			t.unsupported("an output that threads share, with an initial value other than zero,")
		}
		value := t.value(start.id)
		t.checkType(value, g.Elem)
		t.store(&g.Value, value, nil)
	}
}
