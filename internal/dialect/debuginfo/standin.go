package debuginfo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// A note is the OpName of a debug instruction. Tools renumber ids and do not look
// into names, so a note gives its instruction a label by which other notes name it:
//
//	llspv.debug.1 LABEL                     only the label
//	llspv.debug.1 LABEL %OTHER              it stands for the instruction OTHER
//	llspv.debug.1 LABEL OPCODE OPERAND...   it stands for this instruction
//
// docs/internals/formats.md lists the forms of an operand.
const notePrefix = "llspv.debug.1 "

// writeNotes names each stand-in written since the last call, and what their notes refer to.
func (w *Writer) writeNotes() {
	var named []*inst
	for i := 0; i < len(w.unnoted); i++ {
		in := w.unnoted[i]
		note := strconv.AppendUint([]byte(notePrefix), uint64(in.id), 10)
		spell := func(o operand) {
			if o.inst != nil {
				if w.emitAll(o.inst) == 0 {
					o = none()
				} else {
					named = append(named, o.inst)
				}
			}
			note = o.appendTo(append(note, ' '))
		}
		if in.alias != nil {
			spell(ref(in.alias))
		} else {
			note = strconv.AppendUint(append(note, ' '), uint64(in.op), 10)
			for at, s := range layoutOf(in.op).slots {
				o := in.args[at]
				if o.present() && o == in.written.get(s.field) && w.hasSlot(in.written, s.field) {
					note = append(note, " ="...)
				} else {
					spell(o)
				}
			}
			for _, o := range in.list {
				spell(o)
			}
		}
		if len(note) < longestText-4 {
			in.named = true
			w.out.Name(in.id, string(note))
		}
	}
	w.unnoted = w.unnoted[:0]
	for _, in := range named {
		if !in.named {
			in.named = true
			w.out.Name(in.id, notePrefix+strconv.FormatUint(uint64(in.id), 10))
		}
	}
}

func (w *Writer) hasSlot(in *inst, field ir.Field) bool {
	return layoutOf(in.op).slots[in.slot(field)].in(w.dialect)
}

func (o operand) appendTo(note []byte) []byte {
	switch c := o.value; {
	case o.kind == isAbsent:
		return append(note, '-')
	case o.kind == isNumber:
		return strconv.AppendUint(note, o.n, 10)
	case o.kind == isText:
		return strconv.AppendQuote(note, o.text)
	case o.kind == isInst:
		return strconv.AppendUint(append(note, '%'), uint64(o.inst.id), 10)
	case c == nil:
	case c.IsGlobal():
		return strconv.AppendQuote(append(note, '@'), c.Name())
	case c.Op == ir.ConstZero:
		return strconv.AppendUint(append(note, 'p'), uint64(c.Type.Space), 10)
	case c.Op == ir.ConstInt || c.Op == ir.ConstFloat:
		note = strconv.AppendUint(append(note, 'i'), uint64(c.Type.Bits), 10)
		return strconv.AppendUint(append(note, ':'), c.Bits(), 10)
	}
	return append(note, '_')
}

// readNotes puts back what stand-ins stand for. Labels that clash, as after spirv-link, leave the stand-ins as they are.
func (r *Reader) readNotes() {
	for _, in := range r.insts {
		label, _, _ := strings.Cut(in.note, " ")
		if label != "" {
			if r.labels[label] != nil {
				clear(r.labels)
				r.lose("what the notes of linked modules would restore")
				return
			}
			r.labels[label] = in
		}
	}
	if len(r.labels) == 0 {
		return
	}
	for _, in := range r.insts {
		r.applyNote(in)
	}
	for _, in := range r.insts {
		for _, operands := range [...][]operand{in.args, in.list} {
			for i, o := range operands {
				if o.inst != nil && o.inst.alias != nil {
					operands[i].inst = o.inst.alias
				}
			}
		}
	}
	r.insts = slices.DeleteFunc(r.insts, func(in *inst) bool { return in.alias != nil })
}

func (r *Reader) noteOn(id uint32) string {
	note, ok := strings.CutPrefix(r.in.Name(id), notePrefix)
	if ok {
		return note
	}
	return ""
}

// applyNote ignores a note that it cannot follow to the end, such as one that names what an optimiser removed.
func (r *Reader) applyNote(in *inst) {
	_, rest, _ := strings.Cut(in.note, " ")
	if rest == "" {
		return
	}
	head, rest, ok := r.cutOperand(rest)
	in.alias = head.inst
	if !ok || head.kind != isNumber || head.n >= uint64(len(layouts)) {
		return
	}
	out := newInst(spvbin.DebugOp(head.n))
	for at, s := range layoutOf(out.op).slots {
		after, same := strings.CutPrefix(rest, "=")
		if same {
			out.args[at], rest = in.get(s.field), strings.TrimPrefix(after, " ")
			continue
		}
		out.args[at], rest, ok = r.cutOperand(rest)
		if !ok {
			return
		}
	}
	for rest != "" {
		var o operand
		o, rest, ok = r.cutOperand(rest)
		if !ok {
			return
		}
		out.list = append(out.list, o)
	}
	in.op, in.args, in.list, in.restored = out.op, out.args, out.list, true
}

func (r *Reader) cutOperand(note string) (o operand, rest string, ok bool) {
	unmarked, isGlobal := strings.CutPrefix(note, "@")
	quoted, err := strconv.QuotedPrefix(unmarked)
	if err == nil {
		s, err := strconv.Unquote(quoted)
		o = text(s)
		if isGlobal {
			o = value(r.globalNamed(s))
		}
		return o, strings.TrimPrefix(unmarked[len(quoted):], " "), err == nil
	}
	token, rest, _ := strings.Cut(note, " ")
	switch {
	case token == "":
		return o, rest, false
	case token == "-":
		return o, rest, true
	case token == "_":
		return none(), rest, true
	case token[0] == '%':
		return ref(r.labels[token[1:]]), rest, r.labels[token[1:]] != nil
	case token[0] == 'p':
		space, err := strconv.ParseUint(token[1:], 10, 8)
		return value(r.m.Zero(r.m.PointerTo(r.m.I8, ir.AddrSpace(space)))), rest, err == nil
	case token[0] == 'i':
		width, digits, _ := strings.Cut(token[1:], ":")
		bits, _ := strconv.Atoi(width)
		n, err := strconv.ParseUint(digits, 10, 64)
		return value(r.m.Number(r.m.IntType(min(max(bits, 1), 64)), n)), rest, err == nil
	}
	n, err := strconv.ParseUint(token, 10, 64)
	return number(n), rest, err == nil
}

func (r *Reader) globalNamed(name string) *ir.Value {
	g := r.m.Lookup(name)
	if g != nil && ir.IntrinsicOf(name) == "" {
		return &g.Value
	}
	return nil
}
