package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"unicode/utf16"
)

// mostResponseFiles ends a file that names itself.
const mostResponseFiles = 1000

// expandResponseFiles puts the words of FILE in the place of each @FILE, as LLVM's tools do. The argument
// stays if there is no such FILE, if it is itself a file's name or a flag's value, or if it follows "--".
func expandResponseFiles(all []command, args []string) ([]string, error) {
	var expanded []string
	isValue, opened := false, 0
	for len(args) > 0 && (args[0] != "--" || isValue) {
		arg := args[0]
		args = args[1:]
		if isValue || !namesResponseFile(arg) {
			expanded = append(expanded, arg)
			isValue = !isValue && takesNextArgument(all, arg)
			continue
		}
		name := arg[1:]
		opened++
		if opened > mostResponseFiles {
			return nil, inFile(name, badUsage("more than %d response files were read", mostResponseFiles).
				Hint("check that none of them names itself"))
		}
		data, err := readInput(name)
		if err != nil {
			return nil, err
		}
		words, isClosed := splitWords(decodeText(data), runtime.GOOS != "windows")
		if !isClosed {
			return nil, inFile(name, badUsage("the response file ends inside quotes").Hint("close them"))
		}
		args = append(words, args...)
	}
	return append(expanded, args...), nil
}

func namesResponseFile(arg string) bool {
	exists := func(name string) bool {
		_, err := os.Stat(name)
		return !errors.Is(err, fs.ErrNotExist)
	}
	return strings.HasPrefix(arg, "@") && exists(arg[1:]) && !exists(arg)
}

func takesNextArgument(all []command, arg string) bool {
	if !strings.HasPrefix(arg, "-") {
		return false
	}
	o := findOption(all, strings.TrimLeft(arg, "-"))
	return o != nil && o.value != "" && !o.optional
}

// decodeText heeds a byte order mark. Build tools on Windows write UTF-16.
func decodeText(data []byte) string {
	wide, isWide := bytes.CutPrefix(data, []byte{0xff, 0xfe})
	if !isWide {
		return strings.TrimPrefix(string(data), "\ufeff")
	}
	units := make([]uint16, len(wide)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(wide[2*i:])
	}
	return string(utf16.Decode(units))
}

// splitWords splits at white space outside quotes. If escapes is set, a backslash takes the next byte as it is.
func splitWords(text string, escapes bool) (words []string, isClosed bool) {
	var word strings.Builder
	var quote byte // the one that is open
	inWord := false
	for at := 0; at < len(text); at++ {
		c := text[at]
		switch {
		case c == '\\' && escapes && at+1 < len(text):
			at++
			word.WriteByte(text[at])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0:
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		default:
			word.WriteByte(c)
		}
		inWord = true
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, quote == 0
}
