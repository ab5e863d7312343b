package compare

import "github.com/llspv/llspv/internal/llvm/ir"

// noteDemands records the values of which a call says noundef. The call may count as pure, or vanish in
// the normal form, but it is undefined where it stands if one of them is poison.
func (g *graph) noteDemands(call *ir.Value, result *node) {
	for at := onResult; at < len(call.CallArgs()); at++ {
		if !saysNoUndef(call, at) {
			continue
		}
		value := result
		if at != onResult {
			value = g.operand(call.CallArgs()[at])
		}
		if value.role != constant || value.holdsUndefined() {
			g.current.demands = append(g.current.demands, demand{value, call})
		}
	}
}

func saysNoUndef(call *ir.Value, at int) bool {
	callee := call.Callee()
	if callee != nil && attributesAt(callee.Attrs, at).Has(ir.AttrNoUndef) {
		return true
	}
	return attributesAt(call.Attrs, at).Has(ir.AttrNoUndef)
}

// demand says that a value is not poison when its block runs.
type demand struct {
	value *node
	call  *ir.Value
}

// matchDemands requires that the original demands whatever the other does, in the same block.
func (m *matcher) matchDemands(a, b *block) {
	if len(b.demands) == 0 {
		return
	}
	inStep := len(a.demands) == len(b.demands)
	byHash := map[uint64]demand{}
	for _, d := range a.demands {
		byHash[d.value.hash] = d
	}
	for i, is := range b.demands {
		was, found := byHash[is.value.hash]
		if inStep && (!found || a.demands[i].value.hash == is.value.hash) {
			was, found = a.demands[i], true
		}
		if found {
			m.require(was.value, is.value, was.call, is.call)
		} else {
			m.at(nil, is.call).doubt(Attribute, "%s says noundef of a value that could be poison", is.call.Describe())
		}
	}
}
