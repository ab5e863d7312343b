package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/llspv/llspv/internal/testing/judge"
)

var benchModules = [...]string{"saxpy", "darktable", "hashcat", "hashcat-g", "libclc", "libclc-x10"}

// direction is one way through a translator.
type direction struct {
	name   string
	suffix string // of its inputs
	flags  []string
}

var directions = [...]direction{{"forward", ".bc", nil}, {"reverse", ".spv", []string{"-r"}}}

// cost is what one program took for one translation.
type cost struct {
	wall time.Duration // the median
	mib  float64       // the peak of resident memory
}

// speed prints a table of whole-process costs beside the peer's.
func (l lab) speed() error {
	fmt.Println("| Module | Direction | llspv, ms | llvm-spirv, ms | Times faster | llspv, MiB | llvm-spirv, MiB |")
	fmt.Println("|---|---|---|---|---|---|---|")
	var logSum float64
	for _, name := range benchModules {
		for _, d := range directions {
			args := append([]string{corpus("bench", name+d.suffix), "-o", filepath.Join(l.scratch, "out")}, d.flags...)
			costs, err := l.inTurns(args)
			if err != nil {
				return err
			}
			ours, theirs := costs[0], costs[1]
			ratio := float64(theirs.wall) / float64(ours.wall)
			logSum += math.Log(ratio)
			fmt.Printf("| %s | %s | %d | %d | %.1f | %.0f | %.0f |\n",
				name, d.name, ours.wall.Milliseconds(), theirs.wall.Milliseconds(), ratio, ours.mib, theirs.mib)
		}
	}
	mean := math.Exp(logSum / float64(len(benchModules)*len(directions)))
	fmt.Printf("\nThe geometric mean is %.1f times.\n", mean)
	return nil
}

// inTurns runs llspv and the peer alternately, so that both meet the same load on the machine.
func (l lab) inTurns(args []string) (costs [2]cost, err error) {
	theirs, err := judge.Lookup(peer)
	if err != nil {
		return costs, fmt.Errorf("%w; run tools/install-judges", err)
	}
	programs := [2]string{l.llspv, theirs}
	var times [2][]time.Duration
	for range l.runs {
		for i, program := range programs {
			start := time.Now()
			_, err = run(program, args...)
			if err != nil {
				return costs, err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	for i, program := range programs {
		slices.Sort(times[i])
		costs[i].wall = times[i][l.runs/2]
		costs[i].mib, err = peakMiB(program, args)
		if err != nil {
			return costs, err
		}
	}
	return costs, nil
}

// peakMiB asks GNU time, since a child of this program would count its parent's memory as its own.
func peakMiB(program string, args []string) (float64, error) {
	output, err := run("time", slices.Concat([]string{"-f", "%M", program}, args)...)
	if err != nil {
		return 0, err
	}
	words := strings.Fields(output)
	kib, err := strconv.ParseFloat(words[len(words)-1], 64)
	return kib / 1024, err
}
