package lossless

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
	"github.com/llspv/llspv/spvbin"
)

var store = flag.Bool("store", false, "store a module for each sample that has none")

// Stored returns the module that was stored for a sample. One that exists is never written again.
func Stored(t *testing.T, sample string, translate func() *spvbin.Module) []byte {
	t.Helper()
	path := strings.TrimSuffix(sample, ".ll") + ".v1.spv"
	_, err := os.Stat(path)
	if err != nil && *store {
		check(t, os.WriteFile(path, translate().Binary(), 0o644))
	}
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func storedFiles(t testing.TB, patterns ...string) (all []string) {
	t.Helper()
	for _, pattern := range patterns {
		paths, err := filepath.Glob("../../testdata/lossless/" + pattern)
		if err != nil || len(paths) == 0 {
			t.Fatal("nothing is stored as", pattern, err)
		}
		all = append(all, paths...)
	}
	return all
}

func storedModules(t testing.TB, patterns ...string) (modules []*spvbin.Module) {
	t.Helper()
	for _, path := range storedFiles(t, patterns...) {
		data, err := os.ReadFile(path)
		check(t, err)
		spv, err := spvbin.Decode(data)
		check(t, err)
		modules = append(modules, spv)
	}
	return modules
}

func restored(t *testing.T, spv *spvbin.Module) *ir.Module {
	t.Helper()
	var warnings diag.Warnings
	m, err := Restore(t.Context(), spv, nil, &warnings)
	if m == nil {
		t.Fatal(warnings, err)
	}
	return m
}

// TestNotesAlone covers the parts of the language that have no translation: the notes are on a module with no instructions.
func TestNotesAlone(t *testing.T) {
	for _, path := range storedFiles(t, "alone/*.ll") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			input, err := os.ReadFile(path)
			check(t, err)
			m, err := irfile.Read(t.Context(), input)
			check(t, err)
			today := &spvbin.Module{Version: spvbin.Version10, Bound: 1,
				Words: []uint32{2<<16 | uint32(spvbin.OpCapability), uint32(spvbin.CapabilityLinkage)}}
			check(t, Add(t.Context(), today, m, Trace{SymbolOf: func(*ir.Global) spvbin.ID { return 0 }}))
			stored, err := spvbin.Decode(Stored(t, path, func() *spvbin.Module { return today }))
			check(t, err)
			want, err := text.Print(t.Context(), m, release.Last)
			check(t, err)
			for _, spv := range []*spvbin.Module{stored, today} {
				got, err := text.Print(t.Context(), restored(t, spv), release.Last)
				if !bytes.Equal(got, want) {
					t.Errorf("got %v and\n%s", err, got)
				}
			}
		})
	}
}

// census is the numbers of the IR's enumerations that stored modules hold.
type census struct {
	seen   map[enumerant]bool
	values map[*ir.Value]bool
}

type enumerant struct {
	sort string
	n    uint64
}

func key[N number](n N) enumerant { return enumerant{fmt.Sprintf("%T", n), uint64(n)} }

func (c census) add(keys ...enumerant) {
	for _, k := range keys {
		c.seen[k] = true
	}
}

func (c census) addValue(v *ir.Value) {
	if v == nil || c.values[v] {
		return
	}
	c.values[v] = true
	c.add(key(v.Op), key(v.Pred), key(v.RMW()), key(v.Order()))
	for flag := ir.Flags(1); flag < ir.ConstExpr; flag <<= 1 {
		c.add(key(v.Flags & flag))
	}
	if v.Attrs != nil {
		for _, a := range slices.Concat(append([]ir.AttrSet{v.Attrs.Fn, v.Attrs.Ret}, v.Attrs.Params...)...) {
			c.add(key(a.Kind))
		}
	}
	for _, arg := range v.Args {
		c.addValue(arg)
	}
}

func (c census) addModule(m *ir.Module) {
	for g := range m.Globals() {
		c.add(key(g.Linkage), key(g.Visibility), key(g.DLL), key(g.TLS), key(g.UnnamedAddr))
		c.addValue(&g.Value)
		c.addValue(g.Init)
	}
	for _, f := range m.Funcs {
		for in := range f.Insts() {
			c.addValue(in)
		}
	}
	for _, comdat := range m.Comdats {
		c.add(key(comdat.Kind))
	}
	for _, t := range m.Types() {
		c.add(key(t.Kind))
	}
	for md := range m.Nodes() {
		c.add(key(md.Kind))
	}
}

// require wants each number from first to last, but for those that no module holds.
func require[N number](t *testing.T, c census, first, last N, except ...N) {
	t.Helper()
	for n := first; n <= last; n++ {
		if !c.seen[key(n)] && !slices.Contains(except, n) {
			t.Errorf("no stored module has the %T %[1]v: add a sample, and run this package's tests with -store", n)
		}
	}
}

// TestStoredModulesHoldEveryNumber makes sure that the tests of stored modules fail if any number of the format moves.
func TestStoredModulesHoldEveryNumber(t *testing.T) {
	c := census{map[enumerant]bool{}, map[*ir.Value]bool{}}
	for _, spv := range storedModules(t, "*.spv", "alone/*.spv") {
		c.addModule(restored(t, spv))
		for in := range spv.Insts() {
			c.add(key(in.Op))
		}
	}
	require(t, c, ir.Param, ir.NumOps-1, ir.BlockAddress)
	require(t, c, ir.VoidKind, ir.TargetKind)
	require(t, c, ir.MDTuple, ir.NumMDKinds-1)
	require(t, c, ir.AttrAlign, ir.NumAttrKinds-1, ir.AttrNoCapture, ir.AttrArgMemOnly, ir.AttrInaccessibleMemOnly,
		ir.AttrInaccessibleMemOrArgMemOnly)
	require(t, c, ir.FFalse, ir.FTrue)
	require(t, c, ir.EQ, ir.SLE)
	require(t, c, ir.RMWXchg, ir.NumRMWOps-1)
	require(t, c, ir.NotAtomic, ir.OrderSeqCst)
	require(t, c, ir.External, ir.NumLinkages-1)
	require(t, c, ir.Hidden, ir.Protected)
	require(t, c, ir.DLLImport, ir.DLLExport)
	require(t, c, ir.GeneralDynamic, ir.LocalExec)
	require(t, c, ir.GloballyUnnamed, ir.LocallyUnnamed)
	require(t, c, ir.ComdatAny, ir.ComdatSameSize)
	for flag := ir.Flags(1); flag < ir.ConstExpr; flag <<= 1 {
		require(t, c, flag, flag)
	}
	for op, row := range opcodes {
		if row.op != 0 {
			require(t, c, spvbin.Op(op), spvbin.Op(op))
		}
	}
}
