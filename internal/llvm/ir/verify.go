package ir

import (
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/diag"
)

// Verify reports the first place where m breaks the rules of LLVM IR, in time
// linear in its size. Where releases disagree, it takes the more lenient rule.
// It ignores pointee hints, and leaves debug information unchecked, since LLVM
// also accepts a module in which that is broken.
func Verify(m *Module) (err error) {
	defer diag.Catch(&err)
	v := verifier{m: m, constants: make([]constantFacts, m.NumConstants()), seenNodes: make([]bool, m.NumMetadata())}
	if _, err := ParseLayout(m.DataLayout); err != nil {
		v.fail("%v", err)
	}
	v.checkTypes()
	v.checkGlobals()
	v.at = nil
	for _, named := range m.Named {
		for _, node := range named.Ops {
			v.checkNode(node, named.Name)
		}
	}
	m.Layout() // made now, so that the workers only read it
	runs := m.Runs()
	InParallel(len(runs), func(i int) {
		own := verifier{m: m, types: v.types, constants: v.constants, seenNodes: v.seenNodes}
		if len(runs) > 1 {
			own.constants, own.seenNodes = slices.Clone(v.constants), slices.Clone(v.seenNodes)
		}
		for _, f := range runs[i] {
			if len(f.Blocks) > 0 {
				own.checkBody(f)
			}
		}
	})
	return nil
}

type verifier struct {
	m  *Module
	f  *Func  // whose body is being checked
	at *Value // the instruction or global that an error points to

	types     []typeFacts     // by type ID
	constants []constantFacts // by constant ID
	seenNodes []bool          // by metadata ID
	nodeQueue []*Metadata
	owners    map[*Block]*Func // made when a blockaddress needs it
	switches  int32            // how many have been checked

	locals []localFacts // by value ID in f
	graph  *Graph       // of f, made when first needed
	edges  []edgeFacts  // by index in f.Blocks
}

func (v *verifier) fail(format string, args ...any) {
	v.bail(diag.Errorf(0, diag.Invalid, format, args...).
		Hint("this is not valid LLVM IR; correct it, or report it to the makers of the tool that wrote it"))
}

func (v *verifier) bail(e *diag.Error) {
	if v.at != nil && e.Pos == 0 {
		e.Pos = v.at.Pos
	}
	if v.f != nil {
		e.In(v.f.Name)
	}
	diag.Bail(e)
}

// spell names a value in a message.
func spell(x *Value) string {
	switch {
	case x.IsGlobal():
		return "@" + x.Name
	case x.Name != "":
		return "%" + x.Name
	case x.Op == ConstInt:
		return strconv.FormatInt(x.Signed(), 10)
	case x.Op == Label:
		return "an unnamed block"
	case x.IsInst():
		return "the result of " + x.Describe()
	}
	return "the " + x.Describe()
}

// checkAttachments checks the metadata on an instruction or a global.
func (v *verifier) checkAttachments(x *Value) {
	for link, count := x.Meta, 1; link != nil; link, count = link.older, count+1 {
		if x.IsInst() {
			v.checkLimit("the number of an instruction's attachments", count, MaxAttachments)
		}
		v.checkNode(link.node, v.m.kinds.list[link.kind])
		if link.kind == AttachRange && x.IsInst() {
			v.checkRangeNode(x, link.node)
		}
	}
}

func (v *verifier) checkRangeNode(in *Value, node *Metadata) {
	bounds := node.Operands()
	if len(bounds) == 0 || len(bounds)%2 != 0 {
		v.fail("!range needs pairs of bounds, and has %d operands", len(bounds))
	}
	for _, bound := range bounds {
		if bound == nil || bound.Value == nil || bound.Value.Op != ConstInt || bound.Value.Type != in.Type.Scalar() {
			v.fail("the bounds in !range must be integers of the result's type, %s", in.Type.Scalar())
		}
	}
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
			if md.Value == nil || !md.Value.IsConstant() {
				v.fail("a metadata node holds a value that is not a constant")
			}
			v.checkConstant(md.Value, 0)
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
	case md.Kind == MDValue && md.Value != nil && md.Value.IsLocal():
		v.local(md.Value)
	default:
		v.checkMetadata(md)
	}
}
