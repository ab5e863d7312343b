package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// comparison is one piece of work for diff or roundtrip.
type comparison struct {
	original, other string
	keptAs          string // where its files go under --keep or --counterexample, less their suffixes
	isAlone         bool   // the command has no other
	err             error  // why it cannot be made
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != standardStream && err == nil && info.IsDir()
}

// isSpecialFile reports whether path leads to a folder, a FIFO, a socket or a device. Reading one may never end.
func isSpecialFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

func withoutSuffix(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// modulesIn returns the files under a folder that have one of the suffixes, in order.
// It passes over hidden files and folders, and all but ordinary files.
func modulesIn(folder string, suffixes ...string) (found []comparison) {
	root := folder + string(filepath.Separator) // so that a link to a folder is followed
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			found = append(found, comparison{original: path,
				err: fileError(path, "cannot read the folder", err, "check its permissions")})
		case path == root:
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case slices.Contains(suffixes, strings.ToLower(filepath.Ext(path))) && !isSpecialFile(path):
			relative, _ := filepath.Rel(folder, path) // it is under the folder
			found = append(found, comparison{original: path, keptAs: withoutSuffix(relative)})
		}
		return nil
	})
	if len(found) == 0 {
		err := badUsage("the folder holds no %s file", strings.Join(suffixes, " or ")).
			Hint("name files with another suffix one by one")
		found = append(found, comparison{original: folder, err: err})
	}
	return found
}

// refuseReportAsInput catches "--html report.html", which would make the report's name an input.
func refuseReportAsInput(inputs []string) error {
	for _, input := range inputs {
		at := slices.Index([]string{".json", ".xml", ".html"}, filepath.Ext(input))
		if at >= 0 {
			return badUsage("%s was given as an input", input).
				Hint("to write a report there, use --%s=%s", reportFlags()[1+at].name, input)
		}
	}
	return nil
}

func modulesToCheck(inputs []string) (all []comparison, err error) {
	if len(inputs) == 0 {
		return nil, badUsage("no input was given").Hint("name files or folders, or - for standard input")
	}
	for _, input := range inputs {
		switch {
		case isFolder(input):
			all = append(all, modulesIn(input, ".ll", ".bc")...)
		case input == standardStream:
			all = append(all, comparison{original: input, keptAs: "stdin"})
		default:
			all = append(all, comparison{original: input, keptAs: withoutSuffix(filepath.Base(input))})
		}
	}
	taken := map[string]bool{}
	for i, c := range all {
		for n := 2; taken[all[i].keptAs]; n++ {
			all[i].keptAs = c.keptAs + "-" + strconv.Itoa(n)
		}
		taken[all[i].keptAs] = true
	}
	return all, refuseReportAsInput(inputs)
}

func pairsToCompare(inputs []string) ([]comparison, error) {
	if len(inputs) != 2 {
		err := refuseReportAsInput(inputs)
		if err != nil {
			return nil, err
		}
		return nil, badUsage("diff compares two modules or two folders, and was given %d", len(inputs)).
			Hint("run llspv diff ORIGINAL OTHER")
	}
	original, other := inputs[0], inputs[1]
	pairs := []comparison{{original: original, other: other, keptAs: withoutSuffix(filepath.Base(original))}}
	suffixes := []string{".ll", ".bc", ".spv", ".spt"}
	switch {
	case original == standardStream && other == standardStream:
		return nil, badUsage("standard input can give only one of the two modules").Hint("name a file for the other")
	case isFolder(original) && !isFolder(other):
		return nil, badUsage("%s is a folder and %s is not", original, other).Hint("give two files or two folders")
	case !isFolder(other):
		return pairs, nil
	case isFolder(original):
		pairs = modulesIn(original, suffixes...)
	}
	for i := range pairs {
		if pairs[i].err == nil {
			pairs[i].findOther(other, suffixes)
		}
	}
	return pairs, nil
}

// findOther looks in a folder for the file of the original's name or, failing that, of that name with another suffix.
func (c *comparison) findOther(folder string, suffixes []string) {
	for _, suffix := range slices.Concat([]string{filepath.Ext(c.original)}, suffixes) {
		path := filepath.Join(folder, c.keptAs+suffix)
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			c.other = path
			return
		}
	}
	c.err = badUsage("%s has no module named %s", folder, c.keptAs).
		Hint("add it, or take this one out of the comparison")
}
