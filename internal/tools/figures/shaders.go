package main

import (
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"time"
)

// shaders times both directions on each shader under a folder, beside spirv-opt with no passes, which reads,
// validates and writes it. It passes over the shaders that either program refuses.
func (l lab) shaders(folder string) error {
	var rows [][]time.Duration
	back, out := filepath.Join(l.scratch, "shader.bc"), filepath.Join(l.scratch, "out.spv")
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".spv" {
			return err
		}
		times, refusal := l.inTurns(
			[]string{l.llspv, "-r", path, "-o", back},
			[]string{l.llspv, back, "-o", out},
			[]string{"spirv-opt", "--scalar-block-layout", path, "-o", out})
		if refusal == nil {
			rows = append(rows, times)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		return fmt.Errorf("%s has no shader that both programs take", folder)
	}
	fmt.Printf("\n| %d shaders | Median, ms | Times faster than `spirv-opt` | Lowest |\n|---|---|---|---|\n", len(rows))
	for column, name := range []string{"`llspv -r`", "`llspv`", "`spirv-opt`"} {
		printShaderRow(name, rows, column)
	}
	return nil
}

// printShaderRow compares one column of the times with the last.
func printShaderRow(name string, rows [][]time.Duration, column int) {
	var times []time.Duration
	var ratios []float64
	for _, row := range rows {
		times = append(times, row[column])
		ratios = append(ratios, float64(row[len(row)-1])/float64(row[column]))
	}
	fmt.Printf("| %s | %.1f | %.1f | %.1f |\n", name, milliseconds(median(times)), geometricMean(ratios),
		slices.Min(ratios))
}

func geometricMean(ratios []float64) float64 {
	var logSum float64
	for _, ratio := range ratios {
		logSum += math.Log(ratio)
	}
	return math.Exp(logSum / float64(len(ratios)))
}
