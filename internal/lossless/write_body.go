package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// fields says which parts of an instruction or label its entry holds. The common ones fit the first byte.
type fields uint16

const (
	hasFlags fields = 1 << iota
	hasType
	hasElem
	hasOperands
	hasAttributes
	hasAttachments
	isLabel
	hasPlace // it does not claim the next run, or that run's last result is not its value
	hasOp
	hasLocation
	hasName
	hasAlign
	hasRest
	allFields = 1<<iota - 1
)

// The sorts of operand, in the low bits of its number.
const (
	draftOperand = iota
	localOperand
	constantOperand
	metadataOperand // 0 for a wrapped operand, 1 for a list of them, or 1 + the number that nodeRef gives
	operandSorts
)

// bodyWriter writes the note on one function.
type bodyWriter struct {
	*encoder
	writer

	b       *body // nil if the function became no function
	entries []*ir.Value
	numbers []int // by value ID: the number of a parameter or entry
	claims  []int // by entry: its run, or none
	results []int // by entry: which instruction of its run gives its value, or none
	draft   draft
}

func (e *encoder) functionNote(f *ir.Func, place int) []byte {
	w := &bodyWriter{encoder: e, numbers: make([]int, f.NumValues())}
	for _, block := range f.Blocks {
		w.entries = append(append(w.entries, &block.Value), block.Insts...)
	}
	for i, v := range slices.Concat(f.Params, w.entries) {
		w.numbers[v.ID] = i
	}
	w.claims, w.results = slices.Repeat([]int{none}, len(w.entries)), slices.Repeat([]int{none}, len(w.entries))
	if place > 0 {
		w.b = e.newBody(place-1, w.findRuns(e.symbols[place-1]))
		w.bind(len(f.Params))
		w.bits(w.isRigid())
		put(&w.writer, len(w.b.runs))
		for i := range w.b.runs {
			put(&w.writer, w.b.runs[i].length)
			w.check(w.b.digestRun(&w.b.runs[i]), runCheck)
		}
	}
	for i, param := range f.Params {
		named := place > 0 && e.nameOf(w.b.symbol.params[i].Operands[1]) == param.Name()
		w.bits(named)
		if !named {
			w.texts(param.Name())
		}
	}
	put(&w.writer, len(w.entries))
	next := 0
	for i := range w.entries {
		w.putEntry(i, next)
		if w.claims[i] != none {
			next = w.claims[i] + 1
		}
	}
	return w.writer
}

// findRuns groups instructions by their origin. An entry claims the last of its runs.
func (w *bodyWriter) findRuns(s *symbol) []run {
	entryAt := make(map[diag.Pos]int, len(w.entries))
	for i, v := range w.entries {
		entryAt[v.Pos] = i
	}
	var runs []run
	var current diag.Pos
	for _, at := range s.body {
		origin := w.trace.OriginOf(int(at))
		if runs == nil || origin != 0 && origin != current {
			current, runs = origin, append(runs, run{number: len(runs), entry: none})
			entry, ok := entryAt[origin]
			if ok {
				w.claims[entry] = len(runs) - 1
			}
		}
		runs[len(runs)-1].length++
	}
	for entry, claimed := range w.claims {
		if claimed != none {
			runs[claimed].entry = entry
		}
	}
	return runs
}

// bind finds, for each entry, the result that is its value: the only one that other runs use, if it has the entry's type.
func (w *bodyWriter) bind(params int) {
	const several = -2
	b := w.b
	leaving := slices.Repeat([]int{none}, len(b.runs))
	b.eachUse(func(_, place int) {
		switch from := b.runAt[place]; {
		case b.instAt(place).Op == spvbin.OpLabel:
		case leaving[from] == none:
			leaving[from] = place
		case leaving[from] != place:
			leaving[from] = several
		}
	})
	for i, r := range b.runs {
		if r.entry == none || leaving[i] == several {
			continue
		}
		v, place := w.entries[r.entry], leaving[i]
		if v.Op == ir.Label {
			place = r.start
		} else if place == none {
			place = r.start + r.length - 1
		}
		if w.standsFor(b.instAt(place), v) {
			w.results[r.entry], b.bound[place] = place-r.start, int32(params+r.entry)
		}
	}
}

func (w *bodyWriter) standsFor(in spvbin.Inst, v *ir.Value) bool {
	if v.Op == ir.Label || in.Op == spvbin.OpLabel {
		return v.Op == ir.Label && in.Op == spvbin.OpLabel
	}
	if !in.Op.Info().HasType() {
		return false
	}
	typ := w.def(in.Operands[0])
	switch typ.Op {
	case spvbin.OpTypeVoid, spvbin.OpTypeBool, spvbin.OpTypeInt, spvbin.OpTypeFloat, spvbin.OpTypeVector:
		return w.typeOf(in.Operands[0]) == v.Type
	case spvbin.OpTypeStruct, spvbin.OpTypeArray:
		return v.Type.IsAggregate()
	default:
		return v.Type.IsPointer() || v.Type.Kind == ir.TargetKind
	}
}

// isRigid reports whether the translation added control flow or effects that belong to no one instruction. Then no run can be translated alone.
func (w *bodyWriter) isRigid() bool {
	for _, r := range w.b.runs {
		for place := r.start; place < r.start+r.length; place++ {
			op := w.b.instAt(place).Op
			switch {
			case r.entry == none && !isAddressing(op):
				return true
			case r.entry == none:
			case w.entries[r.entry].Op == ir.Label && (r.length > 1 || op != spvbin.OpLabel):
				return true
			case w.entries[r.entry].Op.IsTerminator() && op == spvbin.OpLabel:
				return true
			}
		}
	}
	return false
}

