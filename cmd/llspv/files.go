package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/forward"
)

// standardStream, as a file name, is standard input or output.
const standardStream = "-"

// displayName returns what messages call an input.
func displayName(path string) string {
	if path == standardStream {
		return "<stdin>"
	}
	return path
}

func fileError(path, what string, err error, hint string) error {
	cause := errors.Unwrap(err)
	if cause != nil { // the wrapper would name the path again, or a temporary one
		err = cause
	}
	return inFile(path, refuse(diagnostic.BadOption, diagnostic.FileAccess, "%s: %v", what, err).Hint("%s", hint))
}

func readInput(path string) ([]byte, error) {
	file, err := os.Stdin, error(nil)
	if path != standardStream {
		file, err = os.Open(path)
		if err != nil {
			return nil, fileError(path, "Fail to open input file", err, "check its name and permissions")
		}
		defer file.Close()
	}
	var size int64
	info, statErr := file.Stat()
	if statErr == nil {
		size = info.Size()
	}
	most := forward.MaxInputBytes()
	var data bytes.Buffer
	if size <= most {
		data.Grow(int(size) + bytes.MinRead)
		size, err = data.ReadFrom(io.LimitReader(file, most+1))
		if err != nil {
			return nil, fileError(path, "cannot read the input", err, "name a file that holds LLVM IR or SPIR-V")
		}
	}
	if size > most {
		const cause = "the input's size in bytes is %d, past the limit of %d"
		return nil, inFile(path, refuse(diagnostic.TooLarge, diagnostic.PastLimit, cause, size, most).
			Hint("split or simplify the module"))
	}
	return data.Bytes(), nil
}

func sameFile(a, b string) bool {
	if a == standardStream || b == standardStream {
		return false
	}
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// overwrites reports whether writing to output would lose the input, which may be a file behind standard input.
func overwrites(output, input string) bool {
	written, err := os.Stat(output)
	if err != nil || output == standardStream || !written.Mode().IsRegular() {
		return false
	}
	read, err := os.Stat(input)
	if input == standardStream {
		read, err = os.Stdin.Stat()
	}
	return err == nil && os.SameFile(read, written)
}

// fileSet finds a file among many, by whatever path or link it is named.
type fileSet map[fileStamp][]string

// fileStamp is equal for all names of one file, and seldom for two files.
type fileStamp struct{ size, modified int64 }

func stampOf(path string) (fileStamp, bool) {
	info, err := os.Stat(path)
	if err != nil {
		return fileStamp{}, false
	}
	return fileStamp{info.Size(), info.ModTime().UnixNano()}, true
}

func newFileSet(paths []string) fileSet {
	set := fileSet{}
	for _, path := range paths {
		stamp, ok := stampOf(path)
		if ok {
			set[stamp] = append(set[stamp], path)
		}
	}
	return set
}

// find returns the set's name for the file at path, or "".
func (set fileSet) find(path string) string {
	stamp, _ := stampOf(path)
	for _, member := range set[stamp] {
		if sameFile(member, path) {
			return member
		}
	}
	return ""
}

// content is what a file is to hold.
type content interface {
	io.WriterTo
	Size() int64
}

func writeOutput(path string, data []byte) error { return writeContent(path, bytes.NewReader(data)) }

// writeContent writes all of data to path or, if path is an ordinary file, leaves it as it was.
func writeContent(path string, data content) error {
	var err error
	old, _ := os.Stat(path)
	switch {
	case path == standardStream || path == "/dev/stdout":
		path = "<stdout>"
		_, err = data.WriteTo(os.Stdout)
	case old == nil:
		err = replaceFile(path, data, nil)
	case !old.Mode().IsRegular() || strings.HasPrefix(path, "/dev/fd/") || path == "/dev/stderr":
		err = writeInPlace(path, data)
	default:
		target, _ := filepath.EvalSymlinks(path) // so that a link stays a link
		err = replaceFile(cmp.Or(target, path), data, old)
	}
	if err == nil {
		return nil
	}
	return fileError(path, "cannot write the output", err, "check that its folder exists, may be written and has room")
}

// writeInPlace is for a device or a pipe, which no other file can replace.
func writeInPlace(path string, data content) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	_, err = data.WriteTo(file)
	return cmp.Or(err, file.Close())
}

// replaceFile writes a temporary file and renames it.
func replaceFile(path string, data content, old fs.FileInfo) error {
	untidy.RLock()
	defer untidy.RUnlock()
	temporary := filepath.Join(filepath.Dir(path), ".llspv-"+strconv.FormatUint(rand.Uint64(), 36))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // not every file system has permissions
	}
	reserve(file, data.Size())
	_, err = data.WriteTo(file)
	err = cmp.Or(err, file.Close())
	if err == nil {
		err = os.Rename(temporary, path)
		if err == nil {
			return nil
		}
	}
	return cmp.Or(err, os.Remove(temporary))
}
