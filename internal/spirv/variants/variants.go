// Package variants specializes a module that uses SPV_INTEL_function_variants.
//
// [Specialize] decides each condition for one device, drops what is conditional
// on a false one, and leaves a module that no longer needs the extension.
package variants

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// Device is what a module is specialized for. An empty field matches anything, and only the lists have more than one number.
type Device struct {
	Category, Family, Architecture, Target []uint32
	Features, Capabilities                 []uint32
}

type specializer struct {
	Device

	in      spvbin.Inst
	truth   map[uint32]bool // of each condition
	decided map[uint32]bool // the conditions that depend on the device
	dropped map[uint32]bool
	exports map[string]bool
	words   []uint32
}

// Specialize returns the module for one device. It does not change the indexed one.
func Specialize(x *index.Index, device Device) (_ *spvbin.Module, err error) {
	defer diag.Catch(&err)
	m := x.Module
	s := &specializer{Device: device, truth: map[uint32]bool{}, decided: map[uint32]bool{}, dropped: map[uint32]bool{}}
	s.exports = map[string]bool{}
	for s.in = range m.Insts() {
		s.evaluate()
	}
	for s.in = range m.Insts() {
		words := s.in.Operands
		if s.isCondition() && !s.holds(words[2]) {
			s.dropped[words[0]] = true
		}
	}
	kept := s.keep(m)
	for _, s.in = range kept {
		s.write()
	}
	return &spvbin.Module{Version: m.Version, Generator: m.Generator, Bound: m.Bound, Words: s.words}, nil
}

func (s *specializer) invalid(problem string) { diag.Bail(index.Invalid(s.in, "%s", problem)) }

func (s *specializer) isCondition() bool {
	words := s.in.Operands
	return s.in.Op == spvbin.OpDecorate && len(words) == 3 &&
		spvbin.Decoration(words[1]) == spvbin.DecorationConditionalINTEL
}

func (s *specializer) holds(condition uint32) bool {
	truth, known := s.truth[condition]
	if !known {
		s.invalid("has a condition that the device does not decide")
	}
	return truth
}

// evaluate records the truth of an instruction that is a condition.
func (s *specializer) evaluate() {
	op, words := s.in.Op, s.in.Operands
	var truth bool
	switch op {
	case spvbin.OpConstantTrue, spvbin.OpConstantFalse, spvbin.OpSpecConstantTrue, spvbin.OpSpecConstantFalse:
		s.truth[words[1]] = op == spvbin.OpConstantTrue || op == spvbin.OpSpecConstantTrue
		return
	case spvbin.OpSpecConstantTargetINTEL:
		truth = hasAll(s.Target, words[2:3]) && hasAll(s.Features, words[3:])
	case spvbin.OpSpecConstantCapabilitiesINTEL:
		truth = hasAll(s.Capabilities, words[2:])
	case spvbin.OpSpecConstantArchitectureINTEL:
		truth = hasAll(s.Category, words[2:3]) && hasAll(s.Family, words[3:4]) &&
			(len(s.Architecture) == 0 || s.compare(spvbin.Op(words[4]), s.Architecture[0], words[5]))
	case spvbin.OpSpecConstantOp:
		s.combine(words[1], spvbin.Op(words[2]), words[3:])
		return
	default:
		return
	}
	s.truth[words[1]], s.decided[words[1]] = truth, true
}

func hasAll(device, wanted []uint32) bool {
	return len(device) == 0 || !slices.ContainsFunc(wanted, func(n uint32) bool { return !slices.Contains(device, n) })
}

func (s *specializer) compare(op spvbin.Op, x, y uint32) bool {
	switch op {
	case spvbin.OpIEqual:
		return x == y
	case spvbin.OpINotEqual:
		return x != y
	case spvbin.OpULessThan:
		return x < y
	case spvbin.OpULessThanEqual:
		return x <= y
	case spvbin.OpUGreaterThan:
		return x > y
	case spvbin.OpUGreaterThanEqual:
		return x >= y
	default:
		s.invalid("cannot compare architectures by " + op.String())
		return false
	}
}

