package builtin

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

func allRows() []*row {
	var all []*row
	for f := range numFamilies {
		for i := range f.rows() {
			all = append(all, &f.rows()[i])
		}
	}
	return all
}

func TestRowsAreWellFormed(t *testing.T) {
	for _, r := range allRows() {
		sig := parseSignature(r.sig)
		for _, s := range append(sig.params, sig.result) {
			if s.form == handleForm && s.handle == nil {
				t.Errorf("%s: %q has an unknown word", r.name, r.sig)
			}
		}
		if r.name != "" && !slices.Contains(rowsNamed(r.name), r) ||
			r.traits&alias == 0 && !slices.Contains(rowsOf(r.op), r) {
			t.Errorf("%s %s is hidden by a row of an earlier family", r.name, r.sig)
		}
		count := len(r.operands)
		if r.operands == nil {
			count = len(sig.params)
		}
		if r.lower == nil && r.name != "" && !spvop.Takes(r.op.Info(), count) {
			t.Errorf("%s: %s cannot have %d operands", r.name, r.op, count)
		}
	}
}

// oddTypes has types that builtins take, and some that none does.
func oddTypes(m *ir.Module) []*ir.Type {
	image := m.TargetType("spirv.Image", []*ir.Type{m.Void}, []uint32{1, 0, 1, 0, 0, 0, 0})
	return []*ir.Type{
		m.I32, m.I32, m.I32, m.I32, m.I1, m.I8, m.I64, m.IntType(24), m.Float, m.Half,
		m.Vector(m.I32, 2), m.Vector(m.I32, 3), m.Vector(m.Float, 4), m.Vector(m.I1, 4), m.Vector(m.Float, 5),
		m.Pointer(0), m.Pointer(ir.GenericSpace), m.PointerTo(m.I32, ir.GlobalSpace), m.Array(m.I64, 2),
		m.Struct(false, m.I32, m.I32), m.Struct(false),
		image, image, m.TargetType("spirv.Image", []*ir.Type{m.Float}, []uint32{3, 1, 0, 1, 0, 0, 2}),
		m.TargetType("spirv.Sampler", nil, nil),
	}
}

// randomCall returns a builder in a new function, a result type, and n values.
func randomCall(random *rand.Rand, m *ir.Module, n int) (*ir.Builder, *ir.Type, []*ir.Value) {
	types, params := oddTypes(m), make([]*ir.Type, n)
	for i := range params {
		params[i] = types[random.IntN(len(types))]
	}
	f := m.NewFunc("f", m.FuncType(m.Void, params, false), 0)
	b, args := ir.NewBuilder(f), slices.Clone(f.Params)
	b.Start(f.NewBlock(""))
	for i, v := range args {
		if random.IntN(2) == 0 && v.Type == m.I32 {
			args[i] = m.Int32(random.IntN(4))
		}
	}
	return b, append(types, m.Void, m.Void)[random.IntN(len(types)+2)], args
}

// A declaration with a builtin's name and any type is lowered, refused or left alone, and the module stays whole.
func TestLowerTakesAnyDeclaration(t *testing.T) {
	random, lowered := rand.New(rand.NewPCG(1, 2)), 0
	for _, r := range allRows() {
		for try := range 6 {
			m, name, n := ir.NewModule(), r.name, len(parseSignature(r.sig).params)
			if try%3 == 0 {
				name, n = spvop.FriendlyPrefix+spvop.FriendlyName(r.op), random.IntN(7)
			}
			b, result, args := randomCall(random, m, n)
			symbol := make([]mangle.Type, n)
			for i, v := range args {
				symbol[i] = mangledType(m, v.Type, false)
			}
			b.Call(m.NewFunc(mangle.Name(name, symbol), m.FuncType(result, spvop.AppendTypes(nil, args), false), 0),
				args...)
			b.Ret()
			callee := m.Funcs[1].Name()
			if Lower(m, &target.Env{MaxVersion: spvbin.Version16}) != nil {
				continue
			}
			if m.Lookup(callee) == nil {
				lowered++
			}
			if Spell(m, target.OpenCL) == nil {
				err := ir.Verify(m)
				if err != nil && try%3 != 0 {
					t.Errorf("%s: %v", callee, err)
				}
			}
		}
	}
	if lowered < 500 {
		t.Errorf("only %d calls were lowered", lowered)
	}
}

// An instruction with operands of any types gives a value of its own type.
func TestRaiserTakesAnyOperands(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, r := range allRows() {
		if r.traits&alias != 0 {
			continue
		}
		for try := range 12 {
			m, n := ir.NewModule(), random.IntN(12)
			for !spvop.Takes(r.op.Info(), n) {
				n = random.IntN(12)
			}
			b, result, args := randomCall(random, m, n)
			if r.op.Set == 0 && !r.op.Info().HasType() {
				result = m.Void
			}
			raiser := NewRaiser(m, Style{Env: Env(try % 3)})
			v, err := raiser.Call(b, r.op, result, args)
			b.Ret()
			if err == nil && !result.IsVoid() && !ir.Same(v.Type, result) {
				t.Errorf("%s gives %s, not %s", r.op, v.Type, result)
			}
			err = raiser.Finish()
			if err != nil {
				t.Errorf("%s: %v", r.op, err)
			}
		}
	}
}

// TestNoBuiltinSpansFamilies holds what find relies on: it stops at the first family that has a match.
func TestNoBuiltinSpansFamilies(t *testing.T) {
	ofName, ofOp := map[string]family{}, map[spvop.Op]family{}
	for f := range numFamilies {
		for _, r := range f.rows() {
			first, seen := ofName[r.name]
			if seen && first != f && r.name != "" {
				t.Errorf("families %d and %d both have %s", first, f, r.name)
			}
			ofName[r.name] = f
			if r.traits&alias != 0 || r.op == (spvop.Op{}) {
				continue
			}
			first, seen = ofOp[r.op]
			if seen && first != f {
				t.Errorf("families %d and %d both raise %s", first, f, r.op)
			}
			ofOp[r.op] = f
		}
	}
}

func TestEachFamilyListsTheOpcodesOfItsRows(t *testing.T) {
	for f := range numFamilies {
		for _, r := range f.rows() {
			if r.op.Opcode != spvbin.OpNop && !f.mayHave(r.op.Opcode) {
				t.Errorf("reverse cannot find %s: add %s to the opcodes of family %d", r.name, r.op, f)
			}
		}
	}
}
