package ir

import "strings"

func (v *verifier) checkCall(in *Value, at localFacts) {
	signature := in.Elem
	v.needPointer(in, in.Args[0])
	if signature == nil || signature.Kind != FuncKind {
		v.fail("%s has no function type", in.Describe())
	}
	v.checkBundles(in)
	args := in.CallArgs()
	n := len(signature.Fields)
	if len(args) < n || len(args) > n && !signature.Variadic {
		v.fail("%s passes %d arguments to a function of type %s", in.Describe(), len(args), signature)
	}
	v.needResult(in, signature.Elem)
	callee := in.Callee()
	intrinsic := callee != nil && callee.Intrinsic != ""
	for i, arg := range args {
		switch {
		case i < len(signature.Fields) && !Same(arg.Type, signature.Fields[i]):
			v.fail("argument %d of %s has type %s, not %s", i+1, in.Describe(), arg.Type, signature.Fields[i])
		case arg.Op == MetadataValue && !intrinsic:
			v.fail("%s passes metadata, which only an intrinsic can take", in.Describe())
		case arg.IsConstant():
			v.needAddress(arg)
		}
	}
	if callee == nil || signature != callee.Elem || signature.Variadic {
		v.checkAttrList(in.Attrs, in.Type, args)
	} else if facts := &v.constants[callee.ID]; facts.attrs != in.Attrs {
		v.checkAttrList(in.Attrs, in.Type, args)
		facts.attrs = in.Attrs
	}
	if (intrinsic || in.Args[0].Op == InlineAsm) && !Same(in.Args[0].Elem, signature) {
		v.fail("%s has type %s, but the callee has type %s", in.Describe(), signature, in.Args[0].Elem)
	}
	if intrinsic {
		v.checkIntrinsicCall(callee, args)
	} else {
		asm := in.Args[0].Asm()
		if asm != nil {
			v.checkConstraints(in, asm, len(args))
		}
	}
	if in.Flags.Has(MustTail) {
		rest := v.f.Blocks[at.block].Insts[at.place+1:]
		for rest[0].Op == BitCast || rest[0].Intrinsic().IsDebug() && rest[0].Op == Call {
			rest = rest[1:]
		}
		if rest[0].Op != Ret {
			v.fail("a musttail call must be followed by ret")
		}
	}
}

func (v *verifier) checkBundles(in *Value) {
	left := len(in.Args) - 1
	for in.Op != Call && in.Args[left].Op == Label {
		left--
	}
	for _, bundle := range in.Bundles() {
		left -= bundle.Len
		if left < 0 || bundle.Len < 0 {
			v.fail("the bundle %q of %s lacks operands", bundle.Tag, in.Describe())
		}
	}
}

// checkConstraints checks that inline assembly has a constraint for each result and each argument, in that order.
func (v *verifier) checkConstraints(in *Value, asm *Asm, wantArgs int) {
	results, args, outputsEnded, clobbered := 0, 0, false, false
	for c := range asm.Entries() {
		output := c.starts("=")
		if strings.Trim(string(c), "=*&~!") == "" || strings.Count(string(c), "{") > strings.Count(string(c), "}") ||
			output && outputsEnded || clobbered && !c.starts("~") {
			v.fail("the constraint %q of inline assembly is malformed or out of order", c)
		}
		outputsEnded, clobbered = !output, c.starts("~")
		if c.IsArgument() {
			if c.IsIndirect() != in.Attrs.OfParam(args).Has(AttrElementType) {
				v.fail("argument %d of inline assembly needs an elementtype just if its constraint, %q, is indirect",
					args+1, c)
			}
			args++
		} else if output {
			results++
		}
	}
	t := in.Type
	fits := results == 0 && t.IsVoid() || results == 1 && t.Kind != StructKind ||
		results > 1 && len(t.Fields) == results
	if !fits || args != wantArgs {
		v.fail("the constraints %q are for %d results and %d arguments, which do not fit %s", asm.Constraints, results,
			args, in.Elem)
	}
}
