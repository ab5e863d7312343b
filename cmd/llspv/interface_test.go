package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestInterfaceIsKept fails if anything in testdata/interface has gone or
// changed. After adding to the interface, record it by running with -update,
// which only adds lines, so that a break cannot be recorded away.
func TestInterfaceIsKept(t *testing.T) {
	records := publicAPI(t)
	records["flags"] = flagRecord()
	for name, lines := range records {
		slices.Sort(lines)
		if *update {
			addLines(t, repository(t, "testdata/interface/"+name+".txt"), lines)
		}
	}
	files, err := os.ReadDir(repository(t, "testdata/interface"))
	if err != nil || len(files) == 0 {
		t.Fatalf("there is no record of the interface (%v)", err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".txt")
		for line := range strings.Lines(readFile(t, repository(t, "testdata/interface/"+file.Name()))) {
			_, kept := slices.BinarySearch(records[name], strings.TrimSpace(line))
			if !kept {
				t.Errorf("%s no longer has: %s", name, line)
			}
		}
	}
}

// addLines merges lines into a sorted file, which it makes if need be.
func addLines(t *testing.T, path string, lines []string) {
	t.Helper()
	recorded, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	all := slices.Concat(lines, strings.FieldsFunc(string(recorded), func(r rune) bool {
		return r == '\n' || r == '\r'
	}))
	slices.Sort(all)
	err = os.WriteFile(path, []byte(strings.Join(slices.Compact(all), "\n")+"\n"), 0o666)
	if err != nil {
		t.Fatal(err)
	}
}

// flagRecord has a line for each way to give a flag, and for each variable.
func flagRecord() (lines []string) {
	for _, c := range commands() {
		lines = append(lines, c.invocation())
		for o := range c.options() {
			flag := c.invocation() + " --" + o.name
			if o.value == "" || o.optional {
				lines = append(lines, flag)
			}
			if strings.Contains(o.value, "|") {
				for choice := range strings.SplitSeq(o.value, "|") {
					lines = append(lines, flag+"="+choice)
				}
			} else if o.value != "" {
				lines = append(lines, flag+"=VALUE")
			}
			if o.env != "" {
				lines = append(lines, flag+" from $"+o.env)
			}
		}
	}
	return lines
}

// publicAPI has, for each package that others can import, a line for each thing that it exports.
func publicAPI(t *testing.T) map[string][]string {
	t.Helper()
	list := exec.Command("go", "list", "-export",
		"-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, "./...")
	list.Dir, list.Stderr = repository(t, "."), os.Stderr
	listed, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	records := map[string][]string{}
	for line := range strings.Lines(string(listed)) {
		path, exportFile, _ := strings.Cut(strings.TrimSpace(line), " ")
		if path == "" || strings.Contains(path, "/internal/") {
			continue
		}
		open := func(string) (io.ReadCloser, error) { return os.Open(exportFile) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if object.Exported() {
				records[pkg.Name()] = append(records[pkg.Name()], describeObject(object)...)
			}
		}
	}
	return records
}

func describeObject(object types.Object) []string {
	name, t := object.Name(), object.Type()
	switch object := object.(type) {
	case *types.Const:
		// These count the entries of generated tables, so their values may move.
		spelled := spellType(t)
		if spelled == "spvbin.Kind" || spelled == "spvbin.Extension" {
			return []string{"const " + name + " " + spelled}
		}
		return []string{fmt.Sprintf("const %s %s = %s", name, spellType(t), object.Val().ExactString())}
	case *types.TypeName:
		return describeType(name, t)
	case *types.Func:
		return []string{"func " + name + spellType(t)}
	}
	return []string{"var " + name + " " + spellType(t)}
}

func describeType(name string, t types.Type) (lines []string) {
	fields, ok := t.Underlying().(*types.Struct)
	if ok {
		lines = append(lines, "type "+name+" struct")
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, "field "+name+"."+field.Name()+" "+spellType(field.Type()))
			}
		}
	} else {
		lines = append(lines, "type "+name+" "+spellType(t.Underlying()))
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, "method ("+spellType(receiver)+") "+method.Obj().Name()+spellType(method.Type()))
			}
		}
	}
	return lines
}

// spellType leaves out the names of parameters, which callers do not depend on.
func spellType(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	unnamed := func(list *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range list.Variables() {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(vars...)
	}
	var spelled bytes.Buffer
	bare := types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()),
		signature.Variadic())
	types.WriteSignature(&spelled, bare, (*types.Package).Name)
	return spelled.String()
}
