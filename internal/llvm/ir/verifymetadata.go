package ir

import (
	"math"
	"math/big"
	"slices"
)

func (v *verifier) checkNamed() {
	for _, named := range v.m.Named {
		for _, node := range named.Ops {
			v.checkNode(node, named.Name)
		}
	}
	const require, lastBehaviour = 3, 8
	seen := map[*Metadata]bool{}
	for _, flag := range v.m.NamedOps("llvm.module.flags") {
		behaviour, _ := flag.At(0).Uint()
		name := flag.At(1)
		if len(flag.Operands()) != 3 || behaviour-1 >= lastBehaviour || name == nil || name.Kind != MDString {
			v.fail("a module flag needs a merge behaviour from 1 to %d, a name and a value", lastBehaviour)
		}
		if behaviour != require {
			if seen[name] {
				v.fail("the module has the flag %q twice", name.Text())
			}
			seen[name] = true
		}
	}
}

// checkAttachments checks the metadata on an instruction or a global.
func (v *verifier) checkAttachments(x *Value) {
	for link, count := x.Meta(), 1; link != nil; link, count = link.older, count+1 {
		name, isNew := v.m.kinds.list[link.kind], link.node != nil && !v.seenNodes[link.node.ID]
		v.checkNode(link.node, name)
		if !x.IsInst() {
			continue
		}
		v.checkLimit("the number of an instruction's attachments", count, MaxAttachments)
		switch link.kind {
		case AttachRange:
			v.checkRanges(x, link.node.Operands())
		case AttachFPMath:
			if !holdsOnlyFloats(x.Type) || !isAccuracy(link.node) {
				v.fail("!fpmath needs one positive float, and a result of floating-point numbers")
			}
		case AttachAliasScope, AttachNoAlias:
			if isNew && slices.ContainsFunc(link.node.Ops, func(scope *Metadata) bool { return !isAliasScope(scope) }) {
				v.fail("!%s needs a list of scopes, each with an identity and a domain", name)
			}
		}
	}
}

func isAccuracy(node *Metadata) bool {
	if len(node.Operands()) != 1 || node.At(0) == nil {
		return false
	}
	c := node.At(0).Value()
	return c != nil && c.Op == ConstFloat && c.Type.Kind == FloatKind &&
		c.Bits()-1 < uint64(math.Float32bits(math.MaxFloat32))
}

func isAliasScope(scope *Metadata) bool {
	// A scope or a domain starts with itself or a string, and may end with a name.
	isIdentified := func(md *Metadata, length int) bool {
		ops := md.Operands()
		isString := func(i int) bool { return ops[i] != nil && ops[i].Kind == MDString }
		return (len(ops) == length || len(ops) == length+1 && isString(length)) && (ops[0] == md || isString(0))
	}
	return isIdentified(scope, 2) && isIdentified(scope.At(1), 1)
}

func (v *verifier) checkRanges(in *Value, bounds []*Metadata) {
	if in.Op != Load && !in.Op.IsCall() {
		v.fail("!range is for loads and calls, not for %s", in.Op)
	}
	if len(bounds) == 0 || len(bounds)%2 != 0 {
		v.fail("!range needs pairs of bounds, and has %d operands", len(bounds))
	}
	for i, bound := range bounds {
		if bound == nil || bound.Value() == nil || bound.Value().Op != ConstInt ||
			bound.Value().Type != in.Type.Scalar() {
			v.fail("the bounds in !range must be integers of the result's type, %s", in.Type.Scalar())
		}
		if i%2 == 1 && bound.Value() == bounds[i-1].Value() {
			v.fail("a pair of bounds in !range must differ")
		}
		if i%2 == 0 && i > 0 && !rises(bounds[i-2].Value(), bounds[i-1].Value(), bound.Value()) {
			v.fail("the intervals in !range must be in order, with a gap after each")
		}
	}
}

// rises reports whether each integer constant, taken as signed, is above the one before it.
func rises(numbers ...*Value) bool {
	var last *big.Int
	for _, c := range numbers {
		n := c.Big()
		n.SetBit(n, c.Type.Bits-1, n.Bit(c.Type.Bits-1)^1)
		if last != nil && n.Cmp(last) <= 0 {
			return false
		}
		last = n
	}
	return true
}

func (v *verifier) checkNode(node *Metadata, holder string) {
	if node == nil || node.Kind == MDString || node.Kind == MDValue {
		v.fail("!%s must refer to a metadata node", holder)
	}
	v.checkMetadata(node)
}

// checkMetadata checks the values in all the metadata that root reaches.
func (v *verifier) checkMetadata(root *Metadata) {
	if v.seenNodes[root.ID] {
		return
	}
	v.seenNodes[root.ID] = true
	queue := append(v.nodeQueue[:0], root)
	for len(queue) > 0 {
		md := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if md.Kind == MDValue {
			if md.Value() == nil || !md.Value().IsConstant() {
				v.fail("a metadata node holds a value that is not a constant")
			}
			v.checkConstant(md.Value(), 0)
		}
		if md.Kind > DIExpression {
			v.checkDebugNode(md)
		}
		for _, op := range md.Ops {
			if op != nil && !v.seenNodes[op.ID] {
				v.seenNodes[op.ID] = true
				queue = append(queue, op)
			}
		}
	}
	v.nodeQueue = queue
}

// checkMetadataOperand checks a call's metadata argument, which alone may wrap
// local values. Those need not dominate the call.
func (v *verifier) checkMetadataOperand(md *Metadata) {
	switch {
	case md == nil:
		v.fail("a metadata argument is missing")
	case md.Kind == DIArgList:
		for _, op := range md.Ops {
			if op == nil || op.Kind != MDValue {
				v.fail("!DIArgList may hold only values")
			}
			v.checkMetadataOperand(op)
		}
	case md.Kind == MDValue && md.Value() != nil && md.Value().IsLocal():
		v.local(md.Value())
	default:
		v.checkMetadata(md)
	}
}

// checkDebugNode checks what LLVM demands even of debug information that it discards.
func (v *verifier) checkDebugNode(md *Metadata) {
	const isDefinition = 1 << 3
	switch md.Kind {
	case DICompileUnit, DISubprogram:
		if !md.Distinct && (md.Kind == DICompileUnit || md.Int(FieldSPFlags)&isDefinition != 0) {
			v.fail("a !%s that is a definition must be distinct", md.Kind)
		}
	case DILocation:
		if md.Location().Scope == nil {
			v.fail("a !%s needs a scope", md.Kind)
		}
	case DILexicalBlock, DILexicalBlockFile, DILocalVariable, DILabel:
		if md.Ref(FieldScope) == nil {
			v.fail("a !%s needs a scope", md.Kind)
		}
	}
}
