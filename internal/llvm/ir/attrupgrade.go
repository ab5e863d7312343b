package ir

// Forerunner is an attribute that limited a function's use of memory before the memory attribute did.
type Forerunner struct {
	Kind   AttrKind
	Allows Memory
}

// Forerunners lists, narrowest first, those that limit the access and those that limit the place.
func Forerunners() [2][3]Forerunner {
	args, hidden := Memory(0).With(ArgMem, ReadWriteAccess), Memory(0).With(InaccessibleMem, ReadWriteAccess)
	return [2][3]Forerunner{
		{{AttrReadNone, 0}, {AttrReadOnly, Everywhere(ReadAccess)}, {AttrWriteOnly, Everywhere(WriteAccess)}},
		{{AttrArgMemOnly, args}, {AttrInaccessibleMemOnly, hidden}, {AttrInaccessibleMemOrArgMemOnly, args | hidden}},
	}
}

// Upgraded returns a function's or a value's attributes with memory and captures in place of their forerunners.
func (s AttrSet) Upgraded(ofFunc bool) AttrSet {
	if !ofFunc {
		if s.Has(AttrNoCapture) {
			return s.Without(AttrNoCapture).With(Attr{Kind: AttrCaptures})
		}
		return s
	}
	memory, rest := s.Memory(), s
	for _, group := range Forerunners() {
		for _, old := range group {
			if s.Has(old.Kind) {
				memory, rest = memory&old.Allows, rest.Without(old.Kind)
			}
		}
	}
	if len(rest) == len(s) {
		return s
	}
	return rest.With(Attr{Kind: AttrMemory, Int: uint64(memory)})
}
