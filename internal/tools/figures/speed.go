package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

var benchModules = [...]string{"saxpy", "darktable", "hashcat", "hashcat-g", "libclc", "libclc-x10"}

// direction is one way through a translator.
type direction struct {
	name   string
	suffix string // of its inputs
	flags  []string
}

var directions = [...]direction{{"forward", ".bc", nil}, {"reverse", ".spv", []string{"-r"}}}

// speed prints a table of whole-process costs beside the peer's.
func (l lab) speed() error {
	fmt.Println("| Module | Direction | llspv, ms | llvm-spirv, ms | Times faster | llspv, MiB | llvm-spirv, MiB |")
	fmt.Println("|---|---|---|---|---|---|---|")
	var ratios []float64
	for _, name := range benchModules {
		for _, d := range directions {
			ratio, err := l.printSpeed(name, d)
			if err != nil {
				return err
			}
			ratios = append(ratios, ratio)
		}
	}
	fmt.Printf("\nThe geometric mean is %.1f times.\n", geometricMean(ratios))
	return nil
}

// printSpeed prints one row, and returns how many times faster llspv is.
func (l lab) printSpeed(module string, d direction) (float64, error) {
	args := append([]string{corpus("bench", module+d.suffix), "-o", filepath.Join(l.scratch, "out")}, d.flags...)
	ours, theirs := append([]string{l.llspv}, args...), append([]string{peer}, args...)
	times, err := l.inTurns(ours, theirs)
	if err != nil {
		return 0, err
	}
	ourMiB, ourErr := peakMiB(ours)
	theirMiB, theirErr := peakMiB(theirs)
	err = cmp.Or(ourErr, theirErr)
	if err != nil {
		return 0, err
	}
	ratio := float64(times[1]) / float64(times[0])
	fmt.Printf("| %s | %s | %.1f | %.0f | %.1f | %.0f | %.0f |\n",
		module, d.name, milliseconds(times[0]), milliseconds(times[1]), ratio, ourMiB, theirMiB)
	return ratio, nil
}

// inTurns returns the median time of each command. It runs them alternately, so that all meet the same load.
func (l lab) inTurns(commands ...[]string) ([]time.Duration, error) {
	times := make([][]time.Duration, len(commands))
	for range l.runs {
		for i, command := range commands {
			start := time.Now()
			_, err := run(command[0], command[1:]...)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	medians := make([]time.Duration, len(commands))
	for i := range medians {
		medians[i] = median(times[i])
	}
	return medians, nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// peakMiB asks GNU time, since a child of this program would count its parent's memory as its own.
func peakMiB(command []string) (float64, error) {
	program, err := locate(command[0])
	if err != nil {
		return 0, err
	}
	output, err := run("time", slices.Concat([]string{"-f", "%M", program}, command[1:])...)
	if err != nil {
		return 0, err
	}
	words := strings.Fields(output)
	kib, err := strconv.ParseFloat(words[len(words)-1], 64)
	return kib / 1024, err
}
