package debuginfo

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// longestText is what fits in one OpString.
const longestText = 4*(spvbin.MaxInstWords-2) - 1

// file is the DebugSources of one DIFile. Validators check each line and column
// against a source's text, so a place that the text does not have names a source without one.
type file struct {
	path     string
	pathID   uint32
	main     *inst
	bare     *inst
	checksum *inst    // in OpenCL.DebugInfo.100, where a checksum is a source's text
	widths   []uint64 // of the lines of the text, if main has one
}

// pathOf returns the whole name of a DIFile, or "".
func pathOf(md *ir.Metadata) string {
	name, folder := md.TextOf(ir.FieldFilename), md.TextOf(ir.FieldDirectory)
	if name == "" || folder == "" || folder == "." || name[0] == '/' || name[0] == '\\' ||
		strings.HasPrefix(name[1:], `:\`) || strings.HasPrefix(name[1:], ":/") {
		return name
	}
	last := folder[len(folder)-1]
	if last == '/' || last == '\\' {
		return folder + name
	}
	return folder + "/" + name
}

func (w *Writer) file(md *ir.Metadata) *file {
	if md != nil && md.Kind != ir.DIFile {
		md = nil
	}
	f := w.files[md]
	if f != nil {
		return f
	}
	f = &file{path: pathOf(md)}
	f.bare = newInst(spvbin.DebugSource, text(f.path))
	f.main, w.files[md] = f.bare, f
	source := md.TextOf(ir.FieldSource)
	if source != "" {
		w.addText(f, source)
	}
	kind, sum := md.Int(ir.FieldChecksumKind)-1, md.TextOf(ir.FieldChecksum)
	switch {
	case kind >= uint64(len(checksums)):
	case w.dialect == shader200:
		f.main.set(ir.FieldChecksumKind, number(kind)).set(ir.FieldChecksum, text(sum))
	case w.dialect == openCL:
		f.checksum = f.bare.clone().set(ir.FieldSource, text(checksums[kind].prefix+sum))
		f.main.follows = append(f.main.follows, f.checksum)
	}
	return f
}

func (w *Writer) addText(f *file, source string) {
	if len(source) > longestText && w.dialect == openCL || strings.ContainsRune(source, 0) {
		w.lose("source text that one string cannot hold")
		return
	}
	for line := range strings.Lines(source) {
		f.widths = append(f.widths, uint64(len(strings.TrimSuffix(line, "\n"))))
	}
	first := fitText(source)
	f.main = f.bare.clone().set(ir.FieldSource, text(first))
	for rest := source[len(first):]; rest != ""; {
		part := fitText(rest)
		f.main.follows, rest = append(f.main.follows, newInst(spvbin.DebugSourceContinued, text(part))),
			rest[len(part):]
	}
}

// fitText returns as much of s as one OpString holds, in whole characters.
func fitText(s string) string {
	end := min(len(s), longestText)
	for end < len(s) && end > longestText-utf8.UTFMax && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

// source returns the DebugSource for a place in a file.
func (w *Writer) source(md *ir.Metadata, line, column uint64) *inst {
	f := w.file(md)
	if f.widths == nil || w.dialect == shader200 || line == 0 ||
		line <= uint64(len(f.widths)) && column <= f.widths[line-1] {
		return f.main
	}
	if len(f.bare.follows) == 0 {
		f.bare.follows = []*inst{f.main}
	}
	return f.bare
}

// unitSource returns the DebugSource of a compile unit, which has no line.
func (w *Writer) unitSource(md *ir.Metadata) *inst {
	f := w.file(md)
	if f.checksum != nil && f.widths != nil {
		f.checksum.follows = []*inst{f.main}
	}
	return cmp.Or(f.checksum, f.main)
}

// fileAt returns the one DIFile for a path, or nil for "".
func (r *Reader) fileAt(path string) *ir.Metadata {
	md := r.files[path]
	if md != nil || path == "" {
		return md
	}
	folder, name := ".", path
	at := strings.LastIndexAny(path, `/\`)
	if at >= 0 && at < len(path)-1 {
		folder, name = path[:max(at, 1)], path[at+1:]
	}
	md = r.m.NewDebugNode(ir.DIFile)
	r.m.SetText(md, ir.FieldFilename, name)
	r.m.SetText(md, ir.FieldDirectory, folder)
	r.files[path] = md
	return md
}

// file returns the file that a DebugSource names. llvm-spirv names a string in a DebugLine.
func (r *Reader) file(o operand) *ir.Metadata {
	if o.inst.is(spvbin.DebugSource) {
		return o.inst.node
	}
	return r.fileAt(o.text)
}

// fileNamed returns the file whose path is an OpString.
func (r *Reader) fileNamed(id uint32) *ir.Metadata {
	if r.lastFile == nil || r.lastFileID != id {
		path, _ := r.stringOf(id)
		r.lastFile, r.lastFileID = r.fileAt(path), id
	}
	return r.lastFile
}

// readSources gives each DebugSource its file, and the files their checksums and text.
func (r *Reader) readSources() {
	for i, in := range r.insts {
		if in.op != spvbin.DebugSource {
			continue
		}
		in.node = r.fileAt(in.get(ir.FieldFilename).text)
		if in.node == nil {
			continue
		}
		parts := []string{in.get(ir.FieldSource).text}
		for _, next := range r.insts[i+1:] {
			if next.op != spvbin.DebugSourceContinued {
				break
			}
			parts = append(parts, next.get(ir.FieldSource).text)
		}
		source := strings.Join(parts, "")
		r.setChecksum(in.node, in.get(ir.FieldChecksumKind).n, in.get(ir.FieldChecksum).text)
		for kind, checksum := range checksums {
			sum, ok := strings.CutPrefix(source, checksum.prefix)
			if ok && r.setChecksum(in.node, uint64(kind), sum) {
				source = ""
			}
		}
		if source != "" {
			r.m.SetText(in.node, ir.FieldSource, source)
		}
	}
}

func (r *Reader) setChecksum(file *ir.Metadata, kind uint64, sum string) bool {
	if kind >= uint64(len(checksums)) || len(sum) != checksums[kind].digits ||
		strings.Trim(sum, "0123456789abcdefABCDEF") != "" {
		return false
	}
	file.SetInt(ir.FieldChecksumKind, kind+1)
	r.m.SetText(file, ir.FieldChecksum, sum)
	return true
}

// levelSources drops the text of all files unless each has its own, as earlier releases demand.
func (r *Reader) levelSources() {
	const firstToMix = 18
	withText := 0
	for _, file := range r.files {
		if file.Ref(ir.FieldSource) != nil {
			withText++
		}
	}
	if r.release >= firstToMix || withText == 0 || withText == len(r.files) {
		return
	}
	r.lose("source text, which only some files have")
	for _, file := range r.files {
		file.SetRef(ir.FieldSource, nil)
	}
}
