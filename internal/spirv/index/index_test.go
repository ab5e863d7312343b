package index_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

func build(t *testing.T, text string) (*index.Index, error) {
	t.Helper()
	m, err := spvbin.Decode([]byte("119734787 65536 0 9000 0\n" + text))
	if err != nil {
		t.Fatal(err)
	}
	m.Bound = 9000 // the text reader raises it to fit
	return index.New(t.Context(), m)
}

func TestIndexFindsEachPart(t *testing.T) {
	x, err := build(t, `3 Name 8000 "f"
4 Decorate 8000 Alignment 4
4 Decorate 5 Alignment 8
2 DecorationGroup 5
3 GroupDecorate 5 8000
2 TypeVoid 1
3 TypeFunction 2 1
5 Function 1 8000 0 2
2 Label 3
4 FunctionCall 1 4 8000
1 Return
1 FunctionEnd
2 TypeBool 6
`)
	if err != nil {
		t.Fatal(err)
	}
	f := x.Definition(8000) // an id past the dense part
	if f.Op != spvbin.OpFunction || x.TypeOf(f).Op != spvbin.OpTypeVoid || x.Name(8000) != "f" {
		t.Errorf("the function is an %s named %q", f.Op, x.Name(8000))
	}
	if x.Of(8000).Calls != 1 || x.Of(3).Length != 2 || len(x.Functions) != 1 || x.Functions[0].Blocks != 1 {
		t.Errorf("got the function %+v, the block %+v and the extents %+v", x.Of(8000), x.Of(3), x.Functions)
	}
	var alignments, results []uint32
	for l := range x.Links(x.Of(8000)) {
		alignments = append(alignments, x.Inst(l).Operands[2])
	}
	for in := range x.Globals {
		results = append(results, index.Result(in))
	}
	if !slices.Equal(alignments, []uint32{4, 8}) || !slices.Equal(results, []uint32{0, 0, 0, 5, 0, 1, 2, 8000, 6}) {
		t.Errorf("got the alignments %v and the results %v", alignments, results)
	}
	if x.Definition(8001).Op != spvbin.OpNop || x.Definition(1<<31).Op != spvbin.OpNop {
		t.Error("an id that nothing defines has a definition")
	}
}

func TestDamageIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"2 TypeVoid 1\n2 TypeBool 1":               "which is not free",
		"2 TypeVoid 9000":                          "not below the bound",
		"2 TypeInt 1":                              "lacks an operand",
		"2 Label 1":                                "outside any function",
		"5 Function 1 3 0 2":                       "has no OpFunctionEnd",
		"3 GroupDecorate 5 6":                      "needs a group",
		"2 DecorationGroup 5\n3 GroupDecorate 5 5": "to itself",
	} {
		_, err := build(t, text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
