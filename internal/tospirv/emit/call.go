package emit

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

func (e *functionWriter) call(in *ir.Value) {
	callee := in.Callee()
	op, ok := spvop.Resolve(callee)
	if ok {
		e.builtinCall(in, op)
		return
	}
	write := e.callWriterOf(callee)
	if write != nil {
		write(e, in)
		return
	}
	if callee != nil && callee.Intrinsic != "" && !e.env.Passes(callee.Name()) {
		e.refuseIntrinsic(callee)
	}
	for _, bundle := range in.Bundles() {
		if bundle.Tag != "convergencectrl" {
			e.refuseInstruction(in, "remove the bundle",
				"has the operand bundle \""+bundle.Tag+"\", which has no SPIR-V form")
		}
	}
	switch {
	case in.Args[0].Op == ir.InlineAsm:
		e.asmCall(in)
	case callee == nil || !ir.Same(callee.Elem, in.Elem):
		e.symbols[e.f.ID].fusing |= strictSum // the callee is unknown
		e.indirectCall(in)
	default:
		if in.Elem.Variadic {
			e.typeID(in.Elem) // refuses it
		}
		e.symbols[callee.ID].called = true
		e.args = e.appendArguments(append(e.args[:0], e.functionID(callee)), in)
		e.result(in, spvbin.OpFunctionCall, e.args...)
	}
}

func (e *functionWriter) appendArguments(operands []word, call *ir.Value) []word {
	for i := range call.CallArgs() {
		operands = append(operands, e.argument(call, i))
	}
	return operands
}

// coreIntrinsicWriter returns what translates an intrinsic that the passes leave and that needs no extension, or nil.
func coreIntrinsicWriter(intrinsic ir.Intrinsic) callWriter {
	switch intrinsic {
	case "llvm.memcpy", "llvm.memcpy.inline":
		return (*functionWriter).copyMemory
	case "llvm.lifetime.start", "llvm.lifetime.end":
		return (*functionWriter).lifetime
	case "llvm.var.annotation", "llvm.ptr.annotation", "llvm.annotation":
		return (*functionWriter).annotation
	case "llvm.experimental.noalias.scope.decl":
		return writeNothing // the scopes are declared where they are used
	case "llvm.structured.gep":
		return (*functionWriter).structuredGEP
	}
	if intrinsic.IsDebug() {
		return writeNothing
	}
	return nil
}

func (e *functionWriter) refuseIntrinsic(callee *ir.Func) {
	if callee.Intrinsic == "llvm.stacksave" || callee.Intrinsic == "llvm.stackrestore" {
		e.refuseDynamicStack(string(callee.Intrinsic))
	}
	diag.Bail(diag.New(e.Pos, diagnostic.UnknownIntrinsic, "the intrinsic %s has no translation", callee.Name()).
		With(diag.Facts{Subject: callee.Name()}).
		Hint("if the driver knows it, pass --spirv-allow-unknown-intrinsics=%s", callee.Intrinsic))
}
