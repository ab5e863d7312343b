package emit

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// mode is an execution mode with its operands.
type mode struct {
	mode     spvbin.ExecutionMode
	operands []word
}

// repeats reports whether m says again what an earlier mode has settled. Of two hints, the first counts.
func (m mode) repeats(earlier mode) bool {
	if m.mode != earlier.mode {
		return false
	}
	switch m.mode {
	case spvbin.ExecutionModeLocalSizeHint, spvbin.ExecutionModeVecTypeHint:
		return true
	default:
		return slices.Equal(m.operands, earlier.operands)
	}
}

func (e *emitter) putMode(entry word, m mode) {
	e.NeedEnum(spvbin.KindExecutionMode, word(m.mode))
	if m.mode == spvbin.ExecutionModeLocalSize && slices.Contains(m.operands, 0) {
		e.refuse("give an unused dimension the size 1", "the work-group size has a dimension of 0")
	}
	if m.mode == spvbin.ExecutionModeNamedMaximumRegistersINTEL {
		e.NeedEnum(spvbin.KindNamedMaximumNumberOfRegisters, m.operands[0])
	}
	op := spvbin.OpExecutionMode
	params := spvbin.KindExecutionMode.Enumerant(word(m.mode)).Operands
	if len(params) > 0 && params[0].Kind.Category() == spvbin.CategoryID {
		op = spvbin.OpExecutionModeId
	}
	e.Define(&e.Modes, op, entry, word(m.mode), m.operands)
}

// putDemandedModes gives each entry point the mode that SPV_KHR_poison_freeze demands of all in a module that uses it.
func (e *emitter) putDemandedModes() {
	const demanded = spvbin.ExecutionModeArithmeticPoisonKHR
	if !slices.Contains(e.Capabilities, spvbin.CapabilityPoisonFreezeKHR) {
		return
	}
	hasIt := map[word]bool{}
	for rest := e.Modes; len(rest) > 0; rest = rest[rest[0]>>16:] {
		if rest[2] == word(demanded) {
			hasIt[rest[1]] = true
		}
	}
	for _, entry := range e.entries {
		if !hasIt[entry.id] {
			e.putMode(entry.id, mode{mode: demanded})
		}
	}
}

// declaredModes returns the modes that !spirv.ExecutionMode and the lists of constructors and destructors give.
func (e *emitter) declaredModes() map[*ir.Func][]mode {
	modes := map[*ir.Func][]mode{}
	for _, node := range e.m.NamedOps("spirv.ExecutionMode") {
		if node.At(0) == nil {
			continue // its function was deleted
		}
		if node.At(0).Value() == nil || node.At(0).Value().StripCasts().Func() == nil {
			e.malformed("a function")
		}
		f := node.At(0).Value().StripCasts().Func()
		e.Pos = f.Pos
		number := e.literal(node.At(1))
		m := mode{spvbin.ExecutionMode(number), e.enumerantOperands(spvbin.KindExecutionMode, number, node.Ops[2:])}
		if e.Allowed(spvbin.KindExecutionMode, number) {
			modes[f] = append(modes[f], m)
		} else {
			e.dropOrRefuse(f.Pos, spvbin.KindExecutionMode, number)
		}
	}
	e.Pos = 0
	for _, row := range kernel.Structors {
		e.structors(modes, row.Variable, row.Mode)
	}
	return modes
}

// structors marks the kernels that run when the module is loaded or unloaded.
func (e *emitter) structors(modes map[*ir.Func][]mode, name string, when spvbin.ExecutionMode) {
	list := e.m.Lookup(name)
	if list == nil || list.Init == nil {
		return
	}
	e.Pos = list.Pos
	for _, entry := range list.Init.Args {
		if len(entry.Args) < 2 || entry.Args[1].IsZero() {
			continue
		}
		f := entry.Args[1].StripCasts().Func() // only a kernel's modes are written
		modes[f] = append(modes[f], mode{mode: when})
	}
}

// attachedModes returns the modes that a kernel's own metadata gives. A work-group size may leave out its last dimensions.
func (e *emitter) attachedModes(f *ir.Func) []mode {
	var modes []mode
	for _, row := range kernel.SizeModes {
		node := e.m.AttachedNamed(&f.Value, row.Attachment)
		if node == nil {
			continue
		}
		if !e.Allowed(spvbin.KindExecutionMode, word(row.Mode)) {
			e.dropOrRefuse(f.Pos, spvbin.KindExecutionMode, word(row.Mode))
			continue
		}
		operands := slices.Repeat([]word{1}, len(spvbin.KindExecutionMode.Enumerant(word(row.Mode)).Operands))
		for i := range min(len(operands), len(node.Operands())) {
			operands[i] = e.literal(node.At(i))
		}
		modes = append(modes, e.subgroupMode(mode{row.Mode, operands}))
	}
	hint := e.m.AttachedNamed(&f.Value, "vec_type_hint").At(0)
	if hint != nil && hint.Value() != nil {
		code, ok := kernel.VectorHint(e.m, hint.Value().Type)
		if ok {
			modes = append(modes, mode{spvbin.ExecutionModeVecTypeHint, []word{code}})
		}
	}
	return modes
}

// subgroupMode turns a required size of -1 into the device's primary size, where SPV_INTEL_subgroup_requirements can say so.
func (e *emitter) subgroupMode(m mode) mode {
	const primary = 0
	if m.mode == spvbin.ExecutionModeSubgroupSize && m.operands[0] == math.MaxUint32 &&
		e.env.Allows(spvbin.ExtINTELSubgroupRequirements) {
		return mode{spvbin.ExecutionModeNamedSubgroupSizeINTEL, []word{primary}}
	}
	return m
}
