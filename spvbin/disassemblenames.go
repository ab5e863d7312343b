package spvbin

import (
	"cmp"
	"strconv"
	"strings"
)

// longestDerivedName keeps the names of a long chain of types from growing with it.
const longestDerivedName = 512

func decimal(n uint32) string { return strconv.FormatUint(uint64(n), 10) }

func (d *disassembler) nameOf(id uint32) string {
	name, ok := d.names[id]
	if ok {
		return name
	}
	return decimal(id)
}

// noteName names the ID that an instruction describes or defines, as spirv-dis would.
func (d *disassembler) noteName(in Inst) {
	switch ops := in.Operands; {
	case len(ops) == 0:
	case in.Op == OpName:
		name, _ := String(ops[1:])
		d.setName(ops[0], cmp.Or(name, "_"))
	case in.Op == OpDecorate && len(ops) == 3 && Decoration(ops[1]) == DecorationBuiltIn:
		d.setName(ops[0], builtInName(BuiltIn(ops[2])))
	case (in.Op == OpConstantTrue || in.Op == OpConstantFalse) && len(ops) == 2:
		d.setName(ops[1], strconv.FormatBool(in.Op == OpConstantTrue))
	case in.Op == OpConstant && len(ops) > 2:
		value := string(appendNumber(nil, ops[2:], d.numbers[ops[0]]))
		d.setName(ops[1], d.nameOf(ops[0])+"_"+strings.ReplaceAll(value, "-", "n"))
	default:
		name := d.typeName(in.Op, ops)
		if len(name) <= longestDerivedName {
			d.setName(ops[0], name)
		}
	}
}

// setName gives an ID its first name, made legal and unique. A name of digits alone would be taken for an ID's number.
func (d *disassembler) setName(id uint32, wanted string) {
	_, named := d.names[id]
	if named || strings.Trim(wanted, "0123456789") == "" {
		return
	}
	legal := []byte(wanted)
	for i, c := range legal {
		letter := c | 0x20
		if (letter < 'a' || letter > 'z') && (c < '0' || c > '9') {
			legal[i] = '_'
		}
	}
	base := string(legal)
	name := base
	for _, used := d.taken[name]; used; _, used = d.taken[name] {
		name = base + "_" + strconv.Itoa(d.taken[base])
		d.taken[base]++
	}
	d.taken[name], d.names[id] = 0, name
}

func builtInName(b BuiltIn) string {
	name := KindBuiltIn.Format(uint32(b))
	switch {
	case b <= BuiltInLocalInvocationIndex || b == BuiltInVertexIndex || b == BuiltInInstanceIndex:
		return "gl_" + strings.NewReplacer("Id", "ID", "Workgroup", "WorkGroup").Replace(name)
	case b <= BuiltInSubgroupLocalInvocationId:
		return name
	}
	return ""
}

// typeName returns the name of the type that an instruction declares, or "".
func (d *disassembler) typeName(op Op, ops []uint32) string {
	operand := func(i int) uint32 {
		if i < len(ops) {
			return ops[i]
		}
		return 0
	}
	switch op {
	case OpTypeVoid, OpTypeBool:
		return strings.ToLower(strings.TrimPrefix(op.Info().Name, "Type"))
	case OpTypeEvent, OpTypeDeviceEvent, OpTypeReserveId, OpTypeQueue, OpTypePipeStorage, OpTypeNamedBarrier:
		return strings.TrimPrefix(op.Info().Name, "Type")
	case OpTypeInt, OpTypeFloat:
		return d.numbers[ops[0]].name()
	case OpTypeVector:
		return "v" + decimal(operand(2)) + d.nameOf(operand(1))
	case OpTypeMatrix:
		return "mat" + decimal(operand(2)) + d.nameOf(operand(1))
	case OpTypeArray:
		return "_arr_" + d.nameOf(operand(1)) + "_" + d.nameOf(operand(2))
	case OpTypeRuntimeArray:
		return "_runtimearr_" + d.nameOf(operand(1))
	case OpTypePointer:
		return "_ptr_" + KindStorageClass.Format(operand(1)) + "_" + d.nameOf(operand(2))
	case OpTypeUntypedPointerKHR:
		return "_ptr_" + KindStorageClass.Format(operand(1))
	case OpTypePipe:
		return "Pipe" + KindAccessQualifier.Format(operand(1))
	case OpTypeOpaque:
		name, _ := String(ops[1:])
		return "Opaque_" + name
	case OpTypeStruct:
		return "_struct_" + decimal(ops[0])
	default:
		return ""
	}
}

func (t numberType) name() string {
	var name string
	switch {
	case t.float && t.fraction == 0:
		return "fp" + decimal(t.bits)
	case t.float:
		return [...]string{"half", "float", "double"}[t.bits/32]
	case t.bits == 8:
		name = "char"
	case t.bits == 16:
		name = "short"
	case t.bits == 32:
		name = "int"
	case t.bits == 64:
		name = "long"
	case t.signed:
		name = "i" + decimal(t.bits)
	default:
		name = decimal(t.bits)
	}
	if t.signed {
		return name
	}
	return "u" + name
}
