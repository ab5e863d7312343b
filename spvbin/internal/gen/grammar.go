package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// supplement holds, in the grammar's own format, what translators exchange but the Khronos grammar does not list.
//
//go:embed supplement.json
var supplement []byte

type grammar struct {
	Major        int      `json:"major_version"`
	Minor        int      `json:"minor_version"`
	Revision     int      `json:"revision"`
	Instructions []entry  `json:"instructions"`
	Kinds        []kind   `json:"operand_kinds"`
	Extensions   []string `json:"extensions"`

	ShaderDebug200 []entry `json:"NonSemantic.Shader.DebugInfo.200"`
	AuxData        []entry `json:"NonSemantic.AuxData"`
}

type kind struct {
	Category   string  `json:"category"`
	Name       string  `json:"kind"`
	Enumerants []entry `json:"enumerants"`
}

// entry is an instruction or an enumerant; the grammar names their fields differently.
type entry struct {
	OpName       string    `json:"opname"`
	Enumerant    string    `json:"enumerant"`
	Opcode       uint32    `json:"opcode"`
	Value        number    `json:"value"`
	Aliases      []string  `json:"aliases"`
	Operands     []operand `json:"operands"`
	Parameters   []operand `json:"parameters"`
	Capabilities []string  `json:"capabilities"`
	Extensions   []string  `json:"extensions"`
	Version      string    `json:"version"`
	Class        string    `json:"class"`

	// NoConstant keeps out of the public API a name or a number that no other tool confirms.
	NoConstant bool `json:"no_constant"`
}

type operand struct {
	Kind       string `json:"kind"`
	Quantifier string `json:"quantifier"`
}

// number is written as a JSON number or as a string, in decimal or hexadecimal.
type number uint32

func (n *number) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseUint(strings.Trim(string(text), `"`), 0, 32)
	*n = number(value)
	return err
}

func (e entry) value() uint32 { return e.Opcode + uint32(e.Value) }

// names returns the entry's name and then its aliases, without "Op".
func (e entry) names() []string {
	names := append([]string{e.OpName + e.Enumerant}, e.Aliases...)
	if e.Class != "" {
		for i := range names {
			names[i] = strings.TrimPrefix(names[i], "Op")
		}
	}
	return names
}

// table is a list of entries that becomes one lookup table and, if it has a type, constants.
type table struct {
	variable, goType, prefix string
	entries                  []entry
}

type grammars struct {
	core grammar
	sets []table
}

func load(folder string) (*grammars, error) {
	files := map[string]*grammar{}
	for _, name := range []string{
		"spirv.core", "extinst.opencl.std.100", "extinst.glsl.std.450", "extinst.opencl.debuginfo.100",
		"extinst.nonsemantic.shader.debuginfo.100", "extinst.nonsemantic.debugprintf",
	} {
		text, err := os.ReadFile(filepath.Join(folder, name+".grammar.json"))
		if err != nil {
			return nil, err
		}
		key := strings.TrimPrefix(name, "extinst.")
		files[key] = &grammar{}
		err = json.Unmarshal(text, files[key])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	var extra grammar
	err := json.Unmarshal(supplement, &extra)
	if err != nil {
		return nil, fmt.Errorf("supplement: %w", err)
	}
	core, clDebug := files["spirv.core"], files["opencl.debuginfo.100"]
	core.Kinds = append(core.Kinds, clDebug.Kinds...)
	core.merge(&extra)
	shaderDebug := files["nonsemantic.shader.debuginfo.100"].Instructions
	return &grammars{core: *core, sets: []table{
		{"openCLStd", "CLOp", "CL", files["opencl.std.100"].Instructions},
		{"glslStd", "GLSLOp", "GLSL", files["glsl.std.450"].Instructions},
		{"openCLDebug", "DebugOp", "", clDebug.Instructions},
		{"shaderDebug100", "", "", shaderDebug},
		{"shaderDebug200", "DebugOp", "", slices.Concat(shaderDebug, extra.ShaderDebug200)},
		{"debugPrintf", "", "", files["nonsemantic.debugprintf"].Instructions},
		{"auxData", "AuxDataOp", "AuxData", extra.AuxData},
	}}, nil
}

// merge adds the supplement, and lists every extension that anything names.
func (g *grammar) merge(extra *grammar) {
	g.Instructions = mergeEntries(g.Instructions, extra.Instructions)
	for _, k := range extra.Kinds {
		at := slices.IndexFunc(g.Kinds, func(old kind) bool { return old.Name == k.Name })
		if at >= 0 {
			g.Kinds[at].Enumerants = mergeEntries(g.Kinds[at].Enumerants, k.Enumerants)
		} else {
			g.Kinds = append(g.Kinds, k)
		}
	}
	g.Extensions = extra.Extensions
	entries := slices.Clone(g.Instructions)
	for _, k := range g.Kinds {
		entries = append(entries, k.Enumerants...)
	}
	for _, e := range entries {
		// A writer takes the first that it may, and drivers know the FPGA extensions by their first names.
		slices.SortStableFunc(e.Extensions, func(a, b string) int {
			return strings.Count(a, "_ALTERA_") - strings.Count(b, "_ALTERA_")
		})
		g.Extensions = append(g.Extensions, e.Extensions...)
	}
	slices.Sort(g.Extensions)
	g.Extensions = slices.Compact(g.Extensions)
}

// mergeEntries adds new entries. One whose value is taken adds to the lists of the old entry, or replaces its operands.
func mergeEntries(entries, extra []entry) []entry {
	for _, e := range extra {
		at := slices.IndexFunc(entries, func(old entry) bool { return old.value() == e.value() })
		if at >= 0 {
			old := &entries[at]
			old.Aliases = append(old.Aliases, e.Aliases...)
			old.Capabilities = append(old.Capabilities, e.Capabilities...)
			old.Parameters = append(old.Parameters, e.Parameters...)
			if e.Operands != nil {
				old.Operands = e.Operands
			}
			old.Extensions = append(old.Extensions, e.Extensions...)
		} else {
			entries = append(entries, e)
		}
	}
	return entries
}
