package vulkan

import "github.com/llspv/llspv/internal/llvm/ir"

const shapeName = "spirv.shape"

// Form is what a [Shape] says of the innermost element of its type.
type Form string

// The forms. Plain says nothing.
const (
	Plain  Form = ""
	Signed Form = "signed" // an integer or a vector of them
	Matrix Form = "matrix" // the innermost array of vectors
	Struct Form = "struct"
	Block  Form = "block" // a struct with the decoration Block
)

// Shape is what an interface variable's LLVM type leaves out. An array has the shape of its element.
// Its node is the form and then, for each member of a struct, a pair of its shape and its decorations.
type Shape struct{ node *ir.Metadata }

// ShapedMember describes one member of a struct.
type ShapedMember struct {
	Shape       Shape
	Decorations *ir.Metadata // a list, or nil
}

// NewShape returns a shape.
func NewShape(m *ir.Module, form Form, members ...ShapedMember) Shape {
	ops := []*ir.Metadata{m.MDString(string(form))}
	for _, member := range members {
		ops = append(ops, m.Tuple(member.Shape.node, member.Decorations))
	}
	return Shape{m.Tuple(ops...)}
}

// ShapeOf returns the shape of a variable.
func ShapeOf(m *ir.Module, variable *ir.Value) Shape {
	return Shape{m.AttachedNamed(variable, shapeName)}
}

// Attach makes s the shape of a variable that has none.
func (s Shape) Attach(m *ir.Module, variable *ir.Value) {
	if s.node != nil {
		m.Attach(variable, m.AttachKind(shapeName), s.node)
	}
}

// Form returns what the shape says.
func (s Shape) Form() Form { return Form(s.node.At(0).Text()) }

// Member describes member i of a struct.
func (s Shape) Member(i int) ShapedMember {
	pair := s.node.At(1 + i)
	return ShapedMember{Shape{pair.At(0)}, pair.At(1)}
}

// Innermost returns what is left of t once all arrays are taken off.
func Innermost(t *ir.Type) *ir.Type {
	for ElementOf(t) != nil {
		t = ElementOf(t)
	}
	return t
}
