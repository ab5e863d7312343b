package main

import (
	"slices"
	"testing"
)

func TestResponseFilesAsSaved(t *testing.T) {
	for _, row := range []struct {
		saved   string
		escapes bool
		want    []string
	}{
		{"\ufeff-r\r\né.spv", true, []string{"-r", "é.spv"}},
		{"\xff\xfe-\x00r\x00 \x00\xe9\x00", true, []string{"-r", "é"}},
		{`a\ b "c\"d" '' "it's"`, true, []string{"a b", `c"d`, "", "it's"}},
		{`"C:\my files\k.bc" D:\`, false, []string{`C:\my files\k.bc`, `D:\`}},
	} {
		words, isClosed := splitWords(decodeText([]byte(row.saved)), row.escapes)
		if !isClosed || !slices.Equal(words, row.want) {
			t.Errorf("%q gives %q, not %q", row.saved, words, row.want)
		}
	}
}
