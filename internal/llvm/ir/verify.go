package ir

import (
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/base/diag"
)

// Verify reports the first place where m breaks the rules of LLVM IR, in time
// linear in its size. Where releases disagree, it takes the more lenient rule.
// It ignores pointee hints. Of debug information it checks only what LLVM's
// parser does, since LLVM accepts a module in which the rest is broken.
func Verify(m *Module) (err error) {
	defer diag.Catch(&err)
	v := verifier{m: m, constants: make([]constantFacts, m.NumConstants()), seenNodes: make([]bool, m.NumMetadata())}
	_, err = ParseLayout(m.DataLayout)
	if err != nil {
		v.fail("%v", err)
	}
	v.checkTypes()
	v.checkGlobals()
	v.at = nil
	v.checkNamed()
	isFirst := true
	m.EachInParallel(func(view *Module) func(*Func) {
		own := verifier{m: view, types: v.types, constants: v.constants, seenNodes: v.seenNodes}
		if !isFirst {
			own.constants, own.seenNodes = slices.Clone(v.constants), slices.Clone(v.seenNodes)
		}
		isFirst = false
		return own.checkBody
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

	locals   []localFacts // by value ID in f
	graph    Graph        // made when first needed
	hasGraph bool         // it is f's
	edges    []edgeFacts  // by index in f.Blocks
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
		e.In(v.f.Name())
	}
	diag.Bail(e)
}

// spell names a value in a message.
func spell(x *Value) string {
	switch {
	case x.IsGlobal():
		return x.Describe()
	case x.Name() != "":
		return "%" + x.Name()
	case x.Op == ConstInt:
		return strconv.FormatInt(x.Signed(), 10)
	case x.Op == Label:
		return "an unnamed block"
	case x.IsInst():
		return "the result of " + x.Describe()
	}
	return "the " + x.Describe()
}