func isAddressing(op spvbin.Op) bool {
	switch op {
	case spvbin.OpVariable, spvbin.OpUntypedVariableKHR, spvbin.OpBitcast, spvbin.OpPtrCastToGeneric,
		spvbin.OpConvertPtrToU,
		spvbin.OpPtrAccessChain, spvbin.OpInBoundsPtrAccessChain:
		return true
	default:
		return false
	}
}

func (w *bodyWriter) putEntry(i, next int) {
	v, d := w.entries[i], &w.draft
	var claimed *run
	if w.claims[i] != none {
		claimed = &w.b.runs[w.claims[i]]
	}
	w.draftOf(w.b, claimed, d)
	has := w.fieldsOf(v)
	if w.claims[i] != next || w.results[i] != lastResult(w.b, claimed) {
		has |= hasPlace
	}
	out := &w.writer
	put(out, has)
	if has&hasPlace != 0 {
		out.bits(claimed != nil)
		if claimed != nil {
			out.signed(w.claims[i] - next)
			put(out, 1+w.results[i])
		}
	}
	w.putFields(v, has)
}

// lastResult returns the place in a run of its last instruction if that has a result, and else none.
func lastResult(b *body, r *run) int {
	if r == nil || r.length == 0 || index.Result(b.instAt(r.start+r.length-1)) == 0 {
		return none
	}
	return r.length - 1
}

// usualFor returns the function type and the convention that a call has unless its entry says otherwise.
func usualFor(v *ir.Value) (*ir.Type, ir.CallConv) {
	if len(v.Args) > 0 && v.Callee() != nil {
		return v.Callee().Elem, v.Callee().CallConv()
	}
	return nil, 0
}

func (w *bodyWriter) fieldsOf(v *ir.Value) fields {
	d := &w.draft
	if v.Op == ir.Label {
		return isLabel | when(v.Name() != d.name, hasName)
	}
	elem, convention := usualFor(v)
	sameOperands := slices.EqualFunc(v.Args, d.operands, func(arg *ir.Value, o operand) bool {
		return w.operandFor(arg) == o
	})
	return when(v.Flags != 0, hasFlags) | when(v.Type != d.typ, hasType) | when(v.Elem != elem,
		hasElem) | when(!sameOperands, hasOperands) |
		when(v.Attrs != nil, hasAttributes) | when(v.Meta() != nil,
		hasAttachments) | when(v.Op != d.op || v.Pred != d.pred, hasOp) |
		when(v.Loc != nil, hasLocation) | when(v.Name() != d.name, hasName) | when(v.Align != d.align, hasAlign) |
		when(v.RMW() != 0 || v.Order() != 0 || v.FailOrder() != 0 || v.Scope() != 0 || v.CallConv() != convention ||
			v.Bundles() != nil, hasRest)
}

func when(condition bool, f fields) fields {
	if condition {
		return f
	}
	return 0
}

func (w *bodyWriter) putFields(v *ir.Value, has fields) {
	out := &w.writer
	for field := fields(1); field <= has; field <<= 1 {
		switch has & field {
		case hasFlags:
			put(out, v.Flags)
		case hasType:
			put(out, w.typeRef(v.Type))
		case hasElem:
			put(out, w.optionalType(v.Elem))
		case hasOperands:
			put(out, len(v.Args))
			for i, arg := range v.Args {
				w.putOperand(w.numbers[v.ID], i, arg)
			}
		case hasAttributes:
			put(out, w.attributesRef(v.Attrs))
		case hasAttachments:
			w.putAttachments(out, v)
		case hasOp:
			out.op(v.Op)
			put(out, v.Pred)
		case hasLocation:
			put(out, w.nodeRef(v.Loc))
		case hasName:
			out.texts(v.Name())
		case hasAlign:
			put(out, v.Align)
		case hasRest:
			put(out, int(v.RMW()), int(v.Order()), int(v.FailOrder()), int(v.Scope()), int(v.CallConv()),
				len(v.Bundles()))
			for _, bundle := range v.Bundles() {
				out.texts(bundle.Tag)
				put(out, bundle.Len)
			}
		}
	}
}

func (w *bodyWriter) operandFor(arg *ir.Value) operand {
	if arg.IsLocal() {
		return operand{local: 1 + w.numbers[arg.ID]}
	}
	return operand{value: arg}
}

// nearby is how far from its own place an operand is sought in the draft.
const nearby = 4

func (w *bodyWriter) putOperand(user, place int, arg *ir.Value) {
	out, drafted := &w.writer, w.draft.operands
	from := min(max(place-nearby, 0), len(drafted))
	at := slices.Index(drafted[from:min(place+nearby, len(drafted))], w.operandFor(arg))
	md := arg.Metadata()
	switch {
	case at >= 0:
		put(out, (from+at)*operandSorts+draftOperand)
	case arg.IsLocal():
		distance := user - w.numbers[arg.ID]
		put(out, (distance<<1^distance>>63)*operandSorts+localOperand)
	case md == nil:
		put(out, w.constantRef(arg)*operandSorts+constantOperand)
	case md.Kind == ir.MDValue:
		put(out, metadataOperand)
		w.putOperand(user, 0, md.Value())
	case md.Kind == ir.DIArgList:
		put(out, operandSorts+metadataOperand, len(md.Ops))
		for _, op := range md.Ops {
			w.putOperand(user, 0, op.Value())
		}
	default:
		put(out, (1+w.nodeRef(md))*operandSorts+metadataOperand)
	}
}
