package bitcode

import "github.com/llspv/llspv/internal/llvm/ir"

// surveyBodies numbers all that the bodies mention of the module's tables, in the order of the functions. Each body
// can then be written apart from the others.
func (w *writer) surveyBodies() {
	news := make([][]*ir.Value, len(w.defined))
	w.m.InParallel(w.defined, w.costOfBody, func(*ir.Module) func(int) {
		s := w.newSieve()
		return func(i int) { news[i] = s.sift(w.defined[i]) }
	})
	for i, f := range w.defined {
		for _, param := range f.Params {
			w.addType(param.Type)
		}
		for _, in := range news[i] {
			w.pos = in.Pos
			w.surveyInst(in)
		}
	}
}

func (w *writer) costOfBody(i int) int { return w.defined[i].NumValues() }

func (w *writer) surveyInst(in *ir.Value) {
	w.addTypesOf(in)
	w.attrsNumber(in.Attrs)
	for _, bundle := range in.Bundles() {
		w.bundleTags.of(bundle.Tag)
	}
	w.collectInst(in)
}

// addTypesOf numbers the types of an instruction or a constant, and of the constants in it.
func (w *writer) addTypesOf(v *ir.Value) {
	w.addType(v.Type)
	if v.Elem != nil {
		w.addType(v.Elem)
	}
	for _, arg := range w.operandsOf(v) {
		if arg.IsConstant() && !arg.IsGlobal() && firstTime(&w.surveyed, arg.ID) {
			w.addTypesOf(arg)
		}
	}
}

func firstTime(seen *[]bool, id int32) bool {
	was := ir.ByID(seen, id)
	isFirst := !*was
	*was = true
	return isFirst
}

// sieve finds the few instructions that the survey must see. It passes over one whose every part it has met
// before, so what the survey does is the same however the functions are shared among sieves.
type sieve struct {
	types, constants, nodes, kinds []bool // by ID: it has been met
	numberedLists                  map[*ir.AttrList]uint64
	isNew                          bool // the current instruction has a part that had not
}

func (w *writer) newSieve() *sieve {
	return &sieve{
		types: make([]bool, len(w.m.Types())), constants: make([]bool, w.m.NumConstants()),
		nodes: make([]bool, w.m.NumMetadata()), kinds: make([]bool, len(w.usedKinds)),
		numberedLists: w.listNumbers,
	}
}

func (s *sieve) sift(f *ir.Func) (news []*ir.Value) {
	for _, block := range f.Blocks {
		for _, in := range block.Insts {
			s.isNew = false
			s.meetInst(in)
			if s.isNew {
				news = append(news, in)
			}
		}
	}
	return news
}

func (s *sieve) meet(met []bool, id int32) {
	if !met[id] {
		met[id], s.isNew = true, true
	}
}

func (s *sieve) meetInst(in *ir.Value) {
	s.meet(s.types, in.Type.ID)
	if in.Elem != nil {
		s.meet(s.types, in.Elem.ID)
	}
	for _, arg := range in.Args {
		switch {
		case arg.IsLocal() || arg.IsGlobal():
		case arg.Op == ir.MetadataValue:
			s.isNew = true
		case arg.Op < ir.ConstAggregate: // it has no parts
			s.meet(s.types, arg.Type.ID)
		default:
			s.meet(s.constants, arg.ID)
		}
	}
	if in.Loc != nil {
		for _, op := range in.Loc.Ops {
			if op != nil {
				s.meet(s.nodes, op.ID)
			}
		}
	}
	if in.Meta() != nil {
		for kind, md := range in.Attachments() {
			s.meet(s.kinds, int32(kind))
			s.meet(s.nodes, md.ID)
		}
	}
	if in.Op.IsCall() {
		s.meetCall(in)
	}
}

func (s *sieve) meetCall(call *ir.Value) {
	if call.Attrs != nil {
		_, isNumbered := s.numberedLists[call.Attrs]
		s.isNew = s.isNew || !isNumbered
	}
	s.isNew = s.isNew || call.Bundles() != nil
}

// checkSurveyed guards the tables that the writers of bodies share.
func (w *writer) checkSurveyed() {
	if w.inBodies {
		panic("a body mentions what the survey did not")
	}
}
