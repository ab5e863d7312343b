package text

import (
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
)

func (w *printer) debugNode(md *ir.Metadata) {
	w.char('!')
	w.str(md.Kind.String())
	w.char('(')
	schema, written := md.Kind.Schema(), 0
	for i := range schema {
		spec := &schema[i]
		if spec.Use == ir.Optional && isDefault(md, spec) || ir.Release(spec.Since) > w.target {
			continue
		}
		w.comma(written)
		w.str(spec.Field.String())
		w.str(": ")
		w.field(md, spec)
		written++
	}
	w.char(')')
}

func isDefault(md *ir.Metadata, spec *ir.FieldSpec) bool {
	switch class := spec.Class; {
	case class == ir.ListClass:
		return len(md.Ops) == int(spec.Op)
	case class.InOps() && md.Ops[spec.Op] != nil:
		return class == ir.StringClass && md.Ops[spec.Op].Text() == ""
	case spec.Field == ir.FieldVirtualIndex && md.Int(ir.FieldSPFlags)&spVirtuality != 0:
		return false
	default:
		return !class.InInts() || md.IntAt(spec) == spec.Default
	}
}

func (w *printer) field(md *ir.Metadata, spec *ir.FieldSpec) {
	switch class := spec.Class; {
	case class == ir.StringClass || class == ir.SourceClass:
		w.quoted(md.Ops[spec.Op].Text())
	case class == ir.ListClass:
		w.metadataList("{", md.Ops[spec.Op:], '}')
	case class == ir.WideClass:
		w.out = md.Big(spec.Field).Append(w.out, 10)
	case class == ir.BoundClass:
		w.bound(md, spec.Field)
	case class == ir.RefClass || class == ir.SizeClass && md.Ops[spec.Op] != nil:
		w.metadataRef(md.Ops[spec.Op])
	default:
		w.numberField(class, md.IntAt(spec))
	}
}

func (w *printer) bound(md *ir.Metadata, field ir.Field) {
	ref := md.Ref(field)
	n, ok := md.Bound(field)
	if ok && md.Kind != ir.DISubrangeType {
		w.int(n)
	} else if md.Kind == ir.DIGenericSubrange && ref.Kind == ir.DIExpression && len(ref.Ints) == 2 &&
		ref.Ints[0] == opConsts {
		w.int(int64(ref.Ints[1]))
	} else {
		w.metadataRef(ref)
	}
}

func (w *printer) numberField(class ir.FieldClass, n uint64) {
	switch class {
	case ir.UintClass, ir.SizeClass:
		w.uint(n)
	case ir.IntClass:
		w.int(int64(n))
	case ir.BoolClass:
		w.out = strconv.AppendBool(w.out, n != 0)
	case ir.FlagsClass, ir.SPFlagsClass:
		w.debugFlags(&enumerations[class], n)
	default:
		w.enumerant(&enumerations[class], n)
	}
}

func (w *printer) enumerant(family *enumeration, n uint64) {
	name := family.nameOf(n, w.target)
	if name != "" {
		w.str(family.prefix)
		w.str(name)
	} else {
		w.uint(n)
	}
}

func (w *printer) debugFlags(family *enumeration, flags uint64) {
	left := flags
	for _, flag := range family.names {
		mask := uint64(flag.value)
		if left&mask == mask && ir.Release(flag.since) <= w.target {
			w.strIf(left != flags, " | ")
			w.str(family.prefix)
			w.str(flag.name)
			left &^= mask
		}
	}
	if left != 0 || flags == 0 {
		w.strIf(left != flags, " | ")
		w.uint(left)
	}
}

func (w *printer) debugExpression(elements []uint64) {
	w.str("!DIExpression(")
	for i := 0; i < len(elements); {
		op, end := elements[i], min(i+1+ir.ExpressionOperands(elements[i]), len(elements))
		w.comma(i)
		w.enumerant(&operations, op)
		for at, n := range elements[i+1 : end] {
			w.comma(1)
			if op == opConvert && at == 1 {
				w.enumerant(&enumerations[ir.EncodingClass], n)
			} else {
				w.uint(n)
			}
		}
		i = end
	}
	w.char(')')
}