// combine evaluates a logical operation on conditions.
func (s *specializer) combine(id uint32, op spvbin.Op, operands []uint32) {
	if len(operands) == 0 || slices.ContainsFunc(operands,
		func(id uint32) bool { _, known := s.truth[id]; return !known }) {
		return
	}
	x, y := s.truth[operands[0]], s.truth[operands[len(operands)-1]]
	switch op {
	case spvbin.OpLogicalNot:
		s.truth[id] = !x
	case spvbin.OpLogicalAnd:
		s.truth[id] = x && y
	case spvbin.OpLogicalOr:
		s.truth[id] = x || y
	case spvbin.OpLogicalEqual:
		s.truth[id] = x == y
	case spvbin.OpLogicalNotEqual:
		s.truth[id] = x != y
	default:
		return
	}
	s.decided[id] = !slices.ContainsFunc(operands, func(id uint32) bool { return !s.decided[id] })
}

// keep returns the instructions that define nothing dropped, and drops all that is in a dropped function.
func (s *specializer) keep(m *spvbin.Module) (kept []spvbin.Inst) {
	skipping := false
	for in := range m.Insts() {
		result := index.Result(in)
		skipping = skipping || in.Op == spvbin.OpFunction && s.dropped[result]
		switch {
		case skipping && result != 0:
			s.dropped[result] = true
		case skipping:
			skipping = in.Op != spvbin.OpFunctionEnd
		case !s.dropped[result]:
			kept = append(kept, in)
		}
	}
	return kept
}

func (s *specializer) put(op spvbin.Op, operands ...uint32) {
	s.words = append(append(s.words, uint32(1+len(operands))<<16|uint32(op)), operands...)
}

func (s *specializer) write() {
	switch op, words := s.in.Op, s.in.Operands; op {
	case spvbin.OpConditionalCapabilityINTEL:
		s.putIf(spvbin.OpCapability)
	case spvbin.OpConditionalExtensionINTEL:
		s.putIf(spvbin.OpExtension)
	case spvbin.OpConditionalEntryPointINTEL:
		s.putIf(spvbin.OpEntryPoint)
	case spvbin.OpConditionalCopyObjectINTEL:
		for pair := range slices.Chunk(words[2:], 2) {
			if len(pair) == 2 && s.holds(pair[0]) {
				s.put(spvbin.OpCopyObject, words[0], words[1], pair[1])
				return
			}
		}
		s.invalid("has no variant for this device")
	default:
		if op.Info().HasType() && s.decided[words[1]] {
			s.putTruth(words[0], words[1])
		} else if !s.isObsolete() {
			s.put(op, words...)
		}
	}
}

func (s *specializer) putIf(op spvbin.Op) {
	words := s.in.Operands
	if s.holds(words[0]) {
		s.put(op, words[1:]...)
	}
}

func (s *specializer) putTruth(typeID, id uint32) {
	if s.truth[id] {
		s.put(spvbin.OpConstantTrue, typeID, id)
	} else {
		s.put(spvbin.OpConstantFalse, typeID, id)
	}
}

// isObsolete reports whether an instruction declares the extension, or describes what was dropped.
func (s *specializer) isObsolete() bool {
	switch words := s.in.Operands; s.in.Op {
	case spvbin.OpCapability:
		return spvbin.Capability(words[0]) == spvbin.CapabilitySpecConditionalINTEL ||
			spvbin.Capability(words[0]) == spvbin.CapabilityFunctionVariantsINTEL
	case spvbin.OpExtension:
		name, _ := spvbin.String(words)
		return name == spvbin.ExtINTELFunctionVariants.String()
	case spvbin.OpName, spvbin.OpMemberName, spvbin.OpDecorate, spvbin.OpDecorateId, spvbin.OpDecorateString,
		spvbin.OpMemberDecorate, spvbin.OpMemberDecorateString, spvbin.OpExecutionMode, spvbin.OpExecutionModeId:
		return s.dropped[words[0]] || s.isCondition() || s.isLaterExport()
	default:
		return false
	}
}

// isLaterExport reports whether a decoration exports a name again. A device that
// is described only in part can match several variants, and the first wins.
func (s *specializer) isLaterExport() bool {
	words := s.in.Operands
	if s.in.Op != spvbin.OpDecorate || spvbin.Decoration(words[1]) != spvbin.DecorationLinkageAttributes ||
		spvbin.LinkageType(words[len(words)-1]) != spvbin.LinkageTypeExport {
		return false
	}
	name, _ := spvbin.String(words[2:])
	taken := s.exports[name]
	s.exports[name] = true
	return taken
}
