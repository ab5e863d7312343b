package emit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/lossless"
	"github.com/llspv/llspv/spvbin"
)

// Tracer follows each instruction and label through a translation, for the lossless notes.
//
// Passes hand an instruction's Pos on to what they make of it. So each gets
// a Pos of its own, past the end of the input, and errors get the real one back.
type Tracer struct {
	original *ir.Module // a second reading of the input, which no pass changes
	first    diag.Pos
	real     []diag.Pos // by Pos, from first
	origins  []origin
}

// origin says what an instruction of the code section came from.
type origin struct {
	at  int
	pos diag.Pos
}

// StartTrace returns nil unless the options ask for notes.
func StartTrace(ctx context.Context, input []byte, m *ir.Module, env *target.Env) *Tracer {
	if !env.Lossless {
		return nil
	}
	original, err := irfile.Read(ctx, input)
	diag.Check(err)
	t := &Tracer{original: original, first: diag.At(len(input) + 1)}
	mark := func(v, twin *ir.Value) {
		t.real = append(t.real, v.Pos)
		v.Pos = t.first + diag.Pos(len(t.real)-1)
		twin.Pos = v.Pos
	}
	for i, f := range m.Funcs {
		for j, block := range f.Blocks {
			twin := original.Funcs[i].Blocks[j]
			mark(&block.Value, &twin.Value)
			for k, in := range block.Insts {
				mark(in, twin.Insts[k])
			}
		}
	}
	return t
}

func (t *Tracer) restorePlace(e *diag.Error) {
	if t != nil && e.Pos >= t.first {
		e.Pos = t.real[e.Pos-t.first]
	}
}

// Follow runs a translation, and then gives its error and its warnings their places in the input.
func (t *Tracer) Follow(warnings *diag.Warnings, translate func()) (err error) {
	defer func() {
		e, ok := errors.AsType[*diag.Error](err)
		if ok {
			t.restorePlace(e)
		}
		for _, w := range *warnings {
			t.restorePlace(w)
		}
	}()
	defer diag.Catch(&err)
	translate()
	return nil
}

// traceOrigin records where the next instruction of the code section comes from.
func (e *emitter) traceOrigin(op spvbin.Op) {
	pos := e.Pos
	if op == spvbin.OpLabel && e.block != nil {
		pos = e.block.Pos
	}
	e.tracer.origins = append(e.tracer.origins, origin{len(e.Code), pos})
}

// addNotes puts the notes in the module that the emitter has made.
func (e *emitter) addNotes(out *spvbin.Module) error {
	t, codeStart := e.tracer, len(out.Words)-len(e.Code)
	unnamed := map[int32]*ir.Global{}
	for g := range e.m.Globals() {
		if g.Name() == "" {
			unnamed[g.ID] = g // both readings give a global the same ID
		}
	}
	return lossless.Add(e.ctx, out, t.original, lossless.Trace{
		SymbolOf: func(original *ir.Global) spvbin.ID {
			g := cmp.Or(e.m.Lookup(original.Name()), unnamed[original.ID])
			switch {
			case g == nil:
				return 0
			case g.Op == ir.Function:
				return spvbin.ID(e.symbols[g.ID].function)
			default:
				return spvbin.ID(*ir.ByID(&e.constants, g.ID))
			}
		},
		OriginOf: func(at int) diag.Pos {
			i, found := slices.BinarySearchFunc(t.origins, at-codeStart, func(o origin, at int) int {
				return o.at - at
			})
			if found {
				return t.origins[i].pos
			}
			return 0
		},
	})
}
